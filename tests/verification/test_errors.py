"""When an error on one side agrees with the other, and how such cases are reported."""

import numpy as np
import pytest

from octave_port import verify

REJECTS_NEGATIVE = "if x < 0, error('x is negative'); end; y = x;"


def verify_on_negative_input(reference, statement, write):
    source = f"import math\nimport numpy as np\ndef f(x):\n    if x < 0:\n        {statement}\n"
    port = write("f.py", f"{source}    return x\n    local = 0")
    return verify(reference, port, cases=[1.0, -1.5]).verdict


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("np.abz(x)", "differs"),
        ("x.reshape(1)", "differs"),
        ("np.sum(x, dim=0)", "differs"),
        ("f(x, 2)", "differs"),
        ("x(1)", "differs"),
        ("raise ValueError('negative: ' + x)", "differs"),
        ("print(local)", "differs"),
        ("f(x - 1)", "differs"),
        ("raise NotImplementedError", "differs"),
        ("raise TypeError('x is negative')", "identical"),
        ("raise TypeError('f() takes a positive number')", "identical"),
        ("raise ValueError('x is negative')", "identical"),
        ("assert False", "identical"),
        ("math.sqrt(x)", "identical"),
        ("range(x)", "identical"),
    ],
)
def test_only_a_rejection_agrees_with_deliberate_error(statement, expected, function, write):
    assert verify_on_negative_input(function(REJECTS_NEGATIVE), statement, write) == expected


@pytest.mark.parametrize(
    ("body", "statement"),
    [
        ("if x > 0, y = x; end", "print(local)"),
        ("y = x; if x < 0, y = f(x - 1); end", "f(x - 1)"),
        ("y = x; if x < 0, y = x(2); end", "x[1]"),
    ],
)
def test_port_agrees_with_reference_that_has_same_defect(body, statement, function, write):
    assert verify_on_negative_input(function(body), statement, write) == "identical"


@pytest.mark.parametrize("statement", ["abz(x)", "f(x, 2)"])
def test_defect_in_octave_port_differs(statement, function):
    port = function(f"y = x; if x < 0, {statement}; end", "port/f.m")
    assert verify(function(REJECTS_NEGATIVE), port, cases=[1.0, -1.5]).verdict == "differs"


def test_headline_counts_only_compared_cases(function, write, command):
    function(REJECTS_NEGATIVE)
    write("f.py", "def f(x):\n    assert x >= 0\n    return x")
    arguments = ["verify", "f.m", "f.py", "--inputs", "x", "--cases", 200]
    (entry,) = command(*arguments, "--json")[1]["functions"]
    assert entry["errors"] > 0
    assert entry["compared"] == entry["cases"] - entry["errors"]
    (row,) = (line for line in command(*arguments)[1].splitlines() if line.startswith("f  "))
    assert row.split()[1:3] == [str(entry["compared"])] * 2

    write("f.py", "def f(x):\n    assert x >= 0\n    return x + 1")
    assert f" of {entry['compared']} cases." in command(*arguments)[1]


def test_inconclusive_port_error_is_not_reported_as_rounding(function):
    path = function("y = x \\ ones(rows(x), 1);")

    def port(x):
        return np.linalg.solve(x, np.ones(len(x)))

    verdict = verify(path, port, cases=[np.eye(2), np.ones((2, 2))])
    assert (verdict.verdict, verdict.compared) == ("unchecked", 1)
    assert "only the port raised" in verdict.reason
    assert "LinAlgError" in verdict.reason
    assert "rounding" not in verdict.reason


def test_defect_is_not_excused_at_a_discontinuity(function):
    path = function("y = find(x >= 0.3);")

    def port(x):
        return x.nonzero() if x == 0.3 else np.flatnonzero(x > 0.3) + 1

    assert verify(path, port, cases=[0.3, 1.0]).verdict == "differs"
