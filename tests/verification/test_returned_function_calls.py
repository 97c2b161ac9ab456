"""Further outputs, result sizes and probe coverage of returned handles, against the real Octave."""

import pytest

from octave_port import verify
from octave_port.report.verdict_text import format_failure

TWO_OUTPUTS = "y = @(t) split(t, x);\nend\nfunction [p, q] = split(t, x)\np = x * t; q = x + t;"


@pytest.fixture
def check(function, write):
    def run_check(body, expression, cases=((2.5,), (3.25,))):
        if expression.startswith("y = "):
            port = function(expression, "port/f.m")
        else:
            port = write("f.py", f"import numpy as np\ndef f(x):\n    return {expression}\n")
        return verify(function(body), port, cases=list(cases))

    return run_check


@pytest.mark.parametrize(
    ("body", "expression"),
    [
        ("y = @(t) deal(x * t, x + t);", "lambda t: (x * t, x + t)"),
        ("y = @(t) deal(x * t, 'a', t);", "lambda t: (x * t, 'a', t)"),
        (TWO_OUTPUTS, "lambda t: (x * t, x + t)"),
        (TWO_OUTPUTS, "y = @(t) deal(x * t, x + t);"),
        ("y = @() [x; 1];", "lambda: (x, 1.0)"),
    ],
)
def test_all_outputs_match(check, body, expression):
    verdict = check(body, expression)
    assert (verdict.verdict, verdict.notes) == ("identical", []), format_failure(verdict)


@pytest.mark.parametrize(
    ("body", "expression", "expected_text"),
    [
        ("y = @(t) deal(x * t, x + t);", "lambda t: (x * t, x - t)", "y(0.37)[output 2]"),
        (TWO_OUTPUTS, "lambda t: (x * t, x - t)", "y(0.37)[output 2]"),
        (TWO_OUTPUTS, "lambda t: (x * t, 'a')", "[output 2]"),
        ("y = @(t) x * t;", "lambda t: (x * t, t)", "y(0.37)"),
        ("y = @(t) x * t .^ 2;", "lambda t: x * np.sum(t**2)", "3x1"),
        ("y = @(t) sum(x * t .^ 2);", "lambda t: x * t**2", "3x1"),
        ("y = @(t) x * sort(t(:));", "lambda t: x * np.ravel(t)", "y(["),
    ],
)
def test_wrong_output_or_size_differs(check, body, expression, expected_text):
    verdict = check(body, expression)
    assert verdict.verdict == "differs"
    assert expected_text in format_failure(verdict)


def test_scalar_probe_stands_for_a_vector_of_length_one(check):
    body, port = "y = @(t, v) t + x * sum(v);", "lambda t, v: float(t) + x * v.reshape(1)[0] + {}"
    assert check(body, port.format(0)).passed
    assert check(body, port.format(1)).verdict == "differs"


def test_shape_that_another_case_matches_is_not_excused(check):
    port = "lambda t: np.transpose(x * t) if x < 3 else x * t"
    assert check("y = @(t) x * t;", port).verdict == "differs"


@pytest.mark.parametrize(
    ("body", "expression", "expected_note"),
    [
        (TWO_OUTPUTS, "lambda t: x * t", "output 2 of y, which the port's function does not"),
        ("y = @(t) sum(x * t .^ (0:1));", "lambda t: np.sum(x * t ** np.arange(2))", "another"),
        ("y = @(t) x * strcmp(t, 'km');", "lambda t: 0", "how y depends on its arguments"),
    ],
)
def test_unchecked_calls_have_a_note(check, body, expression, expected_note):
    verdict = check(body, expression)
    assert verdict.passed, format_failure(verdict)
    assert any(expected_note in note for note in verdict.notes), verdict.notes
