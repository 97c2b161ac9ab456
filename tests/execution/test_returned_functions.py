"""A returned handle or callable comes back as calls on the same arguments in both languages."""

from functools import partial

import numpy as np
import pytest
from scipy.interpolate import interp1d

from octave_port.execution.drivers.probes import create_probe_arguments
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.execution.python_runner import PythonRunner
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.codec import decode_values, encode_values
from octave_port.values.model import FunctionHandle, Opaque

NODES = np.array([[10.5], [11.25], [12.0], [14.75]])
SUBFUNCTION = "\nfunction y = scale(t)\ny = 2 * t;\nend"
NESTED_FUNCTION = "\nfunction z = evaluate(t)\nz = t * x(1);\nend"


def create_runner(body, subfunction="", **options):
    source = f"function y = f(x)\n{body}\nend{subfunction}"
    return OctaveRunner(OctaveFunction.from_files("f", {"f.m": source.encode()}), **options)


def run_octave(body, subfunction=""):
    return create_runner(body, subfunction).run_cases([(NODES,)])[0].outputs[0]


def run_python(function, **attributes):
    with PythonRunner(function, nargout=1) as runner:
        vars(runner).update(attributes)
        return runner.run_cases([(NODES,)])[0].outputs[0]


def count_equal_calls(expected, actual):
    """Assert that `actual` has every result of `expected` that is not NaN, and count those."""
    count = 0
    for key, call in expected.calls.items():
        if call.result is not None and not np.isnan(call.result).any():
            assert encode_values(call.arguments) == encode_values(actual.calls[key].arguments)
            np.testing.assert_allclose(actual.calls[key].result.ravel(), call.result.ravel(), 1e-12)
            count += 1
    return count


@pytest.mark.parametrize(
    ("body", "port", "call_count"),
    [
        ("y = @() x(1);", lambda x: lambda: x[0], 1),
        ("y = @(t) t * x(1);", lambda x: partial(np.multiply, x[0, 0]), 12),
        ("y = @sin;", lambda x: np.sin, 12),
        ("y = @atan2;", lambda x: lambda a, b: np.arctan2(a, b), 12),
        ("y = @scale;", lambda x: lambda t, gain=2: gain * t, 12),
        ("y = @evaluate;" + NESTED_FUNCTION, lambda x: lambda t: t * x[0, 0], 12),
        ("y = @(t, s) s(2) * t(1);", lambda x: lambda t, s: s.flat[1] * np.ravel(t)[0], 6),
        ("y = @(a, b, c) a + 2 * b - c;", lambda x: lambda a, b, c: a + 2 * b - c, 10),
        ("y = @(varargin) numel(varargin);", lambda x: lambda *values: len(values), 35),
        ("y = @(t) interp1(x, x .^ 2, t);", lambda x: interp1d(x.ravel(), x.ravel() ** 2), 6),
    ],
)
def test_equal_functions_have_equal_calls(octave, body, port, call_count):
    assert count_equal_calls(run_octave(body, SUBFUNCTION), run_python(port)) == call_count


def test_functions_are_sampled_at_any_depth_and_two_levels(octave):
    for output in (
        run_octave("y.a = {'text', @(a) @(b) @(c) 1};"),
        run_python(lambda x: {"a": ["text", lambda a: lambda b: lambda c: 1]}),
    ):
        inner = output.fields["a"][0].items[1].calls[100].result
        assert inner.calls[100].result == Opaque("function_handle")


def test_struct_array_keeps_its_shape_and_fields(octave):
    output = run_octave("y = struct('g', {@sin, 1; 2, 3}, 'a b', {struct()});")
    assert (output.shape, list(output.fields)) == ((2, 2), ["g", "a b"])
    assert output.fields["g"][0].text == "@sin"
    assert [value.item() for value in output.fields["g"][1:]] == [2, 1, 3]


def test_errors_are_recorded_and_survive_the_codec(octave):
    for output in run_octave("y = @(t) x(t);"), run_python(lambda x: lambda t: x[t - 1]):
        (decoded,) = decode_values(encode_values([output]))
        assert encode_values([decoded]) == encode_values([output])
        calls = decoded.calls.values()
        assert [call.result.item() for call in calls if call.result is not None] == [10.5, 12.0]
        assert all(call.message for call in calls if call.result is None)


def test_flat_runner_passes_one_dimensional_probes():
    output = run_python(lambda x: lambda t: np.ndim(t), flattens_nested_vectors=True)
    assert {call.result.item() for call in output.calls.values()} == {0, 1}


def test_polynomial_is_its_coefficients():
    assert run_python(lambda x: np.poly1d([1, 2])).tolist() == [1, 2]


def test_sampling_can_be_disabled(octave):
    runner = create_runner("y = @(t) t + x;")
    runner.samples_functions = False
    assert type(runner.run_cases([(1.0,)])[0].outputs[0]) is FunctionHandle
    assert run_python(lambda x: np.sin, samples_functions=False) == Opaque("ufunc")


def test_sampling_counts_toward_the_timeout_but_adds_no_warning(octave):
    runner = create_runner(
        "y = @() wait(x);", "\nfunction y = wait(x)\npause(x); y = inv(0);\nend", timeout=2
    )
    (outcome,) = runner.run_cases([(0.0,)])
    assert (outcome.outputs[0].calls[0].result.item(), outcome.warning) == (np.inf, "")
    assert [outcome.status for outcome in runner.run_cases([(0.0,), (60.0,)])] == [
        "skipped",
        "timeout",
    ]


def test_probes_follow_a_perturbation_and_ignore_the_index_base():
    indices = np.array([[1.0], [2.0]])
    original = create_probe_arguments((indices, NODES))
    for case in (indices - 1, NODES), (indices * (1 + 1e-9), NODES * (1 + 1e-9)):
        changed = create_probe_arguments(case)
        assert changed.keys() == original.keys()
        for name, argument in original.items():
            np.testing.assert_allclose(changed[name], argument, 1e-8)
    assert (original["lower"], original["upper"]) == (10.5, 14.75)
