"""Crop an array, and simplify its entries."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from octave_port.generation.kinds.classes import combine_parts
from octave_port.values.model import Array

# The leading entries of an array that are simplified one by one.
MAX_SINGLE_ENTRIES = 40

Simplifier: TypeAlias = Callable[[Array], Array]


def simplify_parts(simplify: Simplifier, values: Array) -> Array:
    """Return `simplify(values)`, applied to each part if `values` are complex."""
    if values.dtype.kind == "c":
        return combine_parts(simplify(values.real), simplify(values.imag))
    return simplify(values)


def crop_array(array: Array, shape: tuple[int, ...], offset: int) -> Array:
    """Return the block of `shape` that starts at `offset` on each axis, or the last one for -1."""
    max_starts = [old - new for new, old in zip(shape, array.shape, strict=True)]
    if min(max_starts, default=0) < 0:
        return np.resize(array, shape)
    starts = [start if offset < 0 else min(offset, start) for start in max_starts]
    return array[tuple(slice(start, start + n) for start, n in zip(starts, shape, strict=True))]


def list_full_slice(size: int) -> list[slice]:
    return [slice(size)]


def list_partial_slices(size: int) -> list[slice]:
    """Return each half, all but the last or the first entry, and then single entries."""
    entries = [slice(index, index + 1) for index in range(min(size, MAX_SINGLE_ENTRIES))]
    if size <= 2:
        return entries
    return [slice(size // 2), slice(size // 2, size), slice(size - 1), slice(1, size), *entries]


def _round_to_one_digit(values: Array) -> Array:
    return np.array([float(f"{value:.0e}") for value in values.ravel()]).reshape(values.shape)


SIMPLIFIERS: tuple[Simplifier, ...] = (
    np.zeros_like,
    np.ones_like,
    np.sign,
    np.rint,
    np.abs,
    lambda values: np.rint(2 * values) / 2,
    lambda values: values - np.clip(np.trunc(values), -1, 1),
    lambda values: np.trunc(values / 2),
    lambda values: np.modf(values)[0],
    _round_to_one_digit,
)
