"""The exported autograder saves the points earned so far, however it is terminated."""

import io
import json
import os
import sys
import time
import zipfile

import pytest

from octave_port.grading.assignment import load_assignment
from octave_port.grading.integrations.gradescope_export import KEY_FILE_NAME, build_autograder_zip
from tests.grading.solutions import write_files

FUNCTION_NAMES = ["first", "second", "third"]
HANG_STATEMENT = "__import__('threading').Event().wait(1000)"


@pytest.fixture(scope="module")
def archive(sandbox, tmp_path_factory):
    """Each function adds its index to x. No call reaches the per-call timeout."""
    if os.geteuid() != 0:
        pytest.skip("Gradescope starts the autograder as root")
    files = {"a.toml": ""}
    for index, name in enumerate(FUNCTION_NAMES):
        files["a.toml"] += f'[[function]]\nreference = "{name}.m"\ninputs = "x"\n'
        files[f"{name}.m"] = f"function y = {name}(x)\ny = x + {index};\nend\n"
    directory = write_files(tmp_path_factory.mktemp("assignment"), files)
    return build_autograder_zip(load_assignment(directory / "a.toml"), timeout=1000)


@pytest.fixture
def root(archive, tmp_path):
    zipfile.ZipFile(io.BytesIO(archive)).extractall(tmp_path / "source")
    (tmp_path / "source" / "run_autograder").rename(tmp_path / "run_autograder")
    return tmp_path


@pytest.fixture
def start_autograder(root, start_in_container):
    def start(time_limit=600, **bodies):
        script = root / "run_autograder"
        script.write_text(script.read_text().replace("-limit 600", f"-limit {time_limit}"))
        for index, name in enumerate(FUNCTION_NAMES):
            source = f"def {name}(x):\n    {bodies.get(name, 'pass')}\n    return x + {index}\n"
            write_files(root / "submission", {f"{name}.py": source})
        return start_in_container(root)

    return start


def read_results(root):
    return json.loads((root / "results" / "results.json").read_text())


def get_scores(root):
    return [test["score"] for test in read_results(root)["tests"]]


def test_killed_run_leaves_partial_scores(root, start_autograder):
    process = start_autograder(second=HANG_STATEMENT)
    while process.poll() is None and not (
        (root / "results" / "results.json").exists() and read_results(root)["score"]
    ):
        time.sleep(0.05)
    process.kill()
    process.wait()
    results = read_results(root)
    assert (get_scores(root), "not final" in results["output"]) == ([10, 0, 0], True)
    assert "not graded" in results["tests"][2]["output"]


def test_hung_function_leaves_time_for_other_functions(root, start_autograder):
    assert start_autograder(time_limit=15, first=HANG_STATEMENT).wait(120) == 0
    assert get_scores(root) == [0, 10, 10]
    hung_test = read_results(root)["tests"][0]
    assert (hung_test["name"], "time limit" in hung_test["output"]) == (
        "first (needs review)",
        True,
    )


def test_memory_exhaustion_fails_only_the_responsible_function(root, start_autograder):
    # No process exceeds the per-process limit, and each one's parent exits.
    allocation = "import time; data = b'x' * 200_000_000; time.sleep(1000)"
    command = f'{sys.executable} -c "{allocation}" &' * 5
    process = start_autograder(
        first="from third import third; return third(x) - 2",
        second="b'x' * 900_000_000",
        third=f"__import__('os').system({command!r}); {HANG_STATEMENT}",
    )
    assert process.wait(120) == 0
    assert get_scores(root) == [10, 0, 0]
    assert all("too much memory" in test["output"] for test in read_results(root)["tests"][1:])


@pytest.mark.parametrize(
    ("path", "content", "message"),
    [
        ("octave_port/__init__.py", "raise ImportError", "did not start"),
        (KEY_FILE_NAME, "damaged", "not graded"),
        (
            "octave_port/grading/scoring.py",
            "import os\ngrade_submission = grade_function = lambda *_: os.abort()",
            "the grader itself failed",
        ),
    ],
)
def test_grader_failure_leaves_a_results_file(root, start_autograder, path, content, message):
    (root / "source" / path).write_text(content)
    start_autograder().wait(120)
    results = read_results(root)
    assert (results["score"], "not final" in results["output"]) == (0, True)
    assert message in json.dumps(results)
