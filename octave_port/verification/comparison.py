"""Measure the error between two outputs, or between the outputs of two outcomes."""

import math
import re
import sys

import numpy as np

from octave_port.execution.calls import Outcome
from octave_port.values.comparands import Comparand, ExactLeaf, IncompatibleLeaf, is_python_none
from octave_port.values.model import Array, CharArray, Opaque

# Two errors above any between finite numbers. Rounding can explain the first: NaN or Inf at other
# indices, other last digits in text, or an arithmetic exception on one side. Only a tie can explain
# the second: another shape, any other text, or any other exception on one side.
PATTERN_ERROR = sys.float_info.max
STRUCTURE_ERROR = math.inf
# The units in the last place that a different order of the same operations can cost.
ULPS = 64
# Well above what a probe changes in a printed number, and below one unit of the 6 digits of %g.
MAX_PRINTED_RELATIVE_ERROR = 1e-7

_NUMBER = re.compile(rb"(\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)")
_ARITHMETIC_ERRORS = {"FloatingPointError", "LinAlgError", "OverflowError", "ZeroDivisionError"}
_UNDEFINED = r"'\w+' undefined|value on the right hand side|element number \d+ undefined"
# By Python exception: the message that Octave raises for the same defect, with which it agrees.
_MATCHING_OCTAVE_ERRORS = {
    "UnboundLocalError": _UNDEFINED,
    "RecursionError": r"max_(recursion|stack)_depth exceeded",
    "MemoryError": r"out of memory or dimension too large",
    # A Python number, unlike a 1 x 1 matrix, cannot be indexed.
    "TypeError": r"index \(.*\): |\w+\(.*\): (out of bound|subscripts must be)",
}
_OCTAVE_DEFECT = re.compile(rf"{_UNDEFINED}|\w+: function called with too many (in|out)puts")
_VALUE_DEPENDENT_DEFECTS = ("UnboundLocalError", "RecursionError", "MemoryError")


def align_shape(expected: Array, actual: Array) -> Array | None:
    """Return `actual` in the shape of `expected`, or None if its shape is not equivalent.

    A scalar or 1-D array is equivalent to a row or column, and an empty array to any other.
    """
    shape = actual.shape
    if shape == expected.shape:
        return actual
    while len(shape) > 2 and shape[-1] == 1:  # Octave drops trailing singleton dimensions
        shape = shape[:-1]
    is_vector = len(shape) < 2 and expected.ndim == 2 and 1 in expected.shape
    if actual.size == expected.size and (is_vector or shape == expected.shape or not actual.size):
        return actual.reshape(expected.shape)
    return None


def orient_vector(expected: Array, actual: Comparand) -> Comparand:
    """Return `actual` in the shape of `expected` if both are vectors of one length, else itself."""
    if isinstance(actual, Opaque) or actual.shape == expected.shape or actual.size != expected.size:
        return actual
    if all(array.size in (0, max(array.shape, default=1)) for array in (actual, expected)):
        return actual.reshape(expected.shape)
    return actual


def compute_magnitude(output: Comparand) -> float:
    """Return the largest finite absolute value in `output`, or 0 if it has none."""
    if isinstance(output, Opaque):
        return 0.0
    magnitudes = np.abs(output)
    largest = float(magnitudes.max(initial=0))
    if largest < math.inf:
        return largest
    return float(magnitudes[np.isfinite(magnitudes)].max(initial=0))


def is_finite(output: Comparand) -> bool:
    """Return whether `output` has no NaN or Inf."""
    return isinstance(output, Opaque) or bool(np.isfinite(output).all())


def has_finite_outputs(outcome: Outcome) -> bool:
    """Return whether no output of `outcome` has a NaN or Inf."""
    return all(map(is_finite, outcome.comparands))


def compute_ulp(expected: Comparand) -> float:
    """Return eps times the magnitude of `expected`, or 0 for a class that is exact."""
    if isinstance(expected, Opaque) or expected.dtype.kind in "biu":
        return 0.0
    return float(np.finfo(expected.dtype).eps) * compute_magnitude(expected)


def compute_base_tolerance(expected: Comparand) -> float:
    """Return the absolute tolerance for `expected` before any rounding is measured."""
    return ULPS * compute_ulp(expected)


def measure_error(expected: Comparand, actual: Comparand) -> float:
    """Return the largest absolute error, PATTERN_ERROR, STRUCTURE_ERROR, or NaN for an Opaque."""
    if isinstance(expected, Opaque) or isinstance(actual, Opaque):
        if isinstance(actual, IncompatibleLeaf):
            return STRUCTURE_ERROR
        if type(expected) is Opaque or type(actual) is Opaque:
            return math.nan
        if has_same_bits(expected, actual):
            return 0.0
        return PATTERN_ERROR if _differs_in_last_digits(expected, actual) else STRUCTURE_ERROR
    aligned = align_shape(expected, actual)
    if aligned is None:
        return STRUCTURE_ERROR
    with np.errstate(all="ignore"):
        errors = np.abs(expected - aligned)
        max_error = float(errors.max(initial=0))
        if max_error < PATTERN_ERROR:
            return max_error
        max_error = float(errors[~find_equal_entries(expected, aligned)].max(initial=0))
    return max_error if max_error < PATTERN_ERROR else PATTERN_ERROR


def measure_entry_errors(expected: Comparand | None, actual: Comparand | None) -> Array | None:
    """Return the absolute error of each entry, or None unless both are arrays of one shape.

    An entry that is NaN or Inf on one side only has PATTERN_ERROR.
    """
    if not (isinstance(expected, np.ndarray) and isinstance(actual, np.ndarray)):
        return None
    if (aligned := align_shape(expected, actual)) is None:
        return None
    with np.errstate(all="ignore"):
        errors = np.asarray(np.abs(expected - aligned), float)
    if errors.max(initial=0) < PATTERN_ERROR:
        return errors
    return np.where(find_equal_entries(expected, aligned), 0, np.fmin(errors, PATTERN_ERROR))


def _differs_in_last_digits(expected: Comparand, actual: Comparand) -> bool:
    """Return whether both are text, and differ only in printed numbers that are nearly equal."""
    first, second = (getattr(leaf, "value", None) for leaf in (expected, actual))
    if not (isinstance(first, CharArray) and isinstance(second, CharArray)):
        return False
    first_parts, second_parts = (_NUMBER.split(text.codes.tobytes()) for text in (first, second))
    if first.shape[:-1] != second.shape[:-1] or first_parts[::2] != second_parts[::2]:
        return False
    pairs = zip(first_parts[1::2], second_parts[1::2], strict=True)
    numbers = [(float(left), float(right)) for left, right in pairs if left != right]
    return bool(numbers) and all(
        left != right and math.isclose(left, right, rel_tol=MAX_PRINTED_RELATIVE_ERROR)
        for left, right in numbers
    )


def find_equal_entries(expected: Array, actual: Array) -> Array:
    """Return the mask of the entries that are equal, or NaN in both arrays."""
    return np.asarray((expected == actual) | (np.isnan(expected) & np.isnan(actual)))


def measure_output_errors(expected: Outcome, actual: Outcome) -> list[float]:
    """Return the error of each output of `expected`, or a single one if `expected` raised."""
    if expected.status != "returned":
        return [0.0 if _has_same_status(expected, actual) else STRUCTURE_ERROR]
    if len(actual.comparands) == len(expected.comparands):
        return list(map(measure_error, expected.comparands, actual.comparands))
    if any(map(is_python_none, actual.comparands)):
        return [math.nan] * len(expected.comparands)
    is_arithmetic = actual.error_kind in _ARITHMETIC_ERRORS or "math domain error" in actual.message
    return [PATTERN_ERROR if is_arithmetic else STRUCTURE_ERROR] * len(expected.comparands)


def has_static_defect(outcome: Outcome) -> bool:
    """Return whether it raised for a defect that no rounding explains, such as a wrong name."""
    return outcome.is_defect and outcome.error_kind not in _VALUE_DEPENDENT_DEFECTS


def _has_same_status(expected: Outcome, actual: Outcome) -> bool:
    """Return whether both returned, or both raised an error and `actual` rejects the input."""
    if expected.status != actual.status:
        return False
    if actual.is_defect:
        pattern = _MATCHING_OCTAVE_ERRORS.get(actual.error_kind)
        return bool(pattern and re.match(pattern, expected.message))
    if actual.error_kind.startswith("Octave:") and _OCTAVE_DEFECT.match(actual.message):
        return bool(_OCTAVE_DEFECT.match(expected.message))
    return True


def is_identical(expected: Outcome, actual: Outcome) -> bool:
    """Return whether every output has the same bits, or both calls rejected the input.

    Any NaN matches any NaN. 0 does not match -0.
    """
    return (
        _has_same_status(expected, actual)
        and len(expected.comparands) == len(actual.comparands)
        and all(map(has_same_bits, expected.comparands, actual.comparands))
    )


def has_same_bits(expected: Comparand, actual: Comparand) -> bool:
    """Return whether two leaves are equal bit for bit, in shapes that are equivalent."""
    if isinstance(expected, Opaque) or isinstance(actual, Opaque):
        return type(expected) is type(actual) is ExactLeaf and expected == actual
    aligned = align_shape(expected, actual)
    if aligned is None:
        return False
    if expected.dtype != aligned.dtype:
        common_dtype = np.result_type(expected, aligned, float)
        expected, aligned = expected.astype(common_dtype), aligned.astype(common_dtype)
    if expected.tobytes() == aligned.tobytes():
        return True
    is_nan = np.isnan(expected)
    return bool(
        is_nan.any()
        and (is_nan == np.isnan(aligned)).all()
        and expected[~is_nan].tobytes() == aligned[~is_nan].tobytes()
    )
