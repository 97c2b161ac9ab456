"""Test whether an output is what a suspected wrong method would compute."""

import numpy as np
from numpy.typing import ArrayLike

from octave_port.values.comparands import Comparand
from octave_port.verification.comparison import orient_vector
from octave_port.verification.tolerance.fixed import FixedTolerance

# Wide enough to recognise a method that was computed in single precision.
_SIMILARITY = FixedTolerance(1e-4)


def has_similar_numbers(expected: ArrayLike, actual: Comparand | None) -> bool:
    """Return whether `actual` is approximately `expected`, ignoring a vector's orientation."""
    if not isinstance(actual, np.ndarray):
        return False
    matrix = np.atleast_2d(np.asarray(expected, float))
    return _SIMILARITY.is_within_tolerance(matrix, orient_vector(matrix, actual))
