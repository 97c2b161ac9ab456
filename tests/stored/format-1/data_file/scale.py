def scale(x):
    return x * 3 + 3.25
