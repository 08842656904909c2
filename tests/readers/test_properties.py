"""Whatever the input, the result is a report or a clear error."""

import json
import random

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import ctxlint
from tests.builders import FIXTURES, save

KEYS = """
    messages role content type text tools name input contents parts model usage request body
    tool_calls id
""".split()
WORDS = """
    user assistant system tool text tool_use tool_result image function_call gpt-4o claude-
    sonnet-4-5
""".split()
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=5),
    max_leaves=20,
)
OTHER_TYPES = [None, True, -1, 1e30, "", "text", [], [None], [1], ["text"], [[]], {}, {"type": {}}, [{}]]


def assert_report_or_clear_error(path):
    try:
        report = ctxlint.audit(path)
    except ctxlint.AuditError as error:
        assert str(error).startswith(f"{path}: ") and "\n" not in str(error)
    else:
        assert report.calls and all(sum(call.sections.values()) == call.total for call in report.calls)


@settings(max_examples=150)
@given(json_values, st.booleans())
def test_any_json_value(value, as_content):
    assert_report_or_clear_error(
        save("any.json", json.dumps([{"role": "user", "content": value}] if as_content else value))
    )


def fields_of(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from fields_of(value[key])


def damaged(path, pick):
    text = path.read_text("utf-8")
    rows = (
        [yaml.safe_load(text)]
        if "ml" in path.suffix
        else [json.loads(row) for row in (text.splitlines() if path.suffix == ".jsonl" else [text])]
    )
    holder, key = pick.choice([field for row in rows for field in fields_of(row)])
    if pick.random() < 0.2:
        del holder[key]
    else:
        holder[key] = pick.choice(OTHER_TYPES)
    return yaml.safe_dump(rows[0]) if "ml" in path.suffix else "".join(json.dumps(row) + "\n" for row in rows)


@pytest.mark.parametrize("path", sorted((FIXTURES / "formats").iterdir()), ids=lambda path: path.name)
def test_a_fixture_with_a_field_dropped_or_retyped(path):
    pick = random.Random(path.name)
    for _ in range(25):
        assert_report_or_clear_error(save("damaged", damaged(path, pick)))
