"""One step of each descent on 1-D buffers, in its original's order of operations."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.linalg import blas

from octave_port.runtime.core.arguments import Matrix
from octave_port.runtime.linalg import create_multiplier


class DescentKernel(NamedTuple):
    """The two halves of a step, bound to one problem."""

    # (theta, out): fills and returns `out`, with the sign that `update_theta` expects.
    compute_residual: Callable[[Matrix, Matrix], Matrix]
    # (theta, residual): changes `theta` in place.
    update_theta: Callable[[Matrix, Matrix], None]


# Takes an m x n X, a 1-D y, and alpha / m.
KernelFactory: TypeAlias = Callable[[Matrix, Matrix, float], DescentKernel]


def build_matrix_kernel(X: Matrix, y: Matrix, rate: float) -> DescentKernel:
    """Return the kernel of `theta = theta - rate * X' * (X * theta - y)`."""
    m, n = X.shape
    predict, compute_change, daxpy = create_multiplier(X), create_multiplier(rate * X.T), blas.daxpy
    change = np.empty(n)

    def update_theta(theta: Matrix, residual: Matrix) -> None:
        daxpy(compute_change(residual, change), theta, n, -1.0)

    return DescentKernel(lambda theta, out: daxpy(y, predict(theta, out), m, -1.0), update_theta)


def build_column_kernel(X: Matrix, y: Matrix, rate: float) -> DescentKernel:
    """Return the kernel of `theta(j) = theta(j) + rate * ((y - X * previous)' * X(:, j))`.

    It takes one dot product for each column: a single `dgemv` would add in another order.
    """
    m, n = X.shape
    X = np.asfortranarray(X)
    columns, predict, change = list(X.T), create_multiplier(X), np.empty(n)
    ddot, daxpy, subtract = blas.ddot, blas.daxpy, np.subtract

    def update_by_dot_products(theta: Matrix, residual: Matrix) -> None:
        # Scaled before `daxpy`, whose fused multiply-add would round once instead of twice.
        change[:] = [rate * ddot(residual, column) for column in columns]
        daxpy(change, theta, n, 1.0)

    def update_by_scalar_products(theta: Matrix, residual: Matrix) -> None:
        # `ddot` would turn a product of -0 into 0.
        theta += rate * (residual * X[0])

    return DescentKernel(
        lambda theta, out: subtract(y, predict(theta, out), out),
        update_by_scalar_products if m == 1 else update_by_dot_products,
    )
