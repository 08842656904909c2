"""What a cache policy is given, and what it answers."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Literal, Protocol

from msgspec import Struct

from ctxlint.model import Block, Call

# Why a prompt does not go on from the whole of its thread's last one.
Departure = Literal[
    "model",
    "settings",
    "changed",  # the request changed what it had sent
    "dropped",  # the provider left out text that it showed before, such as old reasoning
]
Miss = Departure | Literal["expired", "too_short", "unmarked"]
Marks = Mapping[int, int]  # the position of each cache marker, in order, with its lifetime in seconds


class Prompt(Protocol):
    """One call's blocks as the model sees them. Position N stands for the prefix of the first N."""

    call: Call
    thread: Hashable
    length: int
    head: int  # the position at which tools and system prompt end
    marks: Marks
    lifetime: int  # of what is cached without a marker
    minimum: int  # tokens that a prefix needs to be cached
    repeated: int  # the position up to which it equals its thread's last prompt
    departure: Departure | None

    def key(self, position: int) -> int:
        """Equal for two prompts if a cache could serve this prefix of one to the other."""

    def head_keys(self) -> Sequence[int]: ...

    def tokens(self, position: int) -> float: ...

    def repeated_tokens(self) -> float:
        """Up to `repeated`, and on to the first character that differs."""

    def block(self, position: int) -> Block:
        """The block that ends there."""


class Entry(Struct, frozen=True):
    used: float | None  # epoch seconds, where the recording has them
    lifetime: int

    def is_live(self, now: float | None) -> bool:
        return now is None or self.used is None or now - self.used <= self.lifetime


Entries = dict[int, Entry]


class CacheOutcome(Struct, frozen=True):
    """What the cache does with one call, in estimated tokens."""

    lifetime: int  # seconds for which the end of what is cached stays so
    reach: int | None = None  # the position up to which it is read; None where nothing is found
    read: float = 0
    written: float = 0  # only where writes are charged
    long_share: float = 0  # how much of a write is kept for the longer lifetime
    miss: Miss | None = None  # why it reads less than its thread's last call sent
