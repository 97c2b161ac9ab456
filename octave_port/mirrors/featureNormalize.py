"""The mirror of `featureNormalize.m`."""

from numpy.typing import ArrayLike

from octave_port.mirrors._wrappers.normalization import mean, std, wrap_normalization
from octave_port.runtime.core.arguments import Matrix, convert_to_matrix


@wrap_normalization
def featureNormalize(X: ArrayLike) -> tuple[Matrix, Matrix, Matrix]:
    """Scale each column to mean 0 and sample standard deviation 1. Return `X_norm, mu, sigma`."""
    X = convert_to_matrix(X)
    mu = mean(X)
    sigma = std(X, mu)  # divides by m - 1, where NumPy's default is m
    return (X - mu) / sigma, mu, sigma
