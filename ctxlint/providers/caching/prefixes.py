"""Caches that keep any prefix by themselves, with no promise of a hit."""

from collections.abc import Iterable
from itertools import chain

from ctxlint.providers.caching import CachePolicy
from ctxlint.providers.caching.contract import CacheOutcome, Entries, Entry, Prompt


def at_any_prefix(prompt: Prompt, policy: CachePolicy, entries: Entries) -> CacheOutcome:
    """Each call renews its head and what it adds, and not its whole history, which would be quadratic.

    A long history still stays cached for its own thread, through the entry of the thread's last call.
    """
    added = range(prompt.length, prompt.repeated, -1)
    own = entries.get(thread := hash(prompt.thread))
    reach = _first_live(prompt, entries, added)
    if reach is None and own and own.is_live(prompt.call.time) and prompt.departure != "model":
        reach, tokens = prompt.repeated, prompt.repeated_tokens()
    else:
        if reach is None:
            earlier = range(min(prompt.repeated, prompt.head), 0, -1)
            reach = _first_live(prompt, entries, [prompt.repeated, *earlier])
        tokens = prompt.tokens(reach or 0)
    lifetime = prompt.marks[max(prompt.marks)] if prompt.marks else prompt.lifetime
    used = chain([thread, prompt.key(prompt.repeated)], prompt.head_keys(), map(prompt.key, added))
    entries.update(dict.fromkeys(used, Entry(prompt.call.time, lifetime)))
    if tokens < prompt.minimum:
        return CacheOutcome(lifetime)
    return CacheOutcome(lifetime, reach, tokens // policy.step * policy.step)


def _first_live(prompt: Prompt, entries: Entries, positions: Iterable[int]) -> int | None:
    for position in positions:
        if (entry := entries.get(prompt.key(position))) and entry.is_live(prompt.call.time):
            return position
    return None
