import numpy as np


def nearest(x, step):
    assert step < 3
    y = step * np.sign(x) * np.floor(np.abs(x / step) + 0.5)
    return y, np.abs(y - x) > 0.25
