"""The vectorised functions of `course/` as one would write them in NumPy, with no checks."""

from typing import Any

import numpy as np


def computeCost(X: Any, y: Any, theta: Any) -> Any:
    return np.sum((X @ theta - y) ** 2) / (2 * len(y))


def gradientDescent(X: Any, y: Any, theta: Any, alpha: float, num_iters: int) -> Any:
    J_history = np.zeros((num_iters, 1))
    for step in range(num_iters):
        theta = theta - alpha / len(y) * (X.T @ (X @ theta - y))
        J_history[step] = computeCost(X, y, theta)
    return theta, J_history


def featureNormalize(X: Any) -> Any:
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=1)
    return (X - mu) / sigma, mu, sigma


def normalEqn(X: Any, y: Any) -> Any:
    return np.linalg.pinv(X.T @ X) @ (X.T @ y)


def sigmoid(z: Any) -> Any:
    return 1 / (1 + np.exp(-z))


def costFunctionReg(theta: Any, X: Any, y: Any, lambda_: float) -> Any:
    m, h = len(X), sigmoid(X @ theta)
    J = -(y.T @ np.log(h) + (1 - y).T @ np.log(1 - h)).item() / m
    grad = X.T @ (h - y) / m
    grad[1:] += lambda_ / m * theta[1:]
    return J + lambda_ / (2 * m) * np.sum(theta[1:] ** 2), grad


def predictOneVsAll(all_theta: Any, X: Any) -> Any:
    return np.argmax(np.hstack([np.ones((len(X), 1)), X]) @ all_theta.T, axis=1) + 1


def nnCostFunction(
    weights: Any, inputs: int, hidden: int, labels: int, X: Any, y: Any, lambda_: float
) -> Any:
    split, m = hidden * (inputs + 1), len(X)
    W1 = weights[:split].reshape(hidden, -1, order="F")
    W2 = weights[split:].reshape(labels, -1, order="F")
    A1 = np.hstack([np.ones((m, 1)), X])
    Z2 = A1 @ W1.T
    A2 = np.hstack([np.ones((m, 1)), sigmoid(Z2)])
    H, Y = sigmoid(A2 @ W2.T), y == np.arange(1, labels + 1)
    penalty = np.sum(W1[:, 1:] ** 2) + np.sum(W2[:, 1:] ** 2)
    J = (lambda_ / 2 * penalty - np.sum(Y * np.log(H) + (1 - Y) * np.log(1 - H))) / m
    D3, g = H - Y, sigmoid(Z2)
    G1, G2 = (D3 @ W2[:, 1:] * (g * (1 - g))).T @ A1, D3.T @ A2
    G1[:, 1:] += lambda_ * W1[:, 1:]
    G2[:, 1:] += lambda_ * W2[:, 1:]
    return J, np.concatenate([G1.ravel("F"), G2.ravel("F")]) / m


def findClosestCentroids(X: Any, centroids: Any) -> Any:
    distances = np.zeros((len(X), len(centroids)))
    for k, centroid in enumerate(centroids):
        distances[:, k] = np.sum((X - centroid) ** 2, axis=1)
    return distances.argmin(axis=1) + 1


def computeCentroids(X: Any, idx: Any, K: int) -> Any:
    members = idx == np.arange(1, K + 1)
    return members.T @ X / members.sum(axis=0)[:, None]


def estimateGaussian(X: Any) -> Any:
    return X.mean(axis=0), X.var(axis=0)


def cofiCostFunc(
    params: Any, Y: Any, R: Any, num_users: int, num_movies: int, num_features: int, lambda_: float
) -> Any:
    X = params[: num_movies * num_features].reshape(num_movies, -1, order="F")
    Theta = params[num_movies * num_features :].reshape(num_users, -1, order="F")
    misses = (X @ Theta.T - Y) * R
    J = (np.sum(misses**2) + lambda_ * np.sum(params**2)) / 2
    grad = np.concatenate([(misses @ Theta).ravel("F"), (misses.T @ X).ravel("F")])
    return J, grad + lambda_ * params.ravel()
