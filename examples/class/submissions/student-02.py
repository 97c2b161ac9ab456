"""Exercise 1, with vectors as 1-D arrays."""

import numpy as np


def compute_cost(X, y, theta):
    return np.mean((X @ theta - y) ** 2) / 2


def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        theta -= alpha * X.T @ (X @ theta - y) / len(y)
        history.append(compute_cost(X, y, theta))
    return theta, history


compute_cost_multi = compute_cost
gradient_descent_multi = gradient_descent


def feature_normalize(X):
    mu, sigma = X.mean(axis=0), X.std(axis=0)
    return (X - mu) / sigma, mu, sigma


def normal_eqn(X, y):
    return np.linalg.solve(X.T @ X, X.T @ y)


data = np.loadtxt("houses.txt", delimiter=",")
print(feature_normalize(data[:, :2]))
