"""What agents that do their own accounting have in common."""

from ctxlint.model import Route, Usage
from ctxlint.readers.apis.replies import Reply
from ctxlint.readers.collector import Collector


def usage_of(uncached: int | None, output: int | None, read: int | None, write: int | None) -> Usage | None:
    """From counts that do not overlap. None for the zeros of a call that failed."""
    total = (uncached or 0) + (read or 0) + (write or 0)
    return Usage(total, output, cache_read=read, cache_write=write) if total else None


def timed_reply(usage: Usage | None, model: str | None, time: float | None) -> Reply:
    """Known by its time and counts, since a fork gives its copies new ids but keeps their times."""
    reply_id = f"{time}:{usage.input}:{usage.output}" if usage and time else None
    return Reply(usage, model, reply_id, time, answered=True)


def add_side_call(collector: Collector, format_name: str, route: Route, reply: Reply) -> None:
    """A call that was billed, such as the one that writes a summary, but whose request is not logged."""
    if reply.usage:
        collector.conversation(format_name, "side").call(route, reply)
