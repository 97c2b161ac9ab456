"""The decorator and the kernel of `normalEqn`."""

from functools import wraps
from typing import cast

from numpy.typing import ArrayLike
from scipy.linalg import blas, lapack

from octave_port.mirrors._wrappers.shapes import Mirror, match_dimensions
from octave_port.mirrors.regression.labels import validate_regression_labels
from octave_port.runtime.core.arguments import (
    Matrix,
    convert_to_doubles,
    convert_to_matrix,
    create_size_error,
)
from octave_port.runtime.core.thresholds import SAME_BITS_ENTRIES
from octave_port.runtime.linalg import compute_upper_gram, prepare_for_blas, symmetrize_upper

# Numbers between these can be multiplied without overflow or underflow.
_MIN_SAFE_NORM, _MAX_SAFE_NORM = 1e-100, 1e100
# Far below 1 / eps, where Octave starts to warn.
_MAX_CONDITION_NUMBER = 1e12


def wrap_normal_equation(body: Mirror) -> Mirror:
    """Return the mirror of `normalEqn`. `body` runs unless the problem is well-conditioned."""

    @wraps(body)
    def call_mirror(X: ArrayLike, y: ArrayLike) -> Matrix:
        validate_regression_labels(X, y)
        passed_y = convert_to_doubles(y, "y")
        X, y = convert_to_matrix(X, "X"), convert_to_matrix(passed_y)
        theta = _solve_if_well_conditioned(X, y)
        if theta is None:
            try:
                theta = body(X, y)
            except ValueError:
                raise create_size_error("m x n and m x 1", X=X, y=y) from None
        return match_dimensions(theta, passed_y)

    return cast(Mirror, call_mirror)


def _solve_if_well_conditioned(X: Matrix, y: Matrix) -> Matrix | None:
    """Return `inv(X' * X) * X' * y`, or None unless `inv` would use Cholesky and not warn."""
    m, n = X.shape
    if y.shape != (m, 1) or not 1 < n <= m:
        return None
    X, is_transposed = prepare_for_blas(X)
    gram = compute_upper_gram(X, not is_transposed)
    factor, info = lapack.dpotrf(gram)
    # A zero corner may mean a diagonal matrix, which Octave inverts another way.
    if info or gram[0, -1] == 0:
        return None
    inverse = symmetrize_upper(lapack.dpotri(factor)[0])
    norm = lapack.dlange("1", gram)
    condition_number = norm * lapack.dlange("1", inverse)
    if not (_MIN_SAFE_NORM < norm < _MAX_SAFE_NORM and condition_number < _MAX_CONDITION_NUMBER):
        return None
    theta: Matrix
    if m * n <= SAME_BITS_ENTRIES:
        pseudoinverse = blas.dgemm(1.0, inverse, X, 0.0, None, False, True)
        theta = blas.dgemv(1.0, pseudoinverse, y.ravel())
    else:
        # Grouped from the right, it needs no second matrix the size of X.
        moments = blas.dgemv(1.0, X, y.ravel(), trans=not is_transposed)
        if not _MIN_SAFE_NORM < blas.dasum(moments) < _MAX_SAFE_NORM:
            return None
        theta = blas.dgemv(1.0, inverse, moments)
    return theta[:, None]
