"""The four main mirrors against their originals, with only Hypothesis and oct2py.

Hypothesis draws the arguments, `feval` runs the file in `reference_m/`, and NumPy compares. No
part of `octave_port.verify` takes part, so a fault in it cannot hide a fault in a mirror.
"""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from octave_port import computeCostMulti, featureNormalize, gradientDescentMulti, normalEqn

REFERENCE_DIRECTORY = Path(__file__).parents[2] / "reference_m"


@pytest.fixture(scope="module")
def feval(octave, tmp_path_factory):
    """oct2py's `feval`. Without Octave, the `octave` fixture skips, or fails in CI."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("oct2py"))
        for name, value in {"OCTAVE_EXECUTABLE": octave.executable, **octave.environment}.items():
            patch.setenv(name, str(value))
        # This import starts an Octave, so it must not run while pytest collects the tests.
        from oct2py import octave as session

    with session:
        session.eval("crash_dumps_octave_core(false);")  # or it saves its workspace on exit
        session.addpath(str(REFERENCE_DIRECTORY))
        # Hypothesis prints a failing test's arguments, which raises an error on a session.
        yield lambda *arguments, nout=1: session.feval(*arguments, nout=nout, timeout=60)


@st.composite
def draw_problem(draw):
    """Draw an m x n `X`, an m x 1 `y` and an n x 1 `theta`, with m > n."""
    n = draw(st.integers(1, 4))
    m = draw(st.integers(n + 1, 12))
    shapes = [(m, n), (m, 1), (n, 1)]
    return [draw(arrays(float, shape, elements=st.floats(-10, 10))) for shape in shapes]


def assert_outputs_close(actual_outputs, expected_outputs):
    """Compare shapes and values. The tolerance allows for two BLAS libraries' rounding."""
    for actual, expected in zip(actual_outputs, expected_outputs, strict=True):
        # oct2py returns a 1 x 1 matrix as a float.
        actual, expected = np.atleast_2d(actual, expected)
        np.testing.assert_allclose(actual, expected, rtol=1e-9, atol=1e-9, strict=True)


@settings(max_examples=40)
@given(draw_problem())
def test_computeCostMulti_matches_feval(feval, problem):
    expected_cost = feval("computeCostMulti", *problem)
    assert_outputs_close([computeCostMulti(*problem)], [expected_cost])


# With these entries, every alpha below 0.005 converges, so rounding errors do not grow.
@settings(max_examples=40)
@given(draw_problem(), st.floats(0.0001, 0.004), st.integers(1, 30))
def test_gradientDescentMulti_matches_feval(feval, problem, alpha, num_iters):
    expected = feval("gradientDescentMulti", *problem, alpha, float(num_iters), nout=2)
    assert_outputs_close(gradientDescentMulti(*problem, alpha, num_iters), expected)


@settings(max_examples=40)
@given(draw_problem())
def test_featureNormalize_matches_feval(feval, problem):
    X, _, _ = problem
    assume(X.std(axis=0).min() > 0.01)  # no constant column
    assert_outputs_close(featureNormalize(X), feval("featureNormalize", X, nout=3))


@settings(max_examples=40)
@given(draw_problem())
def test_normalEqn_matches_feval(feval, problem):
    X, y, _ = problem
    assume(np.linalg.svd(X, compute_uv=False).min() > 0.5)  # X' * X is well conditioned
    assert_outputs_close([normalEqn(X, y)], [feval("normalEqn", X, y)])
