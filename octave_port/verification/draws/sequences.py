"""Match the calls that the two sides made to one stream, in order."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from octave_port.execution.drivers.draws.log import LEADING_SAMPLE_COUNT
from octave_port.execution.effects.draws.model import Draw
from octave_port.values.model import Value

# The distribution, and the shape without its dimensions of size 1.
Signature: TypeAlias = tuple[str, tuple[int, ...]]
SCALAR_UNIFORM: Signature = ("uniform", ())


class StreamMatch(NamedTuple):
    """The entries of one stream's logs. Either remainder starts at the first unmatched call."""

    expected: Sequence[Draw]
    actual: Sequence[Draw]
    pairs: Sequence[tuple[Draw, Draw]]
    expected_remainder: Sequence[Draw]
    actual_remainder: Sequence[Draw]


def get_signature(draw: Draw) -> Signature:
    return draw.distribution, tuple(size for size in draw.shape if size != 1)


def count_calls(draws: Iterable[Draw]) -> Counter[Signature]:
    """Return the number of calls with each signature, in order of their first calls."""
    counts: Counter[Signature] = Counter()
    for draw in draws:
        counts[get_signature(draw)] += draw.call_count
    return counts


def match_stream(expected: Sequence[Draw], actual: Sequence[Draw]) -> StreamMatch:
    """Pair the leading entries that took the same values and arranged them alike."""
    pairs = []
    for index, (left, right) in enumerate(zip(expected, actual, strict=False)):
        if get_signature(left) == get_signature(right):
            pairs.append((left, right))
            if left.call_count != right.call_count:
                offset = int(left.call_count < right.call_count)
                remainders = expected[index + offset :], actual[index + 1 - offset :]
                return StreamMatch(expected, actual, pairs, *remainders)
        elif _is_vectorised(left, right) or _is_vectorised(right, left):
            pairs.append((left, right))
        else:
            break
    return StreamMatch(expected, actual, pairs, expected[len(pairs) :], actual[len(pairs) :])


def _is_vectorised(loop: Draw, array: Draw) -> bool:
    """Return whether one call `array` has a column for each call that one statement made."""
    distribution, shape = get_signature(loop)
    return (
        len(set(loop.locations)) == 1
        and loop.location is not None
        and array.call_count == 1
        and get_signature(array) == (distribution, (*shape, loop.call_count))
        and loop.call_count not in shape  # else each call may as well be a row
    )


def is_difference_in_counts(match: StreamMatch) -> bool:
    """Return whether both sides make the same kinds of calls, and only their numbers differ.

    A wrong loop bound does that, and so does any fault that changes a later branch.
    """
    expected, actual = count_calls(match.expected), count_calls(match.actual)
    return list(expected) == list(actual) and expected != actual


def is_drawn_unconditionally(expected: Sequence[Draw], actual: Sequence[Draw]) -> bool:
    """Return whether one side draws a uniform value in each iteration, and the other in a branch.

    `d < 0 || rand < exp(-d)` and `rand < exp(-d)` are the same test. The iterations are counted by
    the proposals, which both sides draw equally often: one call each, or two integer indices.
    """
    expected_counts, actual_counts = count_calls(expected), count_calls(actual)
    smaller, larger = sorted(counts[SCALAR_UNIFORM] for counts in (expected_counts, actual_counts))
    return 0 < smaller < larger - 1 and any(
        count == actual_counts[signature]
        and (count == larger or (signature[0] == "integer" and count == 2 * larger))
        for signature, count in expected_counts.items()
    )


def is_difference_in_size(match: StreamMatch) -> bool:
    """Return whether the port has a call for each of the reference's, and one has a wrong size."""
    expected, actual = match.expected_remainder, match.actual_remainder
    distribution, shape = get_signature(expected[0])
    actual_distribution, actual_shape = get_signature(actual[0])
    # The port may use only a part of a larger array of higher rank.
    is_preallocated = len(actual_shape) > len(shape) and math.prod(actual_shape) > math.prod(shape)
    return (
        distribution == actual_distribution
        and count_calls(expected).total() == count_calls(actual).total()
        and math.prod(shape) != math.prod(actual_shape)
        and count_values(expected) != count_values(actual)
        and not is_preallocated
    )


def count_values(draws: Iterable[Draw]) -> int:
    return sum(draw.call_count * math.prod(draw.shape) for draw in draws)


def is_loop_split(left: Draw, right: Draw) -> bool:
    """Return whether statements alternate on one side, and have a loop each on the other."""
    return left.call_count == right.call_count and any(
        _is_alternating(first) and _is_sequential(second)
        for first, second in ((left, right), (right, left))
    )


def _count_location_changes(draw: Draw, sample_count: int | None = None) -> int:
    locations = draw.locations[:sample_count]
    return sum(before != after for before, after in pairwise(locations))


def _is_alternating(draw: Draw) -> bool:
    """Return whether the first calls return to a statement after a call from another one."""
    distinct_count = len(set(draw.locations[:LEADING_SAMPLE_COUNT]))
    return _count_location_changes(draw, LEADING_SAMPLE_COUNT) >= distinct_count > 1


def _is_sequential(draw: Draw) -> bool:
    """Return whether the first statement repeats, and makes no call after another one has."""
    distinct_count = len(set(draw.locations))
    return (
        distinct_count > 1
        and draw.locations[0] == draw.locations[1]
        and _count_location_changes(draw) == distinct_count - 1
    )


def is_rearranged(expected: Value, actual: Value) -> bool:
    """Return whether two matrices have the same entries at other indices."""
    if not (isinstance(expected, np.ndarray) and isinstance(actual, np.ndarray)):
        return False
    expected, actual = expected.squeeze(), actual.squeeze()
    if expected.ndim < 2 or expected.size != actual.size:
        return False
    is_aligned = expected.shape == actual.shape and np.allclose(
        expected, actual, atol=0, equal_nan=True
    )
    entries = np.sort(expected, axis=None), np.sort(actual, axis=None)
    return not is_aligned and np.allclose(*entries, atol=0, equal_nan=True)
