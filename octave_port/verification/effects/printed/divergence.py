"""Name the first real difference, given how far the alignment came."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise

from octave_port.verification.effects.printed.context import (
    UNLABELLED_SIMILARITY,
    build_context,
    build_skeleton,
)
from octave_port.verification.effects.printed.gaps import Difference, Gap, Problem, Step
from octave_port.verification.effects.printed.pairs import NumberPairs
from octave_port.verification.effects.printed.tokens import INCIDENTAL, OPTIONAL, WORDING, Tokens

# The numbers around a failure that are searched for its counterpart, and for an earlier cause.
SEARCH_LENGTH = 64


def explain_failure(
    pairs: NumberPairs, steps: Sequence[Step], gap: Gap, index: int, next_index: int
) -> Difference:
    """Return why the required number `index`, in `gap` after `steps`, has no counterpart."""
    expected = pairs.expected
    obstacle = gap.find_obstacle()
    if obstacle and (index == len(expected) or _is_decisive(pairs, obstacle, index)):
        return obstacle
    start = gap.first_candidate
    if index == len(expected):  # only a search that was cut short ends here
        return Difference(Problem.MISSING, index - 1, start)
    explained = gap.explained_indices
    candidates = [
        k
        for k in range(start, min(start + len(explained) + SEARCH_LENGTH, len(pairs.actual)))
        if pairs.has_same_label(index, k)
        or not (k in explained or pairs.actual.flags[k] & OPTIONAL)
    ]
    unequal = [k for k in candidates if not pairs.is_equal(index, k)]
    if unequal:
        k = max(unequal, key=lambda k: _rank_counterpart(pairs, index, k))
        if _has_left_loop(pairs, steps, index, k):
            return Difference(Problem.MISSING, index, k)
        if not _belongs_to_next(pairs, index, next_index, k):
            return Difference(Problem.WRONG_VALUE, index, k)
    elif candidates:  # equal, but at the end of a longer array or loop
        return obstacle or Difference(Problem.MISSING, index, candidates[0])
    return _find_earlier_cause(pairs, steps, index) or Difference(
        Problem.MISSING, index, min([*candidates, len(pairs.actual)])
    )


def _is_decisive(pairs: NumberPairs, obstacle: Difference, index: int) -> bool:
    """Return whether `obstacle` is the difference, and not a result of a wrong value at `index`."""
    expected, last_index = pairs.expected, obstacle.expected_index
    if obstacle.problem is Problem.LONGER_ARRAY:
        return index not in expected.get_siblings(last_index) and (
            expected.get_chunk(index).location != expected.get_chunk(last_index).location
        )
    if obstacle.problem is Problem.LONGER_LOOP:
        location = expected.get_chunk(last_index).location
        later_chunks = expected.chunks[expected.chunk_indices[last_index] + 1 :]
        return all(chunk.location != location for chunk in later_chunks)
    k = obstacle.actual_index
    return pairs.measure_similarity(last_index, k) >= pairs.measure_similarity(index, k) and (
        not pairs.is_equal(last_index, k)
    )


def _rank_counterpart(pairs: NumberPairs, i: int, k: int) -> tuple[float, bool]:
    similarity = pairs.measure_similarity(i, k)
    return similarity * (similarity > UNLABELLED_SIMILARITY), pairs.could_be_counterpart(i, k)


def _has_left_loop(pairs: NumberPairs, steps: Sequence[Step], index: int, k: int) -> bool:
    """Return whether the earlier iterations of `index` matched other statements than `k`'s."""
    location = pairs.expected.get_chunk(index).location
    actual_locations = {
        pairs.actual.get_chunk(step.actual_index).location
        for step in steps[-SEARCH_LENGTH:]
        if step.is_pair
        and pairs.expected.get_chunk(step.expected_index).location == location
        and step.expected_index not in pairs.expected.get_siblings(index)
    }
    return bool(actual_locations) and not (
        pairs.actual.get_chunk(k).location in actual_locations or pairs.has_same_label(index, k)
    )


def _belongs_to_next(pairs: NumberPairs, index: int, next_index: int, k: int) -> bool:
    """Return whether the port's number `k` is that of a later number, so that `index` has none."""
    if next_index == len(pairs.expected) or not pairs.is_equal(next_index, k):
        return False
    similarity, next_similarity = (pairs.measure_similarity(i, k) for i in (index, next_index))
    if max(similarity, next_similarity) > UNLABELLED_SIMILARITY and similarity != next_similarity:
        return next_similarity > similarity
    remaining_counts = len(pairs.expected) - index, len(pairs.actual) - k
    return remaining_counts[0] > remaining_counts[1] or (
        remaining_counts[0] < remaining_counts[1] and not pairs.is_equal(next_index, k + 1)
    )


def _find_earlier_cause(pairs: NumberPairs, steps: Sequence[Step], index: int) -> Difference | None:
    """Return the difference that an earlier pair hid, by taking the counterpart of `index`."""
    later_index = index
    for step in reversed(steps[-SEARCH_LENGTH:]):
        i, k = step[:2]
        if not (step.is_pair and pairs.is_equal(later_index, k)):
            break
        if step.extra_indices:
            return Difference(Problem.WRONG_VALUE, i, step.extra_indices[-1])
        if pairs.measure_similarity(later_index, k) > max(
            pairs.measure_similarity(i, k), UNLABELLED_SIMILARITY
        ):
            return Difference(Problem.MISSING, i, k)
        later_index = i
    return None


def find_extra_iteration(pairs: NumberPairs, steps: Sequence[Step]) -> Iterator[Difference]:
    """Yield the first execution without a counterpart of a statement that a loop's numbers match.

    A gap sees only its own neighbours, and so not another branch of the loop's body.
    """
    expected, actual = pairs.expected, pairs.actual
    extra_counts = Counter(actual.chunk_indices[k] for step in steps for k in step.extra_indices)
    if not extra_counts:
        return
    looping_locations = set()
    for i, k in (step[:2] for step in steps if step.is_pair and step[0] < len(expected)):
        extra_counts.pop(actual.chunk_indices[k], None)
        if pairs.expected_execution_counts[expected.get_chunk(i).location] > 1:
            if pairs.expectations.has_unstable_length[i]:
                return
            looping_locations.add(actual.get_chunk(k).location)
    for i, k in (pair for step in steps for pair in step.optional_pairs):
        if not expected.flags[i] & OPTIONAL:
            extra_counts.pop(actual.chunk_indices[k], None)
    for previous, step in pairwise(steps):
        for k in step.extra_indices if previous.is_pair else ():
            is_skipped = actual.chunk_indices[k] in extra_counts
            if is_skipped and actual.get_chunk(k).location in looping_locations:
                yield Difference(Problem.LONGER_LOOP, previous.expected_index, k)
                return


def find_extra_row(pairs: NumberPairs, steps: Sequence[Step]) -> Iterator[Difference]:
    """Yield the first line without a counterpart in a table that the port prints at once."""
    expected, actual = pairs.expected, pairs.actual
    extra_indices = [k for step in steps for k in step.extra_indices]
    if not extra_indices:
        return
    line_ends = [match.start() for match in re.finditer("\n", actual.text)]

    def locate_row(k: int) -> tuple[int, int]:
        return actual.chunk_indices[k], bisect_left(line_ends, actual.starts[k])

    paired = [step[:2] for step in steps if step.is_pair and step[0] < len(expected)]
    paired += [pair for step in steps for pair in step.optional_pairs]
    paired_rows = {locate_row(k): (i, k) for i, k in paired if not expected.flags[i] & OPTIONAL}
    for (chunk_index, line), k in {locate_row(k): k for k in extra_indices}.items():
        if (chunk_index, line) in paired_rows:
            continue
        for direction in (-1, 1):
            neighbours = [paired_rows.get((chunk_index, line + direction * n)) for n in (1, 2)]
            if all(
                pair
                and not pairs.expectations.has_unstable_length[pair[0]]
                and build_skeleton(actual, pair[1]) == build_skeleton(actual, k)
                for pair in neighbours
            ):
                i, _ = paired_rows[chunk_index, line + direction]
                yield Difference(Problem.LONGER_ARRAY, i, k)
                return


def find_changed_wording(pairs: NumberPairs, steps: Sequence[Step]) -> Iterator[Difference]:
    """Yield each number in a literal of the reference for which the same words have another."""
    expected, actual = pairs.expected, pairs.actual
    for previous, step in pairwise(steps):
        indices = range(previous.expected_index + 1, step.expected_index)
        actual_indices = range(previous.actual_index + 1, step.actual_index)
        if not (indices and actual_indices) or (
            expected.values[indices.start : indices.stop]
            == actual.values[actual_indices.start : actual_indices.stop]
        ):
            continue
        wording = [i for i in indices if expected.flags[i] & OPTIONAL == WORDING]
        if not wording:
            continue
        unstable = {k for i, k in step.optional_pairs if not expected.flags[i] & OPTIONAL}
        actual_groups = _group_by_words(
            actual,
            [k for k in actual_indices if not (actual.flags[k] & INCIDENTAL or k in unstable)],
        )
        for key, group in _group_by_words(expected, wording).items():
            others = actual_groups.get(key, [])
            values, actual_values = (
                {expected.values[i] for i in group},
                {actual.values[k] for k in others},
            )
            lost = [i for i in group if expected.values[i] not in actual_values]
            new = [k for k in others if actual.values[k] not in values]
            if lost and new and not pairs.is_equal(lost[0], new[0]):
                yield Difference(Problem.WRONG_VALUE, lost[0], new[0])


def _group_by_words(tokens: Tokens, indices: Sequence[int]) -> dict[Hashable, list[int]]:
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for index in indices:
        if (context := build_context(tokens, index)).line_words:
            groups[context.label & context.line_words, build_skeleton(tokens, index)].append(index)
    return dict(groups)
