"""`up to span`: two matrices of one shape are equivalent if their column spaces are equal."""

import numpy as np

from octave_port.values.comparands import Comparand
from octave_port.values.model import Array
from octave_port.verification.comparison import ULPS, compute_magnitude, is_finite
from octave_port.verification.relaxations.leaves import align_matrices, to_double

# The units in the last place that the projection itself costs. It is below ULPS, and removing it
# keeps the exact zeros of the reference, which the check of small entries compares.
PROJECTION_ULPS = 16


def align_span(expected: Comparand, actual: Comparand, is_transposed: bool) -> Comparand:
    """Return the projection of `expected` on the span of `actual`, if their ranks are equal.

    Otherwise return `actual`. A vector is one column.
    """
    pair = align_matrices(expected, actual)
    if not (pair and pair[0].size and all(map(is_finite, pair))):
        return actual
    epsilon = float(np.finfo(pair[0].dtype if pair[0].dtype.kind in "fc" else float).eps)
    is_row = len(pair[0]) == 1 or (is_transposed and pair[0].shape[1] > 1)
    columns, actual_columns = (to_double(matrix.T if is_row else matrix) for matrix in pair)
    basis = _compute_basis(actual_columns, epsilon)
    if basis.shape != _compute_basis(columns, epsilon).shape:
        return actual
    projection = basis @ (basis.conj().T @ columns)
    tolerance = PROJECTION_ULPS * epsilon * compute_magnitude(columns)
    projection = np.where(np.abs(projection - columns) <= tolerance, columns, projection)
    return projection.T if is_row else projection


def _compute_basis(matrix: Array, epsilon: float) -> Array:
    """Return an orthonormal basis of the columns of `matrix`, without its rounding error."""
    vectors, values, _ = np.linalg.svd(matrix / (compute_magnitude(matrix) or 1), False)
    basis: Array = vectors[:, values > ULPS * epsilon * values[0]]
    return basis
