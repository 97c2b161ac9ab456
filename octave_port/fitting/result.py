"""The result of `fit`. Its attribute names are documented, and equal the JSON keys."""

from dataclasses import dataclass, field

from octave_port.runtime.core.arguments import Matrix


@dataclass(frozen=True)
class Descent:
    """A run of gradient descent. It has converged if it agrees with the normal equation."""

    alpha: float
    iters: int
    converged: bool
    advice: str | None  # the settings with which it would converge
    J_history: Matrix = field(repr=False, compare=False)


@dataclass(frozen=True)
class Fit:
    """A least-squares model in the data's units. Every number in it is finite."""

    rows: int
    features: tuple[str, ...]
    target: str
    method: str
    coefficients: tuple[float, ...]  # the intercept, then one for each feature
    cost: float
    r_squared: float
    prediction: float | None
    descent: Descent | None
