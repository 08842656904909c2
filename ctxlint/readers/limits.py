"""How large and how deep a file may be. Sizes apply after decompression."""

from ctxlint.readers.errors import ReadError

MAX_DOCUMENT = 256 * 2**20
MAX_JSONL = 2 * 2**30
MAX_DEPTH = 200

TOO_LARGE = "a single document may not be over 256 MiB"
TOO_LONG = "a JSONL file may not be over 2 GiB"
TOO_DEEP = f"values may not nest more than {MAX_DEPTH} levels deep"


def check_depth(value: object) -> None:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if type(child) is dict or type(child) is list
        ]
        if not level:
            return
    raise ReadError(TOO_DEEP)
