# Translated from clampBelow.m and verified: only as called by rowScale.

import numpy as np
from octave_port import runtime as rt


@rt.inputs("x[m,1]", "bound in int 1..")
def clampBelow(x, bound):
    y = np.fmax(x, bound)

    return y
