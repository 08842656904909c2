"""The changes that a summary tries. An audit needs none of this."""

from ctxlint.savings import (
    cache_markers,
    cap_results,
    clean_results,
    clear_old_results,
    compact_earlier,
    deduplicate,
    longer_cache,
    stable_prefix,
    trim_tools,
)

# In the order in which they are made together: those that pick recorded blocks come first.
LOSSLESS = (
    deduplicate.CHANGE,
    clean_results.CHANGE,
    trim_tools.CHANGE,
    stable_prefix.CHANGE,
    cache_markers.CHANGE,
    longer_cache.CHANGE,
)
_LOSSY = (cap_results.CHANGE, *clear_old_results.CHANGES, *compact_earlier.CHANGES)
CHANGES = (*LOSSLESS, stable_prefix.KEPT_IN_HISTORY, *_LOSSY)
# What is replayed. The longer lifetime is a bet, so the lossless changes are tried with it and without.
TOGETHER = (LOSSLESS[:-1], LOSSLESS)
TRIALS = (*((change,) for change in CHANGES), *TOGETHER)
