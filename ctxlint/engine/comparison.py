"""Two audited recordings side by side."""

from msgspec import Struct

from ctxlint.engine.report import CallReport, FileReport, Finding, Totals
from ctxlint.measure.sections import SECTIONS

_MOST_TOOLS = 5


class Change(Struct, frozen=True):
    name: str
    before: int
    after: int


class Side(Struct, frozen=True):
    path: str
    largest_call: int
    largest_tokens: int
    is_estimated: bool
    totals: Totals


class Comparison(Struct, frozen=True):
    before: Side
    after: Side
    growth: float  # of the largest request, in percent
    max_growth: float | None
    passed: bool
    sections: tuple[Change, ...]  # of each side's largest request
    tools: tuple[Change, ...]
    fixed: tuple[Finding, ...]
    added: tuple[Finding, ...]
    kept: int


def compare(before: FileReport, after: FileReport, max_growth: float | None) -> Comparison:
    old, new = _largest(before), _largest(after)
    growth = (new.total - old.total) * 100 / old.total
    old_tools, new_tools = (
        {tool.name: tool.tokens for tool in f.largest.tools} if f.largest else {} for f in (before, after)
    )
    tools = [Change(name, old_tools.get(name, 0), new_tools.get(name, 0)) for name in old_tools | new_tools]
    sections = (Change(name, old.sections.get(name, 0), new.sections.get(name, 0)) for name in SECTIONS)
    old_causes, new_causes = ({finding.cause for finding in file.findings} for file in (before, after))
    return Comparison(
        before=_side(before, old),
        after=_side(after, new),
        growth=growth,
        max_growth=max_growth,
        passed=max_growth is None or growth <= max_growth,
        sections=tuple(change for change in sections if change.before or change.after),
        tools=tuple(sorted(tools, key=lambda tool: -max(tool.before, tool.after))[:_MOST_TOOLS]),
        fixed=tuple(finding for finding in before.findings if finding.cause not in new_causes),
        added=tuple(finding for finding in after.findings if finding.cause not in old_causes),
        kept=len(old_causes & new_causes),
    )


def _largest(file: FileReport) -> CallReport:
    return max((thread.largest for thread in file.threads), key=lambda call: call.total)


def _side(file: FileReport, largest: CallReport) -> Side:
    return Side(
        file.path, largest.index, largest.total, largest.reported_tokens is None, Totals.of(file.calls)
    )
