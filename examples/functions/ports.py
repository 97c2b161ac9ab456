import numpy as np


def bisect(f, a, b, steps=10):
    history = []
    for _ in range(steps):
        middle = (a + b) / 2
        history.append(np.array([a, b]))  # a mistake: the original appends after the update
        if f(a) * f(middle) <= 0:
            b = middle
        else:
            a = middle
    return {"history": history, "root": (a + b) / 2}


def principal_axes(C):
    _, V = np.linalg.eigh(C)
    return V, np.argmax(np.diag(C))
