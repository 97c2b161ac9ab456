"""A second `grade` run loses nothing in its output directory."""

import errno
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from octave_port.cli.main import main
from octave_port.files import lock_directory

FIXTURE = Path(__file__).parents[2] / "stored" / "format-1" / "grading"
GRADE_ARGV = [
    "grade",
    "submissions",
    "--assignment",
    "assignment.toml",
    "--out",
    "graded",
    "--trusted",
]
OUTPUT_NAMES = [
    "feedback/student-01.html",
    "feedback/student-02.html",
    "grades.csv",
    "index.html",
    "results.json",
]
OUTPUT_DIRECTORY = Path("graded")


def read_outputs():
    paths = (path for path in sorted(OUTPUT_DIRECTORY.rglob("*")) if ".kept" not in path.parts)
    return {
        path.relative_to(OUTPUT_DIRECTORY).as_posix(): path.read_bytes()
        for path in paths
        if path.is_file()
    }


def correct_second_submission():
    shutil.copy("sigmoid.m", "submissions/student-02.m")


@pytest.fixture(scope="module")
def regraded_fixture(octave, tmp_path_factory):
    directory = shutil.copytree(FIXTURE, tmp_path_factory.mktemp("regraded"), dirs_exist_ok=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(directory)
        assert main(GRADE_ARGV) == 0
    return directory


@pytest.fixture
def current_format_directory(regraded_fixture, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(regraded_fixture, tmp_path / "current"))


@pytest.fixture
def format_1_directory(octave, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FIXTURE, tmp_path / "format_1"))


@pytest.mark.parametrize("fixture_name", ["current_format_directory", "format_1_directory"])
@pytest.mark.parametrize("name", ["index.html", "feedback/student-02.html", "results.json"])
def test_edited_output_is_rejected_before_grading(name, fixture_name, request, monkeypatch, capsys):
    request.getfixturevalue(fixture_name)
    monkeypatch.delattr("octave_port.grading.run.GradingRun.grade_submissions")
    edited_content = (OUTPUT_DIRECTORY / name).read_bytes().replace(b"wrong values", b"wrong sign")
    (OUTPUT_DIRECTORY / name).write_bytes(edited_content)
    assert main(GRADE_ARGV) == 2
    assert f"not overwritten: {name}. " in capsys.readouterr().err
    assert (OUTPUT_DIRECTORY / name).read_bytes() == edited_content


@pytest.mark.parametrize("name", ["results.json", "feedback/student-01.html", "submissions-2.html"])
def test_foreign_file_is_rejected_and_nothing_is_created(name, format_1_directory, monkeypatch):
    monkeypatch.setattr("octave_port.report.grading.pages.SUBMISSIONS_PER_PAGE", 1)
    shutil.rmtree(OUTPUT_DIRECTORY)
    (OUTPUT_DIRECTORY / "feedback").mkdir(parents=True)
    (OUTPUT_DIRECTORY / name).write_text("notes")
    assert main(GRADE_ARGV) == 2
    assert (read_outputs(), (OUTPUT_DIRECTORY / ".kept").exists()) == ({name: b"notes"}, False)


def test_format_1_directory_of_another_assignment_is_rejected(format_1_directory, capsys):
    assert main([argument for argument in GRADE_ARGV if "assignment" not in argument]) == 2
    assert "index.html" in capsys.readouterr().err


def test_outputs_are_recognised_without_the_cache(current_format_directory):
    shutil.rmtree(OUTPUT_DIRECTORY / ".kept")
    assert main(GRADE_ARGV) == 0
    assert list(read_outputs()) == OUTPUT_NAMES


def test_outputs_and_the_edited_copy_preserve_their_mode(current_format_directory):
    (OUTPUT_DIRECTORY / "grades.csv").write_text("edited")
    for name in OUTPUT_NAMES:
        (OUTPUT_DIRECTORY / name).chmod(0o600)
    correct_second_submission()
    assert main(GRADE_ARGV) == 0
    assert read_outputs()["grades-edited.csv"] == b"edited"
    assert {(OUTPUT_DIRECTORY / name).stat().st_mode & 0o777 for name in read_outputs()} == {0o600}


@pytest.mark.parametrize("failing_name", ["index.html", "grades.csv", "grades.sha256"])
def test_rerun_after_a_full_disk_sees_no_edit(failing_name, format_1_directory, monkeypatch):
    replace, results_path = Path.replace, OUTPUT_DIRECTORY / "results.json"

    def replace_until_full(source, target):
        # The digest file is written before and after grades.csv; only the second write fails.
        has_new_grades = "student-02,5" in (OUTPUT_DIRECTORY / "grades.csv").read_text()
        is_regraded = '"student-02", "score": 5' in results_path.read_text()
        is_full = has_new_grades if failing_name == "grades.sha256" else is_regraded
        if is_full and target.name == failing_name:
            raise OSError(errno.ENOSPC, "No space left on device")
        return replace(source, target)

    correct_second_submission()
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace_until_full)
        assert main(GRADE_ARGV) == 2
    Path("submissions/student-01.py").write_text("def sigmoid(z):\n    return z\n")
    assert main(GRADE_ARGV) == 0
    assert list(read_outputs()) == OUTPUT_NAMES
    assert '"student-01", "score": 0' in results_path.read_text()


def test_only_unmodified_stale_pages_are_moved(current_format_directory, capsys):
    stale_page = read_outputs()["feedback/student-02.html"]
    (OUTPUT_DIRECTORY / "feedback/copy.html").write_bytes(stale_page)
    Path("submissions/student-02.m").unlink()
    assert main(GRADE_ARGV) == 0
    assert sorted(path.name for path in OUTPUT_DIRECTORY.glob("feedback/*")) == [
        "copy.html",
        "student-01.html",
    ]
    assert (OUTPUT_DIRECTORY / ".kept/stale/feedback/student-02.html").read_bytes() == stale_page
    assert "left in place: feedback/copy.html" in capsys.readouterr().out


def test_overlapping_run_waits(current_format_directory):
    correct_second_submission()
    previous_outputs = read_outputs()
    with lock_directory(OUTPUT_DIRECTORY / ".kept"):
        process = subprocess.Popen(
            [sys.executable, "-m", "octave_port", *GRADE_ARGV], stderr=subprocess.PIPE, text=True
        )
        message, outputs_while_locked = process.stderr.readline(), read_outputs()
    process.communicate(timeout=170)
    assert "waiting for another run" in message
    assert (outputs_while_locked, process.returncode) == (previous_outputs, 0)
    assert b"student-02,5" in read_outputs()["grades.csv"]


def test_empty_submission_is_not_entered_in_the_gradebook(current_format_directory, capsys):
    Path("submissions/student-03").mkdir()
    lines = ["Student,ID,SIS Login ID,Section,Exercise (1)", "Points Possible,,,,10.00"]
    lines += [f"Student {n},{n},student-0{n},A," for n in (1, 2, 3)]
    Path("canvas.csv").write_text("\n".join(lines))
    assert main([*GRADE_ARGV, "--gradebook", "canvas.csv"]) == 0
    rows = (OUTPUT_DIRECTORY / "gradebook.csv").read_text().splitlines()[2:]
    assert [row.split(",")[-1] for row in rows] == ["10.00", "0.00", ""]
    assert "not entered: student-03" in capsys.readouterr().out


def test_moodle_download_with_a_canvas_sheet_is_rejected(current_format_directory, capsys):
    shutil.copy("sigmoid.m", "submissions/Student A_1_assignsubmission_file_sigmoid.m")
    Path("canvas.csv").write_text("Student,ID,Section,Exercise (1)\nPoints Possible,,,5\nB,1,A,\n")
    assert main([*GRADE_ARGV, "--gradebook", "canvas.csv"]) == 2
    assert "Moodle download" in capsys.readouterr().err
