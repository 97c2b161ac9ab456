"""Ports whose signature or array layout is not that of their reference."""

import pytest

from octave_port import verify

SCALE_INPUTS = "x[m,1], gain? in 2..5"
STACK_INPUTS = "A = reshape(B, 2, 3, n), x[3,1] given B[6,n]"


@pytest.fixture
def verify_scale(write, octave):
    reference = write(
        "scale.m", "function y = scale(x, gain)\nif nargin < 2, gain = 1; end\ny = gain * x;\nend\n"
    )
    return lambda source: verify(reference, write("scale.py", source), SCALE_INPUTS, cases=80)


@pytest.fixture
def verify_pages(write, octave):
    def verify_port(body, source):
        reference = write("pages.m", f"function y = pages(A, x)\n{body}\nend\n")
        port = write("pages.py", f"import numpy as np\ndef pages(A, x): return {source}")
        return verify(reference, port, STACK_INPUTS, cases=80)

    return verify_port


def test_port_without_optional_parameter_differs(verify_scale):
    verdict = verify_scale("def scale(x, *, gain=1): return gain * x")
    assert (verdict.verdict, verdict.cause_id) == ("differs", "optional_argument")
    assert "argument gain" in verdict.cause
    assert verdict.counterexample.actual.error_kind == "TypeError"


def test_port_that_accepts_no_call_is_unchecked(verify_scale):
    verdict = verify_scale("def scale(x, gain, offset): return x")
    assert verdict.verdict == "unchecked"
    assert "cannot be called with 1 or 2 argument(s)" in verdict.reason


@pytest.mark.parametrize(
    ("parameter", "expected_id"), [("gain", "omitted_argument"), ("gain=2", "doubled")]
)
def test_cause_names_the_omitted_argument(verify_scale, parameter, expected_id):
    verdict = verify_scale(f"def scale(x, {parameter}): return gain * x")
    assert (verdict.verdict, verdict.cause_id) == ("differs", expected_id)
    assert "only on calls that omit gain" in verdict.cause


def test_cause_names_no_argument_if_all_calls_differ(verify_scale):
    verdict = verify_scale("def scale(x, gain=1): return 2 * gain * x")
    assert verdict.cause == "The result is twice the reference's."


@pytest.mark.parametrize(("value", "expected"), [("42.5", "identical"), ("42.6", "differs")])
def test_constant_is_the_port_of_a_function_without_arguments(write, octave, value, expected):
    reference = write("conductivity.m", "function c = conductivity()\nc = 42.5;\nend\n")
    port = write("constants.py", f"CONDUCTIVITY = {value}")
    assert verify(reference, f"{port}:CONDUCTIVITY").verdict == expected


def test_constant_is_no_port_of_a_function_with_arguments(function, write):
    verdict = verify(function("y = 1;"), write("port.py", "f = 1.0"), "x", cases=80)
    assert verdict.verdict == "unchecked"
    assert "f has type float" in verdict.reason


@pytest.mark.parametrize(
    ("body", "source", "names"),
    [
        ("y = sum(A, 3) * x;", "A.sum(axis=0) @ x", "A"),
        ("y = A .* x';", "np.moveaxis(np.atleast_3d(A), 2, 0) * x.T", "y"),
        ("y = A .* x';", "A * x.T", "A, y"),
    ],
)
def test_cause_names_the_arrays_with_the_page_axis_first(verify_pages, body, source, names):
    verdict = verify_pages(body, source)
    assert (verdict.verdict, verdict.cause_id) == ("differs", "page_axis_first")
    assert f"axis of {names} comes first" in verdict.cause


def test_page_axis_is_not_the_cause_of_another_bug(verify_pages):
    verdict = verify_pages("y = sum(A, 3) * x;", "2 * np.atleast_3d(A).sum(axis=2) @ x")
    assert verdict.cause_id == "doubled"


def test_page_axis_is_not_the_cause_of_a_small_error(verify_pages):
    verdict = verify_pages("y = sum(abs(A(:)));", "np.abs(A).sum() * (1 + 1e-10)")
    assert verdict.cause_id == "small_error"
