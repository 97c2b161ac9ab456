"""The cases that an inputs line generates."""

import contextlib
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from octave_port.errors import InputError
from octave_port.generation.generator import draw_plans, generate_samples
from octave_port.spec.parser import parse_input_spec


def generate_cases(text, count=300, seed=0):
    return [sample.case for sample in generate_samples(parse_input_spec(text), count, seed)]


def test_generated_arguments_have_declared_type_shape_and_range():
    text = """X[m,n], p[h*(n+1),1], alpha in 0.01..0.3, k in int 1..5, idx[m,1] in int 1..K,
        R[m,n] in bool, n, K, h, lambda where m > n, lambda > 0"""
    for X, p, alpha, k, idx, R, n, K, h, lambda_ in generate_cases(text):
        assert (type(alpha), type(k), type(n), type(lambda_)) == (float, int, int, float)
        assert (X.dtype, idx.dtype, R.dtype) == (float, float, bool)
        assert X.shape == R.shape == (len(idx), n)
        assert p.shape == (h * (n + 1), 1)
        assert set(idx.ravel()) <= set(range(1, K + 1))
        assert 0.01 <= alpha <= 0.3 and 1 <= k <= 5 and len(X) > n and lambda_ > 0


def test_default_distributions_include_degenerate_but_not_empty_or_nonfinite_matrices():
    matrices = [X for (X,) in generate_cases("X[m,n]", 500)]
    tall_matrices = [X for X in matrices if len(X) > X.shape[1] > 1]
    assert all(X.size and np.isfinite(X).all() for X in matrices)
    assert {(1, 1), (1, 3), (3, 1), (3, 3)} <= {X.shape for X in matrices}
    assert any(len(X) > 16 for X in matrices)
    assert any((X[0] == X).all(axis=0).any() for X in tall_matrices)
    assert any((X[:, 0] == X[:, -1]).all() for X in tall_matrices)
    assert any(abs(X).max() > 1e4 for X in matrices)
    assert any(0 < abs(X).max() < 1e-4 for X in matrices)
    assert np.mean([np.linalg.matrix_rank(X) == X.shape[1] for X in tall_matrices]) > 0.6


def test_with_clause_enables_nan_inf_and_empty_arrays():
    vectors = [x for (x,) in generate_cases("x[m,1] with nan inf empty")]
    assert any(np.isnan(x).any() for x in vectors)
    assert any(np.isinf(x).any() for x in vectors)
    assert any(x.shape == (0, 1) for x in vectors)


def test_half_open_range_yields_its_bound_and_large_values():
    lower_bounded, upper_bounded = zip(
        *generate_cases("x in 1..inf, k in int -inf..-2"), strict=True
    )
    assert (min(lower_bounded), max(upper_bounded)) == (1, -2)
    assert max(lower_bounded) > 1000 > -1000 > min(upper_bounded)


def test_closed_range_yields_both_bounds():
    assert {0.3, 0.7} <= {x for (x,) in generate_cases("x in 0.3..0.7")}


@pytest.mark.parametrize(
    ("constraint", "is_satisfied"),
    [
        ("m == 3*n + 40", lambda m, n: m == 3 * n + 40),
        ("m > 1000", lambda m, n: m > 1000),
        ("1 < n < m <= 4", lambda m, n: 1 < n < m <= 4),
        ("m ~= n and n = 2", lambda m, n: m != n == 2),
    ],
)
def test_generated_sizes_satisfy_constraints(constraint, is_satisfied):
    generated = generate_cases(f"X[m,n] where {constraint}", 60)
    assert len(generated) == 60
    assert all(is_satisfied(*X.shape) for (X,) in generated)


def test_seed_determines_cases():
    def format_cases(seed):
        draw_plans.cache_clear()
        return repr(generate_cases("X[m,n], a", 100, seed))

    assert format_cases(1) == format_cases(1) != format_cases(2)


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("X[100000,100000]", "limit of 4,194,304 numbers"),
        ("X[m,n] where m > n, n > m", "no sizes"),
        ("a in 0..1 where a > 2", "no values"),
    ],
    ids=["element limit", "sizes", "scalars"],
)
def test_unsatisfiable_spec_raises_input_error(text, expected_message):
    with pytest.raises(InputError, match=expected_message):
        generate_cases(text)


SIZE = st.sampled_from(
    ["m", "n", "1", "2", "0", "n+1", "m*n", "m/2", "m-n", "2^m", "1e9", "-n", "n/0", "a"]
)
BOUND = SIZE | st.sampled_from(["0.5", "-1e300", "1e300", "1e-320", "9e15", "1e400"])
ARGUMENT = st.tuples(
    st.sampled_from(["a", "b", "m", "n", "in"]),
    st.just("") | st.builds("[{},{}]".format, SIZE, SIZE),
    st.sampled_from(["", " in bool", " in int"])
    | st.builds(" in {}{}..{}".format, st.sampled_from(["", "int "]), BOUND, BOUND),
    st.sampled_from(["", "", " with nan", " with ones empty"]),
).map("".join)
WHERE = st.just("") | st.builds(" where {} {} {}".format, SIZE, st.sampled_from("<>="), BOUND)
PLAUSIBLE_INPUTS_LINE = st.builds(
    lambda arguments, where_clause: ", ".join(arguments) + where_clause,
    st.lists(ARGUMENT, max_size=3),
    WHERE,
)


@settings(max_examples=200)
@given(PLAUSIBLE_INPUTS_LINE | st.text("Xmn[](),.+-*^01 <=einwhr\n²"))
@pytest.mark.filterwarnings("error")
def test_arbitrary_text_yields_valid_cases_or_input_error(text):
    with contextlib.suppress(InputError):
        spec = parse_input_spec(text)
        for sample in islice(generate_samples(spec, 40, 0), 40):
            assert spec.allows_sizes(sample.sizes) and spec.allows_case(sample.sizes, sample.case)
