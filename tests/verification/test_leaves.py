"""Leaf-by-leaf comparison of every type, against the real Octave."""

import json

import numpy as np
import pytest

from octave_port import verify
from octave_port.execution.calls import Outcome
from octave_port.report.verdict_json import serialize_verdict
from octave_port.report.verdict_text import format_failure
from octave_port.values.model import CellArray, CharArray, Struct
from octave_port.verification.leaves.flattening import count_leaves

IMPORTS = "import dataclasses, math, types\nimport numpy as np\nimport scipy.sparse as sp\n"
LARGE_SPARSE = "y = x * speye(200000);"
LARGE_PORT = "sp.identity(200000, format='csr') * x"


@pytest.fixture
def check(function, write):
    """Return the verdict on a port that returns `expression`, or on a second .m file."""

    def run_check(body, expression, inputs=None, **options):
        if expression.startswith("y = "):
            port = function(expression, "port/f.m")
        else:
            port = write("f.py", f"{IMPORTS}def f(x):\n    return {expression}\n")
        cases = {"inputs": inputs, "cases": 80} if inputs else {"cases": [(2.0,), (3.5,)]}
        return verify(function(body), port, **cases, **options)

    return run_check


@pytest.mark.parametrize(
    ("body", "expression"),
    [
        ("y = sprintf('%g km', x);", "f'{x:g} km'"),
        ("y = {'', x};", "['', x]"),
        ("y = ['ab'; 'cd'];", "['ab', 'cd']"),
        ("y = {x; 'a'};", "(x, 'a')"),
        ("y = {x; 2};", "[[x], [2]]"),
        ("y = {[x; 1]};", "[[np.array([[x], [1]])]]"),
        ("y = {x, 'a'; 3, 'b'};", "[[x, 'a'], [3, 'b']]"),
        ("y = {x, 2; 3, 4};", "[[x, 2], [3, 4]]"),
        ("y = {[x 1], [2 3]};", "(np.array([x, 1]), np.array([2, 3]))"),
        ("y = {{}, x};", "[[], x]"),
        ("y.a = x; y.b = 'c';", "{'b': 'c', 'a': x}"),
        ("y.a = x;", "types.SimpleNamespace(a=x)"),
        ("y.a = x;", "[{'a': x}]"),
        ("y = struct('a', {x, 2});", "[{'a': x}, {'a': 2}]"),
        ("y.e = struct('a', {}); y.x = x;", "{'e': [], 'x': x}"),
        ("y = sparse([x 0; 0 1]);", "np.diag([x, 1])"),
        ("y = [x 0; 0 1];", "sp.csr_array(np.diag([x, 1]))"),
        (LARGE_SPARSE, LARGE_PORT),
        ("y = x * ones(2, 1, 2, 1, 2);", "np.full((2, 1, 2, 1, 2), x)"),
        ("y = intmax('uint64') - 1;", "2**64 - 2"),
        ("y = 1e18;", "10**18"),
        ("y = single(x) / 3;", "x / 3"),
        ("y = single(x + 1i) / 3;", "(x + 1j) / 3"),
        ("y = {x, 'a'};", "y = {x, 'a'};"),
    ],
)
def test_equivalent_values_pass(check, body, expression):
    verdict = check(body, expression)
    assert verdict.passed, format_failure(verdict)


@pytest.mark.parametrize(
    ("body", "expression", "path", "expected_text"),
    [
        ("y = 'a';", "97", "y", "'a' (1x1 char)"),
        ("y = x;", "str(x)", "y", "(str)"),
        ("y = 'km';", "'k\\x1b'", "y", '"k\\033"'),
        ("y = '';", "[]", "y", "0x0 char"),
        ("y = ['ab'; 'cd'];", "['ac', 'bd']", "y", "list of 2"),
        ("y = [repmat('a', 1, 900) 'b'];", "'a' * 901", "y", "y(881:end)"),
        ("y = {x};", "x", "y", "1x1 cell"),
        ("y = {x, 1};", "[x, 1, 2]", "y", "1x2 cell"),
        ("y = {x, 2; 3, 4};", "[[x, 3], [2, 4]]", "y{2,1}", "y{1,2}"),
        ("y = {x, 2; 3, 4};", "[x, 3, 2, 4]", "y", "2x2 cell"),
        ("y = {x, 1};", "y = {x; 1};", "y", "2x1 cell"),
        ("y.a = x;", "{'a': x, 'b': 1}", "y.b", "no such field"),
        ("y.a = x; y.b = 1;", "{'a': x}", "y.b", "no such field"),
        ("y.a = x;", "[x]", "y", "1x1 struct"),
        ("y = struct('a', {x, 2});", "[{'a': x}, {'a': 3}]", "y(2).a", "y(2).a"),
        ("y.w = {1, [x; 1]};", "{'w': [1, np.array([x, 2])]}", "y.w{2}(2,1)", "y.w{2}(2,1)"),
        ("y.a = 1e12; y.b = 1e-9;", "{'a': 1e12, 'b': 1.001e-9}", "y.b", "1.001e-09"),
        ("y.a = x; y.b = 1;", "{'a': None, 'b': 2}", "y.b", "y.b"),
        ("y = intmax('uint64') - 1;", "2**64 - 3", "y", "18446744073709551613"),
        ("y = int32(2e9);", "2e9 + 1", "y", "2000000001"),
        ("y = num2cell(1:100);", "[0] * 100", "y{1}", "(92 more differ)"),
        (
            LARGE_SPARSE,
            f"{LARGE_PORT} + sp.coo_array(([1], ([7], [199999])), (200000,) * 2)",
            "y(8,200000)",
            "y(8,200000)",
        ),
    ],
)
def test_difference_is_reported_with_its_path(check, body, expression, path, expected_text):
    verdict = check(body, expression)
    assert verdict.verdict == "differs"
    assert expected_text in format_failure(verdict)
    document = json.loads(json.dumps(serialize_verdict(verdict), allow_nan=False))
    assert document["counterexample"]["path"] == path


@pytest.mark.parametrize(
    ("body", "expression", "expected_text"),
    [
        ("y.a = x; y.m = containers.Map();", "{'a': x, 'm': {}}", "reference's output y.m"),
        ("y = {'a', x};", "['a', None]", "None for y{2}"),
        ("y = {'a', x};", "[object(), x]", "port's output y{1}"),
        ("y = intmax('uint64') - 1;", "2.0**64", "above 2^53"),
        ("y = @(t) error('no');", "lambda t: t", "accepts none"),
    ],
)
def test_uncomparable_leaf_is_unchecked(check, body, expression, expected_text):
    verdict = check(body, expression)
    assert verdict.verdict == "unchecked"
    assert expected_text in verdict.reason


def test_each_leaf_of_a_varying_cell_has_its_own_rounding(check):
    body = "y = arrayfun(@(v) (v + 1e6) - 1e6, x, 'UniformOutput', false); y{end + 1} = sum(x) / 3;"
    port = "[*x.ravel(), {}]"
    assert not check(body, port.format("(x / 3).sum()"), "x[m,1]").differing
    assert check(body, port.format("x.sum() / 3.0001"), "x[m,1]").verdict == "differs"


def test_uncomparable_leaf_does_not_hide_a_wrong_tie_rule(check):
    verdict = check("y.m = containers.Map(); y.a = x > 1;", "{'m': 0, 'a': x >= 1}", "x in 0..2.0")
    assert verdict.verdict == "differs"


def test_small_entry_of_a_field_is_compared(check):
    verdict = check("y.v = [1e15; x];", "{'v': [1e15, x * 1.01]}", "x in 1.0..2.0")
    assert serialize_verdict(verdict)["counterexample"]["path"] == "y.v(2,1)"


def test_text_is_conclusive_and_empty_text_alone_is_not(check):
    body = "y = ''; if x > 0.7, y = 'high'; end"
    assert check(body, "'high' if x > 0.7 else ''", "x in 0.0..1.0").passed
    assert check("y = '';", "''", "x").verdict == "unchecked"
    assert "same output" in check("y = {'a'};", "['a']", "x").notes[0]


def test_printed_digits_do_not_excuse_other_text(check):
    body = "y = ['v=' mat2str(x / 3 * 7)];"
    port = "('v=' if x < {} else 'V=') + '%.15g' % (x * 7 / 3)"
    assert check(body, port.format(8), "x in 1.0..9.0").verdict == "differs"
    assert check(body, port.format(10), "x in 1.0..9.0").passed


def test_text_that_rounding_changes_has_a_note(check):
    port = "np.array(x if x < 8 else -x, '>f8').tobytes().hex()"
    verdict = check("y = num2hex(x);", port, "x in 1.0..9.0")
    assert verdict.verdict == "differs" or "Not checked: y on" in verdict.notes[0]


def test_each_item_of_a_fixed_cell_has_its_own_magnitude(check):
    verdict = check("y = {1e9 * x, 1e-12 * x};", "[1e9 * x, 1.001e-12 * x]", "x in 1.0..2.0")
    assert verdict.verdict == "differs"


@pytest.mark.parametrize(
    ("body", "expression", "expected_pass"),
    [
        ("y = [x, 1];", "[x, 1]", True),
        ("y = [x, 1; 2, 3];", "[np.array([x, 1]), np.array([2.0, 3])]", True),
        ("y = [x, 1];", "[x, True]", False),
        ("y = single([x, 1]);", "[np.float32(x), 1.0]", False),
    ],
)
def test_with_class_applies_to_each_item_of_a_list(check, body, expression, expected_pass):
    assert check(body, expression, compare="y with class").passed == expected_pass


def test_random_field_is_compared(check):
    assert check("y.a = 'a'; y.r = rand();", "{'a': 'a', 'r': 0}").verdict == "differs"


@pytest.mark.parametrize(
    ("body", "expression", "expected_verdict", "has_note"),
    [
        ("y = @(t) x * t;", "lambda t: x * t", "identical", False),
        ("y = @(t) x * t;", "lambda t: x + t", "differs", False),
        ("y = @(t) x * sin(t);", "lambda t: x * math.sin(float(str(t)))", "equal", True),
        ("y = @(t) x * t;", "lambda t: x * t if np.all(t < 1) else 1 / 0", "differs", False),
        ("y = @(t) x * t;", "lambda t: 1 / 0", "differs", False),
        ("y = @(t) x * t;", "x", "differs", False),
    ],
)
def test_returned_functions_are_compared_by_calls(
    check, body, expression, expected_verdict, has_note
):
    verdict = check(body, expression)
    assert verdict.verdict == expected_verdict, format_failure(verdict)
    assert (
        any("calls of y(:)" in note or "calls of y " in note for note in verdict.notes) == has_note
    )
    json.dumps(serialize_verdict(verdict), allow_nan=False)


def test_form_that_another_case_accepts_is_not_excused(check):
    verdict = check("y = @(t) x * t;", "lambda t: 1 / 0 if np.size(t) > 1 and x < 3 else x * t")
    assert verdict.verdict == "differs"


def test_count_leaves_includes_each_container():
    number = np.ones((1, 1))
    cell = CellArray((1, 2), (number, CharArray.from_text("a")))
    struct = Struct((1, 2), {"a": (number, cell)})
    assert count_leaves(Outcome("returned", (number, struct))) == 1 + 7
    assert count_leaves(Outcome("error")) == 0
