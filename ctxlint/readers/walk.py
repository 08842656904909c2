"""Searches a document for anything that a reader knows, under any key and inside JSON strings."""

from ctxlint.readers.apis.messages import is_message, is_message_list
from ctxlint.readers.apis.request import MESSAGE_KEYS, find_messages
from ctxlint.readers.collector import Collector
from ctxlint.readers.logs import LOG_READERS
from ctxlint.readers.logs.bodies import read_body, read_saved_list
from ctxlint.readers.logs.log_reader import LogReader
from ctxlint.readers.node import Node

_BY_KEY = {key: [r for r in LOG_READERS if key in r.keys] for reader in LOG_READERS for key in reader.keys}
_SIGNS_IN_A_STRING = ('"role', '"contents', '"input')  # the closing quote may be escaped


class Walker:
    def __init__(self, collector: Collector) -> None:
        self._collector = collector
        self._readers: dict[type[LogReader], LogReader] = {}
        self._loose_messages: list[Node] = []

    def visit(self, document: Node) -> None:
        if self._offer(document):
            return
        message = document["message"] if "message" in document and "role" not in document else document
        if is_message(message.value) and find_messages(document) is None:
            self._loose_messages.append(message)  # a log with one message on each line
        else:
            self._search(document, document.holding(None))

    def finish(self) -> None:
        for reader in self._readers.values():
            reader.finish()
        if self._loose_messages and not any(reader.owns_file for reader in self._readers.values()):
            messages = self._loose_messages
            read_saved_list(self._collector, messages[0].holding(None), messages[0].holding(messages))

    def _offer(self, node: Node) -> bool:
        if not node.is_object or _BY_KEY.keys().isdisjoint(node.value):
            return False
        wanted = {reader for key in _BY_KEY.keys() & node.value.keys() for reader in _BY_KEY[key]}
        for kind in LOG_READERS:
            if kind in wanted and kind.recognises(node):
                if kind not in self._readers:
                    self._readers[kind] = kind(self._collector)
                self._readers[kind].read(node)
                return True
        return False

    def _search(self, node: Node, holder: Node) -> None:
        """`holder` is the nearest object around the node. It may have the reply, the time or the tools."""
        if node.is_object:
            if (messages := find_messages(node)) is not None:
                read_body(self._collector, node, messages, holder)
                return
            holder = node
        elif not node.is_list:
            return
        elif _is_conversation(node):
            read_saved_list(self._collector, holder, node)
            return
        for key, value in node.value.items() if node.is_object else enumerate(node.value):
            if type(value) is dict or type(value) is list:
                child = node.child(key, value)
            elif (
                type(value) is str and value[:1] in "[{" and any(sign in value for sign in _SIGNS_IN_A_STRING)
            ):
                child = node.child(key, value).decoded()
            else:
                continue
            if not self._offer(child):
                self._search(child, holder)


def _is_conversation(items: Node) -> bool:
    """A message list that is more than a reply, and not the entries of a log that has its own reader."""
    if not is_message_list(items.value):
        return False
    entries = [items.child(0, entry) for entry in items.value[:20] if type(entry) is dict]
    if any(kind.recognises(entry) for kind in LOG_READERS for entry in entries):
        return False
    only_replies = all(
        entry.label("role", "type") in ("assistant", "model", "ai", "reasoning") for entry in entries
    )
    return not only_replies or items.route.keys[-1:] in [(), *((key,) for key in MESSAGE_KEYS)]
