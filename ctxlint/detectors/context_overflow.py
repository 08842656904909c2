"""A request that the provider would refuse for its size."""

from collections.abc import Iterator

from ctxlint.detectors.shared.hit import BaseOptions, Hit, Quote
from ctxlint.measure.measured import MeasuredThread, Waste


class Options(BaseOptions):
    margins: dict[str, float]


def detect(thread: MeasuredThread, options: Options) -> Iterator[Hit]:
    for call in thread.calls:
        settings, traits = call.call.settings, call.model.traits
        if not call.window or call.call.answered or settings.auto_truncate:
            continue
        output = (settings.max_output or 0) if traits.output_counts else 0
        if (excess := call.total + output - call.window) > 0:
            yield Hit(
                cause="overflow",
                call=call,
                at=Quote.newest_in(call),
                variant=None if call.total > call.window else "with_output",
                values={"input": call.total, "output": output, "window": call.window},
                waste=Waste.of_size(excess),
                advisory=excess < options.margins.get(traits.counting, 0) * call.total,
            )
