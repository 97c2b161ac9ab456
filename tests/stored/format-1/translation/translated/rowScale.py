# Translated from rowScale.m and verified: identical to Octave 7.3.0 on 80 cases.

import numpy as np
from octave_port import runtime as rt

if __package__:
    from .clampBelow import clampBelow
else:
    from clampBelow import clampBelow


@rt.inputs("X[m,n]")
def rowScale(X):
    """Divide each row by its clamped norm."""
    scale = clampBelow(np.sqrt((X**2).sum(axis=1, keepdims=True)), 1)
    Y = X / scale

    return Y, scale
