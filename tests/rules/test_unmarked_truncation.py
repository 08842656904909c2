import json

import pytest

from tests.builders import chat, findings, levels, prose, system, tool_use, user

RULE = "unmarked-truncation"
ROWS = json.dumps({"rows": [{"id": n, "note": prose(10, n)} for n in range(60)]}, indent=1)
TEXT, CHINESE = prose(2000).replace(".", ";") + ".", prose(2000, chinese=True).replace("。", "，")
LINES = "".join(f"line {n}\n" for n in range(300))


def result(text, **arguments):
    return chat(user("Look."), tool_use("fetch", text, **arguments))


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (ROWS[:777], "JSON"),
        (ROWS[:777] + "...", "JSON"),
        ("Result: " + ROWS[:777], "JSON"),
        ('{"id": 1}\n{"id": 2, "note": "the second of many rows, cut ju', "JSON"),
        (prose(30) + "\n```python\nx = 1\ny = x +", "code fence"),
        ("<orders><order>A-17</order><order>A-18 was shipped on", "a tag"),
        ('id,note\n1,"packed"\n2,"left at the depot on Mon', "a quote"),
        (CHINESE[:333] + "\ufffd", "half a character"),
        (prose(30) + " \ud83d", "half a character"),
        (TEXT[:2000].replace(";", ","), "2,000 characters"),
        (CHINESE.encode()[:4096].decode(errors="ignore"), "4,096 bytes"),
        (json.dumps({"page": prose(2000)[:2999] + ","}), "3,000 characters"),
    ],
)
def test_evidence_of_a_cut(text, says):
    (finding,) = findings(result(text), RULE)
    assert finding.severity == "warning"
    assert says in finding.message


def test_several_results_of_one_length_need_no_broken_ending():
    first, second = (LINES.split("\n", skip)[-1].split("\n")[:100] for skip in (0, 5))
    assert levels(result("\n".join(first)), RULE) == []
    assert levels(chat(tool_use("grep", "\n".join(first)), tool_use("grep", "\n".join(second))), RULE) == [
        "warning"
    ]


@pytest.mark.parametrize(
    "request_with",
    [
        lambda text: chat(user(f"<document>\n{text}\n</document>\nWell?")),
        lambda text: chat(system(f"Be brief.\n\n## MEMORY.md\n{text}\n\n## Tone\nCalm.")),
    ],
)
def test_documents_and_memories_are_cut_too(request_with):
    assert levels(request_with(prose(2000)[:1999] + ","), RULE) == ["warning"]
    assert levels(request_with(prose(2000)[:1950] + ","), RULE) == []


@pytest.mark.parametrize(
    "notice",
    [
        "\n... [40 lines truncated] ...",
        "\n[Showing lines 1-20 of 240]",
        "\n(220 more lines below)",
        "<response clipped>",
        "…〔已截断,原长 5000 字符〕",
        "\n（内容过长，仅显示一部分）",
    ],
)
def test_a_notice_at_either_end(notice):
    assert levels(result(ROWS[:777] + notice), RULE) == []
    assert levels(result(f"{notice.strip()}\n{ROWS[:777]}"), RULE) == []


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        prose(200) + " And as for the last hill, well...",
        prose(200).rstrip("."),
        "[2026-03-02 09:14] started the export\n[2026-03-02 09:15] wrote 3 files",
        '{"id": 1, "state": "open and waiting"}\n{"id": 2, "state": "closed"}',
        repr([{"id": 1, "note": "it's open", "size": '12"'}] * 3),
        "def later():\n    # to be written when the schema is known\n    ...",
        TEXT[:900] + "\n... 4000 characters omitted ...\n" + TEXT[-1067:-1],
        "\ufffd\x00\ufffd binary data that was printed as text \ufffd",
    ],
)
def test_look_alikes(text):
    assert levels(result(text), RULE) == []


def test_a_cut_that_the_call_asked_for():
    lines = "\n".join(ROWS.split("\n")[:40])
    assert levels(result(lines, command="head -40 rows.json"), RULE) == []
    assert levels(result(ROWS[:1000], max_chars=1000), RULE) == []
    assert levels(result(TEXT[:1999] + ",", start_line=1, end_line=90), RULE) == ["warning"]


def test_a_field_that_denies_a_cut_is_no_notice():
    assert levels(result('{"truncated": false, "has_more": false, ' + ROWS[1:777]), RULE) == ["warning"]
