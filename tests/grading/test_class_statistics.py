"""Statistics of a graded class."""

from octave_port.grading.class_statistics import ClassStatistics
from octave_port.grading.results import FunctionResult, SubmissionResult

PASSED = FunctionResult(status="passed", score=5, max_score=5)
REVIEW = FunctionResult(status="review", cause="two versions", cause_id="versions", max_score=5)


def build_failure(cause, cause_id):
    return FunctionResult(status="failed", cause=cause, cause_id=cause_id, max_score=5)


def compute_statistics(**functions_by_id):
    return ClassStatistics(
        SubmissionResult(id=submission_id, functions={"f": first, "g": second})
        for submission_id, (first, second) in functions_by_id.items()
    )


def test_scores_that_need_review_are_excluded_from_the_mean():
    failure = build_failure("wrong sign", "sign")
    statistics = compute_statistics(a=(PASSED, PASSED), b=(PASSED, failure), c=(PASSED, REVIEW))
    assert (statistics.mean_score, statistics.full_score_count) == (7.5, 1)
    (submission,) = statistics.submissions_to_review
    assert (submission.id, submission.names_to_review) == ("c", ["g"])
    assert compute_statistics(a=(REVIEW, PASSED)).mean_score is None


def test_mistakes_are_ranked_by_submission_count_and_distinguished_by_text():
    doubled, halved = build_failure("doubled", "scale"), build_failure("halved", "scale")
    statistics = compute_statistics(a=(doubled, doubled), b=(REVIEW, halved), c=(halved, PASSED))
    assert statistics.rank_mistakes() == [
        ("halved", ["g", "f"], ["b", "c"]),
        ("doubled", ["f", "g"], ["a"]),
    ]
