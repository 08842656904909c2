"""A history that was saved several times as it grew is one thread, and its calls count once."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import accumulate, chain, dropwhile

from msgspec.structs import replace

from ctxlint.model import Block, Call, Thread, Usage

_CANDIDATES = 8  # longer threads tried for each snapshot, which keeps a data set of like rows linear


def without_snapshots(threads: list[Thread]) -> list[Thread]:
    if len(threads) < 2 or all(thread.verbatim for thread in threads):
        return threads
    contexts = {thread: _context(thread) for thread in threads}
    wanted = {_digest(context) for context in contexts.values()}
    wanted |= {_digest(_before_reply(context)) for context in contexts.values()}
    holders: dict[int, list[Thread]] = defaultdict(list)
    kept = set()
    for thread in sorted(threads, key=lambda t: (-len(_counts(t)), not _is_sent(t), -len(contexts[t]))):
        context = contexts[thread]
        # A request lacks only its reply, which a saved history may end on.
        asked = [other for other in holders[_digest(_before_reply(context))] if _is_sent(other)]
        others = [*holders[_digest(context)], *asked]
        if not any(_adds_nothing(thread, other, len(contexts[other]) > len(context)) for other in others):
            kept.add(thread)
            for digest in wanted.intersection(_digests(context)):
                holders[digest][_CANDIDATES - 1 :] = [thread]
    return list(_counted_once(thread for thread in threads if thread in kept))


def _context(thread: Thread) -> list[Block]:
    last = thread.calls[-1]
    return list(chain(last.system, last.history, thread.tail))


def _before_reply(context: list[Block]) -> list[Block]:
    return list(dropwhile(lambda block: block.role == "assistant", reversed(context)))[::-1]


def _digests(context: list[Block]) -> list[int]:
    return list(
        accumulate(
            context, lambda digest, block: hash((digest, block.role, block.text, block.media)), initial=0
        )
    )


def _digest(context: list[Block]) -> int:
    return _digests(context)[-1]


def _counts(thread: Thread) -> set[Usage]:
    return {call.usage for call in thread.calls if call.usage}


def _is_sent(thread: Thread) -> bool:
    """Whether these were surely requests. A list without a model or a reply may be a framework's state."""
    return thread.verbatim and any(call.model or call.answered for call in thread.calls)


def _adds_nothing(thread: Thread, other: Thread, other_is_longer: bool) -> bool:
    """Given that the other holds all its text."""
    if not thread.calls[-1].history or (thread.verbatim and other.verbatim):
        return False
    ids, other_ids = ({call.reply_id for call in t.calls if call.reply_id} for t in (thread, other))
    if ids and other_ids and ids.isdisjoint(other_ids):
        return False  # the same task was run twice
    counts, others = _counts(thread), _counts(other)
    if _is_sent(thread):
        return counts < others
    if thread.verbatim and not others:
        return len(thread.calls) == 1 and other_is_longer
    # Two equal rows of a data set are still two rows.
    return counts <= others and (other_is_longer or bool(others) or _is_sent(other))


def _counted_once(threads: Iterable[Thread]) -> Iterator[Thread]:
    """Snapshots that were trimmed or that branched still share their earlier replies."""
    counted: set[Hashable] = set()
    for thread in threads:
        if thread.verbatim:
            yield thread
            continue
        calls = tuple(call for call in thread.calls if _identity(call) not in counted)
        counted.update(filter(None, map(_identity, calls)))
        if calls:
            yield replace(thread, calls=calls)


def _identity(call: Call) -> Hashable:
    """A copy made in mid-stream has the reply's input count, but not its final output."""
    return (call.reply_id, call.usage.input) if call.reply_id and call.usage else None
