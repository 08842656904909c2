"""Conversation turns ahead of the first system message."""

from collections.abc import Iterator

from ctxlint.detectors.shared.hit import BaseOptions, Hit, Quote
from ctxlint.measure.measured import MeasuredThread, Waste


class Options(BaseOptions):
    pass


def detect(thread: MeasuredThread, options: Options) -> Iterator[Hit]:
    for block in thread.blocks("text"):
        call = thread.first_call(block).call
        # An agent's log may leave out the prompt that did lead.
        may_have_led = (
            call.system or call.settings.server_history or (thread.thread.partial and call.answered)
        )
        if block.role == "system" and not may_have_led and block.message and block.message > 1:
            values = {"messages": block.message - 1}
            yield Hit(
                cause="order", at=Quote(block), values=values, waste=Waste.of_size(thread.tokens[block])
            )
            return
