import pytest

from tests.builders import assistant, chat, findings, levels, prose, system, talk, tool_use, user

RULE = "buried-constraint"
BAN = "Never refund more than 150 euros without a manager's approval."


def long_chat(middle, prompt="You sell kettles.", last="What is next?", turns=16):
    return chat(system(prompt), talk(turns), middle, talk(turns, seed=1), user(last))


@pytest.mark.parametrize(
    "rule",
    [
        BAN,
        "From now on, reply in French.",
        "Do not touch the billing folder, it belongs to another team.",
        "One rule for this chat. Keep it under fifty words, and don't use tables.",
        "Our budget is 4,000 euros at most.",
        "The deadline for the tender is Friday at noon.",
        "从现在起，超过 800 元的维修必须先交主管审批。",
        "以后别把客人的手机号写进通知里。",
        "回答里只能用公制单位。",
    ],
)
def test_a_rule_in_the_middle(rule):
    (finding,) = findings(long_chat(user(rule)), RULE)
    assert (finding.severity, finding.location.message) == ("warning", 34)
    assert finding.depth == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize(
    "middle",
    [
        user("Never mind, I must have misread it. My dad never could tell them apart."),
        user("Don't use a table for this answer."),
        user("The long flights don't fit into my schedule."),
        user("From now on I'll be working from home."),
        user("Must we always pay in advance?"),
        user("Look at the script.\n```\n# never run this twice on production\n```"),
        user("Here is the manual:\nOperators must always wear gloves."),
        user(f"<system-reminder>{BAN}</system-reminder>"),
        assistant(BAN),
        tool_use("fetch", BAN),
        [user(BAN), assistant("Noted."), user("Forget that rule.")],
        [user(BAN), assistant("Noted."), user("Refunds no longer need a manager.")],
        user("我不得不说，别的店都没有这么快。"),
        user("这次不要用表格回答。"),
    ],
)
def test_what_is_no_standing_rule(middle):
    assert levels(long_chat(middle), RULE) == []


@pytest.mark.parametrize(
    ("rule", "restated"),
    [
        (BAN, "Refunds above €150 need a manager to sign off."),
        ("超过 800 元的维修必须先交主管审批。", "提醒：800 元以上的维修要先让主管批。"),
    ],
)
def test_other_words_in_the_system_prompt_or_a_recent_turn_are_enough(rule, restated):
    assert levels(long_chat(user(rule), prompt=restated), RULE) == []
    assert levels(long_chat(user(rule), last=restated), RULE) == []


def test_a_short_conversation_has_no_middle():
    assert levels(long_chat(user(BAN), turns=5), RULE) == []


def test_a_rule_inside_one_long_message():
    text = f"{prose(5000)} Important: you must never quote a price in dollars. {prose(5000, 1)}"
    assert levels(chat(user(text)), RULE) == ["warning"]


def test_an_opening_rule_is_a_note_after_fifteen_turns():
    assert levels(chat(user(BAN), talk(30), user("Next?")), RULE) == ["note"]
    assert levels(chat(user(BAN), talk(10, 900), user("Next?")), RULE) == []
