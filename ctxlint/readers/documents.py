"""Text to parsed documents: JSON, JSONL or YAML, told apart by content."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, TextIO

from ctxlint.model import Record, Route
from ctxlint.readers.errors import NotATranscript, ReadError
from ctxlint.readers.limits import MAX_DOCUMENT, MAX_JSONL, TOO_DEEP, TOO_LARGE, TOO_LONG, check_depth
from ctxlint.readers.node import Node
from ctxlint.readers.source import Source
from ctxlint.readers.yaml_documents import is_cassette, parse_yaml

_SIGN_OF_A_RECORDING = re.compile(
    r'"(?:role|from|type)\\?"\s*:\s*\\?"(?:user|assistant|system|developer|human|session_meta)\\?"\s*,\s*'
    r'\\?"(?:content|parts|value|message|payload|tool_calls)|"role\\?"\s*:\s*\\?"(?:assistant|user)\\?"\s*}'
    r'|"(?:parentUuid|resourceSpans|projectHash|part_kind|postData)"|"messages"\s*:\s*\[\s*\{\s*"(?:role|content)',
    re.IGNORECASE,
)
_SNIFFED_CHARACTERS = 2**16
_SPACE = re.compile(r"\s*")


def read_documents(source: Source, notices: list[str]) -> Iterator[Node]:
    """Each document in the file. YAML counts only if the user named it, or if it is a cassette."""
    if source.is_optional and not _may_be_a_recording(_head(source)):
        raise NotATranscript("neither JSON nor a cassette")
    try:
        if source.size > MAX_JSONL:
            raise _Unparsed(TOO_LONG)
        with source.open() as stream:
            for line, value in _parse(stream, notices):
                yield Node(value, Route(Record(source.name, line)))
                source.bytes_read = min(source.size, stream.buffer.tell())
    except ReadError as error:
        if isinstance(error, _Unparsed) and not _looks_like_a_recording(_head(source)):
            raise NotATranscript(str(error)) from None
        raise


class _Unparsed(ReadError):
    """Not valid, or past a limit. Whether that matters depends on what the file looks like."""


def _head(source: Source) -> str:
    with source.open() as stream:
        return stream.buffer.read(_SNIFFED_CHARACTERS).decode(stream.encoding, "replace")


def _may_be_a_recording(head: str) -> bool:
    return head.lstrip()[:1] in "[{" or is_cassette(head)


def _looks_like_a_recording(head: str) -> bool:
    return is_cassette(head) or (_may_be_a_recording(head) and bool(_SIGN_OF_A_RECORDING.search(head)))


def _parse(stream: TextIO, notices: list[str]) -> Iterator[tuple[int, Any]]:
    try:
        lines = _lines(stream)
        head = _first_two_filled(lines)
        filled = [line.strip() for line in head if not line.isspace()]
        if not filled:
            raise NotATranscript("the file is empty")
        if filled[0].startswith(("```", "//", "/*", "#")) and filled[-1].startswith(("{", "[")):
            raise ReadError("a comment or a code fence stands before the JSON; remove it")
        if _is_jsonl(filled):
            yield from _parse_lines(chain(head, lines), notices)
            return
        text = "".join(head)
        text += stream.read(max(0, MAX_DOCUMENT - len(text)) + 1)
        if len(text) > MAX_DOCUMENT:
            raise ReadError(TOO_LARGE)
        if filled[0][0] in "[{":
            yield from _parse_json(text)
        else:
            yield from ((1, value) for value in parse_yaml(text))
    except UnicodeError:
        raise _Unparsed("the text is not UTF-8 or UTF-16; save it as UTF-8") from None
    except RecursionError:
        raise _Unparsed(TOO_DEEP) from None
    except NotATranscript:
        raise
    except ReadError as error:
        raise _Unparsed(str(error)) from None


def _lines(stream: TextIO) -> Iterator[str]:
    size = 0
    try:
        while line := stream.readline(MAX_DOCUMENT + 1):
            size += len(line)
            if len(line) > MAX_DOCUMENT or size > MAX_JSONL:
                raise ReadError(TOO_LONG if size > MAX_JSONL else TOO_LARGE)
            yield line
    except UnicodeDecodeError as error:
        if error.reason not in ("unexpected end of data", "truncated data"):
            raise
        yield "{"  # the writer stopped inside a character, so this is half a line


def _first_two_filled(lines: Iterator[str]) -> list[str]:
    head, filled = [], 0
    while filled < 2 and (line := next(lines, None)):
        head.append(line)
        filled += not line.isspace()
    return head


def _is_jsonl(lines: list[str]) -> bool:
    """Either line may be the broken one, and the error should then name it."""
    first, second = lines[0], lines[-1]
    return len(lines) == 2 and (_is_json(first) or (first.startswith('{"') and _is_json(second)))


def _is_json(line: str) -> bool:
    try:
        return isinstance(json.loads(line), dict | list)
    except ValueError:
        return False


def _parse_lines(lines: Iterator[str], notices: list[str]) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        try:
            # Files that were joined keep a byte order mark at the start of each.
            value = json.loads(line.removeprefix("\ufeff"))
        except ValueError as error:
            if line.endswith("\n") or not line.lstrip().startswith(("{", "[")):
                raise _invalid_json(error, number) from None
            notices.append(f"line {number} is unfinished and was left unread")
            return
        check_depth(value)
        yield number, value


def _parse_json(text: str) -> Iterator[tuple[int, Any]]:
    """Usually one document, but `jq` and appending loggers write several in a row."""
    decoder, line, counted, end = json.JSONDecoder(), 1, 0, 0
    while (space := _SPACE.match(text, end)) and (start := space.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = decoder.raw_decode(text, start)
        except ValueError as error:
            raise _invalid_json(error) from None
        check_depth(value)
        yield line, value


def _invalid_json(error: ValueError, line: int | None = None) -> ReadError:
    if not isinstance(error, json.JSONDecodeError):
        return ReadError(f"line {line or 1}: invalid JSON: a number is too long")
    column = error.pos + 1 if line else error.colno
    cause = error.msg.removesuffix(" at").removesuffix(" starting")
    return ReadError(
        f"line {line or error.lineno}, column {column}: invalid JSON: {cause[0].lower()}{cause[1:]}"
    )
