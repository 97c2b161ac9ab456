"""The loop that `verify` and `grade` share, on outcomes that need no Octave."""

import math

import numpy as np
import pytest

from octave_port.courses.linear_regression_bugs import BUGS_BY_FUNCTION
from octave_port.execution.calls import Outcome
from octave_port.grading.feedback import causes
from octave_port.recording.model import Observation
from octave_port.spec.model import Sample
from octave_port.values.comparands import PYTHON_NONE
from octave_port.verification.batches import Batch
from octave_port.verification.case_results import CaseStatus
from octave_port.verification.diagnosis.rules import RULES
from octave_port.verification.engine import Engine
from octave_port.verification.mismatches import locate_largest_error
from octave_port.verification.tolerance.fixed import FixedTolerance
from octave_port.verification.tolerance.measured import MeasuredTolerance

ROW, SCALAR = np.array([[1.0, 2.0]]), np.array([[100.0]])
FIXED = FixedTolerance(1e-8)
MEASURED = MeasuredTolerance(candidate=None, oracle=None)


def build_outcome(*outputs):
    return Outcome("returned", outputs)


def compare_outcome(actual, policy):
    observation = Observation(Sample((0.0,)), build_outcome(ROW, SCALAR))
    engine = Engine(lambda cases: lambda: [actual], policy, ["a", "b"])
    return engine.compare_batch(Batch.from_observations([observation]))


@pytest.mark.parametrize("policy", [FIXED, MEASURED], ids=["fixed", "measured"])
@pytest.mark.parametrize(
    ("actual", "expected_failures"),
    [
        (build_outcome(ROW, SCALAR), []),
        (build_outcome(ROW, np.nextafter(SCALAR, 0)), []),
        (build_outcome(ROW, SCALAR + 1), [("b", "value")]),
        (build_outcome(ROW * math.nan, SCALAR), [("a", "value")]),
        (build_outcome(ROW.T, SCALAR), [("a", "shape")]),
        (build_outcome(ROW, PYTHON_NONE), [("b", "class")]),
        (build_outcome(PYTHON_NONE), [("a", "class"), ("b", "class")]),
        (Outcome("error", message="failed"), [("a", "error"), ("b", "error")]),
        (Outcome("timeout"), [("a", "error"), ("b", "error")]),
    ],
)
def test_both_policies_report_the_same_mismatches(actual, expected_failures, policy):
    (result,) = compare_outcome(actual, policy)
    assert [(str(m.path), m.kind) for m in result.failures] == expected_failures
    assert result.has_passed == (not expected_failures)


def test_policies_differ_in_tolerance():
    actual = build_outcome(ROW, SCALAR + 1e-7)
    assert compare_outcome(actual, FIXED)[0].status is CaseStatus.AGREES
    assert compare_outcome(actual, MEASURED)[0].status is CaseStatus.SUSPECT
    assert compare_outcome(build_outcome(ROW, SCALAR + 1e-5), FIXED)[0].has_failed


def test_only_fixed_tolerance_passes_leading_outputs():
    (fixed,) = compare_outcome(build_outcome(ROW), FIXED)
    (measured,) = compare_outcome(build_outcome(ROW), MEASURED)
    assert [(str(m.path), m.kind) for m in fixed.failures] == [("b", "output_count")]
    assert [m.kind for m in measured.failures] == ["output_count", "output_count"]


def test_skipped_case_fails_a_grade_and_is_omitted_from_a_check():
    assert compare_outcome(Outcome("skipped"), FIXED)[0].has_failed
    assert compare_outcome(Outcome("skipped"), MEASURED) == []


def test_largest_error_ignores_shared_nan_and_prefers_one_sided_nan():
    expected = np.array([[math.nan, 1.0], [2.0, 3.0]])
    assert locate_largest_error(expected, np.array([[math.nan, 1.5], [9.0, 3.0]])) == (1, 0)
    assert locate_largest_error(expected, np.array([[math.nan, 9.0], [2.0, math.nan]])) == (1, 1)


def test_each_cause_id_has_one_text():
    grading_causes = [c for c in vars(causes).values() if isinstance(c, causes.GradingCause)]
    course_causes = {bug.cause for bugs in BUGS_BY_FUNCTION.values() for bug in bugs}
    cause_ids = [cause.id for cause in (*RULES, *grading_causes, *course_causes)]
    assert len(set(cause_ids)) == len(cause_ids)
