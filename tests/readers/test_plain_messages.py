"""The short cut for common messages must agree with the full reader."""

from itertools import product

import pytest
from msgspec.structs import astuple

from ctxlint.model import Record
from ctxlint.readers.apis.messages import read_any_message
from ctxlint.readers.apis.plain_messages import read_plain_message
from ctxlint.readers.node import Node

PARTS = [
    {"type": "text", "text": "The build is green."},
    {"type": "text", "text": "This session is being continued from an earlier one."},
    {"type": "thinking", "thinking": "Read it first.", "signature": "EqQB"},
    {"type": "thinking", "thinking": "", "signature": "EqQB"},
    {
        "type": "tool_use",
        "id": "toolu_1",
        "name": "Read",
        "input": {"path": "a"},
        "caller": {"type": "direct"},
    },
    {"type": "tool_result", "tool_use_id": "toolu_1", "content": "没有这个文件", "is_error": True},
]
KEYS = sorted({"cache_control", "tool_calls", "role", "usage", *(key for part in PARTS for key in part)})
VALUES = [None, "", "word", 7, True, [], {}, ["word"], {"type": "code_execution"}, "c__thought__1", "tool"]


def is_taken_and_agrees(message):
    node = Node(message, Record("log"))
    if (plain := read_plain_message(node, 3)) is None:
        return False
    full = read_any_message(node, 3)
    assert [astuple(block) for block in plain] == [astuple(block) for block in full.blocks]
    assert not full.markers
    return True


@pytest.mark.parametrize("part", PARTS)
def test_common_parts_take_the_short_cut(part):
    assert is_taken_and_agrees({"id": "msg_1", "type": "message", "role": "assistant", "content": [part] * 2})


@pytest.mark.parametrize("role", ["system", "user", "assistant"])
def test_a_message_with_any_one_field_changed_is_left_alone_or_read_alike(role):
    changes = [{key: value} for key, value in product(KEYS, VALUES)]
    messages = [{"role": role, "content": [part | change]} for part, change in product(PARTS, changes)]
    messages += [{"role": role, "content": "Go on."} | change for change in changes]
    assert 0 < sum(map(is_taken_and_agrees, messages)) < len(messages)


CALL = {"id": "call_1", "type": "function", "function": {"name": "read", "arguments": '{"path": "a"}'}}
OPENAI_MESSAGES = [
    {"role": "assistant", "content": None, "tool_calls": [CALL, CALL]},
    {"role": "assistant", "content": "Let me look.", "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "call_1", "content": "没有这个文件"},
]


def with_one_change(value):
    """Each field at any depth with each of the values, and each object with a field more."""
    if isinstance(value, dict):
        yield from (value | {key: other} for key, other in product({*value, *KEYS}, VALUES))
        yield from (value | {key: changed} for key in value for changed in with_one_change(value[key]))
    elif isinstance(value, list):
        yield from ([changed, *value[1:]] for changed in with_one_change(value[0]))


@pytest.mark.parametrize("message", OPENAI_MESSAGES)
def test_openais_calls_and_results_take_the_short_cut_unless_a_change_could_matter(message):
    assert is_taken_and_agrees(message)
    changed = list(with_one_change(message))
    assert 0 < sum(map(is_taken_and_agrees, changed)) < len(changed)
