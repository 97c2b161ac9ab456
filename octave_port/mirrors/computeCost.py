"""The mirror of `computeCost.m`."""

from numpy.typing import ArrayLike

from octave_port.mirrors._wrappers.cost import wrap_cost
from octave_port.runtime.core.arguments import Matrix, convert_to_matrix, get_length
from octave_port.runtime.library.reductions import sum
from octave_port.runtime.linalg import mtimes


@wrap_cost
def computeCost(X: ArrayLike, y: ArrayLike, theta: ArrayLike) -> float | Matrix:
    """`computeCostMulti` under its one-variable name."""
    y = convert_to_matrix(y)
    m = get_length(y)
    return sum((mtimes(X, theta) - y) ** 2) / (2 * m)
