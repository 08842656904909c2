import pytest

from ctxlint.readers import read_value
from tests.builders import save


class Log:
    def __init__(self):
        self.lines = []

    def add(self, kind, parent="last", **fields):
        uuid = f"u{len(self.lines)}"
        parent = (self.lines[-1]["uuid"] if self.lines else None) if parent == "last" else parent
        self.lines.append({"type": kind, "uuid": uuid, "parentUuid": parent, **fields})
        return uuid

    def user(self, content, **fields):
        return self.add("user", message={"role": "user", "content": content}, **fields)

    def reply(self, reply_id, content, model="claude-sonnet-4-5", **fields):
        message = {
            "id": reply_id,
            "role": "assistant",
            "model": model,
            "content": content,
            "usage": {"input_tokens": 9000},
        }
        return self.add("assistant", message=message, **fields)

    def histories(self):
        threads = read_value(self.lines, "log").threads
        return [[[block.text for block in call.history] for call in thread.calls] for thread in threads]


@pytest.fixture
def log():
    return Log()


def test_parallel_calls_fork_the_tree_but_are_one_reply(log):
    log.user("Go")
    first, second = (
        log.reply("m1", [{"type": "tool_use", "id": name, "name": "Read", "input": name}]) for name in "ab"
    )
    for name, parent in (("a", first), ("b", second)):
        log.user([{"type": "tool_result", "tool_use_id": name, "content": f"result {name}"}], parent=parent)
    log.reply("m2", "Done")
    assert log.histories() == [[["Go"], ["Go", "a", "b", "result a", "result b"]]]


def test_a_rewind_drops_the_abandoned_branch(log):
    log.user("Go")
    fork = log.reply("m1", "Ready")
    log.user("First try")
    log.reply("m2", "No")
    log.user("Second try", parent=fork)
    log.reply("m3", "Yes")
    assert log.histories()[0][-1] == ["Go", "Ready", "Second try"]


def test_a_sidechain_is_a_context_of_its_own(log):
    log.user("Go")
    main = log.reply("m1", "Delegating")
    log.user("Search", parent=None, isSidechain=True)
    log.reply("s1", "Found", isSidechain=True)
    log.user("And?", parent=main)
    log.reply("m2", "Done")
    assert log.histories() == [[["Go"], ["Go", "Delegating", "And?"]], [["Search"]]]


def test_a_compaction_empties_the_context_and_a_synthetic_reply_is_no_call(log):
    log.user("Go")
    last = log.reply("m1", "Working")
    log.add("system", parent=None, subtype="compact_boundary", logicalParentUuid=last)
    log.user("We were working.", isCompactSummary=True)
    log.reply("x", "No response requested.", model="<synthetic>")
    log.reply("m2", "Done")
    assert log.histories() == [[["Go"], ["We were working."]]]


def test_the_missing_prompt_is_unrecorded_and_its_rules_are_skipped(log, audit_json):
    log.user("Go")
    log.reply("m1", "Done")
    report = audit_json(save("session.jsonl", log.lines))
    assert report["threads"][0]["calls"][0]["sections"]["unrecorded"] > 8900
    assert report["threads"][0]["calls"][0]["uncounted"] == ["what the log leaves out"]
    assert {"rule": "dynamic-system-prompt", "reason": "the system prompt is not recorded"} in report[
        "skipped"
    ]
