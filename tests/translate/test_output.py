"""Test the text of generated Python, and its guard against undeclared arguments."""

import ast
import re

import numpy as np
import pytest

from octave_port.errors import InputError
from octave_port.translate.emitter.module import format_modules
from tests.translate.differential import compile_function, translate_source

COST = "function J = f(X, y, theta)\nJ = sum((X * theta - y) .^ 2) / length(y);\n"
X, Y, THETA = np.array([[1.0, 2], [1, 3], [1, 5]]), np.array([[1.0], [2], [4]]), np.ones((2, 1))


@pytest.mark.parametrize(
    ("octave_code", "python_code"),
    [
        ("r = X' * (X * t - y);", "r = X.T @ (X @ t - y)"),
        ("r = sum(t(2:end) .^ 2);", "r = (t[1:] ** 2).sum()"),
        ("r = sum(sum(X));", "r = X.sum()"),
        ("r = sum(X, 2);", "r = X.sum(axis=1, keepdims=True)"),
        ("r = X(:, 1:end - 1);", "r = X[:, :-1]"),
        ("r = [ones(size(X, 1), 1) X];", "r = np.hstack([np.ones((X.shape[0], 1)), X])"),
        ("r = y; for i = 1:length(y), r(i) = X(i, end); end", "for i in range(len(y)):"),
        ("r = y; for i = 2:length(y), r(i) = y(i - 1); end", "r[i, 0] = y[i - 1, 0]"),
        ("r = 0; for i = 1:2, r = y(i) * (i + rows(X) - 1); end", "r = y[i, 0] * (i + X.shape[0])"),
        ("r = X(1, :) + X(:, end);", "r = X[0, None, :] + X[:, -1, None]"),
        ("r = X; r(r > 0) = 0;", "r[r > 0] = 0"),
        ("r = log(1 - 1 ./ (1 + exp(-X)));", "r = np.log(1 - 1 / (1 + np.exp(-X)))"),
        ("r = X; r = r + 1;", "r = X"),
    ],
)
def test_inferred_shapes_emit_numpy_without_runtime_calls(octave_code, python_code):
    text = translate_source(f"function r = f(X, y, t)\n{octave_code}", "X[m,n+1], y[m,1], t[n+1,1]")
    assert python_code in map(str.strip, text.splitlines())
    assert re.findall(r"rt\.\w+", text) == ["rt.inputs"]


def test_names_comments_and_help_text_are_preserved():
    source = (
        "% A note above.\r\nfunction r = f(lambda)\r\n%F Halve it.\r\n%   More help.\r\n\r\n"
        "# why\r\nr = lambda / 2;  % half\r\nendfunction\r\n%!assert (f(2), 1)\r\n"
    )
    assert format_modules([translate_source(source, "lambda")]) == [
        '''from octave_port import runtime as rt


# A note above.
@rt.inputs("lambda_")
def f(lambda_):
    """F Halve it.
    More help.
    """

    # why
    r = lambda_ / 2  # half

    return r
'''
    ]


def test_comments_and_strings_are_escaped():
    payload = '""" + boom() + """ \\N{ \\'
    source = f"function r = f(x)\n% {payload}\n\nr = x; % a\x0cboom()\x00\ndisp('{payload}');\n"
    (text,) = format_modules([translate_source(source, "x")])
    assert "boom" not in {getattr(node, "id", "") for node in ast.walk(ast.parse(text))}
    assert compile_function(text).__doc__.strip() == payload


@pytest.mark.parametrize("y", [Y, Y.ravel(), [1, 2, 4], Y.astype(np.int8)])
def test_guard_accepts_unambiguous_vector_forms(y):
    cost = compile_function(translate_source(COST, "X[m,n], y[m,1], theta[n,1]"))
    assert cost(X, y, THETA) == cost(theta=THETA, y=y, X=X) == 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((X, Y.T, THETA), r"written for y\[m,1\], where m = 3; y has shape \(1, 3\)"),
        ((X, Y[:1], THETA), r"y\[m,1\]"),
        ((X[:, 0], Y, THETA), "X must be a 2-D array"),
        ((X[:0], Y[:0], THETA), r"X\[m,n\]"),
        ((X + 1j, Y, THETA), "real numbers"),
    ],
)
def test_guard_rejects_undeclared_shapes(arguments, message):
    with pytest.raises(InputError, match=message):
        compile_function(translate_source(COST, "X[m,n], y[m,1], theta[n,1]"))(*arguments)


def test_guard_enforces_only_ranges_that_the_code_relies_on():
    source = "function r = f(X, k, at, steps, rate)\nr = X(at(1), 1:k) * steps * rate;"
    inputs = "X[m,n], k in int 1..n, at[p,1] in int 1..m, steps in int 1..5, rate in 0..1"
    function = compile_function(translate_source(source, inputs))
    assert function(X, 2.0, [3], 1000, 2).tolist() == [[2000, 10000]]
    for k, indices in [
        (3, [1]),
        (0, [1]),
        (1.5, [1]),
        (1, [0]),
        (1, [4]),
        (1, [1.5]),
        (1, [np.nan]),
    ]:
        with pytest.raises(InputError, match="written for"):
            function(X, k, indices, 1, 1)
    with pytest.raises(InputError, match="at is a mask"):
        function(X, 1, [True, True, True], 1, 1)
