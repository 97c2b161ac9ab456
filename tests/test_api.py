import numpy as np
import pytest
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from octave_port import OctavePortError, assert_matches, record, verify

MATRICES = arrays(float, (3, 2), elements=st.floats(-100, 100))


@pytest.mark.parametrize("inputs", [MATRICES, [MATRICES], {"x": MATRICES}, st.tuples(MATRICES)])
def test_verify_accepts_hypothesis_strategies(function, inputs):
    path = function("y = sum(x);")
    assert verify(path, lambda x: x[::-1].sum(axis=0), inputs, cases=80).passed
    assert verify(path, lambda x: x.mean(axis=0), inputs, cases=80).verdict == "differs"


def test_every_fixed_case_has_to_pass(function):
    path = function("y = round(x);")
    assert verify(path, np.round, cases=[1.2, 3.5]).verdict == "identical"
    assert verify(path, np.round, cases=[1.2, 2.5]).verdict == "differs"


def test_tie_among_inexact_inputs_differs(function):
    for case in (np.array([[2.5, 0.1]]), 10000.5):
        verdict = verify(function("y = round(x);"), np.round, cases=[case])
        assert verdict.verdict == "differs"
        assert "even" in verdict.cause


def test_reordered_long_sum_is_equal(function):
    assert verify(function("y = sum(x);"), np.sum, cases=[np.full(100_000, 0.1)]).verdict == "equal"


def test_inconclusive_fixed_case_is_unchecked(function):
    singular = [[0.1, 0.2], [0.3, 0.6000000000000001]]
    verdict = verify(function("y = inv(x);"), np.zeros_like, cases=[(singular,)])
    assert (verdict.verdict, verdict.inconclusive) == ("unchecked", 1)


def test_assert_matches_fails_on_differs_and_on_unchecked(function):
    path = function("y = 2 * x;")
    assert assert_matches(path, lambda x: x + x, "x").verdict == "identical"
    with pytest.raises(AssertionError, match="x = 1"):
        assert_matches(path, lambda x: x, "x")
    with pytest.raises(AssertionError, match="not checked"):
        assert_matches(path, lambda x: x + x, "x", cases=10)


@pytest.mark.parametrize(
    ("body", "port", "verdict"),
    [
        ("y = x > 0;", lambda x: int(x > 0), "identical"),
        (
            "y = int8(x);",
            lambda x: np.clip(np.trunc(x + np.sign(x) / 2), -128, 127) + 0,
            "identical",
        ),
        ("y = int64(2^52) + 1;", lambda x: 2**52, "differs"),
        ("y = x + 2i;", lambda x: x + 2j, "identical"),
        ("y = x + 2i;", lambda x: x, "differs"),
        ("y = sparse([x, 1]);", lambda x: (x + 0, 1), "identical"),
        ("y = x * ones(2, 1, 3);", lambda x: np.full((2, 1, 3), x), "identical"),
        ("y = {x};", lambda x: [x], "identical"),
        ("y = struct('a', x);", lambda x: {"a": x}, "identical"),
        ("y = 'a';", lambda x: 97, "differs"),
        ("y = x;", str, "differs"),
        ("y = x;", lambda x: None, "unchecked"),
        ("y = x;", lambda x: np.ma.array([x], mask=True), "unchecked"),
        ("y = NaN;", lambda x: np.nan, "unchecked"),
        ("y = [];", lambda x: [], "unchecked"),
        ("y = rand();", lambda x: 0.5, "differs"),
        ("y = x + rand();", lambda x: x + 1000, "differs"),
        ("rand('seed', 1); y = x + (rand() > 1);", lambda x: x + 0, "identical"),
        ("y = 2^70;", lambda x: 2**70, "identical"),
        ("y = x; if x > 2, y = load('no/such.txt'); end", lambda x: x, "unchecked"),
        ("y = x; assert(x < 1);", lambda x: x if x < 1 else eval("typo"), "differs"),
        ("y = x; assert(x < 1);", lambda x: x, "differs"),
        ("y = x; assert(x < 1);", lambda x: x if x < 1 else int("no"), "identical"),
    ],
)
def test_output_types(function, body, port, verdict):
    actual = verify(function(body), port, "x", cases=120, counterexamples=False)
    assert actual.verdict == verdict


def test_note_names_omitted_arguments(write, octave):
    path = write("g.m", "function y = g(x, scale)\ny = x;\nif nargin > 1, y = x * scale; end")
    assert verify(path, lambda x: x, "x").notes == ["Not checked: calls that pass scale."]


def test_notes_report_shared_errors_and_constant_output(function):
    (note,) = verify(function("y = x; assert(x < 1);"), lambda x: x / (x < 1), "x").notes
    assert "both sides raised an error" in note
    (note,) = verify(function("y = floor(abs(x) / 1e99);"), lambda x: 0, "x").notes
    assert "same output" in note


def test_wrong_small_entry_differs_in_fixed_case_and_replay(function, tmp_path):
    path = function("y = [1e20 * x, x / 3];")

    def port(x):
        return 1e20 * x, x / 4

    with pytest.raises(AssertionError, match=r"y +\[1e\+20, 0.333333\] +\[1e\+20, 0.25\]"):
        assert_matches(path, port, cases=[(1.0,)])
    record(path, "x", cases=100, out=tmp_path / "r")
    assert verify(None, port, replay=tmp_path / "r").verdict == "differs"


@pytest.mark.parametrize(
    ("inputs", "options", "message"),
    [
        ("x, z", {}, "takes 1"),
        ("x", {"cases": 10**7}, "limit"),
        ("x", {"cases": [1.0]}, "not both"),
        (None, {"cases": []}, "at least one"),
        (None, {"cases": [abs]}, "calls="),
        ("x", {"vectors": "1d"}, "flat"),
        ("x", {"seed": -1}, "seed"),
        ("x", {"timeout": 0}, "timeout"),
        (None, {"cases": [1.0], "replay": "r"}, "that were recorded"),
    ],
)
def test_invalid_arguments_raise_package_error(function, inputs, options, message):
    with pytest.raises(OctavePortError, match=message):
        verify(function("y = x;"), abs, inputs, **options)
