"""The mirror of `gradientDescentMulti.m`."""

import numpy as np
from numpy.typing import ArrayLike

from octave_port.mirrors._wrappers.descent import wrap_descent
from octave_port.mirrors._wrappers.descent_kernels import build_matrix_kernel
from octave_port.mirrors.computeCostMulti import computeCostMulti
from octave_port.runtime.core.arguments import Matrix, convert_to_matrix, get_length
from octave_port.runtime.linalg import mtimes


@wrap_descent(build_matrix_kernel)
def gradientDescentMulti(
    X: ArrayLike, y: ArrayLike, theta: ArrayLike, alpha: float, num_iters: int
) -> tuple[Matrix, Matrix]:
    """Take `num_iters` steps from `theta`. Return the new theta and the cost after each step."""
    X, y, theta = convert_to_matrix(X), convert_to_matrix(y), convert_to_matrix(theta)
    m = get_length(y)
    J_history = np.zeros((num_iters, 1))
    for step in range(num_iters):
        theta = theta - mtimes(alpha / m * X.T, mtimes(X, theta) - y)
        J_history[step] = computeCostMulti(X, y, theta)
    return theta, J_history
