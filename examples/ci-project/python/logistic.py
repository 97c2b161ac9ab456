import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def logistic_cost(theta, X, y):
    h = sigmoid(X @ theta)
    J = -np.mean(y * np.log(h) + (1 - y) * np.log(1 - h))
    return J, X.T @ (h - y) / len(y)
