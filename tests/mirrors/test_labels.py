"""The mirrors pair arguments by position, and reject pandas labels that contradict it."""

import numpy as np
import pandas as pd
import pytest

import octave_port
from octave_port import OctavePortError, computeCost, estimate, normalEqn

X = pd.DataFrame({"area": [1.0, 2, 3, 5], "rooms": [2.0, 1, 4, 3]}, index=[3, 5, 7, 9])
y = 100 * X.area + X.rooms
theta = pd.Series({"area": 100.0, "rooms": 1.0})
OTHER_ARGUMENTS = {
    "computeCost": (theta,),
    "computeCostMulti": (theta,),
    "gradientDescent": (theta, 0.01, 2),
    "gradientDescentMulti": (theta, 0.01, 2),
    "normalEqn": (),
}


@pytest.mark.parametrize("name", OTHER_ARGUMENTS)
def test_conflicting_indexes_are_rejected(name):
    for features, labels in [
        (X, y[::-1]),
        (X, y[::-1].to_frame()),
        (X, y.set_axis([3, 5, 8, 9])),
        (X.reset_index(drop=True), y.reset_index(drop=True)[::-1]),
    ]:
        with pytest.raises(OctavePortError, match="X and y have different indexes"):
            getattr(octave_port, name)(features, labels, *OTHER_ARGUMENTS[name])


@pytest.mark.parametrize("features", [X, X.to_numpy(), pd.DataFrame(X.to_numpy())])
def test_consistent_or_absent_indexes_are_accepted(features):
    np.testing.assert_allclose(normalEqn(features, y), [100, 1])


def test_theta_order_conflicting_with_columns_is_rejected():
    assert computeCost(X, y, theta) == computeCost(X, y, theta.set_axis(["t0", "t1"])) == 0
    with pytest.raises(OctavePortError, match="X and theta have their labels in different orders"):
        computeCost(X, y, theta[::-1])


@pytest.mark.parametrize("parameter", ["feat", "theta", "mu", "sigma"])
def test_estimate_rejects_conflicting_feature_order(parameter):
    arguments = {
        "feat": pd.Series({"area": 5, "rooms": 9}),
        "theta": pd.Series({"intercept": 1, "area": 10, "rooms": 100}),
        "mu": pd.Series({"area": 1, "rooms": 1}),
        "sigma": pd.Series({"area": 2, "rooms": 4}),
    }
    assert estimate(**arguments) == 221
    with pytest.raises(OctavePortError, match=f"{parameter} .*in different orders"):
        estimate(**arguments | {parameter: arguments[parameter][::-1]})
