"""The search reaches branches, ties and iteration caps, with samples that fit their input spec."""

import math
from itertools import pairwise

import numpy as np
import pytest

from octave_port.generation.generator import generate_samples
from octave_port.generation.guidance.search.lines import choose_lines
from octave_port.generation.guidance.search.mutations import Mutator
from octave_port.generation.guidance.search.short_numbers import SHORTENERS, is_short
from octave_port.generation.guidance.search.variants import InputSpace
from octave_port.generation.kinds.text import is_safe_text
from octave_port.generation.shrinking.proposals import list_variable_values
from octave_port.generation.structures.validation import has_structure
from octave_port.spec.parser import parse_input_spec

LEAP_YEAR = "mod(y, 4) == 0 && (mod(y, 100) ~= 0 || mod(y, 400) == 0)"
KEPLER = """E = M; r = 0;
for k = 1:20
  step = (E - e * sin(E) - M) / (1 - e * cos(E)); E = E - step;
  if abs(step) < 1e-10, r = k; return; end
end"""


def is_common_century(year):
    return year % 100 == 0 and year % 400 != 0


def count_kepler_iterations(M, e):
    E = M
    for iteration in range(1, 21):
        step = (E - e * math.sin(E) - M) / (1 - e * math.cos(E))
        E -= step
        if abs(step) < 1e-10:
            return iteration
    return 21


def create_source(inputs, body):
    names = ", ".join(parameter.name for parameter in parse_input_spec(inputs).parameters)
    return f"function r = f({names})\n{body}\nend\n"


# The inputs, the body, and predicates of which each has to hold for a case of short numbers.
GOALS = {
    "century": ("y in int 1..9999", f"r = {LEAP_YEAR};", [is_common_century]),
    "century by truth values": (
        "y in int 1600..2400",
        "r = ~mod(y, 4) & (mod(y, 100) | ~mod(y, 400));",
        [is_common_century],
    ),
    "29 February of a century": (
        "y in int 1..9999, m in int 1..12, d in int 1..31",
        f"n = [31 28 31 30 31 30 31 31 30 31 30 31]; if {LEAP_YEAR}, n(2) = 29; end;r = d <= n(m);",
        [lambda y, m, d: is_common_century(y) and (m, d) == (2, 29)],
    ),
    "remainder whose nearest root is out of range": (
        "y in int 1..450",
        "r = mod(y + 7, 400) == 0;",
        [lambda y: y == 393],
    ),
    "quotient": (
        "w in 30..200, h in 1.4..2.1",
        "b = w / h^2; if b >= 30, r = 3; elseif b >= 25, r = 2; else r = b >= 18.5; end",
        [lambda w, h, t=t: w / h**2 == t for t in (30, 25, 18.5)],
    ),
    "table of percentages": (
        "s in int 0..200, t in int 1..200 where s <= t",
        "r = sum(s / t * 100 >= [90 80 70 65]);",
        [lambda s, t, p=p: s / t * 100 == p for p in (90, 80, 70, 65)],
    ),
    "half that rounding to even would change": (
        "n in int 3..60, p in int 0..40",
        "r = round(n * p / 200);",
        [lambda n, p: n * p % 400 == 100],
    ),
    "half of an integer conversion": (
        "a in int 1..900, b in int 300..900",
        "r = int32(a / b);",
        [lambda a, b: a / b % 2 == 0.5],
    ),
    "sum": ("x[n,1] in 0..10", "r = sum(x) >= 47;", [lambda x: x.sum() == 47]),
    "norm": (
        "x[3,1], y[3,1]",
        "r = 2 * norm(x - y) >= 26;",
        [lambda x, y: np.linalg.norm(x - y) == 13],
    ),
    "square": ("x in 0..100", "r = x^2 >= 42.25;", [lambda x: x == 6.5]),
    "count": ("x[n,1]", "r = sum(x > 3) >= 15;", [lambda x: (x > 3).sum() == 15]),
    "mask": ("x[n,1], t", "r = x(3 * x > t + 17);", [lambda x, t: (3 * x == t + 17).any()]),
    "equal arguments": ("a in 100..900, b in int 1..99999", "r = a == b;", [lambda a, b: a == b]),
    "discriminant": (
        "a in 1..10, b in 3..50, c in 1..100",
        "r = b^2 - 4 * a * c > 0;",
        [lambda a, b, c: b**2 == 4 * a * c],
    ),
    "half turn": (
        "R[3,3] with orthogonal",
        "r = (trace(R) - 1) / 2 <= -1;",
        [lambda R: np.trace(R) == -1],
    ),
    "undeclared rotation": (
        "R[3,3]",
        "r = norm(R' * R - eye(3), 'fro') < 1e-3 && det(R) > 0;",
        [lambda R: np.allclose(R.T @ R, np.eye(3)) and np.linalg.det(R) > 0],
    ),
    "size": (
        "x[n,1]",
        "r = 2 * numel(x) > 1000;",
        [lambda x, n=n: x.size == n for n in (500, 501)],
    ),
    "switch": (
        "a in int 0..1000, b in int 0..1000",
        "switch a + 2 * b, case 1371, r = 1; otherwise, r = 0; end",
        [lambda a, b: a + 2 * b == 1371],
    ),
}


@pytest.mark.parametrize(("inputs", "body", "predicates"), GOALS.values(), ids=GOALS)
def test_search_reaches_boundary_with_short_numbers(explore, inputs, body, predicates):
    cases = explore(create_source(inputs, body), inputs).cases
    short_cases = [case for case in cases if all(is_short(value).all() for value in case)]
    assert all(any(predicate(*case) for case in short_cases) for predicate in predicates)


def test_computed_threshold_gets_neighbours_on_each_side(explore):
    inputs = "w in 30..200, h in 1.4..2.1"
    cases = explore(create_source(inputs, "r = w / h^2 >= 25;"), inputs).cases
    for offset in (2**-12, -(2**-12), 2**-30, -(2**-30)):
        assert any(1 / 8 <= (w / h**2 / 25 - 1) / offset <= 8 for w, h in cases)


def test_loop_exits_in_its_last_iteration_and_runs_out(explore):
    inputs = "M in 0..6.28, e in 0..0.999"
    exploration = explore(create_source(inputs, KEPLER), inputs)
    assert {20, 21} <= {count_kepler_iterations(*case) for case in exploration.cases}
    assert not exploration.unreached


@pytest.mark.parametrize(
    ("inputs", "body"),
    [
        ("s in text", "r = length(s) > 60 || (~isempty(s) && s(1) == 'Q');"),
        ("o = struct('a', a) given a in 0..100", "r = 7 * o.a == 413;"),
        ("a, b? in 0..100", "r = nargin > 1 && 7 * b == 413;"),
    ],
)
def test_search_changes_text_given_and_optional_values(explore, inputs, body):
    exploration = explore(create_source(inputs, body), inputs)
    assert exploration.added_samples
    assert not exploration.unreached


def test_case_on_which_reference_hangs_is_dropped(explore):
    inputs = "x in 11.1..1000"
    exploration = explore(create_source(inputs, "r = x; while 7 * x == 4095, end"), inputs)
    assert any(abs(x - 585) < 1e-3 for (x,) in exploration.cases)
    assert (585,) not in exploration.cases
    assert ("f.m", 2, "the loop was never entered") in exploration.unreached


def test_seed_determines_added_samples(explore):
    inputs = "a in 1..10, b in 3..50"
    source = create_source(inputs, "r = a * b > 77;")
    first, repeated, other = (explore(source, inputs, seed=seed) for seed in (1, 1, 2))
    assert first.added_samples == repeated.added_samples != other.added_samples


@pytest.mark.parametrize(
    "inputs",
    [
        "X[m,n] with ones, y[m,1] in int 1..K, K, a in 0.001..0.002 where m > n, a > 0.0015",
        "A[n,n] with spd, R[3,3] with rotation, x[n,1] in 1..9 with sorted distinct",
        "S[n,n] with sparse symmetric, z[n,1] in complex -1..1, b[n,1] in bool",
        "I[m,n] in uint8, h in single 0..1, x[m,1] with nan inf empty, k in int 1..9 with nonzero",
        "s in text, t[1,n] in text, u in {1, 2}, gain? in 0..5, W?[n,n] in 2..3",
        "A[n,n] in int -3..3, B[n,n] in complex, C[n,n] in bool, T[n,2,2] in 5..inf",
    ],
)
def test_variants_satisfy_input_spec(inputs):
    spec, rng = parse_input_spec(inputs), np.random.default_rng(0)
    space = InputSpace(spec, (3.5, 40.0))
    mutator, samples = Mutator(space, rng, ["abc"]), list(generate_samples(spec, 40, 0))
    variants = []
    with np.errstate(all="ignore"):
        for sample, donor in pairwise(samples):
            variants += [mutator.mutate_sample(sample) for _ in range(10)]
            variants += mutator.combine_samples(sample, donor, space.list_variable_indices(donor))
            variants += [space.shorten_values(sample, shorten) for shorten in SHORTENERS]
            lines = choose_lines(space, sample, rng, includes_sizes=True)
            variants += [line.create_sample(line.clip_position(7.3)) for line in lines]
    variants = list(filter(None, variants))
    assert len(variants) > 400
    for variant in variants:
        sizes, values = variant.sizes, list_variable_values(variant, spec)
        assert spec.allows_sizes(sizes)
        assert spec.allows_case(sizes, values)
        arrays = space.list_arrays(variant)
        for parameter, value, array in zip(spec.all_parameters, values, arrays, strict=True):
            assert array.shape == parameter.evaluate_shape(sizes) or not parameter.dimensions
            if parameter.kind == "text":
                assert is_safe_text(value.text)
                continue
            low, high = parameter.evaluate_bounds(sizes)
            finite = array.real[np.isfinite(array)]
            assert finite.size == array.size or "nan" in parameter.modifiers
            assert ((low <= finite) & (finite <= high)).all()
            assert parameter.kind in ("real", "complex") or not (finite % 1).any()
            assert has_structure(parameter, array)


@pytest.mark.parametrize("inputs", ["A[4,4]", "A[n,n] where n >= 3", "A[m,n] in int -9..9"])
@pytest.mark.parametrize(
    "condition",
    [
        "isequal(A, -A') && any(A(:))",
        "isequal(A' * A, eye(columns(A))) && isequal(A, abs(A)) && !isequal(A, A')",
        "istriu(A) && !isdiag(A) && !any(diag(A))",
    ],
)
def test_structured_matrices_are_reached(inputs, condition, explore):
    body = f"r = 0; if issquare(A) && {condition}, r = 1; end"
    coverage = explore(create_source(inputs, body), inputs).coverage
    assert coverage.reached_branch_count == coverage.branch_count == 2
