"""The decorator, the statistics and the kernel of `featureNormalize`. None needs SciPy."""

from functools import wraps
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from octave_port.mirrors._wrappers.shapes import Mirror
from octave_port.runtime.core.arguments import Matrix, convert_to_doubles, convert_to_matrix
from octave_port.runtime.core.thresholds import BLOCK_ROWS
from octave_port.runtime.library.reductions import compute_mean, compute_variance, resolve_reduction

# NumPy's loops are inefficient on contiguous runs shorter than this.
_MIN_RUN_LENGTH = 24


def wrap_normalization(body: Mirror) -> Mirror:
    """Return the mirror of `featureNormalize`. `body` runs unless `X` is large enough to tune."""

    @np.errstate(all="ignore")
    @wraps(body)
    def call_mirror(X: ArrayLike) -> tuple[Matrix, Matrix, Matrix]:
        passed_X = convert_to_doubles(X, "X")
        X = convert_to_matrix(passed_X)
        X_norm, mu, sigma = body(X) if X.size <= _MIN_RUN_LENGTH else _normalize_large(X)
        if passed_X.ndim == 1:
            return X_norm.ravel(), mu.ravel(), sigma.ravel()
        return X_norm, mu, sigma

    return cast(Mirror, call_mirror)


def mean(X: Matrix) -> Matrix:
    """Return `rt.mean(X)`, without setting the `np.errstate` that the decorator has set."""
    return compute_mean(*resolve_reduction(X, None))


def std(X: Matrix, mu: Matrix) -> Matrix:
    """Return `rt.std(X)`, without recomputing its mean `mu`."""
    return _compute_std(X - mu)


def _compute_std(deviations: Matrix) -> Matrix:
    squares, axis = resolve_reduction(deviations * deviations, None)
    return np.sqrt(compute_variance(squares, axis, 0))


def _normalize_large(X: Matrix) -> tuple[Matrix, Matrix, Matrix]:
    """Return the body's results with one subtraction, and at most two temporary matrices."""
    X = _reorder_short_rows(X)
    mu = mean(X)
    X = X - mu
    sigma = _compute_std(X)
    X /= sigma
    return X, mu, sigma


def _reorder_short_rows(X: Matrix) -> Matrix:
    """Return `X`, copied to Fortran order if it is stored as many short rows."""
    if X.flags.f_contiguous or not X.shape[1] < _MIN_RUN_LENGTH < len(X):
        return X
    reordered = np.empty(X.shape, order="F")
    for start in range(0, len(X), BLOCK_ROWS):
        reordered[start : start + BLOCK_ROWS] = X[start : start + BLOCK_ROWS]
    return reordered
