"""The tuned loop of both descents, and its reduction of tall data to a triangle.

Throughout, `X` is m x n, `y` is m x 1, `theta` is n x 1 and is not modified, and `rate` is
alpha / m.
"""

import numpy as np
from scipy.linalg import lapack

from octave_port.mirrors._wrappers.cost import square_residuals
from octave_port.mirrors._wrappers.descent_kernels import KernelFactory
from octave_port.mirrors.regression.qr import compute_qr_triangle
from octave_port.runtime.core.arguments import Matrix
from octave_port.runtime.core.thresholds import SAME_BITS_ROWS
from octave_port.runtime.library.reductions import sum_in_order
from octave_port.runtime.linalg import compute_upper_gram, mtimes

# Steps whose costs are computed together. The length of every short cycle divides it.
_BLOCK_STEPS = 240
# A block of this many residual entries stays in the cache.
_BLOCK_ENTRIES = 65_536
# The QR factorisation takes about as long as n / 2 steps, and never less than this many.
_MIN_FACTORIZATION_STEPS = 4
# A residual below this fraction of the terms that cancel in it has lost too many digits.
_MIN_RELATIVE_RESIDUAL = 1e-3
# Sums of squares below this may have lost terms to underflow.
_MIN_SQUARED_ERROR = 1e-200


def run_descent(
    X: Matrix, y: Matrix, theta: Matrix, rate: float, num_iters: int, build_kernel: KernelFactory
) -> tuple[Matrix, Matrix]:
    """Return theta after `num_iters` steps, and the squared error after each one."""
    m, n = X.shape
    is_tall = m > max(SAME_BITS_ROWS, 2 * n)
    result = None
    if is_tall and num_iters > max(n // 2, _MIN_FACTORIZATION_STEPS):
        result = _descend_on_triangle(X, y, theta, rate, num_iters, build_kernel)
    return result or _descend_on_rows(X, y, theta, rate, num_iters, build_kernel)


def _descend_on_rows(
    X: Matrix,
    y: Matrix,
    theta: Matrix,
    rate: float,
    num_iters: int,
    build_kernel: KernelFactory,
    origin: Matrix | None = None,
) -> tuple[Matrix, Matrix]:
    """Return `run_descent`'s results by Octave's operations on every row of `X`.

    Each is done once: a step's residual also gives the cost of the step before. With an `origin`,
    the predictions are `X * (theta - origin)`.
    """
    m, theta = len(X), theta.flatten()
    compute_raw_residual, update_theta = build_kernel(X, y.ravel(), rate)
    compute_residual = (
        compute_raw_residual
        if origin is None
        else lambda theta, out: compute_raw_residual(theta - origin, out)
    )
    squared_errors = np.empty((num_iters, 1))
    block_size = max(1, min(num_iters, _BLOCK_STEPS, _BLOCK_ENTRIES // m))
    residuals = np.empty((block_size, m))
    buffers = list(residuals)
    residual = compute_residual(theta, buffers[-1])
    completed_steps = 0
    while completed_steps < num_iters:
        block_steps, previous_bytes = min(block_size, num_iters - completed_steps), theta.tobytes()
        for buffer in buffers[:block_steps]:
            update_theta(theta, residual)
            residual = compute_residual(theta, buffer)
        block_errors = sum_in_order(square_residuals(residuals[:block_steps]), 1)
        squared_errors[completed_steps : completed_steps + block_steps] = block_errors
        completed_steps += block_steps
        if theta.tobytes() == previous_bytes:
            # Theta has the same bits again, so every later block would repeat this one.
            repeat_count = (num_iters - completed_steps) // block_steps
            stop = completed_steps + repeat_count * block_steps
            repeated_errors = squared_errors[completed_steps:stop]
            repeated_errors.reshape(repeat_count, block_steps)[:] = block_errors.T
            completed_steps = stop
    return theta[:, None], squared_errors


def _descend_on_triangle(
    X: Matrix, y: Matrix, theta: Matrix, rate: float, num_iters: int, build_kernel: KernelFactory
) -> tuple[Matrix, Matrix] | None:
    """Return `run_descent`'s results from n + 1 rows, or None if rounding could change them.

    If `[X y] = Q * R`, the rows of R have the same gradient and squared error as all m rows.
    """
    R = compute_qr_triangle(X, y)
    if not (np.isfinite(R).all() and _is_stable(R[:, :-1], rate)):
        return None
    final_theta, squared_errors = _descend_on_rows(
        R[:, :-1], R[:, -1:], theta, rate, num_iters, build_kernel
    )
    if not np.isfinite(squared_errors).all() or _has_cancellation(squared_errors[0, 0], R, theta):
        return None
    if not _has_cancellation(squared_errors[-1, 0], R, final_theta):
        return final_theta, squared_errors
    # R is accurate to the last bits of y. Relative to the fit, it is accurate to the residual's.
    R = compute_qr_triangle(X, y - mtimes(X, final_theta))
    return _descend_on_rows(
        R[:, :-1], R[:, -1:], theta, rate, num_iters, build_kernel, origin=final_theta.ravel()
    )


def _has_cancellation(squared_error: float, R: Matrix, theta: Matrix) -> bool:
    """Return whether `squared_error`, computed from `R` at `theta`, is too small to be accurate."""
    squared_terms = np.square(np.sum(abs(R * np.append(theta, 1)), axis=1)).sum()
    return not squared_error > max(_MIN_RELATIVE_RESIDUAL**2 * squared_terms, _MIN_SQUARED_ERROR)


def _is_stable(X: Matrix, rate: float) -> bool:
    """Return whether no step grows an error: the eigenvalues of `rate * X' * X` are in [0, 2)."""
    margin = 2 * np.eye(X.shape[1]) - rate * compute_upper_gram(X, True)
    return bool(rate > 0 and np.isfinite(margin).all() and lapack.dpotrf(margin)[1] == 0)
