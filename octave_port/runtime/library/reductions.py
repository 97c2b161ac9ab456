"""Octave's `sum`, `mean`, `var` and `std`, to the bit. `dim` counts from 1; results are 2-D."""

import numpy as np
from numpy.typing import ArrayLike

from octave_port.errors import InputError
from octave_port.runtime.core.arguments import (
    Matrix,
    convert_to_doubles,
    convert_to_matrix,
    convert_to_scalar,
)


@np.errstate(all="ignore")
def sum(x: ArrayLike, dim: ArrayLike | None = None) -> Matrix:
    """Return the sums along `dim`."""
    x, axis = resolve_reduction(x, dim)
    # Octave sums [] as an empty column, along any dimension.
    return sum_in_order(x.reshape(0, 1) if x.shape == (0, 0) else x, axis)


@np.errstate(all="ignore")
def mean(x: ArrayLike, dim: ArrayLike | None = None) -> Matrix:
    """Return the means along `dim`."""
    return compute_mean(*resolve_reduction(x, dim))


@np.errstate(all="ignore")
def var(x: ArrayLike, opt: ArrayLike | None = 0, dim: ArrayLike | None = None) -> Matrix:
    """Return the variances along `dim`, divided by m - 1, or by NumPy's m when `opt` is 1."""
    weight = (
        0.0
        if opt is None or convert_to_doubles(opt, "opt").size == 0
        else convert_to_scalar(opt, "opt")
    )
    if weight not in (0, 1):
        raise InputError(f"opt must be 0, 1 or empty, but is {weight}")
    x, axis = resolve_reduction(x, dim)
    deviations = x - compute_mean(x, axis)
    deviations *= deviations  # in place, since a second large array costs more than the sums
    return compute_variance(deviations, axis, weight)


def std(x: ArrayLike, opt: ArrayLike | None = 0, dim: ArrayLike | None = None) -> Matrix:
    """Return the square root of `var(x, opt, dim)`."""
    return np.sqrt(var(x, opt, dim))


def compute_mean(x: Matrix, axis: int) -> Matrix:
    """Return the means along the 0-based `axis`. The caller suppresses floating-point warnings."""
    return sum_in_order(x, axis) / _count_entries(x, axis)


def compute_variance(squares: Matrix, axis: int, weight: float) -> Matrix:
    """Return the variances from the squared deviations `squares`. `weight` is `var`'s `opt`."""
    m = _count_entries(squares, axis)
    return sum_in_order(squares, axis) / (m - 1 + weight if m > 1 else m)


def resolve_reduction(value: ArrayLike, dim: ArrayLike | None) -> tuple[Matrix, int]:
    """Return `value` as a matrix and the axis to reduce, by default the first not of length 1."""
    x = convert_to_matrix(value)
    if dim is None:
        return (x.reshape(0, 1), 0) if x.shape == (0, 0) else (x, int(len(x) == 1))
    number = convert_to_scalar(dim, "dim")
    if number < 1 or number % 1 != 0:
        raise InputError(f"dim must be a whole number above 0, but is {number}")
    return x, int(number) - 1


def _count_entries(x: Matrix, axis: int) -> int:
    return x.shape[axis] if axis < 2 else 1


def sum_in_order(x: Matrix, axis: int) -> Matrix:
    """Return the sums along `axis`, adding one entry after another from +0, as Octave does.

    NumPy regroups a sum, which changes its rounding. It cannot regroup a run of subtractions, and
    those round exactly as the additions would.
    """
    if axis >= 2:
        return x + 0.0
    negated: Matrix = np.subtract.reduce(x, axis, keepdims=True, initial=0.0)
    return 0.0 - negated
