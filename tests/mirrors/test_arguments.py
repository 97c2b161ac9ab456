"""The mirrors as Python functions: their arguments, results and errors."""

import inspect
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import octave_port
from octave_port import (
    OctavePortError,
    computeCostMulti,
    estimate,
    featureNormalize,
    gradientDescent,
    gradientDescentMulti,
    normalEqn,
)
from octave_port.resources import PACKAGE_DIRECTORY, REFERENCE_DIRECTORY
from octave_port.runtime.core.thresholds import MAX_STEPS
from octave_port.syntax.functions import OctaveFunction

X = np.array([[1.0, 120], [1, 7], [1, 100], [1, 30]])
y = np.array([[1.0], [0], [3], [2]])
theta = np.array([[1.0], [2]])
CALLS = {
    "computeCost": (X, y, theta),
    "computeCostMulti": (X, y, theta),
    "estimate": (y[2:3], theta, y[:1], y[3:]),
    "featureNormalize": (X,),
    "gradientDescent": (X, y, theta, 1e-4, 5),
    "gradientDescentMulti": (X, y, theta, 1e-4, 5),
    "normalEqn": (X, y),
}


def copy_read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


def call_with_conversion(name, convert):
    arguments = [convert(value) if np.ndim(value) else value for value in CALLS[name]]
    result = getattr(octave_port, name)(*arguments)
    return arguments, result if isinstance(result, tuple) else (result,)


def test_mirror_modules_match_reference_files():
    mirrors = {path.stem for path in (PACKAGE_DIRECTORY / "mirrors").glob("[!_]*.py")}
    assert mirrors == {path.stem for path in REFERENCE_DIRECTORY.glob("*.m")}
    assert mirrors == {*CALLS, "ex1_multi", "linearRegression"}


@pytest.mark.parametrize("name", CALLS)
def test_parameter_names_match_reference(name):
    parameters = inspect.signature(getattr(octave_port, name)).parameters
    assert (
        tuple(parameters) == OctaveFunction.from_path(REFERENCE_DIRECTORY / f"{name}.m").parameters
    )


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        np.ma.array,
        copy_read_only,
        pd.DataFrame,
        lambda a: pd.DataFrame(a).astype("Int64"),
        lambda a: a.astype(np.int8),
        lambda a: a.astype(np.float32),
        lambda a: a.astype(">f8"),
        lambda a: a.view(np.matrix),
        lambda a: np.repeat(a, 2, axis=0)[::2],
        lambda a: a[::-1].copy()[::-1],
    ],
)
def test_real_array_likes_give_identical_results(name, convert):
    for actual, expected in zip(
        call_with_conversion(name, convert)[1], call_with_conversion(name, np.copy)[1], strict=True
    ):
        assert type(actual) is type(expected)
        np.testing.assert_array_equal(actual, expected, strict=True)


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("order", "CF")
def test_inputs_are_neither_mutated_nor_aliased(name, order):
    arguments, outputs = call_with_conversion(name, lambda a: a.copy(order))
    np.testing.assert_equal(arguments, list(CALLS[name]))
    assert not any(np.shares_memory(a, output) for a in arguments for output in outputs)


@pytest.mark.parametrize("descent", [gradientDescent, gradientDescentMulti])
def test_zero_steps_return_copy_of_theta(descent):
    actual_theta, J_history = descent(X, y, theta, 0.1, 0)
    assert (actual_theta == theta).all()
    assert not np.shares_memory(actual_theta, theta)
    assert J_history.shape == (0, 1)


@pytest.mark.parametrize("flatten", [np.ravel, lambda a: pd.Series(a.ravel())])
def test_1d_arguments_give_1d_results(flatten):
    assert computeCostMulti(X, flatten(y), theta) == computeCostMulti(X, y, flatten(theta))
    assert type(computeCostMulti(X, flatten(y), flatten(theta))) is float
    pairs = [(normalEqn(X, flatten(y)), normalEqn(X, y))]
    pairs += zip(featureNormalize(flatten(y)), featureNormalize(y), strict=True)
    for descent in (gradientDescent, gradientDescentMulti):
        columns = descent(X, y, theta, 1e-4, 3)
        pairs += zip(descent(X, flatten(y), flatten(theta), 1e-4, 3), columns, strict=True)
    for actual, column in pairs:
        assert column.shape[1] == 1
        np.testing.assert_array_equal(actual, column[:, 0], strict=True)


def test_estimate_treats_1d_vectors_as_rows():
    value = estimate([5, 9], [1, 10, 100], [1, 1], [2, 4])
    assert (value, type(value)) == (221, float)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: computeCostMulti(X, y[:3], theta), "X is 4 x 2, y is 3 x 1, theta is 2 x 1"),
        (lambda: gradientDescent(X, y, theta.T, 0.1, 1), "theta is 1 x 2"),
        (lambda: gradientDescentMulti(X, y.T, theta, 0.1, 1), "y is 1 x 4, theta is 2 x 1"),
        (lambda: normalEqn(X, y.T), "X is 4 x 2, y is 1 x 4"),
        (lambda: estimate([1, 2], theta, [0, 0], [1, 1]), "feat is 1 x 2, theta is 2 x 1"),
        (lambda: gradientDescent(X, y, theta, [1, 2], 1), "alpha must be one number"),
        (lambda: gradientDescent(X, y, theta, 0.1, 2.5), "num_iters must be a whole number"),
        (lambda: gradientDescent(X, y, theta, 0.1, MAX_STEPS + 1), "the limit is 100,000,000"),
        (lambda: featureNormalize([[1, 2], [3]]), "X must .* rows of one length"),
        (lambda: featureNormalize(np.ones((2, 2, 2))), "X is 2 x 2 x 2"),
        (lambda: featureNormalize([1, None]), "X must hold only real numbers"),
        (lambda: featureNormalize(pd.Series(["1", "2"])), "X must hold only real numbers"),
        (lambda: featureNormalize(pd.DataFrame([[1, pd.NA]])), "X must hold only real numbers"),
        (lambda: featureNormalize(np.ma.masked_equal([1, 2], 2)), "X has masked entries"),
        (lambda: normalEqn(X, y * 1j), "y must hold only real numbers"),
    ],
)
def test_errors_name_the_argument(call, message):
    with pytest.raises(OctavePortError, match=message):
        call()


def test_mirror_import_loads_no_unused_dependency():
    code = """
import sys
from octave_port import featureNormalize
assert "scipy" not in sys.modules
from octave_port import computeCost, estimate, gradientDescent, normalEqn
print(*{"oct2py", "matplotlib", "hypothesis", "rich", "octave_port.execution"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "\n"
