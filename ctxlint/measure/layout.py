"""The first stage: what the model sees in each call, in order."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from ctxlint.measure.hiding import ShownHistory, may_hide
from ctxlint.measure.models import BlockSizes, Models
from ctxlint.model import Block, Breakpoint, Call, History, Thread
from ctxlint.providers.catalogue import Model


class Layout(Struct, frozen=True, eq=False):
    sent: Call
    shown: Call  # the same call, less the history that the provider keeps from the model
    model: Model
    sizes: BlockSizes
    kept: int  # leading blocks of the shown history that the call before showed too
    sent_kept: int  # the same, of the history as sent
    recounted: bool  # its usage was another model's, and is left out


def lay_out(thread: Thread, models: Models) -> list[Layout]:
    layouts: list[Layout] = []
    follower: ShownHistory | None = None
    for call in thread.calls:
        before = layouts[-1] if layouts else None
        model, sizes = models.of(call)
        if recounted := models.has_foreign_usage(call):
            call = replace(call, usage=None)
        sent_kept = call.history.shared_with(before.sent.history) if before else 0
        shown = call
        # Most threads hide nothing, and following one is most of this stage's work.
        keeps_reasoning = model.profile.framing.keeps_reasoning(call)
        unseen = call.history.after(sent_kept if before and before.sizes is sizes else 0)
        if follower or may_hide(call, unseen, sizes, keeps_reasoning):
            followed = sent_kept
            if follower is None or follower.sizes is not sizes or follower.clearing != call.settings.clearing:
                follower = ShownHistory(sizes, keeps_reasoning, call.settings.clearing)
                followed = 0
            history = follower.advance(call, followed)
            if not follower.is_whole:
                markers = tuple(_shown_markers(call, history, follower))
                shown = replace(call, history=history, breakpoints=markers)
        is_as_sent = shown is call and (before is None or before.shown is before.sent)
        kept = sent_kept if is_as_sent or before is None else shown.history.shared_with(before.shown.history)
        layouts.append(Layout(call, shown, model, sizes, kept, sent_kept, recounted))
    return layouts


def shown_tail(thread: Thread, last: Layout) -> tuple[Block, ...]:
    """What the model would see of the blocks that follow the last call."""
    if not thread.tail:
        return ()
    follower = ShownHistory(last.sizes, keeps_reasoning=True, clearing=None)
    return tuple(follower.advance(Call(0, last.sent.route, History(list(thread.tail))), 0))


def _shown_markers(call: Call, history: History, follower: ShownHistory) -> Iterator[Breakpoint]:
    """A marker on a block that is hidden, or soon will be, holds the prefix before that block."""
    for marker in call.breakpoints:
        end = follower.shown_through(marker.block)
        if end is None:
            yield marker
            continue
        while end and history[end - 1].shown != "always":
            end -= 1
        ending = [history[end - 1]] if end else call.system[-1:] or call.tools[-1:]
        yield from (replace(marker, block=block) for block in ending)
