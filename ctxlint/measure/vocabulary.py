"""tiktoken encodings, built from the vocabularies in the package so that nothing is downloaded."""

import binascii
import gzip
from functools import cache
from typing import TYPE_CHECKING

from ctxlint.measure.bundled import DATA

if TYPE_CHECKING:
    import tiktoken

# Each vocabulary's splitting pattern is part of it, and comes from tiktoken.
_CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
PATTERNS = {
    "o200k_base": rf"[^\r\n\p{{L}}\p{{N}}]?{_UPPER}*{_LOWER}+{_CONTRACTION}"
    rf"|[^\r\n\p{{L}}\p{{N}}]?{_UPPER}+{_LOWER}*{_CONTRACTION}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+",
    "cl100k_base": r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+"
    r"| ?[^\s\p{L}\p{N}]++[\r\n]*+|\s++$|\s*[\r\n]|\s+(?!\S)|\s",
}


def vocabulary_file(name: str) -> bytes:
    return gzip.decompress((DATA / f"{name}.tiktoken.gz").read_bytes())


@cache
def encoding(name: str) -> "tiktoken.Encoding":
    import tiktoken

    # Each line is a token in base64 and its rank, and the ranks count up from 0.
    tokens = vocabulary_file(name).split()[::2]
    ranks = dict(zip(map(binascii.a2b_base64, tokens), range(len(tokens)), strict=True))
    return tiktoken.Encoding(name, pat_str=PATTERNS[name], mergeable_ranks=ranks, special_tokens={})
