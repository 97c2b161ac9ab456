"""Property tests of the mirrors: generated inputs and live Octave, judged by `verify`."""

import pytest

import octave_port
from octave_port.resources import REFERENCE_DIRECTORY

LINEAR = "X[m,n]{0}, y[m,1]{0}, theta[n,1]{0}"
DESCENT = LINEAR + ", alpha in 0..1, num_iters in int 0..30"
INPUTS = {
    "computeCost": LINEAR,
    "computeCostMulti": LINEAR,
    "estimate": "feat[1,n]{0}, theta[n+1,1]{0}, mu[1,n]{0}, sigma[1,n]{0}",
    "featureNormalize": "X[m,n]{0}",
    "gradientDescent": DESCENT,
    "gradientDescentMulti": DESCENT,
    # Octave's versions disagree on the inverse of a matrix that holds NaN or Inf.
    "normalEqn": "X[m,n], y[m,1]{0}",
}


def assert_verified(name, inputs, cases, mirror=None):
    reference, mirror = REFERENCE_DIRECTORY / f"{name}.m", mirror or getattr(octave_port, name)
    verdict = octave_port.verify(reference, mirror, inputs, cases=cases, counterexamples=False)
    assert verdict, verdict.counterexample or verdict.reason
    return verdict


@pytest.mark.usefixtures("octave")
@pytest.mark.parametrize("name", INPUTS)
def test_mirror_verifies_on_small_and_degenerate_input(name):
    verdict = assert_verified(name, INPUTS[name].format(" with nan inf"), 300)
    assert name != "featureNormalize" or verdict.verdict == "identical"


@pytest.mark.usefixtures("octave")
@pytest.mark.parametrize("name", ["gradientDescent", "gradientDescentMulti"])
def test_descent_verifies_on_tall_input(descent_row_counts, tmp_path, name):
    def run_and_record_reductions(X, y, theta, alpha, num_iters):
        result = getattr(octave_port, name)(X, y, theta, alpha, num_iters)
        # The engine calls this in another process.
        (tmp_path / "reduction_count").write_text(str(sum(rows < 8 for rows in descent_row_counts)))
        return result

    assert_verified(
        name,
        DESCENT.format("") + " where m > 1000 and m < 1500 and n < 7",
        100,
        run_and_record_reductions,
    )
    assert int((tmp_path / "reduction_count").read_text()) > 10


@pytest.mark.usefixtures("octave")
@pytest.mark.parametrize("name", ["computeCostMulti", "normalEqn"])
def test_cost_and_normalEqn_verify_on_tall_input(name):
    assert_verified(
        name, INPUTS[name].format("") + " where m * n > 50000 and m < 9000 and n < 10", 80
    )
