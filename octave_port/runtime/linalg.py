"""Octave's `*` and `inv`: the same BLAS and LAPACK calls, so the same bits on the same kernel.

All of them go to SciPy's BLAS. NumPy bundles another, and the two pools of threads slow each
other down when calls alternate between them.
"""

import warnings
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import blas, lapack

from octave_port.errors import InputError
from octave_port.runtime.core.arguments import Matrix, convert_to_matrix, format_size
from octave_port.runtime.core.thresholds import SAME_BITS_ENTRIES


class SingularMatrixWarning(RuntimeWarning):
    """Octave's "matrix singular to machine precision"."""


def prepare_for_blas(
    a: Matrix, transposed: bool = False, same_bits: bool = True
) -> tuple[Matrix, bool]:
    """Return `a` in Fortran order, as Octave holds it, and whether BLAS is to transpose it.

    A large matrix in C order is passed as its transpose: that rounds differently, but a copy would
    take longer than the product. So is a small one if `same_bits` is false.
    """
    if (a.size > SAME_BITS_ENTRIES or not same_bits) and abs(a.strides[0]) > abs(a.strides[1]):
        return np.asfortranarray(a.T), not transposed
    return np.asfortranarray(a), transposed


def mtimes(
    left: ArrayLike, right: ArrayLike, *, transpose_a: bool = False, transpose_b: bool = False
) -> Matrix:
    """Return `a * b`, or `a' * b` or `a * b'`, which Octave computes without transposing first."""
    a, b = convert_to_matrix(left), convert_to_matrix(right)
    first, second = a.T if transpose_a else a, b.T if transpose_b else b
    if a.size == 1 or b.size == 1:
        with np.errstate(all="ignore"):
            return first * second
    (rows, inner), (other_inner, columns) = first.shape, second.shape
    if inner != other_inner:
        raise InputError(f"cannot multiply {format_size(first)} by {format_size(second)}")
    if a.size == 0 or b.size == 0:
        return np.zeros((rows, columns))
    if left is right and transpose_a != transpose_b:
        return symmetrize_upper(compute_upper_gram(a, transpose_a))
    if rows == columns == 1:
        return np.array(blas.ddot(a.ravel(), b.ravel()), ndmin=2)
    a, transpose_a = prepare_for_blas(a, transpose_a)
    b, transpose_b = prepare_for_blas(b, transpose_b)
    product: Matrix
    if columns == 1:
        product = blas.dgemv(1.0, a, b.ravel(), trans=transpose_a)[:, None]
    elif rows == 1:
        product = blas.dgemv(1.0, b, a.ravel(), trans=not transpose_b)[None, :]
    else:
        product = blas.dgemm(1.0, a, b, trans_a=transpose_a, trans_b=transpose_b)
    return product


def create_multiplier(a: Matrix, same_bits: bool = True) -> Callable[[Matrix, Matrix], Matrix]:
    """Return `mtimes(a, x)` for loops: a function of 1-D `(x, out)` that fills `out`."""
    if a.shape[1] == 1:
        # Octave multiplies by a 1 x 1 matrix without BLAS, whose sums would turn -0 into 0.
        return partial(np.multiply, a.ravel())
    if len(a) == 1:
        only_row, ddot = a.ravel(), blas.ddot

        def multiply_row(x: Matrix, out: Matrix) -> Matrix:
            out[0] = ddot(only_row, x)
            return out

        return multiply_row
    (a, transposed), dgemv = prepare_for_blas(a, False, same_bits), blas.dgemv
    # By position: on a small matrix, reading keywords takes longer than the product.
    return lambda x, out: dgemv(1.0, a, x, 0.0, out, 0, 1, 0, 1, transposed, True)


def compute_upper_gram(a: Matrix, transposed: bool) -> Matrix:
    """Return the upper triangle of `a' * a` if `transposed`, else of `a * a'`."""
    a, transposed = prepare_for_blas(a, transposed)
    gram: Matrix = blas.dsyrk(1.0, a, 0.0, None, transposed)
    return gram


def symmetrize_upper(a: Matrix) -> Matrix:
    """Return the symmetric matrix that has the upper triangle of `a`, in Fortran order."""
    return np.where(_get_below_diagonal_mask(len(a)), a.T, a).T


@lru_cache(maxsize=1)
def _get_below_diagonal_mask(n: int) -> NDArray[np.bool]:
    return np.tri(n, k=-1, dtype=bool)


@np.errstate(all="ignore")
def inv(x: ArrayLike) -> Matrix:
    """Return the inverse of `x`, all Inf if it is singular. Warn if it is singular or nearly so."""
    a = convert_to_matrix(x)
    if a.size == 0:
        return np.zeros((0, 0))
    if a.shape[0] != a.shape[1]:
        raise InputError(f"inv needs a square matrix, but this one is {format_size(a)}")
    if a.size == 1:
        return 1 / a
    inverse, rcond = _invert_triangular(a) or _invert_full(a)
    if not 1 + rcond > 1:
        detail = f", rcond = {rcond:g}" if rcond else ""
        message = f"matrix singular to machine precision{detail}"
        warnings.warn(message, SingularMatrixWarning, stacklevel=2)
    return inverse


def _invert_triangular(a: Matrix) -> tuple[Matrix, float] | None:
    """Return the inverse and rcond of a triangular `a` with no zero on its diagonal; else None."""
    if (a[-1, 0] and a[0, -1]) or not a.diagonal().all():
        return None
    is_lower = bool(np.tril(a, -1).any())
    if is_lower and np.triu(a, 1).any():
        return None
    inverse, _ = lapack.dtrtri(a, lower=is_lower)
    rcond = 1 / np.float64(lapack.dlange("1", a)) / lapack.dlange("1", inverse)
    return inverse, rcond if rcond > 0 else 0.0


def _invert_full(a: Matrix) -> tuple[Matrix, float]:
    """Return the inverse and rcond of `a`. The inverse is all Inf if rcond is 0."""
    norm = lapack.dlange("1", a)
    inverse, rcond = _invert_by_cholesky(a, norm) or _invert_by_lu(a, norm)
    return np.full(a.shape, np.inf) if rcond == 0 else inverse, rcond


def _invert_by_cholesky(a: Matrix, norm: float) -> tuple[Matrix, float] | None:
    """Return the inverse and rcond of `a`, of 1-norm `norm`, or None if Octave would use LU.

    Octave tries Cholesky on a symmetric matrix whose 2 x 2 principal minors are all positive.
    """
    if np.count_nonzero(a != a.T):
        return None
    factor, info = lapack.dpotrf(a)
    diagonal = a.diagonal()
    if info or np.count_nonzero(a * a < diagonal[:, None] * diagonal) != a.size - len(a):
        return None
    return symmetrize_upper(lapack.dpotri(factor)[0]), lapack.dpocon(factor, norm)[0]


def _invert_by_lu(a: Matrix, norm: float) -> tuple[Matrix, float]:
    """Return the inverse and rcond of `a`. If rcond is 0, the first result is meaningless."""
    factors, pivots, info = lapack.dgetrf(a)
    if info or not norm < np.inf:
        return factors, 0.0
    workspace_size = int(lapack.dgetri_lwork(len(a))[0])
    return lapack.dgetri(factors, pivots, workspace_size)[0], lapack.dgecon(factors, norm)[0]
