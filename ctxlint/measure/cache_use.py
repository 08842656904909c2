"""What replaying the provider's cache says about one call."""

from msgspec import Struct


class CacheUse(Struct, frozen=True):
    reusable: int | None = None  # judged from the requests alone; None where that cannot be known
    promised: bool = False  # the provider's rules guarantee it; otherwise it is best effort
    cause: str | None = None  # why the prefix broke, in a few words that quote no transcript text
    first_difference: int | None = None  # a position in `Call.blocks()`
    lost: int = 0  # tokens that a stable prefix would have reused on top
