"""References that draw random numbers."""

import numpy as np
import pytest
from numpy.random import randn

from octave_port import record, verify
from octave_port.execution.seeds import get_seed

OPTIONS = {"cases": 60, "counterexamples": False}
GENERATOR = np.random.default_rng(1)
NOISE = "y = x + 0.2 * randn(size(x));"
METROPOLIS = """y = 0;
for k = 1:12
  z = y + randn;
  if z^2 < y^2 || rand < exp(x * (y^2 - z^2)), y = z; end
end"""
METROPOLIS_PORT = """def f(x):
    y = 0.0
    for k in range(12):
        z = y + R.randn()
        if z**2 < y**2 or R.rand() < np.exp({} * (y**2 - z**2)):
            y = z
    return y
"""


@pytest.fixture
def port(write):
    """Write a module with this source, or with `f(x)` that returns this expression."""

    def write_port(source):
        source = source if "def f" in source else f"def f(x):\n    return {source}"
        return write("port.py", f"import numpy as np; import numpy.random as R\n{source}")

    return write_port


@pytest.mark.parametrize(
    ("amplitude", "expression", "expected"),
    [("eps", "x", "equal"), ("eps", "x + 1e-10", "differs"), ("1e-9", "x", "differs")],
)
def test_port_may_omit_noise_in_the_last_digits(function, port, amplitude, expression, expected):
    reference = function(f"y = x + {amplitude} * randn(size(x));")
    assert verify(reference, port(expression), "x[m,1] in 1..2", **OPTIONS).verdict == expected


@pytest.mark.parametrize(
    ("body", "source", "inputs", "expected"),
    [
        (NOISE, "x + R.normal(0, 0.2, x.shape)", "x[m,n]", "identical"),
        (NOISE, "x + R.default_rng(0).standard_normal(x.shape) / 5", "x[m,n]", "equal"),
        (NOISE, "x + 0.2 * R.rand(*x.shape)", "x[m,n]", "differs"),
        (METROPOLIS, METROPOLIS_PORT.format("x"), "x in 0..1", "identical"),
        (METROPOLIS, METROPOLIS_PORT.format("2 * x"), "x in 0..1", "differs"),
        # The cases of a small domain, which repeat with further seeds.
        ("y = randi(x);", "R.randint(x) + 1", "x in {6}", "identical"),
        ("y = randi(x);", "R.randint(1, x)", "x in {6}", "differs"),
        # A perturbed run evaluates the subscript once.
        (
            "y = [x, x]; for k = 1:5, y(randi(2)) += x / 3; end",
            "x + np.bincount([R.randint(2) for k in range(5)], minlength=2) * x / 3.001",
            "x in 1..2",
            "differs",
        ),
    ],
)
def test_verdict_on_random_function(function, port, body, source, inputs, expected):
    assert verify(function(body), port(source), inputs, **OPTIONS).verdict == expected


@pytest.mark.parametrize(
    ("body", "source", "phrases"),
    [
        (NOISE, "x + 0.2 * R.randn(*x.T.shape).T", ["randn for", "(f.m line 2)", "port.py line 3"]),
        (NOISE, "x + 0.2 * R._generator.default_rng().normal(size=x.shape)", ["is not shared"]),
        (
            "a = rand;\nb = rand;\ny = a + 2 * b;",
            "def f(x):\n    b = R.rand()\n    a = R.rand()\n    return a + 2 * b",
            ["same order"],
        ),
        ("y = reshape(rand(6, 1), 2, 3);", "R.rand(6).reshape(2, 3)", ["reshape"]),
        ("y = @(t) t + randn;", "lambda t: t + 2 * R.randn()", ["random numbers"]),
    ],
)
def test_misaligned_port_is_unchecked(function, port, body, source, phrases):
    verdict = verify(function(body), port(source), "x[m,n]", **OPTIONS)
    assert verdict.verdict == "unchecked"
    assert [phrase for phrase in phrases if phrase not in verdict.reason] == []


def test_function_without_parameters_gets_many_cases(octave, write):
    reference = write("f.m", "function y = f()\ny = rand < 0.5;\nend")
    verdict = verify(reference, lambda: np.random.rand() < 0.5, **OPTIONS)
    assert (verdict.verdict, verdict.cases) == ("identical", 60)
    assert verify(reference, lambda: np.random.rand() < 0.4, **OPTIONS).verdict == "differs"


def test_function_that_names_a_generator_but_draws_nothing_keeps_its_cases(function):
    reference = function("if nargin < 1, x = rand; end\ny = 2 * x;")
    verdict = verify(reference, lambda x: 2 * x, "x in {1, 2, 3}", **OPTIONS)
    assert (verdict.verdict, verdict.cases, verdict.coverage.is_exhaustive) == (
        "identical",
        3,
        True,
    )


def test_callable_may_hold_generators_from_before_the_check(function):
    closed_over = np.random.RandomState(2)

    def draw_noise(x, default=np.random.default_rng(3)):  # noqa: B008
        return [randn(), GENERATOR.random(), closed_over.rand(), default.normal()]

    verdict = verify(function("y = [randn, rand, rand, randn];"), draw_noise, "x", **OPTIONS)
    assert verdict.verdict == "identical"


def test_second_octave_file_gets_the_same_numbers(function, write):
    second = write("g.m", "function y = g(x)\nrng(1); y = 0.2 * randn(size(x)) + x;\nend")
    assert verify(function(NOISE), second, "x[m,n]", **OPTIONS).verdict == "identical"


def test_counterexample_keeps_its_seed_when_shrunk_and_saved(function, port, tmp_path):
    source = "def f(x):\n    e = 0.21 * R.randn(*x.shape)\n    return x + e"
    arguments = function("e = 0.2 * randn(size(x));\ny = x + e;"), port(source), "x[m,n]"
    options = {"cases": 60, "counterexamples": tmp_path / "saved"}
    first, second = (verify(*arguments, **options, seed=seed) for seed in (0, 1))
    case = first.counterexample.case
    assert case[0].shape == (1, 1)
    assert 1 <= get_seed(case) == get_seed(second.counterexample.case) <= 60
    assert f"case seed {get_seed(case)}" in first.notes[-1]
    assert first.divergence.variable == "e"


def test_replay_has_the_verdicts_of_a_live_check(function, port, tmp_path):
    record(function(NOISE), "x[m,n]", out=tmp_path / "f.recording", cases=60)
    verdicts = {
        "x + R.randn(*x.shape) / 5": "equal",
        "x + 0.21 * R.randn(*x.shape)": "differs",
        "x + 0.2 * R.randn(*x.T.shape).T": "unchecked",
    }
    replay = {"replay": tmp_path / "f.recording", "counterexamples": False}
    assert {source: verify(None, port(source), **replay).verdict for source in verdicts} == verdicts
