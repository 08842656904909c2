"""Recorded HTTP traffic: VCR cassettes, HAR, claude-trace and other request and response pairs."""

import binascii
import re
import zlib

from msgspec.structs import replace

from ctxlint.readers.apis.replies import read_reply
from ctxlint.readers.apis.request import find_messages
from ctxlint.readers.errors import ReadError
from ctxlint.readers.limits import MAX_DOCUMENT, TOO_LARGE
from ctxlint.readers.logs.bodies import TIMES, to_request
from ctxlint.readers.logs.log_reader import LogReader
from ctxlint.readers.node import Node

_BODIES = ("parsed_body", "body", "postData", "body_raw", "events", "content", "json", "data")
_NO_CONTEXT = re.compile(
    r"count_?tokens|input_tokens|/embeddings|embedContent|/moderations|/audio/|/threads|/cachedContents",
    re.IGNORECASE,
)
_MODEL_CALL = re.compile(
    r"/(?:chat/completions|v1/messages|responses|converse(?:-stream)?)(?:\?|$)|enerateContent"
)
_COMPRESSED = (b"\x1f\x8b", b"\x78\x9c", b"\x78\x01", b"\x78\xda")


class Http(LogReader):
    keys = ("request",)

    @staticmethod
    def recognises(node: Node) -> bool:
        request = node["request"]
        return bool(request.label("url", "uri", "method")) and find_messages(request) is None

    def read(self, node: Node) -> None:
        request, response = node["request"], node["response"]
        url = request.label("url", "uri", "path") or ""
        body = _body(request)
        body = body["request"] if "contents" in body["request"] else body  # Gemini's Code Assist envelope
        if _NO_CONTEXT.search(url):
            return
        if (messages := find_messages(body)) is None:
            if _MODEL_CALL.search(url) and (request.label("method") or "").upper() == "POST":
                self.collector.contentless_calls += 1
            return
        status = response.count("status", "status_code", "code") or response["status"].count("code")
        reply = read_reply(_body(response), response["events"], response)
        reply = replace(reply, answered=status < 300 if status else reply.answered)
        if found := to_request(self.collector, body, messages, reply, url):
            found.call = replace(found.call, time=request.time(*TIMES) or node.time(*TIMES) or reply.time)
            self.collector.add_request(found, _container(node))


class PairedLists(Http):
    """Cassettes that keep all the requests in one list and all the responses in another."""

    keys = ("responses",)

    @staticmethod
    def recognises(node: Node) -> bool:
        return (
            node["requests"].is_list
            and node["responses"].is_list
            and any("uri" in r for r in node["requests"])
        )

    def read(self, node: Node) -> None:
        for request, response in zip(node["requests"], node["responses"], strict=False):
            super().read(request.holding({"request": request, "response": response}))


def _container(exchange: Node) -> str:
    top = exchange.route.keys[:1]
    if top in (("interactions",), ("http_interactions",), ("requests",)):
        return "vcr"
    return "har" if top == ("log",) else "claude-trace" if "logged_at" in exchange else "http-log"


def _body(message: Node) -> Node:
    holder = next((message[key] for key in _BODIES if message[key]), message.holding(None))
    body = holder
    if holder.is_object and find_messages(holder) is None and "usage" not in holder:
        wrapped = holder.first("string", "base64_string", "value", "text")
        body = wrapped if wrapped.value is not None else holder
    if isinstance(body.value, str) and ("base64_string" in holder or holder["encoding"].value == "base64"):
        body = body.holding(_from_base64(body))
    if isinstance(body.value, bytes) and body.value.startswith(_COMPRESSED):
        body = body.holding(_inflate(body.value))
    return body.decoded()


def _from_base64(body: Node) -> bytes | None:
    try:
        # Polly.js writes a JSON list of chunks.
        return b"".join(binascii.a2b_base64(chunk.as_text()) for chunk in body.decoded().each())
    except ValueError:
        return None


def _inflate(data: bytes) -> bytes | None:
    try:
        inflated = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, MAX_DOCUMENT + 1)
    except zlib.error:
        return None
    if len(inflated) > MAX_DOCUMENT:
        raise ReadError(TOO_LARGE)
    return inflated
