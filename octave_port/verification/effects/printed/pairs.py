"""Whether a number of the port equals one of the reference, and how much that shows."""

import math
from collections import Counter
from functools import cached_property, lru_cache, partial

import numpy as np

from octave_port.execution.effects.locations import Location
from octave_port.values.model import Array
from octave_port.verification.effects.printed.context import (
    ArrayLayout,
    build_context,
    continues_list,
    measure_similarity,
)
from octave_port.verification.effects.printed.formats import parse_literals
from octave_port.verification.effects.printed.leaves import Expectations
from octave_port.verification.effects.printed.tokens import (
    AFTER_DASH,
    AFTER_PLUS,
    INCIDENTAL,
    NEGATIVE_TERM,
    OPTIONAL,
    PERCENT,
    Tokens,
)

# Half a unit in the last place, and a margin so that a tie passes whichever way it was rounded.
HALF_UNIT = 0.5 * (1 + 1e-9)
# Numbers with this many significant digits in all are seldom equal by chance.
MIN_DISTINCTIVE_DIGITS = 3
# An array of this many entries under another label is no wrong value of a scalar.
MIN_ECHOED_ARRAY_LENGTH = 3
# The numbers that are tested one by one before a search uses arrays.
_SCALAR_SEARCH_LENGTH = 16
_CONVERTED = PERCENT | AFTER_DASH


class NumberPairs:
    """Tests on the reference's number at index `i` and the port's at index `k`."""

    def __init__(self, expected: Tokens, actual: Tokens, expectations: Expectations) -> None:
        self.expected, self.actual, self.expectations = expected, actual, expectations
        self.layout = ArrayLayout(actual)
        self.max_errors: list[float] = expectations.max_errors.tolist()
        self.get_expected_context = lru_cache(1024)(partial(build_context, expected))
        self.get_actual_context = lru_cache(1024)(partial(build_context, actual))

    def convert_value(self, i: int, k: int) -> tuple[float, float]:
        """Return the port's number in the reference's scale and sign, and the error of printing."""
        expected, actual = self.expected, self.actual
        value, unit = actual.values[k], actual.units[k]
        flags, actual_flags = expected.flags[i], actual.flags[k]
        if (differing := flags ^ actual_flags) & _CONVERTED:
            factors = [1.0]
            if differing & PERCENT:
                factors.append(100.0 if flags & PERCENT else 0.01)
            if differing & AFTER_DASH:
                factors = [-1.0] if differing & (AFTER_PLUS | NEGATIVE_TERM) else factors
            factor = min(factors, key=lambda factor: abs(value * factor - expected.values[i]))
            value, unit = value * factor, unit * abs(factor)
        return value, HALF_UNIT * max(unit, expected.units[i])

    def is_equal(self, i: int, k: int) -> bool:
        expected = self.expected.values[i]
        if expected == self.actual.values[k] and not (
            self.expected.flags[i] | self.actual.flags[k]
        ):
            return True
        value, resolution = self.convert_value(i, k)
        max_error = self.max_errors[i]
        if self.expectations.has_unstable_sign[i]:
            value, expected = abs(value), abs(expected)
        return (
            abs(value - expected) <= resolution + max_error
            or value == expected
            or max_error == math.inf
            or (math.isnan(value) and math.isnan(expected))
        )

    @cached_property
    def _actual_arrays(self) -> tuple[Array, Array, Array]:
        actual = self.actual
        return np.abs(actual.values), np.array(actual.units), np.array(actual.flags) & PERCENT

    def find_equal(self, i: int, start: int) -> int | None:
        """Return the first index from `start` with an equal number, in time linear in the gap."""
        end = min(start + _SCALAR_SEARCH_LENGTH, len(self.actual))
        candidates: range | list[int] = range(start, end)
        while start < end:
            for k in candidates:
                if self.is_equal(i, k):
                    return k
            start, end = end, min(end + 8 * (end - start), len(self.actual))
            magnitudes, units, percents = (array[start:end] for array in self._actual_arrays)
            with np.errstate(invalid="ignore"):
                errors = np.abs(magnitudes - abs(self.expected.values[i]))
            is_far = errors > units + self.expected.units[i] + self.max_errors[i]
            is_far &= percents == self.expected.flags[i] & PERCENT
            candidates = (start + np.flatnonzero(~is_far)).tolist()
        return None

    def measure_similarity(self, i: int, k: int) -> float:
        return measure_similarity(self.get_expected_context(i), self.get_actual_context(k))

    def has_same_label(self, i: int, k: int) -> bool:
        label = self.get_expected_context(i).label
        return bool(label) and label == self.get_actual_context(k).label

    def has_unrelated_words(self, i: int, k: int) -> bool:
        """Return whether both have a label, and the labels have no word in common."""
        labels = self.get_expected_context(i).label, self.get_actual_context(k).label
        return all(labels) and labels[0].isdisjoint(labels[1])

    def could_be_counterpart(self, i: int, k: int) -> bool:
        """Return whether the port's number could be a wrong value of the reference's."""
        flags = self.actual.flags[k]
        if flags & INCIDENTAL or self._is_array_for_scalar(i, k):
            return False
        is_count = self.actual.get_spelling(k).isdigit() and self.expected.values[i] % 1 > 0
        return not (flags & OPTIONAL or is_count) or self.has_same_label(i, k)

    def _is_array_for_scalar(self, i: int, k: int) -> bool:
        """Return whether the port's `k` is an entry of an array, and `i` an unrelated scalar."""
        start, expected = self.layout.array_starts[k], self.expected
        last_index = start + MIN_ECHOED_ARRAY_LENGTH - 1
        return (
            0 <= start < last_index < len(self.actual)
            and self.layout.is_same_array(start, last_index)
            and len(expected.get_siblings(i)) == 1
            and self.expected_execution_counts[expected.get_chunk(i).location] == 1
            and self.has_unrelated_words(i, start)
        )

    def is_distinctive(self, i: int, k: int) -> bool:
        """Return whether the equal numbers of one execution from `i` and `k` exclude chance."""
        digit_count = 0
        end = min(self.expected.get_siblings(i).stop, i + _SCALAR_SEARCH_LENGTH)
        for index, actual_index in zip(range(i, end), range(k, len(self.actual)), strict=False):
            if not self.is_equal(index, actual_index):
                break
            spellings = self.expected.get_spelling(index), self.actual.get_spelling(actual_index)
            if not self.expectations.is_omittable[index]:
                digit_count += min(map(_count_significant_digits, spellings))
            if digit_count >= MIN_DISTINCTIVE_DIGITS:
                return True
        return False

    def is_in_expected_array(self, i: int) -> bool:
        """Return whether the reference printed its number as an entry of an array."""
        expected = self.expected
        conversion_count = parse_literals(expected.get_chunk(i).literals).conversion_count
        return len(expected.get_siblings(i)) > max(conversion_count, 1) and (
            continues_list(expected, i) or continues_list(expected, i + 1)
        )

    def extends_array(self, i: int, k: int, extra_index: int) -> bool:
        """Return whether the port's `extra_index` is a further entry of the array that has `k`."""
        if self.expectations.has_unstable_length[i]:
            return False
        return self.layout.is_same_array(k, extra_index) or (
            abs(k - extra_index) == 1
            and len(self.actual.get_siblings(k)) > len(self.expected.get_siblings(i))
            and self.layout.array_starts[k] == self.layout.array_starts[extra_index]
            and continues_list(self.actual, max(k, extra_index))
            and (self.is_in_expected_array(i) or self._joins_iterations(i, k))
        )

    def _joins_iterations(self, i: int, k: int) -> bool:
        """Return whether the port prints in one list what a loop prints one number at a time."""
        expected = self.expected
        return (
            len(expected.get_siblings(i)) == 1
            and 1
            < self.expected_execution_counts[expected.get_chunk(i).location]
            < len(self.actual.get_siblings(k))
            and self.actual_execution_counts[self.actual.get_chunk(k).location] == 1
        )

    def ends_parallel_iteration(self, i: int, k: int, next_index: int) -> bool:
        """Return whether a pair ends an iteration of two equally long loops, and one follows.

        The rest of the port's execution is then extra, and cannot stand for `next_index`.
        """
        expected = self.expected
        if (
            next_index == len(expected)
            or expected.chunk_indices[i] == expected.chunk_indices[next_index]
        ):
            return False
        location = expected.get_chunk(i).location
        return location == expected.get_chunk(next_index).location and (
            self.expected_execution_counts[location]
            == self.actual_execution_counts[self.actual.get_chunk(k).location]
        )

    @cached_property
    def expected_execution_counts(self) -> Counter[Location | None]:
        return Counter(chunk.location for chunk in self.expected.chunks)

    @cached_property
    def actual_execution_counts(self) -> Counter[Location | None]:
        return Counter(chunk.location for chunk in self.actual.chunks)


def _count_significant_digits(spelling: str) -> int:
    mantissa = spelling.lower().partition("e")[0].replace(".", "").strip("-0")
    return len(mantissa) if mantissa.isdigit() else 1
