"""Compare the leaves of another run of the reference with those of the original run."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from octave_port.recording.effects.tolerances import (
    EffectTolerances,
    LeafVariation,
    MeasurementLevel,
    VariationCause,
)
from octave_port.values.model import Array, Shape
from octave_port.verification.comparison import PATTERN_ERROR, measure_entry_errors
from octave_port.verification.rounding.estimates import UNSTABLE_RATIO, get_pass_ratio, round_up

NO_VARIATION = LeafVariation(np.array(0.0), np.array(0.0), np.array(False), np.array(0, np.uint8))


def normalize_leaf(leaf: Array) -> Array:
    """Return `leaf` in a dtype that can be subtracted: floating-point, or int64."""
    leaf = np.asarray(leaf)
    if leaf.dtype.kind in "fc":
        return leaf
    return leaf.astype(float if leaf.dtype == np.uint64 else np.int64, copy=False)


def compute_magnitudes(leaf: Array) -> Array:
    """Return the absolute value of each entry as a double, or 0 if it is not finite."""
    magnitudes = np.abs(leaf).astype(float)
    return np.where(magnitudes < np.inf, magnitudes, 0)


def find_accurate_entries(leaf: Array, variation: LeafVariation) -> Array:
    """Return a mask of the entries of `leaf` that neither rounding nor a clock decides."""
    is_stable = variation.moves <= UNSTABLE_RATIO * compute_magnitudes(leaf)
    return np.asarray(is_stable & (variation.causes == 0))


def omit_perturbed_runs(tolerances: EffectTolerances) -> EffectTolerances:
    """Return `tolerances` as they were before the first perturbed run."""
    leaves = {}
    for key, variation in tolerances.leaves.items():
        is_invented = variation.instability > VariationCause.ROUNDING
        if is_invented or variation.causes.any():
            instability = variation.instability if is_invented else VariationCause.NONE
            leaves[key] = replace(NO_VARIATION, causes=variation.causes, instability=instability)
    return EffectTolerances(MeasurementLevel.INVENTED_VALUES, leaves)


def measure_distances(expected: Array, actual: Array) -> Array:
    """Return the absolute error of each entry of `actual`, which has the shape of `expected`."""
    errors = measure_entry_errors(np.asarray(expected), np.asarray(actual))
    assert errors is not None, f"shape={actual.shape} is not {expected.shape}"
    return errors


def fit_to_shape(values: Array, shape: Shape) -> Array:
    """Return the entries of `values`, an array of a `LeafVariation`, for a part of `shape`.

    If that is not a leading part of the leaf, each of its entries gets the largest value.
    """
    if values.ndim and values.size == np.prod(shape):
        return values.reshape(shape, order="F")
    if values.ndim == len(shape) and all(np.greater_equal(values.shape, shape)):
        return np.asarray(values[tuple(map(slice, shape))])
    return np.broadcast_to(values.max(), shape)


def _overlay_leaf(leaf: Array, other: Array | None) -> tuple[Array, Array]:
    """Return `leaf` with the leading entries that `other` has, and the mask of those it lacks."""
    if other is not None and other.shape == leaf.shape:
        return normalize_leaf(other), np.zeros(leaf.shape, bool)
    is_missing = np.ones(leaf.shape, bool)
    if other is None or other.ndim != leaf.ndim:
        return leaf, is_missing
    other = normalize_leaf(other)
    overlaid = leaf.astype(np.result_type(leaf, other))
    common = tuple(map(slice, np.minimum(leaf.shape, other.shape)))
    overlaid[common], is_missing[common] = other[common], False
    return overlaid, is_missing


def compact_array(values: Array) -> Array:
    """Return `values`, or one of them as a 0-d array if all are equal."""
    first = values.flat[0] if values.size else values.dtype.type(0)
    return np.asarray(first if (values == first).all() else values)


def _measure_variation(
    leaf: Array, other: Array | None, cause: VariationCause, is_partial: bool
) -> LeafVariation:
    """Return how `other` differs from `leaf` in a run that changes `cause`."""
    is_reshaped = other is None or other.shape != leaf.shape
    variation = replace(NO_VARIATION, instability=cause) if is_reshaped else NO_VARIATION
    if is_partial:
        variation = NO_VARIATION
    overlaid, is_missing = _overlay_leaf(leaf, other)
    moves = np.where(is_missing & (not is_partial), np.inf, measure_distances(leaf, overlaid))
    if not moves.any():
        return variation
    if cause is not VariationCause.ROUNDING:
        return replace(variation, causes=compact_array(np.asarray((moves > 0) * np.uint8(cause))))
    with np.errstate(all="ignore"):
        # An eigenvector has either sign. The sign of a residual, 1 or -1, could also be 0.
        negated_moves = measure_distances(-leaf, overlaid)
        sign_flips = (negated_moves < get_pass_ratio(leaf) * moves) & (moves < PATTERN_ERROR)
        sign_flips = np.asarray(sign_flips & (leaf != np.round(leaf)))
        moves = np.asarray(round_up(np.where(sign_flips, negated_moves, moves)))
    moves = np.where(is_missing & (not is_partial), np.inf, moves)
    return replace(variation, moves=compact_array(moves), sign_flips=compact_array(sign_flips))


def _merge_variations(first: LeafVariation, second: LeafVariation) -> LeafVariation:
    return LeafVariation(
        np.asarray(np.maximum(first.moves, second.moves)),
        np.asarray(np.maximum(first.assumed_moves, second.assumed_moves)),
        np.asarray(first.sign_flips | second.sign_flips),
        np.asarray(np.maximum(first.causes, second.causes)),
        max(first.instability, second.instability),
    )


def add_variations(
    variations: dict[str, LeafVariation],
    leaves: Mapping[str, Array],
    other_leaves: Mapping[str, Array],
    cause: VariationCause,
    *,
    is_partial: bool = False,
) -> None:
    """Merge into `variations` the differences of `other_leaves` from the original `leaves`.

    With `is_partial` the other run ended early, so what it lacks is no evidence.
    """
    for key, leaf in leaves.items():
        variation = _measure_variation(
            normalize_leaf(leaf), other_leaves.get(key), cause, is_partial
        )
        if variation is not NO_VARIATION:
            variations[key] = _merge_variations(variations.get(key, NO_VARIATION), variation)
