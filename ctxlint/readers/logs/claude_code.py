"""Claude Code session logs."""

from msgspec.structs import replace

from ctxlint.readers.apis.messages import read_message
from ctxlint.readers.apis.replies import Reply
from ctxlint.readers.apis.usage import read_usage
from ctxlint.readers.collector import Collector
from ctxlint.readers.conversation import Conversation, Mark
from ctxlint.readers.logs.log_reader import LogReader
from ctxlint.readers.node import Node


class ClaudeCode(LogReader):
    """Lines form a tree by `parentUuid`, but most forks are parallel tool calls, not branches.

    So lines are appended in file order, and only a prompt that replaces an earlier prompt goes back.
    """

    keys = ("parentUuid", "parent_tool_use_id")
    owns_file = True

    def __init__(self, collector: Collector) -> None:
        super().__init__(collector)
        self._after_line: dict[str | None, tuple[Conversation, Mark]] = {}
        self._latest: dict[tuple[bool, str | None], Conversation] = {}
        self._replies: dict[str, tuple[Conversation, int]] = {}

    @staticmethod
    def recognises(node: Node) -> bool:
        return "type" in node and ("uuid" in node or "message" in node) and not _SIGNS.isdisjoint(node.value)

    def read(self, node: Node) -> None:
        uuid, kind = node.label("uuid"), (node.label("type") or "").lower()
        if uuid is not None and uuid in self._after_line:
            return  # a resumed session writes earlier lines again
        conversation = self._conversation_of(node)
        if kind == "user" and "message" in node:
            self._read_user(node, conversation)
        elif kind == "assistant" and "message" in node:
            self._read_reply(node, conversation)
        elif node["subtype"].value == "compact_boundary":
            conversation.compact()
        elif node["subtype"].value == "microcompact_boundary":
            _clear_results(conversation, node["microcompactMetadata"]["compactedToolIds"])
        if uuid is not None:
            self._after_line[uuid] = conversation, conversation.mark()

    def _conversation_of(self, line: Node) -> Conversation:
        parent = line.label("parentUuid", "logicalParentUuid")
        is_side = line["isSidechain"].value is True or "parent_tool_use_id" in line
        agent = (is_side, line.label("agentId", "parent_tool_use_id") if is_side else None)
        if parent in self._after_line and bool(self._after_line[parent][0].label) == is_side:
            conversation = self._after_line[parent][0]
        else:
            is_root = parent is None and "parentUuid" in line.value and line["type"].value == "user"
            latest = self._latest.get(agent)
            if latest is None or (is_root and (latest.calls or is_side)):
                latest = self.collector.conversation("claude-code", "subagent" if is_side else None)
            conversation = latest
        self._latest[agent] = conversation
        return conversation

    def _read_user(self, line: Node, conversation: Conversation) -> None:
        blocks = read_message(line["message"], None).blocks
        if line["isCompactSummary"]:
            blocks = [replace(block, kind="summary") if block.kind == "text" else block for block in blocks]
        parent = self._after_line.get(line.label("parentUuid"))
        if parent and parent[0] is conversation and all(block.role == "user" for block in blocks):
            dropped = conversation.since(parent[1])
            if any(block.role == "user" and not block.injected for block in dropped):
                conversation.rewind(parent[1])
        conversation.add_blocks(blocks, injected=bool(line["isMeta"]))

    def _read_reply(self, line: Node, conversation: Conversation) -> None:
        """A reply is split over several lines, each with the same id and the same input counts."""
        message = line["message"]
        reply_id, usage = message.label("id"), read_usage(message["usage"])
        if message["model"].value == "<synthetic>":
            return
        continues = reply_id in self._replies
        if reply_id is not None and continues:
            owner, position = self._replies[reply_id]
            known = owner.calls[position].usage
            if usage and (known is None or (usage.output or 0) > (known.output or 0)):
                owner.calls[position] = replace(owner.calls[position], usage=usage)
        else:
            if reply_id is not None:
                self._replies[reply_id] = conversation, len(conversation.calls)
            conversation.call(
                line.route, Reply(usage, message.label("model"), None, line.time("timestamp"), True)
            )
        conversation.add(message.holding({"role": "assistant"} | message.fields()), continues=continues)


_SIGNS = frozenset(ClaudeCode.keys)


def _clear_results(conversation: Conversation, call_ids: Node) -> None:
    """The file keeps these results, but they have left the context."""
    if cleared := {call_id.label() for call_id in call_ids}:
        before = conversation.mark()
        conversation.compact()
        conversation.keep(
            replace(block, text="") if block.kind == "tool_result" and block.call_id in cleared else block
            for block in before.blocks[: before.length]
        )
