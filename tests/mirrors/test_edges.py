"""Degenerate input against live Octave. Small integers make the BLAS kernel irrelevant."""

from itertools import product

import numpy as np
import pytest
from numpy import inf, nan

from octave_port import featureNormalize, normalEqn
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.runtime.library import reductions
from octave_port.runtime.linalg import SingularMatrixWarning, inv, mtimes
from octave_port.syntax.functions import OctaveFunction

ROUNDING_TOLERANCE = 1e-14
SHAPES = [(1, 1), (1, 2), (2, 1), (2, 2), (3, 1), (3, 2), (1, 3), (0, 1), (0, 2), (2, 0)]
X = np.array([[1.0, 2], [1, -1], [1, 4], [1, 0]])
y = np.array([[1.0], [0], [3], [-2]])
theta = np.array([[1.0], [-2]])
DESCENTS = ["gradientDescent", "gradientDescentMulti"]


def generate_shape_combinations(shapes, count):
    rng = np.random.default_rng(0)
    return [
        tuple(rng.integers(1, 9, shape).astype(float) for shape in combination)
        for combination in product(shapes, repeat=count)
    ]


def replace_last_entry(array, value):
    array = array.copy()
    array[-1, -1] = value
    return array


def generate_extreme_variants(*arrays):
    return [
        tuple(replace_last_entry(array, value) if array is target else array for array in arrays)
        for target in arrays
        for value in (nan, inf, -inf, 2.0**600)
    ]


@pytest.mark.parametrize("name", ["computeCost", "computeCostMulti"])
def test_cost_matches_on_shape_combinations_and_nan(assert_matches_reference, name):
    assert_matches_reference(
        name, generate_shape_combinations(SHAPES, 3) + generate_extreme_variants(X, y, theta)
    )


@pytest.mark.parametrize("name", DESCENTS)
def test_descent_matches_on_shape_combinations_and_nan(assert_matches_reference, name):
    problems = generate_shape_combinations(SHAPES, 3) + generate_extreme_variants(X, y, theta)
    assert_matches_reference(
        name, [(*problem, 0.375, 2) for problem in problems], ROUNDING_TOLERANCE
    )


@pytest.mark.parametrize("name", DESCENTS)
def test_descent_matches_on_extreme_alpha_and_num_iters(assert_matches_reference, name):
    cases = [(X, y, theta, 0.125, steps) for steps in (0, -3, 3.0, 2.5, nan, inf)]
    cases += [(X, y, theta, alpha, 3) for alpha in (0.0, -1.0, nan, inf)]
    cases += [(X, y.T, theta.T, 0.125, 0), (X, y, theta, 1000.0, 300)]
    assert_matches_reference(name, cases, 1e-12)


def test_featureNormalize_matches_on_rows_constants_and_nan(assert_matches_reference):
    matrices = [X, X[:1], X[:1, :1], X[:, 1:], np.full((3, 2), 0.1), np.zeros((0, 1))]
    assert_matches_reference(
        "featureNormalize", [(matrix,) for matrix in matrices] + generate_extreme_variants(X)
    )


def test_featureNormalize_returns_nan_statistics_for_zero_rows():
    X_norm, mu, sigma = featureNormalize(np.zeros((0, 3)))
    assert X_norm.shape == (0, 3)
    np.testing.assert_equal([mu, sigma], np.full((2, 1, 3), nan))


def test_normalEqn_matches_on_singular_and_nonconformant_input(assert_matches_reference):
    matrices = [X[:, [0, 0]], X * [1, 0], X * 0, X[:, :1] * 0, X[:, 1:], replace_last_entry(X, nan)]
    matrices += [np.eye(4)[:, :3] * [1, 2, 3], np.eye(4)[:, :2] * [1, 2.0**-40], X * [1, 2.0**-40]]
    cases = [(matrix, y) for matrix in matrices]
    cases += [
        (X, other) for other in (y.T, y[:1], y[:3], np.hstack([y, -y]), replace_last_entry(y, nan))
    ]
    cases += [(X[:1], y[:1]), (X[:1, :1], y[:1]), (X[:0], y[:0]), (X[:, :0], y)]
    assert_matches_reference("normalEqn", cases, ROUNDING_TOLERANCE)


def test_nearly_singular_matrix_warns_with_rcond():
    with pytest.warns(SingularMatrixWarning, match=r"rcond = \d\.\d+e-2\d"):
        normalEqn(X * [1, 2.0**-40], y)


def test_estimate_matches_on_shape_combinations_and_nan(assert_matches_reference):
    feat, mu, sigma = np.array([[[3.0, 1]], [[1, 1]], [[2, 4]]])
    cases = generate_shape_combinations([(1, 1), (1, 2), (2, 1), (3, 1), (3, 2)], 4)
    cases += [*generate_extreme_variants(feat, y[:3] + 4, mu, sigma), (feat, y[:3], mu, 0 * sigma)]
    assert_matches_reference("estimate", cases, ROUNDING_TOLERANCE)


@pytest.mark.filterwarnings("ignore:matrix singular")
@pytest.mark.parametrize(
    ("expression", "runtime_function"),
    [
        ("sum(A)", reductions.sum),
        ("sum(A, 1)", lambda A: reductions.sum(A, 1)),
        ("sum(A, 3)", lambda A: reductions.sum(A, 3)),
        ("mean(A, 2)", lambda A: reductions.mean(A, 2)),
        ("var(A)", reductions.var),
        ("std(A, 1)", lambda A: reductions.std(A, 1)),
        ("std(A, [], 2)", lambda A: reductions.std(A, [], 2)),
        ("std(A, 0, 3)", lambda A: reductions.std(A, 0, 3)),
        ("A * A'", lambda A: mtimes(A, A, transpose_b=True)),
        ("A' * (A + 1)", lambda A: mtimes(A, A + 1, transpose_a=True)),
        ("inv(A)", inv),
    ],
)
def test_reductions_and_linalg_match_octave(octave, expression, runtime_function):
    A = np.array([[4.0, 1, -2], [3, 8, 1], [1, -1, 5]])
    matrices = [A, A + A.T, A + A.T - 9, np.triu(A), np.tril(A), A[:1, :1], 0 * A]
    matrices += (
        [] if runtime_function is inv else [A[:1], A[:, :1], A[:2], replace_last_entry(A, nan)]
    )
    matrices += [A[:0, :0], A[:0]] if expression.startswith("sum") else []
    source = f"function B = f(A)\nB = {expression};\nend".encode()
    runner = OctaveRunner(OctaveFunction.from_files("f", {"f.m": source}))
    for matrix, outcome in zip(matrices, runner.run_cases([(t,) for t in matrices]), strict=True):
        np.testing.assert_allclose(
            runtime_function(matrix), outcome.outputs[0], ROUNDING_TOLERANCE, strict=True
        )
