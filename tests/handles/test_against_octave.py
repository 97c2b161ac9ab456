"""Every operator and built-in gives Octave's result or error, or reports itself unsupported."""

from collections import defaultdict
from itertools import product

import numpy as np
import pytest

from octave_port.execution.octave_runner import OctaveRunner
from octave_port.handles.call_log import LogOptions, log_calls
from octave_port.handles.callables import create_callable
from octave_port.runtime.generic.builtins import BUILTINS
from octave_port.runtime.generic.operators import BINARY_OPERATORS
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.formatting import format_value
from octave_port.values.model import FunctionHandle
from octave_port.verification.handle_checks.octave_calls import find_disagreements

GENERATOR = np.random.default_rng(12)
COLUMN, ROW, SQUARE, WIDE = (
    GENERATOR.uniform(-3, 3, shape) for shape in [(3, 1), (1, 3), (3, 3), (2, 3)]
)
COMPLEX_COLUMN = COLUMN + 1j * ROW.T
NONFINITE = np.array([[np.inf, -np.inf, np.nan]])
MASK = np.array([[True, False, True]])
OPERANDS = [
    *(0.0, 1.0, 2.0, 3.0, -1.0, -8.0, 0.3, -2.5, 90.0, 800.0, np.inf, -np.inf, np.nan, True),
    *(0.5 - 1.5j, COLUMN, ROW, SQUARE, WIDE, COMPLEX_COLUMN, NONFINITE, MASK),
    *(np.zeros((0, 0)), np.zeros((1, 0)), np.zeros((0, 3))),
]
PAIRED_OPERANDS = [
    *(0.0, 2.0, -8.0, 1 / 3, np.inf, np.nan, True, 0.5 - 1.5j),
    *(COLUMN, ROW, SQUARE, COMPLEX_COLUMN, MASK, np.zeros((0, 0))),
]
SIZES = [0.0, 1.0, 3.0, -1.0, np.array([[2.0, 3.0]])]
SIZED_NAMES = "zeros ones true false pi e Inf inf NaN nan realmax realmin i j I J eye"
BINARY_NAMES = """atan2 atan2d hypot nthroot mod rem complex xor besselj bessely besseli besselk
max min dot cross kron polyval trapz horzcat vertcat isequal"""
DIM_NAMES = "sum sumsq prod cumsum cumprod any all mean median sort size"
EXPRESSIONS = [
    *(f"{name}(x, {dim})" for name in DIM_NAMES.split() for dim in (1, 2)),
    *(f"norm(x, {order})" for order in (1, 3, "Inf", "'fro'")),
    *"""-x; +x; !x; ~x; x'; x.'; x(1); x(end); x(:); x(:, 1); x(end, :); x(2:end); x([1 1]);
    x(x > 0); x(1, end); x(4); x(x(1)); x(1, 1, 1); x(); x(min(end, 2)); [x, x]; [x, 1]; [];
    x.^2; x.^3; x.^-1; x^2; x^-1; 2.^x; x && 1; 0 || x; max(x, [], 2); min(x, [], 1); std(x, 1);
    var(x, 0, 2); sort(x, 'descend'); repmat(x, 2, 1); reshape(x, [], 1); diag(x, 1); tril(x, -1);
    find(x, 1); linspace(x, 2, 4); {x, 1}; {x, 2}{1}; struct('a', x).a; feval(@sin, x);
    arrayfun(@(v) v * 2, x); cellfun(@numel, {x, 'ab'}); merge(x == 1, 5, 6); ifelse(true, x, 2);
    strcmp(x, 'a'); deal(x, 1); (@(varargin) [varargin{:}])(x, x); (@(~, b) b)(1, x); plus(x, 1, 2)
    """.replace("\n", " ").split(";"),
    "[x; x]",
]
SPECIAL_NAMES = "struct feval arrayfun cellfun merge ifelse strcmp repmat reshape linspace"
OPERATOR_NAMES = [name for name, _ in BINARY_OPERATORS.values()]
UNARY_NAMES = sorted(
    set(BUILTINS) - {*f"{SIZED_NAMES} {SPECIAL_NAMES} {BINARY_NAMES}".split(), *OPERATOR_NAMES}
    | {"max", "min", "trapz"}
)
PAIRS = list(product(PAIRED_OPERANDS, repeat=2))
SINGLES = [(operand,) for operand in OPERANDS]
GROUPS = {
    "unary": {f"@{name}": SINGLES for name in UNARY_NAMES},
    "binary": {f"@{name}": PAIRS for name in BINARY_NAMES.split()},
    "operators": {f"@(a, b) a {symbol} b": PAIRS for symbol in BINARY_OPERATORS},
    "operator_names": {f"@{name}": [(SQUARE, 2.0), (SQUARE, WIDE.T)] for name in OPERATOR_NAMES},
    "expressions": {f"@(x) {text.strip()}": SINGLES for text in EXPRESSIONS},
    "ranges": {"@(a, s, b) a:s:b": list(product([0.0, 1.0, -0.3], [0.1, -1.0, 0.0], [1.0, -2.0]))},
    "sizes": {
        f"@{name}": [(), *((size,) for size in SIZES), (2.0, 3.0)] for name in SIZED_NAMES.split()
    },
}
SAME_BITS_TEXTS = [
    "@(x) x.^2 - x.^3 + x.^-1 + abs(x).^0.3 + x(1)^2",
    "@(x) sin(x) .* cos(x) + exp(-x) ./ tanh(x) + log(abs(x)) + atan2(x, 2) + erf(x)",
    "@(x) sum(x) + mean(x) + x' * x + polyval([0.3, -1.1, 0.7], x)",
]
REFERENCE = OctaveFunction.from_files("f", {"f.m": b"function y = f()\n  y = 1;\nend\n"})


@pytest.mark.parametrize("group", GROUPS)
def test_results_and_errors_agree_with_octave(group, octave):
    calls = []
    for text, argument_lists in GROUPS[group].items():
        function = create_callable(FunctionHandle(text), lambda name: None, is_flat=False)
        logs = [log_calls(function, arguments, LogOptions(1)) for arguments in argument_lists]
        supported_calls = [call for log in logs for call in log.calls]
        assert any(call.outputs for call in supported_calls), text
        calls += supported_calls
    failures = defaultdict(list)
    for call, expected in find_disagreements(REFERENCE, calls, timeout=30):
        arguments = ", ".join(format_value(argument, 2) for argument in call.arguments)
        actual_text = format_value(call.outputs, 5) if call.outputs else call.message
        expected_text = (
            format_value(expected.outputs[0], 5) if expected.outputs else expected.message
        )
        failures[call.handle.text].append(f"({arguments}): {actual_text} != {expected_text}")
    assert not failures, "\n".join(
        f"{text} {line}" for text, lines in failures.items() for line in lines[:4]
    )


@pytest.mark.parametrize("text", SAME_BITS_TEXTS)
def test_common_expressions_have_the_same_bits(text, octave):
    source = b"function y = g(f, x)\n  y = f(x);\nend\n"
    handle, generator = FunctionHandle(text), np.random.default_rng(3)
    arguments = [generator.uniform(-3, 3, (size, 1)) for size in [1, 5] * 50]
    with OctaveRunner(OctaveFunction.from_files("g", {"g.m": source})) as runner:
        outcomes = runner.run_cases([(handle, x) for x in arguments])
    function = create_callable(handle, lambda name: None, is_flat=False)
    for x, outcome in zip(arguments, outcomes, strict=True):
        assert np.ravel(function(x)).tolist() == outcome.outputs[0].ravel().tolist()
