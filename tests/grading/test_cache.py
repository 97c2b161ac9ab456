"""Cached expected outputs and results are reused only while they are valid."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from octave_port.grading.assignment import load_assignment
from octave_port.grading.cache import ResultCache, load_or_record_expected_outputs
from octave_port.grading.feedback import causes
from octave_port.grading.references.reference_runner import open_references
from octave_port.grading.results import FunctionResult, SubmissionResult

FORMAT_1 = Path(__file__).parents[1] / "stored" / "format-1" / "grading"
FORMAT_1_CACHE = FORMAT_1 / "graded" / ".kept"


@pytest.fixture
def assignment():
    return load_assignment(FORMAT_1 / "assignment.toml")


def record_sigmoid(assignment, cache_directory):
    with open_references(assignment) as references:
        return load_or_record_expected_outputs(assignment, references, cache_directory)["sigmoid"]


def list_outputs(key):
    return [observation.outcome.outputs for observation in key.observations]


def assert_equal_rows(actual_rows, expected_rows):
    for actual, expected in zip(actual_rows, expected_rows, strict=True):
        np.testing.assert_equal(actual, expected)


def test_cached_expected_outputs_load_without_a_reference_runner(octave, assignment, tmp_path):
    recorded = record_sigmoid(assignment, tmp_path)
    cached = load_or_record_expected_outputs(assignment, None, tmp_path)["sigmoid"]
    assert_equal_rows(cached.cases, recorded.cases)
    assert_equal_rows(list_outputs(cached), list_outputs(recorded))


def test_format_1_key_file_is_reused_unmodified(assignment, tmp_path):
    stored_path = next(FORMAT_1_CACHE.glob("*.key"))
    key_path = shutil.copy(stored_path, tmp_path / f"{assignment.fingerprint[:32]}.key")
    cached = load_or_record_expected_outputs(assignment, None, tmp_path)["sigmoid"]
    assert len(cached.cases) == assignment.case_count
    for (z,), (expected,) in zip(cached.cases, list_outputs(cached), strict=True):
        np.testing.assert_allclose(expected, 1 / (1 + np.exp(-z)), rtol=1e-14)
    assert key_path.read_bytes() == stored_path.read_bytes()


def test_damaged_key_file_is_recorded_again(octave, assignment, tmp_path):
    record_sigmoid(assignment, tmp_path)
    (key_path,) = tmp_path.glob("*.key")
    content = key_path.read_bytes()
    key_path.write_bytes(content[:-50])
    record_sigmoid(assignment, tmp_path)
    assert key_path.read_bytes() == content


def test_result_loads_only_with_its_fingerprint(tmp_path):
    function = FunctionResult(status="review", cause="text", cause_id=causes.GRADER_FAILURE.id)
    result, cache = SubmissionResult(id="a", functions={"f": function}), ResultCache(tmp_path)
    cache.save_result(result, "first")
    assert cache.load_result("a", "first") == result
    assert (cache.load_result("a", "second"), cache.load_result("b", "first")) == (None, None)


def test_format_1_results_are_readable():
    results = ResultCache(FORMAT_1_CACHE).read_all_results()
    assert {result.id: result.score for result in results} == {"student-01": 5, "student-02": 0}
