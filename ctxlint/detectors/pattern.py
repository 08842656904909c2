"""Patterns from rule files. RE2 runs them, so that none can take more than linear time."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import re2


@lru_cache(maxsize=64)
def _utf8(text: str) -> bytes:
    # A lone surrogate becomes one "?", which keeps character offsets true.
    return text.encode(errors="replace")


class Pattern:
    """A regular expression, or a list of alternatives. Letter case is ignored unless it says `(?-i)`."""

    def __init__(self, source: str | Sequence[str]) -> None:
        alternatives = [source] if isinstance(source, str) else source
        self.source = "|".join(f"(?:{alternative})" for alternative in alternatives)
        options = re2.Options()
        options.case_sensitive = False
        options.log_errors = False
        try:
            # An empty list matches nothing.
            self._compiled = re2.compile(_utf8(self.source or r"[^\x00-\x{10FFFF}]"), options)
        except re2.error as error:
            raise ValueError(f"bad pattern: {error.args[0].decode(errors='replace')}") from None

    def __bool__(self) -> bool:
        return bool(self.source)

    def found_in(self, text: str) -> bool:
        return self._compiled.search(_utf8(text)) is not None

    def matches(self, text: str) -> bool:
        """Whether the whole text matches."""
        return self._compiled.fullmatch(_utf8(text)) is not None

    def first(self, text: str) -> tuple[int, int] | None:
        return next(self.spans(text), None)

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """The start and end of each match, in characters."""
        data = _utf8(text)
        if len(data) == len(text):
            yield from (match.span() for match in self._compiled.finditer(data))
            return
        byte = character = 0
        for match in self._compiled.finditer(data):
            start = character + len(data[byte : match.start()].decode(errors="ignore"))
            byte, character = match.end(), start + len(match.group().decode(errors="ignore"))
            yield start, character
