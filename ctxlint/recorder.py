"""Records an SDK client's model calls to a JSONL file, through its HTTP client's event hooks."""

import json
import logging
import os
import re
import sys
import threading
import weakref
from collections.abc import AsyncIterator, Callable, Iterator
from datetime import UTC, datetime
from functools import cache
from inspect import iscoroutinefunction
from pathlib import Path
from typing import Any, TypeVar

HttpClient = TypeVar("HttpClient")

_MODEL_CALL = re.compile(
    r"/(?:chat/completions|responses|v1/messages|invoke(?:-with-response-stream)?)$|[rR]awPredict$"
)
_EVENT = re.compile(rb"^data: ?(\{.*)", re.MULTILINE)
_RETRIED = (408, 409, 429)  # and every 5xx: the SDK sends these again, and nothing was billed
_log = logging.getLogger("ctxlint")
_writing = threading.RLock()  # the garbage collector may save a dropped stream in the middle of a write


def record(http_client: HttpClient, path: str | os.PathLike[str]) -> HttpClient:
    """Makes an SDK's HTTP client append each model call to `path`, and returns it.

    OpenAI(http_client=ctxlint.record(openai.DefaultHttpxClient(), "run.jsonl"))
    """
    client: Any = http_client
    if not hasattr(client, "event_hooks"):
        raise TypeError(
            "pass the SDK's HTTP client, as in OpenAI(http_client=ctxlint.record(DefaultHttpxClient(), path))"
        )
    recording = _Recording(Path(path).absolute())
    for event, hook in (("request", recording.note_time), ("response", recording.listen)):
        client.event_hooks[event].append(_awaitable(hook) if iscoroutinefunction(client.send) else hook)
    return http_client


def _awaitable(hook: Callable[[Any], None]) -> Callable[[Any], Any]:
    async def call(message: Any) -> None:
        hook(message)

    return call


class _Recording:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._times: weakref.WeakKeyDictionary[Any, str] = weakref.WeakKeyDictionary()
        self._has_warned = False

    def note_time(self, request: Any) -> None:
        self._times[request] = datetime.now(UTC).isoformat(timespec="milliseconds")

    def listen(self, response: Any) -> None:
        request, status = response.request, response.status_code
        was_handled = status < 300 or (400 <= status < 500 and status not in _RETRIED)
        if request.method != "POST" or not _MODEL_CALL.search(request.url.path) or not was_handled:
            return
        chunks: list[bytes] = []
        # The reply is rebuilt from its raw bytes afterwards, so that nothing here reads ahead of the caller.
        save = (self._save, request, type(response), status, response.headers, chunks)
        if response.is_closed:  # a mock transport answers with the whole body
            self._save(request, type(response), status, {}, [response.content])
        else:
            response.stream = _tee_class(type(response).__module__)(response.stream, chunks, save)

    def _save(
        self, request: Any, response_class: Any, status: int, headers: Any, chunks: list[bytes]
    ) -> None:
        try:
            url = request.url.copy_with(query=None, userinfo=b"")  # either may hold a key
            reply = _summary(response_class(status, headers=headers, content=b"".join(chunks)).content)
            line = {
                "time": self._times.get(request),
                "request": {"url": str(url), "body": json.loads(request.content)},
                "response": {"status": status, "body": reply},
            }
            self._append(json.dumps(line, ensure_ascii=False).encode(errors="backslashreplace") + b"\n")
        except Exception as error:  # recording must never break the call
            if not self._has_warned:
                _log.warning("ctxlint could not record to %s: %s", self._path, error)
            self._has_warned = True

    def _append(self, line: bytes) -> None:
        """One write in append mode, which keeps the line whole beside other processes too."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        flags = (
            os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
        )
        with _writing, os.fdopen(os.open(self._path, flags, 0o600), "ab", buffering=0) as file:
            if (written := file.write(line) or 0) < len(line):
                file.truncate(file.tell() - written)
                raise OSError("there is no room for a whole line")


def _summary(body: bytes) -> dict[str, Any]:
    """The id, model and usage of a reply. A stream gives them in pieces."""
    summary: dict[str, Any] = {}
    events = _EVENT.findall(body) or [body]
    for text in (event for number, event in enumerate(events) if number == 0 or b'"usage"' in event):
        try:
            event = json.loads(text)
        except ValueError:  # a stream that was dropped halfway, or a proxy's error page
            continue
        reply = next(
            (event[key] for key in ("message", "response") if isinstance(event.get(key), dict)), event
        )
        summary |= {key: reply[key] for key in ("id", "model") if reply.get(key)}
        if usage := reply.get("usage"):
            known = summary.get("usage", {})
            summary["usage"] = known | {
                key: count for key, count in usage.items() if count or key not in known
            }
    return summary


@cache
def _tee_class(module: str) -> Any:
    """The HTTP library accepts only its own stream types, and SDK versions use different libraries."""
    http: Any = sys.modules[module.partition(".")[0]]

    class Tee(http.SyncByteStream, http.AsyncByteStream):  # type: ignore[misc]
        def __init__(self, stream: Any, chunks: list[bytes], save: tuple[Any, ...]) -> None:
            self._stream, self._chunks = stream, chunks
            self._save_once = weakref.finalize(self, *save)  # also for a stream that is never closed

        def __iter__(self) -> Iterator[bytes]:
            for chunk in self._stream:
                self._chunks.append(chunk)
                yield chunk

        async def __aiter__(self) -> AsyncIterator[bytes]:
            async for chunk in self._stream:
                self._chunks.append(chunk)
                yield chunk

        def close(self) -> None:
            self._save_once()
            self._stream.close()

        async def aclose(self) -> None:
            self._save_once()
            await self._stream.aclose()

    return Tee
