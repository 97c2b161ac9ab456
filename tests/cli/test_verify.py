"""The `verify` command on a single pair."""

import shlex

import pytest


@pytest.fixture
def verify_argv(write, octave):
    write("my code/colSpread.m", "function s = colSpread(x)\n  s = scaled(std(x));\nend")
    write("my code/scaled.m", "function y = scaled(x)\n  y = 1 * x;\nend")
    write("my code/helpers.py", "from numpy import std")
    write(
        "my code/port.py",
        """
        from helpers import std
        def col_spread(x): return std(x)
        def fixed(x): return std(x, ddof=1)
        def flat(x): return std(x, ddof=1) + 0 * (x @ x)
        """,
    )
    return ["verify", "my code/colSpread.m", "--inputs", "x[m,1] where m > 1"]


def test_failure_report_has_counterexample_cause_and_reproduction_command(verify_argv, command):
    code, out, _ = command(*verify_argv, "my code/port.py", "--seed", 7)
    assert code == 1
    lines = out.splitlines()
    assert {"  x = [0; 1]", "  x = [1; 0]"} & set(lines)
    assert ["s", "0.707107", "0.5"] in [line.split() for line in lines]
    assert "ddof=1" in out
    command_line = next(line for line in lines if line.startswith("Again: "))
    assert command(*shlex.split(command_line)[2:])[:2] == (1, out)


def test_json_has_counterexample_and_cause(verify_argv, command):
    code, report, _ = command(*verify_argv, "my code/port.py", "--json")
    (function,) = report["functions"]
    assert (code, function["verdict"]) == (1, "differs")
    assert function["counterexample"]["port"]["outputs"] == [0.5]
    assert "ddof" in function["cause"]
    code, report, _ = command(*verify_argv, "my code/port.py:fixed", "--json")
    (function,) = report["functions"]
    assert (code, function["counterexample"], function["cause"]) == (0, None, None)


def test_port_for_flat_vectors_gets_option_hint(verify_argv, command):
    code, out, _ = command(*verify_argv, "my code/port.py:flat")
    assert code == 1
    assert "passes with --vectors flat" in out
    assert command(*verify_argv, "my code/port.py:flat", "--vectors", "flat")[0] == 0


@pytest.mark.parametrize(("flag", "code"), [(0, 0), (1, 1)])
def test_octave_candidate_may_have_same_name_as_reference(verify_argv, write, command, flag, code):
    write("other/colSpread.m", "function s = colSpread(x)\n  s = scaled(x);\nend")
    write("other/scaled.m", f"function y = scaled(x)\n  y = sqrt(var(x, {flag}));\nend")
    assert command(*verify_argv, "other/colSpread.m")[0] == code


def test_port_inside_package_resolves_relative_imports(function, write, command):
    function("y = 3 * x;")
    write("src/course/__init__.py", "")
    write("src/course/constants.py", "FACTOR = 3")
    write("src/course/f.py", "from .constants import FACTOR\ndef f(x): return FACTOR * x")
    assert command("verify", "f.m", "src/course/f.py", "--inputs", "lambda")[0] == 0


def test_page_escapes_port_error_message(function, write, command, tmp_path):
    function("y = x;")
    write("f.py", "def f(x): raise ValueError('<script>alert(1)</script>')")
    assert command("verify", "f.m", "f.py", "--inputs", "x", "--html", "out/page.html")[0] == 1
    page = (tmp_path / "out/page.html").read_text()
    assert "&lt;script&gt;alert(1)" in page
    assert "<script" not in page


def test_pair_is_unchecked_without_octave(verify_argv, command, monkeypatch):
    monkeypatch.setenv("OCTAVE_EXECUTABLE", "no-such-octave")
    code, report, err = command(*verify_argv, "my code/port.py:fixed", "--json")
    assert (code, report["functions"][0]["verdict"]) == (2, "unchecked")
    assert report["octave"] == {"version": None, "live": False}
    assert "apt-get install octave" in err


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        (["f.m"], "REF.m PORT.py"),
        (["f.py", "f.m"], "REF.m PORT.py"),
        (["f.txt", "f.py"], "not a .m file"),
        (["f.m", "gone.py", "--inputs", "x"], "no such file"),
        (["script.m", "f.py", "--inputs", "x"], "is a script"),
        (["huge.m", "f.py", "--inputs", "x"], "limit"),
        (["--inputs", "x"], "go with a pair"),
    ],
)
def test_invalid_arguments_exit_2(function, write, command, argv, message):
    function("y = x;")
    write("f.py", "def f(x): return x")
    write("script.m", "x = 1;")
    write("huge.m", "%" * 1_000_001)
    code, _, err = command("verify", *argv)
    assert code == 2
    assert message in err


def test_reference_with_bom_crlf_and_legacy_bytes_is_accepted(write, command, tmp_path, octave):
    source = "\ufeff% größe\r\n%{\r\nfunction no\r\n%}\r\nfunction [a ...\r\n b] = f(x) % it's\r\n"
    (tmp_path / "f.m").write_bytes(source.encode() + b"% caf\xe9\r\na = x'; b = 1;\r\n")
    write("f.py", "def f(x): return x.T, 1")
    assert command("verify", "f.m", "f.py", "--inputs", "x[m,n]")[0] == 0


def test_page_does_not_overwrite_source_file(command, write):
    port = write("f.py", "def f(x): return x")
    assert command("verify", "f.m", "f.py", "--html", "f.py")[0] == 2
    assert port.read_text() == "def f(x): return x"
