"""Find the permutation that moves the items of a port nearest to those of its reference."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from octave_port.values.model import Array
from octave_port.verification.relaxations.signs import compute_phases

# The optimal assignment takes memory quadratic and time up to cubic in the number of items.
MAX_ASSIGNMENT_ITEMS = 500
# Its cost matrix takes one subtraction for each pair of items and feature: about 0.2 s for these.
MAX_ASSIGNMENT_OPERATIONS = 30_000_000


class Features(NamedTuple):
    """Finite numbers with one row for each item. With `is_signed`, a row's phase is free."""

    expected: Array
    actual: Array
    is_signed: bool = False


def find_permutation(blocks: Sequence[Features]) -> Array:
    """Return, for each expected item of `blocks`, the index of the actual item that matches it."""
    item_count = len(blocks[0].expected)
    feature_count = sum(block.expected.shape[1] for block in blocks)
    is_real_vector = feature_count == 1 and not any(map(np.iscomplexobj, blocks[0][:2]))
    if (
        is_real_vector
        or item_count > MAX_ASSIGNMENT_ITEMS
        or item_count**2 * feature_count > MAX_ASSIGNMENT_OPERATIONS
    ):
        return _match_sorted(blocks)
    from scipy.optimize import linear_sum_assignment

    costs = [
        sum(_measure_rows(block.expected[index], block.actual, block.is_signed) for block in blocks)
        for index in range(item_count)
    ]
    return np.asarray(linear_sum_assignment(np.array(costs))[1])


def measure_distance(blocks: Sequence[Features], permutation: Array) -> float:
    """Return the squared distance between the items of `blocks` that `permutation` pairs."""
    return sum(
        float(_measure_rows(block.expected, block.actual[permutation], block.is_signed).sum())
        for block in blocks
    )


def _measure_rows(expected: Array, actual: Array, is_signed: bool) -> Array:
    """Return the squared distance of each row of `actual` from `expected`, which broadcasts."""
    if is_signed:
        actual = actual * compute_phases((actual.conj() * expected).sum(axis=1, keepdims=True))
    return np.asarray((np.abs(actual - expected) ** 2).sum(axis=1))


def _match_sorted(blocks: Sequence[Features]) -> Array:
    """Pair the items by the rank of their projections on a fixed, generic direction.

    A lexicographic order would depend on rounding wherever the first features tie.
    """
    generator = np.random.default_rng(0)
    keys = np.zeros((2, len(blocks[0].expected)))
    for block in blocks:
        real_weights, imaginary_weights = generator.uniform(1, 2, (2, block.expected.shape[1]))
        for key, features in zip(keys, (block.expected, block.actual), strict=True):
            if block.is_signed:
                key += np.abs(features @ (real_weights + 1j * imaginary_weights))
            else:
                key += features.real @ real_weights + features.imag @ imaginary_weights
    expected_order, actual_order = np.argsort(keys, axis=1, kind="stable")
    permutation: Array = np.empty_like(actual_order)
    permutation[expected_order] = actual_order
    return permutation
