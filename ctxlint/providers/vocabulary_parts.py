"""Parts of a vocabulary that are enough for certain texts.

tiktoken only ever looks up stretches of the text itself. A part that has every token that could be such a
stretch therefore gives the same tokens as the whole.
"""

from collections.abc import Collection
from typing import Protocol

from ctxlint.providers.packed_tokens import grams_of, ranks_made_of, ranks_within

# In characters. Past each, choosing the tokens takes longer than building them all.
_STRETCHES_PAY_UNDER, _ALPHABET_PAYS_UNDER = 500_000, 10_000_000
_START, _LONG = 100, 2000  # characters
_ASCII = bytes(range(128))


class Part(Protocol):
    def ranks(self, vocabulary: str) -> dict[bytes, int]: ...

    def covers(self, text: str) -> bool: ...


def part_for(texts: Collection[str]) -> Part | None:
    size = sum(map(len, texts))
    if size > _ALPHABET_PAYS_UNDER:
        return None
    return _Alphabet(texts) if size > _STRETCHES_PAY_UNDER else _Stretches(texts)


class _Stretches:
    """The tokens that start and end with bytes that stand together in the texts."""

    def __init__(self, texts: Collection[str]) -> None:
        self._texts, self._data = set(texts), _utf8(" ".join(texts))
        self._grams = grams_of(self._data + b"   ")

    def ranks(self, vocabulary: str) -> dict[bytes, int]:
        return ranks_within(vocabulary, self._grams)

    def covers(self, text: str) -> bool:
        if text in self._texts:
            return True
        if len(text) < _LONG:
            return self._has_grams_of(_utf8(text))
        # Its start turns most other texts away, and most of the rest are pieces of those that are known.
        if not self._has_grams_of(_utf8(text[:_START])):
            return False
        data = _utf8(text)
        return data in self._data or self._has_grams_of(data)

    def _has_grams_of(self, data: bytes) -> bool:
        grams = grams_of(data)
        return grams <= self._grams if grams else len(data) < 2 or data in self._data


class _Alphabet:
    """The tokens made of bytes that the texts use, which leaves out those of other scripts."""

    def __init__(self, texts: Collection[str]) -> None:
        others = b"".join(_utf8(text).translate(None, _ASCII) for text in texts if not text.isascii())
        self._bytes = _ASCII + bytes(byte for byte in range(128, 256) if byte in others)

    def ranks(self, vocabulary: str) -> dict[bytes, int]:
        return ranks_made_of(vocabulary, self._bytes)

    def covers(self, text: str) -> bool:
        if text.isascii():
            return True
        return len(text) <= _ALPHABET_PAYS_UNDER and not _utf8(text).translate(None, self._bytes)


def _utf8(text: str) -> bytes:
    """With surrogates mended as tiktoken mends them."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()
