"""The mirrors give Octave's bits on course-sized input."""

import json
from itertools import product

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import octave_port
from octave_port import estimate, featureNormalize, gradientDescentMulti, normalEqn
from octave_port.runtime.load import read_table

sizes = st.tuples(st.integers(1, 6) | st.integers(1, 500), st.integers(1, 16))
seeds = st.integers(0, 2**32)
orders = st.sampled_from("CF")
few_batches = settings(max_examples=8)
DESCENTS = ["gradientDescent", "gradientDescentMulti"]
LARGE_SHAPES = [(30_001, 3), (30_001, 1), (1, 30_001), (3_000, 40)]


def build_batch_strategy(*strategies):
    """Return a strategy for lists of cases, since a call to Octave costs more than a case."""
    return st.lists(st.tuples(*strategies), min_size=15, max_size=15)


@pytest.fixture(scope="module")
def require_same_blas(has_same_blas):
    if not has_same_blas:
        pytest.skip("Octave's BLAS rounds differently from SciPy's here")


@few_batches
@given(build_batch_strategy(sizes, seeds, orders))
# With seed 163, pow(r, 2) and r * r differ.
@example([((1, 1), 163, "C"), ((1, 5), 0, "C"), ((500, 1), 0, "C"), ((500, 16), 0, "C")])
def test_cost_descents_and_normalEqn_are_bit_identical(
    assert_matches_reference, require_same_blas, batch
):
    cases = []
    for (m, n), seed, order in batch:
        rng = np.random.default_rng(seed)
        X, y, theta = (rng.normal(size=shape) for shape in [(m, n), (m, 1), (n, 1)])
        cases.append((X.copy(order), y, theta, 0.03, int(rng.integers(300))))
    assert_matches_reference("computeCostMulti", [case[:3] for case in cases])
    for name in DESCENTS:
        assert_matches_reference(name, cases)
    assert_matches_reference("normalEqn", [(X, y) for X, y, *_ in cases if len(X) >= X.shape[1]])


@pytest.mark.parametrize("name", DESCENTS)
def test_converged_descent_is_bit_identical(assert_matches_reference, require_same_blas, name):
    rng = np.random.default_rng(1)
    cases = [
        (rng.normal(size=(30, 3)), rng.normal(size=(30, 1)), np.zeros((3, 1)), 0.9, steps)
        for steps in (479, 480, 481, 1201, 1202, 1203, 2000)
    ]
    assert_matches_reference(name, cases)


@pytest.mark.parametrize("name", DESCENTS)
def test_cyclic_descent_is_bit_identical(assert_matches_reference, name):
    # Theta swings between 0 and 2 with no rounding, so the kernel does not matter.
    ones = np.ones((4, 1))
    cases = [(ones, ones, np.zeros((1, 1)), 2.0, steps) for steps in (1000, 1001)]
    assert_matches_reference(name, cases)


@pytest.mark.parametrize("name", DESCENTS)
@pytest.mark.parametrize(("m", "n"), [(1, 1), (1, 2), (2, 1), (2, 2)])
def test_descent_preserves_sign_of_zero(run_reference, name, m, n):
    cases = [
        (np.full((m, n), x), np.full((m, 1), y), np.full((n, 1), theta), 0.5, 2)
        for x, y, theta in product([0.0, -0.0, 1.0, -1.0], repeat=3)
    ]
    for case, outcome in zip(cases, run_reference(name, cases), strict=True):
        actual_theta, _ = getattr(octave_port, name)(*case)
        assert actual_theta.tobytes() == outcome.outputs[0].tobytes(), case


def test_verify_reports_every_mirror_identical(cli, require_same_blas):
    # With several threads, releases of OpenBLAS split an inverse past 16 x 16 differently.
    result = cli("verify", "--mirrors", "--json", env={"OPENBLAS_NUM_THREADS": "1"})
    report = json.loads(result.stdout)
    assert [function["verdict"] for function in report["functions"]] == ["identical"] * 9


@few_batches
@given(build_batch_strategy(sizes, seeds, orders, st.integers(-170, 170)))
@example([(size, 0, order, 0) for size in LARGE_SHAPES for order in "CF"])
def test_featureNormalize_is_bit_identical_on_any_blas(assert_matches_reference, batch):
    cases = [
        (np.random.default_rng(seed).normal(3, size=size).copy(order) * 10.0**scale,)
        for size, seed, order, scale in batch
    ]
    assert_matches_reference("featureNormalize", cases)


def test_course_data_gives_reference_values(course_data):
    data = read_table(course_data / "ex1data2.txt").values
    ones, y, house = np.ones((47, 1)), data[:, 2], [1650, 3]
    X, mu, sigma = featureNormalize(data[:, :2])
    assert mu.tolist() == [[2000.6808510638298, 3.1702127659574466]]
    assert sigma.tolist() == [[794.70235353388966, 0.76098188678009993]]

    def approximate_values(*values):
        return pytest.approx(values, rel=1e-11)

    theta, J = gradientDescentMulti(np.hstack([ones, X]), y, np.zeros(3), 0.01, 8500)
    assert tuple(theta) == approximate_values(
        340412.65957446524, 110631.05027884498, -6649.4742708191325
    )
    assert (J[0], J[-1]) == approximate_values(64300749594.565948, 2043280050.6028287)
    assert (estimate(house, theta, mu, sigma),) == approximate_values(293081.46433489368)

    theta, J = gradientDescentMulti(np.hstack([ones, X]), y, np.zeros(3), 0.1, 50)
    assert tuple(theta) == approximate_values(
        338658.24924929522, 104127.51559689779, -172.20533370781675
    )
    assert (J[-1], estimate(house, theta, mu, sigma)) == approximate_values(
        2062961418.0859683, 292748.08523215371
    )

    theta = normalEqn(np.hstack([ones, data[:, :2]]), y)
    assert tuple(theta) == approximate_values(
        89597.90954279773, 139.21067401762562, -8738.0191123280947
    )
