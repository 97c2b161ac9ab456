"""Loading an assignment, and validating its references."""

import shutil

import pytest

from octave_port.cli.main import main
from octave_port.errors import InputError
from octave_port.grading.assignment import load_assignment
from octave_port.grading.integrations.key_file import read_key_file
from octave_port.grading.workflows import build_practice_zip
from tests.grading.solutions import EXAMPLES, write_files

LOGISTIC = EXAMPLES / "logistic"
TWICE_SOURCE = "function y = twice(x)\ny = 2 * x;\nend\n"
FUNCTION_TABLE = '[[function]]\nreference = "twice.m"\ninputs = "x[m,1]"\n'
CASE_GROUP_TABLE = '[[function.case_group]]\ncount = {}\ninputs = "{}"\n'


def test_custom_assignment_gives_partial_credit_and_hints_and_excuses_a_wrong_helper(grade):
    results = grade(LOGISTIC / "submissions", "--assignment", LOGISTIC / "assignment.toml")
    scores = {
        student: [function["score"] for function in functions.values()]
        for student, functions in results.items()
    }
    assert scores == {"student-01": [0, 10], "student-02": [5, 6]}
    assert results["student-01"]["costFunction"]["excused_for"] == ["sigmoid"]
    failed_result = results["student-02"]["costFunction"]
    assert "m times too large" in failed_result["cause"]
    assert "gradient" in failed_result["hint"]


def test_no_case_has_one_row_and_labels_may_be_integers(grade, tmp_path):
    files = {
        "a.toml": '[[function]]\nreference = "f.m"\ninputs = "X[m,n], k[m,1] in int 1..n"',
        "f.m": "function r = f(X, k)\nr = sum(X(:, k));\nend\n",
        "class/a.py": "def f(X, k): return X[:, k - 1].sum(axis=0)",
    }
    write_files(tmp_path, files)
    results = grade(tmp_path / "class", "--assignment", tmp_path / "a.toml")
    assert results["a"]["f"]["status"] == "passed"


@pytest.mark.parametrize(
    ("text", "reference", "message"),
    [
        ("title = ", TWICE_SOURCE, "not valid TOML"),
        ("title = 'a'", TWICE_SOURCE, "function: field required"),
        (FUNCTION_TABLE.partition("inputs")[0], TWICE_SOURCE, "function 1 inputs: field required"),
        (FUNCTION_TABLE + "point = 3", TWICE_SOURCE, "function 1 point: unknown key"),
        (FUNCTION_TABLE + "points = -1", TWICE_SOURCE, "points"),
        (FUNCTION_TABLE + "points = 0", TWICE_SOURCE, "no points"),
        (FUNCTION_TABLE + "points = {z = 1}", TWICE_SOURCE, "each output"),
        (FUNCTION_TABLE + "curve = 'z'", TWICE_SOURCE, "one of its outputs"),
        (FUNCTION_TABLE * 2, TWICE_SOURCE, "twice"),
        ("cases = 5000\n" + FUNCTION_TABLE, TWICE_SOURCE, "2000"),
        (FUNCTION_TABLE.replace("twice.m", "other.m"), TWICE_SOURCE, "no such file"),
        (FUNCTION_TABLE.replace("x[m,1]", "x, k"), TWICE_SOURCE, "lists 2 arguments"),
        (FUNCTION_TABLE.replace("m,1", "700,700"), TWICE_SOURCE, "limit of 1,000,000 numbers"),
        (FUNCTION_TABLE, TWICE_SOURCE.replace("2 * x", "(x"), "does not load"),
        (
            FUNCTION_TABLE,
            TWICE_SOURCE.replace("2 * x", "rand(size(x))"),
            "is random: it calls rand",
        ),
        (FUNCTION_TABLE, TWICE_SOURCE.replace("2 * x", "sin(1e9 * x)"), "is ill-conditioned"),
        (
            FUNCTION_TABLE + CASE_GROUP_TABLE.format(51, "x"),
            TWICE_SOURCE,
            "the limit is half of `cases`, 50",
        ),
        (
            FUNCTION_TABLE + CASE_GROUP_TABLE.format(0, "x"),
            TWICE_SOURCE,
            "function 1 case_group 1 count",
        ),
        (FUNCTION_TABLE + CASE_GROUP_TABLE.format(1, "x, k"), TWICE_SOURCE, "lists 2 arguments"),
    ],
)
def test_invalid_assignment_is_rejected(octave, tmp_path, capsys, text, reference, message):
    write_files(tmp_path, {"a.toml": text, "twice.m": reference, "class/a.m": TWICE_SOURCE})
    options = ["--out", tmp_path / "out", "--assignment", tmp_path / "a.toml", "--trusted"]
    assert main(["grade", *map(str, [tmp_path / "class", *options])]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out" / "results.json").exists()


@pytest.mark.parametrize("name", ["gradientDescent", "gradientDescentMulti"])
def test_descents_take_from_ten_to_hundreds_of_steps_and_do_not_converge(
    example_output_directory, name
):
    function = read_key_file(next(example_output_directory.glob(".kept/*.key")))[name]
    step_counts = [case[-1] for case in function.cases]
    assert (len(step_counts), min(step_counts)) == (100, 10)
    assert max(step_counts) > 400
    histories = [observation.outcome.outputs[1] for observation in function.observations]
    assert min(history[-2, 0] - history[-1, 0] for history in histories) > 1e-6


def record_reference(directory, body):
    files = {
        "a.toml": FUNCTION_TABLE.replace("x[m,1]", "x in int 1..20"),
        "twice.m": TWICE_SOURCE.replace("y = 2 * x;", body),
        "draw.m": "function r = draw()\nr = randi(2);\nend\n",
    }
    return build_practice_zip(load_assignment(write_files(directory, files) / "a.toml"))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("y = randperm(x);", "calls randperm"),
        ("y = x; if x == 7, y = x + randn; end", "calls randn"),
        ("y = x + (rand < 1e-9);", "calls rand"),
        ("y = x + draw();", "calls randi"),
        ("rand('state', 1); y = x * rand;", "calls rand"),
        ("try, y = x + rand; catch, y = x; end", "different results"),
        ("y = gallery('rando', x);", "different results"),
        ("rand('state', 1); y = gallery('rando', x);", "different results"),
        ("c = clock; y = c(1) - x;", "depends on the clock"),
        ("y = floor(now) + x;", "depends on the clock"),
    ],
)
def test_nondeterministic_reference_is_rejected(octave, tmp_path, body, message):
    with pytest.raises(InputError, match=message):
        record_reference(tmp_path, body)


@pytest.mark.parametrize(
    "body",
    [
        "tic; start = clock; y = 2 * x; printf('%g %g %s', toc, etime(clock, start), date);",
        "rand('seed', 1); if nargin < 1, x = rand; end; time = 2; y = time * x;",
        "y = eigs(sparse(diag([1:29, 30 + x])), 1);",
    ],
)
def test_deterministic_reference_may_name_clocks_and_generators(octave, tmp_path, body):
    (tmp_path / "key").write_bytes(record_reference(tmp_path, body))
    assert len(read_key_file(tmp_path / "key")["twice"].cases) == 100


@pytest.mark.parametrize("export", [["practice"], ["gradescope", "--only", "twice"]])
def test_exports_reject_a_random_reference(octave, tmp_path, capsys, export):
    files = {
        "a.toml": FUNCTION_TABLE + '[[function]]\nreference = "draw.m"\ninputs = "k in int 2..5"',
        "twice.m": TWICE_SOURCE,
        "draw.m": "function r = draw(k)\nr = randi(k);\nend\n",
    }
    write_files(tmp_path, files)
    options = ["--assignment", tmp_path / "a.toml", "--out", tmp_path / "out.zip"]
    assert main(["export", *export, *map(str, options)]) == 2
    assert "draw.m is random" in capsys.readouterr().err
    assert not (tmp_path / "out.zip").exists()


def test_changed_reference_invalidates_every_cached_result(
    grade, create_output_directory, tmp_path
):
    course, output_directory = (
        shutil.copytree(LOGISTIC, tmp_path / "course"),
        create_output_directory(),
    )
    arguments = (
        course / "submissions",
        "--assignment",
        course / "assignment.toml",
        "--only",
        "sigmoid",
    )
    before = grade(*arguments, out=output_directory)
    (course / "sigmoid.m").write_text("function g = sigmoid(z)\ng = 1 ./ (1 + exp(z));\nend\n")
    after = grade(*arguments, out=output_directory)
    assert [functions["sigmoid"]["score"] for functions in before.values()] == [0, 5]
    assert [functions["sigmoid"]["score"] for functions in after.values()] == [5, 0]
