"""The JSON report, which docs/reports.md describes."""

import json
from typing import Any

import msgspec

from ctxlint.engine.report import Report

SCHEMA_VERSION = 1


def render(report: Report) -> str:
    files = msgspec.to_builtins(report.files)
    for file in files:
        del file["context"]
    return versioned({"files": files, "passed_over": report.passed_over, "notices": report.notices})


def versioned(fields: dict[str, Any]) -> str:
    return as_json({"schema_version": SCHEMA_VERSION, **fields})


def as_json(value: Any) -> str:
    """In an escape, `#` cannot start a command for a CI runner that reads this from a log."""
    compact = json.dumps(value, ensure_ascii=False, default=msgspec.to_builtins).encode(errors="replace")
    text = msgspec.json.format(compact, indent=2).decode()
    for opening in ("[", "vso[", "teamcity["):
        text = text.replace(f"##{opening}", f"#\\u0023{opening}")
    return text + "\n"
