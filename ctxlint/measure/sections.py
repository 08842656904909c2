"""Divides a block's text among the sections of the context."""

import re
from collections.abc import Iterator
from typing import Literal, get_args

from msgspec import Struct

from ctxlint.model import Block

Section = Literal[
    "system",
    "tools",
    "retrieval",
    "summary",
    "history",
    "tool_results",
    "reasoning",
    "media",
    "question",
    "unrecorded",
]
SECTIONS: tuple[Section, ...] = get_args(Section)


class Span(Struct, frozen=True):
    """A stretch of a block's text. Typed text is `history`; a call counts its newest as `question`."""

    start: int
    end: int
    section: Section
    typed: bool = False  # a person wrote it, as far as the recording shows
    tag: str | None = None  # the wrapper around injected text


_SECTION_OF_KIND: dict[str, Section] = {
    "tool": "tools",
    "tool_result": "tool_results",
    "reasoning": "reasoning",
    "summary": "summary",
    "image": "media",
    "attachment": "media",
}
_DOCUMENT_TAGS = (
    r"(?:retrieved|relevant|reference|recalled|search|rag|loaded|user)?[_-]?"
    r"(?:documents?|docs?|context|sources?|passages?|chunks?|snippets?|memory|memories|knowledge)"
    r"|search[_-]results?|references?|attachments?|file[_-]contents?|uploaded_files"
    r"|(?:参考|检索)?(?:文档|资料|记忆|知识库?|上下文)|检索结果"
)
_HARNESS_TAGS = (
    r"(?:system[_-])?reminder\w*|ide_\w+|[a-z]+_(?:context|instructions|info|details|notification)"
    r"|skill(?:_content)?|available_skills|task-notification|collaboration_mode|EXTREMELY_IMPORTANT"
    r"|command-(?:name|message)|local-command-\w+|bash-(?:input|stdout|stderr)|user_shell_command"
    r"|turn_aborted|CURRENT_DATETIME"
)
_DOCUMENT_OPENING = re.compile(rf"<({_DOCUMENT_TAGS})(?:\s[^<>]{{0,500}})?>", re.IGNORECASE)
_ANY_OPENING = re.compile(rf"<({_DOCUMENT_TAGS}|{_HARNESS_TAGS})(?:\s[^<>]{{0,500}})?>", re.IGNORECASE)
_INJECTED_OPENING = re.compile(
    r"\s*(?:# AGENTS\.md instructions for|Instructions from:|Caveat: The messages below"
    r"|\[Request interrupted by user|=== SYSTEM STATE ===)"
)
# Agents without native tool calls send results in the user's role.
_RESULT_OPENING = re.compile(
    r"\s*(?:<(?:tool_response|tool_result|function_results|returncode)>|(?:Observation|OBSERVATION):"
    r"|EXECUTION RESULT of|New Terminal Output:)"
)
_RETRIEVAL_HEADING = re.compile(
    r"^[#*\[【= -]{0,6}(?:(?:retrieved|relevant|reference|recalled) (?:context|documents?|passages?|memories)"
    r"|context|documents|sources|search results|参考资料|参考文档|检索结果|相关文档|已知信息|相关记忆)"
    r"[*\]】=:： -]{0,6}$",
    re.IGNORECASE | re.MULTILINE,
)
_QUESTION_HEADING = re.compile(
    r"^[#*\[【= -]{0,6}(?:(?:user )?(?:question|query)|(?:用户)?(?:问题|提问))[*\]】]{0,2}(?:[:：】]|$)",
    re.IGNORECASE | re.MULTILINE,
)


def split(block: Block) -> tuple[Span, ...]:
    """Spans that cover the block's text, in order. There is always at least one."""
    text, end = block.text, len(block.text)
    if block.document:
        return (Span(0, end, "retrieval", tag="document"),)
    if section := _SECTION_OF_KIND.get(block.kind):
        return (Span(0, end, section),)
    if block.role == "tool" or (block.role == "user" and _RESULT_OPENING.match(text)):
        return (Span(0, end, "tool_results"),)
    if block.kind != "text" or block.role == "assistant":
        return (Span(0, end, "history"),)
    if block.role == "system":
        return _fill_gaps(_wrapped(text, _DOCUMENT_OPENING), end, "system", typed=False)
    injected = list(_wrapped(text, _ANY_OPENING)) or list(_under_heading(text))
    typed = not block.injected and not _INJECTED_OPENING.match(text)
    return _fill_gaps(iter(injected), end, "history", typed=typed, text=text)


def _wrapped(text: str, opening: re.Pattern[str]) -> Iterator[Span]:
    position, unclosed = 0, set[str]()
    while len(unclosed) < 20 and (match := opening.search(text, position)):
        tag, position = match[1], match.end()
        closing = -1 if tag in unclosed else text.find(f"</{tag}>", position)
        if closing < 0:
            unclosed.add(tag)  # searching for it again would be quadratic
            continue
        position = closing + len(tag) + 3
        yield Span(match.start(), position, "retrieval", tag=tag)


def _under_heading(text: str) -> Iterator[Span]:
    """Material between a heading such as `Context:` and one such as `Question:`."""
    if (heading := _RETRIEVAL_HEADING.search(text)) and (
        question := _QUESTION_HEADING.search(text, heading.end())
    ):
        yield Span(heading.start(), question.start(), "retrieval")


def _fill_gaps(
    injected: Iterator[Span], end: int, section: Section, *, typed: bool, text: str = ""
) -> tuple[Span, ...]:
    spans: list[Span] = []

    def fill(stop: int) -> None:
        start = spans[-1].end if spans else 0
        spans.append(Span(start, stop, section, typed and not text[start:stop].isspace()))

    for span in injected:
        if span.start > (spans[-1].end if spans else 0):
            fill(span.start)
        spans.append(span)
    if not spans or spans[-1].end < end:
        fill(end)
    return tuple(spans)
