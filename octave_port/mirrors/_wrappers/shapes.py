"""The shapes of a mirror's arguments and results."""

from collections.abc import Callable
from typing import Any, TypeVar

from octave_port.runtime.core.arguments import Matrix

Mirror = TypeVar("Mirror", bound=Callable[..., Any])

# How an error describes the sizes that `has_regression_sizes` accepts.
REGRESSION_SIZES = "m x n, m x 1 and n x 1"


def has_regression_sizes(X: Matrix, y: Matrix, theta: Matrix) -> bool:
    """Return whether the sizes are m x n, m x 1 and n x 1, so nothing is empty or broadcasts."""
    m, n = X.shape
    return y.shape == (m, 1) and theta.shape == (n, 1) and m * n > 0


def match_dimensions(result: Matrix, argument: Matrix) -> Matrix:
    """Return `result`, in one dimension if it is a vector and `argument` is 1-D."""
    return result.ravel() if argument.ndim == 1 and 1 in result.shape else result


def unwrap_scalar(result: Matrix) -> float | Matrix:
    """Return a 1 x 1 `result` as a float, and any other unchanged."""
    return result.item() if result.size == 1 else result
