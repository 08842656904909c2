"""Builds a thread from a log that records one growing history."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from ctxlint.model import Block, Call, History, Route, Thread
from ctxlint.readers.apis.messages import read_message
from ctxlint.readers.apis.replies import Reply
from ctxlint.readers.apis.request import is_system_prompt
from ctxlint.readers.node import Node


class ToolNames:
    """Gives each result the name of the nearest earlier call that it can answer."""

    def __init__(self) -> None:
        self._by_id: dict[str | None, str | None] = {}
        self._latest: str | None = None

    def complete(self, block: Block) -> Block:
        if block.kind == "tool_call":
            self._by_id[block.call_id] = self._latest = block.name
        elif block.kind == "tool_result" and block.name is None:
            return replace(block, name=self._by_id.get(block.call_id, self._latest))
        elif block.injected and block.name is not None and block.name in self._by_id.values():
            return replace(
                block, kind="tool_result", role="tool", injected=False
            )  # its role was the tool's name
        return block


class Mark(Struct, frozen=True):
    """The history as it stood at some moment."""

    blocks: list[Block]
    length: int
    messages: int


class Conversation:
    def __init__(self, label: str | None, call_numbers: Iterator[int], *, partial: bool = True) -> None:
        self.label = label
        self.partial = partial
        self.system: tuple[Block, ...] = ()
        self.tools: tuple[Block, ...] = ()
        self.model: str | None = None
        self.window: int | None = None
        self.calls: list[Call] = []
        self._call_numbers = call_numbers
        self._blocks: list[Block] = []
        self._messages = 0
        self._names = ToolNames()
        self._compacted = False

    def add(self, message: Node, *, continues: bool = False, injected: bool = False) -> None:
        """Appends a message. `continues` joins it to the one before, for logs that split a message."""
        self.add_blocks(read_message(message, None).blocks, continues=continues, injected=injected)

    def add_blocks(self, blocks: Iterable[Block], *, continues: bool = False, injected: bool = False) -> None:
        self._messages += not continues
        for position, block in enumerate(blocks):
            opens = position == 0 and not continues
            block = self._names.complete(block)
            block = replace(
                block, message=self._messages, opens_message=opens, injected=block.injected or injected
            )
            if is_system_prompt(block) and not self._blocks and not self.calls:
                self.system += (block,)
            else:
                self._blocks.append(block)

    def add_summary(self, summary: Node) -> None:
        self.add_blocks([Block("summary", "user", summary.as_text(), summary.route)])

    def mark(self) -> Mark:
        return Mark(self._blocks, len(self._blocks), self._messages)

    def since(self, mark: Mark) -> list[Block]:
        """The blocks that going back to the mark would drop."""
        kept = History(mark.blocks, mark.length).shared_with(History(self._blocks))
        return self._blocks[kept:]

    def rewind(self, mark: Mark) -> None:
        self._blocks, self._messages = mark.blocks[: mark.length], mark.messages

    def compact(self) -> None:
        """Empties the history. Earlier calls keep theirs."""
        self._blocks, self._compacted = [], True

    def keep(self, blocks: Iterable[Block]) -> None:
        """Carries blocks over a compaction."""
        self._blocks += blocks

    def call(self, route: Route, reply: Reply, at: Mark | None = None) -> None:
        """Records the request that this reply answered: everything so far, or up to the mark."""
        at = at or self.mark()
        self.model = reply.model or self.model
        self.calls.append(
            Call(
                index=next(self._call_numbers),
                route=route,
                history=History(at.blocks, at.length),
                system=self.system,
                tools=self.tools,
                model=self.model,
                time=reply.time,
                usage=reply.usage,
                answered=reply.answered,
                compacted=self._compacted,
            )
        )
        self._compacted = False

    def finish(self) -> Thread | None:
        if not self.calls:
            if not (blocks := self._blocks or self.system):
                return None
            self.call(blocks[0].route, Reply())
        opening = takewhile(lambda block: block.role != "assistant", self.calls[0].history)
        excerpt = any(block.kind == "tool_result" for block in opening)
        sent = set(self.calls[-1].history)
        tail = tuple(block for block in self._blocks if block not in sent)
        return Thread(
            self.label or "", tuple(self.calls), tail, self.window, partial=self.partial, excerpt=excerpt
        )
