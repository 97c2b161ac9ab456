"""The mirror of `normalEqn.m`."""

from numpy.typing import ArrayLike

from octave_port.mirrors._wrappers.normal_equation import wrap_normal_equation
from octave_port.runtime.core.arguments import Matrix
from octave_port.runtime.linalg import inv, mtimes


@wrap_normal_equation
def normalEqn(X: ArrayLike, y: ArrayLike) -> Matrix:
    """The least-squares theta, as `inv(X' * X) * X' * y`. Warns if `X' * X` is singular."""
    inverse = inv(mtimes(X, X, transpose_a=True))
    return mtimes(mtimes(inverse, X, transpose_b=True), y)
