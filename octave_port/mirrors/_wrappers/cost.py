"""The decorator and the kernel of `computeCost` and `computeCostMulti`."""

from functools import wraps
from typing import cast

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import blas

from octave_port.mirrors._wrappers.shapes import (
    REGRESSION_SIZES,
    Mirror,
    has_regression_sizes,
    unwrap_scalar,
)
from octave_port.mirrors.regression.labels import validate_regression_labels
from octave_port.runtime.core.arguments import Matrix, convert_to_matrix, create_size_error
from octave_port.runtime.core.thresholds import SAME_BITS_ROWS
from octave_port.runtime.linalg import create_multiplier


def wrap_cost(body: Mirror) -> Mirror:
    """Return the mirror of a cost. `body` runs on sizes that are empty or broadcast."""

    @np.errstate(all="ignore")
    @wraps(body)
    def call_mirror(X: ArrayLike, y: ArrayLike, theta: ArrayLike) -> float | Matrix:
        validate_regression_labels(X, y, theta)
        X, y, theta = (
            convert_to_matrix(X, "X"),
            convert_to_matrix(y, "y"),
            convert_to_matrix(theta, "theta"),
        )
        if has_regression_sizes(X, y, theta):
            return _compute_squared_error(X, y, theta) / (2 * len(y))
        try:
            return unwrap_scalar(body(X, y, theta))
        except ValueError:
            raise create_size_error(REGRESSION_SIZES, X=X, y=y, theta=theta) from None

    return cast(Mirror, call_mirror)


def _compute_squared_error(X: Matrix, y: Matrix, theta: Matrix) -> float:
    """Return `sum((X * theta - y) .^ 2)`."""
    m = len(X)
    same_bits = m <= SAME_BITS_ROWS
    predictions = create_multiplier(X, same_bits)(theta.ravel(), np.empty(m))
    residual = blas.daxpy(y.ravel(), predictions, m, -1.0)
    if not same_bits:
        return float(blas.ddot(residual, residual))
    return float(np.add.accumulate(square_residuals(residual))[-1])


def square_residuals(residuals: Matrix) -> Matrix:
    """Return `r .^ 2` for each row r. Octave squares a scalar by `pow`, which rounds otherwise."""
    return np.float_power(residuals, 2) if residuals.shape[-1] == 1 else residuals * residuals
