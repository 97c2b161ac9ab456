"""The check of a script through each interface: Python, the command line, a project and pytest."""

import json
import os
import subprocess
import sys
import sysconfig

import pytest

from octave_port import record, verify
from octave_port.cli.main import main
from octave_port.errors import InputError

pytestmark = pytest.mark.usefixtures("octave")

LESSON = """clear all; close all
rate = input('Rate? ');
t = 0:0.5:3;
y = exp(-rate * t) + 0.01 * randn(1, 7);
fprintf('Last: %.4f\\n', y(end));
semilogy(t, abs(y));
csvwrite('y.csv', y);
"""
PORT = """import matplotlib.pyplot as plt
import numpy as np
rate = float(input())
t = np.linspace(0, 3, 7)
y = np.exp(-rate * t) + 0.01 * np.random.randn(7)
print("The last value is", y[-1])
plt.semilogy(t, abs(y))
np.savetxt("y.csv", [y], delimiter=",")
"""
INTERLEAVED_DRAWS = "for k = 1:5, x(k) = rand; y(k) = rand; end\ndisp(sum(x))"
VECTORIZED_DRAWS = "import numpy as np\nprint(np.random.rand(5).sum())\nnp.random.rand(5)"
# The replacement, and the kind and both lines of the first divergence.
BUGS = {
    "variable": (("0.01 *", "0.02 *"), "variable", 4, 5),
    "printed": (("y[-1]", "y[-2]"), "printed", 5, 6),
    "figure": (("abs(y)", "y**2"), "figure", 6, 7),
    "file": (("[y]", "[-y]"), "file", 7, 8),
    "error": (("plt.semilogy", "plt.semilog"), "error", None, 7),
}


@pytest.fixture
def lesson(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("answers.txt", "0.7\n")
    write("port.py", PORT)
    return write("lesson.m", LESSON)


def test_replay_finds_each_kind_of_bug_at_its_lines(lesson, write):
    record(lesson, out="lesson.rec", stdin="answers.txt")
    verdict = verify(None, "port.py", replay="lesson.rec")
    assert verdict.verdict == "equal"
    assert verdict.effects.compared_counts == {"printed": 1, "figure": 1, "file": 1, "variable": 3}
    for replacement, *expected in BUGS.values():
        verdict = verify(lesson, write("bug.py", PORT.replace(*replacement)), replay="lesson.rec")
        first = verdict.effects.differences[0]
        line = first.reference_location and first.reference_location.line
        assert [verdict.verdict, first.kind, line, first.port_location.line] == [
            "differs",
            *expected,
        ]
    assert not lesson.with_name("y.csv").exists()


@pytest.mark.parametrize(
    ("name", "text"), [("lesson.m", f"{LESSON}z = 1\n"), ("answers.txt", "0.8\n")]
)
def test_recording_is_stale_after_a_change(lesson, write, name, text):
    record(lesson, out="lesson.rec", stdin="answers.txt")
    write(name, text)
    verdict = verify(lesson, "port.py", replay="lesson.rec", stdin="answers.txt")
    assert verdict.verdict == "unchecked"
    assert "is stale" in verdict.reason


def test_command_reports_the_first_divergence_as_json_and_on_a_page(lesson, write, capsys):
    write("port.py", PORT.replace("The last", "<b>The</b> last").replace("y[-1]", "y[-2]"))
    argv = ["verify", "lesson.m", "port.py", "--stdin", "answers.txt", "--html", "page.html"]
    assert main([*argv, "--json"]) == 1
    (entry,) = json.loads(capsys.readouterr().out)["functions"]
    assert [entry["divergence"][side]["line"] for side in ("reference", "port")] == [5, 6]
    assert entry["effects"]["differences"][0]["kind"] == "printed"
    assert entry["command"].endswith("--stdin answers.txt")
    page = lesson.with_name("page.html").read_text()
    assert page.count('<img src="data:image/png') == 2
    assert "<mark>&lt;b&gt;The&lt;/b&gt; last" in page


def test_project_pair_is_recorded_and_replayed_by_pytest(lesson, write):
    cell = {"cell_type": "code", "source": f"%matplotlib inline\n{PORT}"}
    write("port.ipynb", json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4}))
    pair = '[[pair]]\nreference = "lesson.m"\nport = "port.ipynb"\nstdin = "answers.txt"\n'
    write("octave-port.toml", pair)
    assert main(["record"]) == 0
    argv = [sys.executable, "-m", "pytest", "-q", "--octave-replay"]
    assert "1 passed" in subprocess.run(argv, capture_output=True, text=True, check=False).stdout


@pytest.mark.parametrize(
    ("script", "port", "reason"),
    [
        ("x = 1; disp('Done')", "y = 1; print('Done')", "Nothing could be compared"),
        ("x = 1\nn = input('n? ');", "x = 1", "waits for input at lesson.m line 2"),
        ("x = 1\nerror('bad %d', x)", "x = 1", "stops at lesson.m line 2: bad 1"),
        ("x = tinv2(1)", "x = 1", "something that Octave lacks"),
        ("x = 1", "x = (", "SyntaxError"),
        (INTERLEAVED_DRAWS, VECTORIZED_DRAWS, "random"),
    ],
)
def test_script_is_unchecked_with_its_reason(write, script, port, reason):
    verdict = verify(write("lesson.m", script), write("port.py", port))
    assert verdict.verdict == "unchecked"
    assert reason in verdict.reason


def test_draws_during_a_library_import_are_not_the_ports(write):
    port = write("port.py", "import numpy as np\nimport scipy.stats\nx = np.random.randn(3) + 1")
    assert verify(write("lesson.m", "x = randn(1, 3);"), port).verdict == "differs"


def test_projectors_of_a_singular_matrix_are_compared(write):
    reference = write("lesson.m", "N = null(randn(5, 2) * randn(2, 4));\nP = N * N'; clear N")
    port = "import numpy as np\nA = np.random.randn(5, 2) @ np.random.randn(2, 4)\nP = "
    faithful = write("port.py", f"{port}np.eye(4) - np.linalg.pinv(A) @ A")
    assert verify(reference, faithful).passed
    assert verify(reference, write("port.py", f"{port}np.linalg.pinv(A) @ A")).verdict == "differs"


def test_installed_port_imports_other_packages_from_their_originals(write, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONUSERBASE", str(tmp_path))
    directory = sysconfig.get_path("purelib", "posix_user", {"userbase": str(tmp_path)})
    monkeypatch.setenv("PYTHONPATH", directory, prepend=os.pathsep)
    write(f"{directory}/library.py", "path = __file__")
    write(f"{directory}/course/__init__.py", "")
    source = f"import library\nx = int(library.path == {directory!r} + '/library.py')"
    port = write(f"{directory}/course/lesson.py", source)
    assert verify(write("lesson.m", "x = 1;"), port).passed


def test_second_script_can_be_the_port(write):
    reference = write("lesson.m", "x = sum(1:4)")
    assert verify(reference, write("same.m", "x = 10; fprintf('%d', x)")).passed
    assert verify(reference, write("other.m", "x = 11")).verdict == "differs"


def test_port_that_hangs_differs(write):
    verdict = verify(write("lesson.m", "x = 1"), write("port.py", "while True: pass"), timeout=2)
    assert "did not finish in 2 s" in verdict.effects.differences[0].message


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"inputs": "x"}, "is a script, so it takes no inputs"),
        ({"stdin": "absent.txt"}, "absent.txt: no such file"),
    ],
)
def test_invalid_option_is_rejected(lesson, options, message):
    with pytest.raises(InputError, match=message):
        verify(lesson, "port.py", **options)
