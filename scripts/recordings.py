"""Finds and reads the recordings in a folder, for the other scripts."""

from collections.abc import Iterator
from pathlib import Path

from ctxlint.model import Recording
from ctxlint.readers import read_source
from ctxlint.readers.collector import Collector
from ctxlint.readers.errors import ReadError
from ctxlint.readers.source import Source


def read_folder(folder: Path) -> Iterator[Recording]:
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        collector = Collector()
        try:
            read_source(Source(str(path)), collector, cassettes_only=True)
        except ReadError:
            continue
        yield collector.finish(str(path))
