"""Pair each series of the reference with one of the port, and each axes with the port's axes.

Series that agree are paired first, so that a wrong one is compared with what remains.
"""

import copy
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from octave_port.execution.drivers.figures.scene import LOG_FLAGS, Flag
from octave_port.execution.drivers.figures.series import Kind, Visibility
from octave_port.execution.effects.figures.model import Axes
from octave_port.values.model import Array
from octave_port.verification.effects.figures.candidates import CandidateIndex
from octave_port.verification.effects.figures.items import Item, Slot, get_slot
from octave_port.verification.effects.figures.labels import count_shared_labels
from octave_port.verification.effects.figures.pooling import (
    POOLED_NOTE,
    has_unchecked_classes,
    is_poolable,
    regroup_points,
)
from octave_port.verification.effects.figures.series_comparison import (
    SeriesResult,
    compare_series,
    is_drawn_alike,
)
from octave_port.verification.effects.findings import Status
from octave_port.verification.effects.judge import Judge

# Candidates that one pass judges for one series. It judges fewer if there are many series or
# values, which holds a pass to about a second.
MIN_TRIALS, MAX_TRIALS = 2, 32
_TRIAL_BUDGET = 4000
_VALUES_PER_TRIAL = 10_000


class Pair(NamedTuple):
    actual: Item
    # None unless the matching has judged the pair to pass.
    result: SeriesResult | None = None
    # Whether the port draws it in other axes than the counterpart of the reference's.
    is_misplaced: bool = False


class Matcher:
    """After `match_series`, `pairs` has the counterpart of each series that has one."""

    def __init__(self, expected: Sequence[Item], actual: Sequence[Item], judge: Judge) -> None:
        self.pairs: dict[Item, Pair] = {}
        self.index = CandidateIndex(actual)
        # A trial of a wrong candidate must not count as a difference in `judge`.
        self._judge = copy.copy(judge)
        self._ranks = {item: rank for rank, item in enumerate(expected)}
        # The series that were shown together in one axes, and the port's axes for each group.
        self._groups: dict[tuple[Axes, int], list[Item]] = defaultdict(list)
        for item in expected:
            if item.series.is_shown:
                self._groups[item.axes, item.series.view].append(item)
        self._targets: dict[tuple[Axes, int], int] = {}
        self._slot_numbers: dict[Slot, int] = {}
        # For each of the port's axes, the slot whose series it has, or -1.
        self._owners = np.full(len(self.index.axes_numbers), -1)
        value_count = sum(a.size for item in expected for a in item.series.data.values())
        work = len(expected) + value_count // _VALUES_PER_TRIAL
        self._trial_count = max(MIN_TRIALS, min(MAX_TRIALS, _TRIAL_BUDGET // max(work, 1)))
        self._omits_frames = any(Flag.OMITS_FRAMES in i.axes.flags for i in (*expected, *actual))

    def match_series(self) -> None:
        self._match_groups()
        for group in self._groups.values():
            self._match_pooled(group)
        for item in self._list_unpaired(is_shown=True):
            self._pair_passing(item, self._get_allowed(item))
        for item in self._list_unpaired(is_shown=True):
            self._pair_misplaced(item)
        for item in self._list_unpaired(is_shown=False):
            self._pair_passing(item, self.index.is_unused)
        for item in self._list_unpaired(is_shown=True):
            self._pair_shown_remainder(item)
        self._pair_earlier_remainders()
        self._replace_superseded_frames()

    def discard_unmodelled(self, count: int) -> None:
        """Leave out as many unmodelled plots of the port as the reference has: `count`."""
        self.index.is_unused[np.flatnonzero(self.index.has_kind(Kind.OTHER))[:count]] = False

    def is_owned(self, axes: Axes) -> bool:
        """Return whether the port's `axes` is the counterpart of one that the reference showed."""
        return bool(self._owners[self.index.axes_numbers[axes]] >= 0)

    def list_unused(self) -> list[Item]:
        return list(compress(self.index.items, self.index.is_unused))

    def _list_unpaired(self, is_shown: bool) -> list[Item]:
        return [i for i in self._ranks if i.series.is_shown == is_shown and i not in self.pairs]

    def _get_slot_number(self, item: Item) -> int:
        return self._slot_numbers.setdefault(get_slot(item.axes), len(self._slot_numbers))

    def _get_allowed(self, item: Item) -> Array:
        """Return the mask of the unused series in axes that may be the counterpart for `item`."""
        target = self._targets.get((item.axes, item.series.view))
        if target is None:
            is_free = (self._owners < 0) | (self._owners == self._get_slot_number(item))
        mask: Array = is_free[self.index.axes] if target is None else self.index.axes == target
        return mask & self.index.is_unused

    def _rank(self, item: Item, mask: Array) -> list[int]:
        return self.index.rank_candidates(item, self._ranks[item], mask, self._trial_count)

    def _judge_candidates(self, item: Item, mask: Array) -> Iterator[tuple[int, SeriesResult]]:
        """Yield the best candidates within `mask` that do not differ from `item`."""
        for index in self._rank(item, mask):
            result = compare_series(item, self.index.items[index], self._judge)
            if result.status is not Status.DIFFERS:
                yield index, result

    def _add_pair(self, item: Item, index: int, result: SeriesResult | None = None) -> None:
        self.pairs[item] = Pair(self.index.items[index], result)
        self.index.is_unused[index] = False
        if item.series.is_shown:
            target = self._targets.setdefault((item.axes, item.series.view), self.index.axes[index])
            self._owners[target] = self._get_slot_number(item)

    def _find_agreements(self, item: Item, mask: Array) -> list[tuple[int, SeriesResult]]:
        """Return the series within `mask` that agree with `item`, the best one of each axes."""
        agreements: dict[Axes, tuple[int, SeriesResult]] = {}
        for index in self._rank(item, mask):
            actual = self.index.items[index]
            if actual.axes not in agreements:
                result = compare_series(item, actual, self._judge)
                if result.status <= Status.AGREES:
                    agreements[actual.axes] = index, result
        return list(agreements.values())

    def _match_groups(self) -> None:
        """Give each group the port's axes in which the most of its series agree."""
        for group in sorted(self._groups.values(), key=len, reverse=True):
            allowed = self._get_allowed(group[0])
            agreements = {item: self._find_agreements(item, allowed) for item in group}
            votes: Counter[Axes] = Counter()
            for candidates in agreements.values():
                actual_items = [self.index.items[index] for index, _ in candidates]
                # A series that was shown outvotes one that was erased.
                votes.update(actual.axes for actual in actual_items)
                votes.update(actual.axes for actual in actual_items if actual.series.is_shown)
            if not votes:
                continue
            target = max(
                votes,
                key=lambda axes: (
                    votes[axes],
                    count_shared_labels(group[0].axes, axes),
                    -self.index.axes_numbers[axes],
                ),
            )
            for item, candidates in agreements.items():
                for index, result in candidates:
                    if self.index.items[index].axes is target and self.index.is_unused[index]:
                        self._add_pair(item, index, result)
                        break

    def _pair_passing(self, item: Item, mask: Array) -> None:
        """Pair `item` with a series that agrees, or else with one that rounding lets pass."""
        choices = []
        for index, result in self._judge_candidates(item, mask):
            if result.status <= Status.AGREES:
                self._add_pair(item, index, result)
                return
            # Data that are not compared cannot identify the counterpart, so all else does.
            actual = self.index.items[index]
            costs = (
                actual.series.is_shown != item.series.is_shown,
                not result.is_partly_compared,
                len((actual.axes.flags ^ item.axes.flags) & set(LOG_FLAGS.values())),
                actual.series.kind is not item.series.kind,
            )
            choices.append((costs, index, result))
        if choices:
            self._add_pair(item, *min(choices)[1:])

    def _match_pooled(self, group: list[Item]) -> None:
        items = [item for item in group if item not in self.pairs and is_poolable(item)]
        if not items:
            return
        pools: dict[Axes, list[int]] = defaultdict(list)
        for index in np.flatnonzero(self._get_allowed(items[0]) & self.index.is_shown).tolist():
            actual = self.index.items[index]
            if len(pools) > self._trial_count:
                break
            if is_poolable(actual):
                pools[actual.axes].append(index)
        for indices in pools.values():
            for counterparts in regroup_points(items, [self.index.items[i] for i in indices]):
                pairs = list(zip(items, counterparts, strict=True))
                results = [compare_series(*pair, self._judge) for pair in pairs]
                if all(result.status is not Status.DIFFERS for result in results):
                    if has_unchecked_classes(items, self.index.items[indices[0]]):
                        results = [result._replace(note=POOLED_NOTE) for result in results]
                    self._add_pair(items[0], indices[0])
                    self.index.is_unused[indices] = False
                    self.pairs.update(zip(items, map(Pair, counterparts, results), strict=True))
                    return

    def _pair_misplaced(self, item: Item) -> None:
        allowed = self._get_allowed(item)
        mask = self.index.is_unused & ~allowed & self.index.is_shown
        for index, result in self._judge_candidates(item, mask):
            if result.status <= Status.AGREES:
                self.pairs[item] = Pair(self.index.items[index], result, is_misplaced=True)
                self.index.is_unused[index] = False
                return

    def _pair_closest(self, item: Item, *masks: Array) -> bool:
        """Pair `item` with the best candidate of the first of `masks` that has any."""
        for mask in masks:
            for index in self._rank(item, mask)[:1]:
                self._add_pair(item, index)
                return True
        return False

    def _pair_repeated(self, item: Item, mask: Array) -> bool:
        """Pair `item`, which the reference draws again, with a series that the port draws once."""
        for index, result in self._judge_candidates(item, mask & ~self.index.is_unused):
            is_alike = not item.series.is_shown or is_drawn_alike(item, self.index.items[index])
            if result.status <= Status.AGREES and is_alike:
                self.pairs[item] = Pair(self.index.items[index], result)
                return True
        return False

    def _pair_shown_remainder(self, item: Item) -> None:
        allowed = self._get_allowed(item)
        similar = allowed & self.index.has_size_of(item)
        same_kind = self.index.has_kind(item.series.kind)
        if self._pair_closest(item, similar & self.index.is_shown):
            return
        if self._pair_repeated(item, self._owners[self.index.axes] == self._get_slot_number(item)):
            return
        if self._pair_closest(item, allowed & same_kind & self.index.is_shown):
            return
        # A shape that is not modelled may be the same drawing.
        for index in np.flatnonzero(allowed & self.index.has_kind(Kind.OTHER))[:1]:
            message = "the port has a plot that is not modelled instead"
            self._add_pair(item, index, SeriesResult(Status.NOT_COMPARED, message))
            return
        self._pair_closest(item, allowed & self.index.is_shown, similar)

    def _pair_earlier_remainders(self) -> None:
        """Pair the frames and overwritten series, so that a wrong one does not pass as extra."""
        # Past the limit, the two sides may have retained different frames.
        is_unreliable = self._omits_frames and any(not i.series.is_shown for i in self.pairs)
        everything = np.ones_like(self.index.is_unused)
        for item in self._list_unpaired(is_shown=False):
            if self._pair_repeated(item, everything) or is_unreliable:
                continue
            masks = [self.index.is_unused & self.index.has_size_of(item)]
            if item.series.visibility is Visibility.OVERWRITTEN:
                masks.append(self.index.is_unused & self.index.has_kind(item.series.kind))
            self._pair_closest(item, *masks)

    def _replace_superseded_frames(self) -> None:
        """Compare the reference's last frame with the port's, if its animation goes on longer."""
        for item, pair in list(self.pairs.items()):
            if item.series.visibility is Visibility.FINAL and not pair.actual.series.is_shown:
                mask = self.index.is_unused & self.index.is_shown
                self._pair_closest(item, mask & self.index.has_kind(pair.actual.series.kind))
