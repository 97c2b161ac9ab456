"""Shrinking keeps what a spec declares, and reaches small readable cases."""

from types import SimpleNamespace

import numpy as np
import pytest

from octave_port.generation.generator import generate_samples
from octave_port.generation.shrinker import measure_complexity, shrink_failure
from octave_port.spec.model import Sample
from octave_port.spec.parser import parse_input_spec
from octave_port.values.model import CellArray, CharArray, FunctionHandle, Opaque


def shrink_sample(line, has_failed):
    """Return the result of shrinking the most complex generated sample that has failed."""
    spec = parse_input_spec(line)
    failures = filter(has_failed, generate_samples(spec, 200, 0))
    start = max(failures, key=lambda sample: measure_complexity(sample.case))

    def find_first_failure(samples):
        return next((SimpleNamespace(sample=s) for s in samples if has_failed(s)), None)

    return shrink_failure(SimpleNamespace(sample=start), spec, find_first_failure).sample


@pytest.mark.parametrize(
    ("has_failed", "expected"),
    [
        (lambda text: True, ""),
        (lambda text: len(text) > 2, "aaa"),
        (lambda text: text != text.lower(), "A"),
        (lambda text: "  " in text.strip(), "a  a"),
    ],
)
def test_text_becomes_short_and_then_simple(has_failed, expected):
    assert shrink_sample("s in text", lambda s: has_failed(s.case[0].text)).case[0].text == expected


def test_equal_texts_shrink_together():
    sample = shrink_sample("s in text, t in text", lambda s: s.case[0].text == s.case[1].text != "")
    assert [argument.text for argument in sample.case] == ["a", "a"]


def test_text_of_declared_length_shrinks_with_its_size():
    sample = shrink_sample("s[1,n] in text, x[n,1]", lambda s: s.sizes["n"] > 1)
    assert (sample.case[0].text, sample.case[1].tolist()) == ("aa", [[0], [0]])


def test_choices_optional_arguments_and_given_values_shrink():
    sample = shrink_sample(
        "f in {@cos, @(x) x - c, @(x) W * x}, gain? in 0..5 given c, W[k,k]",
        lambda s: s.variables["f"] > 0 and s.variables["c"] > 0.7,
    )
    assert sample.case == (Opaque("expression"),)
    assert [np.ravel(sample.variables[name]).tolist() for name in "fcW"] == [[1], [1], [0]]


@pytest.mark.parametrize(
    ("line", "has_failed", "expected"),
    [
        ("A[n,n] with spd", lambda a: np.triu(a, 1).any(), [[2, 1], [1, 1]]),
        ("R[2,2] with rotation", lambda a: True, np.eye(2)),
        ("R[2,2] with rotation", lambda a: abs(a).min() > 0.1, [[0.6, -0.8], [0.8, 0.6]]),
        ("Q[n,n] with orthogonal", lambda a: np.linalg.det(a) < 0, [[-1]]),
        ("A[n,n] with nonsingular", lambda a: a[0, 0] == 0, [[0, 1], [1, 0]]),
        ("x[1,n] in 0..9 with sorted distinct", lambda a: a.size > 2, [[0, 1, 2]]),
        ("x[n,1] in complex", lambda a: a.imag.max() > 0, [[1j]]),
        ("x[n,1] in uint8", lambda a: a.max() == 255, np.uint8([[255]])),
        ("x[n,1] in int64", lambda a: a.max() == 2**63 - 1, np.int64([[2**63 - 1]])),
        ("x in single 0.1..0.1", lambda a: True, np.float32(0.1)),
    ],
)
def test_arrays_become_readable(line, has_failed, expected):
    (actual,) = shrink_sample(line, lambda sample: has_failed(sample.case[0])).case
    assert np.array_equal(actual, expected)
    assert actual.dtype == getattr(expected, "dtype", actual.dtype)


def test_sample_without_its_variables_is_not_shrunk():
    failure = SimpleNamespace(sample=Sample((3.5,), {}))
    assert shrink_failure(failure, parse_input_spec("x, y?"), pytest.fail) is failure


def test_complexity_counts_nested_values():
    handle = FunctionHandle("@(x) x + c", {"c": np.array(2.5)})
    cell = CellArray((1, 3), (handle, CharArray.from_text("ab"), Opaque("object")))
    assert measure_complexity(()) == (0, 0, 0)
    assert measure_complexity((cell, 3j)) == (5, 7, 6.5)
