"""The first variable that diverges, and the shared names that must not be reported."""

import json

import numpy as np
import pytest

from octave_port import record, verify
from octave_port.report.verdict_json import serialize_verdict
from octave_port.report.verdict_page import write_verdict_page
from octave_port.report.verdict_text import format_failure
from octave_port.verification.verdict import Summary

pytestmark = pytest.mark.usefixtures("octave")

OPTIONS = {"cases": 80, "counterexamples": False}
SPREAD = "mu = mean(x);\nsumSquares = sum((x - mu) .^ 2);\ny = sqrt(sumSquares) + mu;"
VECTOR = "x[m,1] in -9..9 where m > 2"


@pytest.fixture
def check(write):
    """Check the bodies of `y = f(x)`, each of which starts on line 2 of its file."""

    def check_port(body, port_body, inputs=VECTOR):
        reference = write("f.m", f"function y = f(x)\n{body}\nend\n")
        indented = port_body.replace("\n", "\n    ")
        port = write("port.py", f"def f(x):\n    {indented}\nimport numpy as np\n")
        verdict = verify(reference, port, inputs, **OPTIONS)
        assert verdict.verdict == "differs"
        return verdict

    return check_port


def locate(verdict):
    divergence = verdict.divergence
    return divergence and (
        divergence.variable,
        divergence.reference.site.line,
        divergence.port.site.line,
    )


# The reference, the port, and the variable with its line in each.
BUGS = {
    "loop with a 0-based counter": (
        "k = 1; y = 0;\nwhile k <= numel(x)\nterm = k * x(k);\ny += term;\nk++;\nend",
        "k = y = 0\nwhile k < len(x):\n    term = k * x[k, 0]\n    y += term\n    k += 1\nreturn y",
        ("term", 4, 4),
    ),
    "another role": (
        "d = sum(x .^ 2);\nscale = sqrt(d) + 1;\ny = x / scale;",
        "d = np.linalg.norm(x)\nscale = d + 2\nreturn x / scale",
        ("scale", 3, 3),
    ),
    "transposed temporary": (
        "A = [x, 2 * x];\nw = sum(A(:));\ny = w * x;",
        "A = np.vstack([x.T, 2 * x.T])\nw = A.max()\nreturn w * x",
        ("w", 3, 3),
    ),
    "vectorised loop": (
        "t = zeros(size(x));\nfor i = 1:numel(x)\nt(i) = x(i) ^ 2;\nend\ny = sum(t) + 1;",
        "t = x.ravel() ** 3\nreturn t.sum() + 1",
        ("t", 4, 2),
    ),
    "preallocated with other values": (
        "t = zeros(size(x));\nfor i = 1:numel(x)\nt(i) = x(i) ^ 2;\nend\ny = sum(t) * 3;",
        "t = np.full(len(x), 7.0)\nfor i in range(len(x)):\n    t[i] = x[i, 0] ** 2\n"
        "y = t.sum() + 3\nreturn y",
        ("y", 6, 5),
    ),
    "first of several steps": (
        "y = 0;\ny = sum(x .^ 2);\ny = y + x(1);",
        "y = np.sum(abs(x))\ny = y + x[0]\nreturn y",
        ("y", 3, 2),
    ),
    "0-based index": (
        "[~, i] = max(x);\ny = 3 * x(i);",
        "i = np.argmin(x)\nreturn 3 * x[i]",
        ("i", 2, 2),
    ),
    "one mistake in two variables": (
        "a = x(1) / 3;\nb = x(2) / 3;\ny = a * b + a + 2 * b;",
        "a = x[0] / 2\nb = x[1] / 2\ny = a * b + a + 2 * b\nreturn y",
        (("a", 2, 2), ("b", 3, 3)),
    ),
    "only other roles": (
        "s = sum(x);\ny = s / numel(x);",
        "s = np.mean(x)\nreturn s + 1",
        None,
    ),
    "only rounding": (
        "s = sum(x / 3);\ny = s + 1;",
        "s = np.sum(x) / 3\nreturn s + 2",
        None,
    ),
    "port raises": ("s = sum(x);\ny = s;", "s = x.max()\nreturn s.missing", None),
    "substitution that never ends a loop": (
        "step = 1; y = 0;\nwhile y < 3\ny = y + step;\nend\ny = y + sum(x);",
        "step = 0\nreturn step + x.sum()",
        None,
    ),
}


@pytest.mark.parametrize("name", BUGS)
def test_divergence_is_where_the_mistake_is(name, check):
    body, port_body, expected = BUGS[name]
    alternatives = expected if expected and isinstance(expected[0], tuple) else [expected]
    assert locate(check(body, port_body)) in alternatives


def test_reports_have_both_lines_and_values(check, tmp_path):
    port_body = "mu = x.mean()\nsum_squares = np.sum(x**2)\nreturn sum_squares**0.5 + mu"
    verdict = check(SPREAD, port_body)
    x = verdict.counterexample.case[0]
    divergence = json.loads(json.dumps(serialize_verdict(verdict)))["divergence"]
    reference, port = divergence["reference"], divergence["port"]
    assert (divergence["variable"], port["variable"]) == ("sumSquares", "sum_squares")
    assert [(side["file"], side["line"]) for side in (reference, port)] == [
        ("f.m", 3),
        ("port.py", 3),
    ]
    assert np.allclose(reference["value"], np.sum((x - x.mean()) ** 2))
    assert np.allclose(port["value"], np.sum(x**2))
    write_verdict_page(tmp_path / "page.html", Summary("pair", "f", [verdict]))
    for report in (format_failure(verdict), (tmp_path / "page.html").read_text()):
        assert "First divergence:" in report
        assert "at f.m:3, but" in report
        assert "at port.py:3, where it is sum_squares." in report


def test_text_variable_diverges(check):
    verdict = check("s = lower(x);\ny = [s, '!'];", "s = x.upper()\nreturn s + '!'", "x in text")
    assert locate(verdict) == ("s", 2, 2)
    assert "First divergence: s is " in format_failure(verdict)


def compute_spread(x):
    mu = np.median(x)
    return np.linalg.norm(x - mu) + mu


def test_callable_is_traced_live_but_not_in_a_replay(function, tmp_path):
    reference = function(SPREAD)
    divergence = verify(reference, lambda x: compute_spread(x), VECTOR, **OPTIONS).divergence
    assert (divergence.variable, divergence.port.site.file) == ("mu", "test_search.py")
    assert divergence.port.site.line == compute_spread.__code__.co_firstlineno + 1
    record(reference, VECTOR, out=tmp_path / "f.npz", cases=60)
    replayed = verify(None, compute_spread, replay=tmp_path / "f.npz", counterexamples=False)
    assert (replayed.verdict, replayed.divergence) == ("differs", None)


def test_second_m_file_is_traced_into_its_helper(write):
    reference = write("f.m", f"function y = f(x)\n{SPREAD}\nend\n")
    write("centre.m", "function mu = centre(x)\n\nmu = median(x);\nend\n")
    port = write("g.m", "function y = g(x)\ny = norm(x - centre(x)) + centre(x);\nend\n")
    verdict = verify(reference, port, VECTOR, **OPTIONS)
    assert (locate(verdict), verdict.divergence.port.site.file) == (("mu", 2, 3), "centre.m")


def test_trace_past_its_limit_leaves_the_verdict(check):
    body = "y = 0;\nfor i = 1:1500\ny = y + x;\nend"
    port_body = "y = 0\nfor i in range(1499):\n    y = y + x\nreturn y"
    assert check(body, port_body, "x in 1..2").divergence is None
