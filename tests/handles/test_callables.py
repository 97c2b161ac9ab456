"""The calling convention of a handle's callable, and the names that it resolves in the port."""

import math
import warnings

import numpy as np
import pytest

from octave_port.errors import UncheckedError
from octave_port.handles.callables import create_callable
from octave_port.handles.compiler import MAX_EXPRESSION_DEPTH, compile_handle
from octave_port.values.model import CellArray, CharArray, FunctionHandle, SparseMatrix, Struct


def build_callable(text, port=None, is_flat=False, **variables):
    captured = {
        name: np.array(value, float, ndmin=2) if isinstance(value, float | list) else value
        for name, value in variables.items()
    }
    return create_callable(FunctionHandle(text, captured), (port or {}).get, is_flat)


def test_python_scalars_give_python_scalars():
    assert repr(build_callable("@(x) x.^2 - c", c=2.0)(3)) == "7.0"
    assert repr(build_callable("@sqrt")(-1.0)) == "1j"
    assert build_callable("@(x) x > 1")(2.0) is True
    assert build_callable("@(x) x^(1/3)")(-8) == pytest.approx(1 + math.sqrt(3) * 1j)


def test_overflow_and_poles_neither_raise_nor_warn():
    function = build_callable("@(x) [1/x, log(x), exp(1000 + x), x^-1, x/x]", is_flat=True)
    with warnings.catch_warnings(action="error"):
        np.testing.assert_array_equal(function(0.0), [np.inf, -np.inf, np.inf, np.inf, np.nan])


@pytest.mark.parametrize(
    ("text", "argument", "is_flat", "expected_shape"),
    [
        ("@(y) [y(2); -y(1)]", [1, 2], False, (2,)),
        ("@(y) [y(2); -y(1)]", np.ones((2, 1)), False, (2, 1)),
        ("@(y) [y, y]", 1.0, False, (1, 2)),
        ("@(y) [y, y]", 1.0, True, (2,)),
        ("@(y) y * y'", np.ones(3), True, (3, 3)),
        ("@(y) y' * y", np.ones(3), False, ()),
        ("@(y) y * ones(3, 2)", np.ones(3), False, (2,)),
        ("@(y) -y", np.ones(1), False, (1,)),
        ("@(y) -y", np.ones((1, 1)), False, (1, 1)),
        ("@(y) sum(y)", np.ones(1), False, ()),
        ("@(y) -y", np.ones(0), False, (0,)),
    ],
)
def test_result_shape_follows_the_arguments(text, argument, is_flat, expected_shape):
    assert build_callable(text, is_flat=is_flat)(argument).shape == expected_shape


def test_results_alias_neither_variables_nor_arguments():
    function, argument = build_callable("@(x) deal(A, x)", A=[[1, 2], [3, 4]]), np.ones((2, 2))
    for output in function(argument):
        output[0, 0] = 9
    assert [output[0, 0] for output in function(argument)] == [1, 1]


@pytest.mark.parametrize(
    ("text", "error_type"),
    [
        ("@(x) x + ones(4)", ValueError),
        ("@(x) x(4)", IndexError),
        ("@(x) x(0)", IndexError),
        ("@(x) x(1.5)", IndexError),
        ("@(x) x{1}", ValueError),
        ("@(x, y) x + y", ValueError),
        ("@() 1", ValueError),
    ],
)
def test_octave_errors_raise(text, error_type):
    with pytest.raises(error_type):
        build_callable(text)(np.ones(3))


def test_captured_values_of_each_kind():
    two, index = np.full((1, 1), 2.0), np.arange(2)
    function = build_callable(
        "@(x, ~, varargin) g(x) + s.a * c{end} + numel(name) + sum(S * [1; 1]) + varargin{end}",
        g=FunctionHandle("@(x) k * x", {"k": two}),
        s=Struct((1, 1), {"a": (two,)}),
        c=CellArray((1, 2), (two, two * 5)),
        name=CharArray.from_text("abc"),
        S=SparseMatrix((2, 2), index, index, np.array([100.0, 200.0])),
    )
    assert function(0.25, 0, 7, 1000) == 0.5 + 20 + 3 + 300 + 1000


def test_handles_take_and_return_functions():
    assert build_callable("@(a) @(x) a * x")(2)(4) == 8
    assert build_callable("@(g, x) g(x) + 1")(math.sqrt, 4.0) == 3


def test_a_variable_shadows_a_builtin_and_a_text_compiles_once():
    compile_handle.cache_clear()
    assert [build_callable("@(x) e * x", e=value)(2) for value in (1.0, 3.0)] == [2, 6]
    assert compile_handle.cache_info().misses == 1


def test_port_function_receives_python_values_and_returns_all_outputs():
    def compute_cost(theta, x, count):
        assert (theta.shape, x.shape, type(count)) == ((2,), (2, 2), int)
        return theta @ theta, x @ theta

    port, variables = {"cost": compute_cost}, {"X": [[1, 2], [3, 4]], "n": 3.0}
    cost, gradient = build_callable("@(t) cost(t, X, n)", port, **variables)(np.ones(2))
    assert (cost, gradient.tolist()) == (2, [3, 7])
    assert build_callable("@(t) 1 + cost(t, X, n)", port, **variables)(np.ones(2)) == 3


@pytest.mark.parametrize(
    ("text", "argument", "fragment"),
    [
        ("@myode", 1.0, "`myode`"),
        ("@(x) pkg.f(x)", 1.0, "`pkg.f`"),
        ("@(x) x + 0xFF", 1.0, "`0xFF`"),
        ("@(x) sum(x, 'native')", 1.0, "`sum`"),
        ("@(x) diff(x, 2)", [1, 2, 3], "`diff` with these 2 argument"),
        ("@(x) x", np.ones(2, np.uint8), "uint8"),
        ("@(x) x", np.ones((2, 2, 2)), "3 dimensions"),
        ("@(x) x +", 1.0, "does not parse"),
        pytest.param("@(x) x" + " + x" * MAX_EXPRESSION_DEPTH, 1.0, "levels deep", id="depth"),
    ],
)
def test_unsupported_constructs_are_named(text, argument, fragment):
    with pytest.raises(UncheckedError, match=fragment):
        build_callable(text)(argument)
