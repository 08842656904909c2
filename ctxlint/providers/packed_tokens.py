"""The form in which a vocabulary ships, from which the tokens that a text may need are picked quickly.

Tokens of one length are stored end to end, so the same bytes of each can be compared in bulk.
The files are not compressed, since unpacking one would take a twentieth of a short run.
"""

import struct
import sys
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import reduce
from itertools import chain, compress
from operator import and_
from pathlib import Path

import msgspec

from ctxlint.providers.bundled import DATA

_GRAM = 4  # bytes, which are compared as one number


class _Group(msgspec.Struct, frozen=True, array_like=True):
    length: int
    tokens: bytes
    packed_ranks: bytes  # as unsigned 32-bit numbers, little-endian

    def ranked(self) -> Iterator[tuple[bytes, int]]:
        tokens = chain.from_iterable(struct.iter_unpack(f"{self.length}s", self.tokens))
        return zip(tokens, self.ranks(), strict=True)

    def made_of(self, is_known: bytes) -> bytes:
        """1 for each token whose every byte has a 1 in that table, and else 0."""
        known = self.tokens.translate(is_known)
        columns = (int.from_bytes(known[offset :: self.length]) for offset in range(self.length))
        return reduce(and_, columns).to_bytes(len(self.tokens) // self.length)

    def ranks(self) -> "array[int]":
        ranks = array("I", self.packed_ranks)
        if sys.byteorder == "big":
            ranks.byteswap()
        return ranks

    def grams_at(self, offset: int) -> memoryview:
        """Of each token. A short one is filled up with zeros."""
        column = bytearray(_GRAM * len(self.tokens) // self.length)
        for byte in range(min(_GRAM, self.length)):
            column[byte::_GRAM] = self.tokens[offset + byte :: self.length]
        return memoryview(column).cast("I")


def path_of(name: str) -> Path:
    return DATA / f"{name}.msgpack"


def pack(tokens_by_rank: Sequence[bytes]) -> bytes:
    by_length = defaultdict[int, dict[bytes, int]](dict)
    for rank, token in enumerate(tokens_by_rank):
        by_length[len(token)][token] = rank
    groups = [
        _Group(length, b"".join(ranks), struct.pack(f"<{len(ranks)}I", *ranks.values()))
        for length, ranks in sorted(by_length.items())
    ]
    return msgspec.msgpack.encode(groups)


def all_ranks(name: str) -> dict[bytes, int]:
    return dict(chain.from_iterable(group.ranked() for group in _groups(name)))


def ranks_made_of(name: str, alphabet: bytes) -> dict[bytes, int]:
    """The tokens that have no other bytes."""
    is_known = bytes(byte in alphabet for byte in range(256))
    return dict(chain.from_iterable(compress(one.ranked(), one.made_of(is_known)) for one in _groups(name)))


def ranks_within(name: str, grams: Set[int]) -> dict[bytes, int]:
    """At least every token that a text with these `grams_of` holds before its last three bytes."""
    ranks: dict[bytes, int] = {}
    for group in _groups(name):
        length, tokens, own = group.length, group.tokens, group.ranks()
        for n in _possible(group, grams):
            ranks[tokens[n * length : (n + 1) * length]] = own[n]
    return ranks


def grams_of(data: bytes) -> set[int]:
    """Every stretch of four bytes."""
    view = memoryview(data)
    starts = range(min(_GRAM, len(data) - _GRAM + 1))
    return set[int]().union(*(view[n : len(data) - (len(data) - n) % _GRAM].cast("I") for n in starts))


def _groups(name: str) -> list[_Group]:
    return msgspec.msgpack.decode(path_of(name).read_bytes(), type=list[_Group])


def _possible(group: _Group, grams: Set[int]) -> Iterable[int]:
    """The numbers of the tokens whose start and end are both in the text."""
    numbers = range(len(group.tokens) // group.length)
    if group.length == 1:
        return numbers
    if group.length < _GRAM:
        kept = int.from_bytes(bytes([255] * group.length).ljust(_GRAM, b"\0"), sys.byteorder)
        grams = {gram & kept for gram in grams}
    starts, ends = group.grams_at(0), group.grams_at(max(0, group.length - _GRAM))
    return [n for n in compress(numbers, map(grams.__contains__, starts)) if ends[n] in grams]
