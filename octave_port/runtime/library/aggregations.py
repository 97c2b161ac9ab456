"""Products, logical and cumulative reductions, differences and medians.

Like `sum`, each runs along the 1-based `dim`: by default down columns, but along a single row.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from octave_port.errors import InputError
from octave_port.runtime.core.values import as_matrix, double, resolve_axis
from octave_port.runtime.library import reductions


def _reduce_along(ufunc: np.ufunc, x: NDArray[Any], dim: ArrayLike | None) -> NDArray[Any]:
    """Return `x` reduced by `ufunc` along `dim`. Octave reduces `[]` as an empty column."""
    axis = resolve_axis(x, dim)
    if axis == 0 and x.shape == (0, 0):
        x = x.reshape(0, 1)
    result: NDArray[Any] = ufunc.reduce(x, axis, keepdims=True)
    return result


def prod(value: ArrayLike, dim: ArrayLike | None = None) -> NDArray[Any]:
    """Return the products along `dim`."""
    return _reduce_along(np.multiply, double(value), dim)


def any(value: ArrayLike, dim: ArrayLike | None = None) -> NDArray[Any]:
    """Return whether any entry along `dim` is nonzero. NaN does not count."""
    return _reduce_along(np.logical_or, np.abs(double(value)) > 0, dim)


def all(value: ArrayLike, dim: ArrayLike | None = None) -> NDArray[Any]:
    """Return whether every entry along `dim` is nonzero."""
    return _reduce_along(np.logical_and, as_matrix(value) != 0, dim)


def cumsum(value: ArrayLike, dim: ArrayLike | None = None) -> NDArray[Any]:
    """Return the cumulative sums along `dim`."""
    x = double(value)
    return x.cumsum(resolve_axis(x, dim))


def cumprod(value: ArrayLike, dim: ArrayLike | None = None) -> NDArray[Any]:
    """Return the cumulative products along `dim`."""
    x = double(value)
    return x.cumprod(resolve_axis(x, dim))


def diff(value: ArrayLike) -> NDArray[Any]:
    """Return the differences of neighbouring entries, or `[]` for a scalar."""
    x = double(value)
    return np.zeros((0, 0)) if x.size == 1 else np.diff(x, axis=resolve_axis(x, None))


def median(value: ArrayLike, dim: ArrayLike | None = None) -> NDArray[Any]:
    """Return the medians along `dim`. An empty `value` is an error."""
    x = double(value)
    if x.size == 0:
        raise InputError("the median of an empty matrix depends on the version of Octave")
    result: NDArray[Any] = np.median(x, resolve_axis(x, dim), keepdims=True)
    return result


def mean_of_octave7(value: ArrayLike) -> NDArray[Any]:
    """Return Octave 7's `mean`, which runs along the first dimension longer than 1.

    An empty selection therefore stays empty. Later versions and MATLAB give NaN, as `mean` does.
    """
    x = double(value)
    if x.shape == (0, 0):
        return reductions.mean(x)
    return reductions.mean(x, 2 if len(x) <= 1 < x.shape[1] else 1)
