"""Stored files must open in every later release.

Commit 42b13fd wrote those in format-1/. format-2/ has format-2 recordings of the same references.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from octave_port.recording.storage import load_recording
from octave_port.values.conversion import to_python
from octave_port.values.model import Opaque, get_class_name

STORED = Path(__file__).parent / "stored"
FORMAT_1 = STORED / "format-1"


@pytest.fixture
def copy_fixture(tmp_path):
    return lambda name: shutil.copytree(FORMAT_1 / name, tmp_path, dirs_exist_ok=True)


@pytest.fixture(params=["format-1", "format-2"])
def copy_each_format(request, copy_fixture, tmp_path):
    """Copy a fixture with the recordings of each format in turn."""

    def copy_with_recordings(name):
        copy_fixture(name)
        shutil.copytree(STORED / request.param / name, tmp_path, dirs_exist_ok=True)

    return copy_with_recordings


def get_verdicts(process):
    return {entry["name"]: entry["verdict"] for entry in json.loads(process.stdout)["functions"]}


def test_project_replays(copy_fixture, command):
    copy_fixture(".")
    exit_code, report, _ = command("verify", "--replay", "--json")
    assert (exit_code, report["functions"][0]["cases"]) == (0, 100)


def load_classify_calls(format_name):
    """Return the outcomes of the stored calls that raised, and the observations that returned."""
    recording = load_recording(STORED / format_name / "output_classes" / "classify.rec")
    assert len(recording.observations) == 70
    assert any(observation.rounding.leaves[0].is_on_tie for observation in recording.observations)
    errors = [o.outcome for o in recording.observations if o.case[1] == 3]
    return errors, [o for o in recording.observations if o.case[1] != 3]


@pytest.mark.parametrize("format_name", ["format-1", "format-2"])
def test_recording_gives_error_messages_and_comparands(format_name):
    errors, observations = load_classify_calls(format_name)
    assert {(error.status, error.message) for error in errors} == {
        ("error", "k = 3 is not supported")
    }
    for observation in observations:
        x, k = observation.case
        _, root, flags, count, half, label, info = observation.outcome.comparands
        assert np.array_equal(root, x + 1j * k) and np.array_equal(flags, x > 0)
        assert (type(k), count.item(), half.item(), half.dtype) == (int, k, k / 2, np.float32)
        assert (label, info) == (Opaque("char"), Opaque("struct"))


def test_format_2_recording_gives_error_identifiers_and_values():
    errors, observations = load_classify_calls("format-2")
    assert {error.error_kind for error in errors} == {"classify:unsupported"}
    for observation in observations:
        outputs, k = observation.outcome.outputs, observation.case[1]
        class_names = " ".join(map(get_class_name, outputs))
        assert class_names == "double double logical int8 single char struct"
        label, info = map(to_python, outputs[-2:])
        assert (label, info["items"], info["matrix"][1, 0]) == ("text", [k, "a"], k)


def test_translated_directory_replays(copy_fixture, cli, tmp_path):
    copy_fixture("translation")
    process = cli("verify", "--replay", "--json", cwd=tmp_path / "translated")
    assert process.returncode == 0
    assert set(get_verdicts(process)) == {"rowScale", "sigmoid"}


def test_manifest_distinguishes_generated_from_edited_modules(copy_fixture, cli, tmp_path, octave):
    copy_fixture("translation")
    edited_path = tmp_path / "translated" / "clampBelow.py"
    edited_text = edited_path.read_text() + "# edited\n"
    edited_path.write_text(edited_text)
    source_path = tmp_path / "course" / "rowScale.m"
    source_path.write_text(source_path.read_text().replace("X ./ scale", "7 * X ./ scale"))

    assert cli("translate", "course/rowScale.m", "--out", "translated").returncode == 0
    assert "7 * X" in (tmp_path / "translated" / "rowScale.py").read_text()
    assert edited_path.read_text() == edited_text
    assert cli("verify", "--replay", cwd=tmp_path / "translated").returncode == 0


@pytest.mark.parametrize("options", [[], ["--replay"]], ids=["live", "replay"])
def test_failed_file_supplies_its_counterexample(options, copy_each_format, cli, tmp_path, octave):
    copy_each_format("counterexample")
    (entry,) = json.loads(cli("verify", "--json", *options).stdout)["functions"]
    assert (entry["verdict"], entry["counterexample"]["inputs"]) == ("differs", {"x": 77})
    assert entry["cases"] == 61

    (tmp_path / "recordings" / "passThrough.failed").unlink()
    (entry,) = json.loads(cli("verify", "--json", *options).stdout)["functions"]
    # Without the file, only a live check finds it, by going on to all 300 allowed inputs.
    assert (entry["verdict"], entry["cases"]) == (
        ("identical", 60) if options else ("differs", 300)
    )


def test_recording_with_data_files_replays_until_one_changes(copy_each_format, cli, tmp_path):
    copy_each_format("data_file")
    arguments = ["verify", "scale.m", "scale.py", "--replay", "scale.rec"]
    assert cli(*arguments).returncode == 0

    (tmp_path / "factor.txt").write_text("4\n")
    process = cli(*arguments)
    assert (process.returncode, "stale" in process.stdout) == (2, True)


def test_practice_zip_checks_submissions(copy_each_format, cli, octave):
    copy_each_format("grading")
    assert cli("selfcheck", "submissions/student-01.py", "practice.zip").returncode == 0
    assert cli("selfcheck", "submissions/student-02.m", "practice.zip").returncode == 1


def test_graded_directory_is_graded_again_in_place(copy_fixture, cli, tmp_path, octave):
    copy_fixture("grading")
    output_directory = tmp_path / "graded"

    def list_outputs():
        paths = (path.relative_to(output_directory) for path in output_directory.rglob("*"))
        return sorted(path for path in paths if not path.parts[0].startswith("."))

    stored_outputs = list_outputs()
    shutil.copy(tmp_path / "sigmoid.m", tmp_path / "submissions" / "student-02.m")
    options = ["--assignment", "assignment.toml", "--out", "graded", "--trusted"]
    assert cli("grade", "submissions", *options).returncode == 0

    results = json.loads((output_directory / "results.json").read_text())
    assert [submission["score"] for submission in results["submissions"]] == [5, 5]
    assert list_outputs() == stored_outputs
