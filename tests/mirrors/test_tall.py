"""Tall inputs on which the regrouped computations could lose accuracy or use too much memory."""

import tracemalloc

import numpy as np
import pytest

from octave_port import (
    computeCostMulti,
    featureNormalize,
    gradientDescent,
    gradientDescentMulti,
    normalEqn,
)

m = 12_001
rng = np.random.default_rng(0)
X, true_theta, noise = rng.normal(size=(m, 5)), rng.normal(size=(5, 1)), rng.normal(size=(m, 1))
y, zeros = X @ true_theta + noise, np.zeros((5, 1))
integer_X, integer_theta = np.rint(3 * X), np.rint(3 * true_theta)
# Adding m terms in order, as Octave does, is itself only this accurate.
ROUNDING_TOLERANCE = 4 * np.sqrt(m) * np.finfo(float).eps


def replace_entry(array, value):
    array = array.copy()
    array[7, 0] = value
    return array


REDUCED_CASES = {
    "ordinary": (X, y, zeros, 0.1, 60),
    "Fortran order": (np.asfortranarray(X), y, true_theta, 0.1, 60),
    "one column": (X[:, :1], y, zeros[:1], 0.1, 60),
    "many columns": (X[:, :4].reshape(-1)[:48_000].reshape(1200, 40), y[:1200], y[:40], 0.1, 60),
    "repeated column": (X[:, [0, 0, 1, 2, 3]], y, true_theta, 0.1, 300),
    "zero column": (X * [1, 1, 0, 1, 1], y, true_theta, 0.1, 60),
    "badly scaled": (X * [1e-8, 1, 1e8, 1, 1], y, zeros, 1e-17, 60),
    "ends in a perfect fit": (X, X @ true_theta, zeros, 0.5, 100),
}
UNREDUCED_CASES = {
    "few steps": (X, y, zeros, 0.1, 2),
    "starts at a perfect fit": (integer_X, integer_X @ integer_theta, integer_theta, 0.01, 20),
    "NaN": (replace_entry(X, np.nan), y, zeros, 0.1, 20),
    "Inf": (X, replace_entry(y, np.inf), zeros, 0.1, 20),
    "diverging": (X, y, zeros, 2.2, 20),
    "overflowing": (X, y, zeros, 1e20, 20),
    "negative alpha": (X, y, zeros, -0.1, 20),
    "zero alpha": (X, y, true_theta, 0.0, 20),
    "cost overflows": (X, y * 1e160, zeros, 0.1, 20),
    "cost underflows": (X, y * 1e-170, zeros, 0.1, 20),
}


@pytest.mark.parametrize("name", ["gradientDescent", "gradientDescentMulti"])
@pytest.mark.parametrize("label", [*REDUCED_CASES, *UNREDUCED_CASES])
def test_descent_matches_and_uses_qr_reduction_only_when_safe(
    assert_matches_reference, descent_row_counts, label, name
):
    case = (REDUCED_CASES | UNREDUCED_CASES)[label]
    assert_matches_reference(name, [case], ROUNDING_TOLERANCE)
    rows, columns = case[0].shape
    assert descent_row_counts[-1] == (columns + 1 if label in REDUCED_CASES else rows)


@pytest.mark.parametrize("size", [1e-3, 1e-8, 1e-13, 0])
def test_near_perfect_fit_costs_match_to_precision_of_y(run_reference, size):
    case = (X, X @ true_theta + size * noise, zeros, 0.5, 100)
    (outcome,) = run_reference("gradientDescentMulti", [case])
    actual, expected = gradientDescentMulti(*case)[1], outcome.outputs[1]
    # A residual cannot be known better than the last bits of y.
    residual_tolerance = 8 * np.finfo(float).eps * case[1].std()
    np.testing.assert_allclose(
        np.sqrt(actual), np.sqrt(expected), ROUNDING_TOLERANCE, residual_tolerance
    )


def test_qr_reduction_keeps_octave_precision_with_large_offset(run_reference, descent_row_counts):
    case = (np.hstack([np.ones((m, 1)), X]), y + 1e9, np.zeros((6, 1)), 0.5, 100)
    (outcome,) = run_reference("gradientDescentMulti", [case])
    theta, J_history = gradientDescentMulti(*case)
    # Each residual is rounded to the last bit of 1e9, and m such errors mostly cancel.
    absolute_tolerance = 4 * np.spacing(1e9) / np.sqrt(m)
    np.testing.assert_allclose(theta[1:], outcome.outputs[0][1:], 0, absolute_tolerance)
    np.testing.assert_allclose(J_history[-1], outcome.outputs[1][-1], 0, absolute_tolerance)
    assert max(descent_row_counts) == 7


@pytest.mark.parametrize("order", "CF")
def test_cost_and_normalEqn_match_within_rounding(assert_matches_reference, order):
    table = X.copy(order)
    labels = [y, replace_entry(y, np.nan), y * 1e305, y * 1e-300]
    assert_matches_reference(
        "computeCostMulti", [(table, label, true_theta) for label in labels], ROUNDING_TOLERANCE
    )
    assert_matches_reference("normalEqn", [(table, label) for label in labels], ROUNDING_TOLERANCE)
    assert_matches_reference(
        "normalEqn", [(table * [1, 1, 0, 1, 1], y), (replace_entry(table, np.nan), y)]
    )


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    "call",
    [
        lambda X, y, theta: featureNormalize(X),
        lambda X, y, theta: normalEqn(X, y),
        computeCostMulti,
        lambda *problem: gradientDescent(*problem, 0.1, 3),
        lambda *problem: gradientDescentMulti(*problem, 0.1, 3),
        lambda *problem: gradientDescentMulti(*problem, 0.1, 400),
    ],
)
def test_extra_memory_is_at_most_about_twice_X(call, order):
    table = np.tile(X, (8, 2)).copy(order)
    table[:, 5:] **= 2
    problem = (table, np.tile(y, (8, 1)), np.zeros((10, 1)))
    tracemalloc.start()
    try:
        call(*problem)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2.1 * table.nbytes
