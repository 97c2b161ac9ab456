"""The decorator of `gradientDescent` and `gradientDescentMulti`."""

from collections.abc import Callable
from functools import wraps
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from octave_port.mirrors._wrappers.descent_kernels import KernelFactory
from octave_port.mirrors._wrappers.descent_loop import run_descent
from octave_port.mirrors._wrappers.shapes import (
    REGRESSION_SIZES,
    Mirror,
    has_regression_sizes,
    match_dimensions,
)
from octave_port.mirrors.regression.labels import validate_regression_labels
from octave_port.runtime.core.arguments import (
    Matrix,
    convert_to_doubles,
    convert_to_matrix,
    convert_to_scalar,
    convert_to_step_count,
    create_size_error,
)


def wrap_descent(build_kernel: KernelFactory) -> Callable[[Mirror], Mirror]:
    """Return the decorator of a descent whose steps round as those of `build_kernel` do.

    The body runs if there are no steps, or on sizes that are empty or broadcast. It receives a copy
    of `theta`, and an `alpha` that can be divided by 0.
    """

    def wrap_body(body: Mirror) -> Mirror:
        @np.errstate(all="ignore")
        @wraps(body)
        def call_mirror(
            X: ArrayLike, y: ArrayLike, theta: ArrayLike, alpha: float, num_iters: int
        ) -> tuple[Matrix, Matrix]:
            validate_regression_labels(X, y, theta)
            passed_theta = convert_to_doubles(theta, "theta")
            X, y, theta = (
                convert_to_matrix(X, "X"),
                convert_to_matrix(y, "y"),
                convert_to_matrix(passed_theta),
            )
            alpha, num_iters = (
                convert_to_scalar(alpha, "alpha"),
                convert_to_step_count(num_iters, "num_iters"),
            )
            if num_iters and has_regression_sizes(X, y, theta):
                m = len(y)
                theta, J_history = run_descent(X, y, theta, alpha / m, num_iters, build_kernel)
                J_history /= 2 * m
            else:
                try:
                    theta, J_history = body(X, y, theta.copy(), np.float64(alpha), num_iters)
                except ValueError:
                    raise create_size_error(REGRESSION_SIZES, X=X, y=y, theta=theta) from None
            return match_dimensions(theta, passed_theta), match_dimensions(J_history, passed_theta)

        return cast(Mirror, call_mirror)

    return wrap_body
