"""The two scripts: their output and plots against Octave, and `octave-port run`."""

import builtins
import re
import shutil
import sys

import matplotlib
import pytest

from octave_port import assert_matches
from octave_port.cli.main import main
from octave_port.mirrors.ex1_multi import ex1_multi
from octave_port.mirrors.linearRegression import linearRegression
from octave_port.resources import DATA_DIRECTORY, REFERENCE_DIRECTORY
from octave_port.verification.effects.findings import Status

DATA_FILE_NAMES = {ex1_multi: "ex1data2.txt", linearRegression: "ex1data1.txt"}
PREDICTION_VARIABLES = {ex1_multi: "house", linearRegression: "feat"}
PNG_SIGNATURE = b"\x89PNG"


@pytest.fixture(autouse=True)
def use_headless_backend():
    matplotlib.use("agg")


@pytest.fixture
def assert_same_run(octave, has_same_blas, tmp_path):
    def assert_same_effects(script, data, predict=None):
        """Return what the mirror prints."""
        shutil.copy(data, tmp_path / DATA_FILE_NAMES[script])
        setting = f"{PREDICTION_VARIABLES[script]} = {predict};" if predict else ""
        (reference := tmp_path / "lesson.m").write_text(f"{setting}\n{script.__name__}\n")
        verdict = assert_matches(reference, lambda: script(data, predict), path=REFERENCE_DIRECTORY)
        run = verdict.effects.shown_run
        expected, actual = (
            "".join(printed.text for printed in side.printed) for side in (run.expected, run.actual)
        )
        assert actual == expected or not has_same_blas
        assert verdict.effects.compared_counts["figure"] == (3 if script is ex1_multi else 1)
        assert not verdict.effects.list_remarks(Status.NOTE)  # such as another label
        return actual

    return assert_same_effects


def test_prediction_row_matches_octave(assert_same_run):
    output = assert_same_run(linearRegression, DATA_DIRECTORY / "houses.txt", [1234.5, -2])
    assert "Estimate at 1234.5 -2\n" in output


def test_short_file_prints_halves_rounded_as_in_octave(assert_same_run, tmp_path):
    data = tmp_path / "short.txt"
    data.write_text("10.5,1,20.5\n11.5,3,35\n-0.25,2,7.5\n17,5,44.5\n")
    assert "x = [10 1], y = 20\n  x = [12 3]" in assert_same_run(ex1_multi, data, [12.5, 2])


@pytest.mark.filterwarnings("ignore:matrix singular")
def test_constant_column_warns_and_gives_nan(assert_same_run, tmp_path):
    data = tmp_path / "constant.txt"
    data.write_text("1,5,2\n2,5,4\n3,5,7\n4,5,8\n")
    assert "descent: NaN" in assert_same_run(linearRegression, data)
    with pytest.warns(RuntimeWarning, match="column 2 is constant"):
        linearRegression(data, out=tmp_path)


def test_both_methods_give_same_price_on_course_data(assert_same_run, course_data):
    assert assert_same_run(ex1_multi, course_data / "ex1data2.txt").count("293081.464335") == 2


def test_run_command_saves_plots_without_pausing(cli, tmp_path):
    process = cli("run", "ex1_multi", "--out", "new/plots")
    assert process.returncode == 0, process.stderr
    first, second = re.findall(r"house by .*: (.*)", process.stdout)
    assert float(first) == pytest.approx(float(second), abs=1e-5)
    assert "Press Enter" not in process.stdout
    for name in ["ex1_multi_convergence.png", "ex1_multi_prices.png"]:
        assert (tmp_path / "new/plots" / name).read_bytes().startswith(PNG_SIGNATURE)
        assert name in process.stderr


def test_script_pauses_at_terminal(monkeypatch, tmp_path, capsys):
    for stream in (sys.stdin, sys.stdout):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    output_segments = []
    monkeypatch.setattr(
        builtins, "input", lambda prompt: output_segments.append(capsys.readouterr().out)
    )
    ex1_multi(out=tmp_path)
    assert [segment.split(":")[0] for segment in output_segments] == [
        "First 10 examples",
        "Theta from gradient descent",
    ]


def test_spreadsheet_export_matches_clean_file(tmp_path, capsys):
    (tmp_path / "clean.txt").write_text("1.5,2\n2,4.25\n3,7\n")
    (tmp_path / "saved.csv").write_text("\ufeffsize;price\r\n1,5;2\r\n\r\n2;4,25\r\n3;7\r\n")
    printed = []
    for name in ["clean.txt", "saved.csv"]:
        argv = [tmp_path / name, "--predict", "-1e3", "--out", tmp_path]
        assert main(["run", "linearRegression.m", *map(str, argv)]) == 0
        printed.append(capsys.readouterr().out)
    assert "Estimate at -1000\n" in printed[0]
    assert printed[0] == printed[1]


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        (["ex1_multi", DATA_DIRECTORY / "one_feature.txt"], "has 2 columns, and ex1_multi needs 3"),
        (["ex1_multi", "--predict", "1650"], "one value for each of column 1, column 2: 2, not 1"),
        (["linearRegression", "--predict", "nan"], "finite numbers"),
        (["linearRegression", "row.txt"], "at least 2 rows and 2 columns"),
        (["linearRegression", "absent.txt"], "absent.txt"),
        (["linearRegression", "--out", "row.txt"], "row.txt is a file, not a folder"),
    ],
)
def test_invalid_input_is_rejected_before_any_output(monkeypatch, tmp_path, capsys, argv, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "row.txt").write_text("1,2,3\n")
    assert main(["run", *map(str, argv)]) == 2
    printed = capsys.readouterr()
    assert printed.out == ""
    assert message in printed.err
    assert [path.name for path in tmp_path.iterdir()] == ["row.txt"]
