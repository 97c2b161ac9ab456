import json
import os
import shutil
import subprocess
import sys

import pytest

from octave_port.cli.main import main
from octave_port.errors import InputError
from octave_port.execution.sandbox.backends import BubblewrapSandbox
from tests.grading.solutions import EXAMPLES, write_files


@pytest.fixture(scope="session")
def sandbox(octave, missing):
    try:
        return BubblewrapSandbox([octave.prefix], [])
    except InputError as error:
        missing(str(error))


@pytest.fixture
def start_in_container(sandbox, octave):
    """Start an unpacked autograder in a mock of Gradescope's container."""
    processes = []

    def start(root):
        command = ["bwrap", "--die-with-parent", "--unshare-pid", "--unshare-net"]
        command += ["--proc", "/proc", "--dev", "/dev", "--perms", "1777", "--tmpfs", "/tmp"]
        command += [*sandbox.mount_options, "--bind", root, "/autograder"]
        command += ["bash", "/autograder/run_autograder"]
        environment = {**os.environ, **octave.environment}
        environment |= {"OCTAVE_PORT_PYTHON": sys.executable, "TMPDIR": "/tmp"}
        processes.append(subprocess.Popen(command, env=environment))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture(scope="session")
def example_output_directory(sandbox, tmp_path_factory):
    """The example class, graded once."""
    out = tmp_path_factory.mktemp("example")
    assert main(["grade", str(EXAMPLES / "submissions"), "--out", str(out)]) == 0
    return out


@pytest.fixture(scope="session")
def create_output_directory(example_output_directory, tmp_path_factory):
    """Return a factory of output directories that have exercise 1's recording cached."""

    def create_directory():
        out = tmp_path_factory.mktemp("out")
        (out / ".kept").mkdir()
        shutil.copy(next(example_output_directory.glob(".kept/*.key")), out / ".kept")
        return out

    return create_directory


@pytest.fixture(scope="session")
def grade(create_output_directory, tmp_path_factory):
    """Grade a directory or {student: {file: content}}, and return {student: {function: result}}."""

    def run(submissions, *options, out=None):
        if isinstance(submissions, dict):
            students, submissions = submissions, tmp_path_factory.mktemp("class")
            for student, files in students.items():
                write_files(submissions / student, files)
        out = out or create_output_directory()
        assert main(["grade", str(submissions), "--out", str(out), *map(str, options)]) == 0
        results = json.loads((out / "results.json").read_text())
        return {submission["id"]: submission["functions"] for submission in results["submissions"]}

    return run
