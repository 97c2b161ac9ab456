"""The practice zip and the Gradescope autograder."""

import gzip
import json
import os
import random
import shutil
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest

from octave_port.cli.main import main
from octave_port.errors import InputError
from octave_port.grading.integrations.key_file import read_key_file
from octave_port.outputs import CHECKSUM_PREFIX
from tests.grading.solutions import CORRECT_FILES, EXAMPLES, python, write_files

FORMAT_1 = Path(__file__).parents[2] / "stored" / "format-1" / "grading"
SUBMISSIONS = EXAMPLES / "submissions"
ONLY_OPTION = ["--only", "computeCost", "featureNormalize"]


@pytest.fixture(scope="module")
def practice_path(octave, tmp_path_factory):
    path = tmp_path_factory.mktemp("practice") / "practice.zip"
    assert main(["export", "practice", "--out", str(path), *ONLY_OPTION]) == 0
    return path


def test_practice_zip_has_no_graded_case_and_no_source(practice_path, example_output_directory):
    graded_cases, practice_cases = (
        read_key_file(path)["computeCost"].cases
        for path in (next(example_output_directory.glob(".kept/*.key")), practice_path)
    )
    assert len(practice_cases) == 100
    assert not any(np.array_equal(a[0], b[0]) for a in graded_cases for b in practice_cases)
    with zipfile.ZipFile(practice_path) as archive:
        assert archive.namelist() == ["contents.json", "computeCost.rec", "featureNormalize.rec"]
        assert b"length(y)" not in gzip.decompress(archive.read("computeCost.rec"))


def test_selfcheck_needs_octave_only_for_octave_submissions(practice_path, capsys, monkeypatch):
    assert main(["selfcheck", str(SUBMISSIONS / "student-01"), str(practice_path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["score"] == 20
    monkeypatch.setenv("OCTAVE_EXECUTABLE", "none")
    assert main(["selfcheck", str(SUBMISSIONS / "student-02.py"), str(practice_path)]) == 1
    text = capsys.readouterr().out
    assert all(
        fragment in text for fragment in ["computeCost: passed", "ddof=1", "yours", "12 of 20"]
    )
    assert main(["selfcheck", str(SUBMISSIONS / "student-01"), str(practice_path)]) == 2
    assert "Octave was not found" in capsys.readouterr().err


def test_damaged_practice_zip_is_rejected(practice_path, tmp_path):
    rng, content = random.Random(1), practice_path.read_bytes()
    for _ in range(30):
        offset = rng.randrange(100, len(content) - 300)
        (tmp_path / "damaged").write_bytes(
            content[:offset] + rng.randbytes(8) + content[offset + 8 :]
        )
        with pytest.raises(InputError, match="damaged"):
            read_key_file(tmp_path / "damaged")


def test_autograder_runs_submissions_as_an_unprivileged_user(start_in_container, tmp_path):
    """The zip runs as root in a mock of Gradescope's container, where octave-port is hidden."""
    if os.geteuid() != 0:
        pytest.skip("Gradescope starts the autograder as root")
    root, archive_path = tmp_path / "autograder", tmp_path / "autograder.zip"
    assert (
        main(["export", "gradescope", "--out", str(archive_path), *ONLY_OPTION, "normalEqn"]) == 0
    )
    with zipfile.ZipFile(archive_path) as archive:
        archive.extractall(root / "source")
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
    (root / "source" / "run_autograder").rename(root / "run_autograder")
    subprocess.run(["bash", "-n", root / "source" / "setup.sh"], check=True)
    probe = """
        import os
        reached = []
        for path, mode in [
            ('source/references/computeCost/computeCost.m', 'r'),
            ('source/octave_port/mirrors/computeCost.py', 'r'),
            ('results/results.json', 'w'),
        ]:
            try: open('/autograder/' + path, mode)
            except PermissionError: reached.append('denied')
        raise RuntimeError(f'{reached} root={os.getuid() == 0}')"""
    submission_files = {
        "computeCost.m": CORRECT_FILES["computeCost.m"],
        "a.py": "def normalEquation(): pass",
    }
    write_files(root / "submission", submission_files | python("featureNormalize", probe))
    assert start_in_container(root).wait() == 0
    results = json.loads((root / "results" / "results.json").read_text())
    assert (results["score"], "not final" in results["output"]) == (10, True)
    assert [(test["name"], test["status"], test["max_score"]) for test in results["tests"]] == [
        ("computeCost", "passed", 10),
        ("featureNormalize", "failed", 10),
        ("normalEqn (needs review)", "failed", 10),
    ]
    assert "['denied', 'denied', 'denied'] root=False" in results["tests"][1]["output"]


def test_format_1_practice_zip_is_replaced_and_its_index_is_unchanged(octave, tmp_path):
    path = shutil.copy(FORMAT_1 / "practice.zip", tmp_path / "practice.zip")
    options = ["--assignment", str(FORMAT_1 / "assignment.toml"), "--out", str(path)]
    assert main(["export", "practice", *options]) == 0
    with zipfile.ZipFile(path) as actual, zipfile.ZipFile(FORMAT_1 / "practice.zip") as stored:
        assert actual.comment.startswith(CHECKSUM_PREFIX)
        assert actual.namelist() == stored.namelist()
        assert actual.read("contents.json") == stored.read("contents.json")
