"""Derive the tolerances of each entry of a leaf from its measured moves.

The constants are those for functions, but a wide tolerance affects only its own entry.
"""

from typing import NamedTuple

import numpy as np

from octave_port.recording.effects.tolerances import EffectTolerances, LeafVariation
from octave_port.values.model import Array
from octave_port.verification.comparison import ULPS
from octave_port.verification.effects.tolerances.neighbours import (
    compute_neighbour_maximum,
    find_unstable_entries,
)
from octave_port.verification.effects.tolerances.variations import compute_magnitudes, fit_to_shape
from octave_port.verification.rounding.estimates import (
    INCONCLUSIVE_MARGIN,
    MAX_RESIDUAL,
    PASS_MARGIN,
    UNMEASURED_MARGIN,
    compute_residual_limit,
    compute_sum_errors,
    get_pass_ratio,
)
from octave_port.verification.rounding.port_noise import MAX_NORMWISE_ULPS
from octave_port.verification.tolerance.classification import (
    compute_cancellation_tolerances,
    compute_unmeasured_tolerances,
)

# However large the other numbers are, an unmeasured zero differs from a number past this.
MAX_ZERO_ERROR = 1e-9
# An entry takes the move of a neighbour up to this multiple of its own, so that a small accurate
# entry stays accurate beside a large or a noisy one.
MAX_NEIGHBOUR_GAIN = 1024
# A printed number crosses a boundary of its last digit by a move of up to this many resolutions.
MAX_LAST_DIGIT_MOVE = 4
# One pair of opposite runs has a single set of random errors.
MIN_INDEPENDENT_RUN_COUNT = 3


class EntryTolerances(NamedTuple):
    """The largest absolute errors that pass, and that are inconclusive."""

    passing: Array
    inconclusive: Array


def _get_zero_limit(leaf: Array) -> float:
    return MAX_RESIDUAL if leaf.real.dtype == np.float32 else MAX_ZERO_ERROR


def derive_unmeasured_tolerances(leaf: Array, is_per_entry: bool) -> Array:
    """Return the errors that pass in `leaf` with no measurement.

    With `is_per_entry` its entries are unrelated, so none sets the scale of another.
    """
    tolerances = compute_unmeasured_tolerances(leaf)
    if is_per_entry and leaf.dtype.kind != "i":
        return np.asarray(ULPS * float(np.finfo(leaf.dtype).eps) * compute_magnitudes(leaf))
    tolerances = np.where(leaf == 0, np.minimum(tolerances, _get_zero_limit(leaf)), tolerances)
    return np.where(np.isfinite(leaf), tolerances, 0)


def derive_entry_tolerances(
    leaf: Array, variation: LeafVariation, resolution: Array | float, measurement: EffectTolerances
) -> EntryTolerances:
    """Return the tolerances of `leaf`, which has `variation` among the leaves of `measurement`."""
    totals, magnitudes = measurement.totals, compute_magnitudes(leaf)
    moves = fit_to_shape(variation.moves, leaf.shape)
    # A label or a count that changes is no residual.
    is_discrete = (leaf == np.round(leaf)) & (moves >= 1) & (magnitudes < 2**53)
    # Such a move shows no more than that the value is near a boundary of its last digit.
    is_last_digit = (moves <= MAX_LAST_DIGIT_MOVE * resolution) & ~is_discrete
    digit_moves, moves = np.where(is_last_digit, moves, 0), np.where(is_last_digit, 0, moves)

    own = PASS_MARGIN * moves
    shared = np.minimum(compute_neighbour_maximum(own), MAX_NEIGHBOUR_GAIN * own)
    limits = get_pass_ratio(leaf) * magnitudes
    limits = np.where(
        is_discrete, limits, np.maximum(limits, compute_residual_limit(measurement.scale))
    )
    passing = np.where(own <= limits, np.minimum(shared, limits), 0)

    margin = INCONCLUSIVE_MARGIN ** (1 + (totals.completed_count < MIN_INDEPENDENT_RUN_COUNT))
    assumed = PASS_MARGIN * fit_to_shape(variation.assumed_moves, leaf.shape)
    inconclusive = np.maximum(margin * np.maximum(own, assumed), np.maximum(shared, digit_moves))
    if leaf.dtype.kind != "i":
        if totals.is_inexact:
            sum_errors = compute_sum_errors(leaf, totals.term_count)
            passing = np.maximum(passing, np.minimum(sum_errors, limits))
        inconclusive = np.maximum(inconclusive, _derive_port_tolerances(leaf, measurement.scale))
        if totals.skipped_count or not totals.completed_count:
            skipped = _derive_skipped_tolerances(leaf, measurement.scale)
            inconclusive = np.maximum(inconclusive, np.where(moves, 0, skipped))
    is_unstable = find_unstable_entries(leaf, moves)
    return EntryTolerances(passing, np.where(is_unstable, np.inf, inconclusive))


def _derive_port_tolerances(leaf: Array, scale: float) -> Array:
    """Return the errors that the port's own rounding may explain, in numbers of up to `scale`.

    They leave an entry 10 digits, unless it is zero: a residual can be exact on one side only.
    """
    scale *= MAX_NORMWISE_ULPS / ULPS
    eps = float(np.finfo(leaf.dtype).eps)
    cancellation = compute_cancellation_tolerances(leaf, scale)
    return np.where(
        leaf == 0, min(ULPS * eps * scale, _get_zero_limit(leaf)), np.nan_to_num(cancellation)
    )


def _derive_skipped_tolerances(leaf: Array, scale: float) -> Array:
    """Return the inconclusive errors of entries whose operations no run may have perturbed."""
    eps, magnitudes = float(np.finfo(leaf.dtype).eps), compute_magnitudes(leaf)
    residual = min(UNMEASURED_MARGIN * eps * scale, _get_zero_limit(leaf))
    # A number far below the last digit of 1 is a physical constant rather than a residual.
    may_be_residual = (magnitudes == 0) | (magnitudes > eps * min(scale, 1) / UNMEASURED_MARGIN)
    relative = UNMEASURED_MARGIN * ULPS * eps * magnitudes
    return np.maximum(relative, np.where(may_be_residual, residual, 0))
