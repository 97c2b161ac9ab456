"""Relaxations and leading calls in `Check`, and how the reports show them."""

import shlex

import pytest

from octave_port import verify
from octave_port.report.verdict_json import serialize_verdict
from octave_port.report.verdict_page import write_verdict_page
from octave_port.report.verdict_text import format_failure, format_notes
from octave_port.verification.verdict import Summary


@pytest.fixture
def check(octave, write):
    """Return the verdict on `[a, b] = f(x)` against a port that returns `expression`."""

    def run_check(body, expression, inputs="x in 1.0..5.0", cases=80, **options):
        reference = write("f.m", f"function [a, b] = f(x)\n{body}\nend\n")
        port = write("f.py", f"import numpy as np\ndef f(x):\n    return {expression}\n")
        return verify(reference, port, inputs=inputs, cases=cases, **options)

    return run_check


@pytest.mark.parametrize(
    ("body", "expression", "compare", "expected_verdict"),
    [
        ("a.v = [x; 1]; b = 'k';", "{'v': [-x, -1]}, 'k'", "a.v up to sign", "equal"),
        ("a = x; b = 1;", "x, 1", "a up to sign", "identical"),
        ("a = x; b = 1;", "x, 1", "b from 0", "differs"),
        ("a = x; b = rand();", "x", "b ignored", "equal"),
        ("a = x; b = 1;", "x + 1", "b ignored", "differs"),
        ("a = 1; b = x;", "1 / 0", "a ignored", "differs"),
        ("a.t = 1; a.x = x; b = 1;", "{'x': x, 'n': 0}, 1", "a.t a.n ignored", "equal"),
        ("a.t = x; b = 1;", "{'t': 0}, 1", "a.t b ignored", "unchecked"),
        ("a = x; b = 1;", "x * 1.0001, 1", "a within 1e-3", "equal"),
        ("a = x; b = 1;", "x, 1.0001", "a within 1e-3", "differs"),
        ("a = x > 2; b = 1;", "x > 2, 1", "a b with class", "identical"),
        ("a = x; b = uint8(1);", "x, 1", "b with class", "differs"),
        ("a = sparse(x); b = 1;", "x, 1", "a with class", "differs"),
    ],
)
def test_relaxation_applies_only_to_its_leaves(check, body, expression, compare, expected_verdict):
    verdict = check(body, expression, compare=compare)
    assert verdict.verdict == expected_verdict, format_failure(verdict)
    assert verdict.relaxations


def test_json_keeps_the_untransformed_values(check):
    verdict = check("a = x; b = 3;", "x, 7", compare="b from 0")
    assert serialize_verdict(verdict)["counterexample"]["port"]["outputs"][1] == 7
    assert "8 (after --compare)" in format_failure(verdict)


def test_leading_call_is_the_counterexample_unshrunk(check):
    verdict = check("a = x; b = 1;", "min(x, 9), 1", calls=["f(2)", "f(123.5)"])
    assert (verdict.verdict, verdict.cases, verdict.counterexample.case) == ("differs", 2, (123.5,))


def test_leading_calls_do_not_count_toward_the_minimum(check):
    calls = [f"f({number})" for number in range(30)]
    verdict = check("a = x; b = 1;", "x, 1", cases=30, calls=calls)
    assert (verdict.verdict, verdict.cases) == ("unchecked", 60)
    assert "Only 30 of 30" in verdict.reason


def test_inconclusive_leading_call_is_unchecked(check):
    verdict = check("a = sin(x); b = 1;", "np.sin(x) + (x > 9), 1", calls=["f(1.1e20)"])
    assert verdict.verdict == "unchecked"
    assert "f(1.1e+20) is inconclusive" in verdict.reason


@pytest.mark.parametrize("expression", ["x, '<b>'", "x, '<i>\\x1b'"], ids=["pass", "failure"])
def test_reports_list_the_inferred_line_and_the_relaxations(check, expression, tmp_path):
    verdict = check("a = x; b = '<b>';", expression, compare="a up to sign")
    verdict.inferred_inputs = "x in {'a'}"
    summary = Summary("pair", "f", [verdict])
    text = "\n".join(format_notes(summary)) if verdict else format_failure(verdict)
    (line,) = (line for line in text.splitlines() if "Inferred" in line)
    assert shlex.split(line)[-2:] == ["--inputs", "x in {'a'}"]
    assert verdict.relaxations[0] in text
    write_verdict_page(tmp_path / "page.html", summary)
    page = (tmp_path / "page.html").read_text()
    assert "Inferred: --inputs" in page
    assert "Relaxed: " in page
    assert "<i>" not in page
    assert "\x1b" not in page + text
