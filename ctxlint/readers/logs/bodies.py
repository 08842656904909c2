"""Request bodies and message lists in any wrapper: home-made logs, data sets and framework dumps."""

import re
from urllib.parse import unquote

from msgspec.structs import replace

from ctxlint.readers.apis.messages import role_of, unwrapped
from ctxlint.readers.apis.parts import is_item
from ctxlint.readers.apis.replies import Reply, read_reply
from ctxlint.readers.apis.request import find_tools, read_system
from ctxlint.readers.apis.tools import read_tools
from ctxlint.readers.collector import Collector
from ctxlint.readers.node import Node
from ctxlint.readers.threads import Request

TIMES = ("time", "timestamp", "startTime", "start_time", "started_at", "startedDateTime", "ts", "created_at")
_REPLIES = ("response", "response_body", "responseBody", "outputs", "output", "completion", "reply", "result")
_HOST = re.compile(r"\w+://(?:[^/@]*@)?([^/:?]+)")
_MODEL_IN_URL = re.compile(r"/models/([^/:?]+):|/model/([^/?]+)/|/deployments/([^/?]+)/")
_REDACTED = re.compile(r"redacted-by-\w+|__REDACTED__")
_PRODUCERS = {"trajectory_format": "mini-swe-agent", "call_type": "litellm", "custom_id": "openai-batch"}


def read_body(collector: Collector, body: Node, messages: Node, holder: Node) -> None:
    """A body's reply and time may stand in it, or beside it in the object that holds it."""
    if not body.first("model", "modelId") and _records_replies(messages):
        _read_replies(collector, body, messages)
        return
    own = body if body.first(*_REPLIES, "usage") else holder
    reply = read_reply(own.first(*_REPLIES), body.holding({"usage": own["usage"] or own}))
    if not reply.usage and not reply.answered and _has_usage(messages):
        _read_replies(collector, body, messages)
        return
    request = to_request(collector, body, messages, reply, holder.label("url") or body.label("api_base"))
    if request is not None:
        time = body.time(*TIMES) or holder.time(*TIMES) or reply.time
        model = request.call.model or holder.label("model", "modelId", "model_id", "model_name")
        request.call = replace(request.call, time=time, model=model)
        request.standalone = "custom_id" in holder
        add_request(collector, request, _producer(body, holder) or request.call.api or "")


def read_saved_list(collector: Collector, holder: Node, messages: Node) -> None:
    """A message list under a key that no API uses. It is a history, not a request as sent."""
    if _records_replies(messages):
        _read_replies(collector, holder, messages)
        return
    reply = read_reply(holder.first("response"), holder.holding({"usage": holder["usage"]}))
    if request := to_request(collector, holder, messages, reply):
        api, request.verbatim = request.call.api, False
        request.call = replace(request.call, route=messages.route, api=None)
        is_items = any(map(is_item, messages))
        name = "sharegpt" if "conversations" in holder else "openai-responses" if is_items else api
        add_request(collector, request, name or "")


def to_request(
    collector: Collector, body: Node, messages: Node, reply: Reply, url: str | None = None
) -> Request | None:
    """None if the recorder replaced the messages with a placeholder."""
    call = collector.requests.read(body, messages)
    if call.history and all(_REDACTED.fullmatch(block.text) for block in call.history):
        collector.contentless_calls += 1
        return None
    host, in_url = _HOST.match(url or ""), _MODEL_IN_URL.search(url or "")
    model = reply.model or call.model or (unquote(in_url[in_url.lastindex or 0]) if in_url else None)
    call = replace(
        call,
        model=model or body["metadata"].label("model_name", "model"),
        host=host[1] if host else None,
        usage=reply.usage,
        answered=reply.answered,
        time=reply.time,
    )
    return Request(call, reply.id, body.label("previous_response_id"), body.count("context_window"))


def add_request(collector: Collector, request: Request, format_name: str) -> None:
    call = request.call
    # A conversation that ends on the model's turn and names no model was saved, not sent.
    if call.history and call.history[-1].role == "assistant" and not call.model and not call.answered:
        request.standalone, request.verbatim = True, False
    collector.add_request(request, format_name)


def _producer(*nodes: Node) -> str | None:
    if "latency_sec" in nodes[0] and "kwargs" in nodes[0]:
        return "openhands"
    return next((name for key, name in _PRODUCERS.items() if any(key in node for node in nodes)), None)


def _replies(messages: Node) -> list[Node]:
    return [unwrapped(message) for message in messages if role_of(message) == "assistant"]


def _has_usage(messages: Node) -> bool:
    carriers = ("usage", "usage_metadata", "metrics", "extra", "response_metadata", "kwargs", "data")
    if not any(type(raw) is dict and not raw.keys().isdisjoint(carriers) for raw in messages.value):
        return False
    return any(read_reply(reply).usage for reply in _replies(messages))


def _records_replies(messages: Node) -> bool:
    """Whether each reply has its usage or id, which makes it the answer to a call of its own."""
    if _has_usage(messages):
        return True
    if not any(type(raw) is dict and ("id" in raw or "data" in raw) for raw in messages.value):
        return False
    replies = _replies(messages)
    return bool(replies) and all(
        "id" in r and not is_item(r) and r["type"].value != "message" for r in replies
    )


def _read_replies(collector: Collector, holder: Node, messages: Node) -> None:
    is_langchain = all("role" not in message for message in messages)
    conversation = collector.conversation(
        _producer(holder) or ("langchain" if is_langchain else "message-log")
    )
    conversation.system = tuple(read_system(holder).blocks)
    conversation.tools = tuple(read_tools(find_tools(holder)).blocks)
    conversation.model = holder.label("model")
    for message in messages:
        if role_of(message) == "assistant" and conversation.mark().length:
            reply = read_reply(unwrapped(message))
            model = reply.model or message["modelInfo"].label("id")
            conversation.call(message.route, replace(reply, model=model, answered=True))
        conversation.add(message)
    uses_tools = any(block.kind == "tool_call" for block in conversation.mark().blocks)
    conversation.partial = not conversation.system or (uses_tools and not conversation.tools)
