"""Credentials anywhere in the context."""

import zlib
from collections.abc import Iterator

from ctxlint.detectors.shared.hit import BaseOptions, Hit, Quote
from ctxlint.detectors.shared.secrets import SecretWords, find_secrets
from ctxlint.measure.measured import MeasuredThread, Waste


class Options(BaseOptions):
    secrets: SecretWords


def detect(thread: MeasuredThread, options: Options) -> Iterator[Hit]:
    for block in thread.stays:
        judged: set[int] = set()
        for secret in thread.once(find_secrets, block.text, options.secrets):
            place = range(secret.start, secret.end)
            if secret.is_real and secret.kind.certainty != "masked" and judged.isdisjoint(place):
                value = block.text[secret.start : secret.end]
                is_tool = block.kind.startswith("tool")
                yield Hit(
                    # Enough to tell two secrets apart, and too little to confirm a guess at one.
                    cause=f"{secret.kind.name} {zlib.crc32(value.encode(errors='replace')) % 2**20}",
                    at=Quote(block, secret.start, secret.end),
                    values={
                        "kind": secret.kind.name,
                        "where": _WHERE.get(block.kind, "a {role} message").format(
                            role=block.role, tool=block.name or "a tool"
                        ),
                    },
                    waste=Waste.of_size(thread.count(value)),
                    tool=block.name if is_tool else None,
                    advisory=secret.kind.certainty == "weak",
                )
            judged.update(place)


_WHERE = {
    "tool": "the definition of {tool}",
    "tool_call": "the arguments of {tool}",
    "tool_result": "a result of {tool}",
}
