"""The properties of an array on which a function may rely without testing them."""

from collections.abc import Callable
from enum import Enum, auto

import numpy as np

from octave_port.values.model import Array

# A script may type its numbers with four digits, as in 0.7071.
_TOLERANCE = 2e-3
# The tests that factorise or multiply a matrix take cubic time, so a larger one only gets scaled.
MAX_FACTORED_LENGTH = 300


class Property(Enum):
    NONNEGATIVE = auto()
    NONPOSITIVE = auto()
    NONZERO = auto()
    AT_MOST_ONE = auto()
    # A scalar of at least 2. As a count, 1 is degenerate: `linspace(a, b, 1)` is `b`.
    PLURAL = auto()
    INCREASING = auto()
    DECREASING = auto()
    DISTINCT = auto()
    EVENLY_SPACED = auto()
    # It has every integer from its minimum to its maximum, as labels and permutations do.
    CONSECUTIVE = auto()
    UNIT_COLUMN_SUMS = auto()
    UNIT_ROW_SUMS = auto()
    UNIT_NORM = auto()
    SYMMETRIC = auto()
    SKEW_SYMMETRIC = auto()
    SEMIDEFINITE = auto()
    DIAGONALLY_DOMINANT = auto()
    # Its columns are orthonormal.
    ORTHOGONAL = auto()
    # A rotation and a translation, in homogeneous coordinates.
    RIGID = auto()


SIGN_PROPERTIES = frozenset(
    {Property.NONNEGATIVE, Property.NONPOSITIVE, Property.NONZERO, Property.AT_MOST_ONE}
)
ORDER_PROPERTIES = frozenset({Property.INCREASING, Property.DECREASING, Property.EVENLY_SPACED})


def is_vector(array: Array) -> bool:
    return array.size > 1 and array.size in array.shape


def is_square(array: Array) -> bool:
    return array.ndim == 2 and 1 < len(array) == array.shape[1]


def _is_close(left: Array, right: Array | float) -> bool:
    return bool(np.abs(left - right).max() <= _TOLERANCE * np.abs(right).max())


def _is_semidefinite(array: Array) -> bool:
    if not (_TESTS[Property.SYMMETRIC](array) and len(array) <= MAX_FACTORED_LENGTH):
        return False
    eigenvalues = np.linalg.eigvalsh(array)
    return bool(eigenvalues[0] >= -len(array) * np.finfo(float).eps * eigenvalues[-1])


def _is_orthogonal(array: Array) -> bool:
    is_tall = array.ndim == 2 and 1 < array.shape[1] <= len(array) <= MAX_FACTORED_LENGTH
    return is_tall and _is_close(array.conj().T @ array, np.eye(array.shape[1]))


def _is_rigid(array: Array) -> bool:
    has_last_row = array.shape in ((3, 3), (4, 4)) and (array[-1] == np.eye(len(array))[-1]).all()
    return bool(has_last_row) and _is_orthogonal(array[:-1, :-1])


def _has_unit_sums(array: Array, axis: int) -> bool:
    is_summed = array.ndim == 2 and array.shape[axis] > 1 and array.real.min() >= 0
    return is_summed and _is_close(array.sum(axis), 1.0)


def _is_consecutive(array: Array) -> bool:
    return array.size > 1 and bool((np.diff(np.unique(array)) == 1).all())


def _compute_steps(array: Array) -> Array:
    return np.diff(array.real.ravel())


_TESTS: dict[Property, Callable[[Array], object]] = {
    Property.NONNEGATIVE: lambda a: np.isrealobj(a) and a.min() >= 0,
    Property.NONPOSITIVE: lambda a: np.isrealobj(a) and a.max() <= 0 and a.any(),
    Property.NONZERO: lambda a: a.all(),
    Property.AT_MOST_ONE: lambda a: 0 < np.abs(a).max() <= 1,
    Property.PLURAL: lambda a: not a.ndim and a.real >= 2,
    Property.INCREASING: lambda a: is_vector(a) and np.ptp(a) and _compute_steps(a).min() >= 0,
    Property.DECREASING: lambda a: is_vector(a) and np.ptp(a) and _compute_steps(a).max() <= 0,
    Property.DISTINCT: lambda a: is_vector(a) and np.unique(a).size == a.size,
    Property.EVENLY_SPACED: lambda a: (
        is_vector(a)
        and a.size > 2
        and np.ptp(a)
        and _is_close(_compute_steps(a), _compute_steps(a)[0])
    ),
    Property.CONSECUTIVE: _is_consecutive,
    Property.UNIT_COLUMN_SUMS: lambda a: _has_unit_sums(a, 0),
    Property.UNIT_ROW_SUMS: lambda a: _has_unit_sums(a, 1),
    Property.UNIT_NORM: lambda a: is_vector(a) and _is_close(np.array(np.linalg.norm(a)), 1.0),
    Property.SYMMETRIC: lambda a: is_square(a) and a.any() and _is_close(a, a.conj().T),
    Property.SKEW_SYMMETRIC: lambda a: is_square(a) and a.any() and _is_close(a, -a.T),
    Property.SEMIDEFINITE: _is_semidefinite,
    Property.DIAGONALLY_DOMINANT: lambda a: (
        is_square(a) and a.any() and (2 * np.abs(np.diag(a)) >= np.abs(a).sum(1)).all()
    ),
    Property.ORTHOGONAL: _is_orthogonal,
    Property.RIGID: _is_rigid,
}


def detect_properties(array: Array) -> frozenset[Property]:
    """Return the properties of `array`, which is a nonempty, finite array of doubles."""
    return frozenset(name for name, has_property in _TESTS.items() if has_property(array))


def has_properties(array: Array, properties: frozenset[Property]) -> bool:
    """Return whether `array` is finite and has all of `properties`."""
    return bool(np.isfinite(array).all()) and all(_TESTS[name](array) for name in properties)
