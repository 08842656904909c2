"""A request body as a call."""

import marshal
from collections.abc import Callable
from functools import cached_property, partial
from itertools import takewhile
from typing import Any

from msgspec.structs import replace

from ctxlint.model import Block, Breakpoint, Call, History
from ctxlint.readers.apis.dialects import dialect, previous_reply
from ctxlint.readers.apis.markers import Marker, Message, read_marker
from ctxlint.readers.apis.media import at_resolution, read_resolution
from ctxlint.readers.apis.messages import read_content, read_message
from ctxlint.readers.apis.settings import flattened, read_settings
from ctxlint.readers.apis.tools import read_tools
from ctxlint.readers.node import Node

SYSTEM_KEYS = (
    "system",
    "instructions",
    "systemInstruction",
    "system_instruction",
    "system_prompt",
    "systemPrompt",
)
_TOOL_KEYS = ("tools", "functions", "function", "tool_definitions")


def read_system(body: Node) -> Message:
    system = body.first(*SYSTEM_KEYS)
    system = system.first("parts", "content") if system.is_object and "text" not in system else system
    read = read_content(system, "system")
    read.blocks[:1] = [replace(block, opens_message=True) for block in read.blocks[:1]]
    return read


def find_tools(body: Node) -> Node:
    tools = body.first(*_TOOL_KEYS)
    if tools.is_object and all(tool.is_object and "description" in tool for tool in tools.fields().values()):
        return tools.holding(
            [tool.holding({"name": name} | tool.fields()) for name, tool in tools.fields().items()]
        )
    return tools


class RequestReader:
    """Reads a recording's requests. What a line of JSONL repeats from the one before is not read again."""

    def __init__(self, on_message: Callable[[Node, list[Block]], None] | None = None) -> None:
        self._on_message = on_message  # is told of each message that is read anew
        self._recent: dict[tuple[Any, int], _Recent] = {}

    def read(self, body: Node, messages: Node, url: str | None = None) -> Call:
        options = flattened(body)
        tools_node, place = find_tools(options), messages.keys[:1] + messages.keys[-1:]
        tools = self._reuse((None, 0), tools_node, lambda: read_tools(tools_node))
        pieces = [tools, read_system(options)]
        for index, value in enumerate(messages.value):
            message = messages.child(index, value)
            read = self._reuse((place, index), message, partial(self._read_message, message, index + 1))
            if read.replaces_history:
                del pieces[2:]
            pieces.append(read)
        blocks: list[Block] = []
        markers: list[Marker] = []
        for piece in pieces:
            if piece.markers:
                markers += (replace(m, position=m.position + len(blocks)) for m in piece.markers)
            blocks += piece.blocks
        if resolution := read_resolution(options):
            blocks = [at_resolution(block, resolution) for block in blocks]
        markers += read_marker(options, len(blocks) - 1)  # one on the request follows the last block
        # What a request adds to a history that the provider holds does not lead, whatever its role.
        is_chained = previous_reply(options) is not None
        head = list(takewhile(lambda block: _leads(block, is_chained), blocks))
        settings = read_settings(options)
        return Call(
            index=0,
            route=body.route,
            history=History(blocks[len(head) :]),
            system=tuple(block for block in head if block.kind != "tool"),
            tools=tuple(block for block in head if block.kind == "tool"),
            model=options.label("model", "modelId", "model_id", "model_name"),
            api=dialect(body, messages, url),
            breakpoints=tuple(Breakpoint(blocks[m.position], m.ttl) for m in markers if m.position >= 0),
            settings=replace(settings, server_history=True) if is_chained else settings,
        )

    def _read_message(self, message: Node, number: int) -> Message:
        read = read_message(message, number)
        if self._on_message:
            self._on_message(message, read.blocks)
        return read

    def _reuse(self, slot: tuple[Any, int], node: Node, read: Callable[[], Message]) -> Message:
        if (recent := self._recent.get(slot)) is None:
            recent = self._recent[slot] = _Recent(node, read())
        elif (content := _content(node)) is None or content != recent.content:
            recent = self._recent[slot] = _Recent(node, read())
            recent.content = content
        return recent.message


class _Recent:
    def __init__(self, node: Node, message: Message) -> None:
        self._node, self.message = node, message

    @cached_property
    def content(self) -> bytes | None:
        """A file's only request is never compared with another."""
        return _content(self._node)


def _content(node: Node) -> bytes | None:
    """Unlike ==, this sees key order, which a cache does too."""
    try:
        return marshal.dumps((node.keys, node.value), 2)
    except ValueError:  # a reader built this value out of nodes
        return None


def _leads(block: Block, is_chained: bool) -> bool:
    return block.role == "system" and block.kind != "summary" and not (is_chained and block.message)


def is_system_prompt(block: Block) -> bool:
    return block.role == "system" and block.kind not in ("summary", "tool")
