"""An instrumented copy receives its settings and returns its trace."""

import numpy as np

from octave_port.execution.octave_runner import OctaveRunner
from octave_port.execution.tracing import TracingRunner
from octave_port.syntax import nodes
from octave_port.syntax.functions import OctaveFunction
from octave_port.syntax.instrumentation.rewriting import (
    create_call,
    instrument_files,
    replace_expressions,
)

SOURCE = b"function y = f(x)\ny = [x + 1 -1];\nif x < 0, error('negative'); end\nend\n"
LOGGER = b"function v = log__(v)\nglobal total__; total__ += v;\nend\n"


def log_sum(node):
    is_sum = isinstance(node, nodes.Binary) and node.operator == "+"
    return create_call("log__", node) if is_sum else node


def test_trace_is_returned_with_outputs_and_with_errors(octave):
    function = OctaveFunction.from_files("f", {"f.m": SOURCE})
    files = instrument_files(function.files, lambda _, tree: replace_expressions(tree, log_sum))
    with OctaveRunner(function) as runner:
        setup_code = "global total__; total__ = settings__{1};"
        tracer = TracingRunner(runner, {**files, "log__.m": LOGGER}, setup_code, "total__, 7")
        returned, raised = tracer.trace_cases([(2.0,), (-3.0,)], [[10.0], [20.0]])
        (plain,) = runner.run_cases([(2.0,)])
    assert np.array_equal(returned.outcome.outputs, [[[3, -1]]])
    assert np.array_equal(plain.outputs, [[[3, -1]]])
    assert raised.outcome.message == "negative"
    assert [np.ravel(call.trace).tolist() for call in (returned, raised)] == [[13, 7], [18, 7]]


def test_settings_reach_each_attempt_of_a_varargout_call(octave):
    source = b"function varargout = f(x)\nvarargout = num2cell(x);\nend\n"
    with OctaveRunner(OctaveFunction.from_files("f", {"f.m": source})) as runner:
        runner.max_nargout = 4
        tracer = TracingRunner(runner, {}, "", "settings__{1}")
        calls = tracer.trace_cases([(np.ones((1, 2)),), (np.ones((1, 3)),)], [[7.0], [8.0]])
    assert [(len(call.outcome.outputs), call.trace[0].item()) for call in calls] == [(2, 7), (3, 8)]
