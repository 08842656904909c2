"""A passage that is in one request more than once, and has no reason to be."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from ctxlint.detectors.shared.copies import Copy, copies
from ctxlint.detectors.shared.hit import BaseOptions, Hit, Quote
from ctxlint.detectors.shared.prose import gist
from ctxlint.detectors.shared.tool_use import Exchange, FailureWords, FileWords, exchanges
from ctxlint.measure.measured import MeasuredThread, Waste
from ctxlint.model import Block

Verdict = Literal["fault", "weak", None]

_FILE_NAME = re.compile(r"(?<![\w.-])[\w-]{1,80}(?:\.\w{1,20}){0,3}\.[A-Za-z]\w{0,5}(?![\w(])")
_MOST = 0.5  # of a block, from which it is a copy rather than a text with something in common


class Options(BaseOptions):
    min_tokens: int
    min_likeness: float
    min_result_likeness: float
    max_question_tokens: int
    files: FileWords
    failures: FailureWords


def detect(thread: MeasuredThread, options: Options) -> Iterator[Hit]:
    judge = _Judge(thread, options)
    by_source: dict[tuple[Block, Verdict], list[tuple[Copy, Quote, Quote, int]]] = defaultdict(list)
    for copy in copies(thread, options.min_tokens, options.min_likeness):
        for passage in copy.passages if (verdict := judge.verdict(copy)) else ():
            quote = Quote(copy.block) if copy.is_whole else copy.quote(passage)
            if (tokens := thread.count(copy.block.text[quote.start : quote.end])) >= options.min_tokens:
                original = Quote(copy.source) if copy.is_whole else copy.original(passage)
                by_source[copy.source, verdict].append((copy, quote, original, tokens))
            if copy.is_whole:
                break
    for (source, verdict), found in by_source.items():
        copy, quote, original, tokens = max(found, key=lambda entry: entry[3])
        exchange = exchanges(thread).get(copy.block)
        yield Hit(
            cause=exchange.tool if exchange else gist(source.text[original.start : original.start + 400]),
            at=quote,
            call=copy.call,
            variant="result" if exchange else None,
            values={"tokens": tokens, "times": len(found) + 1, "tool": exchange.tool if exchange else ""},
            related=(
                ("first copy", original),
                *(("another copy", other) for _, other, _, _ in found if other is not quote),
            ),
            waste=Waste.total(thread.waste(one.block, count, beside=source) for one, _, _, count in found),
            tool=copy.block.name if exchange else None,
            advisory=verdict == "weak",
        )


class _Judge:
    def __init__(self, thread: MeasuredThread, options: Options) -> None:
        self._thread, self._options = thread, options
        self._exchanges = exchanges(thread)
        self._writes = _Writes(thread, options.files)

    def verdict(self, copy: Copy) -> Verdict:
        result, earlier = self._exchanges.get(copy.block), self._exchanges.get(copy.source)
        if copy.block.provider_run:
            return None
        if copy.block.role == "assistant":  # a model that quotes injects nothing
            return "fault" if copy.is_whole and copy.source.role == "assistant" else None
        if result is None:
            return self._in_a_message(copy)
        if (
            self._options.failures.failed(copy.block)
            or self._likeness(copy) < self._options.min_result_likeness
        ):
            return None
        if result.call and self._options.files.writes(result.call):
            return None  # it shows the edit
        if copy.block is copy.source:
            return self._within_a_result(copy, result)
        if copy.source.role == "assistant" or self._writes.between(copy, result):
            return None
        return self._between_results(copy, result, earlier) if earlier else self._of_a_message(copy, result)

    def _likeness(self, copy: Copy) -> float:
        return sum(p.likeness * len(p.copy) for p in copy.passages) / sum(len(p.copy) for p in copy.passages)

    def _in_a_message(self, copy: Copy) -> Verdict:
        start = copy.quote(copy.passages[0]).start
        span = next(span for span in self._thread.spans[copy.block] if span.end > start)
        tokens = copy.share * self._thread.tokens[copy.block]
        if (
            copy.source.message == copy.block.message
            and copy.block.role == "user"
            and span.section != "retrieval"
        ):
            closes = len(copy.text.data) - copy.passages[-1].copy.stop < 80
            if (
                closes
                and copy.passages[0].source.start < 80
                and tokens < self._options.max_question_tokens
                and copy.share < 0.3
            ):
                return None  # the question, before and after the sources
        if copy.block is copy.source and self._likeness(copy) < self._options.min_result_likeness:
            return None  # entries of one pattern
        # A person who pastes a log or quotes the answer is not something that the agent's author can mend.
        is_pasted = span.typed and (
            copy.source.role == "assistant" or (copy.block is copy.source and copy.share < 0.1)
        )
        return "weak" if is_pasted else "fault"

    def _within_a_result(self, copy: Copy, result: Exchange) -> Verdict:
        """Files and logs repeat themselves. A payload sent twice, or a chunk in two slots, is the tool's doing."""
        longest = max(len(passage.copy) for passage in copy.passages) / len(copy.text.data)
        if result.call and (
            self._options.files.reads(result.call) or self._options.files.runs_commands(result.call)
        ):
            return "fault" if longest > 0.45 else None
        return (
            "fault"
            if longest > 0.08 and self._likeness(copy) > 0.95
            else "weak"
            if copy.share > 0.2
            else None
        )

    def _between_results(self, copy: Copy, result: Exchange, earlier: Exchange) -> Verdict:
        if copy.is_whole:
            return "fault"
        ours, theirs = _file_names(result.call), _file_names(earlier.call)
        if (ours and theirs and ours.isdisjoint(theirs)) or (
            copy.is_at_the_edges and copy.share < 0.9 and not ours
        ):
            return None
        if copy.share >= _MOST:
            return "fault"
        is_own_tool = (
            result.call is not None and not self._options.files.runs_commands(result.call) and not ours
        )
        return (
            "fault" if is_own_tool and self._likeness(copy) > 0.95 else "weak" if copy.share > 0.2 else None
        )

    def _of_a_message(self, copy: Copy, result: Exchange) -> Verdict:
        """A result that holds what the prompt already has, unless it only reproduces a reported error."""
        source_share = sum(len(passage.source) for passage in copy.passages) / len(copy.source_text.data)
        if max(copy.share, source_share) >= _MOST or "retrieval" in self._thread.sections_of(copy.source):
            return "fault"
        return None if result.call and self._options.files.runs_commands(result.call) else "weak"


class _Writes:
    """Whether a file may have changed between two sightings, which makes the second a check, not a copy."""

    def __init__(self, thread: MeasuredThread, files: FileWords) -> None:
        self._order = {block: number for number, block in enumerate(thread.stays)}
        self._latest: dict[Block, int] = {}
        by_file: dict[str, int] = {}
        latest = unnamed = -1
        for result, exchange in exchanges(thread).items():
            names = _file_names(exchange.call)
            if exchange.call and files.writes(exchange.call):
                latest = self._order[result]
                by_file |= dict.fromkeys(names, latest)
                unnamed = unnamed if names else latest
            reads_a_file = names and exchange.call and files.reads(exchange.call)
            self._latest[result] = (
                max(unnamed, *(by_file.get(name, -1) for name in names)) if reads_a_file else latest
            )

    def between(self, copy: Copy, result: Exchange) -> bool:
        return self._latest[result.result] >= self._order[copy.source]


def _file_names(call: Block | None) -> set[str]:
    # An edit's path stands before or after its text.
    return set(_FILE_NAME.findall(f"{call.text[:500]} {call.text[-500:]}")) if call else set()
