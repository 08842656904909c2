"""A result, document or memory that was cut, with nothing to say so."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from msgspec import Struct

from ctxlint.detectors.shared import endings
from ctxlint.detectors.shared.hit import BaseOptions, Hit, Quote
from ctxlint.detectors.shared.patterns import Pattern
from ctxlint.detectors.shared.tool_use import exchanges, parsed
from ctxlint.measure.measured import MeasuredThread, Waste
from ctxlint.model import Block

_WRAPPER = re.compile(r"<([\w-]{1,40})(?:\s[^<>]{0,500})?>\n?|\n?</([\w-]{1,40})>")
_RESULT_WRAPPER = re.compile(r"output|stdout|content|result|tool_re\w+|observation")
_WEAK_MARKER = re.compile(r"\s*(?:\.\.\.|…)?(?: ?[(\[]\+?[\d,]+ (?:chars|characters|bytes)[)\]])?\s*\Z")
_NOTICE_REACH = 300  # characters from either end, within which any wording counts as a notice
_MIN_LENGTH = 40


class Options(BaseOptions):
    notices: Pattern
    markers: Pattern
    requested_ranges: Pattern
    line_limits: tuple[int, ...]


class _Ending(Struct, frozen=True):
    start: int
    end: int
    evidence: str | None  # the variant that proves a cut
    length: tuple[int, str] | None  # if it is round
    is_broken: bool
    is_mid_sentence: bool = False
    what: str = ""


def detect(thread: MeasuredThread, options: Options) -> Iterator[Hit]:
    by_source: dict[str, list[tuple[Block, _Ending]]] = defaultdict(list)
    longest: dict[str, int] = defaultdict(int)
    blocks = list(thread.stays)
    for block, following in zip_longest(blocks, blocks[1:]):
        exchange = exchanges(thread).get(block)
        source = f"a result of {exchange.tool}" if exchange else "an injected document"
        if (
            len(block.text) < _MIN_LENGTH
            or block.provider_run
            or (exchange and options.requested_ranges.found_in(exchange.arguments[-1000:]))
        ):
            continue
        for span in thread.spans[block]:
            if span.section in ("tool_results", "retrieval") or (
                block.kind == "text" and block.role == "system"
            ):
                found = thread.once(_endings, block.text, span.start, span.end, span.section, options)
                longest[source] = max([longest[source], span.end - span.start if exchange else 0])
                by_source[source] += ((block, one) for one in found if not _is_announced(following, options))
    for source, suspects in by_source.items():
        yield from _judge(thread, source, suspects, longest[source], options)


def _is_announced(following: Block | None, options: Options) -> bool:
    is_notice = following is not None and following.kind == "text" and following.role != "assistant"
    return (
        following is not None
        and is_notice
        and len(following.text) < 2 * _NOTICE_REACH
        and options.notices.found_in(following.text)
    )


def _judge(
    thread: MeasuredThread, source: str, found: list[tuple[Block, _Ending]], longest: int, options: Options
) -> Iterator[Hit]:
    alike: dict[tuple[int, str] | None, set[str]] = defaultdict(set)
    for block, ending in found:
        alike[ending.length].add(block.text[ending.end - 200 : ending.end])
    for block, ending in found:
        is_repeated = ending.length is not None and len(alike[ending.length]) > 1
        is_lines = ending.length is not None and ending.length[1] == "lines"
        exchange = exchanges(thread).get(block)
        if is_lines and (exchange is None or re.search(r"\d{2}", exchange.arguments)):
            continue  # the call asked for so many
        if not (ending.evidence or is_repeated or ending.is_broken):
            continue
        amount, unit = ending.length or (0, "")
        # One round length can be chance, above all when the same tool has returned more.
        is_weak = (
            not (ending.evidence or is_repeated or ending.is_mid_sentence) and longest > ending.end + 200
        )
        yield Hit(
            cause=source,
            at=Quote(block, max(ending.start, ending.end - 1), ending.end),
            variant=ending.evidence or ("repeated" if is_repeated else "length"),
            values={"source": source, "length": amount, "unit": unit, "what": ending.what},
            waste=Waste.of_size(thread.count(block.text[ending.start : ending.end])),
            tool=block.name if exchange else None,
            advisory=is_weak,
        )


def _endings(text: str, start: int, end: int, section: str, options: Options) -> list[_Ending]:
    """The suspect endings among a span's texts."""
    if section == "system":
        # Where an unwrapped memory ends cannot be known, unless the cut split a character.
        cut = text.find("\ufffd\n", start, end) + 1 or end
        return (
            [_Ending(start, cut, "character", None, True)]
            if endings.ends_on_half_a_character(text[start:cut])
            else []
        )
    found = []
    for low, high in _bodies(text, start, end, section):
        ending = _ending(text[low:high], low, options) or _in_json_strings(text[low:high], low, options)
        if ending and not _has_notice(text, low, high, options):
            found.append(ending)
    return found


def _bodies(text: str, start: int, end: int, section: str) -> list[tuple[int, int]]:
    """Each text that could have been cut by itself: what the innermost wrappers hold, or else the whole."""
    if section == "tool_results" and (reminder := text.rfind("\n<system-reminder>", start, end)) > 0:
        end = reminder - (text[reminder - 1] == "\n")
    bodies, opened = list[tuple[int, int]](), {}
    for tag in _WRAPPER.finditer(text, start, end) if text[start:end].rstrip().endswith(">") else ():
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
        is_broken = endings.is_broken(text)
        return _Ending(start, end, None, length, is_broken, is_broken and endings.stops_mid_sentence(text))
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


def _has_notice(text: str, start: int, end: int, options: Options) -> bool:
    edges = (
        text[max(0, start - _NOTICE_REACH) : start + _NOTICE_REACH],
        text[max(0, end - _NOTICE_REACH) : end + _NOTICE_REACH],
    )
    return any(map(options.notices.found_in, edges)) or options.markers.found_in(text[start:end])
