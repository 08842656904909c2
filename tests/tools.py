"""Programs that some tests need."""

import os
import shutil

import pytest


def required(program):
    """Its path. Without it the test is skipped, except in CI."""
    if path := shutil.which(program):
        return path
    (pytest.fail if os.environ.get("CTXLINT_ALL_TESTS") else pytest.skip)(f"{program} is not on PATH")
    return None
