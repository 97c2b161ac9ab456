"""Code that hangs, exits or crashes is reported, and leaves no process or temporary file."""

import contextlib
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from octave_port import verify


@pytest.mark.parametrize(
    ("statement", "expected_text"),
    [
        ("while true, disp(1); end", "did not finish in 1 s"),
        ("exit(0);", "exited"),
        ("input('x? ');", "waits for input"),
        ("y = (;", "could not be loaded"),
        ("rand(2) * rand(3);", "error on every case"),
    ],
)
def test_failing_reference_is_unchecked(function, statement, expected_text):
    options = {"timeout": 1} if "did not finish" in expected_text else {}
    verdict = verify(function(f"y = x; {statement}"), lambda x: x, "x", cases=60, **options)
    assert verdict.verdict == "unchecked"
    assert expected_text in verdict.reason


@pytest.mark.parametrize(
    ("statement", "status"),
    [
        ("while True: print(x)", "timeout"),
        ("raise SystemExit(0)", "crashed"),
        ("import os; os._exit(0)", "crashed"),
        ("import ctypes; ctypes.string_at(0)", "crashed"),
        ("input()", "error"),
    ],
)
def test_failing_port_differs_on_the_triggering_case(function, write, statement, status):
    port = write("f.py", f"def f(x):\n    if x < -1:\n        {statement}\n    return x")
    verdict = verify(function("y = x;"), port, "x", timeout=1 if status == "timeout" else 10)
    assert (verdict.verdict, verdict.counterexample.actual.status) == ("differs", status)
    assert verdict.counterexample.case[0] < -1


@pytest.mark.parametrize(
    ("source", "expected_text"),
    [
        ("def f(x) return x", "SyntaxError"),
        ("import no_such_module", "no_such_module"),
        ("raise SystemExit", "SystemExit"),
        ("import os; os._exit(0)", "while loading"),
        ("def g(x): return x", "no function named f"),
        ("def f(x, y): return x", "cannot be called with 1"),
    ],
)
def test_unloadable_port_is_unchecked(function, write, source, expected_text):
    verdict = verify(function("y = x;"), write("port.py", source), "x")
    assert verdict.verdict == "unchecked"
    assert expected_text in verdict.reason


def find_marked_processes(marker):
    processes = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if process.environ().get("TEST_MARKER") == marker:
                processes.append(process)
    return processes


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("signal_number", [None, signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_exit_leaves_no_process_or_temporary_file(function, write, tmp_path, signal_number):
    project_directory, scratch, started_path = (
        tmp_path / "课程 files",
        tmp_path / "临时 tmp",
        tmp_path / "started",
    )
    scratch.mkdir()
    hang = f"fclose(fopen('{started_path}', 'w')); while true, end" if signal_number else ""
    function(f"y = x; {hang}", "课程 files/f.m")
    write("课程 files/f.py", f"def f(x):\n    while {bool(signal_number)}: pass\n    return x")
    write("课程 files/octave-workspace", "user data")
    original_files = sorted(project_directory.iterdir())
    process = subprocess.Popen(
        [sys.executable, "-m", "octave_port", "verify", "f.m", "f.py", "--inputs", "x"],
        cwd=project_directory,
        env={**os.environ, "TMPDIR": str(scratch), "TEST_MARKER": str(tmp_path)},
        stderr=subprocess.PIPE,
        text=True,
        # As at a terminal: a test run started in the background passes SIGINT on as ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    if signal_number:
        wait_until(started_path.exists)
        assert len(find_marked_processes(str(tmp_path))) >= 4
        process.send_signal(signal_number)
    errors = process.communicate(timeout=60)[1]
    if signal_number == signal.SIGKILL:
        wait_until(lambda: not find_marked_processes(str(tmp_path)))
    else:
        assert process.returncode == (130 if signal_number else 0)
        assert not find_marked_processes(str(tmp_path))
        assert not list(scratch.iterdir())
    assert "Traceback" not in errors
    assert sorted(project_directory.iterdir()) == original_files


SPAWN_AND_HOLD_GIL = """
import pathlib, re, subprocess
def f(x):
    subprocess.Popen(["sleep", "300"], start_new_session=True)
    pathlib.Path(STARTED).touch()
    re.match("(a+)+b", "a" * 100)
"""


@pytest.mark.parametrize(
    "arguments",
    [
        ["-m", "octave_port", "verify", "f.m", "f.py", "--inputs", "x"],
        ["-c", "import f, octave_port; octave_port.verify('f.m', f.f, 'x')"],
        ["-m", "octave_port", "grade", "class", "--out", "out", "--only", "normalEqn", "--trusted"],
    ],
    ids=["file", "callable", "trusted"],
)
def test_no_descendant_outlives_sigkill(arguments, function, write, tmp_path):
    started_path = tmp_path / "started"
    function("y = x;")
    write("f.py", SPAWN_AND_HOLD_GIL.replace("STARTED", repr(str(started_path))))
    write(
        "class/student/normalEqn.m",
        f"function t = normalEqn(X, y)\nsystem('touch {started_path}; sleep 300');\nend",
    )
    environment = {**os.environ, "TMPDIR": str(tmp_path), "TEST_MARKER": str(tmp_path)}
    with subprocess.Popen([sys.executable, *arguments], cwd=tmp_path, env=environment) as process:
        wait_until(started_path.exists)
        process.kill()
    wait_until(lambda: not find_marked_processes(str(tmp_path)))
    assert not list(tmp_path.glob("octave-port-*/jobs"))
