"""A short cut for the few shapes of message that make up nearly all of a long log.

It takes a message only if it knows every key, and must then give what the full reader in `messages` would.
"""

from typing import Any

from ctxlint.model import Block, Kind, Role, Wire
from ctxlint.readers.apis.summaries import SUMMARY_OPENING
from ctxlint.readers.node import Node

_ROLES = ("system", "user", "assistant")
_ABOUT_THE_REPLY = (
    "model",
    "usage",
    "stop_reason",
    "stop_sequence",
    "stop_details",
    "diagnostics",
    "container",
    "context_management",
)
_MESSAGE_KEYS = frozenset({"role", "content", "id", "type", *_ABOUT_THE_REPLY})
_PART_KEYS = {
    "text": {"type", "text"},
    "thinking": {"type", "thinking", "signature"},
    "tool_use": {"type", "id", "name", "input", "caller"},
    "tool_result": {"type", "tool_use_id", "content", "is_error"},
}
_CALLS_KEYS, _RESULT_KEYS = {"role", "content", "tool_calls"}, {"role", "content", "tool_call_id"}
_CALL_KEYS, _FUNCTION_KEYS = {"id", "type", "function"}, {"name", "arguments"}
_DIRECT_CALLERS = (None, {"type": "direct"})
_WITH_ID, _WITHOUT_ID, _AS_STRING = Wire(has_id=True), Wire(), Wire(arguments="string")


def read_plain_message(message: Node, number: int | None) -> list[Block] | None:
    fields = message.value
    if fields.keys() == _CALLS_KEYS and fields["role"] == "assistant":
        return _read_calls(message, number)
    if fields.keys() == _RESULT_KEYS and fields["role"] == "tool":
        return _read_result(message, number)
    role, content = fields.get("role"), message["content"]
    is_turn = role in _ROLES and fields.get("type", "message") == "message"
    if not is_turn or not _MESSAGE_KEYS.issuperset(fields) or not content.value:
        return None
    wire = _WITH_ID if fields.get("id") is not None else _WITHOUT_ID
    blocks: list[Block] = []
    for part in content.each():
        if (block := _read_part(part, role, number, wire, opens=not blocks)) is None:
            return None
        blocks.append(block)
    return blocks


def _read_calls(message: Node, number: int | None) -> list[Block] | None:
    """OpenAI's form, with or without a text before them."""
    content, calls = message["content"], message["tool_calls"]
    if not calls.is_list:
        return None
    blocks: list[Block] = []
    if content.value not in (None, ""):
        if (said := _read_text(content, "assistant", number, _WITHOUT_ID, opens=True)) is None:
            return None
        blocks.append(said)
    for call in calls.each():
        if not _is_openais_own_call(call.value):
            return None
        given, name, call_id = call["function"]["arguments"], call.value["function"]["name"], call.value["id"]
        blocks.append(
            Block(
                "tool_call",
                "assistant",
                given.value,
                given.route,
                number,
                opens_message=not blocks,
                name=name,
                call_id=call_id,
                wire=_AS_STRING,
            )
        )
    return blocks


def _read_result(message: Node, number: int | None) -> list[Block] | None:
    content, call_id = message["content"], message.value["tool_call_id"]
    if type(content.value) is not str or not _is_name(call_id):
        return None
    return [
        Block(
            "tool_result", "tool", content.value, content.route, number, opens_message=True, call_id=call_id
        )
    ]


def _read_part(part: Node, role: Role, number: int | None, wire: Wire, *, opens: bool) -> Block | None:
    fields = part.value
    if type(fields) is str:
        return _read_text(part, role, number, wire, opens=opens)
    kind = fields.get("type") if type(fields) is dict else None
    if type(kind) is not str or not fields.keys() <= _PART_KEYS.get(kind, set()):
        return None
    if kind == "text":
        return _read_text(part["text"], role, number, wire, opens=opens)
    if kind == "thinking" and type(text := fields.get("thinking")) is str:
        route, length = (part["thinking"] or part).route, len(part.label("signature") or "")
        return Block("reasoning", "assistant", text, route, number, opens, opaque_length=length, wire=wire)
    if kind == "tool_use" and _is_claudes_own_call(part):
        given, name, call_id = part["input"], fields["name"], fields["id"]
        return Block(
            "tool_call",
            "assistant",
            given.as_text(),
            given.route,
            number,
            opens,
            name=name,
            call_id=call_id,
            wire=wire,
        )
    if kind == "tool_result" and type(text := fields.get("content")) is str:
        route, call_id = part["content"].route, part.label("tool_use_id")
        failed = fields.get("is_error") is True
        return Block(
            "tool_result", "tool", text, route, number, opens, call_id=call_id, is_error=failed, wire=wire
        )
    return None


def _read_text(text: Node, role: Role, number: int | None, wire: Wire, *, opens: bool) -> Block | None:
    if type(text.value) is not str or not text.value:
        return None
    kind: Kind = "summary" if SUMMARY_OPENING.match(text.value) else "text"
    return Block(kind, role, text.value, text.route, number, opens, wire=wire)


def _is_claudes_own_call(part: Node) -> bool:
    """Gateways put signatures into ids, and a program in the provider's sandbox is another caller."""
    call_id, name = part.value.get("id"), part.value.get("name")
    is_named = _is_name(name) and type(call_id) is str and call_id.startswith("toolu_")
    return is_named and type(part.value.get("input")) is dict and part.value.get("caller") in _DIRECT_CALLERS


def _is_openais_own_call(call: Any) -> bool:
    if type(call) is not dict or call.keys() != _CALL_KEYS or call["type"] != "function":
        return False
    if type(function := call["function"]) is not dict or function.keys() != _FUNCTION_KEYS:
        return False
    is_named = _is_name(function["name"]) and _is_name(call["id"]) and "__thought__" not in call["id"]
    return is_named and type(function["arguments"]) is str


def _is_name(value: object) -> bool:
    return type(value) is str and value != ""
