"""`max`, `min`, `sort`, `find` and sets.

Indices in results count from 1, as Octave's do. Every maximum and minimum ignores NaN.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from octave_port.errors import InputError
from octave_port.runtime.core.values import as_matrix, resolve_axis, whole


def max(value: ArrayLike, dim: ArrayLike | None = None) -> NDArray[Any]:
    """Return the maxima along `dim`."""
    return _find_extremes(np.fmax, value, dim)


def min(value: ArrayLike, dim: ArrayLike | None = None) -> NDArray[Any]:
    """Return the minima along `dim`."""
    return _find_extremes(np.fmin, value, dim)


def max_with_index(
    value: ArrayLike, dim: ArrayLike | None = None
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return the maxima along `dim`, and the index of the first occurrence of each."""
    return _find_extremes_with_index(np.fmax, value, dim)


def min_with_index(
    value: ArrayLike, dim: ArrayLike | None = None
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return the minima along `dim`, and the index of the first occurrence of each."""
    return _find_extremes_with_index(np.fmin, value, dim)


def largest(vector: NDArray[Any]) -> tuple[Any, int]:
    """Return `[value, index] = max(vector)` as two numbers."""
    return _find_vector_extreme(np.fmax, vector)


def smallest(vector: NDArray[Any]) -> tuple[Any, int]:
    """Return `[value, index] = min(vector)` as two numbers."""
    return _find_vector_extreme(np.fmin, vector)


def _find_vector_extreme(ufunc: np.ufunc, vector: NDArray[Any]) -> tuple[Any, int]:
    extreme = ufunc.reduce(vector, axis=None)
    return extreme, int((vector == extreme).argmax()) + 1


def _find_extremes(ufunc: np.ufunc, value: ArrayLike, dim: ArrayLike | None) -> NDArray[Any]:
    """Return `value` reduced along `dim` by `ufunc`, which is `np.fmax` or `np.fmin`."""
    x = as_matrix(value)
    axis = resolve_axis(x, dim)
    if x.shape[axis] == 0 or (x.size == 0 and x.dtype == bool):
        return x.copy()
    extreme: NDArray[Any] = ufunc.reduce(x, axis, keepdims=True)
    return extreme


def _find_extremes_with_index(
    ufunc: np.ufunc, value: ArrayLike, dim: ArrayLike | None
) -> tuple[NDArray[Any], NDArray[Any]]:
    x = as_matrix(value)
    if x.size == 0:
        extreme = _find_extremes(ufunc, x.astype(float), dim)
        return extreme, np.zeros(extreme.shape)
    axis = resolve_axis(x, dim)
    indices = (x.argmax if ufunc is np.fmax else x.argmin)(axis, keepdims=True)
    other_indices = np.arange(x.shape[1 - axis])
    extreme = x[other_indices[:, None], indices] if axis else x[indices, other_indices]
    # NumPy stops at the first NaN.
    if np.count_nonzero(np.isnan(extreme)):
        extreme = _find_extremes(ufunc, x, dim)
        indices = (x == extreme).argmax(axis, keepdims=True)
    return extreme, indices + 1.0


def sort(value: ArrayLike, dim: ArrayLike | None = None, *, descend: bool = False) -> NDArray[Any]:
    """Return `value` sorted along `dim`, as `sort_with_index` sorts it."""
    return sort_with_index(value, dim, descend=descend)[0]


def sort_with_index(
    value: ArrayLike, dim: ArrayLike | None = None, *, descend: bool = False
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return the sorted `value` and its permutation. The sort is stable, with NaN as largest."""
    x = as_matrix(value)
    axis = resolve_axis(x, dim)
    if descend:
        order = x.shape[axis] - 1 - np.flip(np.flip(x, axis).argsort(axis, kind="stable"), axis)
    else:
        order = x.argsort(axis, kind="stable")
    return np.take_along_axis(x, order, axis), order + 1.0


def find(value: ArrayLike, limit: ArrayLike | None = None, *, subscripts: bool = False) -> Any:
    """Return the first `limit` nonzero linear indices; with `subscripts`, rows and columns."""
    x = as_matrix(value)
    indices = np.flatnonzero(x.T)
    if limit is not None:
        if whole(limit) < 1:
            raise InputError("find needs a limit of at least 1")
        indices = indices[: whole(limit)]
    if (x.shape == (0, 0) and (x.dtype != bool or limit is not None)) or (
        x.size == 1 and not len(indices)
    ):
        shaped_indices = indices.reshape(0, 0)
    else:
        shaped_indices = indices.reshape(1, -1) if len(x) == 1 else indices.reshape(-1, 1)
    if subscripts:
        columns, rows = np.divmod(shaped_indices, len(x) or 1)
        return rows + 1.0, columns + 1.0
    return shaped_indices + 1.0


def unique(value: ArrayLike) -> NDArray[Any]:
    """Return the sorted distinct entries: a row for a row, and otherwise a column."""
    x = as_matrix(value)
    if x.size == 0:
        return x.copy()
    values = np.unique(x, equal_nan=False)
    return values.reshape(1, -1) if len(x) == 1 else values.reshape(-1, 1)


def intersect(left: ArrayLike, right: ArrayLike) -> NDArray[Any]:
    """Return the sorted common entries: a row if both are rows, and otherwise a column."""
    a, b = as_matrix(left), as_matrix(right)
    common = np.intersect1d(a, b)
    are_distinct_constants = common.size == 0 and np.unique(a).size == np.unique(b).size == 1
    if a.size == 0 or b.size == 0 or are_distinct_constants:
        return np.zeros((0, 0))
    return common.reshape(1, -1) if len(a) == len(b) == 1 else common.reshape(-1, 1)
