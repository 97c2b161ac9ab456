"""Classify the entries of one array of an effect, by what has been measured of the reference."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from octave_port.execution.effects.model import Effects
from octave_port.recording.effects.tolerances import (
    EffectTolerances,
    MeasurementLevel,
    VariationCause,
)
from octave_port.values.model import Array, Shape
from octave_port.verification.comparison import PATTERN_ERROR
from octave_port.verification.effects.findings import Status
from octave_port.verification.effects.tolerances.entry_tolerances import (
    EntryTolerances,
    derive_entry_tolerances,
    derive_unmeasured_tolerances,
)
from octave_port.verification.effects.tolerances.variations import (
    NO_VARIATION,
    compute_magnitudes,
    fit_to_shape,
    measure_distances,
    normalize_leaf,
)
from octave_port.verification.rounding.estimates import SINGULAR_WARNING_IDS, UNSTABLE_RATIO
from octave_port.verification.tolerance.classification import NEAR_OVERFLOW_MAGNITUDE

# The arrays of a run of the reference, by a key that is the same in a perturbed run.
Leaves: TypeAlias = Mapping[str, Array]

# An error is gross if it is past this multiple of the inconclusive tolerance of its entry.
MIN_GROSS_RATIO = 1e3
_REASONS = {
    VariationCause.NONE: None,
    VariationCause.ROUNDING: "rounding decides it",
    VariationCause.INVENTED_VALUE: "it depends on the clock or on a property of a figure",
    VariationCause.ENVIRONMENT: "it changes from one run of the reference to the next",
}


class Judgement(NamedTuple):
    # The `Status` of each entry: IDENTICAL, AGREES, NOT_COMPARED or DIFFERS.
    statuses: Array
    # Why entries are not compared, as a clause: "rounding decides it", "it depends on the clock".
    reason: str | None = None
    # Over the entries that are compared.
    relative_error: float = 0.0


class Judge:
    """Judges against the reference's `effects`, of which `tolerances` is the measurement.

    Without measurements, it accepts only an error in the last digits.
    """

    def __init__(
        self, effects: Effects | None = None, tolerances: EffectTolerances | None = None
    ) -> None:
        self._measurement = tolerances or EffectTolerances(MeasurementLevel.INVENTED_VALUES)
        self._leaves = self._measurement.leaves
        self._has_perturbed_runs = self._measurement.level >= MeasurementLevel.OPERATIONS
        self._is_singular = bool(effects and effects.outcome.warning in SINGULAR_WARNING_IDS)
        self._has_gross_error = False
        self._has_negated_entry = any(leaf.sign_flips.any() for leaf in self._leaves.values())
        # Whether an entry judged so far mismatches, and is not compared because of rounding.
        self.has_undecided_entry = False

    @property
    def has_gross_difference(self) -> bool:
        """Whether an entry judged so far has an error that a higher level would not explain.

        A further run may negate another eigenvector, and so change any number derived from it.
        """
        return self._has_gross_error and not self._has_negated_entry

    @property
    def may_raise(self) -> bool:
        """Whether rounding decides if the reference raises an error."""
        return self._measurement.totals.may_raise

    def judge_entries(
        self,
        key: str,
        expected: Array,
        actual: Array,
        resolution: Array | float = 0.0,
        *,
        is_per_entry: bool = False,
    ) -> Judgement:
        """Return the status of each entry of `actual`, which has the shape of `expected`.

        `expected` is the leaf `key`, or a leading part of it. `resolution` is a further error that
        passes, because a side printed few digits. With `is_per_entry` the entries are unrelated
        numbers, so the largest excuses no error in the others.
        """
        expected, actual = normalize_leaf(expected), normalize_leaf(actual)
        errors = measure_distances(expected, actual)
        causes = self._leaves.get(key, NO_VARIATION).causes
        causes = fit_to_shape(causes, expected.shape)
        with np.errstate(all="ignore"):
            passing = resolution + derive_unmeasured_tolerances(expected, is_per_entry)
            statuses = np.where(errors <= passing, Status.AGREES, Status.DIFFERS)
            statuses[errors == 0] = Status.IDENTICAL
            statuses[causes > 0] = Status.NOT_COMPARED
            is_suspect = statuses == Status.DIFFERS
            if self._has_perturbed_runs and is_suspect.any():
                measured = self._judge_suspects(key, expected, actual, resolution, is_suspect)
                statuses = np.where(is_suspect, measured, statuses)
                self.has_undecided_entry |= bool(
                    (is_suspect & (measured == Status.NOT_COMPARED)).any()
                )
            is_compared = statuses != Status.NOT_COMPARED
            # A residual that agrees has no digits of its own.
            is_residual = is_suspect & (statuses == Status.AGREES)
            is_residual &= errors > UNSTABLE_RATIO * compute_magnitudes(expected)
            relative_error = _measure_relative_error(expected, errors, is_compared & ~is_residual)
        if is_compared.all():
            return Judgement(statuses, None, relative_error)
        cause = VariationCause(max(int(causes.max()), VariationCause.ROUNDING))
        return Judgement(statuses, _REASONS[cause], relative_error)

    def _judge_suspects(
        self,
        key: str,
        expected: Array,
        actual: Array,
        resolution: Array | float,
        is_suspect: Array,
    ) -> Array:
        """Return the status of each entry by the perturbed runs. It holds where `is_suspect`."""
        errors, magnitudes = measure_distances(expected, actual), compute_magnitudes(expected)
        passing, inconclusive = self._derive_tolerances(key, expected, resolution)
        bounds = resolution + np.maximum(passing, inconclusive)
        is_inconclusive = errors <= bounds
        is_negated = measure_distances(-expected, actual) <= bounds
        is_inconclusive |= is_negated & self.get_sign_flips(key, expected.shape)
        is_inconclusive |= (errors == PATTERN_ERROR) & (magnitudes > NEAR_OVERFLOW_MAGNITUDE)
        # Another integer, or NaN, may be due to a tie that only more runs find.
        is_gross = errors > np.maximum(MIN_GROSS_RATIO * bounds, UNSTABLE_RATIO * magnitudes)
        is_gross &= (expected != np.round(expected)) & (errors < PATTERN_ERROR)
        is_different = is_suspect & ~is_inconclusive
        self._has_gross_error |= bool((is_gross & is_different).any())
        self._has_negated_entry |= bool((is_negated & is_different).any())
        statuses = np.where(is_inconclusive, Status.NOT_COMPARED, Status.DIFFERS)
        return np.where(errors <= resolution + passing, Status.AGREES, statuses)

    def _derive_tolerances(
        self, key: str, expected: Array, resolution: Array | float
    ) -> EntryTolerances:
        variation = self._leaves.get(key, NO_VARIATION)
        passing, inconclusive = derive_entry_tolerances(
            expected, variation, resolution, self._measurement
        )
        if self._is_singular or self._measurement.totals.has_saturated:
            inconclusive = np.where(np.isfinite(expected), inconclusive, np.inf)
        return EntryTolerances(passing, inconclusive)

    def compute_max_errors(
        self, key: str, expected: Array, *, is_per_entry: bool = False
    ) -> tuple[Array, Array]:
        """Return the largest error of each entry that does not differ, and which are arbitrary.

        An error of Inf accepts any value. Rounding or a clock decides an arbitrary entry.
        """
        expected, variation = normalize_leaf(expected), self._leaves.get(key, NO_VARIATION)
        with np.errstate(all="ignore"):
            max_errors = derive_unmeasured_tolerances(expected, is_per_entry)
            if self._has_perturbed_runs:
                max_errors = np.max([max_errors, *self._derive_tolerances(key, expected, 0)], 0)
        max_errors = np.where(fit_to_shape(variation.causes, expected.shape), np.inf, max_errors)
        is_noise = fit_to_shape(variation.moves, expected.shape) > compute_magnitudes(expected)
        return max_errors, np.asarray(is_noise | np.isinf(max_errors))

    def get_sign_flips(self, key: str, shape: Shape) -> Array:
        """Return a mask of the entries of the leaf `key` that a perturbed run negated."""
        return fit_to_shape(self._leaves.get(key, NO_VARIATION).sign_flips, shape)

    def describe_instability(self, key: str) -> str | None:
        """Return why another run may lack the leaf `key` or give it another shape, or None."""
        return _REASONS[self._leaves.get(key, NO_VARIATION).instability]

    def describe_variation(self, key: str) -> str | None:
        """Return why another run may change the leaf `key` in any way, or None. It is for text."""
        variation = self._leaves.get(key, NO_VARIATION)
        cause = max(variation.instability, int(variation.causes.max()), int(variation.moves.any()))
        return _REASONS[VariationCause(cause)]


def _measure_relative_error(expected: Array, errors: Array, is_compared: Array) -> float:
    """Return the largest of the compared `errors`, relative to the largest compared entry."""
    error = float(errors.max(initial=0, where=is_compared))
    if error in (0, PATTERN_ERROR):
        return error and np.inf
    return error / (float(compute_magnitudes(expected).max(initial=0, where=is_compared)) or 1)
