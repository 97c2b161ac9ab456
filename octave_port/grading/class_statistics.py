"""Summarise a graded class: each submission's scores, the mean, and the commonest mistakes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from octave_port.grading.integrations.gradebook import Grade
from octave_port.grading.results import Language, Status, SubmissionResult


class FunctionSummary(NamedTuple):
    """A function's result without its code and examples."""

    status: Status
    score: float
    cause_id: str | None
    cause: str | None


@dataclass(frozen=True)
class SubmissionSummary(Grade):
    """The part of a submission's result that is small enough to hold in memory for a class."""

    # Sorted.
    languages: tuple[Language, ...]
    functions: dict[str, FunctionSummary]

    @property
    def names_to_review(self) -> list[str]:
        """Return the names of the functions whose status is `review`."""
        return [name for name, function in self.functions.items() if function.status == "review"]


class CommonMistake(NamedTuple):
    """A cause, with the functions and submissions that have it, in order of first occurrence."""

    cause: str
    function_names: list[str]
    submission_ids: list[str]


class ClassStatistics:
    """Statistics of `results`, which all have the same functions."""

    def __init__(self, results: Iterable[SubmissionResult]) -> None:
        self.submissions = list(map(_summarize_submission, results))

    @property
    def function_names(self) -> list[str]:
        """Return the names of the scored functions."""
        return list(self.submissions[0].functions)

    @property
    def max_score(self) -> float:
        """Return the score of a submission that passes every function."""
        return self.submissions[0].max_score

    @property
    def submissions_to_review(self) -> list[SubmissionSummary]:
        """Return the submissions whose score is not final."""
        return [submission for submission in self.submissions if submission.needs_review]

    @property
    def mean_score(self) -> float | None:
        """Return the mean of the final scores, or None if no score is final."""
        scores = [summary.score for summary in self.submissions if not summary.needs_review]
        return sum(scores) / len(scores) if scores else None

    @property
    def full_score_count(self) -> int:
        """Return the number of submissions whose final score is the maximum."""
        return sum(
            submission.score == submission.max_score and not submission.needs_review
            for submission in self.submissions
        )

    def rank_mistakes(self) -> list[CommonMistake]:
        """Return the mistakes, commonest first. A submission counts once for each cause."""
        # The text is part of the key, since one id can have several texts, such as one per output,
        # and a result that was cached in format 1 has no id.
        occurrences: dict[tuple[str | None, str], list[tuple[str, str]]] = defaultdict(list)
        for submission in self.submissions:
            for name, function in submission.functions.items():
                if function.cause and function.status not in ("review", "missing"):
                    occurrences[function.cause_id, function.cause].append((name, submission.id))
        mistakes = [
            CommonMistake(
                cause,
                function_names=list(dict.fromkeys(name for name, _ in pairs)),
                submission_ids=list(dict.fromkeys(submission_id for _, submission_id in pairs)),
            )
            for (_, cause), pairs in occurrences.items()
        ]
        return sorted(mistakes, key=lambda mistake: -len(mistake.submission_ids))


def _summarize_submission(result: SubmissionResult) -> SubmissionSummary:
    languages = {code.language for function in result.functions.values() for code in function.code}
    return SubmissionSummary(
        result.id,
        result.platform_id,
        result.score,
        result.max_score,
        result.needs_review,
        tuple(sorted(languages)),
        {
            name: FunctionSummary(
                function.status, function.score, function.cause_id, function.cause
            )
            for name, function in result.functions.items()
        },
    )
