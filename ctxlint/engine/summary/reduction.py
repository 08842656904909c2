"""One recording, reduced to what a summary needs: figures for each call, and no transcript text."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from hashlib import blake2b
from itertools import chain

from msgspec import Struct

from ctxlint.engine.audit import Audit, measured_run
from ctxlint.engine.breakdown import spending_by_call
from ctxlint.engine.figures import call_reports, thread_label
from ctxlint.engine.findings import Locator
from ctxlint.engine.redaction import Redactor
from ctxlint.engine.report import CallReport, Crash, Headline
from ctxlint.measure.measured import MeasuredCall
from ctxlint.measure.spending import Spending
from ctxlint.model import Recording
from ctxlint.savings.change import Run
from ctxlint.savings.replay import TRIALS, Replay, Saved
from ctxlint.savings.trim_tools import called_tools
from ctxlint.settings.plan import Plan


class Period(Struct, frozen=True):
    """Days by UTC. Both ends are included."""

    since: date | None = None
    until: date | None = None

    def holds(self, call: CallReport) -> bool:
        if call.time is None:
            return not (self.since or self.until)
        return (self.since or date.min) <= call.time.date() <= (self.until or date.max)


class BilledCall(Struct, frozen=True):
    report: CallReport
    thread: str
    written: int  # to the cache
    identity: int | None  # the same in every file that holds the call
    ends_thread: bool
    spending: Spending
    tool_calls: Mapping[str, int]  # those that it is the first to send
    saved: Mapping[int, Saved]  # by position in TRIALS, for those that change it


class Applied(Struct, frozen=True):
    """Where a trial's changes apply in one file."""

    place: str
    tools: Mapping[str, float]  # each one's share of the saving


class Reduced(Struct, frozen=True):
    path: str
    calls: list[BilledCall]
    undated_calls: int
    has_gaps: bool  # the reader says that the file lacks something, such as the end of a line
    applied: Mapping[int, Applied]  # by position in TRIALS
    called_tools: frozenset[str]
    findings: tuple[Headline, ...]
    crashes: tuple[Crash, ...]
    notices: tuple[str, ...]


def reduce_recording(period: Period, recording: Recording, plan: Plan, _: Locator) -> Reduced:
    with measured_run(recording, plan) as run:
        audit = Audit(run, plan)
        reports = [list(call_reports(thread, audit.stable, audit.redactor)) for thread in run.threads]
        outside = [call for call in chain.from_iterable(reports) if not period.holds(call)]
        trials = TRIALS if len(outside) < sum(map(len, reports)) else ()
        replays = {n: replay for n, trial in enumerate(trials) if (replay := audit.replayer.replay(trial))}
        mask = Redactor(plan.secrets).mask
        calls = _billed(run, reports, replays, audit.redactor, mask)
        return Reduced(
            path=recording.path,
            calls=sorted(
                (one for one in calls if period.holds(one.report)), key=lambda one: one.report.index
            ),
            undated_calls=sum(call.time is None for call in outside),
            has_gaps=bool(recording.notices),
            applied={n: _applied(replay, mask) for n, replay in replays.items()},
            called_tools=frozenset(map(mask, called_tools(run))),
            findings=audit.headlines(),
            crashes=audit.crashes(),
            notices=audit.notices(),
        )


def _billed(
    run: Run,
    reports: Sequence[Sequence[CallReport]],
    replays: Mapping[int, Replay],
    redactor: Redactor,
    mask: Callable[[str], str],
) -> Iterator[BilledCall]:
    alike = Counter[bytes]()
    for thread, own in zip(run.threads, reports, strict=True):
        label = thread_label(thread, redactor)
        by_call = zip(thread.calls, own, spending_by_call(thread, mask), strict=True)
        for call, report, (spending, tool_calls) in by_call:
            index = report.index
            yield BilledCall(
                report=report,
                thread=label,
                written=call.written,
                identity=_identity(call, alike, is_request=thread.thread.verbatim),
                ends_thread=call is thread.calls[-1],
                spending=spending,
                tool_calls=tool_calls,
                saved={n: replay.by_call[index] for n, replay in replays.items() if index in replay.by_call},
            )


def _identity(call: MeasuredCall, alike: Counter[bytes], *, is_request: bool) -> int | None:
    """Equal requests with no id and no time may well have been sent twice, so they have none.

    A test double gives every reply one id and one count, and parallel calls share a time. So a request's
    own size and its newest text are part of it. `alike` numbers the calls of one file that are still equal.
    """
    sent = call.sent
    if not (sent.reply_id or sent.time):
        return None
    newest = [block.text for block in sent.history[-1:]] if is_request or not sent.reply_id else None
    facts = (sent.reply_id or sent.time, sent.model, call.total, is_request and call.estimated, newest)
    digest = blake2b(ascii(facts).encode(), digest_size=8).digest()
    alike[digest] += 1
    return int.from_bytes(digest) + alike[digest]


def _applied(replay: Replay, mask: Callable[[str], str]) -> Applied:
    edit = replay.edits[0]
    total = sum(edit.tools.values())
    shares = {mask(name): weight / total for name, weight in edit.tools.items() if total}
    return Applied(f"{edit.at.record.file}:{edit.at.record.line}", shares)
