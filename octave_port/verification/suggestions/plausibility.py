"""Tell a difference of convention from a bug that the same clause would hide."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from octave_port.values.model import Array
from octave_port.values.traversal import IndexStep
from octave_port.verification.case_results import CaseResult
from octave_port.verification.comparison import align_shape, compute_magnitude
from octave_port.verification.diagnosis.evidence import Evidence
from octave_port.verification.diagnosis.symptoms.indices import is_in_index_range
from octave_port.verification.suggestions.proposals import is_index_data
from octave_port.verification.suggestions.screening import SCREENING_TOLERANCE, get_clause_name

# An output is sorted by design if it is in this fraction of the cases.
MIN_SORTED_FRACTION = 0.9
# Matching entries takes quadratic time, so a larger output is not matched.
MAX_MATCHED_ENTRIES = 200


def is_within_input_lengths(results: Sequence[CaseResult], name: str) -> bool:
    """Return whether the reference's output `name` could index an input in all `results`."""
    return all(
        is_in_index_range(Evidence(result), mismatch.expected)
        for result in results
        for mismatch in result.failures
        if isinstance(mismatch.expected, np.ndarray) and get_clause_name(mismatch.path) == name
    )


def find_index_arguments(
    results: Sequence[CaseResult], parameters: Sequence[str]
) -> dict[str, bool]:
    """Return the parameters that could be indices in `results`, and whether each is an array."""
    if not any(math.prod(getattr(v, "shape", ())) > 1 for r in results for v in r.case):
        return {}
    has_several_entries = {}
    for index, name in enumerate(parameters):
        arguments = [
            (result, np.asarray(value))
            for result in results
            for value in result.case[index : index + 1]
            if isinstance(value, np.ndarray | int | float)
        ]
        arrays = [array for _, array in arguments]
        if is_index_data(arrays) and all(
            array.all() and (array.size > 1 or _could_index(result, array))
            for result, array in arguments
        ):
            has_several_entries[name] = any(array.size > 1 for array in arrays)
    return has_several_entries


def _could_index(result: CaseResult, indices: Array) -> bool:
    """Return whether `indices` are within the size of an input or an output of `result`."""
    sizes = [leaf.size for leaf in result.expected.comparands if isinstance(leaf, np.ndarray)]
    return is_in_index_range(Evidence(result), indices) or indices.max() <= max(sizes, default=0)


def may_be_unordered(results: Sequence[CaseResult]) -> bool:
    """Return whether the differing outputs look like a set: cells, sorted, or ordered by value.

    A reversal or a shift of unsorted entries is the same for all outputs of one shape.
    """
    is_sorted: dict[tuple[str, int], list[bool]] = defaultdict(list)
    orders: dict[object, set[bytes]] = defaultdict(set)
    for result in results:
        for mismatch in result.failures:
            expected, actual = mismatch.expected, mismatch.actual
            if any(isinstance(step, IndexStep) for step in mismatch.path.steps):
                return True
            if isinstance(expected, np.ndarray) and isinstance(actual, np.ndarray):
                name = get_clause_name(mismatch.path)
                is_sorted[name, 0].append(_is_sorted(expected))
                is_sorted[name, 1].append(_is_sorted(actual))
                orders[name, expected.shape].update(_find_permutations(expected, actual))
    has_sorted_side = any(np.mean(flags) >= MIN_SORTED_FRACTION for flags in is_sorted.values())
    return has_sorted_side or any(len(variants) > 1 for variants in orders.values())


def _find_permutations(expected: Array, actual: Array) -> list[bytes]:
    """Return the index in `expected` of each entry of `actual`, or nothing if that is ambiguous."""
    aligned = align_shape(expected, actual)
    if aligned is None or expected.size > MAX_MATCHED_ENTRIES:
        return []
    tolerance = SCREENING_TOLERANCE * compute_magnitude(expected)
    is_match = np.isclose(aligned.reshape(-1, 1), expected.ravel(), rtol=0, atol=tolerance)
    return [is_match.tobytes()] if (is_match.sum(axis=1) == 1).all() else []


def _is_sorted(array: Array) -> bool:
    """Return whether a vector, or a matrix's diagonal, first row or first column, is monotonic."""
    if array.ndim == 2 and min(array.shape) > 1:
        is_diagonal = np.count_nonzero(array) == np.count_nonzero(array.diagonal())
        return any(map(_is_sorted, [array.diagonal()] if is_diagonal else [array[0], array[:, 0]]))
    keys = (np.real(array).ravel(), np.abs(array).ravel())
    return any((key[1:] >= key[:-1]).all() or (key[1:] <= key[:-1]).all() for key in keys)
