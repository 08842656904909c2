"""Writes the order-support runs in fixtures/: one laid out badly and one well, in English and Chinese.

    python scripts/make_fixtures.py

The wording is in fixture_text/. Each run has 50 turns, and its last calls are recorded.
"""

import json
import random
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import yaml

HERE = Path(__file__).parent
TURNS, RULE_TURN, CUT_TURN, RECORDED_CALLS = 50, 23, 44, 6
POLICY_TURNS = (8, 31, 47)

Message = dict[str, Any]


class Run:
    def __init__(self, words: dict[str, Any], *, is_good: bool) -> None:
        self.words, self.is_good = words, is_good
        self.random = random.Random(7)
        self.history: list[Message] = []

    def requests(self) -> list[dict[str, Any]]:
        lengths = [length for turn in range(1, TURNS + 1) for length in self.take_turn(turn)]
        return [self.request(number, length) for number, length in enumerate(lengths[-RECORDED_CALLS:])]

    def request(self, number: int, length: int) -> dict[str, Any]:
        words = self.words
        parts = [words["role"], words["rules"]]
        if self.is_good:
            parts += [words["standing_rule_in_prompt"], words["trust"]]
        else:
            parts = [
                parts[0],
                f"{words['clock']}2026-03-02 09:{41 + number // 3}:{7 + 19 * (number % 3):02}",
                parts[1],
                self.catalogue(),
            ]
        tools = list(words["tools"].items())[: 5 if self.is_good else None]
        messages = [
            {"role": "system", "content": "\n\n".join(part.strip() for part in parts)},
            *self.history[:length],
        ]
        return {
            "model": "gpt-4o",
            "messages": messages,
            "tools": [self.tool(*tool) for tool in tools],
            "max_tokens": 1024,
        }

    def tool(self, name: str, description: str) -> dict[str, Any]:
        properties = {"query": {"type": "string", "description": self.words["argument"]}}
        schema = {"type": "object", "properties": properties, "required": ["query"]}
        return {
            "type": "function",
            "function": {"name": name, "description": description, "parameters": schema},
        }

    def catalogue(self) -> str:
        pick, words = random.Random(3), self.words
        entries = (
            words["catalogue_entry"].format(
                sku=2100 + number,
                item=item,
                finish=finish,
                price=pick.randrange(19, 400),
                kilos=pick.randrange(3, 90) / 10,
                months=pick.choice([12, 24, 36]),
                care=pick.choice(words["care"]),
                depot=pick.choice(words["depots"]),
            )
            for number, (item, finish) in enumerate(product(words["items"], words["finishes"]))
        )
        return "\n".join([words["catalogue_heading"], *entries])

    def take_turn(self, turn: int) -> Iterator[int]:
        """Adds a turn to the history, and gives the history's length at each model call."""
        words, order = self.words, self.order(turn)
        exchange = words["exchanges"][turn % len(words["exchanges"])]
        question = (words["last_question"] if turn == TURNS else exchange["ask"]).format(**order)
        if turn == RULE_TURN:
            question = f"{words['standing_rule']} {question}"
        if turn in POLICY_TURNS[: 1 if self.is_good else None]:
            question = f'<document source="returns-policy.md">\n{words["policy"]}</document>\n{question}'
        if self.is_good:
            question = f"[09:{turn - 7 if turn > 7 else 0:02}] {question}"
        self.history.append({"role": "user", "content": question})
        yield len(self.history)
        name, result = (
            ("list_orders", self.order_list()) if turn == CUT_TURN else ("get_order", as_json(order))
        )
        call = {"name": name, "arguments": as_json({"query": order["order"]})}
        self.history += [
            {
                "role": "assistant",
                "content": None,
                "tool_calls": [{"id": f"call_{turn}", "type": "function", "function": call}],
            },
            {"role": "tool", "tool_call_id": f"call_{turn}", "content": result},
        ]
        yield len(self.history)
        self.history.append({"role": "assistant", "content": exchange["answer"].format(**order)})

    def order(self, turn: int) -> dict[str, Any]:
        pick, words = self.random, self.words
        return {
            "order": f"A-{48200 + 37 * turn}",
            "item": pick.choice(words["items"]),
            "finish": pick.choice(words["finishes"]),
            "quantity": pick.randrange(1, 12),
            "total": 1480 if turn == TURNS else pick.randrange(40, 900),
            "depot": pick.choice(words["depots"]),
            "carrier": pick.choice(words["carriers"]),
            "tracking": f"TR{pick.randrange(10**8, 10**9)}",
            "shipped": f"2026-02-{pick.randrange(10, 28)}",
        }

    def order_list(self) -> str:
        orders = [self.order(100 + number) for number in range(60)]
        if self.is_good:
            return as_json({"total": len(orders), "orders": orders[:10], "next_cursor": "10"})
        return as_json({"orders": orders})[:4000]


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def fixtures() -> Iterator[tuple[Path, str]]:
    for (language, suffix), layout in product((("en", ""), ("zh", "-zh")), ("bad", "good")):
        words = yaml.safe_load((HERE / "fixture_text" / f"{language}.yaml").read_bytes())
        lines = (as_json(request) + "\n" for request in Run(words, is_good=layout == "good").requests())
        yield HERE.parent / "fixtures" / f"support-{layout}{suffix}.jsonl", "".join(lines)


if __name__ == "__main__":
    for path, text in fixtures():
        path.write_text(text, "utf-8", newline="\n")
