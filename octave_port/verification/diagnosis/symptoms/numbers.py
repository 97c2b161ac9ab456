"""Symptoms in the values of outputs that have the expected shape."""

import math
from collections.abc import Callable

import numpy as np

from octave_port.values.model import Array
from octave_port.verification.comparison import compute_magnitude
from octave_port.verification.diagnosis.evidence import (
    HYPOTHESIS_TOLERANCE,
    MAX_SMALL_ERROR,
    ROUNDING_ERROR,
    Evidence,
    compute_relative_error,
    is_close,
    is_integer,
)

# A computation in float32, whose eps is 1.2e-7, stays below this relative error.
MAX_SINGLE_PRECISION_ERROR = 1e-4
# These leading entries are searched for an operand, which bounds the time.
MAX_SEARCHED_ENTRIES = 100
# The generator's exact distributions draw multiples of this.
EXACT_INPUT_STEP = 0.125
# Code commonly rounds to 0, 1 or 2 decimals.
ROUNDING_UNITS = (1, 0.1, 0.01)


def is_scaled_by(factor: float, evidence: Evidence) -> bool:
    return evidence.fits_every_output(lambda expected, actual: is_close(expected * factor, actual))


def find_scaling_length(
    compute_factor: Callable[[int], float], powers: tuple[float, ...], evidence: Evidence
) -> int:
    """Return the input length whose factor scales an output, or 0 if there is none.

    Every differing output has to be scaled by one of the `powers` of that factor. Integers that
    are off by 1 do not count: m - 1 for m has the ratio (m-1)/m, but nothing was divided.
    """
    if evidence.fits_every_entry(lambda e, a: is_integer(e) and (np.abs(e - a) == 1).all()):
        return 0
    for length in sorted(evidence.input_lengths):
        factor = compute_factor(length)
        outputs = evidence.differing_outputs
        if any(is_close(expected * factor, actual) for expected, actual in outputs) and (
            _is_scaled_by_any([factor**power for power in powers], evidence)
        ):
            return length
    return 0


def _is_scaled_by_any(factors: list[float], evidence: Evidence) -> bool:
    return evidence.fits_every_output(
        lambda expected, actual: any(is_close(expected * factor, actual) for factor in factors)
    )


def compute_ratio(evidence: Evidence) -> float:
    """Return actual over expected at the largest differing entry, or NaN if there is none."""
    for expected, actual in evidence.differing_entries:
        index = np.abs(expected).argmax()
        return float(actual[index] / expected[index])
    return math.nan


def has_exact_inputs(evidence: Evidence) -> bool:
    """Return whether all inputs are short binary fractions, on which ties occur."""
    return 0 < len(evidence.inputs) == len(evidence.result.case) and all(
        is_integer(np.nan_to_num(array / EXACT_INPUT_STEP)) for array in evidence.inputs
    )


def is_negated_logically(evidence: Evidence) -> bool:
    """Return whether it has 0 in place of 1, or the reverse."""
    return evidence.fits_every_entry(
        lambda expected, actual: (expected + actual == 1) & (expected * actual == 0)
    )


def rounds_half_to_even(evidence: Evidence) -> bool:
    """Return whether each differing entry is even, and one unit closer to 0 than expected."""

    def is_even_neighbour(unit: float, expected: Array, actual: Array) -> bool:
        steps = np.abs(actual) / unit
        is_even = np.allclose(2 * np.round(steps / 2), steps, rtol=ROUNDING_ERROR, atol=0)
        is_next = np.allclose(np.abs(expected) / unit, steps + 1, rtol=ROUNDING_ERROR, atol=0)
        return is_even and is_next and bool((expected * actual >= 0).all())

    return evidence.fits_every_entry(
        lambda *entries: any(is_even_neighbour(unit, *entries) for unit in ROUNDING_UNITS)
    )


def is_among_inputs(values: Array, evidence: Evidence) -> bool:
    """Return whether the magnitude of each of the leading `values` is that of an input's entry."""
    entries = np.abs(np.concatenate([np.empty(0), *(array.ravel() for array in evidence.inputs)]))
    leading = np.abs(values.ravel()[:MAX_SEARCHED_ENTRIES, None])
    return bool(np.isclose(leading, entries, rtol=HYPOTHESIS_TOLERANCE, atol=0).any(axis=1).all())


def has_input_at_midpoint(evidence: Evidence) -> bool:
    return evidence.fits_every_entry(
        lambda expected, actual: is_among_inputs((expected + actual) / 2, evidence)
    )


def has_opposite_signs(evidence: Evidence) -> bool:
    return evidence.fits_every_entry(lambda expected, actual: expected * actual < 0)


def differs_by_input(evidence: Evidence) -> bool:
    return evidence.fits_every_entry(
        lambda expected, actual: is_among_inputs(expected - actual, evidence)
    )


def is_truncated(evidence: Evidence) -> bool:
    return evidence.fits_every_output(lambda _, actual: is_integer(actual)) and (
        evidence.fits_every_entry(
            lambda expected, actual: (actual == np.trunc(expected)) | (actual == np.floor(expected))
        )
    )


def has_entries_one_too_low(evidence: Evidence) -> bool:
    return evidence.fits_every_entry(
        lambda expected, actual: is_integer(expected) and (expected - 1 == actual).all()
    )


def rounds_input_down(evidence: Evidence) -> bool:
    """Return whether each differing entry is the floor of an input, and its ceiling is expected."""
    real_inputs = (array.ravel() for array in evidence.inputs if array.dtype.kind == "f")
    entries = np.concatenate([np.empty(0), *real_inputs])
    floors = np.floor(entries[entries != np.floor(entries)])
    return has_entries_one_too_low(evidence) and evidence.fits_every_entry(
        lambda _, actual: np.isin(actual, floors)
    )


def has_single_precision(evidence: Evidence) -> bool:
    def is_rounded_to_single(expected: Array, actual: Array) -> object:
        max_error = MAX_SINGLE_PRECISION_ERROR * compute_magnitude(expected)
        is_single = actual.astype(np.float32) == actual
        return expected.dtype == float and is_single & (np.abs(expected - actual) < max_error)

    return evidence.fits_every_entry(is_rounded_to_single)


def has_small_error(evidence: Evidence) -> bool:
    errors = map(compute_relative_error, evidence.mismatches)
    return ROUNDING_ERROR < max(errors, default=0) < MAX_SMALL_ERROR


def has_nan_for_complex(evidence: Evidence) -> bool:
    return evidence.fits_every_output(
        lambda expected, actual: expected.dtype.kind == "c" and np.isnan(actual).any()
    )


def propagates_nan(evidence: Evidence) -> bool:
    return any(np.isnan(array).any() for array in evidence.inputs) and evidence.fits_every_output(
        lambda expected, actual: np.isnan(actual).sum() > np.isnan(expected).sum()
    )


def skips_nan_in_selection(evidence: Evidence) -> bool:
    """Return `propagates_nan`, where the reference returns entries of its inputs as `max` does."""
    return propagates_nan(evidence) and evidence.fits_every_output(
        lambda expected, _: is_among_inputs(expected[~np.isnan(expected)], evidence)
    )
