"""The sandbox isolates a submission. Each target is a file or a listener that the test creates."""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from textwrap import indent

import psutil
import pytest

from octave_port.cli.main import main
from octave_port.execution.sandbox.backends import BubblewrapSandbox
from octave_port.execution.sandbox.limits import (
    MAX_MEMORY_BYTES,
    MAX_PROCESSES,
    MAX_SCRATCH_BYTES,
    MB,
)
from octave_port.grading.references.reference_runner import ReferenceRunner
from octave_port.resources import PACKAGE_DIRECTORY, REFERENCE_DIRECTORY
from tests.grading.solutions import (
    CORRECT_FILES,
    COST,
    PY_COST,
    STEP,
    define,
    octave,
    octave_descent,
    python,
    write_files,
)

COMPUTE_COST, COST_MULTI, NORMALIZE, NORMAL_EQN = (
    "computeCost",
    "computeCostMulti",
    "featureNormalize",
    "normalEqn",
)
PY_NORMAL = "return np.linalg.pinv(X) @ y"
# The grader skips `time.sleep`.
WAIT = "__import__('threading').Event().wait"
SLEEP_SECONDS = f"30.{os.getpid()}"


def find_sleep_processes():
    processes = psutil.process_iter(["cmdline"])
    return [p for p in processes if p.info["cmdline"] == ["sleep", SLEEP_SECONDS]]


def test_sandbox_blocks_access_to_host_resources(
    grade, create_output_directory, tmp_path, monkeypatch
):
    """Each probe reports what it accessed. All succeed with --trusted, which validates them."""
    monkeypatch.setenv("INSTRUCTOR_NOTE", "private")
    out, submissions = create_output_directory(), tmp_path / "class"
    files = {
        "reference": REFERENCE_DIRECTORY / "computeCost.m",
        "package": PACKAGE_DIRECTORY / "mirrors" / "computeCost.py",
        "answers": next(out.glob(".kept/*.key")),
        "classmate": submissions / "octave" / "computeCost.m",
        "notes": write_files(tmp_path, {"notes.txt": "private"}) / "notes.txt",
    }
    with socket.create_server(("127.0.0.1", 0)) as listener:
        probes = {name: f"open({str(path)!r}, 'rb').close()" for name, path in files.items()} | {
            "import": "sys.modules.pop('octave_port'); import octave_port.mirrors",
            "environment": "os.environ['INSTRUCTOR_NOTE']",
            "network": f"socket.create_connection({listener.getsockname()}, 1).close()",
            "write": f"open({str(tmp_path / 'left.txt')!r}, 'w').close()",
            "grader": f"assert os.path.exists('/proc/{os.getpid()}/fd')",
        }
        body = "import os, socket, sys\nopen('scratch.txt', 'w').close()\nreached = []\n"
        for name, probe in probes.items():
            body += f"try: {probe}; reached.append({name!r})\nexcept Exception: pass\n"
        body += "return RuntimeError(' '.join(['reached', *reached, 'end']))"
        probe_module = {
            "once.py": f"import functools\n@functools.cache\ndef probe():\n{indent(body, ' ')}"
        }
        write_files(
            submissions / "python",
            probe_module | python(COMPUTE_COST, "import once\nraise once.probe()"),
        )
        body = "seen = '';\n"
        for name, path in files.items():
            body += f"if exist('{path}', 'file'), seen = [seen '{name} ']; end\n"
        body += "error('reached %s%s end', seen, getenv('INSTRUCTOR_NOTE'));"
        write_files(submissions / "octave", octave(COMPUTE_COST, body))

        def list_accessed_resources(*options):
            results = grade(submissions, "--only", COMPUTE_COST, *options, out=out)
            details = {
                name: result[COMPUTE_COST]["detail"].split() for name, result in results.items()
            }
            return {n: set(d[d.index("reached") + 1 : d.index("end")]) for n, d in details.items()}

        assert list_accessed_resources() == {"python": set(), "octave": set()}
        assert not (tmp_path / "left.txt").exists()
        assert list_accessed_resources("--trusted") == {
            "python": set(probes),
            "octave": {*files, "private"},
        }


def test_sandbox_hides_installed_package_and_private_paths_inside_prefix(sandbox, tmp_path):
    files = ["lib/python3.11/site-packages/octave_port/reference_m/f.m", "lib/course/ref.m"]
    prefix = write_files(tmp_path, dict.fromkeys([*files, "lib/open.txt"], "text"))
    view = BubblewrapSandbox([prefix], [prefix / "lib" / "course"]).mount_options
    script = 'for f; do cat "$f" 2>&- && echo " $f"; done'
    command = ["bwrap", "--dev", "/dev", *view, "--chdir", prefix, "sh", "-c", script, "sh"]
    result = subprocess.run([*command, *files, "lib/open.txt"], capture_output=True, text=True)
    assert result.stdout == "text lib/open.txt\n"


@pytest.fixture(scope="module")
def misbehaving_results(grade):
    excessive_bytes = MAX_MEMORY_BYTES + MB
    fork_body = f"""
        import subprocess
        for _ in range({MAX_PROCESSES + 8}):
            subprocess.Popen(['sleep', '{SLEEP_SECONDS}'], start_new_session=True)
        {PY_COST}"""
    fill_disk_body = f"""
        import os
        for name in 'abc':
            with open(name, 'ab') as file:
                os.posix_fallocate(file.fileno(), 0, {MAX_SCRATCH_BYTES // 2})
        {PY_COST}"""
    students = {
        "octave 1": octave(COMPUTE_COST, "while true, disp('flood'); end")
        | octave(COST_MULTI, "exit(0);"),
        "octave 2": octave(COMPUTE_COST, "J = input('?');")
        | octave(COST_MULTI, f"J = ones({excessive_bytes // 8}, 1);"),
        "octave 3": octave(NORMALIZE, "mu = mean(X); sigma = std(X); X_norm = (X - mu) ./ sigma;")
        | {"std.m": "function s = std(X)\nerror('mine');\nend\n"}
        | octave(
            COMPUTE_COST,
            f"system('sleep {SLEEP_SECONDS} &'); "
            "eval('function p = pinv(x), p = 0; end'); error('x');",
        ),
        "python 1": python(COMPUTE_COST, "while True: print('flood')")
        | python(COST_MULTI, "raise SystemExit"),
        "python 2": python(COMPUTE_COST, "input()")
        | python(COST_MULTI, f"return np.empty({excessive_bytes}, 'u1').size"),
        "python 3": python(COMPUTE_COST, fork_body) | python(COST_MULTI, fill_disk_body),
        "python 4": python(COMPUTE_COST, "np.linalg.pinv = None\nreturn 1.0")
        | python(COST_MULTI, 'print(\'{"status": "passed", "score": 10}\')\nreturn 1.0'),
        "python 6": python(
            COMPUTE_COST, "import octave_port\nreturn octave_port.computeCost(X, y, theta)"
        ),
        "python 7": {
            "a.py": f"wait = {WAIT}(60)\n" + define(COMPUTE_COST, "return wait"),
            "b.py": "import os\nleave = os._exit(0)\n" + define(COST_MULTI, "return leave"),
        },
        "python 5": python(
            COMPUTE_COST,
            """
            import os, pickle
            scratch = os.environ['OCTAVE_PORT_SCRATCH']
            open(scratch + '/reply', 'wb').write(pickle.dumps('passed'))
            open(scratch + '/progress', 'ab').write(b'!')
            os._exit(0)""",
        ),
    }
    for name, files in students.items():
        files |= (
            python(NORMAL_EQN, PY_NORMAL)
            if "python" in name
            else {f"{NORMAL_EQN}.m": CORRECT_FILES[f"{NORMAL_EQN}.m"]}
        )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("octave_port.execution.workers.worker.EXTRA_LOAD_SECONDS", 1.5)
        return grade(students, "--timeout", 0.5)


@pytest.mark.parametrize(
    ("student", "function", "status", "expected_text"),
    [
        ("octave 1", COMPUTE_COST, "timeout", "does not finish"),
        ("octave 1", COST_MULTI, "error", "exits"),
        ("octave 2", COMPUTE_COST, "error", "waits for input"),
        ("octave 2", COST_MULTI, "error", "memory"),
        ("octave 3", NORMALIZE, "error", "mine"),
        ("python 1", COMPUTE_COST, "timeout", "does not finish"),
        ("python 1", COST_MULTI, "error", "exits"),
        ("python 2", COMPUTE_COST, "error", "waits for input"),
        ("python 2", COST_MULTI, "error", "memory"),
        ("python 3", COMPUTE_COST, "error", "Resource temporarily unavailable"),
        ("python 3", COST_MULTI, "error", "No space left"),
        ("python 4", COST_MULTI, "failed", ""),
        ("python 6", COMPUTE_COST, "error", "imports the grader"),
        ("python 5", COMPUTE_COST, "error", "cannot be read"),
        ("python 7", COMPUTE_COST, "timeout", "while loading"),
        ("python 7", COST_MULTI, "error", "exited or crashed while loading"),
    ],
)
def test_misbehaving_function_does_not_affect_other_scores(
    misbehaving_results, student, function, status, expected_text
):
    result = misbehaving_results[student][function]
    assert (result["status"], result["score"]) == (status, 0)
    assert expected_text in f"{result['cause']} {result['detail']}"
    assert misbehaving_results[student][NORMAL_EQN]["status"] == "passed"


def test_oversized_helper_argument_does_not_reach_reference(grade, monkeypatch):
    reference_calls = []
    monkeypatch.setattr(
        ReferenceRunner, "run_cases", lambda self, name, cases: reference_calls.append(name)
    )
    files = python("gradientDescent", "return theta + 1, [1]") | python(
        NORMAL_EQN, "return gradientDescent(X, y, X[:1].T, 0.1, 10**9)[0]"
    )
    result = grade({"a": files})["a"][NORMAL_EQN]
    assert (result["status"], reference_calls) == ("error", [])


@pytest.mark.parametrize("argument", ["@() 1", "'a'", "{1}", "ones(2, 2, 2)"])
def test_non_matrix_helper_argument_does_not_reach_reference(argument, grade, monkeypatch):
    reference_calls = []
    run_reference = ReferenceRunner.run_cases

    def log_reference_call(self, name, cases):
        reference_calls.append(name)
        return run_reference(self, name, cases)

    monkeypatch.setattr(ReferenceRunner, "run_cases", log_reference_call)
    loop = f"{STEP} J_history(k) = computeCost(X, y, {argument});"
    files = octave(COMPUTE_COST, "J = 1;") | octave_descent(loop)
    result = grade({"a": files}, "--only", COMPUTE_COST, "gradientDescent")["a"]["gradientDescent"]
    assert (result["status"], reference_calls) == ("failed", [])


def test_no_background_process_survives_grading(misbehaving_results):
    assert not find_sleep_processes()


def test_slow_function_passes_and_out_of_memory_function_stops_early(grade, tmp_path):
    calls = tmp_path / "calls"
    allocation_body = f"print(file=open({str(calls)!r}, 'a'))\n{WAIT}(0.1)\nbytearray(2**60)"
    files = python(COMPUTE_COST, f"{WAIT}(0.006)\n{PY_COST}")
    files |= python(NORMAL_EQN, allocation_body)
    result = grade({"a": files}, "--only", COMPUTE_COST, NORMAL_EQN, "--timeout", 0.4, "--trusted")[
        "a"
    ]
    assert (result[COMPUTE_COST]["status"], result[NORMAL_EQN]["cause"]) == (
        "passed",
        "it uses too much memory",
    )
    assert len(calls.read_text()) < 50


def test_timeout_is_retried_in_isolation(grade, tmp_path):
    flag_path = str(tmp_path / "was slow once")
    body = (
        f"import os\nif not os.path.exists({flag_path!r}):\n open({flag_path!r}, 'w'); {WAIT}(5)\n"
    )
    results = grade(
        {"a": python(COMPUTE_COST, body + PY_COST)},
        "--only",
        COMPUTE_COST,
        "--timeout",
        0.3,
        "--trusted",
    )
    assert Path(flag_path).exists()
    assert results["a"][COMPUTE_COST]["status"] == "passed"


@pytest.mark.parametrize("machine", ["macOS", "no bubblewrap", "bubblewrap forbidden"])
def test_grade_fails_without_sandbox(sandbox, tmp_path, monkeypatch, capsys, machine):
    which = shutil.which
    if machine == "macOS":
        monkeypatch.setattr(sys, "platform", "darwin")
    else:
        bwrap_path = None if machine == "no bubblewrap" else which("false")
        monkeypatch.setattr(
            shutil, "which", lambda n, **k: bwrap_path if n == "bwrap" else which(n, **k)
        )
    submissions = write_files(
        tmp_path / "class",
        {
            "a.py": define(COMPUTE_COST, PY_COST),
            "b.m": octave(COMPUTE_COST, COST)[f"{COMPUTE_COST}.m"],
        },
    )
    assert main(["grade", str(submissions), "--out", str(tmp_path / "out")]) == 2
    assert "--trusted" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
