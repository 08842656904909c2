"""Rollouts that store an agent's whole run as the output of one response, as NeMo Gym does."""

from msgspec.structs import replace

from ctxlint.readers.apis.replies import read_reply
from ctxlint.readers.apis.request import read_system
from ctxlint.readers.apis.tools import read_tools
from ctxlint.readers.collector import Collector
from ctxlint.readers.logs.log_reader import LogReader
from ctxlint.readers.node import Node


class Rollouts(LogReader):
    def __init__(self, collector: Collector) -> None:
        super().__init__(collector)
        self._summed_input = 0

    @staticmethod
    def recognises(node: Node) -> bool:
        if "responses_create_params" in node:
            return node["response"]["output"].is_list
        # A provider's own response never holds the result of a function.
        items = node.get("output")
        return (
            type(items) is list
            and "model" in node
            and "input" not in node
            and any(type(item) is dict and item.get("type") == "function_call_output" for item in items)
        )

    def read(self, node: Node) -> None:
        request, response = node["responses_create_params"], node["response"] or node
        reply = read_reply(response)
        conversation = self.collector.conversation("rollout", partial=not request["tools"])
        conversation.model = reply.model
        conversation.system = tuple(read_system(request).blocks)
        conversation.set_tools(read_tools(request["tools"]).blocks)
        for message in request["input"].each():
            conversation.add(
                message if message.is_object else message.holding({"role": "user", "content": message})
            )
        conversation.add_run(response["output"])
        if len(conversation.calls) == 1:
            conversation.calls[0] = replace(conversation.calls[0], usage=reply.usage)
        elif reply.usage:
            self._summed_input += reply.usage.input

    def finish(self) -> None:
        if self._summed_input:
            self.collector.notices.append(
                f"usage is recorded only for whole runs ({self._summed_input:,} input tokens), "
                "so each call's size is an estimate"
            )
