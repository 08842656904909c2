"""Why a copy may have a reason to be there. The rule's file explains each, with an example."""

import re
from functools import partial

from msgspec import Struct

from ctxlint.detectors.shared.copies.matching import Copy, Pair
from ctxlint.detectors.shared.copies.options import Options
from ctxlint.detectors.shared.exemptions import Exemptions
from ctxlint.detectors.shared.file_changes import FileChanges, may_be_one_file, paths_in
from ctxlint.detectors.shared.passages import is_a_diff, is_numbered
from ctxlint.detectors.shared.tool_use import exchanges, moments, name_words
from ctxlint.measure.measured import MeasuredThread
from ctxlint.model import Block


class Arrival(Struct, frozen=True):
    """A block that has not been searched for copies yet."""

    thread: MeasuredThread
    options: Options
    block: Block


MAY_REPEAT = Exemptions[Arrival]()
MAY_BE_ALIKE = Exemptions[Pair]()
NO_COPY = Exemptions[Copy]()
ONE_OFF = Exemptions[Copy]()  # no copy either, unless it comes on every turn
NOTE_ONLY = Exemptions[Copy]()

_NEARLY_ALL = 0.9
_LONGEST_FIELD = 120  # characters; a longer one is a passage
_A_HALF = 0.4  # a text that holds its payload twice has a little more, in wrappers


@MAY_REPEAT.add
def model_quote(new: Arrival) -> bool:
    return new.block.role == "assistant"


@MAY_REPEAT.add
def fresh_run(new: Arrival) -> bool:
    result = exchanges(new.thread).get(new.block)
    return result is not None and new.options.files.prints(result.call)


@MAY_BE_ALIKE.add
def within_a_file(pair: Pair) -> bool:
    return (
        pair.block is pair.source and pair.result is not None and pair.options.files.reads(pair.result.call)
    )


@MAY_BE_ALIKE.add
def seen_in_passing(pair: Pair) -> bool:
    earlier = pair.earlier_result
    was_printed = earlier is not None and pair.options.files.prints(earlier.call)
    return pair.result is not None and (pair.source.role == "assistant" or was_printed)


@MAY_BE_ALIKE.add
def repeated_error(pair: Pair) -> bool:
    return pair.block.role != "system" and pair.thread.once(pair.options.failures.failed, pair.block)


@MAY_BE_ALIKE.add
def diff_and_source(pair: Pair) -> bool:
    return pair.thread.once(is_a_diff, pair.block.text) != pair.thread.once(is_a_diff, pair.source.text)


@MAY_BE_ALIKE.add
def after_an_edit(pair: Pair) -> bool:
    if pair.result is None:
        return False
    return pair.thread.once(FileChanges, pair.thread, pair.options.files).between(pair.source, pair.block)


@MAY_BE_ALIKE.add
def another_file(pair: Pair) -> bool:
    ours, theirs = pair.result, pair.earlier_result
    if not (
        ours and theirs and pair.options.files.reads(ours.call) and pair.options.files.reads(theirs.call)
    ):
        return False
    if ours.request == theirs.request:
        return False
    return not any(may_be_one_file(one, other) for one in paths_in(ours) for other in paths_in(theirs))


@MAY_BE_ALIKE.add
def adds_line_numbers(pair: Pair) -> bool:
    numbered = partial(pair.thread.once, is_numbered)
    return pair.result is not None and numbered(pair.block.text) and not numbered(pair.source.text)


@NO_COPY.add
def repeats_itself(copy: Copy) -> bool:
    if copy.block is not copy.source:
        return False
    if copy.result is None and (copy.block.role == "system" or copy.span.chunks):
        return False
    is_sent_twice = max(len(passage.copy) for passage in copy.passages) > _A_HALF * len(copy.text.data)
    return not (is_sent_twice or (copy.is_exact and copy.is_prose))


@NO_COPY.add
def question_twice(copy: Copy) -> bool:
    if not (copy.span.typed and copy.source.message == copy.block.message and copy.closes_with_the_opening):
        return False
    return sum(copy.sizes) < copy.options.max_question_tokens and copy.share < _A_HALF


@NO_COPY.add
def pasted_by_a_person(copy: Copy) -> bool:
    if not copy.span.typed or copy.source.role == "system" or copy.source.message == copy.block.message:
        return False
    if earlier := copy.earlier_result:
        when = moments(copy.thread)
        has_seen_it = when[copy.block].step > when[copy.source].step  # the model has replied since
        is_short = sum(copy.sizes) < copy.options.max_wrapper_tokens
        return copy.options.files.prints(earlier.call) or (has_seen_it and is_short)
    # The output of two attempts is alike here and there. What a program injects has two of these signs.
    signs = (copy.is_prose, copy.is_exact, len(copy.quotes) == 1)
    return copy.source.role == "assistant" or sum(signs) < 2


@NO_COPY.add
def shared_footer(copy: Copy) -> bool:
    return copy.result is not None and copy.earlier_result is not None and _is_a_wrapper(copy)


@NO_COPY.add
def second_look(copy: Copy) -> bool:
    few = min(copy.options.warn_from_tokens, copy.options.warn_from_share * copy.call.total)
    return copy.result is not None and copy.options.files.reads(copy.result.call) and sum(copy.sizes) < few


@NO_COPY.add
def opens_a_hit(copy: Copy) -> bool:
    ours, theirs = copy.result, copy.earlier_result
    return bool(ours and theirs and ours.tool != theirs.tool and copy.share < _NEARLY_ALL)


@ONE_OFF.add
def shared_wrapper(copy: Copy) -> bool:
    is_of_a_kind = copy.block.role == copy.source.role == "user" and copy.block is not copy.source
    is_part_of_a_notice = copy.block.injected or (copy.span.tag is not None and not copy.span.chunks)
    return is_of_a_kind and is_part_of_a_notice and _is_a_wrapper(copy)


def _is_a_wrapper(copy: Copy) -> bool:
    has_its_own_text = not copy.is_whole and (copy.share < _NEARLY_ALL or not copy.is_exact)
    return has_its_own_text and copy.is_at_the_edges and sum(copy.sizes) < copy.options.max_wrapper_tokens


@NOTE_ONLY.add
def live_data(copy: Copy) -> bool:
    text, when = copy.block.text, moments(copy.thread)
    if copy.result is None or copy.thread.tokens[copy.block] >= copy.options.max_live_tokens:
        return False
    holds_records = text.startswith(("{", "[")) and max(map(len, re.split("[\"']", text))) < _LONGEST_FIELD
    return holds_records and when[copy.block].turn != when[copy.source].turn


@NOTE_ONLY.add
def same_screen(copy: Copy) -> bool:
    ours, theirs = copy.result, copy.earlier_result
    if not (ours and theirs) or ours is theirs:
        return False
    return copy.options.screen_names.found_in(name_words(ours.tool))


@NOTE_ONLY.add
def harness_notification(copy: Copy) -> bool:
    return copy.earlier_result is not None and copy.options.notifications.found_in(copy.span.tag or "")
