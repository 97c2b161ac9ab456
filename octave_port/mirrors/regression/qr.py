"""The triangular factor of a least-squares problem."""

import numpy as np
from scipy.linalg import lapack

from octave_port.runtime.core.arguments import Matrix
from octave_port.runtime.core.thresholds import BLOCK_ROWS

# LAPACK's block size is this fraction of the columns, within these bounds: narrow panels avoid
# wasted work on a narrow matrix, and wide ones use level-3 BLAS on a wide matrix.
_PANELS_PER_MATRIX = 16
_MIN_PANEL_WIDTH, _MAX_PANEL_WIDTH = 4, 32


def compute_qr_triangle(X: Matrix, y: Matrix) -> Matrix:
    """Return R of the QR factorisation of `[X y]`, reading one block of rows at a time."""
    width = X.shape[1] + 1
    R = np.zeros((width, width), order="F")
    panel_width = min(width, max(_MIN_PANEL_WIDTH, width // _PANELS_PER_MATRIX), _MAX_PANEL_WIDTH)
    for start in range(0, len(X), BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        block = np.empty((len(y[rows]), width), order="F")
        block[:, :-1], block[:, -1:] = X[rows], y[rows]
        R = lapack.dtpqrt(0, panel_width, R, block, overwrite_a=True, overwrite_b=True)[0]
    return R
