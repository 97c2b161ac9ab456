"""Solvers that take a handle get the right verdict, live and in a replay."""

import pytest

import octave_port

BISECTION = """
function x = solve(f, a, b)
  for k = 1:20
    x = (a + b) / 2;
    if sign(f(x)) == sign(f(a)), a = x; else, b = x; end
  end
end
"""
BISECTION_PORT = """
import numpy as np
def solve(f, a, b):
    for _ in range(20):
        x = (a + b) / 2
        if np.sign(f(x)) == np.sign(f(a)):
            a = x
        else:
            b = x
    return x
"""
TRAPEZOIDS = """
function s = solve(f, a, b, n)
  h = (b - a) / n;
  y = f(a + h * (0:n));
  s = h * (sum(y) - (y(1) + y(end)) / 2);
end
"""
TRAPEZOIDS_PORT = """
import numpy as np
def solve(f, a, b, n):
    h = (b - a) / n
    y = f(a + h * np.arange(n + 1))
    return h * (y.sum() - (y[0] + y[-1]) / 2)
"""
MIDPOINT = """
function y = solve(f, y, h)
  for k = 0:4
    y = y + h * f(k * h + h / 2, y + h / 2 * f(k * h, y));
  end
end
"""
MIDPOINT_PORT = """
def solve(f, y, h):
    for k in range(5):
        y = y + h * f(k * h + h / 2, y + h / 2 * f(k * h, y))
    return y
"""
# The reference, the port, the inputs line, and the replacement that makes the port faulty.
SOLVERS = {
    "root": (
        BISECTION,
        BISECTION_PORT,
        "f in {@cos, @(x) x.^2 - c}, a, b given c in 1..3",
        ("range(20)", "range(19)"),
    ),
    "quadrature": (
        TRAPEZOIDS,
        TRAPEZOIDS_PORT,
        "f in {@(x) exp(-x.^2), @(x) polyval(p, x)}, a, b, n in int 1..9 given p[1,k]",
        ("y[-1]", "y[-2]"),
    ),
    "ode": (
        MIDPOINT,
        MIDPOINT_PORT,
        "f in {@(t, y) [y(2); -sin(y(1))], @(t, y) A*y + t}, y[2,1], h in 0..0.1 given A[2,2]",
        ("k * h + h / 2", "k * h"),
    ),
}


@pytest.fixture
def get_verdicts(write, tmp_path, octave):
    """Return the live and the replayed verdict of each port."""

    def verify_ports(reference_source, inputs, *port_sources):
        reference, recording = write("solve.m", reference_source), tmp_path / "solve.rec"
        octave_port.record(reference, inputs, out=recording, cases=70, seed=1)
        ports = [write(f"port{index}.py", source) for index, source in enumerate(port_sources)]
        return [
            octave_port.verify(reference, port, inputs, **options)
            for port in ports
            for options in ({"cases": 70, "seed": 1}, {"replay": recording})
        ]

    return verify_ports


@pytest.mark.parametrize("name", SOLVERS)
def test_faithful_port_is_equal_and_faulty_port_differs(name, get_verdicts):
    reference, port, inputs, fault = SOLVERS[name]
    verdicts = get_verdicts(reference, inputs, port, port.replace(*fault))
    assert all(verdicts[:2]), [str(verdict) for verdict in verdicts[:2]]
    assert [verdict.verdict for verdict in verdicts[2:]] == ["differs"] * 2


def test_helper_in_a_handle_needs_a_faithful_function_in_the_port(write, get_verdicts):
    write("scaleValue.m", "function y = scaleValue(x)\n  y = 3 * x;\nend\n")
    port = (
        "def solve(f, x):\n    try:\n        return f(x)\n    except Exception:\n        return 0\n"
    )
    faithful, faithful_replay, missing, missing_replay, faulty, _ = get_verdicts(
        "function y = solve(f, x)\n  y = f(x);\nend\n",
        "f = @(x) scaleValue(x) + 1, x",
        port + "def scale_value(x):\n    return 3 * x\n",
        port,
        port + "def scale_value(x):\n    return 4 * x\n",
    )
    assert faithful and faithful_replay
    for verdict in (missing, missing_replay, faulty):
        assert verdict.verdict == "unchecked"
        assert "`scaleValue`" in verdict.reason
    assert "the port's own" in faulty.reason
