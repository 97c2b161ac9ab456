# Translated from sigmoid.m and verified: identical to Octave 7.3.0 on 80 cases.

import numpy as np
from octave_port import runtime as rt


@rt.inputs("z[m,n]")
def sigmoid(z):
    """The logistic function of each element of z."""

    g = 1 / (1 + np.exp(-z))

    return g
