"""What a recorded reply says about its call, whether it came whole or as a stream."""

import binascii
import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from ctxlint.model import Usage
from ctxlint.readers.apis.usage import read_usage
from ctxlint.readers.node import Node

_USAGE = (
    *("usage", "usageMetadata", "usage_metadata", "token_usage", "usageDetails", "tokens", "metrics"),
    "amazon-bedrock-invocationMetrics",
)
_WRAPPERS = ("message", "response", "extra", "response_metadata", "llm_output", "metadata", "x_groq", "data")
_CONTENT = ("choices", "candidates", "content", "output", "stop_reason", "stopReason")
_SERVER_SENT_DATA = re.compile(r"^data: ?(\{.*)", re.MULTILINE)


class Reply(Struct, frozen=True):
    usage: Usage | None = None
    model: str | None = None
    id: str | None = None
    time: float | None = None
    answered: bool = False


def read_reply(*sources: Node) -> Reply:
    """Later events complete earlier ones, since a stream gives its usage in pieces."""
    counts: dict[str, Any] = {}
    model = reply_id = time = None
    answered = False
    for source in sources:
        complete = read_usage(source.holding(counts)) is not None
        for event in (layer for outer in _events(source) for layer in _layers(outer)):
            if not complete:
                counts |= _counts(event, counts)
            model = model or event.label("model", "modelVersion", "model_version", "model_name", "modelId")
            reply_id = reply_id or event.label("id")
            time = time or event.time("created", "created_at", "timestamp", "ts")
            answered = answered or any(key in event for key in _CONTENT)
    usage = read_usage(sources[0].holding(counts))
    return Reply(usage, model, reply_id, time, answered or usage is not None)


def _counts(event: Node, known: dict[str, Any]) -> dict[str, Any]:
    usage = next((found for key in _USAGE if key in event and read_usage(found := event[key])), None)
    if usage is None:  # the closing event of a stream may hold only the output count
        return {key: value for key, value in event["usage"].fields().items() if value or key not in known}
    if known and usage.value.keys().isdisjoint(known):
        return {}  # the same counts again, in another convention
    return {key: value for key, value in usage.fields().items() if value or key not in known}


def _layers(event: Node, depth: int = 0) -> Iterator[Node]:
    if event.is_object:
        yield event
        if depth < 2 and not (depth == 0 and read_usage(event["usage_metadata"]) and "content" in event):
            for key in _WRAPPERS:
                if key in event:
                    yield from _layers(event[key], depth + 1)
        elif depth == 0:  # LangChain repeats the counts below, in the provider's own convention
            yield event.holding({"model": event["response_metadata"].first("model_name", "model")})


def _events(reply: Node) -> list[Node]:
    reply = reply.decoded()
    if isinstance(reply.value, bytes):
        if frames := [_frame_event(reply.holding(frame).decoded()) for frame in _aws_frames(reply.value)]:
            return frames
        reply = reply.holding(reply.value.decode(errors="replace"))
    if not isinstance(reply.value, str):
        return reply.each()
    lines = _SERVER_SENT_DATA.findall(reply.value)
    return [reply.holding(line).decoded() for n, line in enumerate(lines) if n == 0 or '"usage' in line]


def _aws_frames(stream: bytes) -> Iterator[bytes]:
    """A frame is its length, its headers' length, a checksum, the headers, the payload and a checksum."""
    start = 0
    while 16 <= (length := int.from_bytes(stream[start : start + 4])) <= len(stream) - start:
        yield stream[start + 12 + int.from_bytes(stream[start + 4 : start + 8]) : start + length - 4]
        start += length


def _frame_event(frame: Node) -> Node:
    """InvokeModel wraps each of the model's own events in base64."""
    try:
        return (
            frame.holding(binascii.a2b_base64(frame["bytes"].as_text())).decoded()
            if "bytes" in frame
            else frame
        )
    except ValueError:
        return frame
