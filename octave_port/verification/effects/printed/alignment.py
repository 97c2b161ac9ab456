"""Pair the reference's printed numbers with the port's, in order, by a depth-first search."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from octave_port.verification.effects.printed.context import build_slot
from octave_port.verification.effects.printed.divergence import explain_failure
from octave_port.verification.effects.printed.gaps import Difference, Gap, Problem, Step
from octave_port.verification.effects.printed.pairs import NumberPairs
from octave_port.verification.effects.printed.tokens import OPTIONAL

# The pairs that are undone, and the numbers that are scanned again, before a failure is final.
# They keep the time linear. The allowance grows with each pair that is found.
MAX_BACKTRACK_DEPTH = 200
BACKTRACK_ALLOWANCE = 20_000
ALLOWANCE_PER_PAIR = 8
# The alignment ends at this many wrong values, since the first ones explain the rest.
MAX_DIFFERENCE_COUNT = 20
# After a difference the verdict is settled, so a gap is searched only this far.
MAX_LATER_SCAN_LENGTH = 1000
# A column of the port is extra once it has been skipped this often before a distinctive number.
MIN_EXTRA_SLOT_COUNT = 2
# NumPy, pandas and SciPy print an array of up to this many numbers in full.
MIN_ELIDED_LENGTH = 50


@dataclass
class Alignment:
    steps: list[Step] = field(default_factory=list)
    differences: list[Difference] = field(default_factory=list)
    # The reference's numbers for which the port prints `...`.
    elided_ranges: list[range] = field(default_factory=list)
    # The reference's numbers from this index on were not aligned.
    end_index: int = 0


def align_numbers(pairs: NumberPairs) -> Alignment:
    """Return the pairs up to the first missing or surplus number, with the wrong values before."""
    search = _Search(pairs)
    alignment = Alignment(end_index=len(pairs.expected))
    start = Step(-1, -1, is_pair=False)
    while True:
        steps, difference = search.find_steps(start)
        alignment.steps += steps
        alignment.elided_ranges += [
            range(before.expected_index + 1, step.expected_index + 1)
            for before, step in pairwise(steps)
            if not step.is_pair and step.expected_index < len(pairs.expected)
        ]
        if difference is None:
            return alignment
        alignment.differences.append(difference)
        is_last = len(alignment.differences) == MAX_DIFFERENCE_COUNT
        if difference.problem is not Problem.WRONG_VALUE or is_last:
            alignment.end_index = difference.expected_index + 1
            return alignment
        start = Step(difference.expected_index, difference.actual_index, is_pair=False)


class _Search:
    def __init__(self, pairs: NumberPairs) -> None:
        self._pairs = pairs
        size = len(pairs.expected)
        is_omittable = pairs.expectations.is_omittable.tolist()
        # For each index, that of the first required number from there on, or the end.
        self._next_required = [size] * (size + 1)
        for i in reversed(range(size)):
            is_optional = is_omittable[i] or pairs.expected.flags[i] & OPTIONAL
            self._next_required[i] = self._next_required[i + 1] if is_optional else i
        self._extra_slots: set[Hashable] = set()
        self._skip_counts: Counter[Hashable] = Counter()
        self._allowance = BACKTRACK_ALLOWANCE
        self._scan_limit = len(pairs.actual)

    def find_steps(self, start: Step) -> tuple[list[Step], Difference | None]:
        """Return the steps from `start` to the end, or else those up to the furthest failure."""
        size = len(self._pairs.expected)
        path = [start]
        # By length of `path`: the other ways to continue from its last step.
        alternatives: dict[int, Iterator[Step]] = {}
        visited: set[tuple[int, int]] = set()
        # The path to the furthest failure is `path[:failure_depth]` and then `failure_tail`.
        failure_index, failure_depth, failure_tail = -1, 0, list[Step]()
        is_backtracking = False
        while path and path[-1].expected_index < size:
            previous = path[-1]
            if is_backtracking or not self._append_equal_run(path, visited):
                if len(path) not in alternatives:
                    alternatives[len(path)] = self._generate_steps(
                        previous, previous.expected_index < failure_index
                    )
                step = next((s for s in alternatives[len(path)] if s[:2] not in visited), None)
                alternatives.pop(len(path) - MAX_BACKTRACK_DEPTH, None)
                if is_backtracking := step is None:
                    if previous.expected_index > failure_index or not failure_tail:
                        failure_index, failure_depth = (
                            previous.expected_index,
                            max(len(path) - MAX_BACKTRACK_DEPTH, 0),
                        )
                        failure_tail = path[failure_depth:]
                    del alternatives[len(path)]
                    visited.add(path.pop()[:2])
                    self._allowance -= 1
                    if len(path) <= failure_depth or self._allowance < 0:
                        steps = path[:failure_depth] + failure_tail
                        return self._explain_failure(steps)
                else:
                    path.append(step)
        return path, None

    def _append_equal_run(self, path: list[Step], visited: set[tuple[int, int]]) -> bool:
        """Extend `path` while the next numbers are required and equal. Return whether any is."""
        pairs, next_required = self._pairs, self._next_required
        flags, is_equal, elided = pairs.actual.flags, pairs.is_equal, pairs.layout.elided_tails
        actual_chunks = pairs.actual.chunk_indices
        i, k, length = path[-1].expected_index + 1, path[-1].actual_index + 1, len(path)
        end = min(len(pairs.expected), i + len(flags) - k)
        while i < end and next_required[i] == i and not flags[k] & OPTIONAL and is_equal(i, k):
            if (k in elided and path[-1].is_pair) or (visited and (i, k) in visited):
                break
            is_same_execution = k and actual_chunks[k] == actual_chunks[k - 1]
            if (
                is_same_execution
                and path[-1].is_pair
                and pairs.ends_parallel_iteration(i - 1, k - 1, i)
            ):
                break
            path.append(Step(i, k))
            i, k = i + 1, k + 1
        return len(path) > length

    def _generate_steps(self, previous: Step, is_retry: bool) -> Iterator[Step]:
        pairs = self._pairs
        if elision := self._skip_elided_numbers(previous):
            yield elision
        index = self._next_required[previous.expected_index + 1]
        gap = Gap(pairs, previous, index, self._extra_slots)
        gap.max_scanned_count = (
            min(self._allowance, self._scan_limit) if is_retry else self._scan_limit
        )
        self._allowance += -(index - previous.expected_index) if is_retry else ALLOWANCE_PER_PAIR
        for step in gap.generate_steps():
            self._learn_extra_slots(step)
            yield step
            gap.max_scanned_count = min(gap.max_scanned_count, gap.scanned_count + self._allowance)
            is_retry = True
        self._allowance -= gap.scanned_count * is_retry

    def _learn_extra_slots(self, step: Step) -> None:
        pairs = self._pairs
        if not step.extra_indices or step.expected_index == len(pairs.expected):
            return
        slots = {build_slot(pairs.actual, k) for k in step.extra_indices} - self._extra_slots
        if slots and step.omitted_index is None and pairs.is_distinctive(*step[:2]):
            self._skip_counts.update(slots)
            self._extra_slots |= {s for s in slots if self._skip_counts[s] >= MIN_EXTRA_SLOT_COUNT}

    def _skip_elided_numbers(self, previous: Step) -> Step | None:
        """Return the position before the tail of an array in which the port printed `...`."""
        expected, actual, i = self._pairs.expected, self._pairs.actual, previous.expected_index + 1
        tail = self._pairs.layout.elided_tails.get(previous.actual_index + 1)
        if tail is None or i == len(expected) or (tail and not previous.is_pair):
            return None
        end = expected.get_siblings(i).stop
        if len(expected.get_siblings(i)) <= MIN_ELIDED_LENGTH:  # printed by a loop
            location = expected.get_chunk(i).location
            while end < len(expected) and expected.get_chunk(end).location == location:
                end += 1
        target = end - sum(not actual.flags[k] & OPTIONAL for k in tail)
        if target - i < (1 if tail else MIN_ELIDED_LENGTH):
            return None
        return Step(target - 1, tail.start - 1, is_pair=False)

    def _explain_failure(self, steps: list[Step]) -> tuple[list[Step], Difference]:
        index = self._next_required[steps[-1].expected_index + 1]
        gap = Gap(self._pairs, steps[-1], index, self._extra_slots)
        gap.max_scanned_count = self._scan_limit = min(self._scan_limit, MAX_LATER_SCAN_LENGTH)
        if index == len(self._pairs.expected):
            gap.max_scanned_count = len(self._pairs.actual)
        next_index = self._next_required[min(index + 1, len(self._pairs.expected))]
        difference = explain_failure(self._pairs, steps, gap, index, next_index)
        if difference.problem in (Problem.WRONG_VALUE, Problem.MISSING):
            end = bisect_left(
                steps, difference.expected_index, key=lambda step: step.expected_index
            )
            steps = steps[:end]
        return steps, difference
