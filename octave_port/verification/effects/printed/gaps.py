"""Decide which of the port's numbers may be skipped on the way to the next required one.

A gap is what lies between two pairs. On the reference's side it has only numbers that the port may
omit. The port's numbers in it are their counterparts, wording, or extra. An extra number must not
look like a wrong value of either neighbour, nor like a further entry or iteration.
"""

import math
from collections import defaultdict, deque
from collections.abc import Hashable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from octave_port.verification.effects.printed.context import (
    UNLABELLED_SIMILARITY,
    build_signature,
    build_slot,
)
from octave_port.verification.effects.printed.pairs import NumberPairs
from octave_port.verification.effects.printed.tokens import OPTIONAL

# The unstable numbers in a row that a port may omit while it prints later ones of the same gap.
MAX_OMITTED_RUN = 16
# A number this near the expected one is more likely a wrong value than another quantity.
NEAR_MISS_RATIO = 0.05
# The numbers that are searched for a longer array or loop once a gap has failed.
MAX_OBSTACLE_DISTANCE = 64


class Problem(Enum):
    WRONG_VALUE = auto()
    MISSING = auto()
    LONGER_ARRAY = auto()
    LONGER_LOOP = auto()


class Difference(NamedTuple):
    problem: Problem
    # For a longer array or loop, the last number that agrees.
    expected_index: int
    # For a missing number, the port's next one, which may be past the end.
    actual_index: int


class Step(NamedTuple):
    """A pair, with what its gap has. At the end, the indices are the lengths of both sides."""

    expected_index: int
    actual_index: int
    # The pairs of optional numbers, and the port's extra numbers.
    optional_pairs: tuple[tuple[int, int], ...] = ()
    extra_indices: tuple[int, ...] = ()
    # The first number without a counterpart among those that are unstable but bounded.
    omitted_index: int | None = None
    # False if it only sets the position: at the start, after a difference, or past a `...`.
    is_pair: bool = True


class Gap:
    """The gap from `previous` to the reference's number `index`, which may be the end.

    `extra_slots` has the port's columns that earlier gaps showed to be extra.
    """

    def __init__(
        self, pairs: NumberPairs, previous: Step, index: int, extra_slots: set[Hashable]
    ) -> None:
        self._pairs, self._previous, self._index = pairs, previous, index
        self._extra_slots = extra_slots
        self._is_end = index == len(pairs.expected)
        self._wording: dict[float, deque[int]] = defaultdict(deque)
        self._unstable: deque[int] = deque()
        for i in range(previous.expected_index + 1, index):
            if pairs.expected.flags[i] & OPTIONAL:
                self._wording[pairs.expected.values[i]].append(i)
            else:
                self._unstable.append(i)
        # The port's numbers below this index end the previous iteration, and are no counterparts.
        self.first_candidate = previous.actual_index + 1
        if previous.is_pair and pairs.ends_parallel_iteration(*previous[:2], index):
            self.first_candidate = pairs.actual.get_siblings(previous.actual_index).stop
        self._omitted: list[int] = []
        self._optional_pairs: list[tuple[int, int]] = []
        self._extra_indices: list[int] = []
        self._skipped_signatures: set[Hashable] = set()
        # The skipped number that is most like `index`: its similarity, and if it bars a tie.
        self._rival: tuple[float, bool] = (-1.0, False)
        # Why no later number can be the counterpart, or why the first candidate was rejected.
        self.obstacle: Difference | None = None
        self.scanned_count, self.max_scanned_count = 0, len(pairs.actual)

    def generate_steps(self) -> Iterator[Step]:
        """Yield the acceptable counterparts of the number at `index`, the likeliest first."""
        pairs, index, size = self._pairs, self._index, len(self._pairs.actual)
        deferred: deque[Step] = deque(maxlen=MAX_OMITTED_RUN)
        next_equal: int | None = size if self._is_end else -1
        for k in range(self._previous.actual_index + 1, size):
            if next_equal is not None and next_equal < k:
                next_equal = pairs.find_equal(index, max(k, self.first_candidate))
            if next_equal is None or self.scanned_count >= self.max_scanned_count:
                break
            self.scanned_count += 1
            optional_index = self._find_optional(k)
            is_optional = pairs.actual.flags[k] & OPTIONAL
            if k == next_equal and (optional_index is None or self._may_end_soon()):
                similarity = pairs.measure_similarity(index, k)
                claim = (
                    -1 if optional_index is None else pairs.measure_similarity(optional_index, k)
                )
                if claim <= max(similarity, UNLABELLED_SIMILARITY) and (step := self._try_pair(k)):
                    if claim >= similarity or (is_optional and similarity <= UNLABELLED_SIMILARITY):
                        deferred.append(step)
                    else:
                        yield step
            if optional_index is None and not is_optional:
                while deferred:
                    yield deferred.pop()
            if not self._skip_number(k, optional_index, is_equal=k == next_equal):
                break
        else:
            if self._is_end and (step := self._build_step(size)):
                yield step
        yield from reversed(deferred)

    def find_obstacle(self) -> Difference | None:
        """Return why this gap, which has not been scanned yet, cannot be crossed."""
        for _ in self.generate_steps():
            pass
        start = self._previous.actual_index + 1 + self.scanned_count
        end = min(start + len(self._unstable) + MAX_OBSTACLE_DISTANCE, len(self._pairs.actual))
        for k in range(start, end):  # the scan ends at the last equal number
            if self.obstacle or not self._skip_number(k, self._find_optional(k), is_equal=False):
                break
        return self.obstacle

    @property
    def explained_indices(self) -> set[int]:
        return {k for _, k in self._optional_pairs}

    def _may_end_soon(self) -> bool:
        """Return False inside a long run of unstable numbers, where each step would copy it."""
        return len(self._unstable) <= MAX_OMITTED_RUN or len(self._optional_pairs) < MAX_OMITTED_RUN

    def _find_optional(self, k: int) -> int | None:
        """Return the optional number of the reference that the port's number `k` stands for."""
        pairs = self._pairs
        wording = self._wording.get(pairs.actual.values[k])
        is_optional = pairs.actual.flags[k] & OPTIONAL
        for i, _ in zip(self._unstable, range(MAX_OMITTED_RUN), strict=False):
            if wording and wording[0] < i:
                break
            if pairs.is_equal(i, k) and not (is_optional and pairs.max_errors[i] == math.inf):
                return i
        return wording[0] if wording else None

    def _skip_number(self, k: int, optional_index: int | None, *, is_equal: bool) -> bool:
        """Pass over the port's number `k`. Return False if it must not be."""
        pairs, last_i = self._pairs, self._previous.expected_index
        claim = -1.0
        if optional_index is not None:
            self._pair_optional(optional_index, k)
            claim = pairs.measure_similarity(optional_index, k)
        elif not pairs.actual.flags[k] & OPTIONAL:
            self._extra_indices.append(k)
            if problem := self._find_continuation(k):
                self.obstacle = Difference(problem, last_i, k)
                return False
        if self._previous.is_pair and self._is_better_counterpart(k, claim):
            self.obstacle = Difference(Problem.WRONG_VALUE, last_i, k)
            return False
        if (
            not self._is_end
            and k >= self.first_candidate
            and pairs.could_be_counterpart(self._index, k)
        ):
            similarity = pairs.measure_similarity(self._index, k)
            if similarity > claim and (claim < 0 or similarity > UNLABELLED_SIMILARITY):
                is_known = claim < 0 and build_slot(pairs.actual, k) in self._extra_slots
                bars_tie = not is_equal and (
                    pairs.has_same_label(self._index, k) or self._is_near_miss(k)
                )
                if bars_tie or not is_known:
                    self._rival = max(self._rival, (similarity, bars_tie))
        return self._rival < (1.0, True)

    def _pair_optional(self, i: int, k: int) -> None:
        self._optional_pairs.append((i, k))
        if self._pairs.expected.flags[i] & OPTIONAL:
            self._wording[self._pairs.expected.values[i]].popleft()
            return
        while (skipped := self._unstable.popleft()) != i:
            self._omitted.append(skipped)

    def _find_continuation(self, k: int) -> Problem | None:
        """Return how the extra number `k` continues the array or loop of the previous pair."""
        pairs, actual, (last_i, last_k, *_) = self._pairs, self._pairs.actual, self._previous
        if self._previous.is_pair and pairs.extends_array(last_i, last_k, k):
            return Problem.LONGER_ARRAY
        siblings = actual.get_siblings(k)
        last_paired = self._optional_pairs[-1] if self._optional_pairs else (last_i, last_k)
        has_pair = last_k >= siblings.start or (
            last_paired[1] >= siblings.start and not pairs.expected.flags[last_paired[0]] & OPTIONAL
        )
        if has_pair or any(not actual.flags[i] & OPTIONAL for i in range(k + 1, siblings.stop)):
            return None
        signature = build_signature(actual, k)
        self._skipped_signatures.add(signature)
        is_stable = self._previous.is_pair and not pairs.expectations.has_unstable_length[last_i]
        return (
            Problem.LONGER_LOOP
            if is_stable and signature == build_signature(actual, last_k)
            else None
        )

    def _is_better_counterpart(self, k: int, claim: float) -> bool:
        """Return whether `k` is more like the previous pair's expected number than its partner."""
        pairs, (last_i, last_k, *_) = self._pairs, self._previous
        if not pairs.could_be_counterpart(last_i, k):
            return False
        similarity = pairs.measure_similarity(last_i, last_k)
        if pairs.measure_similarity(last_i, k) > max(similarity, claim, UNLABELLED_SIMILARITY):
            return True
        is_weak = pairs.actual.flags[last_k] & OPTIONAL and similarity <= UNLABELLED_SIMILARITY
        return bool(is_weak and claim < 0 and not pairs.is_distinctive(last_i, last_k))

    def _is_near_miss(self, k: int) -> bool:
        """Return whether `k` is near the expected value, and not an earlier iterate in a loop."""
        pairs = self._pairs
        value = pairs.expected.values[self._index]
        is_near = abs(pairs.actual.values[k] - value) <= NEAR_MISS_RATIO * abs(value)
        return is_near and pairs.actual_execution_counts[pairs.actual.get_chunk(k).location] == 1

    def _try_pair(self, k: int) -> Step | None:
        """Return the step to the equal number `k`, unless one that was skipped forbids it."""
        pairs, index = self._pairs, self._index
        similarity = pairs.measure_similarity(index, k)
        rival_similarity, bars_tie = self._rival
        is_plain = not pairs.actual.flags[k] & OPTIONAL or similarity > UNLABELLED_SIMILARITY
        if rival_similarity >= (similarity if is_plain else 0):
            is_tie = rival_similarity <= max(similarity, UNLABELLED_SIMILARITY)
            if bars_tie or not (is_tie and pairs.is_distinctive(index, k)):
                return None
        if self._extra_indices and pairs.extends_array(index, k, self._extra_indices[-1]):
            return None
        is_stable = self._skipped_signatures and not pairs.expectations.has_unstable_length[index]
        if is_stable and build_signature(pairs.actual, k) in self._skipped_signatures:
            return None
        return self._build_step(k)

    def _build_step(self, k: int) -> Step | None:
        """Return the step to `k`, unless an extra number stands where an unstable one is absent."""
        pairs, previous = self._pairs, self._previous
        absent = (i for indices in (self._omitted, self._unstable) for i in indices)
        omitted_index = next((i for i in absent if pairs.max_errors[i] < math.inf), None)
        if omitted_index is not None or previous.omitted_index is not None:
            for extra_index in self._extra_indices:
                i = omitted_index
                if i is None and previous.actual_index in pairs.actual.get_siblings(extra_index):
                    i = previous.omitted_index
                if not (
                    i is None
                    or (
                        pairs.expectations.has_unstable_length[i]
                        and pairs.has_unrelated_words(i, extra_index)
                    )
                    or build_slot(pairs.actual, extra_index) in self._extra_slots
                ):
                    self.obstacle = self.obstacle or Difference(Problem.WRONG_VALUE, i, extra_index)
                    return None
        return Step(
            self._index, k, tuple(self._optional_pairs), tuple(self._extra_indices), omitted_index
        )
