"""A verdict on cases with handles stands only if their callables agree with Octave."""

import math
from contextlib import suppress

import numpy as np
import pytest

from octave_port.errors import UncheckedError
from octave_port.execution.python_runner import PythonFunction, PythonRunner
from octave_port.handles.traversal import has_handles
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.model import CellArray, FunctionHandle
from octave_port.verification.handle_checks.validation import (
    validate_handles,
    validate_recorded_handles,
)

TIMEOUT = 30


def build_reference(**helper_bodies):
    bodies = {"f": "x", **helper_bodies}
    files = {
        f"{name}.m": f"function y = {name}(x)\n  y = {body};\nend\n".encode()
        for name, body in bodies.items()
    }
    return OctaveFunction.from_files("f", files)


def validate_case(port, reference, case, is_counterexample=False):
    with PythonRunner(port, nargout=1) as candidate:
        cases, counterexample = ([], case) if is_counterexample else ([case], None)
        validate_handles(candidate, reference, cases, counterexample, TIMEOUT)


def call_handle(f, x):
    with suppress(BaseException):
        return f(x)


def triple_value(x):
    return 3 * x


def test_handles_are_found_inside_containers():
    assert has_handles([(1.0,), (CellArray((1, 1), (FunctionHandle("@sin"),)),)])
    assert not has_handles([(1.0, np.ones((2, 2))), ()])


@pytest.mark.parametrize("is_counterexample", [False, True])
@pytest.mark.parametrize(("text", "name"), [("@missing", "missing"), ("@(x) sum(x, 'x')", "sum")])
def test_unsupported_handle_is_unchecked_in_a_replay_though_swallowed(
    text, name, is_counterexample
):
    with pytest.raises(UncheckedError, match=f"`{name}`"):
        validate_case(call_handle, None, (FunctionHandle(text), 2.0), is_counterexample)


def test_helper_with_the_name_of_a_builtin_is_detected(octave):
    reference, case = build_reference(sinc="sin(x) ./ x"), (FunctionHandle("@(x) sinc(x)"), 0.5)
    with pytest.raises(UncheckedError, match=r"sinc\(x\) disagrees .* \(0.5\) it gives 0.63"):
        validate_case(call_handle, reference, case)
    with pytest.raises(UncheckedError, match="disagrees with Octave"):
        validate_recorded_handles(reference, [case], TIMEOUT)


def test_function_of_a_callable_port_is_compared_with_the_helper(octave):
    case = (FunctionHandle("@tripleValue"), 0.5)
    validate_case(call_handle, build_reference(tripleValue="3 * x"), case)
    with pytest.raises(UncheckedError, match="the port's own `tripleValue`"):
        validate_case(call_handle, build_reference(tripleValue="3.000001 * x"), case)


def test_function_of_a_file_port_is_compared_with_the_helper(write, octave):
    path = write("port.py", "def f(g, x):\n    return g(x)\ndef scale(x):\n    return 3 * x\n")
    port, case = PythonFunction(path, "f"), (FunctionHandle("@(x) scale(x) + 1"), 0.5)
    validate_case(port, build_reference(scale="3 * x"), case)
    with pytest.raises(UncheckedError, match=r"gives 2.5, and Octave gives 3\..*own `scale`"):
        validate_case(port, build_reference(scale="4 * x"), case)


@pytest.mark.parametrize(
    ("text", "helper_body", "x"),
    [
        ("@(x) sqrt(x) - 1.5", "x .^ 0.5 + eps", 2.25 + 1e-15),
        ("@(x) sqrt(x) - 1", "x .^ 0.5 + eps", 1.0),
    ],
)
def test_one_ulp_in_a_cancelling_term_is_rounding(text, helper_body, x, octave):
    case = (FunctionHandle(text), x)
    validate_case(call_handle, build_reference(sqrt=helper_body), case)
    with pytest.raises(UncheckedError, match="disagrees"):
        validate_case(call_handle, build_reference(sqrt="x .^ 0.5 + 1e-9"), case)


def test_port_that_never_converges_is_stopped_and_its_calls_are_compared(octave):
    def iterate_forever(f, x):
        while True:
            with suppress(Exception):
                f(x)

    with pytest.raises(UncheckedError, match="disagrees"):
        validate_case(
            iterate_forever, build_reference(cot="x"), (FunctionHandle("@cot"), 1.0), True
        )


def test_counterexample_from_the_orientation_of_a_flat_array_is_unchecked():
    handle = FunctionHandle("@(x) norm(x - c)", {"c": np.ones((1, 3))})
    with pytest.raises(UncheckedError, match="broadcasts against a row"):
        validate_case(lambda f: f(np.arange(3.0)), None, (handle,), is_counterexample=True)


def test_recording_skips_port_names_and_rejects_unsupported_syntax(octave):
    handles = [
        FunctionHandle("@(t) costFunction(t)"),
        FunctionHandle("@(t, y) [y(2); -sin(y(1))]"),
        FunctionHandle("@(x) A * x - pi", {"A": np.full((5, 5), math.e)}),
        FunctionHandle("@max"),
    ]
    validate_recorded_handles(build_reference(), [(handle,) for handle in handles], TIMEOUT)
    with pytest.raises(UncheckedError, match="0xFF"):
        validate_recorded_handles(build_reference(), [(FunctionHandle("@(x) 0xFF"),)], TIMEOUT)


def test_reference_in_a_package_with_a_helper_that_reads_a_file(write, tmp_path, octave):
    write("library/factor.txt", "3\n")
    write(
        "library/tripleValue.m", "function y = tripleValue(x)\n  y = load('factor.txt') * x;\nend\n"
    )
    path = write("+solvers/f.m", "function y = f(g, x)\n  y = g(x);\nend\n")
    reference = OctaveFunction.from_path(path, [tmp_path / "library"]).include_names(
        ["tripleValue"]
    )
    validate_case(call_handle, reference, (FunctionHandle("@(x) tripleValue(x) + 1"), 0.5))
