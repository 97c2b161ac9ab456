"""Returned functions that the probes cannot check."""

import pytest

from octave_port import verify

pytestmark = pytest.mark.usefixtures("octave")


def test_function_that_takes_a_function_is_unchecked(write):
    path = write("f.m", "function g = f(x)\ng = @(h) h(x);\nend\n")
    verdict = verify(path, lambda x: lambda h: h(x), cases=[1.0])
    assert verdict.verdict == "unchecked"
    assert "a function that takes a function" in verdict.reason


def test_call_of_a_captured_number_differs(write):
    path = write("f.m", "function g = f(x)\ng = @(t) x(1) * t;\nend\n")
    assert verify(path, lambda x: lambda t: x(0) * t, cases=[2.0]).verdict == "differs"


def test_reason_has_the_error_of_a_handle_that_accepts_no_probe(write):
    path = write("f.m", "function g = f(x)\ng = @(t) absent_function(x, t);\nend\n")
    verdict = verify(path, lambda x: lambda t: x * t, cases=[2.0])
    assert verdict.verdict == "unchecked"
    assert "'absent_function' undefined" in verdict.reason
