"""Every value type and pair key, through a project: live, recorded, replayed and under pytest."""

import os
import subprocess
import sys
from dataclasses import dataclass, field

import pytest
import tomli_w

from octave_port.project.config import load_project

CASE_COUNT = 80


@dataclass(frozen=True)
class Example:
    name: str
    reference: str
    # The body of the Python module, with `{}` where `faithful` or `faulty` goes.
    port: str
    faithful: str
    faulty: str
    keys: dict = field(default_factory=dict)
    helpers: dict = field(default_factory=dict)


EXAMPLES = [
    Example(
        "nested",
        "function out = nested(x)\nout.name = 'fit'; out.weights = {x, 1e-9 * [x, 2 * x]};",
        "def nested(x): return dict(name='fit', weights=[x, 1e-9 * np.hstack([x, {} * x])])",
        "2",
        "2.001",
        {"inputs": "x[m,1]"},
    ),
    Example(
        "shout",
        "function t = shout(s)\nt = [upper(s), '!'];",
        "def shout(s): return s.{}() + '!'",
        "upper",
        "title",
        {"inputs": "s in text"},
    ),
    Example(
        "brighten",
        "function J = brighten(I)\nJ = I + 40;",
        "def brighten(I): return {}",
        "np.minimum(I.astype(int) + 40, 255).astype(I.dtype)",
        "I + np.uint8(40)",
        {"inputs": "I[m,n] in uint8", "compare": "J with class"},
    ),
    Example(
        "trapezoid",
        "function s = trapezoid(f, a, b)\ns = (b - a) * (f(a) + f(b)) / 2;",
        "def trapezoid(f, a, b): return (b - a) * (f(a) + f({})) / 2",
        "b",
        "a",
        {"inputs": "f in {@cos, @(x) x.^2 - c}, a, b given c in 1..3"},
    ),
    Example(
        "amplify",
        "function y = amplify(x, options, gain)\nif nargin < 3, gain = 2; end\n"
        "y = gain * x + options.offset;",
        "def amplify(x, options, gain={}): return gain * x + options['offset']",
        "2",
        "1",
        {"inputs": "x, options = struct('offset', c), gain? in 0..5 given c"},
    ),
    Example(
        "line",
        "function g = line(a, b)\ng = @(x) a * x + b;",
        "def line(a, b): return lambda x: a * x {} b",
        "+",
        "-",
        {"inputs": "a, b"},
    ),
    Example(
        "pick",
        "function [value, k] = pick(x, j)\nvalue = x(j); [~, k] = max(x);",
        "def pick(x, j): return x[j], x.{}()",
        "argmax",
        "argmin",
        {"inputs": "x[m,1] with distinct, j in int 1..m", "compare": "j k from 0"},
    ),
    Example(
        "leap",
        "function t = leap(y)\nt = mod(y, 4) == 0 && (mod(y, 100) ~= 0 || mod(y, 400) == 0);",
        "def leap(y): return y % 4 == 0 and {}",
        "(y % 100 != 0 or y % 400 == 0)",
        "True",
        {"inputs": "y in int 1901..2099", "calls": ["leap(2000)", "leap(1900)"]},
    ),
    Example(
        "only_calls",
        "function n = only_calls(varargin)\nn = nargin;",
        "def only_calls(*values): return {}",
        "len(values)",
        "max(len(values), 1)",
        {"calls": ["only_calls('a', {1, 2})", "only_calls()"]},
    ),
    Example(
        "bounds",
        "function varargout = bounds(x)\nvarargout = {x - 1, x + 1};",
        "def bounds(x): return x - 1, x + {}",
        "1",
        "2",
        {"inputs": "x"},
    ),
    Example(
        "shifted",
        "function y = shifted(x)\ny = scale(x) + 1;",
        "def shifted(x): return {} * x + 1",
        "2",
        "3",
        {"inputs": "x[m,1]", "path": "util"},
        {"util/scale.m": "function y = scale(x)\ny = 2 * x;"},
    ),
    Example(
        "residual",
        "function r = residual(X, w, y)\nr = X * w - y;",
        "def residual(X, w, y): return X @ w {} y",
        "-",
        "+",
    ),
]
each_example = pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)


def write_project(directory, examples, port_name):
    """Write `examples`, and return the path of a project that pairs them with `port_name`."""
    pairs = []
    for example in examples:
        port = f"{example.name}_{port_name}.py"
        body = example.port.format(getattr(example, port_name))
        files = {f"{example.name}.m": example.reference, port: f"import numpy as np\n{body}"}
        for name, text in (files | example.helpers).items():
            (directory / name).parent.mkdir(exist_ok=True)
            (directory / name).write_text(f"{text}\n")
        pairs.append({"reference": f"{example.name}.m", "port": port, **example.keys})
    path = directory / "octave-port.toml"
    path.write_text(tomli_w.dumps({"cases": CASE_COUNT, "pair": pairs}))
    return path


def verify_example(directory, example, port_name, *, replay):
    project = load_project(write_project(directory, [example], port_name))
    return project.verify_pair(project.pairs[0], replay=replay, counterexamples=False)


@pytest.fixture(scope="module")
def recorded_directory(tmp_path_factory, octave):
    directory = tmp_path_factory.mktemp("project")
    project = load_project(write_project(directory, EXAMPLES, "faithful"))
    for pair in project.pairs:
        project.record_pair(pair, lambda done, total: None)
    return directory


@each_example
def test_live_check_passes_faithful_port_and_fails_faulty_one(example, tmp_path, octave):
    verdict = verify_example(tmp_path, example, "faithful", replay=False)
    assert verdict.passed, verdict
    assert (verdict.inferred_inputs is None) == bool(example.keys)
    assert verify_example(tmp_path, example, "faulty", replay=False).verdict == "differs"


def test_replay_without_octave_gives_the_live_verdicts(recorded_directory, monkeypatch):
    monkeypatch.setenv("OCTAVE_EXECUTABLE", "no-such-octave")
    for example in EXAMPLES:
        verdict = verify_example(recorded_directory, example, "faithful", replay=True)
        assert verdict.passed, verdict
        assert (verdict.inferred_inputs is None) == bool(example.keys)
        verdict = verify_example(recorded_directory, example, "faulty", replay=True)
        assert verdict.verdict == "differs", verdict


def test_plugin_reports_path_and_inferred_line(recorded_directory):
    write_project(recorded_directory, [EXAMPLES[0], EXAMPLES[-1]], "faulty")
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:xdist", "--octave-replay"],
        cwd=recorded_directory,
        env={**os.environ, "OCTAVE_EXECUTABLE": "no-such-octave"},
        capture_output=True,
        text=True,
    )
    assert "2 failed" in result.stdout
    assert "out.weights{2}" in result.stdout
    assert "--inputs 'X[m,n], w[n," in result.stdout
