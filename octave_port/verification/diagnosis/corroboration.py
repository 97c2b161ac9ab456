"""Conditions on all the failures that fit a rule, which a coincidence would not meet."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from octave_port.values.model import Array
from octave_port.verification.diagnosis.evidence import (
    Evidence,
    is_close,
    is_integer,
    round_coarsely,
)
from octave_port.verification.diagnosis.symptoms import arrangement, indices, numbers

# A relation such as a ratio holds by chance for fewer distinct outputs than this.
MIN_DISTINCT_OUTPUTS = 4
# With this many distinct numbers that differ, even one failure excludes chance.
MIN_DISTINCT_NUMBERS = 8
# A factor from a shorter length, such as 1/2 or 3, is as likely to be a constant.
MIN_FIXED_LENGTH = 5
# A vector with fewer entries has hardly any other than its first and its last.
MIN_TELLING_LENGTH = 3
# The fraction of the failures that have to show the evidence that a rule depends on.
MIN_SUPPORTING_FRACTION = 0.9
# A property is no condition of failure if this fraction of the passes has it too.
MAX_MATCHING_PASS_FRACTION = 0.7
# The accepted probability that all failures have a property by chance, given its rate in passes.
MAX_CHANCE = 1e-3
# Signs also differ by these constants in `atan` for `atan2`, and where an integer wraps around.
_AMBIGUOUS_DIVISORS = (math.pi, 180, *(2**bits - k for bits in (8, 16, 32, 64) for k in (0, 1)))
# A number with at most this many significant bits is a float32 in any precision.
_SHORT_NUMBER_BITS = 16
# The leading entries of each output that count toward distinct numbers.
_MAX_COUNTED_ENTRIES = 20


class Support(NamedTuple):
    """The distinct failures that fit a rule, and distinct passes as a control."""

    failures: Sequence[Evidence]
    passes: Sequence[Evidence]


Condition: TypeAlias = Callable[[Support], bool]


def _count_distinct(arrays: Iterable[Array]) -> int:
    leading = (round_coarsely(array.ravel()[:_MAX_COUNTED_ENTRIES]) for array in arrays)
    return len({value for array in leading for value in array[np.isfinite(array)].tolist()})


def _list_entries(support: Support) -> list[tuple[Array, Array]]:
    return [pair for evidence in support.failures for pair in evidence.differing_entries]


def _is_usual(predicate: Callable[[Evidence], object], failures: Sequence[Evidence]) -> bool:
    return sum(map(bool, map(predicate, failures))) >= MIN_SUPPORTING_FRACTION * len(failures)


def has_varied_outputs(support: Support) -> bool:
    """Return whether the reference's differing outputs take enough distinct values."""
    return (
        len({evidence.expected_key for evidence in support.failures}) >= MIN_DISTINCT_OUTPUTS
        or _count_distinct(pair[0] for pair in _list_entries(support)) >= MIN_DISTINCT_NUMBERS
    )


def has_nonconstant_outputs(support: Support) -> bool:
    """Return whether the reference has two numbers at least, as labels of two classes do."""
    return _count_distinct(expected for expected, _ in _list_entries(support)) > 1


def has_varied_numbers(support: Support) -> bool:
    """Return `has_varied_outputs`, if both sides have more numbers than a mask or a constant."""
    outputs = [pair for evidence in support.failures for pair in evidence.differing_outputs]
    sides = zip(*(_list_entries(support) or outputs), strict=True)
    counts = list(map(_count_distinct, sides))
    return has_varied_outputs(support) and min(counts, default=0) >= MIN_DISTINCT_OUTPUTS


def has_fractions(support: Support) -> bool:
    """Return whether some output that differs is no integer, unlike a large count that is off."""
    outputs = (pair for evidence in support.failures for pair in evidence.differing_outputs)
    return not all(is_integer(array) for pair in outputs for array in pair)


def has_several_failures(support: Support) -> bool:
    return len(support.failures) >= MIN_DISTINCT_OUTPUTS


def has_telling_lengths(find_length: Callable[[Evidence], int], support: Support) -> bool:
    """Return whether the length that `find_length` takes from each failure is no constant."""
    lengths = set(map(find_length, support.failures))
    return len(lengths) > 1 or min(lengths) >= MIN_FIXED_LENGTH


def has_long_vectors(support: Support) -> bool:
    """Return whether enough failures have a vector whose other entries could have differed."""
    long_count = sum(
        any(expected.size >= MIN_TELLING_LENGTH for expected, _ in evidence.differing_outputs)
        for evidence in support.failures
    )
    return long_count >= max(MIN_DISTINCT_OUTPUTS, len(support.failures) / 3)


def has_grown_with_inputs(support: Support) -> bool:
    """Return whether vectors grew, or scalars grew to several shapes, unlike `corrcoef`'s 2 x 2."""
    outputs = [pair for evidence in support.failures for pair in evidence.differing_outputs]
    shapes = {actual.shape for _, actual in outputs}
    return len(shapes) > 1 or any(expected.size > 1 for expected, _ in outputs)


def is_rare_in_passes(predicate: Callable[[Evidence], object], support: Support) -> bool:
    """Return whether too few passes satisfy `predicate` for all failures to do so by chance."""
    rate = (sum(map(bool, map(predicate, support.passes))) + 1) / (len(support.passes) + 2)
    is_rare = bool(support.passes) and rate < MAX_MATCHING_PASS_FRACTION
    return is_rare and rate ** len(support.failures) < MAX_CHANCE


def passes_with_several_rows(support: Support) -> bool:
    """Return whether an argument is a row in every failure, and passes as a matrix."""

    def is_row(index: int, evidence: Evidence) -> bool:
        return index in arrangement.list_row_indices(evidence)

    def is_matrix(index: int, evidence: Evidence) -> bool:
        arguments = evidence.result.case[index : index + 1]
        return any(min(getattr(argument, "shape", ()), default=0) > 1 for argument in arguments)

    row_indices = set.intersection(
        *(set(arrangement.list_row_indices(e)) for e in support.failures)
    )
    return any(
        sum(is_matrix(index, evidence) for evidence in support.passes) >= MIN_DISTINCT_OUTPUTS
        and is_rare_in_passes(partial(is_row, index), support)
        for index in row_indices
    )


def reduces_along_columns(support: Support) -> bool:
    """Return whether matrices pass, or a row comes back unchanged. Else a `sum` may be missing."""

    def returns_input(evidence: Evidence) -> bool:
        outputs = (actual.ravel() for _, actual in evidence.differing_outputs)
        return any(is_close(array.ravel(), out) for out in outputs for array in evidence.inputs)

    shapes = (array.shape for evidence in support.passes for array in evidence.inputs)
    has_matrix_pass = any(len(shape) > 1 and shape[0] > 1 for shape in shapes)
    return has_matrix_pass or _is_usual(returns_input, support.failures)


def may_be_indices(support: Support) -> bool:
    return _is_usual(indices.has_outputs_in_index_range, support.failures)


def are_indices(support: Support) -> bool:
    """Return whether the outputs are in range, and are vectors or locate notable entries."""
    has_vectors = any(expected.size > 1 for expected, _ in _list_entries(support))
    with_arrays = [evidence for evidence in support.failures if evidence.input_lengths]
    return may_be_indices(support) and (
        has_vectors or bool(with_arrays and _is_usual(indices.selects_notable_entry, with_arrays))
    )


def has_equal_candidates(support: Support) -> bool:
    """Return whether both indices select equal items in enough failures to be no coincidence."""
    equal_count = sum(map(indices.indexes_equal_entries, support.failures))
    return equal_count >= max(MIN_DISTINCT_OUTPUTS, len(support.failures) / 4)


def has_only_equal_candidates(support: Support) -> bool:
    return _is_usual(indices.indexes_equal_entries, support.failures)


def has_rounded_halves(support: Support) -> bool:
    """Return whether inputs lie halfway, or the results are even too often for rounding down."""
    return has_varied_numbers(support) or _is_usual(numbers.has_input_at_midpoint, support.failures)


def differs_by_divisor(support: Support) -> bool:
    """Return whether the difference is always an input, or one constant that suits `mod`."""
    if _is_usual(numbers.differs_by_input, support.failures):
        return True
    errors = np.concatenate([np.abs(np.subtract(*pair)) for pair in _list_entries(support)])
    divisor = errors[:1]
    return (
        is_close(np.full_like(errors, divisor), errors)
        and any(is_close(np.round(divisor / unit) * unit, divisor) for unit in (1, 2 * math.pi))
        and not any(is_close(np.array([float(d)]), divisor) for d in _AMBIGUOUS_DIVISORS)
    )


def has_long_mantissas(support: Support) -> bool:
    """Return whether the candidate has numbers that would not be a float32 by chance."""
    actuals = (actual[actual != np.round(actual)] for _, actual in _list_entries(support))
    long_numbers = (a[np.ldexp(np.frexp(a)[0], _SHORT_NUMBER_BITS) % 1 != 0] for a in actuals)
    return _count_distinct(long_numbers) > 0
