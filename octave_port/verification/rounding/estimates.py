"""Turn the outcomes of perturbed runs into a tolerance for each entry of each leaf."""

import math
import sys
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from octave_port.execution.calls import Outcome
from octave_port.recording.model import Depth, LeafTolerance, RoundingEstimate
from octave_port.values.arguments import Case
from octave_port.values.comparands import Comparand
from octave_port.values.model import Array
from octave_port.values.traversal import count_elements, list_numeric_arrays
from octave_port.verification.comparison import (
    PATTERN_ERROR,
    STRUCTURE_ERROR,
    compute_base_tolerance,
    compute_magnitude,
    is_finite,
    measure_entry_errors,
    measure_error,
)

# The size of each random error. Far above real rounding, so that a few runs are enough.
AMPLITUDE_ULPS = 32
INPUT_STEP = AMPLITUDE_ULPS * sys.float_info.epsilon
# The pass tolerance of an entry over its largest move in any run.
PASS_MARGIN = 4
# A pass tolerance is at most this fraction of the leaf's magnitude, in double and in single.
MAX_PASS_RATIO, MAX_SINGLE_PASS_RATIO = 1e-6, 1e-3
# Or this fraction of the case's largest number, so that a residual of about 1e-16 can pass.
MAX_RESIDUAL_RATIO = 1e-9
# But no more than this, or a huge input would let any result of ordinary size pass.
MAX_RESIDUAL = 1e-3
# A wider tolerance vouches for nothing, and its few runs can underestimate it by this factor.
INCONCLUSIVE_MARGIN = 16
# The same where only the inputs were perturbed.
UNMEASURED_MARGIN = 4096
# A leaf whose tolerance is past this fraction of its magnitude could have any value.
UNSTABLE_RATIO = 1e-3
# At a tie, opposite perturbations move an entry by amounts that differ by at least this factor.
MIN_JUMP_ASYMMETRY = 16
# A move past this many ulps of the case's largest number may be a jump, whatever its leaf's size.
MIN_JUMP_ULPS = 1024
SINGULAR_WARNING_IDS = ("Octave:singular-matrix", "Octave:nearly-singular-matrix")


def compute_case_scale(case: Case, expected: Outcome) -> float:
    """Return the largest magnitude in the inputs and outputs of a case, and at least 1."""
    inputs = (np.asarray(array, complex) for array in list_numeric_arrays(case))
    return max([1.0, *map(compute_magnitude, (*inputs, *expected.comparands))])


def compute_residual_limit(case_scale: float) -> float:
    """Return the largest tolerance that passes in a result that may be all rounding error."""
    return min(MAX_RESIDUAL_RATIO * case_scale, MAX_RESIDUAL)


def get_pass_ratio(leaf: Array) -> float:
    """Return the largest relative tolerance that passes in the precision of `leaf`."""
    return MAX_SINGLE_PASS_RATIO if leaf.real.dtype == np.float32 else MAX_PASS_RATIO


def compute_sum_errors(leaf: Array, term_count: int) -> Array:
    """Return the error of each entry if it is a sum of `term_count` like terms.

    Such a sum rounds the same way at each step, which random errors do not show.
    """
    ulps = np.finfo(leaf.dtype).eps * np.nan_to_num(np.abs(leaf), posinf=0)
    return np.asarray(term_count * ulps.astype(float))


class RoundingEstimator:
    """Makes the estimates of one case, from outcomes that are aligned to `centre`."""

    def __init__(self, case: Case, centre: Outcome) -> None:
        self._centre, self._scale = centre, compute_case_scale(case, centre)
        self._input_count = count_elements(case)

    def estimate_from_inputs(self, outcomes: Sequence[Outcome]) -> RoundingEstimate:
        """Return the estimate from runs on perturbed inputs, where a jump is a tie and no error."""
        returned = [outcome for outcome in outcomes if outcome.comparands]
        if not self._centre.comparands:
            return RoundingEstimate((LeafTolerance(is_on_tie=bool(returned)),), Depth.INPUTS)
        leaves = []
        for index, leaf in enumerate(self._centre.comparands):
            moves = [_measure_move(leaf, outcome.comparands[index]) for outcome in returned]
            is_on_tie = len(returned) < len(outcomes) or self._has_jump(leaf, moves)
            tolerance = self._derive_tolerance(leaf, [] if is_on_tie else moves)
            leaves.append(replace(tolerance, is_on_tie=is_on_tie))
        return RoundingEstimate(tuple(leaves), Depth.INPUTS)

    def estimate_from_operations(
        self, outcomes: Sequence[Outcome], depth: Depth, has_saturated: bool
    ) -> RoundingEstimate:
        """Return the estimate from runs with perturbed operations, where every move is rounding."""
        returned = [outcome for outcome in outcomes if outcome.comparands]
        if not self._centre.comparands:
            return RoundingEstimate(
                (LeafTolerance(0.0, STRUCTURE_ERROR if returned else 0),), depth
            )
        leaves, is_singular = [], self._centre.warning in SINGULAR_WARNING_IDS
        for index, leaf in enumerate(self._centre.comparands):
            moves = [_measure_move(leaf, outcome.comparands[index]) for outcome in returned]
            # A leaf that moves at all may depend on the solution of a singular system.
            is_arbitrary = is_singular and any(map(np.any, moves))
            if is_arbitrary or ((has_saturated or is_singular) and not is_finite(leaf)):
                moves.append(PATTERN_ERROR)
            leaves.append(self._derive_tolerance(leaf, moves))
        return RoundingEstimate(tuple(leaves), depth, any(map(is_rejection, outcomes)))

    def _has_jump(self, leaf: Comparand, moves: Sequence[Array | float]) -> bool:
        """Return whether `moves`, from opposite perturbations, show a discontinuity."""
        if any(isinstance(move, float) and move for move in moves):
            return True
        arrays = [move for move in moves if isinstance(move, np.ndarray)]
        if not (arrays and isinstance(leaf, np.ndarray)):
            return False
        larger, smaller = np.max(arrays, axis=0), np.min(arrays, axis=0)
        min_jump = self._compute_pass_limit(leaf, arrays) / PASS_MARGIN
        if min_jump:
            min_jump = min(min_jump, MIN_JUMP_ULPS * float(np.finfo(leaf.dtype).eps) * self._scale)
        is_smooth = larger / MIN_JUMP_ASYMMETRY <= smaller
        is_smooth &= larger <= UNSTABLE_RATIO * np.nan_to_num(np.abs(leaf), posinf=0)
        return bool(((larger > min_jump) & ~is_smooth).any())

    def _compute_pass_limit(self, leaf: Comparand, moves: Sequence[Array | float]) -> float:
        """Return the largest tolerance within which `leaf` still vouches for the port."""
        if not isinstance(leaf, np.ndarray) or leaf.dtype.kind == "i":
            return 0.0
        limit = get_pass_ratio(leaf) * compute_magnitude(leaf)
        # A label or a count that changes is no residual, however large the inputs are.
        is_discrete = all(np.all(move == np.round(move)) for move in moves)
        return limit if is_discrete else max(limit, compute_residual_limit(self._scale))

    def _derive_tolerance(self, leaf: Comparand, moves: Sequence[Array | float]) -> LeafTolerance:
        """Return the tolerance of `leaf`, given how far its entries moved in each run."""
        magnitude = compute_magnitude(leaf)
        # Another shape or text has one move for the entire leaf.
        bound = max((move for move in moves if isinstance(move, float)), default=0.0)
        if not (isinstance(leaf, np.ndarray) and leaf.size):
            return LeafTolerance(0.0, bound)
        arrays = [move for move in moves if isinstance(move, np.ndarray)]
        with np.errstate(over="ignore"):
            tolerances = PASS_MARGIN * np.max([np.zeros(leaf.shape), *arrays], axis=0)
        pass_limit = self._compute_pass_limit(leaf, arrays)
        if leaf.dtype.kind != "i":
            sum_errors = np.minimum(compute_sum_errors(leaf, self._input_count), pass_limit)
            tolerances = np.maximum(tolerances, sum_errors)
        largest = float(tolerances.max())
        is_wide = tolerances > pass_limit
        if is_wide.any():
            is_unstable = largest > UNSTABLE_RATIO * magnitude
            bound = max(bound, PATTERN_ERROR if is_unstable else INCONCLUSIVE_MARGIN * largest)
            tolerances[is_wide] = 0
        return LeafTolerance(round_up(tolerances), bound)


def _measure_move(leaf: Comparand, perturbed: Comparand) -> Array | float:
    """Return how far each entry of `leaf` moved, or one error if it has no such entries."""
    errors = measure_entry_errors(leaf, perturbed)
    if errors is not None and errors.size:
        return errors
    error = measure_error(leaf, perturbed)
    return 0.0 if math.isnan(error) else error


def is_rejection(outcome: Outcome) -> bool:
    """Return whether it raised, other than for an index or a size that noise made fractional."""
    is_fractional = outcome.error_kind == "Octave:bad-index" or "conversion of" in outcome.message
    return outcome.status == "error" and not is_fractional


def round_up(tolerances: Array) -> Array | float:
    """Return `tolerances` as powers of two, which compress well, and as one if all are equal."""
    rounded: Array = np.ldexp(np.sign(tolerances), np.frexp(tolerances)[1])
    return float(rounded.flat[0]) if (rounded == rounded.flat[0]).all() else rounded


def merge_estimates(first: RoundingEstimate, second: RoundingEstimate) -> RoundingEstimate:
    """Return the estimate from the runs of both."""
    leaves = tuple(
        LeafTolerance(
            _take_larger(one.pass_tolerance, other.pass_tolerance),
            max(one.inconclusive_tolerance, other.inconclusive_tolerance),
            one.is_on_tie or other.is_on_tie,
        )
        for one, other in zip(first.leaves, second.leaves, strict=True)
    )
    depth = max(first.depth, second.depth)
    return RoundingEstimate(leaves, depth, first.may_raise or second.may_raise)


def _take_larger(first: Array | float, second: Array | float) -> Array | float:
    larger = np.maximum(first, second)
    return larger if larger.ndim else float(larger)


def excuse_ties(estimate: RoundingEstimate) -> RoundingEstimate:
    """Return `estimate` with each leaf that is on a tie made inconclusive."""
    leaves = tuple(
        LeafTolerance(leaf.pass_tolerance, STRUCTURE_ERROR) if leaf.is_on_tie else leaf
        for leaf in estimate.leaves
    )
    return replace(estimate, leaves=leaves)


def widen_estimate(estimate: RoundingEstimate, centre: Outcome) -> RoundingEstimate:
    """Return an `estimate` from few runs, made inconclusive wherever more runs might widen it."""
    estimate, leaves = excuse_ties(estimate), []
    for tolerance, leaf in zip(estimate.leaves, centre.comparands or [None], strict=True):
        bound = tolerance.inconclusive_tolerance
        if leaf is not None and (centre.warning in SINGULAR_WARNING_IDS or not is_finite(leaf)):
            bound = max(bound, PATTERN_ERROR)
        elif leaf is not None:
            largest = max(float(np.max(tolerance.pass_tolerance)), compute_base_tolerance(leaf))
            bound = max(bound, min(UNMEASURED_MARGIN * largest, PATTERN_ERROR))
        leaves.append(LeafTolerance(tolerance.pass_tolerance, bound))
    return replace(estimate, leaves=tuple(leaves))
