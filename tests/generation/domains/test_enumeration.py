"""A small finite domain is enumerated, and any other gives distinct cases."""

import math

import numpy as np
import pytest

from octave_port.generation.case_sources import create_case_source
from octave_port.generation.domains.bounds import compute_intervals
from octave_port.generation.domains.enumeration import enumerate_samples
from octave_port.spec.parser import parse_input_spec
from octave_port.syntax.functions import OctaveFunction

FUNCTION = OctaveFunction.from_files("f", {"f.m": b"function y = f(varargin)\ny = 1;\nend\n"})


def count_distinct(samples):
    return len({str([np.asarray(value).tolist() for value in sample.case]) for sample in samples})


@pytest.mark.parametrize(
    ("line", "expected_count"),
    [
        ("k in int -2..2", 5),
        ("k in int 1..3, flag in bool", 6),
        ("a in int 1..4, b in int 1..4 where a < b", 6),
        ("k in int 1..inf where k < 10", 9),
        ("a in int 0..inf, b in int 0..inf where a + b <= 3", 10),
        ("x[n,1] in bool where n <= 3", 2 + 4 + 8),
        ("p[1,3] in int 1..3 with distinct", 6),
        ("n in int 1..4, k in int 1..n", 10),
        ("A[2,2] in int 0..1 with symmetric", 8),
        ("A[m,n] in bool where m * n <= 3", 2 + 2 * 4 + 2 * 8),
        ("x[n,1] in bool with empty where n <= 2", 1 + 2 + 4),
        ("x in 2..2, k in int 1..2", 2),
        ("a in int 1..2, b? in int 1..3", 2 + 6),
    ],
)
def test_small_domain_gives_every_case_once(line, expected_count):
    source = create_case_source(FUNCTION, line, 500, 0)
    samples = list(source.samples)
    assert source.is_exhaustive
    assert len(samples) == count_distinct(samples) == expected_count


@pytest.mark.parametrize(
    "line",
    ["x in 0..1", "k in int 0..inf", "k in int 1..9999", "x[n,1] in bool", "x[40,40] in bool"],
)
def test_large_or_infinite_domain_is_not_enumerated(line):
    assert enumerate_samples(parse_input_spec(line), 2500) == []


@pytest.mark.parametrize("line", ["x", "k in int -5000..5000", "x[n,1] in int 0..2"])
def test_random_cases_are_distinct_and_as_many_as_requested(line):
    samples = list(create_case_source(FUNCTION, line, 300, 0).samples)
    assert len(samples) == count_distinct(samples) == 300


def test_choices_are_enumerated_unless_an_expression_is_random(octave):
    source = create_case_source(FUNCTION, "k in int 1..3, mode in {'a', 'b'}", 80, 0)
    assert source.is_exhaustive and len(list(source.samples)) == 6
    source = create_case_source(FUNCTION, "A = rand(2)", 80, 0)
    assert not source.is_exhaustive and count_distinct(source.samples) == 80


def test_sizes_vary_more_when_nothing_else_does():
    assert count_distinct(create_case_source(FUNCTION, "x[n,1] in 1..1", 500, 0).samples) >= 50


def test_intervals_follow_chains_of_constraints():
    intervals = compute_intervals(
        parse_input_spec("X[m,n], Y[k,j] where m <= n, 2*n <= k, k <= 100")
    )
    assert [intervals[name][1] for name in "mnkj"] == [50, 50, 100, math.inf]
