"""The mirror of `computeCostMulti.m`."""

from numpy.typing import ArrayLike

from octave_port.mirrors._wrappers.cost import wrap_cost
from octave_port.runtime.core.arguments import Matrix, convert_to_matrix, get_length
from octave_port.runtime.library.reductions import sum
from octave_port.runtime.linalg import mtimes


@wrap_cost
def computeCostMulti(X: ArrayLike, y: ArrayLike, theta: ArrayLike) -> float | Matrix:
    """Half the mean squared error of the predictions `X @ theta`."""
    y = convert_to_matrix(y)
    m = get_length(y)
    return sum((mtimes(X, theta) - y) ** 2) / (2 * m)
