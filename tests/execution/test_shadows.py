"""A shadow stubs, rejects, forwards or replays the calls of a function."""

from pathlib import Path

import numpy as np
import pytest

from octave_port.execution.interception.shadows import Scope, Shadow
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.execution.python_runner import PythonFunction, PythonRunner
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.model import CharArray

REPLAY_SHADOWS = {"unused": Shadow.replay([]), "helper": Shadow.replay(["a", "b"])}
PYTHON_SOURCE = """
def helper(a, b): return -1
def f(x):
    first, second = helper(x, b='text')
    if x < 0: raise ValueError
    return first + second + helper(first, [[1, 2]])
"""
OCTAVE_BODY = """[first, second] = helper(x, 'text');
if x < 0, error('negative'); end
clear -global; clear -functions
y = first + second + helper(first, [1, 2]);"""


@pytest.fixture(params=["octave", "python"])
def replaying_runner(request, function, write):
    if request.param == "octave":
        write("helper.m", "function y = helper(a, b)\ny = -1;\nend")
        runner = OctaveRunner(
            OctaveFunction.from_path(function(OCTAVE_BODY)), shadows=REPLAY_SHADOWS
        )
    else:
        port = PythonFunction(write("port.py", PYTHON_SOURCE), "f")
        runner = PythonRunner(port, nargout=1, shadows=REPLAY_SHADOWS)
    with runner:
        yield runner


def run_shadowed(path, **shadows):
    return OctaveRunner(OctaveFunction.from_path(path), shadows=shadows).run_cases([(-2.0,)])[0]


@pytest.mark.parametrize(
    ("shadow", "expected"),
    [
        (Shadow.stub("7"), 7),
        (Shadow.stub_each_output("8"), 8),
        (Shadow.forward(), 2),
        (Shadow.forward().prepend_code("varargin{1} *= 2;").append_code("varargout{1} += 1;"), 5),
        (Shadow.stub("7").only_if("varargin{1} > 0", Shadow.forward()), 2),
    ],
)
def test_shadow_replaces_builtin(shadow, expected, function):
    assert run_shadowed(function("y = abs(x);"), abs=shadow).outputs == (expected,)


def test_raised_message_is_literal(function):
    outcome = run_shadowed(function("y = abs(x);"), abs=Shadow.raise_error("a:b", "$NAME's 5%"))
    assert (outcome.error_kind, outcome.message) == ("a:b", "abs's 5%")


def test_user_definition_takes_precedence_over_stub(function, write):
    write("helper.m", "function y = helper()\ny = 1;\nend")
    assert run_shadowed(function("y = helper();"), helper=Shadow.stub("2")).outputs == (1,)


def test_global_shadow_reaches_library_and_ends_with_its_job(function):
    path = function("y = sind(90);")
    assert run_shadowed(path, sin=Shadow.stub("0.5").with_scope(Scope.GLOBAL)).outputs == (0.5,)
    assert run_shadowed(path).outputs == (1,)


def test_replay_returns_outputs_in_order_and_then_zero(replaying_runner):
    replays = [[[1.0, 2.0], [4.0]], [[np.array([[10.0]]), 20.0]]]
    outcomes = replaying_runner.run_cases([(5.0,), (6.0,)], replays)
    assert [outcome.outputs[0].item() for outcome in outcomes] == [7, 30]


def test_replay_logs_calls_even_before_an_error(replaying_runner):
    returned, failed = replaying_runner.run_cases([(5.0,), (-1.0,)], [[[1.0, 2.0]]] * 2)
    (name, first_call), (_, second_call) = returned.intercepted_calls
    assert (name, first_call.arguments[0].item()) == ("helper", 5)
    assert isinstance(first_call.arguments[1], CharArray)
    assert (second_call.arguments[1].tolist(), second_call.nargout) == ([[1, 2]], 1)
    assert (failed.status, len(failed.intercepted_calls)) == ("error", 1)


def test_python_rejects_shadow_with_octave_body():
    function = PythonFunction(Path("f.py"), "f", {"f.py": b"def f(x): return x"})
    with (
        PythonRunner(function, nargout=1, shadows={"abs": Shadow.stub("1")}) as runner,
        pytest.raises(ValueError, match="abs"),
    ):
        runner.run_cases([(1.0,)])
