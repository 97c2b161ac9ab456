"""Mathematical properties of the mirrors, checked without Octave."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from octave_port import (
    computeCost,
    estimate,
    featureNormalize,
    gradientDescent,
    gradientDescentMulti,
    normalEqn,
)

few_examples = settings(max_examples=30)
both_descents = pytest.mark.parametrize("descent", [gradientDescent, gradientDescentMulti])


@st.composite
def draw_table(draw):
    """Draw features of mixed scales and their labels, of course size or tall."""
    m, n = draw(st.integers(30, 300) | st.integers(1001, 5000)), draw(st.integers(1, 6))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    features = rng.normal(2, size=(m, n)) * 10.0 ** rng.integers(-3, 4, n)
    return features, features @ rng.normal(size=n) + rng.normal(size=m)


def build_design_matrix(features):
    return np.column_stack([np.ones(len(features)), featureNormalize(features)[0]])


@few_examples
@given(draw_table())
def test_normalised_columns_have_mean_0_and_sample_std_1(table):
    X_norm, mu, sigma = featureNormalize(table[0])
    np.testing.assert_allclose(X_norm.mean(axis=0), 0, atol=1e-13)
    np.testing.assert_allclose(X_norm.std(axis=0, ddof=1), 1, rtol=1e-13)
    np.testing.assert_allclose((X_norm * sigma + mu) / sigma, table[0] / sigma, atol=1e-13)


@both_descents
@few_examples
@given(draw_table())
def test_cost_decreases_for_small_alpha(descent, table):
    X, y = build_design_matrix(table[0]), table[1]
    initial_theta = np.zeros(X.shape[1])
    theta, J_history = descent(X, y, initial_theta, 0.01, 50)
    assert (np.diff(J_history, prepend=computeCost(X, y, initial_theta)) < 0).all()
    assert J_history[-1] == pytest.approx(computeCost(X, y, theta), rel=1e-12)


@both_descents
@few_examples
@given(draw_table())
def test_descent_converges_to_the_normal_equation(descent, table):
    X, y = build_design_matrix(table[0]), table[1]
    theta, _ = descent(X, y, np.zeros(X.shape[1]), 0.3, 2000)
    expected_theta = normalEqn(X, y)
    np.testing.assert_allclose(theta, expected_theta, atol=1e-12 * abs(expected_theta).max())


@few_examples
@given(draw_table())
def test_estimate_at_feature_means_equals_mean_label(table):
    features, y = table
    _, mu, sigma = featureNormalize(features)
    theta = normalEqn(build_design_matrix(features), y)
    assert estimate(mu, theta, mu, sigma) == pytest.approx(y.mean(), abs=1e-12 * abs(y).max())
