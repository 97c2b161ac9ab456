"""The decorator of `estimate`, which has no kernel."""

from functools import wraps
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from octave_port.mirrors._wrappers.shapes import Mirror, unwrap_scalar
from octave_port.mirrors.regression.labels import validate_feature_order
from octave_port.runtime.core.arguments import (
    Matrix,
    convert_to_matrix,
    convert_to_row,
    create_size_error,
)


def wrap_estimate(body: Mirror) -> Mirror:
    """Return the mirror of `estimate`, in which a 1-D `feat`, `mu` or `sigma` is a row."""

    @np.errstate(all="ignore")
    @wraps(body)
    def call_mirror(
        feat: ArrayLike, theta: ArrayLike, mu: ArrayLike, sigma: ArrayLike
    ) -> float | Matrix:
        # Arrays have no labels, and on one row the search for them is a tenth of the time.
        if not type(feat) is type(theta) is type(mu) is type(sigma) is np.ndarray:
            validate_feature_order(feat=feat, theta=theta, mu=mu, sigma=sigma)
        feat, mu = convert_to_row(feat, "feat"), convert_to_row(mu, "mu")
        sigma, theta = convert_to_row(sigma, "sigma"), convert_to_matrix(theta, "theta")
        try:
            return unwrap_scalar(body(feat, theta, mu, sigma))
        except ValueError:
            expected = "rows of n, and a theta of (n + 1) x 1"
            raise create_size_error(expected, feat=feat, theta=theta, mu=mu, sigma=sigma) from None

    return cast(Mirror, call_mirror)
