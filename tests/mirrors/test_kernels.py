"""Each tuned kernel gives the bits of the mirror body that it replaces."""

import inspect
import typing

import numpy as np
import pytest
from numpy.typing import ArrayLike

import octave_port
from octave_port import runtime as rt
from octave_port.mirrors._wrappers import normalization
from octave_port.runtime.core.arguments import Matrix

SHAPES = [(1, 1), (1, 5), (1, 30), (2, 1), (2, 2), (30, 1), (47, 3), (40, 30), (1_000, 16)]
PARAMETER_COUNTS = {
    "computeCost": 3,
    "computeCostMulti": 3,
    "featureNormalize": 1,
    "gradientDescent": 5,
    "gradientDescentMulti": 5,
    "normalEqn": 2,
}


def get_output_bytes(result):
    outputs = result if isinstance(result, tuple) else (result,)
    return [(output.shape, output.tobytes()) for output in map(np.atleast_2d, outputs)]


@pytest.mark.filterwarnings("ignore:matrix singular")
@pytest.mark.parametrize("name", PARAMETER_COUNTS)
@pytest.mark.parametrize(("m", "n"), SHAPES)
@pytest.mark.parametrize("order", "CF")
def test_mirror_is_bit_identical_to_its_undecorated_body(name, m, n, order):
    mirror = getattr(octave_port, name)
    body = inspect.unwrap(mirror)
    assert body is not mirror
    rng = np.random.default_rng([m, n])
    for _ in range(3):
        X, y, theta = (rng.normal(size=shape) for shape in [(m, n), (m, 1), (n, 1)])
        arguments = (X.copy(order), y, theta, 0.03, 12)[: PARAMETER_COUNTS[name]]
        actual = mirror(*arguments)
        with np.errstate(all="ignore"):
            expected = body(*arguments)
        assert get_output_bytes(actual) == get_output_bytes(expected)


@pytest.mark.parametrize("shape", [*SHAPES, (0, 0), (0, 3), (3, 0)])
def test_normalization_statistics_equal_runtime_mean_and_std(shape):
    X = np.random.default_rng(0).normal(size=shape)
    with np.errstate(all="ignore"):
        mu = normalization.mean(X)
        sigma = normalization.std(X, mu)
    np.testing.assert_array_equal(mu, rt.mean(X), strict=True)
    np.testing.assert_array_equal(sigma, rt.std(X), strict=True)


def test_decorator_preserves_metadata_and_keyword_arguments():
    mirror = octave_port.normalEqn
    assert (mirror.__module__, mirror.__name__) == ("octave_port.mirrors.normalEqn", "normalEqn")
    assert mirror.__doc__.startswith("The least-squares theta")
    assert typing.get_type_hints(mirror) == {"X": ArrayLike, "y": ArrayLike, "return": Matrix}
    assert mirror(y=[2, 4], X=[1, 2]) == pytest.approx([2])
    with pytest.raises(TypeError, match=r"^normalEqn\(\) missing 1 required .* 'y'"):
        mirror([1, 2])
