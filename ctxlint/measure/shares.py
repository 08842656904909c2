"""Divides a call's reported count among its sections."""

from collections.abc import Mapping

from ctxlint.measure.sections import Section
from ctxlint.model import Call

# A second pass reads the whole request again, so it doubles the count, less the estimate's error.
_SUMMED_FROM = 1.8


def is_summed(call: Call, estimated: int) -> bool:
    """A provider that runs a tool itself reads the context once more after it, and reports the sum."""
    if call.usage is None or call.settings.server_history:
        return False
    return call.has_built_in_tools and call.usage.input >= _SUMMED_FROM * estimated


def shares(
    estimates: dict[Section, float], estimated: int, total: int, gap_owner: Section | None
) -> dict[Section, int]:
    """What could not be counted takes the gap. Scaling it over the rest would blame text that is short."""
    if gap_owner is None or total <= estimated:
        return _apportion(estimates, total)
    counted = _apportion(estimates, estimated)
    return counted | {gap_owner: counted.get(gap_owner, 0) + total - estimated}


def _apportion(weights: Mapping[Section, float], total: int) -> dict[Section, int]:
    """Whole numbers in these proportions that add up to exactly `total`."""
    weights = {section: weight for section, weight in weights.items() if weight > 1e-6} or {"history": 1}
    scale, running, given, parts = total / sum(weights.values()), 0.0, 0, {}
    for section, weight in weights.items():
        running += weight * scale
        parts[section], given = round(running) - given, round(running)
    return {section: part for section, part in parts.items() if part}
