"""Test `octave-port translate` from its input files to its output directory."""

import json
import shutil
import subprocess
import sys
import tomllib

import pytest
from ruff.__main__ import find_ruff_bin

from octave_port.cli.main import main
from octave_port.translate.line_coverage import UNREACHED_MARKER
from tests.conftest import ROOT

DOUBLE = "function r = double_it(x)\nr = 2 * x;\n"


@pytest.fixture
def run_translate(octave, tmp_path, monkeypatch, capsys):
    """Return a function that writes files, translates, and returns the exit code and results."""
    monkeypatch.chdir(tmp_path)

    def translate(*argv, **files):
        for name, text in files.items():
            (tmp_path / f"{name}.m").write_text(text)
        exit_code = main(["translate", *argv, "--out", "out", "--cases", "80", "--json"])
        translate.captured = capsys.readouterr()
        functions = json.loads(translate.captured.out or '{"functions": []}')["functions"]
        return exit_code, {function["name"]: function for function in functions}

    return translate


def test_course_translates_to_package_with_replay_tests(octave, cli, tmp_path):
    course, output_directory = tmp_path / "my 课程", tmp_path / "out"
    shutil.copytree(ROOT / "examples" / "course", course)
    process = cli("translate", course, "--out", output_directory)
    rows = {line.split()[0]: line for line in process.stdout.splitlines() if line}
    assert process.returncode == 0
    assert "  verified" in rows["costFunctionReg.m"]
    assert "  verified" in rows["movingAverage.m"]
    assert "movingAverage.m: Inferred: --inputs 'x[" in process.stdout
    assert "out of scope  a script" in rows["lesson.m"]
    assert "out of scope  plotting" in rows["plotBoundary.m"]

    inputs = "x[m,1], width in int 1..m"
    process = cli(
        "translate", course / "movingAverage.m", "--inputs", inputs, "--out", output_directory
    )
    assert process.returncode == 0
    lines = (output_directory / "movingAverage.py").read_text().splitlines()
    assert "raise ValueError" in lines[lines.index(f"        {UNREACHED_MARKER}") + 1]
    assert f"{lines.index(f'        {UNREACHED_MARKER}') + 2}: raise ValueError" in process.stdout
    assert (
        subprocess.run(
            [find_ruff_bin(), "format", "--check", "--isolated", output_directory]
        ).returncode
        == 0
    )

    port = output_directory / "sigmoid.py"
    port.write_text(port.read_text().replace("np.exp(-z)", "np.exp(-z) * 1.001"))
    command = [sys.executable, "-m", "pytest", "-q", "--octave-replay"]
    pytest_process = subprocess.run(command, cwd=output_directory, capture_output=True, text=True)
    assert "2 failed, 2 passed" in pytest_process.stdout


def test_translate_handles_subdirectories_helpers_and_constants(run_translate, tmp_path):
    for week in ("week1", "week2"):
        (tmp_path / week).mkdir()
        (tmp_path / week / "sigmoid.m").write_text("function g = sigmoid(z)\ng = random(z);")
        (tmp_path / week / "random.m").write_text(f"function r = random(z)\nr = z + {week[-1]};")
        (tmp_path / week / "warmUp.m").write_text("function A = warmUp()\nA = eye(5);")
        (tmp_path / week / "sigmoidGradient.m").write_text(
            "function g = sigmoidGradient(z)\ng = z * sigmoid(z(1));"
        )
    exit_code, results = run_translate(".", save="function r = save(x)\nr = x; fopen('a');")
    assert exit_code == 0
    assert results["save"]["detail"] == "file I/O (`fopen`)"
    assert results["random"]["detail"] == "only as called by sigmoid, sigmoidGradient"
    assert results["warmUp"]["verdict"] == "identical"
    script = (
        "import out.week1.sigmoid as a, out.week2.sigmoid as b; print(a.sigmoid(0), b.sigmoid(0))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[[1.]] [[2.]]\n"


def test_unreached_helper_is_not_verified(run_translate, tmp_path):
    source = "function r = f(x)\nr = x;\nif x > 1, r = double_it(x); end"
    exit_code, results = run_translate("f.m", "--inputs", "x in 0..1", f=source, double_it=DOUBLE)
    assert (exit_code, results["double_it"]["status"]) == (2, "unchecked")
    assert "except for 1 marked statement." in (tmp_path / "out" / "f.py").read_text()
    assert (tmp_path / "out" / "double_it.py").read_text().startswith("# NOT VERIFIED.")


@pytest.mark.parametrize(
    ("encoding", "comment", "garbled"),
    [("utf-8-sig", "é 代价", False), ("latin-1", "coût é", True), ("gbk", "代价函数 昞", True)],
)
def test_translate_reads_crlf_and_windows_encodings(
    run_translate, tmp_path, encoding, comment, garbled
):
    source = f"function r = f(x)\r\n% {comment}\r\nr = x; % {comment}\r\nr = r + 1;\r\nend\r\n"
    (tmp_path / "f.m").write_bytes(source.encode(encoding))
    exit_code, results = run_translate("f.m", "--inputs", "x")
    text = (tmp_path / "out" / "f.py").read_text(encoding="utf-8")
    assert (exit_code, "r += 1" in text, comment not in text) == (0, True, garbled)
    assert any("UTF-8" in note for note in results["f"]["notes"]) == garbled


def test_translate_prevents_collection_of_test_prefixed_modules(run_translate):
    files = {
        "test_fit": "function r = test_fit(x)\nr = hypothesis(x);",
        "hypothesis": DOUBLE,
    }
    assert run_translate("test_fit.m", "--inputs", "x", **files)[0] == 0
    command = [sys.executable, "-m", "pytest", "-q", "--octave-replay"]
    pytest_process = subprocess.run(command, cwd="out", capture_output=True, text=True)
    assert (pytest_process.returncode, "1 passed" in pytest_process.stdout) == (0, True), (
        pytest_process.stdout
    )


def test_differing_translation_has_not_verified_header(run_translate, tmp_path):
    # Octave does not broadcast its diagonal matrices, and NumPy has none.
    source = "function r = f(x)\nr = x;\nif numel(x) > 1, r = eye(numel(x)) + x; end"
    exit_code, results = run_translate("f.m", "--inputs", "x[1,n]", f=source)
    assert (exit_code, results["f"]["status"], results["f"]["verdict"]) == (1, "differs", "differs")
    assert (tmp_path / "out" / "f.py").read_text().startswith("# NOT VERIFIED.")


def test_translation_is_unchecked_without_octave(run_translate, tmp_path, monkeypatch):
    monkeypatch.setenv("OCTAVE_EXECUTABLE", str(tmp_path / "absent"))
    exit_code, results = run_translate("double_it.m", "--inputs", "x", double_it=DOUBLE)
    assert (exit_code, results["double_it"]["status"]) == (2, "unchecked")
    assert (tmp_path / "out" / "double_it.py").read_text().startswith("# NOT VERIFIED.")


def test_user_modified_files_are_preserved_and_checked(run_translate, tmp_path):
    assert run_translate("double_it.m", "--inputs", "x", double_it=DOUBLE)[0] == 0
    assert run_translate("double_it.m", double_it=DOUBLE.replace("2 * x", "x + x"))[0] == 0
    port, config = tmp_path / "out" / "double_it.py", tmp_path / "out" / "octave-port.toml"
    edited = port.read_text().replace("x + x", "x * 3")
    port.write_text(edited)
    config.write_text(f"# mine\n{config.read_text()}")
    exit_code, results = run_translate("double_it.m")
    assert (exit_code, results["double_it"]["kept"], port.read_text()) == (1, True, edited)

    assert run_translate("double_it.m", "--inputs", "x[m,n]")[0] == 2
    assert "you have edited it" in run_translate.captured.err
    assert run_translate("g.m", "--inputs", "x", g="function r = g(x)\nr = x;")[0] == 0
    assert config.read_text().startswith("# mine")
    assert len(tomllib.loads(config.read_text())["pair"]) == 2


def test_widening_a_helper_reverifies_existing_callers(run_translate):
    files = {
        "square": "function r = square(x)\nr = x * x';",
        "of_row": "function r = of_row(x)\nr = square(x);",
        "of_number": "function r = of_number(x)\nr = square(x);",
    }
    assert run_translate("of_row.m", "--inputs", "x[1,n]", **files)[0] == 0
    exit_code, results = run_translate("of_number.m", "--inputs", "x")
    assert (exit_code, results["of_row"]["status"]) == (0, "verified")


def test_declaring_helper_inputs_reverifies_parameterless_caller(run_translate):
    files = {
        "total": "function r = total(x)\nr = sum(x);",
        "k": "function r = k()\nr = total(eye(2));",
    }
    assert run_translate("k.m", **files)[0] == 0
    exit_code, results = run_translate("total.m", "--inputs", "x[m,1]")
    assert (exit_code, results["k"]["status"]) == (0, "verified")


def test_stale_translation_has_not_verified_header(run_translate, tmp_path):
    assert run_translate("double_it.m", "--inputs", "x", double_it=DOUBLE)[0] == 0
    exit_code, results = run_translate("double_it.m", double_it=DOUBLE.replace("2 * x", "{x}"))
    text = (tmp_path / "out" / "double_it.py").read_text()
    assert (exit_code, text.startswith("# NOT VERIFIED."), "2 * x" in text) == (2, True, True)
    assert "an earlier double_it.m" in results["double_it"]["notes"][0]


def test_comment_does_not_declare_module_encoding(run_translate):
    source = "% One-hot encoding: labels\nfunction r = f()\n% Help.\nr = 1;"
    assert run_translate("f.m", f=source)[0] == 0


def test_nargout_with_omitted_outputs_is_rejected(run_translate):
    files = {
        "f": "function r = f(x)\nr = g(x);",
        "g": "function [a, b] = g(x)\na = x * nargout; b = 1;",
    }
    exit_code, results = run_translate("f.m", "--inputs", "x", **files)
    assert (exit_code, results["f"]["status"]) == (2, "not supported")
    assert "`nargout`" in results["f"]["detail"]


def test_translation_of_same_named_function_is_not_replaced(run_translate, tmp_path):
    assert run_translate("double_it.m", "--inputs", "x", double_it=DOUBLE)[0] == 0
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "double_it.m").write_text(DOUBLE.replace("2", "3"))
    assert run_translate("other/double_it.m", "--inputs", "x")[0] == 2
    assert "another --out" in run_translate.captured.err


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        (["absent.m"], "neither a .m file nor a folder"),
        ([".", "--inputs", "x"], "give it with a .m file"),
        (["fails.m"], "needs inputs: fails(x)"),
        (["double_it.m", "--inputs", "x in text"], "not `x in text`"),
        (["double_it.m", "--inputs", "x, y"], "takes 1"),
        (["double_it.m", "--inputs", "x[a,b,c]"], "two dimensions"),
        (["script.m"], "no numeric function"),
        (["cells.m", "--inputs", "x"], "cells.m:2: a cell array"),
    ],
)
def test_invalid_request_exits_2_and_writes_nothing(run_translate, tmp_path, argv, message):
    files = {"double_it": DOUBLE, "script": "x = 1", "cells": "function r = cells(x)\nr = {x};"}
    files["fails"] = "function r = fails(x)\nr = x;\nerror('always');"
    assert run_translate(*argv, **files)[0] == 2
    assert message in run_translate.captured.err
    assert not (tmp_path / "out").exists()
