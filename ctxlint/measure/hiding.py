"""Follows a thread's history, less what the provider keeps from the model."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from typing import Literal

from ctxlint.measure.models import BlockSizes
from ctxlint.model import Block, Call, Clearing, GrowingHistory, History, Kind

# Blocks that the model sees at first. Those of each kind are hidden oldest first.
Fading = Literal["reasoning", "reminder", "result", "input"]
_CLEARED_AS: dict[Kind, Fading] = {"tool_result": "result", "tool_call": "input"}


def may_hide(call: Call, blocks: Sequence[Block], sizes: BlockSizes, keeps_reasoning: bool) -> bool:
    """Whether this call, or a later one, could show these blocks otherwise than they were sent."""
    if call.settings.clearing or call.settings.reasoning_turns is not None:
        return True
    for block in blocks:
        if block.shown != "always" or (block.kind == "reasoning" and not keeps_reasoning):
            return True
        if block.role == "assistant" and len(sizes.parts(block)) > 1:
            return True
    return False


class ShownHistory:
    """A call costs its new blocks, and those after the first one that it newly hides."""

    def __init__(self, sizes: BlockSizes, keeps_reasoning: bool, clearing: Clearing | None) -> None:
        self.sizes, self.clearing = sizes, clearing
        self._reasoning_turns = math.inf if keeps_reasoning else 1
        self.is_whole = True  # every block so far is shown as it was sent, and will stay so
        self._shown = GrowingHistory()
        # Positions, here and below, count the blocks that were sent.
        self._starts = [0]  # how many blocks are shown before each position
        self._tokens = [0.0]  # sent before each position; only clearing needs them
        self._fading: dict[Fading, list[int]] = {"reasoning": [], "reminder": [], "result": [], "input": []}
        self._hidden_before: dict[Fading, int] = dict.fromkeys(self._fading, 0)
        self._turns: list[int] = []
        self._inputs: list[int] = []  # user messages and tool results
        self._calls: list[int] = []
        self._positions: dict[Block, int] = {}
        self._program_calls: dict[str | None, int] = {}  # by id
        self._in_sandbox: dict[Block, bool] = {}  # whether each result answers one of those

    def advance(self, call: Call, kept: int) -> History:
        """Moves on to a call that shares `kept` blocks with the one before."""
        history = call.history
        if kept < len(self._starts) - 1:
            for positions in (*self._fading.values(), self._turns, self._inputs, self._calls):
                del positions[bisect_left(positions, kept) :]
        for position, block in enumerate(history.after(kept), kept):
            self._note(position, block, history)
        start, before, self._hidden_before = kept, self._hidden_before, self._limits(call, kept)
        for kind, limit in self._hidden_before.items():
            if limit != before[kind]:
                low, high = sorted((limit, before[kind]))
                positions = self._fading[kind]
                first = bisect_left(positions, low)
                if first < bisect_left(positions, high):
                    start = min(start, positions[first])
        while 0 < start < len(history) and _belongs_to_a_result(history[start]):
            start -= 1
        self._show_from(start, history.after(start))
        return self._shown.so_far()

    def shown_through(self, block: Block) -> int | None:
        """How many blocks are shown up to and with this one. None if it is not in the history."""
        position = self._positions.get(block, len(self._starts))
        return self._starts[position + 1] if position + 1 < len(self._starts) else None

    def _note(self, position: int, block: Block, history: History) -> None:
        self._positions[block] = position
        if kind := self._fades_as(block):
            self._fading[kind].append(position)
        if block.kind == "tool_call":
            self._calls.append(position)
            if block.shown == "never":
                self._program_calls[block.call_id] = position
            else:
                self._program_calls.pop(block.call_id, None)
        elif block.role in ("user", "tool") and not block.provider_run:
            self._inputs.append(position)
            if block.role == "user" and block.opens_message:
                self._turns.append(position)
        if block.kind == "tool_result" and self._program_calls:
            asked = history[min(position, self._program_calls.get(block.call_id, position))]
            self._in_sandbox[block] = asked.shown == "never" and asked.call_id == block.call_id
        if block.role == "assistant" and self.sizes.parts(block)[0].kind == "reasoning":
            self._fading["reasoning"].append(position)

    def _fades_as(self, block: Block) -> Fading | None:
        if block.shown == "until_next_user":
            return "reminder"
        if self.clearing is None or block.name in self.clearing.spared_tools:
            return None
        return _CLEARED_AS.get(block.kind)

    def _limits(self, call: Call, kept: int) -> dict[Fading, int]:
        turns = call.settings.reasoning_turns or self._reasoning_turns
        is_clearing = self.clearing is not None and self._is_clearing(self.clearing, call, kept)
        return {
            "reasoning": self._turns[-int(turns)] if turns <= len(self._turns) else 0,
            "reminder": self._inputs[-1] if self._inputs else 0,
            "result": self._cleared_before("result") if is_clearing else 0,
            "input": self._cleared_before("input") if is_clearing else 0,
        }

    def _cleared_before(self, kind: Fading) -> int:
        positions, keep = self._fading[kind], self.clearing.keep if self.clearing else 0
        return positions[-keep - 1] + 1 if len(positions) > keep else 0

    def _is_clearing(self, clearing: Clearing, call: Call, kept: int) -> bool:
        del self._tokens[kept + 1 :]
        for position, block in enumerate(call.history.after(kept), kept):
            previous = call.history[position - 1] if position else None
            self._tokens.append(self._tokens[-1] + self.sizes.tokens(block, previous))
        head = sum(map(self.sizes.tokens, call.head()))
        if (len(self._calls) if clearing.counts_calls else head + self._tokens[-1]) <= clearing.trigger:
            return False
        limit, freed = self._cleared_before("result"), 0.0
        for position in self._fading["result"]:
            if position >= limit or freed >= clearing.at_least:
                break
            freed += self._tokens[position + 1] - self._tokens[position]
        return freed >= clearing.at_least

    def _show_from(self, start: int, blocks: Sequence[Block]) -> None:
        del self._starts[start + 1 :]
        self._shown.cut(self._starts[-1])
        count, is_hidden = self._starts[-1], False
        for position, block in enumerate(blocks, start):
            if not _belongs_to_a_result(block):  # which shares the fate of that result
                is_hidden = self._is_hidden(position, block)
            parts = shown = () if is_hidden else self.sizes.parts(block)
            if position < self._hidden_before["reasoning"]:
                shown = tuple(part for part in parts if part.kind != "reasoning")
            self._shown.extend(shown)
            count += len(shown)
            self._starts.append(count)
            is_as_sent = count == position + 1 and block.shown == "always" and len(parts) == 1
            self.is_whole = self.is_whole and is_as_sent

    def _is_hidden(self, position: int, block: Block) -> bool:
        if block.shown == "never" or self._in_sandbox.get(block):
            return True
        kind = self._fades_as(block)
        if kind == "input" and self.clearing:
            inputs = self.clearing.inputs
            if not (inputs if isinstance(inputs, bool) else block.name in inputs):
                return False
        return kind is not None and position < self._hidden_before[kind]


def _belongs_to_a_result(block: Block) -> bool:
    """A result's images and documents follow it as blocks of their own."""
    return block.role == "tool" and block.kind != "tool_result"
