"""The mirror of `gradientDescent.m`."""

import numpy as np
from numpy.typing import ArrayLike

from octave_port.mirrors._wrappers.descent import wrap_descent
from octave_port.mirrors._wrappers.descent_kernels import build_column_kernel
from octave_port.mirrors.computeCost import computeCost
from octave_port.runtime.core.arguments import Matrix, convert_to_matrix, get_length
from octave_port.runtime.linalg import mtimes


@wrap_descent(build_column_kernel)
def gradientDescent(
    X: ArrayLike, y: ArrayLike, theta: ArrayLike, alpha: float, num_iters: int
) -> tuple[Matrix, Matrix]:
    """Take `num_iters` steps from `theta`. Return the new theta and the cost after each step."""
    X, y, theta = convert_to_matrix(X), convert_to_matrix(y), convert_to_matrix(theta)
    m = get_length(y)
    J_history = np.zeros((num_iters, 1))
    for step in range(num_iters):
        residual = y - mtimes(X, theta)  # every entry moves from the previous step's theta
        for j in range(X.shape[1]):
            change = alpha / m * mtimes(residual, X[:, j], transpose_a=True).item()
            theta[j] += change
        J_history[step] = computeCost(X, y, theta)
    return theta, J_history
