"""Change one length of a case, in every array that has it."""

from collections.abc import Mapping

import numpy as np
from numpy.random import Generator

from octave_port.generation.captured.variations.arrays import Domain, LengthRole
from octave_port.generation.captured.variations.positions import (
    Position,
    get_numbers,
    list_positioned_leaves,
    map_positioned_leaves,
    replace_numbers,
)
from octave_port.generation.captured.variations.properties import has_properties
from octave_port.generation.kinds.leaves import Leaf
from octave_port.values.arguments import Case
from octave_port.values.model import Array, CharArray, SparseMatrix

# A shorter axis is likely to hold coordinates or a state, unless the reference reads its length.
MIN_RESIZED_LENGTH = 5
_MIN_NEW_LENGTH, _MAX_NEW_LENGTH = 3, 30
# A length that the reference reads may grow by this much.
_MAX_LENGTH_INCREASE = 8


def resize_axis(case: Case, domains: Mapping[Position, Domain], rng: Generator) -> Case:
    """Return `case` with every axis of one length resampled, and the integers that state it.

    The new length equals no other. It returns `case` itself if a property would be lost.
    """
    if not (new_lengths := _list_new_lengths(case, domains)):
        return case
    choices = np.array(sorted(new_lengths))
    old_length = int(rng.choice(choices, p=choices**2 / (choices**2).sum()))
    new_length = int(rng.choice(new_lengths[old_length]))
    coordinates: Array
    if new_length < old_length:
        stride = int(rng.integers(1, old_length // new_length + 1))
        first = rng.integers(old_length - stride * (new_length - 1))
        coordinates = first + stride * np.arange(new_length, dtype=float)
    else:
        coordinates = np.linspace(0, old_length - 1, new_length)
    # A small integer is next to a small length by coincidence.
    max_offset = int(old_length >= MIN_RESIZED_LENGTH)
    keeps_properties = True

    def resize_leaf(position: Position, leaf: Leaf) -> Leaf:
        nonlocal keeps_properties
        domain, numbers = domains.get(position), get_numbers(leaf)
        if isinstance(leaf, np.ndarray) and old_length in leaf.shape:
            is_real = bool(domain and not domain.is_integer and numbers is not None)
            array = _resample_array(leaf, old_length, coordinates, is_real)
            if domain and (numbers := get_numbers(array)) is not None:
                keeps_properties &= has_properties(numbers, domain.properties)
            return array
        if not (domain and domain.is_integer) or numbers is None or numbers.ndim:
            return leaf
        is_length = abs(numbers - old_length) <= max_offset
        return replace_numbers(leaf, numbers - old_length + new_length) if is_length else leaf

    resized = map_positioned_leaves(case, resize_leaf)
    return resized if keeps_properties else case


def _list_new_lengths(case: Case, domains: Mapping[Position, Domain]) -> dict[int, list[int]]:
    """Return, for each length in `case` that may change, the lengths that it may get."""
    lengths: set[int] = set()
    fixed: set[int] = set()
    ranks: set[int] = set()
    lengths_by_role: dict[LengthRole, set[int]] = {role: set() for role in LengthRole}
    for position, leaf in list_positioned_leaves(case):
        if isinstance(leaf, CharArray | SparseMatrix):
            fixed.update(leaf.shape)
        elif isinstance(leaf, np.ndarray):
            lengths.update(leaf.shape)
            ranks.add(min(leaf.shape, default=1))
            if position in domains:
                lengths_by_role[domains[position].length_role].update(leaf.shape)
    # Adjacent lengths, as of a matrix with and without a column of ones, depend on each other.
    fixed |= {n + offset for n in lengths - {1} for offset in (-1, 1)} | {0, 1}
    # Interpolation along the shorter axis of a matrix makes it rank-deficient.
    read = lengths_by_role[LengthRole.READ] - lengths_by_role[LengthRole.SUBSCRIPTED] - ranks
    unpacked = set().union(*(n for r, n in lengths_by_role.items() if r is not LengthRole.PACKED))
    new_lengths = {}
    for length in read | {n for n in unpacked if n >= MIN_RESIZED_LENGTH}:
        max_length = length + _MAX_LENGTH_INCREASE if length in read else length
        candidates = set(range(_MIN_NEW_LENGTH, min(max_length, _MAX_NEW_LENGTH) + 1)) - lengths
        if candidates and length not in fixed:
            new_lengths[length] = sorted(candidates)
    return new_lengths


def _resample_array(array: Array, length: int, coordinates: Array, is_real: bool) -> Array:
    """Return `array` at `coordinates` on each axis of `length`: interpolated if it `is_real`."""
    indices = np.round(coordinates).astype(int)
    is_interpolated = is_real and not np.array_equal(indices, coordinates)
    for axis in np.flatnonzero(np.array(array.shape) == length):
        if is_interpolated:
            array = np.apply_along_axis(
                lambda line: np.interp(coordinates, np.arange(length), line), axis, array
            ).astype(array.dtype)
        else:
            array = array.take(indices, axis)
    return array
