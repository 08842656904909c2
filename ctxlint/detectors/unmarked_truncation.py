"""A result, document or memory that was cut, with nothing to say so."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from msgspec import Struct

from ctxlint.detectors.shared import endings
from ctxlint.detectors.shared.hit import BaseOptions, Hit, Quote
from ctxlint.detectors.shared.patterns import Pattern
from ctxlint.detectors.shared.tool_use import Exchange, exchanges, parsed
from ctxlint.measure.measured import MeasuredThread, Waste
from ctxlint.model import Block

_WRAPPER = re.compile(r"<([\w-]{1,40})(?:\s[^<>]{0,500})?>\n?|\n?</([\w-]{1,40})>")
_HEADING = re.compile(r"(?:\A|\n\n?)(?:#{1,3} .{1,80}|.{1,60}[:：])\n\n?")
_NAMES_A_SOURCE = re.compile(r"\w\.[a-z]{2,4}\b|memor|document|记忆|文档|资料", re.IGNORECASE)
_RESULT_WRAPPER = re.compile(r"output|stdout|content|result|tool_re\w+|observation")
_WEAK_MARKER = re.compile(r"\s*(?:\.\.\.|…)?(?: ?[(\[]\+?[\d,]+ (?:chars|characters|bytes)[)\]])?\s*\Z")
_NOTICE_REACH = 300  # characters from either end, within which any wording counts as a notice
_MIN_LENGTH, _SHORTEST_LIMIT, _TRAILER = 40, 500, 10


class Options(BaseOptions):
    notices: Pattern
    markers: Pattern
    requested_characters: Pattern
    requested_lines: Pattern
    line_limits: tuple[int, ...]


class _Ending(Struct, frozen=True):
    start: int
    end: int
    evidence: str | None  # the variant that proves a cut
    length: tuple[int, str] | None  # if it is round
    is_broken: bool
    is_mid_sentence: bool = False
    what: str = ""

    @property
    def counts_lines(self) -> bool:
        return self.length is not None and self.length[1] == "lines"


def detect(thread: MeasuredThread, options: Options) -> Iterator[Hit]:
    suspects: dict[str, list[tuple[Block, _Ending]]] = defaultdict(list)
    results: dict[str, list[str]] = defaultdict(list)
    blocks = list(thread.stays)
    for block, following in zip_longest(blocks, blocks[1:]):
        if len(block.text) < _MIN_LENGTH or block.provider_run:
            continue
        exchange = exchanges(thread).get(block)
        source = f"a result of {exchange.tool}" if exchange else "an injected document"
        results[source] += [block.text] if exchange else []
        for span in thread.spans[block]:
            if span.section in ("tool_results", "retrieval") or (
                block.kind == "text" and block.role != "assistant"
            ):
                for ending in thread.once(_endings, block.text, span.start, span.end, span.section, options):
                    if not (_was_asked_for(ending, exchange, options) or _is_announced(following, options)):
                        suspects[source].append((block, ending))
    for source, found in suspects.items():
        yield from _judge(thread, source, found, results[source])


def _was_asked_for(ending: _Ending, exchange: Exchange | None, options: Options) -> bool:
    if exchange is None:
        return ending.counts_lines
    arguments = exchange.arguments[-1000:]
    is_mid_line = ending.length is not None and not ending.counts_lines and ending.is_broken
    if ending.counts_lines and re.search(r"\d{2}", arguments):
        return True
    return options.requested_characters.found_in(arguments) or (
        options.requested_lines.found_in(arguments) and not is_mid_line
    )


def _is_announced(following: Block | None, options: Options) -> bool:
    is_notice = following is not None and following.kind == "text" and following.role != "assistant"
    return (
        following is not None
        and is_notice
        and len(following.text) < 2 * _NOTICE_REACH
        and options.notices.found_in(following.text)
    )


def _judge(
    thread: MeasuredThread, source: str, found: list[tuple[Block, _Ending]], results: list[str]
) -> Iterator[Hit]:
    alike: dict[tuple[int, str] | None, set[str]] = defaultdict(set)
    for block, ending in found:
        alike[ending.length].add(block.text[max(0, ending.end - 200) : ending.end])
    trailer, sharing = max(
        Counter(text[-_TRAILER:] for text in results).items(), key=lambda item: item[1], default=("", 0)
    )
    trailer = trailer if sharing >= max(2, len(results) / 2) else ""
    longest = max(map(len, results), default=0)
    often_ends_bare = sum(map(endings.is_broken, results)) - 1 > 0.3 * (len(results) - 1)
    for block, ending in found:
        is_repeated = ending.length is not None and len(alike[ending.length]) > 1
        is_clear = (
            ending.evidence or is_repeated or ending.is_mid_sentence or _lacks_its_end(block, ending, trailer)
        )
        if not (is_clear or ending.is_broken):
            continue
        amount, unit = ending.length or (0, "")
        # One round length can be chance, where the same tool has returned more and often ends this way.
        may_be_chance = often_ends_bare and longest > ending.end + 200
        yield Hit(
            cause=source,
            at=Quote(block, max(ending.start, ending.end - 1), ending.end),
            variant=ending.evidence or ("repeated" if is_repeated else "length"),
            values={"source": source, "length": amount, "unit": unit, "what": ending.what},
            waste=Waste.of_size(thread.count(block.text[ending.start : ending.end])),
            tool=block.name,
            advisory=may_be_chance and not is_clear,
        )


def _lacks_its_end(block: Block, ending: _Ending, trailer: str) -> bool:
    """At a round length: the line that the tool usually closes with is missing, or braces are still open."""
    text = block.text[ending.start : ending.end]
    return not ending.counts_lines and (not block.text.endswith(trailer) or text.count("{") > text.count("}"))


def _endings(text: str, start: int, end: int, section: str, options: Options) -> list[_Ending]:
    """The suspect endings among a span's texts."""
    if section not in ("tool_results", "retrieval"):
        return _endings_in_a_prompt(text, start, end, options)
    found = []
    for low, high in _bodies(text, start, end, section):
        ending = _ending(text[low:high], low, options) or _in_json_strings(text[low:high], low, options)
        if ending and not _has_notice(text, low, high, ending, options):
            found.append(ending)
    return found


def _endings_in_a_prompt(text: str, start: int, end: int, options: Options) -> list[_Ending]:
    """A file or memory under a tag or a heading. Prompts are untidy, so it needs a round length."""
    split = text.find("\ufffd\n", start, end) + 1 or end
    if endings.ends_on_half_a_character(text[start:split]):
        return [_Ending(start, split, "character", None, True)]
    if end - start < _SHORTEST_LIMIT:
        return []
    headings = list(_HEADING.finditer(text, start, end))
    ends = [*(heading.start() for heading in headings[1:]), end]
    pasted = (
        (heading.end(), stop)
        for heading, stop in zip(headings, ends, strict=False)
        if _NAMES_A_SOURCE.search(heading[0])
    )
    bodies = [*_bodies(text, start, end, "retrieval"), *pasted]
    rounds = (
        (low, high)
        for low, high in dict.fromkeys(bodies)
        if low > start and endings.round_length(text[low:high])
    )
    found = (_ending(text[low:high], low, options) for low, high in rounds)
    return [
        one
        for one in found
        if one
        and (one.evidence or one.is_mid_sentence)
        and not _has_notice(text, one.start, one.end, one, options)
    ]


def _bodies(text: str, start: int, end: int, section: str) -> list[tuple[int, int]]:
    """Each text that could have been cut by itself: what the innermost wrappers hold, or else the whole."""
    if section == "tool_results" and (reminder := text.rfind("\n<system-reminder>", start, end)) > 0:
        end = reminder - (text[reminder - 1] == "\n")
    bodies, opened = list[tuple[int, int]](), {}
    is_wrapped = section == "retrieval" or text[start:end].rstrip().endswith(">")
    for tag in _WRAPPER.finditer(text, start, end) if is_wrapped else ():
        if tag[1]:
            opened[tag[1]] = tag.end()
        elif (low := opened.pop(tag[2], None)) is not None and tag.start() - low >= _MIN_LENGTH:
            is_wrapper = section == "retrieval" or _RESULT_WRAPPER.fullmatch(tag[2])
            if is_wrapper and not (bodies and bodies[-1][0] >= low):
                bodies.append((low, tag.start()))
    return bodies or [(start, end)]


def _ending(text: str, offset: int, options: Options) -> _Ending | None:
    marker = _WEAK_MARKER.search(text, max(0, len(text) - 40))
    bare = text[: marker.start()] if marker and marker[0].strip() else text
    start, end = offset, offset + len(text)
    length = endings.round_length(text) or endings.round_length(bare)
    # A bare ellipsis is too weak a notice on broken JSON. After prose it is notice enough.
    if endings.stops_inside_json(bare):
        return _Ending(start, end, "json", length, True)
    if endings.ends_on_half_a_character(text):
        return _Ending(start, end, "character", length, True)
    if bare is not text:
        return None
    if what := endings.left_open(text):
        return _Ending(start, end, "open", length, True, what=what)
    if length:
        is_mid_sentence = endings.has_open_bracket(text) or (
            endings.is_broken(text) and endings.stops_mid_sentence(text)
        )
        return _Ending(start, end, None, length, is_mid_sentence or endings.is_broken(text), is_mid_sentence)
    lines = text.count("\n", 0, len(text) - 1) + 1
    return (
        _Ending(start, end, None, (lines, "lines"), False)
        if lines in options.line_limits
        else _under_heading(text, offset)
    )


def _under_heading(text: str, offset: int) -> _Ending | None:
    """A limit may apply to the text below a line that names the file or the source."""
    heading = text.find("\n", 0, 200) + 1
    body = text[heading:].lstrip("\n")
    if heading and endings.is_broken(body) and (length := endings.round_length(body)) and length[0] >= 1000:
        return (
            _Ending(offset, offset + len(text), None, length, True, True)
            if endings.stops_mid_sentence(body)
            else None
        )
    return None


def _in_json_strings(text: str, offset: int, options: Options) -> _Ending | None:
    """Whole JSON may hold a text that was cut before it was wrapped."""
    pending: list[Any] = [parsed(text)] if len(text) > 1000 and text[0] in "[{" else []
    while pending:
        value = pending.pop()
        if isinstance(value, dict | list):
            pending += value.values() if isinstance(value, dict) else value
        elif isinstance(value, str) and len(value) >= 1000 and (length := endings.round_length(value)):
            is_cut = (
                endings.is_broken(value) and not value.endswith("…") and endings.stops_mid_sentence(value)
            )
            if is_cut and not options.notices.found_in(value[-_NOTICE_REACH:]):
                end = text.find(value[-12:] + '"') + 12
                return _Ending(offset, offset + (end if end > 11 else len(text)), None, length, True, True)
    return None


def _has_notice(text: str, start: int, end: int, ending: _Ending, options: Options) -> bool:
    edges = (
        text[max(0, start - _NOTICE_REACH) : start + _NOTICE_REACH],
        text[max(0, end - _NOTICE_REACH) : end + _NOTICE_REACH],
    )
    if any(options.notices.found_in(edge) or options.markers.found_in(edge) for edge in edges):
        return True
    # A marker in the middle explains a round length or a lost closing tag, but not an end that breaks off.
    return ending.evidence not in ("json", "character") and options.markers.found_in(text[start:end])
