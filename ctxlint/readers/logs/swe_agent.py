"""SWE-agent trajectories. Only `history` is what the model saw; the rest repeats it."""

from ctxlint.readers.apis.messages import is_message_list, read_message
from ctxlint.readers.logs.log_reader import LogReader
from ctxlint.readers.node import Node


class SweAgent(LogReader):
    keys = ("trajectory",)

    @staticmethod
    def recognises(node: Node) -> bool:
        return "trajectory" in node and is_message_list(node["history"].value)

    def read(self, node: Node) -> None:
        conversation = self.collector.conversation("swe-agent")
        conversation.model = node["replay_config"].decoded()["agent"]["model"].label("name")
        for message in node["history"]:
            # No person takes part: a user message is the task, a demonstration or an observation.
            conversation.add_blocks(
                read_message(message, None).blocks, injected=message["role"].value == "user"
            )
