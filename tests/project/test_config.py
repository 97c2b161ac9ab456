"""Projects that an `octave-port.toml` describes, through the commands and the pytest plugin."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from octave_port import verify

EXAMPLE_PROJECT = Path(__file__).parents[2] / "examples" / "ci-project"
PAIR_TABLE = '[[pair]]\nreference = "f.m"\nport = "f.py"\n'


@pytest.fixture
def project(tmp_path):
    shutil.copytree(EXAMPLE_PROJECT, tmp_path, dirs_exist_ok=True)
    return tmp_path


def run_pytest(directory, *options):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:xdist", *options]
    return subprocess.run(command, cwd=directory, capture_output=True, text=True)


def test_verify_without_arguments_finds_config_in_parent_directory(
    octave, project, command, monkeypatch
):
    monkeypatch.chdir(project / "python")
    exit_code, report, _ = command("verify", "--json")
    assert (exit_code, report["checked"], report["octave"]["live"]) == (0, "project", True)
    assert [entry["name"] for entry in report["functions"]] == [
        "featureNormalize",
        "sigmoid",
        "logisticCost",
    ]
    assert report["without_port"] == ["../octave/letterGrade.m"]


def test_example_loop_port_differs_only_on_single_row_input(octave):
    pair = (
        EXAMPLE_PROJECT / "octave/featureNormalize.m",
        EXAMPLE_PROJECT / "python/feature_normalize.py",
    )
    verdict = verify(*pair, "X[m,n]")
    assert verdict.verdict == "differs"
    assert verdict.counterexample.case[0].shape == (1, 2)
    assert "single row" in verdict.cause
    assert verify(*pair, "X[m,n] where m > 1").passed


def test_pairs_are_replayed_only_with_replay_option(project, command, monkeypatch):
    monkeypatch.setenv("OCTAVE_EXECUTABLE", "no-such-octave")
    assert command("verify")[0] == 2
    assert command("verify", "--replay")[0] == 0
    (project / "recordings/sigmoid.rec").unlink()
    exit_code, stdout, _ = command("verify", "--replay")
    assert exit_code == 2
    assert "no such recording" in stdout


def test_init_pairs_by_name_and_preserves_user_edits(octave, project, command, write):
    config = project / "octave-port.toml"
    config.unlink()
    exit_code, stdout, _ = command("init", "octave", "python")
    assert exit_code == 0
    assert "octave/letterGrade.m: no port yet" in stdout
    assert "TODO:" not in config.read_text()
    completed_text = config.read_text() + "# reviewed\n"
    config.write_text(completed_text)
    write("python/letter-grade.py", "def letter_grade(score): return 0")
    assert command("init", "octave", "python")[0] == 0
    assert config.read_text().startswith(completed_text)
    assert command("record", "letterGrade", "--cases", 100)[0] == 0
    assert command("verify", "letterGrade", "--replay")[0] == 1
    assert (project / "recordings/letterGrade.failed").is_file()


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        (None, "no such file"),
        ("", "nothing to check"),
        ("format = 2", "format is 2"),
        ("[[pair]", "line 1"),
        (PAIR_TABLE + 'inputs = "TODO: x"', "unfinished"),
        (PAIR_TABLE + 'input = "x"', "pair 1 input: no such key"),
        (PAIR_TABLE + 'inputs = "x["', "f: in the inputs"),
        (PAIR_TABLE + 'inputs = "x"\ncases = "many"', "pair 1 cases"),
        (PAIR_TABLE + 'inputs = "x"\n' + PAIR_TABLE + 'inputs = "x[m,n]"', "its own `recording`"),
    ],
)
def test_missing_or_invalid_config_exits_2(command, write, text, expected_message):
    if text is not None:
        write("octave-port.toml", text)
        assert command("verify")[0] == 2
    exit_code, _, stderr = command("verify", "--config", "octave-port.toml")
    assert exit_code == 2
    assert expected_message in stderr


def test_plugin_collects_each_pair_regardless_of_testpaths(octave, project, write):
    write("pytest.ini", "[pytest]\ntestpaths = tests")
    write("tests/test_other.py", "def test_other(): pass")
    port = project / "python/feature_normalize.py"
    port.write_text(port.read_text().replace("ddof=1", "ddof=0"))
    result = run_pytest(project)
    assert "1 failed, 3 passed" in result.stdout
    assert "Likely cause: The ratio is sqrt((m-1)/m)" in result.stdout


def test_plugin_fails_unchecked_pairs_and_replays_with_option(project, monkeypatch):
    monkeypatch.setenv("OCTAVE_EXECUTABLE", "no-such-octave")
    assert "3 failed" in run_pytest(project).stdout
    assert "3 passed" in run_pytest(project, "--octave-replay").stdout


def test_plugin_reports_pairs_excluded_by_path_arguments(project, write):
    write("tests/test_other.py", "def test_other(): pass")
    assert "Not checked: the pairs" in run_pytest(project, "tests").stdout
    assert "4 passed" in run_pytest(project, "tests", "--octave-replay").stdout
    (project / "octave-port.toml").unlink()
    assert run_pytest(project, "tests", "--octave-replay").returncode != 0


def test_plugin_and_cli_import_no_slow_dependency():
    script = """import sys, octave_port.pytest_plugin, octave_port.cli.main
print({"numpy", "oct2py", "hypothesis", "pydantic", "rich"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
