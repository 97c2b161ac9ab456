"""Bugs whose failures resemble a rule's symptom, and the bugs that the same rules do explain."""

import math

import numpy as np
import pytest
from scipy import ndimage

from octave_port import verify
from octave_port.verification.diagnosis.evidence import is_close

pytestmark = pytest.mark.usefixtures("octave")


def find_smallest_factor(n):
    return next((d for d in range(2, math.ceil(math.sqrt(n))) if n % d == 0), n)


# The body of `y = f(x)`, the inputs, the faulty port, and the expected `cause_id`.
BUGS = {
    "squares of primes": (
        "y = x; for d = 2:floor(sqrt(x)), if mod(x, d) == 0, y = d; return; end, end",
        "x in int 2..1000",
        find_smallest_factor,
        None,
    ),
    "padding mode": (
        "y = x; for i = 1:numel(x), y(i) = median(x(min(max(i-2:i+2, 1), end))); end",
        "x[n,1]",
        lambda x: ndimage.median_filter(x.ravel(), size=5),
        None,
    ),
    "saturation": ("y = abs(int8(x));", "x in int -128..-120", lambda x: abs(np.int8(x)), None),
    "atan for atan2": (
        "y = atan2(x(1), x(2));",
        "x[2,1]",
        lambda x: np.arctan(x[0] / x[1]),
        None,
    ),
    "century": (
        "y = mod(x, 4) == 0 && mod(x, 100) != 0;",
        "x in int 1600..2400",
        lambda x: x % 4 == 0,
        None,
    ),
    "special value": (
        "y = 1; if x != 0, y = sin(x) / x; end",
        "x",
        lambda x: np.sin(x) / x if x else 0.0,
        None,
    ),
    "flushed to zero": (
        "y = 1 / (1 + x ^ 2);",
        "x in 1..9",
        lambda x: 1 / (1 + x**2) if x < 5 else 0.0,
        None,
    ),
    "full correlation matrix": (
        "y = corr(x(:, 1), x(:, 2));",
        "x[m,2] where m > 2",
        lambda x: np.corrcoef(x.T),
        None,
    ),
    "count that is no index": (
        "y = numel(num2str(x));",
        "x in int 1..100000",
        lambda x: int(math.log10(x)),
        "one_too_low",
    ),
    "length off by one": (
        "y = numel(x);",
        "x[m,1] where m > 1",
        lambda x: len(x) - 1,
        "count_or_index_too_low",
    ),
    "index of the maximum": ("[~, y] = max(x);", "x[m,1]", np.argmax, "zero_based_indices"),
    "mean without NaN": (
        "y = mean([1; x(~isnan(x))]);",
        "x[m,1] with nan",
        lambda x: np.append(x, 1).mean(),
        "nan_not_skipped",
    ),
    "threshold": (
        "y = sum(x >= 0.5);",
        "x[m,1] in 0..1",
        lambda x: np.sum(x > 0.5),
        "ties_and_boundaries",
    ),
    "large count": ("y = 1e7 * x;", "x in int 1..999", lambda x: 1e7 * x + 3, None),
}


@pytest.fixture
def check(function):
    def check_port(body, inputs, port):
        verdict = verify(function(body), port, inputs, cases=120, counterexamples=False)
        assert verdict.verdict == "differs"
        return verdict

    return check_port


@pytest.mark.parametrize("name", BUGS)
def test_cause_has_only_the_evidence_for_it(name, check):
    *arguments, expected_id = BUGS[name]
    verdict = check(*arguments)
    assert verdict.cause_id == expected_id, verdict.cause


def test_shift_of_unsorted_entries_gets_no_reshape_advice_and_no_clause(check):
    verdict = check("y = fftshift(x);", "x[m,1]", np.fft.ifftshift)
    assert verdict.cause == "The numbers are right, but in another order."


def test_factor_in_one_branch_is_limited_to_the_failures(check):
    verdict = check("y = abs(x);", "x in -9..20", lambda x: x)
    assert verdict.cause.startswith("On the cases that differ, the result is the negative")


def test_cause_has_to_fit_every_differing_output(write):
    reference = write("f.m", "function [a, b] = f(x)\na = x; b = x ^ 2;\nend\n")
    options = {"cases": 80, "counterexamples": False}
    assert verify(reference, lambda x: (2 * x, x**2), "x in 2..9", **options).cause_id == "doubled"
    assert verify(reference, lambda x: (2 * x, x**3), "x in 2..9", **options).cause is None


def test_repeated_case_is_one_failure(function):
    verdict = verify(function("y = 2 * x;"), lambda x: 2 * x * x, cases=[2.0] * 10)
    assert (verdict.verdict, verdict.cause) == ("differs", None)


def test_reversed_digits_get_no_clause(check):
    verdict = check(
        "y = dec2bin(x) - '0';", "x in int 1..500", lambda x: [*map(int, f"{x:b}")][::-1]
    )
    assert "--compare" not in (verdict.cause or "")


def test_missing_sum_is_no_reduction_along_columns(check):
    assert check("y = sum(x .^ 2);", "x[1,n]", np.square).cause is None


@pytest.mark.parametrize("dtype", [np.uint8, np.bool_])
def test_hypothesis_from_inputs_of_an_exact_class_is_compared_exactly(dtype):
    product = np.ones((2, 2), dtype)
    assert is_close(product, np.ones((2, 2)))
    assert not is_close(product, np.zeros((2, 2)))
