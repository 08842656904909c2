import json
import textwrap

import pytest

from tests.builders import assistant, chat, findings, levels, prose, system, talk, tool_use, user

RULE = "duplicate-injection"
TEXT, OTHER = prose(400), prose(400, "other")
CHANGES = {
    "inside a larger message": lambda text: f"{prose(200, 'before')} {text} {prose(200, 'after')}",
    "rewrapped": lambda text: textwrap.fill(text, 50, initial_indent="> ", subsequent_indent="> "),
    "escaped": lambda text: json.dumps({"memory": textwrap.fill(text, 50)}),
    "numbered": lambda text: "\n".join(f"{n:>4}\t{line}" for n, line in enumerate(textwrap.wrap(text, 50))),
    "nearly equal": lambda text: "".join("Z" if n % 170 == 99 else letter for n, letter in enumerate(text)),
}


@pytest.mark.parametrize("chinese", [False, True])
@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_copy_is_found(change, chinese):
    text = prose(400, chinese=chinese)
    assert levels(chat(system(text), user(f"<memory>{CHANGES[change](text)}</memory>")), RULE) == ["warning"]


def test_every_place_and_every_call_that_resends_it_is_counted():
    history = [
        user(f"<doc>{TEXT}</doc> First?"),
        assistant("Yes."),
        user(f"<doc>{TEXT}</doc> Second?"),
        assistant("No."),
    ]
    history += [user(f"<doc>{TEXT}</doc> Third?")]
    (finding,) = findings([chat(history[:3]), chat(history)], RULE)
    assert sorted(
        place.message for place in (finding.location, *(one.location for one in finding.related))
    ) == [1, 3, 5]
    assert finding.size == pytest.approx(800, rel=0.06)
    assert finding.tokens == pytest.approx(1200, rel=0.06)


@pytest.mark.parametrize(
    "messages",
    [
        [system(f"{TEXT}\n\n{TEXT}")],
        tool_use("read_file", TEXT, path="a.md") + tool_use("read_file", TEXT, path="a.md"),
        tool_use("read_file", TEXT, path="a.md")
        + tool_use("write_file", "ok", path="b.md")
        + tool_use("read_file", TEXT, path="a.md"),
        tool_use("read_file", f"{OTHER}\n{TEXT}", path="a.md")
        + tool_use("read_file", TEXT, path="a.md", offset=40),
        tool_use("lookup", json.dumps({"content": TEXT, "structuredContent": json.dumps({"text": TEXT})})),
        [system(TEXT), *tool_use("search", TEXT)],
    ],
)
def test_copies_that_are_faults(messages):
    assert levels(chat(messages), RULE) == ["warning"]


def rows(first):
    return json.dumps(
        [
            {"order_number": n, "shipping_state": "awaiting collection", "note": prose(8, n)}
            for n in range(first, first + 20)
        ]
    )


@pytest.mark.parametrize(
    "messages",
    [
        [user(prose(60)), assistant("Noted."), user(prose(60))],
        tool_use("read_file", TEXT, path="a.md")
        + tool_use("edit_file", "ok", path="a.md")
        + tool_use("read_file", TEXT + " New.", path="a.md"),
        tool_use("read_file", TEXT, path="a.md") + tool_use("edit_file", "ok", path="a.md", old=TEXT),
        [*tool_use("search", TEXT), assistant(f"It says: {TEXT}")],
        tool_use("list_orders", rows(0)) + tool_use("list_orders", rows(20)),
        tool_use("search", f"{TEXT} {prose(120, 'footer')}")
        + tool_use("search", f"{OTHER} {prose(120, 'footer')}"),
        tool_use("fetch", f"Error: {TEXT}") + tool_use("fetch", f"Error: {TEXT}"),
        [user(f"{prose(150, 'question')}\n<docs>{TEXT} {OTHER}</docs>\n{prose(150, 'question')}")],
    ],
    ids=[
        "short",
        "after an edit",
        "an edit's quote",
        "a model's quote",
        "pages",
        "footer",
        "errors",
        "question twice",
    ],
)
def test_look_alikes(messages):
    assert levels(chat(messages), RULE) == []


def test_a_read_after_compaction_is_no_copy():
    before = chat(user("Start."), talk(2), tool_use("read_file", TEXT, path="a.md"))
    after = chat(
        user("Summary of the earlier conversation: we read a.md."), tool_use("read_file", TEXT, path="a.md")
    )
    assert levels([before, after], RULE) == []


def test_a_small_second_look_and_live_data_are_notes():
    reads = tool_use("read_file", prose(200), path="a.md") + tool_use("read_file", prose(200), path="a.md")
    assert levels(chat(talk(20), reads), RULE) == ["note"]
    assert levels(
        chat(tool_use("list_orders", rows(0)), user("And now?"), tool_use("list_orders", rows(0))), RULE
    ) == ["note"]
