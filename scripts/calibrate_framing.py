"""Fits what each family's framing costs, and prints the error as median / 95th percentile.

    python scripts/calibrate_framing.py FOLDER

The folder has tokens-*.jsonl files. Each line has a `request`, its `model`, `api` and source `repo`,
and the provider's `input_tokens`. Run calibrate_text.py first.
"""

import json
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from fitting import fit, save_coefficients, summary

from ctxlint.model import Call
from ctxlint.providers.catalogue import find_model
from ctxlint.providers.coefficients import coefficients
from ctxlint.providers.estimator import Estimator
from ctxlint.providers.framing.base import REASONING_TERMS, Rendering
from ctxlint.providers.profile import Profile
from ctxlint.providers.text_tokens import TERMS, text_terms
from ctxlint.readers import read_value

# Documented or customary values. They hold for any term that the data says too little about.
COMMON = {"request": 3, "message": 4, "system": 4, "schema_text": 1, "tool_text": 1, "call": 8, "result": 5}
COMMON |= {"reasoning_text": 1}
OPENAI = COMMON | {
    "tools": 16,
    "responses_tools": 16,
    "tools_with_system": -4,
    "further_call": 12,
    "schema": 12,
}
CLAUDE = COMMON | {
    "request": 4,
    "message": 3,
    "system": 1,
    "tool": 4,
    "call": 42,
    "further_call": 15,
    "argument": 13,
}
CLAUDE |= {"further_result": 20, "manual_thinking": 29, "citations": 560, "schema": 125, "image": 3}
GEMINI = COMMON | {"request": 0, "message": 1, "system": 1, "schema_text": 0, "call": 3}
GEMINI |= {"signature": 0.2}
PRIORS = {"openai": OPENAI, "claude": CLAUDE, "gemini": GEMINI}
# Gemini spends a token on each digit and underscore, where tiktoken joins them to their neighbours.
# Plain requests have too few of either to fit these.
GEMINI_SPLITS = {"digits": 0.5, "underscores": 0.9}
# These adjust another term, so they may be negative.
CORRECTIONS = (
    "request",
    "system",
    "reasoning",
    "adaptive_thinking",
    "tools",
    "responses_tools",
    "tools_with_system",
)
CORRECTIONS += ("serial_tools", "named_choice", "tool_value")
OTHER = COMMON | {"tools": 100, "tool": 4}  # not fitted: these models have too little in common


estimator_for = cache(Estimator)


@dataclass
class Row:
    id: str
    api: str
    repo: str
    call: Call
    profile: Profile
    terms: Counter[str]
    truth: int


def request_terms(call: Call, rendering: Rendering) -> Counter[str]:
    history = list(call.history)
    terms: Counter[str] = Counter(rendering.request_overhead(call))
    terms.update(rendering.tool_overhead(call) if call.tools else {})
    loaded = {name for block in history for name in block.loads_tools}
    for block in (*call.tools, *call.system):
        terms.update(rendering.block(block, None) if not block.deferred or block.name in loaded else {})
    turn = max(
        (n for n, block in enumerate(history) if block.role == "user" and block.opens_message), default=0
    )
    for position, block in enumerate(history):
        own = rendering.block(block, history[position - 1] if position else None)
        if position < turn and not rendering.framing.keeps_reasoning(call):
            own |= dict.fromkeys(REASONING_TERMS, 0)
        terms.update(own)
    return terms


def read_rows(folder: Path) -> list[Row]:
    rows = []
    for path in sorted(folder.glob("tokens-*.jsonl")):
        for row in map(json.loads, path.read_bytes().splitlines()):
            model_key = "modelId" if row["api"] == "bedrock-converse" else "model"
            call = read_value(row["request"] | {model_key: row["model"]}, row["id"]).threads[0].calls[0]
            profile = find_model(call.model, call.api, {}).profile
            terms = request_terms(call, estimator_for(profile).rendering)
            rows.append(Row(row["id"], row["api"], row["repo"], call, profile, terms, row["input_tokens"]))
    return rows


def fit_gemini_text(rows: list[Row]) -> dict[str, float]:
    """Gemini's tokenizer has no teacher here, so its character classes are fitted on plain requests."""
    plain = [row for row in rows if row.profile.family == "gemini" and not row.call.tools]
    plain = [
        row
        for row in plain
        if all(block.kind == "text" and not block.opaque_length for block in row.call.history)
    ]
    terms = []
    for row in plain:
        terms.append(Counter(messages=row.terms["message"] + row.terms["system"]))
        for block in row.call.blocks():
            terms[-1].update(dict(zip(TERMS, text_terms(block.text, "o200k_base"), strict=True)))
    truth = np.array([row.truth for row in plain], dtype=float)
    truth -= [sum(cost * row[name] for name, cost in GEMINI_SPLITS.items()) for row in terms]
    priors = {"tokens": 1, "line_breaks": 0, "punctuation": 0, "messages": 1}
    fitted = fit(terms, truth, priors, np.sqrt(truth), signed=())
    return {name: cost for name, cost in fitted.items() if name != "messages"} | GEMINI_SPLITS


def fit_costs(rows: list[Row]) -> dict[str, dict[str, float]]:
    """Each family is fitted as a whole first. That is the prior for its generations, which have less data."""
    fitted = {"other": OTHER}
    for family, priors in PRIORS.items():
        members = [row for row in rows if row.profile.framing.costs.startswith(family)]
        names = {name for row in members for name, amount in row.terms.items() if amount}
        names -= {"text", "unbilled_signature"}
        pooled = fit_rows(members, {name: priors.get(name, 0) for name in sorted(names)})
        for costs in sorted({row.profile.framing.costs for row in members}):
            fitted[costs] = fit_rows([row for row in members if row.profile.framing.costs == costs], pooled)
    return {group: {name: cost for name, cost in costs.items() if cost} for group, costs in fitted.items()}


def fit_rows(rows: list[Row], priors: dict[str, float]) -> dict[str, float]:
    truth = np.array([row.truth for row in rows], dtype=float)
    return fit(
        [row.terms for row in rows],
        truth - [row.terms["text"] for row in rows],
        priors,
        truth,
        signed=CORRECTIONS,
    )


def error(row: Row, fitted: dict[str, dict[str, float]]) -> float:
    costs = (coefficients().framing | fitted)[row.profile.framing.costs] | {"text": 1}
    return round(sum(costs.get(name, 0) * amount for name, amount in row.terms.items())) / row.truth - 1


def main(folder: Path) -> None:
    save_coefficients("text", {"gemini": fit_gemini_text(read_rows(folder))})
    coefficients.cache_clear()
    estimator_for.cache_clear()
    rows = read_rows(folder)
    fitted = fit_costs(rows)
    save_coefficients("framing", fitted)
    unseen = defaultdict(list)
    for repo in sorted({row.repo for row in rows}):
        without = fit_costs([row for row in rows if row.repo != repo])
        for row in rows:
            if row.repo == repo:
                unseen[row.api].append(error(row, without))
    for api, errors in sorted(unseen.items()):
        seen = np.array([error(row, fitted) for row in rows if row.api == api])
        print(f"{api}: fitted {summary(seen)}; own repository left out {summary(np.array(errors))}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
