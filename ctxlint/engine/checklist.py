"""Seven questions about a context, answered from the rules."""

from collections.abc import Collection, Mapping

from ctxlint.engine.report import Answer, Totals

# A question is checkable when its first rule ran.
_QUESTIONS = {
    "The system prompt comes first and is stable": ("dynamic-system-prompt", "system-not-first"),
    "Key constraints are in the system prompt or the recent turns": ("buried-constraint",),
    "The tools are a set fit for the task, not the whole toolbox": ("too-many-tools",),
    "Retrieved material is near the end and does not repeat the history": (
        "duplicate-injection",
        "excess-retrieval",
        "knowledge-in-system",
    ),
    "The newest tool result sits next to the decision": ("buried-question",),
    "Input is within its share of the window": (
        "input-over-budget",
        "context-overflow",
        "section-over-budget",
    ),
}
_CACHE_QUESTION = "The cache hit rate is above 50%"


def answers(
    ran: Collection[str], failed: Collection[str], skipped: Mapping[str, str], totals: Totals
) -> tuple[Answer, ...]:
    found = []
    for question, rules in _QUESTIONS.items():
        if faults := [rule for rule in rules if rule in failed]:
            found.append(Answer(question, "failed", ", ".join(faults)))
        elif rules[0] in ran:
            found.append(Answer(question, "passed"))
        else:
            found.append(Answer(question, "not checkable", skipped.get(rules[0], f"{rules[0]} is off")))
    return (*found, _cache_answer(totals))


def _cache_answer(totals: Totals) -> Answer:
    if totals.hit_rate is None:
        return Answer(_CACHE_QUESTION, "not checkable", "no cache usage recorded")
    rate = f"{totals.hit_rate:.0%} {'reported' if totals.hit_rate_is_reported else 'reusable'}"
    if totals.hit_rate > 0.5:
        return Answer(_CACHE_QUESTION, "passed", rate)
    # A first call cannot hit, so two calls cannot pass half.
    if totals.calls < 3:
        return Answer(_CACHE_QUESTION, "not checkable", "fewer than three calls recorded")
    return Answer(_CACHE_QUESTION, "failed", rate)
