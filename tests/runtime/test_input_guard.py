"""`rt.inputs` accepts the calls that its declarations describe, and names any mismatch."""

import numpy as np
import pytest

from octave_port import runtime as rt
from octave_port.errors import InputError


def call_guarded(entries, *arguments):
    """Return `arguments` as a function declared with `entries`, joined by "; ", gets them."""
    return rt.inputs(*entries.split("; "))(lambda *values: values)(*arguments)


@pytest.mark.parametrize(
    ("entries", "arguments"),
    [
        ("X[m,n+1]; theta[n+1,1]", [np.ones((3, 2)), np.ones((2, 1))]),
        ("X[m?,n]", [np.ones((0, 2))]),
        ("X[0,n]", [np.ones((0, 2))]),
        ("w[h*n+h-1,1]; h in int 1..; n in int 1..", [np.ones((7, 1)), 2, 3]),
        ("X[m,-m+5]", [np.ones((2, 3))]),
        ("X[pi,inf]; pi in int ..inf", [np.ones((2, 3)), 2]),
        (f"X[m,{10**30}*m-{10**30 - 2}]", [np.ones((1, 2))]),
        pytest.param(f"X[m,{'+'.join(['m'] * 1500)}]", [np.ones((1, 1500))], id="long sum"),
    ],
)
def test_matching_arguments_are_passed_unchanged(entries, arguments):
    np.testing.assert_equal(call_guarded(entries, *arguments), arguments)


def test_arguments_are_converted_to_declared_types():
    entries = "y[m,1]; R[1,m] in bool; alpha; k in int; f in anything"
    y, R, alpha, k, f = call_guarded(entries, [1, 2], [0, 1], 1, 2.0, abs)
    np.testing.assert_array_equal(y, np.array([[1.0], [2.0]]), strict=True)
    np.testing.assert_array_equal(R, np.array([[False, True]]), strict=True)
    assert (type(alpha), type(k), f) == (np.float64, int, abs)


@pytest.mark.parametrize(
    ("entries", "arguments", "message"),
    [
        ("X[m,n]", [np.ones((0, 2))], "X[m,n], where n = 2; X has shape (0, 2)"),
        ("X[m,n]; y[m,1]", [np.ones((3, 2)), [1, 2]], "y[m,1], where m = 3; y has shape (2, 1)"),
        ("k in int 1..", [0], "k in int 1.., where k = 0; k is 0"),
        ("k in int", [0.5], "k in int; k is 0.5"),
        ("y[m,1] in int 1..", [[True]], "y[m,1] in int 1..; y is a mask"),
        (
            "y[m,1] in int 1..m",
            [[1, 3]],
            "y[m,1] in int 1..m, where m = 2; y has shape (2, 1) and values from 1 to 3",
        ),
    ],
)
def test_mismatch_error_quotes_declaration_and_sizes(entries, arguments, message):
    with pytest.raises(InputError) as caught:
        call_guarded(entries, *arguments)
    assert str(caught.value) == f"this function is written for {message}"
