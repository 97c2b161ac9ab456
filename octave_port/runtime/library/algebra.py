"""Matrix division, powers, norms and the pseudo-inverse."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from octave_port.errors import InputError
from octave_port.runtime.core.arguments import convert_to_matrix, create_size_error
from octave_port.runtime.core.values import as_matrix, double
from octave_port.runtime.library.elementwise import power

_EPS = np.finfo(float).eps


def mldivide(left: ArrayLike, right: ArrayLike) -> NDArray[Any]:
    """Return `a \\ b`: the minimum-norm least-squares solution if `a` is singular or not square."""
    a, b = double(left), double(right)
    if a.size == 1:
        quotient: NDArray[Any] = b / a
        return quotient
    if len(a) != len(b):
        raise create_size_error("the same number of rows", a=a, b=b)
    if a.size == 0 or b.size == 0:
        return np.zeros((a.shape[1], b.shape[1]))
    if not np.isfinite(a).all():
        return np.full((a.shape[1], b.shape[1]), np.nan)
    if a.shape[0] == a.shape[1] and (solution := _solve_if_nonsingular(a, b)) is not None:
        return solution
    least_squares_solution: NDArray[Any] = np.linalg.lstsq(a, b, rcond=_EPS / 2)[0]
    return least_squares_solution


def _solve_if_nonsingular(a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any] | None:
    """Return the solution of `a @ x = b`, or None if `a` is singular or ill-conditioned."""
    from scipy.linalg import LinAlgWarning, solve

    with warnings.catch_warnings():
        warnings.simplefilter("error", LinAlgWarning)
        try:
            return np.asarray(solve(a, b, check_finite=False))
        except (np.linalg.LinAlgError, LinAlgWarning):
            return None


def mrdivide(left: ArrayLike, right: ArrayLike) -> NDArray[Any]:
    """Return `a / b`, which divides element by element only when `b` is 1 x 1."""
    return mldivide(double(right).T, double(left).T).T


def mpower(base: ArrayLike, exponent: ArrayLike) -> NDArray[Any]:
    """Return `base ^ exponent`, for two numbers or for a square matrix and an integer."""
    a, p = double(base), double(exponent)
    if a.size == p.size == 1:
        return as_matrix(power(a, p))
    if a.shape[0] != a.shape[1] or p.size != 1 or p.item() % 1 != 0:
        raise create_size_error(
            "two numbers, or a square matrix and a whole number", base=a, exponent=p
        )
    if p.item() < 0:
        from octave_port.runtime.linalg import inv

        a = inv(a)
    return np.linalg.matrix_power(a, abs(int(p.item()))).copy()


def pinv(value: ArrayLike) -> NDArray[Any]:
    """Return the pseudo-inverse. Unlike NumPy's, its singular-value cut-off grows with the size."""
    a = convert_to_matrix(value)
    if not np.isfinite(a).all():
        return np.full(a.T.shape, np.nan)
    if a.size == 0:
        return np.zeros(a.T.shape)
    u, singular_values, vt = np.linalg.svd(a, full_matrices=False)
    rank = np.count_nonzero(singular_values > max(a.shape) * _EPS * singular_values[0])
    inverse: NDArray[Any] = (vt[:rank].T / singular_values[:rank]) @ u[:, :rank].T
    return inverse


def norm(value: ArrayLike, order: Any = 2) -> Any:
    """Return the norm as a number. A matrix's default is its 2-norm, not NumPy's Frobenius norm."""
    x = double(value)
    order = np.inf if order in ("inf", "Inf") else order
    if x.size == 0:
        return np.float64(0)
    if order == "fro" or 1 in x.shape:
        x, order = x.ravel(), 2 if order == "fro" else order
    elif order not in (1, 2, np.inf):
        raise InputError("the norm of a matrix takes the order 1, 2, Inf or 'fro'")
    if not np.isfinite(x).all():
        return np.abs(x).max()
    return np.linalg.norm(x, order)


def dot(left: ArrayLike, right: ArrayLike) -> NDArray[Any]:
    """Return the dot product of two vectors of any orientation, or of each pair of columns."""
    a, b = convert_to_matrix(left), convert_to_matrix(right)
    if 1 in a.shape and 1 in b.shape:
        a, b = a.reshape(-1, 1), b.reshape(-1, 1)
    if a.shape != b.shape:
        raise create_size_error("equal sizes", a=a, b=b)
    products: NDArray[Any] = (a * b).sum(axis=0, keepdims=True)
    return products


def svd(value: ArrayLike) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Return U, S as a matrix, and V (not V'). Octave's LAPACK routine gives the same signs."""
    from scipy import linalg

    a = convert_to_matrix(value)
    u, singular_values, vt = linalg.svd(a, lapack_driver="gesvd")
    return u, linalg.diagsvd(singular_values, *a.shape), vt.T
