"""Both languages receive the same bits."""

import random

import numpy as np
import pytest
from scipy import stats

from octave_port.execution.drivers.draws.log import MAX_ENTRIES, MAX_ORDERED_ENTRIES
from octave_port.execution.effects.draws.codec import decode_draws, encode_draws
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.model import CharArray

REPEATED = "y = [a, b]; assert(a == b);"
PAIRS = [
    ("y = rand(3, 4);", "y = R.rand(3, 4)"),
    ("y = rand(3);", "y = G.random((3, 3))"),
    ("y = randn([2, 3, 4]);", "y = R.standard_normal((2, 3, 4))"),
    ("y = randn(200001, 1);", "y = G.standard_normal(200001)"),
    ("rand(300, 1); y = rand(1, 140000);", "R.ranf(300); y = R.random_sample(140000)"),
    ("y = rand(2, 1, 'single');", "y = G.random(2, np.float32)"),
    ("y = 2 + 3 * randn(5, 1);", "y = R.normal(2, 3, 5)"),
    ("y = [1; 2] + [3; 4] .* randn(2, 1);", "y = G.normal([1, 2], [3, 4])"),
    ("y = -1 + 3 * rand(5, 1);", "y = R.RandomState(3).uniform(-1, 2, 5)"),
    ("y = randi(6, 2, 9) - 1;", "y = R.randint(0, 6, (2, 9))"),
    ("y = randi([-3, 3], 1, 9, 'int8');", "y = G.integers(-3, 3, 9, np.int8, endpoint=True)"),
    ("y = [randi(9), ceil(9 * rand)];", "y = [random.randint(1, 9), R.randint(9) + 1]"),
    ("y = [5, 6, 7](randi(3, 1, 8));", "y = G.choice([5, 6, 7], 8)"),
    ("y = sum(rand(1, 9) > [0.2; 0.7]);", "y = R.choice(3, 9, p=[0.2, 0.5, 0.3])"),
    ("y = [randperm(20), randperm(7)] - 1;", "y = [*R.permutation(20), *G.permutation(7)]"),
    ("y = randperm(1e9, 3) - 1;", "y = G.choice(10**9, 3, replace=False)"),
    ("y = randperm(9)(1:4) - 1;", "y = random.sample(range(9), 4)"),
    ("y = eye(4)(randperm(4), :) + 0;", "y = np.eye(4); R.shuffle(y)"),
    ("y = 2 * randperm(6);", "y = [2, 4, 6, 8, 10, 12]; random.shuffle(y)"),
    ("y = [rand, randn];", "y = [random.random(), random.Random(1).gauss()]"),
    ("y = randn(4, 1);", "from numpy.random import randn\ny = randn(4)"),
    (
        "y = 1 + 2 * randn(4, 1);",
        "from scipy import stats\ny = stats.norm.rvs(1, 2, 4, random_state=0)",
    ),
    ("y = rand(2, 1); rand(0, 3); y = rand;", "R.rand(2); R.rand(0, 3); y = R.rand()"),
    # Loops, whose calls a shadow answers from a lease.
    ("for k = 1:3000, y(k) = rand; end", "y = R.rand(3000)"),
    ("for k = 1:900, y(k) = randn(1); end, y(end + 1) = randn;", "y = G.normal(size=901)"),
    ("y = []; for k = 1:300, y(:, k) = randn(3, 1); end", "y = R.randn(3, 300)"),
    ("for k = 1:40, y = rand([2, 3, 2]); end", "y = R.rand(2, 3, 2, 40)[..., -1]"),
    ("for k = 1:40, rand(2); end, y = rand([2, 2, 2]);", "R.rand(160); y = R.rand(2, 2, 2)"),
    ("for k = 1:40, rand([1, 2]); end, rand('state'); y = rand;", "y = R.rand(81)[-1]"),
    ("for k = 1:40, rand(1, 1); end, y = rand(2);", "R.rand(40); y = R.rand(2, 2)"),
    ("for k = 1:40, rand; end, y = randi(99);", "R.rand(40); y = R.randint(1, 100)"),
    ("for k = 1:40, rand; end, clear all; y = rand;", "y = R.rand(41)[-1]"),
    # Another order of calls to different streams.
    ("a = rand; p = randperm(3); y = [a, randn];", "b = R.randn(); y = [R.rand(), b]"),
    # Inside Octave's library.
    ("y = discrete_rnd(1:2, [0.5, 0.5], 1, 9);", "y = 1 + (R.rand(9) >= 0.5)"),
    # One side seeds, or each with another number.
    ("rng(1); a = rand; rng(2, 'twister'); y = [a, rand];", "y = R.rand(2)"),
    ("rand('seed', 0); randn('state', 5); y = [rand, randn];", "y = [R.rand(), R.randn()]"),
    ("rng shuffle; rng default; y = rand;", "R.seed(42); y = R.rand()"),
    ("y = rand(1, 3);", "y = [R.default_rng(k).random() for k in range(3)]"),
    # A repeated seed or a restored state repeats the sequence.
    (
        f"randn; rng(1); a = randn; rng(1); b = randn; {REPEATED}",
        "R.randn(); R.seed(7); a = R.randn(); R.seed(7); y = [a, R.randn()]",
    ),
    (
        f"rand('state', 0); a = rand; rand('state', 0); b = rand; {REPEATED}",
        "a, b = R.default_rng(3), R.default_rng(3); y = [a.random(), b.random()]",
    ),
    (
        f"rand; s = rng; a = rand; rng(s); b = rand; {REPEATED}",
        "R.rand(); s = R.get_state(); a = R.rand(); R.set_state(s); y = [a, R.rand()]",
    ),
    (
        f"s = rand('state'); a = randperm(9)(1); rand('state', s); b = randperm(9)(1); {REPEATED}",
        "s = random.getstate(); a = random.sample(range(1, 10), 1); random.setstate(s)\n"
        "y = a + random.sample(range(1, 10), 1)",
    ),
    (
        "rng(1); rand(3); rng(1); rand; rng(2); y = rand;",
        "y = R.rand(10)[-1]",
    ),
]


@pytest.fixture(scope="module")
def octave_results(run_octave_snippets):
    snippets = [octave_code for octave_code, _ in PAIRS]
    return dict(zip(snippets, run_octave_snippets(snippets), strict=True))


@pytest.mark.parametrize(("octave_code", "python_code"), PAIRS)
def test_both_sides_draw_the_same_bits(
    octave_results, run_python_snippet, octave_code, python_code
):
    expected, actual = octave_results[octave_code][0], run_python_snippet(python_code)[0]
    assert np.array_equal(np.squeeze(actual), expected.squeeze())


def test_exponential_numbers_agree_to_rounding(run_octave_snippets, run_python_snippet):
    ((expected, _),) = run_octave_snippets(["y = [2 * rande(3, 1); -log(rand)];"])
    actual, _ = run_python_snippet("y = [*G.exponential(2, 3), random.expovariate(1)]")
    assert actual == pytest.approx(expected.ravel(), rel=1e-15)


def test_streams_have_their_distributions(run_python_snippet):
    (uniform, normal), _ = run_python_snippet("y = R.rand(200000), R.randn(200000)")
    assert stats.kstest(uniform, "uniform").pvalue > 0.01
    assert stats.kstest(normal, "norm").pvalue > 0.01
    assert len(set(uniform)) == len(set(normal)) == 200000
    assert abs(np.corrcoef(uniform, normal)[0, 1]) < 0.01


def test_each_seed_has_its_own_numbers(run_python_snippet):
    assert len({run_python_snippet("y = R.rand()", seed)[0] for seed in (0, 1, 2, 0)}) == 3


@pytest.mark.parametrize(
    ("octave_code", "python_code", "entry_count"),
    [
        (
            "for k = 1:20000, rand; randn(2, 1); end",
            "for k in range(20000): R.rand(); R.randn(2)",
            2,
        ),
        (
            "for k = 1:400, rand; randi(3); end",
            "for k in range(400): R.rand(); R.randint(3)",
            MAX_ORDERED_ENTRIES,
        ),
        ("for k = 1:1100, rand(k, 1); end", "for k in range(1100): R.rand(k + 1)", MAX_ENTRIES),
    ],
)
def test_logs_are_bounded_and_equal(
    run_octave_snippets, run_python_snippet, octave_code, python_code, entry_count
):
    ((_, expected),) = run_octave_snippets([octave_code])
    _, actual = run_python_snippet(python_code)
    summaries = [
        [(draw.distribution, draw.call_count, len(draw.locations)) for draw in draws]
        for draws in (expected, actual)
    ]
    assert summaries[0] == summaries[1]
    assert len(expected) == entry_count
    assert decode_draws(encode_draws(expected)) == expected


@pytest.mark.parametrize(
    "call",
    [
        "R.randint(3, 3)",
        "R.normal(0, -1)",
        "R.rand(-1)",
        "G.choice(3, 4, replace=False)",
        "R.choice(2, p=[0.5, 0.6])",
        "G.normal([1, 2, 3], 1, 2)",
        "random.randrange(0)",
    ],
)
def test_invalid_arguments_raise_the_original_error(run_python_snippet, call):
    with pytest.raises(ValueError) as expected:
        eval(call, {"R": np.random, "G": np.random.default_rng(), "random": random})
    with pytest.raises(ValueError) as actual:
        run_python_snippet(call)
    assert str(actual.value) == str(expected.value)


@pytest.mark.parametrize(
    "call",
    ["R.rand()", "R.randint(3)", "G.integers(3)", "G.normal(size=(2, 3))", "R.choice([1.5, 2])"],
)
def test_results_have_the_original_types(run_python_snippet, call):
    expected = eval(call, {"R": np.random, "G": np.random.default_rng()})
    actual, _ = run_python_snippet(f"y = {call}")
    assert type(actual) is type(expected)
    assert np.asarray(actual).strides == np.asarray(expected).strides


def test_generators_are_instances_of_the_public_classes(run_python_snippet):
    code = "y = isinstance(G, R.Generator), isinstance(R._generator.default_rng(), R.Generator)"
    assert run_python_snippet(code)[0] == (True, True)


def test_recorder_restores_the_generators(run_python_snippet):
    originals = np.random.rand, np.random.default_rng, random.Random
    run_python_snippet("R.rand()")
    assert (np.random.rand, np.random.default_rng, random.Random) == originals


def test_later_job_has_the_built_in_generator(run_octave_snippets):
    run_octave_snippets(["for k = 1:40, rand; end"])
    source = b"function y = f()\nrand('state', 42); y = rand;\nend"
    with OctaveRunner(OctaveFunction.from_files("f", {"f.m": source})) as runner:
        (outcome,) = runner.run_cases([()])
    assert outcome.outputs[0].item() == np.random.RandomState([42]).random_sample()


@pytest.mark.parametrize("value", [np.zeros(1), CharArray.from_text('[{"stream": "other"}]')])
def test_damaged_log_is_rejected(value):
    with pytest.raises(ValueError, match=r"not text|validation error"):
        decode_draws(value)
