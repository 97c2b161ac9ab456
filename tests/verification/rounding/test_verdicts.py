"""The rule of docs/verdicts.md on pairs that rounding decides, live and replayed alike."""

import math

import numpy as np
import pytest
from scipy import special, stats

from octave_port import record, verify

pytestmark = pytest.mark.usefixtures("octave")


def correlate_by_fft(x):
    return np.fft.irfft(np.abs(np.fft.rfft(x.ravel(), 2 * x.size)) ** 2)[: x.size]


def eliminate_by_reflections(A):
    A = A.copy()
    for column in range(A.shape[1]):
        u = A[column:, column].copy()
        u[0] += np.sign(u[0]) * np.linalg.norm(u)
        if np.linalg.norm(u) >= np.finfo(float).eps:
            u /= np.linalg.norm(u)
            A[column:] -= 2 * np.outer(u, np.sum(u[:, None] * A[column:], axis=0))
    return np.diag(A)


def grade_strictly_at_70(score, total):
    percent = score / total * 100
    return (percent >= 90) + (percent >= 80) + (percent > 70) + (percent >= 60) + (percent >= 50)


HOUSEHOLDER = """y = zeros(columns(A), 1);
for c = 1:columns(A)
  u = A(c:end, c); u(1) = u(1) + sign(u(1)) * norm(u);
  if norm(u) >= eps, u = u / norm(u); A(c:end, :) -= 2 * u * (u' * A(c:end, :)); end
  y(c) = A(c, c);
end"""
# By name: the parameters, the body, the inputs line and the port.
FAITHFUL = {
    "cancellation": (
        "x",
        "y = [x >= 1, (100.1 * x + 1e8) - 1e8];",
        "x in 0..2",
        lambda x: [x >= 1, 100.1 * x],
    ),
    "sign_of_residue": ("A", HOUSEHOLDER, "A[m,n] where m >= n", eliminate_by_reflections),
    "integer_conversion": (
        "k",
        "y = int32(k * 0.35);",
        "k in int 0..400",
        lambda k: (35 * k + 50) // 100,
    ),
    "iteration_count": (
        "k",
        "y = 0; t = 0; while t < k / 10, t += 0.1; y++; end",
        "k in int 1..80",
        lambda k: k,
    ),
    "fft_residue": (
        "x",
        "n = numel(x); for k = 1:n, y(k, 1) = x(1:n - k + 1)' * x(k:n); end",
        "x[n,1]",
        correlate_by_fft,
    ),
    "amplified_long_sum": (
        "x",
        "d = x - mean(x); y = exp(-numel(x) / 48 * (mean(d .^ 4) / mean(d .^ 2) ^ 2 - 3) ^ 2);",
        "x[n,1] in -20..20 with distinct where n >= 4",
        lambda x: np.exp(-x.size / 48 * stats.kurtosis(x.ravel()) ** 2),
    ),
    "tail": ("z", "y = erfc(z / sqrt(2)) / 2;", "z[n,1] in -30..30", stats.norm.sf),
    "residual": (
        "A, b",
        "y = norm(A * (A \\ b) - b);",
        "A[n,n] in -1..1 with spd, b[n,1] in -1..1",
        lambda A, b: np.linalg.norm(b - A @ (np.linalg.inv(A) @ b)),
    ),
    "overflow": ("z", "y = exp(z) / sum(exp(z));", "z[n,1]", special.softmax),
    "singular_solve": (
        "A, b",
        "y = A \\ b;",
        "A[3,3] in int 0..2, b[3,1] in int 0..1",
        np.linalg.solve,
    ),
    "overflow_on_both_sides": ("k", "y = 4 ^ k;", "k in int 0..600", lambda k: 4.0 ** int(k)),
    "overflow_in_the_port": (
        "x, k",
        "y = sqrt(x) * 10 ^ k;",
        "x in 1..2, k in int 100..170",
        lambda x, k: math.sqrt(x * 10.0 ** (2 * k)),
    ),
}
FAULTY = {
    "tail_beside_one": (
        "z",
        "y = [1, erfc(z / sqrt(2)) / 2];",
        "z in 0..10",
        lambda z: [1, 1 - stats.norm.cdf(z)],
    ),
    "one_of_many_thresholds": (
        "score, total",
        "p = score / total * 100; y = (p >= 90) + (p >= 80) + (p >= 70) + (p >= 60) + (p >= 50);",
        "score in int 0..200, total in int 1..200",
        grade_strictly_at_70,
    ),
    "floor_of_1e-15": ("x", "y = x ^ 2;", "x in -1..1", lambda x: max(x * x, 1e-15)),
    "one_pass_variance": (
        "x",
        "y = var(x, 1);",
        "x[n,1]",
        lambda x: np.mean(x**2) - np.mean(x) ** 2,
    ),
    "small_entry_deep_inside": (
        "x",
        "y = x * ones(21); y(11, 11) = 1e-20 * x;",
        "x in 1..2",
        lambda x: np.where(np.arange(441).reshape(21, 21) == 220, 1.1e-20, 1) * x,
    ),
    "factor_past_1e150": (
        "k",
        "y = prod(1:k);",
        "k in int 1..160",
        lambda k: math.factorial(int(k)) * (1.0 + (k > 120)),
    ),
    "threshold_beside_large_entry": (
        "x, s",
        "y = [1.1 * s, 0.1 + 0.1 * (x >= 0.5)];",
        "x in 0..1, s in 1e7..1e8",
        lambda x, s: [1.1 * s, 0.1 + 0.1 * (x > 0.5)],
    ),
    "threshold_of_small_term": (
        "x",
        "y = 1e6 * x + 0.01 * (x >= 0.5);",
        "x in 0..1",
        lambda x: 1e6 * x + 0.01 * (x > 0.5),
    ),
    "repeated_operand": (
        "x",
        "y = find(exp(x) == max(exp(x)), 1);",
        "x[n,1] in 2..9",
        lambda x: 1 + np.argmax(np.round(x, 1)),
    ),
    "rank_beside_singular_solve": (
        "A",
        "x = A \\ [1; 1; 1]; y = rank(A);",
        "A[3,3] in int 0..1",
        lambda A: max(np.linalg.matrix_rank(A), 2),
    ),
    "jump_in_the_port": ("x", "y = x;", "x", lambda x: x + (x == 8191)),
}


def get_verdicts(directory, parameters, body, inputs, port, *, replays):
    """Return the verdict of a live check, and with `replays` that of a replay."""
    (path := directory / "f.m").write_text(f"function y = f({parameters})\n{body}\nend\n")
    verdicts = [verify(path, port, inputs, cases=200, counterexamples=False)]
    if replays:
        record(path, inputs, out=directory / "f.rec", cases=200)
        verdicts.append(verify(path, port, replay=directory / "f.rec", counterexamples=False))
    return verdicts


@pytest.mark.parametrize("name", FAITHFUL)
def test_faithful_port_passes(name, tmp_path):
    for verdict in get_verdicts(tmp_path, *FAITHFUL[name], replays=True):
        assert verdict.passed, (verdict.is_live, verdict.reason, verdict.counterexample)


@pytest.mark.parametrize("name", FAULTY)
def test_faulty_port_differs(name, tmp_path):
    # A recording that was made without the port does not have the port's numbers.
    verdicts = get_verdicts(tmp_path, *FAULTY[name], replays=name != "jump_in_the_port")
    assert {verdict.verdict for verdict in verdicts} == {"differs"}


@pytest.mark.parametrize(("error", "has_differences"), [(1e-12, False), (1e-6, True)])
def test_case_without_a_returning_perturbed_run_has_a_wide_margin(error, has_differences, tmp_path):
    body = "v = [0 x]; y = v(sqrt(2) * sqrt(2) - 2 * eps);"
    (path := tmp_path / "f.m").write_text(f"function y = f(x)\n{body}\nend\n")
    verdict = verify(path, lambda x: x + error, cases=[(1.25,)], counterexamples=False)
    assert (verdict.differing, verdict.inconclusive) == (has_differences, not has_differences)


def test_single_result_of_many_inputs_differs(tmp_path):
    (path := tmp_path / "f.m").write_text("function y = f(x)\ny = single(x(1)) * 2;\nend\n")
    cases = [(np.full((100, 100), 0.3141),)]
    verdict = verify(path, lambda x: np.float32(3 * x[0, 0]), cases=cases, counterexamples=False)
    assert verdict.verdict == "differs"


@pytest.mark.parametrize("gap", ["1 - 1 ./ (1 + exp(-x))", "1 - tanh(x)"])
def test_nan_from_many_saturated_entries_is_inconclusive(gap, tmp_path):
    (path := tmp_path / "f.m").write_text(f"function y = f(x)\ny = sum(0 * log({gap}));\nend\n")
    verdict = verify(
        path, lambda x: 0.0, cases=[(np.full((3000, 1), 50.0),)], counterexamples=False
    )
    assert (verdict.differing, verdict.inconclusive) == (0, 1)


def test_entry_that_sampled_runs_did_not_perturb_does_not_differ(tmp_path):
    (path := tmp_path / "f.m").write_text(
        "function y = f(x)\nfor k = 1:2400, y(k, 1) = (k * x + 1e3) - 1e3; end\nend\n"
    )

    def check_port(port):
        return verify(path, port, cases=[(1e-4 / 3,)], counterexamples=False).verdict

    assert check_port(lambda x: np.arange(1, 2401) * x) == "unchecked"
    assert check_port(lambda x: np.arange(2400) * x) == "differs"
