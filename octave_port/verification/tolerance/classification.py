"""Give a case its status from what has been measured so far, with no further calls."""

import math
from typing import NamedTuple

import numpy as np

from octave_port.execution.calls import Outcome
from octave_port.recording.model import Depth, LeafTolerance
from octave_port.values.comparands import Comparand
from octave_port.values.model import Array
from octave_port.verification.case_results import CaseResult, CaseStatus
from octave_port.verification.comparison import (
    PATTERN_ERROR,
    ULPS,
    compute_base_tolerance,
    compute_magnitude,
    has_static_defect,
    measure_entry_errors,
)
from octave_port.verification.leaves.alignment import FlatOutcome
from octave_port.verification.mismatches import Mismatch, MismatchKind
from octave_port.verification.rounding.estimates import compute_case_scale

# An entry passes unmeasured if it keeps this share of its digits, 10 in double precision, and is
# within the base tolerance of its leaf.
MIN_DIGIT_FRACTION = 2 / 3
# Past this magnitude, whether a product overflows depends on the order of operations.
NEAR_OVERFLOW_MAGNITUDE = 1e150
_NO_TOLERANCE = LeafTolerance()


class _LeafStatus(NamedTuple):
    status: CaseStatus
    relative_error: float
    small_entry: tuple[int, ...] | None = None


def apply_measurements(result: CaseResult) -> None:
    """Classify `result` by what has been measured of its observation and of the candidate."""
    actual, rounding = result.actual, result.observation.rounding
    result.status, result.leaf_index, result.small_entry = CaseStatus.AGREES, 0, None
    result.relative_error = actual.accepted_error if isinstance(actual, FlatOutcome) else 0.0
    failures, statuses = [], set()
    for mismatch in result.mismatches:
        index = mismatch.leaf_index
        status, relative_error, small_entry = _classify_mismatch(result, mismatch)
        statuses.add(status)
        result.relative_error = max(result.relative_error, relative_error)
        if status is not CaseStatus.AGREES:
            failures.append(mismatch)
        if status > result.status and status is not CaseStatus.UNCOMPARED:
            result.status, result.leaf_index, result.small_entry = status, index, small_entry
    result.failures = failures
    result.is_on_tie = bool(rounding and failures and rounding.leaves[result.leaf_index].is_on_tie)
    result.status = max([result.status, *statuses])
    # An error in the computation of one output prevents the others too.
    may_raise = CaseStatus.INCONCLUSIVE in statuses or (rounding and rounding.may_raise)
    if actual.status == "error" and may_raise:
        result.status, result.leaf_index = CaseStatus.INCONCLUSIVE, 0
    is_defect = bool(failures) and has_static_defect(actual)
    if is_defect or actual.mutated_indices or actual.status in ("timeout", "crashed"):
        result.status = CaseStatus.DIFFERS


def _classify_mismatch(result: CaseResult, mismatch: Mismatch) -> _LeafStatus:
    """Return the status of the one leaf that `mismatch` describes."""
    if mismatch.kind is MismatchKind.CLASS:
        return _LeafStatus(CaseStatus.UNCOMPARED, 0.0)
    expected, error = mismatch.expected, mismatch.absolute_error
    rounding = result.observation.rounding
    tolerance = rounding.leaves[mismatch.leaf_index] if rounding else _NO_TOLERANCE
    relative_error = math.inf
    if expected is not None and error < PATTERN_ERROR:
        relative_error = error / (compute_magnitude(expected) or 1)
    errors = measure_entry_errors(expected, mismatch.actual)
    may_overflow = error == PATTERN_ERROR and _may_overflow(expected, result.actual)
    if errors is None or not isinstance(expected, np.ndarray):
        is_inconclusive = may_overflow or error <= tolerance.inconclusive_tolerance
        status = CaseStatus.INCONCLUSIVE if is_inconclusive else CaseStatus.SUSPECT
        return _LeafStatus(status, relative_error)
    port = (result.port_tolerances or {}).get(mismatch.leaf_index, _NO_TOLERANCE)
    is_failing = errors > compute_unmeasured_tolerances(expected)
    if rounding:
        is_failing &= errors > np.maximum(tolerance.pass_tolerance, port.pass_tolerance)
    if not is_failing.any():
        return _LeafStatus(CaseStatus.AGREES, relative_error)
    is_failing &= errors > np.maximum(tolerance.inconclusive_tolerance, port.inconclusive_tolerance)
    if may_overflow:
        is_failing &= errors < PATTERN_ERROR
    if rounding and rounding.depth >= Depth.OPERATIONS:
        case_scale = compute_case_scale(result.case, result.expected)
        is_failing &= errors > compute_cancellation_tolerances(expected, case_scale)
    if not is_failing.any():
        return _LeafStatus(CaseStatus.INCONCLUSIVE, relative_error)
    index = np.unravel_index(np.where(is_failing, errors, 0).argmax(), errors.shape)
    if errors[index] == error and mismatch.exceeds_base_tolerance:
        return _LeafStatus(CaseStatus.SUSPECT, relative_error)
    relative_error = float(errors[index]) / (float(abs(expected[index])) or 1)
    return _LeafStatus(CaseStatus.SUSPECT, relative_error, tuple(map(int, index)))


def _may_overflow(expected: Comparand | None, actual: Outcome) -> bool:
    """Return whether `expected` is so large that an overflow in `actual` is no evidence."""
    if not isinstance(expected, np.ndarray):
        return False
    both_overflow = actual.error_kind == "OverflowError" and bool(np.isinf(expected).any())
    return both_overflow or compute_magnitude(expected) > NEAR_OVERFLOW_MAGNITUDE


def compute_cancellation_tolerances(expected: Array, scale: float) -> Array | float:
    """Return the errors that are in the last digits of `scale`, and leave enough digits.

    A port has those if it subtracts from a constant, as `1 - cdf` does in the middle of its range.
    """
    if expected.dtype.kind == "i":
        return 0.0
    eps = float(np.finfo(expected.dtype).eps)
    limit = ULPS * eps * scale
    return np.asarray(np.fmin(eps**MIN_DIGIT_FRACTION * np.abs(expected), limit))


def compute_unmeasured_tolerances(expected: Array) -> Array | float:
    """Return the error that passes in each entry of `expected` with no measurement."""
    if expected.dtype.kind == "i":
        return 0.0
    limits, base_tolerance = np.finfo(expected.dtype), compute_base_tolerance(expected)
    # Below this, underflow takes an entry's digits.
    underflow_error = float(limits.smallest_normal / limits.eps)
    if expected.size == 1:
        return max(base_tolerance, underflow_error)
    # A zero has no digits of its own, so only its leaf sets the scale.
    entry_tolerances = np.where(expected, limits.eps**MIN_DIGIT_FRACTION * np.abs(expected), np.inf)
    return np.fmax(np.fmin(entry_tolerances, base_tolerance), underflow_error)
