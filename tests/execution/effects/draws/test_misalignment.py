"""A faithful port that cannot be aligned has a reason, and a faulty port has none."""

import numpy as np
import pytest

from octave_port.execution.calls import Outcome
from octave_port.execution.effects.locations import Location
from octave_port.execution.effects.model import Effects, Variable
from octave_port.verification.effects.draws import find_misalignment

INTERLEAVED = "for k = 1:50\nrand;\nrand;\nend"
METROPOLIS = "for k = 1:300\nrandi(9);\nif mod(k, 3), rand; end\nend"
MISALIGNED = [
    (INTERLEAVED, "R.rand(50); R.rand(50)", "rand 100 times for one value (a.m line 2)"),
    (INTERLEAVED, "R.rand(100)", "np.random.rand for 100 values (a.py line 1)"),
    (INTERLEAVED, "[R.rand() for k in range(50)]\n[R.rand() for k in range(50)]", "same loops"),
    ("randn(3, 4);", "G.normal(size=(4, 3))", "rng.normal for 4 x 3 values"),
    ("randn(3, 4);", "R.randn(12)", "randn for 3 x 4 values (a.m line 1)"),
    ("for k = 1:5, rand(1, 2); end", "R.rand(5, 2)", "same shapes"),
    ("for k = 1:2, rand(1, 2); end", "R.rand(2, 2)", "same shapes"),
    ("rand(3, 1); rand(5, 1);", "R.rand(5); R.rand(3)", "same order"),
    ("rand(5, 1); rand(40, 1);", "R.rand(40)", "same order"),
    (METROPOLIS, "for k in range(300): R.randint(9); R.rand()", "rand 200 times"),
    ("rand;", "R.rand(1000)", "same shapes"),
    ("randn(2, 9);", "G.multivariate_normal([0, 0], np.eye(2), 9)", "rng.multivariate_normal"),
    ("rand(9, 1) < 0.3;", "R.binomial(1, 0.3, 9)", "np.random.binomial (a.py line 1)"),
    ("rand(9, 1) < 0.5;", "R.randint(0, 2, 9)", "same method"),
    ("rand(9, 1); rand(9, 1);", "R.randn(9)", "same method"),
    ("sort(rand(1, 9));", "R.permutation(9)", "same method"),
    ("randi(6);", "import secrets; secrets.randbelow(6)", "secrets"),
    ("rand;", "import os; os.urandom(8)", "os.urandom"),
    ("rand(9, 1);", "from scipy import stats; stats.kappa3.rvs(1, 0, 1, 9, random_state=1)", "lib"),
    ("randg(2, 9, 1);", "R.standard_gamma(2, 9)", "randg are not shared"),
    ("rng(0); rand; rng(0); rand;", "R.seed(0); R.rand(); R.rand()", "same points"),
    ("rng(0); rand; rng(0); rand;", "R.rand(); R.randint(2)", "repeats a seed with rng"),
]
EXPLAINED_BY_A_FAULT = [
    ("randn(40, 1);", "R.randn(40)"),
    ("randn(40, 1);", "R.rand(40)"),
    ("randn(40, 1); rand(10, 1);", "R.rand(40); R.rand(10)"),
    ("randn(40, 1);", "R.randn(39)"),
    ("randn(40, 1);", "R.randn()"),
    ("randn(4);", "R.randn(4)"),
    ("randn(40, 1);", "pass"),
    ("randn(40, 1);", "import uuid; uuid.uuid4()"),
    ("randi(6, 1, 9);", "R.randint(1, 6, 9)"),
    ("y = 1;", "R.binomial(1, 0.5)"),
    ("rand(9, 1);", "R.rand(9); R.binomial(1, 0.5)"),
    ("for k = 1:50, rand; end", "for k in range(49): R.rand()"),
    ("for k = 1:50, rand; end, rand(3);", "[R.rand() for k in range(49)]; R.rand(3, 3)"),
    ("for k = 1:50, randn; end", "R.randn(50)"),
    ("for k = 1:50, randn(3, 1); end", "R.randn(3, 50)"),
    (INTERLEAVED, "for k in range(50): R.rand(), R.rand()"),
    (METROPOLIS, "for k in range(300):\n R.randint(9)\n if k % 5: R.rand()"),
    ("for k = 1:9, randn; rand; end", "for k in range(8): R.randn(); R.rand(); R.rand()"),
    ("rand(4, 1);", "from scipy import stats; stats.uniform.rvs(0, 2, 4, random_state=1)"),
]
ASSIGNING = ["x = rand(9, 1);\ny = rand(9, 1);", "a = rand(3);", "z = 1;\n\nrand(3, 4);"]


@pytest.fixture(scope="module")
def compare_snippets(run_octave_snippets, run_python_snippet):
    snippets = [*dict.fromkeys(row[0] for row in (*MISALIGNED, *EXPLAINED_BY_A_FAULT)), *ASSIGNING]
    results = dict(zip(snippets, run_octave_snippets(snippets), strict=True))

    def compare(octave_code, python_code, expected_variables=None, actual_variables=None):
        expected, actual = results[octave_code][1], run_python_snippet(python_code)[1]
        return find_misalignment(
            Effects(Outcome("returned"), draws=expected, variables=expected_variables or {}),
            Effects(Outcome("returned"), draws=actual, variables=actual_variables or {}),
        )

    return compare


def build_variables(file, **values):
    """Return variables that are assigned on consecutive lines."""
    return {
        name: Variable(value, Location(file, line, line))
        for line, (name, value) in enumerate(values.items(), start=1)
    }


@pytest.mark.parametrize(("octave_code", "python_code", "phrase"), MISALIGNED)
def test_faithful_port_is_misaligned(compare_snippets, octave_code, python_code, phrase):
    assert phrase in compare_snippets(octave_code, python_code).reason


@pytest.mark.parametrize(("octave_code", "python_code"), EXPLAINED_BY_A_FAULT)
def test_fault_is_no_misalignment(compare_snippets, octave_code, python_code):
    assert compare_snippets(octave_code, python_code) is None


def test_script_line_is_that_of_the_first_unmatched_call(compare_snippets):
    assert compare_snippets(ASSIGNING[2], "R.rand(4, 3)").script_line == 3


def test_no_line_precedes_an_unmatched_call_in_a_loop(compare_snippets):
    assert compare_snippets(INTERLEAVED, "R.rand(50, 2)").script_line == 0


@pytest.mark.parametrize(("names", "is_misaligned"), [("yx", True), ("xy", False), ("uv", False)])
def test_variables_expose_another_order(compare_snippets, names, is_misaligned):
    expected = build_variables("a.m", x=np.zeros(9), y=np.zeros(9))
    actual = build_variables("a.py", **dict.fromkeys(names, np.zeros(9)))
    misalignment = compare_snippets(ASSIGNING[0], "R.rand(9)\nR.rand(9)", expected, actual)
    assert bool(misalignment) == is_misaligned


@pytest.mark.parametrize(("convert", "is_misaligned"), [(np.transpose, True), (np.sqrt, False)])
def test_variables_expose_a_transposed_square(compare_snippets, convert, is_misaligned):
    matrix = np.arange(9.0).reshape(3, 3)
    variables = build_variables("a.m", a=matrix), build_variables("a.py", a=convert(matrix))
    assert bool(compare_snippets(ASSIGNING[1], "R.rand(3, 3)", *variables)) == is_misaligned
