"""A parsed value that knows where it stands in its file."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import starmap
from typing import Any

from msgspec import Struct

from ctxlint.model import Record, Route
from ctxlint.readers.errors import ReadError
from ctxlint.readers.limits import check_depth

_TYPE_NAMES = {dict: "an object", list: "a list", str: "a string", bool: "a boolean", type(None): "null"}


class Node(Struct, eq=False):
    """A missing key gives a null node, so that absent and null fields read alike.

    A reader may build a new shape out of nodes with `holding`; each keeps its own place in the file.
    """

    value: Any
    record: Record
    keys: tuple[str | int, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.value)

    def __contains__(self, key: str) -> bool:
        return type(self.value) is dict and self.value.get(key) is not None

    def __getitem__(self, key: str) -> "Node":
        value = self.value.get(key) if type(self.value) is dict else None
        return value if type(value) is Node else Node(value, self.record, (*self.keys, key))

    def __iter__(self) -> Iterator["Node"]:
        if self.value is None:
            return iter(())
        if not self.is_list:
            raise self.wrong_type("a list")
        return starmap(self.child, enumerate(self.value))

    def child(self, key: str | int, value: Any) -> "Node":
        return value if type(value) is Node else Node(value, self.record, (*self.keys, key))

    def holding(self, value: Any) -> "Node":
        return Node(value, self.record, self.keys)

    def with_fields(self, **fields: Any) -> "Node":
        """This object with some fields added or replaced."""
        return self.holding(self.value | fields if self.is_object else fields)

    @property
    def route(self) -> Route:
        return Route(self.record, self.keys)

    @property
    def is_object(self) -> bool:
        return type(self.value) is dict

    @property
    def is_list(self) -> bool:
        return type(self.value) is list

    def fields(self) -> dict[str, "Node"]:
        pairs = self.value.items() if self.is_object else ()
        return {key: self.child(key, value) for key, value in pairs if value is not None}

    def each(self) -> list["Node"]:
        """The items of a list, or a lone value as if it were in one."""
        if type(self.value) is list:
            return [self.child(index, value) for index, value in enumerate(self.value)]
        return [] if self.value is None else [self]

    def first(self, *keys: str) -> "Node":
        """The first of these fields that is not null."""
        if type(fields := self.value) is dict:
            for key in keys:
                if key in fields and (value := fields[key]) is not None:
                    return self.child(key, value)
        return Node(None, self.record, self.keys)

    def all(self, *keys: str) -> list["Node"]:
        """Those of these fields that are not null."""
        fields = self.value if type(self.value) is dict else {}
        return [self.child(key, fields[key]) for key in keys if fields.get(key) is not None]

    def get(self, *keys: str) -> Any:
        """The plain value of the first of these fields, where its place is of no interest."""
        return _first_value(self.value, keys)

    def text(self) -> str:
        if self.value is None or isinstance(self.value, str):
            return self.value or ""
        raise self.wrong_type("a string")

    def label(self, *keys: str) -> str | None:
        """A name or id, here or in the first of these fields. Anything else is no label."""
        value = _first_value(self.value, keys) if keys else self.value
        if value is None or type(value) is str:
            return value or None
        return str(value) if type(value) is int else None

    def count(self, *keys: str) -> int | None:
        """A whole number in the first of these fields. Traces write them as strings."""
        value = _first_value(self.value, keys)
        if value is None:
            return None
        if isinstance(value, str) and value.isdecimal() and len(value) < 16:
            return int(value)
        return int(value) if type(value) in (int, float) and 0 <= value < 1e15 else None

    def time(self, *keys: str) -> float | None:
        """Epoch seconds from an ISO date, or from a count of anything from seconds to nanoseconds."""
        value = _first_value(self.value, keys)
        if value is None:
            return None
        try:
            if isinstance(value, str) and not value.isdecimal():
                moment = datetime.fromisoformat(value)
                return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
            seconds = float(value)
        except (TypeError, ValueError, OverflowError):
            return None
        return next((seconds / unit for unit in (1, 1e3, 1e6, 1e9) if 0 < seconds / unit < 1e11), None)

    def as_text(self) -> str:
        """A string as it is, and anything else as JSON in its recorded key order."""
        if self.value is None or isinstance(self.value, str):
            return self.value or ""
        return _ENCODER.encode(self.value)

    def decoded(self) -> "Node":
        """The JSON object or list inside a string; any other node as it is."""
        if not isinstance(self.value, str | bytes):
            return self
        try:
            value = json.loads(self.value)
        except (ValueError, RecursionError):
            return self
        check_depth(value)
        return self.holding(value) if isinstance(value, dict | list) else self

    @property
    def place(self) -> str:
        line = f"line {self.record.line}" if self.record.line > 1 else ""
        return ", ".join(filter(None, [line, self.route.pointer])) or "line 1"

    def error(self, problem: str) -> ReadError:
        return ReadError(f"{self.place}: {problem}")

    def wrong_type(self, expected: str) -> ReadError:
        return self.error(f"expected {expected}, found {_TYPE_NAMES.get(type(self.value), 'a number')}")


def _first_value(fields: Any, keys: tuple[str, ...]) -> Any:
    if type(fields) is dict:
        for key in keys:
            if key in fields and (value := fields[key]) is not None:
                return value.value if type(value) is Node else value
    return None


_ENCODER = json.JSONEncoder(
    ensure_ascii=False,
    separators=(",", ":"),
    skipkeys=True,
    check_circular=False,  # the depth of every document is checked
    default=lambda value: value.value if isinstance(value, Node) else str(value),
)
