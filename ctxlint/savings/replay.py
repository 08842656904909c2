"""Makes changes in a recording, measures it again, and gives the difference on each call."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import Struct

from ctxlint.measure.replay import measure_edited
from ctxlint.savings import cache_markers, stable_prefix
from ctxlint.savings.change import Change, Edit, Run

STABLE_CACHED_PREFIX = (stable_prefix.CHANGE, cache_markers.CHANGE)


class Saved(Struct, frozen=True):
    cost: float  # below 0 where the change makes a call dearer
    tokens: int  # that are no longer sent, or are newly read from the cache


class Replay(Struct, frozen=True):
    edits: Sequence[Edit]
    by_call: Mapping[int, Saved]  # without the calls that stay as they were

    @property
    def saving(self) -> float:
        return sum(saved.cost for saved in self.by_call.values())


class Replayer:
    """Changes that have nothing to edit are skipped, so several trials often come to the same replay."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._edits: dict[tuple[Change, ...], Edit | None] = {}  # of the last change, after the others
        self._replays: dict[tuple[Change, ...], Replay] = {}

    def replay(self, changes: Sequence[Change]) -> Replay | None:
        """None if none of the changes applies."""
        made: tuple[Change, ...] = ()
        edits: list[Edit] = []
        for change in changes:
            if (steps := (*made, change)) not in self._edits:
                recording = edits[-1].recording if edits else self._run.recording
                self._edits[steps] = change.edit(recording, self._run)
            if edit := self._edits[steps]:
                made = steps
                edits.append(edit)
        if edits and made not in self._replays:
            self._replays[made] = Replay(edits, self._difference(edits))
        return self._replays.get(made)

    def _difference(self, edits: Sequence[Edit]) -> dict[int, Saved]:
        after = measure_edited(edits[-1].recording, self._run.threads)
        extra_costs = Counter[int]()
        for edit in edits:
            extra_costs.update(edit.extra_costs)
        saved = {}
        for old in (call for thread in self._run.threads for call in thread.calls):
            new = after.get(index := old.sent.index, old)
            cost = (old.cost or 0) - (new.cost or 0) - extra_costs.get(index, 0)
            if cost or new.total != old.total or new.read > old.read:
                saved[index] = Saved(cost, old.total - new.total + max(0, new.read - old.read))
        return saved
