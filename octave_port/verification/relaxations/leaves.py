"""The leaves that a clause covers, and the numeric views that the forms share."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from octave_port.spec.compare_model import Clause, Target
from octave_port.values.comparands import Comparand
from octave_port.values.model import Array
from octave_port.values.traversal import CallStep, FieldStep, IndexStep, ValuePath
from octave_port.verification.comparison import align_shape, compute_magnitude

# A computed unit vector is this close to norm 1, even in single precision. Data seldom is.
UNIT_NORM_TOLERANCE = 1e-5
# Scaled numbers are clipped to this, twice the largest of the reference, so no square overflows.
MAX_SCALED_MAGNITUDE = 2.0


class Leaf(NamedTuple):
    """The leaf at `position` of an outcome, which is `steps` below the name `target`."""

    position: int
    target: Target
    steps: tuple[FieldStep | IndexStep | CallStep, ...]


def group_leaves(clause: Clause, paths: Sequence[ValuePath]) -> list[list[Leaf]]:
    """Return the groups of `paths` that `clause` transforms jointly.

    Each element of a struct array is a group, if all the names omit its subscript.
    """
    groups: dict[tuple[IndexStep, ...], list[Leaf]] = defaultdict(list)
    for target in clause.targets:
        for position, path in enumerate(paths):
            if match := target.match_path(path):
                groups[match[0]].append(Leaf(position, target, path.steps[match[1] :]))
    if len({frozenset(leaf.target for leaf in group) for group in groups.values()}) > 1:
        return [[leaf for group in groups.values() for leaf in group]]
    return list(groups.values())


def align_matrices(expected: Comparand, actual: Comparand) -> tuple[Array, Array] | None:
    """Return both as 2-D arrays of one shape, or None if they are not numeric matrices of one."""
    if not (isinstance(expected, np.ndarray) and isinstance(actual, np.ndarray)):
        return None
    aligned = align_shape(expected, actual)
    if aligned is None or expected.ndim > 2:
        return None
    if expected.ndim < 2:
        return expected.reshape(-1, 1), aligned.reshape(-1, 1)
    return expected, aligned


def scale_pair(expected: Array, actual: Array, nan_value: float) -> tuple[Array, Array]:
    """Return finite doubles: both arrays over the magnitude of `expected`, `nan_value` for NaN."""
    magnitude = compute_magnitude(to_double(expected)) or 1.0

    def scale_part(part: Array) -> Array:
        scaled = np.clip(part / magnitude, -MAX_SCALED_MAGNITUDE, MAX_SCALED_MAGNITUDE)
        return np.where(np.isnan(part), nan_value, scaled)

    def scale_array(array: Array) -> Array:
        if array.dtype.kind == "c":
            return scale_part(array.real) + 1j * scale_part(array.imag)
        return scale_part(array)

    return scale_array(to_double(expected)), scale_array(to_double(actual))


def to_double(array: Array) -> Array:
    """Return `array` as float64, or as complex128 if it is complex."""
    return array.astype(np.result_type(array, float), copy=False)


def has_unit_columns(matrix: Array) -> bool:
    """Return whether every column of `matrix` has norm 1."""
    norms = np.linalg.norm(to_double(matrix), axis=0)
    return bool((np.abs(norms - 1) < UNIT_NORM_TOLERANCE).all())
