"""The outputs of `grade`, its reuse of cached results, and its interruption."""

import csv
import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from octave_port.cli.main import main
from tests.grading.solutions import COST, EXAMPLES, octave, write_files

FUNCTION_NAME = "computeCost"


def test_example_class_gets_the_expected_scores(example_output_directory):
    results = json.loads((example_output_directory / "results.json").read_text())
    assert results["format"] == 1
    scores = [(entry["score"], entry["max_score"]) for entry in results["submissions"]]
    assert scores == [(60, 60), (52, 60), (50, 60), (46, 60), (30, 60), (50, 60)]
    rows = list(csv.DictReader((example_output_directory / "grades.csv").read_text().splitlines()))
    assert [row["score"] for row in rows] == ["60", "52", "50", "46", "30", ""]
    assert (rows[-1]["to_review"], rows[-1]["normalEqn"]) == ("normalEqn", "")


def test_rerun_grades_changed_submissions_and_preserves_edited_sheets(
    grade, create_output_directory, tmp_path, capsys
):
    class_directory, output_directory = tmp_path / "class", create_output_directory()
    write_files(class_directory / "student-01", octave(FUNCTION_NAME, COST))
    write_files(class_directory / "student-02", octave(FUNCTION_NAME, "J = 1;"))
    options = (
        "--only",
        FUNCTION_NAME,
        "--gradebook",
        EXAMPLES / "canvas-gradebook.csv",
        "--column",
        "Exercise 1",
    )
    assert (
        grade(class_directory, *options, out=output_directory)["student-02"][FUNCTION_NAME][
            "status"
        ]
        == "failed"
    )
    write_files(class_directory / "student-02", octave(FUNCTION_NAME, COST))
    (output_directory / "grades.csv").write_text("edited by hand")
    assert (
        grade(class_directory, *options, out=output_directory)["student-02"][FUNCTION_NAME][
            "status"
        ]
        == "passed"
    )
    assert "1 unchanged" in capsys.readouterr().out
    assert (output_directory / "grades-edited.csv").read_text() == "edited by hand"
    for name, expected in [("gradebook.csv", "0.00"), ("gradebook-2.csv", "100.00")]:
        assert (
            list(csv.reader((output_directory / name).read_text().splitlines()))[3][6] == expected
        )


def test_interrupted_run_caches_finished_results_and_leaves_no_process_or_file(
    grade, create_output_directory, tmp_path, capsys
):
    class_directory, output_directory = tmp_path / "class", create_output_directory()
    temporary_directory = write_files(tmp_path / "scratch", {})
    write_files(class_directory / "a", octave(FUNCTION_NAME, COST))
    write_files(class_directory / "b", octave(FUNCTION_NAME, "while true, end"))
    options = ["--only", FUNCTION_NAME, "--timeout", "40"]
    command = [sys.executable, "-m", "octave_port", "grade", class_directory]
    command += ["--out", output_directory, *options]
    with subprocess.Popen(
        command, env={**os.environ, "TMPDIR": str(temporary_directory)}
    ) as process:
        while not list(output_directory.glob(".kept/*.json")) and process.poll() is None:
            time.sleep(0.02)
        descendants = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGTERM)
        assert process.wait(20) == 130
    assert descendants
    assert not [
        child
        for child in descendants
        if child.is_running() and child.status() != psutil.STATUS_ZOMBIE
    ]
    assert not list(temporary_directory.iterdir())
    write_files(class_directory / "b", octave(FUNCTION_NAME, COST))
    grade(class_directory, *options, out=output_directory)
    assert "1 unchanged" in capsys.readouterr().out


def test_foreign_files_are_not_overwritten(sandbox, tmp_path):
    page = write_files(tmp_path, {"index.html": "mine"}) / "index.html"
    assert main(["grade", str(EXAMPLES / "submissions"), "--out", str(tmp_path)]) == 2
    assert main(["export", "practice", "--out", str(page)]) == 2
    assert page.read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["submissions", "--only", "cost"], "There are: computeCost"),
        (["submissions", "--column", "a"], "--gradebook"),
        (["submissions/student-01"], "one student's work"),
    ],
)
def test_invalid_arguments_are_explained(sandbox, tmp_path, capsys, arguments, message):
    assert (
        main(["grade", str(EXAMPLES / arguments[0]), *arguments[1:], "--out", str(tmp_path)]) == 2
    )
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
