"""`init` and `translate` on a directory that has scripts."""

import tomllib

import pytest

from octave_port.generation.captured import discovery

pytestmark = pytest.mark.usefixtures("octave")

# No guess finds a valid `code`.
DECODE = """
function y = decode(x, code)
  assert(abs(code * code - 49e6) < 15e5);
  y = x * code;
end
"""


def test_init_names_only_the_scripts_that_passed_and_runs_each_once(
    write, command, tmp_path, monkeypatch
):
    write("octave/decode.m", DECODE)
    write("octave/show.m", "function show(x)\nprintf('%g\\n', x);\nend\n")
    write("octave/lesson.m", "y = decode([1.5 2], 7000.5);\nshow(y(1))")
    write("octave/broken.m", "decode(1, 7000); error('unfinished');")
    write("octave/careless.m", "decode(1, 7000); system('true');")
    write("octave/submitWork.m", "decode(1, 7000);")
    write("python/decode.py", "def decode(x, code):\n    return x * code\n")
    write("python/show.py", "def show(x):\n    print(f'{x:g}')\n")
    write("python/lesson.ipynb", '{"cells": []}')
    write("python/submitWork.py", "")
    script_names, capture_calls = [], discovery.capture_calls

    def log_run(script, *arguments):
        script_names.append(script.name)
        return capture_calls(script, *arguments)

    monkeypatch.setattr(discovery, "capture_calls", log_run)
    code, out, _ = command("init", "octave", "python")
    assert (code, sorted(script_names)) == (0, ["broken", "lesson"])
    assert "Skipped octave/careless.m when capturing calls: it calls `system`" in out
    assert "submitWork.m: not paired" in out
    decode, lesson, show = tomllib.loads((tmp_path / "octave-port.toml").read_text())["pair"]
    assert lesson == {"reference": "octave/lesson.m", "port": "python/lesson.ipynb"}
    assert decode["calls_from"] == show["calls_from"] == ["octave/lesson.m"]
    code, out, _ = command("verify", "decode", "--cases", "60")
    assert code == 0
    assert "from lesson.m line 1" in out


def test_translate_infers_inputs_from_captured_calls(write, command):
    body = "y = X(:, 1:end - 1) * reshape(w, columns(X) - 1, 12);"
    write("course/project.m", f"function y = project(X, w)\n{body}\nend\n")
    write("course/lesson.m", "project(rand(4, 6), rand(60, 1))")
    write("course/careless.m", "project(1, 2); urlread('');")
    _, out, _ = command("translate", "course/project.m", "--out", "out", "--cases", "60")
    assert "Skipped careless.m when capturing calls: it calls `urlread`" in out
    assert "verified" in out
    assert "w[60,1]" in out


def test_scalar_call_does_not_narrow_the_line_of_an_elementwise_function(write, command):
    write("octave/sigmoid.m", "function g = sigmoid(z)\ng = 1 ./ (1 + exp(-z));\nend\n")
    write("octave/lesson.m", "sigmoid(0.5)")
    write("python/sigmoid.py", "")
    assert "inputs: z[m,n]\n  calls_from: octave/lesson.m" in command("init", "octave", "python")[1]
