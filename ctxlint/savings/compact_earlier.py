"""History is summarised when a request reaches a size. The call that writes the summary is paid for."""

from collections.abc import Iterator
from functools import partial

from msgspec import Struct

from ctxlint.measure.measured import MeasuredCall, MeasuredThread
from ctxlint.model import Block, Recording
from ctxlint.savings.change import Change, Edit, Run
from ctxlint.savings.editing import Swap, swap_blocks

# In tokens. No agent compacts for less than `_LEAST_DROPPED`, as one with a very long prompt would have to.
_SIZES = (60_000, 100_000, 150_000)
_SUMMARY, _NEWEST_KEPT, _LEAST_DROPPED = 5000, 20_000, 20_000
_SUMMARY_TEXT = " word" * _SUMMARY


class _Compaction(Struct, frozen=True):
    call: MeasuredCall  # the first that goes without these blocks
    dropped: list[Block]
    size: int  # of the request that is summarised


def _edit(limit: int, recording: Recording, run: Run) -> Edit | None:
    swaps: dict[Block, Swap] = {}
    outdated: dict[Block, Swap] = {}
    costs, places = {}, []
    for thread in run.threads:
        if thread.largest.size <= limit:
            continue
        summary = None
        for one in _compactions(thread, limit):
            call = one.call.sent
            if summary:
                outdated[summary] = Swap(since=call.index)
            # Its id keeps the cache from taking it for the summary before.
            summary = Block("summary", "user", _SUMMARY_TEXT, call.route, call_id=str(call.index))
            swaps |= dict.fromkeys(one.dropped, Swap(since=call.index))
            swaps[one.dropped[0]] = Swap((summary,), since=call.index)
            costs[call.index] = _price_of_summarising(one)
            places.append(call.route)
    if not places:
        return None
    return Edit(swap_blocks(swap_blocks(recording, swaps), outdated), places[0], extra_costs=costs)


def _compactions(thread: MeasuredThread, limit: int) -> Iterator[_Compaction]:
    held: dict[Block, int] = {}  # the history's tokens, oldest first
    gone: dict[Block, int] = {}  # what has been summarised, and the recorded call still sends
    held_tokens = gone_tokens = 0
    uncounted_head = min(call.gap for call in thread.calls)
    for call, left, entered in thread.turnover:
        for block in left:
            held_tokens -= held.pop(block, 0)
            gone_tokens -= gone.pop(block, 0)
        for block in entered:
            if block.kind != "tool" and block.role != "system":
                held[block] = thread.tokens[block]
                held_tokens += held[block]
        # The reported size of the history is shared among its blocks.
        history = call.size - call.extent.head - uncounted_head
        scale = max(1, history) / max(1, held_tokens + gone_tokens)
        size = round(call.size - gone_tokens * scale) + (_SUMMARY if gone else 0)
        is_worth_it = size > limit and held_tokens * scale >= _NEWEST_KEPT + _LEAST_DROPPED
        if is_worth_it and (dropped := _all_but_the_newest(held, _NEWEST_KEPT / scale)):
            tokens = sum(held[block] for block in dropped)
            if tokens * scale >= _LEAST_DROPPED:
                yield _Compaction(call, dropped, size)
                held_tokens, gone_tokens = held_tokens - tokens, gone_tokens + tokens
                gone |= {block: held.pop(block) for block in dropped}


def _all_but_the_newest(held: dict[Block, int], tokens: float) -> list[Block]:
    blocks = list(held)
    while blocks and tokens > 0:
        tokens -= held[blocks.pop()]
    return blocks


def _price_of_summarising(compaction: _Compaction) -> float:
    call, rates = compaction.call, compaction.call.rates
    if rates is None:
        return 0
    reading = rates.read if call.read else rates.plain
    return compaction.size * reading + _SUMMARY * (rates.output or rates.plain)


CHANGES = tuple(
    Change(
        name="compact-earlier",
        title=f"compact at {size:,} tokens",
        fix=f"at that size, replace all but the newest {_NEWEST_KEPT:,} tokens of history with a summary",
        edit=partial(_edit, size),
        loses_context=True,
    )
    for size in _SIZES
)
