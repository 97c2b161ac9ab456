"""The differences between two outcomes, as data that every tolerance policy and report reads."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

import numpy as np

from octave_port.execution.calls import Outcome
from octave_port.values.comparands import (
    ABSENT_LEAF,
    IGNORED_LEAF,
    PYTHON_NONE,
    UNPAIRED_OUTPUT,
    Comparand,
    ExactLeaf,
    IncompatibleLeaf,
)
from octave_port.values.model import Array
from octave_port.values.traversal import FieldStep, ValuePath
from octave_port.verification.comparison import (
    STRUCTURE_ERROR,
    compute_base_tolerance,
    find_equal_entries,
    measure_error,
    measure_output_errors,
)


class MismatchKind(StrEnum):
    # One side is of a class that is not compared.
    CLASS = auto()
    # Another kind or size of container, text for numbers, or a field on one side only.
    TYPE = auto()
    SHAPE = auto()
    VALUE = auto()
    OUTPUT_COUNT = auto()
    # One side raised an error, timed out or crashed.
    ERROR = auto()


@dataclass(slots=True)
class Mismatch:
    """One leaf that is not equal on both sides. It may still be within a policy's tolerance."""

    path: ValuePath
    kind: MismatchKind
    # None where that side has no corresponding output.
    expected: Comparand | None
    actual: Comparand | None
    output_index: int
    # As `measure_error` returns it.
    absolute_error: float
    leaf_index: int

    @property
    def exceeds_base_tolerance(self) -> bool:
        """Return whether the error is above the base tolerance. A class mismatch has no error."""
        tolerance = 0.0 if self.expected is None else compute_base_tolerance(self.expected)
        return self.absolute_error > tolerance


def find_mismatches(
    expected: Outcome,
    actual: Outcome,
    paths: Sequence[ValuePath],
    *,
    allow_fewer_outputs: bool = False,
) -> list[Mismatch]:
    """Return a mismatch for each leaf of `expected`, at `paths`, that `actual` does not equal.

    Another number of outputs mismatches on all of them. With `allow_fewer_outputs`, those that
    `actual` has are compared, and only the others mismatch for being absent.
    """
    errors = measure_output_errors(expected, actual)
    paired_count = 0
    if len(actual.comparands) == len(expected.comparands):
        paired_count = len(actual.comparands)
    elif allow_fewer_outputs and len(actual.comparands) < len(expected.comparands):
        paired_count = len(actual.comparands)
        errors[:paired_count] = map(measure_error, expected.comparands, actual.comparands)
    mismatches = []
    output_index = -1
    has_compared_leaf = any(leaf is not IGNORED_LEAF for leaf in expected.comparands)
    for index, error in enumerate(errors):
        path = paths[index]
        output_index += not path.steps
        if error == 0:
            continue
        expected_leaf = expected.comparands[index] if expected.comparands else None
        actual_leaf = actual.comparands[index] if index < paired_count else None
        if actual_leaf is ABSENT_LEAF or (expected_leaf is IGNORED_LEAF and has_compared_leaf):
            continue
        if math.isnan(error):
            kind = MismatchKind.CLASS
            actual_leaf = PYTHON_NONE if actual_leaf is None else actual_leaf
        elif actual_leaf is None or actual_leaf is UNPAIRED_OUTPUT:
            has_returned = expected.status == actual.status == "returned"
            kind = MismatchKind.OUTPUT_COUNT if has_returned else MismatchKind.ERROR
            actual_leaf = None
        elif isinstance(actual_leaf, IncompatibleLeaf):
            kind = MismatchKind.TYPE
            if actual_leaf.extra_field is not None:
                path = path.add_step(FieldStep(actual_leaf.extra_field))
        elif error == STRUCTURE_ERROR and not isinstance(actual_leaf, ExactLeaf):
            kind = MismatchKind.SHAPE
        else:
            kind = MismatchKind.VALUE
        mismatches.append(
            Mismatch(path, kind, expected_leaf, actual_leaf, output_index, error, index)
        )
    return mismatches


def locate_largest_error(expected: Array, actual: Array) -> tuple[int, ...]:
    """Return the index at which two arrays of one shape differ most. One NaN counts as Inf."""
    with np.errstate(all="ignore"):
        errors = np.nan_to_num(np.abs(expected - actual), nan=np.inf)
        errors = np.where(find_equal_entries(expected, actual), 0, errors)
    return tuple(map(int, np.unravel_index(errors.argmax(), errors.shape)))
