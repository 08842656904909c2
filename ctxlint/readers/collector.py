"""Gathers what the readers find into a Recording."""

from itertools import count

from msgspec.structs import replace

from ctxlint.model import Recording, Thread
from ctxlint.readers.apis.request import RequestReader
from ctxlint.readers.conversation import Conversation
from ctxlint.readers.threads import Request, Threads


class Collector:
    def __init__(self, *, in_time_order: bool = False) -> None:
        self.notices: list[str] = []
        self.requests = RequestReader()
        self.finds = 0
        self.contentless_calls = 0  # model calls that were recorded without their messages
        self._format: str | None = None
        self._call_numbers = count(1)
        self._threads = Threads()
        self._conversations: list[Conversation] = []
        self._held: list[Request] | None = [] if in_time_order else None

    def add_request(self, request: Request, format_name: str) -> None:
        self._found(format_name)
        if self._held is None:
            self._thread(request)
        else:
            self._held.append(request)

    def conversation(
        self, format_name: str, label: str | None = None, *, partial: bool = True
    ) -> Conversation:
        self._found(format_name)
        self._conversations.append(Conversation(label, self._call_numbers, partial=partial))
        return self._conversations[-1]

    def finish(self, path: str) -> Recording:
        held = self._held or []
        if all(request.call.time for request in held):
            held.sort(key=lambda request: request.call.time or 0)
        for request in held:
            self._thread(request)
        threads = [thread.finish() for thread in self._threads.open]
        threads += filter(None, (conversation.finish() for conversation in self._conversations))
        threads.sort(key=lambda thread: thread.calls[0].index)
        if self.contentless_calls:
            self.notices.append(
                f"model calls recorded without their messages, not checked: {self.contentless_calls}"
            )
        return Recording(path, self._format or "", _labelled(threads), tuple(self.notices))

    def _found(self, format_name: str) -> None:
        self.finds += 1
        self._format = self._format or format_name

    def _thread(self, request: Request) -> None:
        request.call = replace(request.call, index=next(self._call_numbers))
        self._threads.add(request)


def _labelled(threads: list[Thread]) -> tuple[Thread, ...]:
    """The longest unnamed thread is `main`. The others are numbered by their place in the file."""
    main = max((thread for thread in threads if not thread.label), key=lambda t: len(t.calls), default=None)
    return tuple(
        replace(thread, label="main" if thread is main else f"{thread.label or 'thread'}-{number}")
        for number, thread in enumerate(threads, 1)
    )
