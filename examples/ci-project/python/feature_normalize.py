import numpy as np


def feature_normalize(X):
    """A column at a time. Octave's vectorised form does something else on a single row."""
    X_norm = np.empty(X.shape)
    mu, sigma = np.empty(X.shape[1]), np.empty(X.shape[1])
    for j, column in enumerate(X.T):
        mu[j] = column.mean()
        sigma[j] = column.std(ddof=1) if len(column) > 1 else 0
        X_norm[:, j] = (column - mu[j]) / sigma[j]
    return X_norm, mu, sigma
