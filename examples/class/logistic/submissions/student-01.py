import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(z))


def cost_function(theta, X, y):
    h = sigmoid(X @ theta)
    J = -(y @ np.log(h) + (1 - y) @ np.log(1 - h)) / len(y)
    return J, X.T @ (h - y) / len(y)
