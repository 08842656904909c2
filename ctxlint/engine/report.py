"""The finished result of an audit. All text in it is masked; docs/reports.md describes the fields."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Literal

from msgspec import Struct

from ctxlint.engine.breakdown import Row
from ctxlint.engine.totals import Totals
from ctxlint.levels import FailOn, Severity, rank
from ctxlint.measure.sections import Section


class Location(Struct, frozen=True):
    path: str
    line: int | None  # None for data that was passed in memory
    column: int | None
    pointer: str
    call: int
    message: int | None = None
    section: Section | None = None
    block: int | None = None  # numbered across the file; None points at the call as a whole
    start: int = 0  # in the block's text
    end: int | None = None


class Related(Struct, frozen=True):
    label: str
    location: Location


class Finding(Struct, frozen=True):
    rule: str
    severity: Severity
    message: str
    fix: str
    tokens: int  # at stake over the whole run
    location: Location
    related: tuple[Related, ...]
    fingerprint: str
    cause: str  # as the fingerprint, but the same in any file
    unsure: bool = False  # the evidence is weak
    detail: str = ""
    cost: float | None = None
    share: float = 0  # of the run's input: by cost where there is one, else by tokens
    size: int = 0  # tokens in one request
    count: int = 1  # places with this cause
    excerpt: str = ""
    previous: str | None = None  # the excerpt as it was in the call before
    focus: int = 0  # where in the excerpt the fault starts
    tool: str | None = None
    depth: float | None = None  # how far into the file's largest call, if it is there


class Headline(Struct, frozen=True):
    """As much of a finding as a summary shows."""

    rule: str
    severity: Severity
    message: str
    fix: str
    tokens: int
    cost: float | None
    cause: str


class Cache(Struct, frozen=True):
    reusable: int | None
    reported_read: int | None
    promised: bool = False  # `reusable` follows from the provider's rules, and is not just possible
    read: int | None = None  # as reported, or else as replayed; None where neither is known


class Event(Struct, frozen=True):
    """How a call differs from the one before it, beyond what was appended."""

    kind: str
    description: str
    lost: int = 0  # from the cache
    dropped: int = 0
    pointer: str | None = None  # the first differing place


class CallReport(Struct, frozen=True):
    index: int
    time: datetime | None
    model: str | None
    window: int | None
    estimated_tokens: int
    reported_tokens: int | None
    cache: Cache
    sections: dict[Section, int]
    growth: int | None
    cost: float | None  # of the input
    stable_cost: float | None
    output_tokens: int | None
    output_cost: float | None
    total_cost: float | None
    output_is_placeholder: bool = False  # far fewer tokens than the recorded reply holds
    uncounted: tuple[str, ...] = ()
    summed: bool = False  # the reported count adds up the passes around the provider's own tools
    undercounted: bool = False  # the reported count is far below what was plainly sent
    refused: bool = False  # it ended in an error with no usage, and costs nothing
    events: tuple[Event, ...] = ()

    @property
    def total(self) -> int:
        return self.reported_tokens or self.estimated_tokens

    @property
    def size(self) -> int:
        """What the request takes of the window."""
        return self.estimated_tokens if self.summed or self.undercounted else self.total

    @property
    def laid_out(self) -> int:
        """What its sections add up to."""
        return max(self.total, self.size)


class ThreadReport(Struct, frozen=True):
    label: str
    model: str | None
    window: int | None
    counting: str  # how far its estimates can be trusted
    calls: tuple[CallReport, ...]

    @property
    def largest(self) -> CallReport:
        return max(reversed(self.calls), key=lambda call: call.size)


class Heavy(Struct, frozen=True):
    name: str
    tokens: int
    block: int


class Largest(Struct, frozen=True):
    """A closer look at the file's largest call."""

    call: int
    layout: tuple[tuple[Section, int], ...]  # from start to end
    tools: tuple[Heavy, ...]  # largest first
    tools_called: int
    results: tuple[Heavy, ...]
    budget: float | None  # the share of the window that input may take


class Skipped(Struct, frozen=True):
    rule: str
    reason: str


class Crash(Struct, frozen=True):
    """A rule that raised, and so checked nothing."""

    rule: str
    error: str  # the exception's type
    traceback: str

    @property
    def description(self) -> str:
        return f"rule {self.rule} failed with {self.error}"


class Answer(Struct, frozen=True):
    question: str
    result: Literal["passed", "failed", "not checkable"]
    reason: str = ""


class Piece(Struct, frozen=True):
    """A block, for the views that show the context itself."""

    first_version: int  # its own number, except for a system block that replaces another
    role: str
    kind: str
    name: str | None
    message: int | None
    text: str
    tokens: int
    # Each section with the offset of its end, and its share of `tokens`.
    sections: tuple[tuple[Section, int, float], ...]


class Sent(Struct, frozen=True):
    """What one call sent."""

    runs: tuple[tuple[int, int], ...]  # ranges of block numbers, in the order that the model reads them
    breakpoints: tuple[int, ...]  # block numbers
    question: tuple[int, ...]  # the blocks whose `history` is this call's question
    scales: dict[str, float]  # what brings the tokens of each kind of block to the call's total

    def blocks(self) -> Iterator[int]:
        return (number for start, stop in self.runs for number in range(start, stop))


class Context(Struct, frozen=True):
    pieces: tuple[Piece, ...]  # by block number
    sent: dict[int, Sent]  # by call index
    spent: dict[str, list[Row]]  # over all calls, by section, tool and server


class FileReport(Struct, frozen=True):
    path: str
    format: str | None = None
    error: str | None = None
    threads: tuple[ThreadReport, ...] = ()
    findings: tuple[Finding, ...] = ()
    rules_run: int = 0
    skipped: tuple[Skipped, ...] = ()
    crashes: tuple[Crash, ...] = ()
    notices: tuple[str, ...] = ()
    totals: Totals | None = None
    largest: Largest | None = None
    checklist: tuple[Answer, ...] = ()
    fail_on: FailOn = "warning"
    suppressed: tuple[str, ...] = ()  # the reason of each suppression that was used
    suppressions_used: tuple[int, ...] = ()  # the same, by position among those that apply to the file
    baselined: int = 0
    context: Context | None = None

    @property
    def calls(self) -> list[CallReport]:
        return sorted((call for thread in self.threads for call in thread.calls), key=lambda call: call.index)

    @property
    def failing(self) -> list[Finding]:
        """The findings that reach `fail_on`."""
        return reaching(self.findings, self.fail_on)


class RuleHelp(Struct, frozen=True):
    summary: str
    why: str
    level: Severity
    group: str
    section_remark: str


class Unread(Struct, frozen=True):
    """A file that is a recording, or may be, and could not be read."""

    path: str
    reason: str
    traceback: str = ""  # if the fault is ctxlint's own


class PassedOver(Struct, frozen=True):
    """Something in a folder, or passed by a hook, that need not be read."""

    path: str
    reason: str
    kind: Literal["no transcript", "link", "excluded"] = "no transcript"


class Report(Struct, frozen=True):
    files: tuple[FileReport, ...]
    passed_over: tuple[PassedOver, ...] = ()
    notices: tuple[str, ...] = ()
    rules: dict[str, RuleHelp] = {}  # those with findings
    suppressions_used: int = 0
    unread: tuple[Unread, ...] = ()  # each is among `files` too, with its error

    @property
    def checked(self) -> list[FileReport]:
        return [file for file in self.files if file.error is None]

    @property
    def totals(self) -> Totals:
        return Totals.of(call for file in self.checked for call in file.calls)

    @property
    def findings(self) -> list[Finding]:
        return sorted((finding for file in self.files for finding in file.findings), key=worst_first)


def reaching(findings: Iterable[Finding], fail_on: FailOn) -> list[Finding]:
    return [] if fail_on == "never" else [one for one in findings if rank(one.severity) <= rank(fail_on)]


def worst_first(finding: Finding | Headline) -> tuple[int, float, int]:
    return rank(finding.severity), -(finding.cost or 0), -finding.tokens


def combined_sections(files: Iterable[FileReport]) -> dict[Section, int]:
    """For one conversation, its largest call. For several, every call that was billed, added up."""
    threads = [thread for file in files for thread in file.threads]
    calls = [threads[0].largest] if len(threads) == 1 else (call for one in threads for call in one.calls)
    sections = Counter[Section]()
    for call in calls:
        sections.update(call.sections)
    return dict(sections)
