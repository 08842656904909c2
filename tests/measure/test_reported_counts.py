"""Reported counts that cannot be taken at their word, and the output's part of the bill."""

import json

import pytest

import ctxlint
from tests.builders import assistant, chat, findings, prose, run_of, save, talk, user
from tests.measure.measuring import CLAUDE, START, agent_log, calls_of, claude_step


def answered(request, reported, output=5):
    return {
        "request": request,
        "response": {"usage": {"prompt_tokens": reported, "completion_tokens": output}},
    }


STUBBED = answered(chat(user(prose(20_000)), model="gpt-4"), 10)


def test_a_stubbed_count_does_not_hide_the_size():
    report = ctxlint.audit(STUBBED)
    (call,) = report.calls
    assert (call.undercounted, call.total, report.totals.input_tokens) == (True, 10, 10)
    assert call.size == sum(call.sections.values()) > 20_000
    assert "reports 10 input tokens" in report.notices[0]
    assert findings(STUBBED, "context-overflow")
    with pytest.raises(AssertionError, match="budget"):
        ctxlint.assert_budget(STUBBED, total=1000)


def test_the_largest_call_is_the_largest_request():
    history = talk(9)
    run = [answered(chat(history[:1]), 20), answered(chat(history[:17]), 10)]
    assert ctxlint.audit(run).largest.call == 2


LONG_TALK = talk(30)[:-1]


@pytest.mark.parametrize(
    ("source", "is_low"),
    [
        (answered(chat(LONG_TALK), 6500), False),
        (answered(chat(LONG_TALK), 2048), True),
        (answered(chat(LONG_TALK, truncation="auto"), 2048), False),
        (answered(chat(LONG_TALK, truncation="auto"), 10), True),
        (answered(chat(user(prose(60))), 10), False),
        (
            answered(chat(user("Hi"), assistant(f"{prose(900)}</think>Hi"), user("So?"), model="mine"), 20),
            False,
        ),
        (agent_log([(0, prose(9000), {"input_tokens": 3000})]), False),
    ],
    ids=[
        "another tokenizer",
        "cut",
        "told to cut",
        "a stub all the same",
        "tiny",
        "a thought",
        "a rebuilt log",
    ],
)
def test_a_provider_may_drop_some_text(source, is_low):
    assert calls_of(source)[-1].undercounted == is_low


@pytest.mark.parametrize(
    ("recorded", "named", "is_kept"),
    [
        ("gpt-4o", "gpt-4.1", True),
        ("my-deployment", "gpt-4.1", True),
        ("gpt-4o", CLAUDE, False),
        (CLAUDE, "claude-opus-5-5", False),
    ],
)
def test_another_models_counts_are_not_priced(recorded, named, is_kept):
    report = ctxlint.audit(answered(chat(user(prose(1000)), model=recorded), 90_000), model=named)
    assert (report.totals.input_tokens == 90_000, not report.notices) == (is_kept, is_kept)
    assert (report.totals.output_cost is not None) == is_kept


def test_a_log_on_another_model_is_still_cached():
    usage = {"input_tokens": 3, "cache_read_input_tokens": 50_000}
    calls = calls_of(agent_log([(n, prose(3000, n), usage) for n in range(3)]), name="gpt-4.1")
    assert calls[2].read == pytest.approx(calls[1].total, abs=150) and calls[2].total < 10_000


def test_output_is_part_of_the_bill(cli):
    call = answered(chat(user("Hi"), model=CLAUDE), 100_000, output=10_000) | {"time": START}
    (file,) = json.loads(cli("audit", save("run.json", call), "--format", "json").stdout)["files"]
    expected = {"cost": 0.3, "output_tokens": 10_000, "output_cost": 0.15, "total_cost": 0.45}
    for figures in (file["totals"], file["threads"][0]["calls"][0]):
        assert {key: figures[key] for key in expected} == pytest.approx(expected)
    assert file["threads"][0]["calls"][0]["time"] == "2026-02-02T02:40:00Z"
    assert "10,000 output tokens, $0.15; $0.45 together" in " ".join(cli("audit", "run.json").stdout.split())


@pytest.mark.parametrize(("output", "is_placeholder"), [(2, True), (290, False), (5000, False)])
def test_a_placeholder_makes_the_total_a_lower_bound(cli, output, is_placeholder):
    run = [answered(request, 2000, output) for request in run_of(2)]
    assert ctxlint.audit(run).totals.output_is_lower_bound == is_placeholder
    assert ("at least" in " ".join(cli("audit", save("run.jsonl", run)).stdout.split())) == is_placeholder


@pytest.mark.parametrize(
    ("reply", "output", "is_placeholder"),
    [
        (assistant("=" * 500 + "\n" + prose(1000)), 1, True),
        (claude_step(1, "Saved.", input={"text": prose(1000)})[0], 8, True),
        (claude_step(1, "Saved.", input={"text": prose(1000)})[0], 1100, False),
        (assistant("订单已经发出，请耐心等待。" * 100), 8, True),  # no space tells its words apart
    ],
)
def test_a_placeholder_is_judged_by_the_whole_reply(reply, output, is_placeholder):
    run = [
        chat(user("Write it."), model=CLAUDE),
        chat(user("Write it."), reply, user("Thanks."), model=CLAUDE),
    ]
    first, _ = calls_of([answered(request, 2000, output) for request in run])
    assert first.output_is_placeholder == is_placeholder


@pytest.mark.parametrize(("long_write", "miss"), [(0, "expired"), (5000, None)])
def test_a_log_shows_its_lifetime_in_its_usage(long_write, miss):
    usage = {
        "input_tokens": 3,
        "cache_creation_input_tokens": 5000,
        "cache_creation": {"ephemeral_1h_input_tokens": long_write},
    }
    assert calls_of(agent_log([(0, "One", usage), (20, "Two", usage)]))[1].cache.miss == miss
