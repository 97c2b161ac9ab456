"""The mirror of `estimate.m`."""

import numpy as np
from numpy.typing import ArrayLike

from octave_port.mirrors._wrappers.estimate import wrap_estimate
from octave_port.runtime.core.arguments import Matrix
from octave_port.runtime.linalg import mtimes

_ONE = np.ones((1, 1))


@wrap_estimate
def estimate(feat: ArrayLike, theta: ArrayLike, mu: ArrayLike, sigma: ArrayLike) -> float | Matrix:
    """Predict the label of the raw row `feat`, with a theta fitted on normalised features."""
    return mtimes(np.concatenate((_ONE, np.subtract(feat, mu) / sigma), axis=1), theta)
