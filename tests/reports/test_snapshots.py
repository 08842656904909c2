"""After a deliberate change, or a refresh of the prices: pytest --snapshot-update"""

import shutil

import pytest
from rich.cells import cell_len

from tests.builders import FIXTURES

COMMANDS = [
    "audit bad.jsonl --checklist",
    "audit bad-zh.jsonl",
    "audit good.jsonl cut.json",
    "audit cut.json --format json",
    "audit cut.json --format sarif",
    "audit bad.jsonl --format github",
    "audit cut.json --format gitlab",
    "audit bad.jsonl --format markdown",
    "timeline bad.jsonl",
    "show cut.json",
    "show bad-zh.jsonl --section system --section question",
    "diff bad.jsonl good.jsonl",
    "diff bad.jsonl good.jsonl --format markdown",
    "rules",
    "explain unmarked-truncation",
]


@pytest.fixture(autouse=True)
def recordings(empty_folder):
    for name in ("bad", "bad-zh", "good"):
        shutil.copy(FIXTURES / f"support-{name}.jsonl", f"{name}.jsonl")
    shutil.copy(FIXTURES / "formats" / "anthropic.json", "cut.json")


@pytest.mark.parametrize("command", COMMANDS)
def test_output(command, cli, snapshot):
    output = cli(*command.split()).stdout
    assert output == snapshot
    if "--format" not in command and "explain" not in command:
        assert max(map(cell_len, output.splitlines())) <= 80
