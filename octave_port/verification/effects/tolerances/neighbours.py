"""Correct the moves of single entries by those of their neighbours.

A few runs can leave one noisy entry among thousands almost where it was.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from octave_port.recording.effects.tolerances import LeafVariation
from octave_port.values.model import Array
from octave_port.verification.effects.tolerances.variations import (
    compact_array,
    compute_magnitudes,
    normalize_leaf,
)
from octave_port.verification.rounding.estimates import MAX_RESIDUAL, PASS_MARGIN, UNSTABLE_RATIO

# The entries on each side, along each axis, that are neighbours.
RADIUS = 2
# A stretch is erratic if at least this many of its entries, and this fraction, are unstable.
MIN_ERRATIC_COUNT, MIN_ERRATIC_FRACTION = 2, 1 / 8
# An entry that has moved by less than this fraction of itself is accurate, even among noisy ones.
MAX_ACCURATE_RATIO = 1e-11


def find_unstable_entries(leaf: Array, moves: Array) -> Array:
    """Return the mask of the entries that could have any value. A small residual is not one."""
    limits = np.maximum(UNSTABLE_RATIO * compute_magnitudes(leaf), MAX_RESIDUAL)
    return np.asarray(moves > limits / PASS_MARGIN)


def assume_moves(
    variations: dict[str, LeafVariation], leaves: Mapping[str, Array], *, is_sampled: bool
) -> None:
    """Set `assumed_moves` in `variations`, which are those of `leaves`."""
    for key, variation in variations.items():
        if variation.moves.ndim:
            with np.errstate(all="ignore"):
                assumed = _derive_assumed_moves(
                    normalize_leaf(leaves[key]), variation.moves, is_sampled
                )
            variations[key] = replace(variation, assumed_moves=compact_array(assumed))


def _derive_assumed_moves(leaf: Array, moves: Array, is_sampled: bool) -> Array:
    """Return the move that each entry might have had, where that is past its own, and else 0."""
    magnitudes = compute_magnitudes(leaf)
    is_accurate = moves <= MAX_ACCURATE_RATIO * magnitudes
    is_unstable = find_unstable_entries(leaf, moves)
    noise = np.where(is_accurate | is_unstable | _find_last_digit_moves(leaf, moves), 0, moves)
    # Noise can round to the same value in every run, often to 0.
    assumed = compute_neighbour_maximum(noise)
    assumed[magnitudes > assumed] = 0
    if is_sampled:
        is_skipped = (moves == 0) & ((leaf == 0) | (leaf != np.round(leaf)))
        assumed = np.where(is_skipped, _fill_from_nearest(noise), assumed)
    assumed[_find_erratic_entries(is_unstable) & ~(is_accurate & (moves > 0))] = np.inf
    return np.where((assumed > moves) | (np.isinf(assumed) & ~is_unstable), assumed, 0)


def _find_last_digit_moves(leaf: Array, moves: Array) -> Array:
    """Return the mask of the entries that are rounded to the decimal place of their move."""
    units = compute_magnitudes(leaf) / 10 ** np.floor(np.log10(moves))
    return np.asarray((units >= 1) & (units < 1e8) & (np.abs(units - np.round(units)) < 1e-6))


def _list_axes(array: Array) -> list[int]:
    return [axis for axis, length in enumerate(array.shape) if length > 1]


def compute_neighbour_maximum(values: Array) -> Array:
    """Return the largest of each entry and its neighbours."""
    largest = np.array(values)
    for axis in _list_axes(values):
        source, target = np.moveaxis(values, axis, 0), np.moveaxis(largest, axis, 0)
        for offset in range(1, RADIUS + 1):
            np.maximum(target[offset:], source[:-offset], out=target[offset:])
            np.maximum(target[:-offset], source[offset:], out=target[:-offset])
    return largest


def _find_nearest_indices(mask: Array) -> tuple[Array, Array]:
    """Return the last index of `mask` up to each entry, and the first from it, on the last axis.

    Without one, they are -1 and the length of that axis.
    """
    length = mask.shape[-1]
    indices = np.arange(length)
    before = np.maximum.accumulate(np.where(mask, indices, -1), axis=-1)
    after = np.minimum.accumulate(np.where(mask, indices, length)[..., ::-1], axis=-1)
    return before, after[..., ::-1]


def _fill_from_nearest(moves: Array) -> Array:
    """Return `moves` with each zero replaced by the nearest moves on either side of it."""
    filled = moves
    for axis in _list_axes(moves):
        lines = np.moveaxis(moves, axis, -1)
        for indices in _find_nearest_indices(lines > 0):
            nearest = np.take_along_axis(lines, indices.clip(0, lines.shape[-1] - 1), -1)
            filled = np.maximum(filled, np.moveaxis(nearest, -1, axis))
    return filled


def _find_erratic_entries(is_unstable: Array) -> Array:
    """Return the mask of the entries among unstable ones, as after the onset of chaos.

    A stretch extends past its last unstable entry by twice its longest gap.
    """
    is_erratic = is_unstable.copy()
    for axis in _list_axes(is_unstable) if is_unstable.any() else ():
        lines = np.moveaxis(is_unstable, axis, -1)
        length = lines.shape[-1]
        before, after = _find_nearest_indices(lines)
        first, last = after[..., :1], before[..., -1:]
        counts = lines.sum(axis=-1, keepdims=True)
        is_dense = counts >= np.maximum(MIN_ERRATIC_COUNT, MIN_ERRATIC_FRACTION * (last - first))
        gaps = np.where((before >= 0) & (after < length) & ~lines, after - before, 0)
        ends = last + 2 * gaps.max(axis=-1, keepdims=True)
        is_inside = is_dense & (before >= 0) & (np.arange(length) <= ends)
        is_erratic |= np.moveaxis(is_inside, -1, axis)
    return is_erratic
