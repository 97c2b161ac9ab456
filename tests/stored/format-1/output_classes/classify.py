import numpy as np


def classify(x, k):
    if k == 3:
        raise ValueError("k = 3 is not supported")
    rounded = np.sign(x) * np.floor(np.abs(x) + 0.5)
    return rounded, x + 1j * k, x > 0, k, k / 2, "text", {}
