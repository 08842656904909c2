"""Codex CLI rollouts."""

from ctxlint.model import Block
from ctxlint.readers.apis.messages import role_of
from ctxlint.readers.apis.replies import Reply
from ctxlint.readers.apis.usage import read_usage
from ctxlint.readers.collector import Collector
from ctxlint.readers.conversation import Mark
from ctxlint.readers.logs.log_reader import LogReader
from ctxlint.readers.node import Node

_LINE_TYPES = ("session_meta", "response_item", "event_msg", "turn_context", "compacted", "world_state")


class Codex(LogReader):
    """A usage event comes before its reply's items in some versions and after them in others."""

    keys = ("payload",)
    owns_file = True

    def __init__(self, collector: Collector) -> None:
        super().__init__(collector)
        self._conversation = collector.conversation("codex")
        self._total: str | None = None
        self._in_reply = False
        self._reply_awaiting_usage: Mark | None = None
        self._turn_starts: list[Mark] = []

    @staticmethod
    def recognises(node: Node) -> bool:
        return node["type"].value in _LINE_TYPES

    def read(self, node: Node) -> None:
        payload, conversation = node["payload"], self._conversation
        match node["type"].value, payload["type"].value:
            case "session_meta", _:
                prompt = payload["base_instructions"]["text"] or payload["instructions"]
                if prompt and not conversation.system:
                    conversation.system = (
                        Block("text", "system", prompt.text(), prompt.route, opens_message=True),
                    )
            case "turn_context", _:
                conversation.model = payload.label("model") or conversation.model
            case "response_item", kind if kind != "ghost_snapshot":
                self._read_item(payload)
            case "event_msg", "token_count":
                self._read_usage(node, payload["info"])
            case "event_msg", "thread_rolled_back":
                self._roll_back(payload.count("num_turns") or 0)
            case "compacted", _:
                self._compact(payload)

    def _read_item(self, item: Node) -> None:
        role = role_of(item)
        if role == "assistant" and not self._in_reply:
            self._reply_awaiting_usage = self._conversation.mark()
        if role == "user" and not _is_injected(item):
            self._turn_starts.append(self._conversation.mark())
        self._in_reply = role == "assistant"
        self._conversation.add(item)

    def _read_usage(self, line: Node, info: Node) -> None:
        total, usage = info["total_token_usage"].as_text(), read_usage(info["last_token_usage"])
        if usage is None or total == self._total:
            return  # the event repeats
        self._total = total
        self._conversation.window = info.count("model_context_window") or self._conversation.window
        reply = Reply(usage, time=line.time("timestamp"), answered=True)
        self._conversation.call(line.route, reply, self._reply_awaiting_usage)
        self._reply_awaiting_usage, self._in_reply = None, True

    def _roll_back(self, turns: int) -> None:
        if dropped := self._turn_starts[-turns:] if turns else None:
            self._conversation.rewind(dropped[0])
            del self._turn_starts[-turns:]

    def _compact(self, payload: Node) -> None:
        self._conversation.compact()
        self._turn_starts, self._reply_awaiting_usage, self._in_reply = [], None, False
        for item in payload["replacement_history"]:
            self._conversation.add(item)
        if payload["message"] and not payload["replacement_history"]:
            self._conversation.add_summary(payload["message"])


def _is_injected(item: Node) -> bool:
    return all(part["text"].as_text().startswith(("<", "# AGENTS.md")) for part in item["content"].each())
