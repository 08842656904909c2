"""A stand-in for the OpenAI and Anthropic APIs, on loopback."""

import gzip
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

INPUT_TOKENS = 2100


def chat_reply(model, is_streamed):
    base, usage = {"id": "r1", "model": model}, {"prompt_tokens": INPUT_TOKENS, "completion_tokens": 1}
    if not is_streamed:
        return base | {"choices": [{"message": {"role": "assistant", "content": "Hello"}}], "usage": usage}
    return [
        base | {"choices": [{"delta": {"content": "Hello"}}], "usage": None},
        base | {"choices": [], "usage": usage},
    ]


def responses_reply(model, is_streamed):
    reply = {
        "id": "r1",
        "model": model,
        "output": [],
        "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": 1},
    }
    events = [
        {"type": "response.created", "response": reply | {"usage": None}},
        {"type": "response.completed", "response": reply},
    ]
    return events if is_streamed else reply


def messages_reply(model, is_streamed):
    usage = {"input_tokens": 100, "cache_read_input_tokens": INPUT_TOKENS - 100, "output_tokens": 1}
    reply = {
        "id": "m1",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": [],
        "usage": usage,
    }
    events = [
        {"type": "message_start", "message": reply},
        {"type": "message_delta", "delta": {}, "usage": {"output_tokens": 5}},
    ]
    return events if is_streamed else reply


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.received.append(body)
        replies = {"completions": chat_reply, "responses": responses_reply, "messages": messages_reply}
        reply = replies[self.path.partition("?")[0].rpartition("/")[2]](body["model"], body.get("stream"))
        self.send_response(400 if body["model"] == "refused" else 200)
        if isinstance(reply, dict):
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            self.wfile.write(gzip.compress(json.dumps(reply).encode()))
            return
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in reply:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
            self.server.may_go_on.wait(10)

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.received, server.may_go_on = [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.may_go_on.set()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
