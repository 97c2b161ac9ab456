"""A perturbed run moves what rounding can move, and nothing else."""

import numpy as np
import pytest

from octave_port.execution.interception.shadows import Scope, Shadow
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.syntax.functions import OctaveFunction
from octave_port.syntax.instrumentation.inexact_functions import ERROR_MODELS
from octave_port.verification.rounding.perturbed_runs import FIRST_RUNS, PerturbedRunner

pytestmark = pytest.mark.usefixtures("octave")

# The original takes a tenth of a second to format its message.
SHADOWS = {"print_usage": Shadow.raise_error("test:usage", "invalid call").with_scope(Scope.GLOBAL)}
OPERANDS = [
    "0.3141",
    "0.7 ^ 9",
    "3",
    "0",
    "[0.123456 0.654321 0.25]",
    "[2.123456 0.654321; 0.35 3]",
    "[2 1; 1 3]",
    "single([2.123456 0.654321; 0.35 3])",
    "[2.123456 0.654321i; 0.35 3]",
    "sparse([2.123456 0; 0.35 3])",
    "diag([2.123456 3])",
    "[0.123456 NaN Inf 0 -Inf]",
    "cat(3, [0.123456 1], [2 0.654321])",
    "int32([7 2])",
    "[true false]",
    "'ab'",
    "[]",
    "zeros(0, 3)",
]
OPERATORS = ["+", "-", "*", "/", "\\", "^", ".*", "./", ".^", "' *"]
# Functions that are discontinuous or singular at some of OPERANDS.
UNSTABLE_NAMES = {
    "cond",
    "rcond",
    "mod",
    "rem",
    "null",
    "orth",
    "logm",
    "lsqnonneg",
    "qr",
    "schur",
    "hess",
}


def run_perturbed(body, cases):
    """Return the unperturbed outcome of each case, with its perturbed outcomes."""
    source = f"function y = f(x)\n{body}\nend\n".encode()
    with OctaveRunner(OctaveFunction.from_files("f", {"f.m": source}), shadows=SHADOWS) as runner:
        cases = [(case,) for case in cases]
        groups = PerturbedRunner(runner).run_cases(cases, FIRST_RUNS)
        return list(zip(runner.run_cases(cases), [group.outcomes for group in groups], strict=True))


def list_values(body, x):
    """Return the unperturbed result, and the distinct perturbed ones."""
    ((centre, outcomes),) = run_perturbed(body, [x])
    values = {tuple(outcome.comparands[0].ravel().tolist()) for outcome in outcomes}
    return tuple(centre.comparands[0].ravel().tolist()), values


def find_changed_expressions(expressions):
    """Return those of `expressions` that perturbation changes by more than rounding."""
    branches = "".join(f"case {index}, y = {text};\n" for index, text in enumerate(expressions))
    body = f"switch x\n{branches}end\ny = [size(y), issparse(y), full(double(y(:).'))];"
    changed = {}
    results = run_perturbed(body, range(len(expressions)))
    for text, (centre, outcomes) in zip(expressions, results, strict=True):
        for outcome in outcomes if centre.outputs and not centre.warning else ():
            expected, actual = centre.outputs[0], (outcome.outputs or [np.empty(0)])[0]
            tolerance = 1e-4 if "single" in text else 1e-7
            if actual.shape != expected.shape or not np.allclose(
                actual, expected, rtol=tolerance, atol=tolerance, equal_nan=True
            ):
                changed[text] = outcome.message or f"{actual} for {expected}"
    return "\n".join(f"{text}: {change}" for text, change in changed.items())


@pytest.mark.parametrize("operator", OPERATORS)
def test_operator_keeps_its_value_for_every_class(operator):
    divisors = [text for text in OPERANDS if text != "0" or operator not in ("\\", "^")]
    pairs = [(left, right) for left in divisors for right in (left, "0.123456", "2")]
    pairs += [("0.123456", right) for right in OPERANDS]
    assert not find_changed_expressions([f"({a}){operator} ({b})" for a, b in pairs])


@pytest.mark.parametrize("model", sorted(set(ERROR_MODELS.values())))
def test_builtin_keeps_its_value_for_every_class(model):
    names = [name for name in ERROR_MODELS.keys() - UNSTABLE_NAMES if ERROR_MODELS[name] == model]
    arguments = [text for text in OPERANDS if text not in ("0", "'ab'")]
    arguments += [f"{text}, {text}" for text in arguments if "Inf" not in text and model != "rank"]
    # Octave 7.3 itself never returns from fftn(zeros(0, 3)).
    names = [name for name in names if not name.endswith("fftn")]
    # The second argument of a transform is a size.
    calls = [
        f"{name}({text})"
        for name in sorted(names)
        for text in (arguments[: len(OPERANDS) - 2] if "fft" in name else arguments)
    ]
    assert not find_changed_expressions(calls)


@pytest.mark.parametrize(
    ("body", "x"),
    [
        ("y = round(x / 2);", 5.0),
        ("y = x / 10 * 100 >= 70;", 7.0),
        ("y = x / 3 >= 1 / 3;", 1.0),
        ("y = x >= pi / 2;", np.pi / 2),
        ("y = mod(16807 * x, 2147483647);", 2147483646.0),
        ("y = norm([x 4]) >= 5;", 3.0),
        ("y = mean([x 2; 3 3; 4 5])(1) >= 3;", 2.0),
        ("y = 1 / (1 + exp(-x)) >= 0.5;", 0.0),
        ("y = numel(0:x / 7:x);", 1.2345678),
        ("y = rank([1 2; 2 4] * x);", 3.0),
        ("r = roots([0 1 -x 0]); y = [numel(r), nnz(r)];", 1.2345678),
        ("A = [x 1; 2 x / 7; 0.1 3]; y = issymmetric(A' * A + 0.1 * x);", 1.2345678),
        ("v = [1 2 3]; k = numel(v); y = v(k - 1) + v(end * 2 / 3);", 0.0),
        ("y = isreal(ifft(fft([x 2 0.3]) .^ 2));", 1.2345678),
        ("y = x; do, p = y; y = (y + x / y) / 2; until abs(y - p) < 4e-16; y = round(y);", 2.0),
        ("v = [x 1 x / 7]; y = find(v .^ 2 == max(v .^ 2));", 1.2345678),
        ("A = [x 1; 2 x]; m = min(sum(A)); y = find(sum(A) ~= m);", 1.2345678),
    ],
)
def test_exact_result_does_not_move(body, x):
    expected, values = list_values(body, x)
    assert values == {expected}


@pytest.mark.parametrize(
    ("body", "x"),
    [
        ("y = 3 * x == 0.3;", 0.1),
        ("y = floor(x / 0.1);", 0.3),
        ("y = x; y -= 0.1; y -= 0.2; y = abs(y) < 1e-17;", 0.3),
        ("y = sign(sum([x -0.1 -0.2]));", 0.3),
        ("y = sign(sin(pi * x));", 1.0),
        ("y = isinf(log(1 - 1 / (1 + exp(-x))));", 40.0),
        ("y = sign(sin(x));", 1.1e20),
        ("y = tanh(x) < 1;", 30.0),
        ("k = 0; while k < 1100, k++; end; y = 3 * x > 0.3;", 0.1),
        ("y = isnan(exp(x) / exp(x));", 1000.0),
        ("y = isnan(exp(x) / exp(x));", -1000.0),
        ("y = prod([x x]) > 0;", 1e-200),
        ("y = det([1 2; 2 4] * x) == 0;", 1.0),
        ("y = double(int32(x * 0.35));", 90.0),
        ("t = 0:0.1:x; y = t(4) > 0.3;", 1.0),
        ("y = det([1 2; 2 4] * x) == 0 || det([1 2; 2 4] * x) > 1;", 1.0),
        ("for k = 1:900, A = [1 2; 3 4] \\ [1; 2]; end; y = 3 * x > 0.3;", 0.1),
        ("g = @(v) v * 3; y = g(x) > 0.3;", 0.1),
    ],
)
def test_result_that_rounding_decides_moves(body, x):
    expected, values = list_values(body, x)
    assert values - {expected}


def test_run_that_misses_the_exit_of_a_loop_is_omitted():
    # The snapping run never underflows to 0.
    ((centre, outcomes),) = run_perturbed("y = x; while y ~= 0, y = y * 1e-200; end", [0.3141])
    assert len(outcomes) == len(FIRST_RUNS) - 1
    assert all(outcome.outputs == centre.outputs for outcome in outcomes)
