"""Format grading results as plain text, for the terminal and for Gradescope."""

import textwrap
from collections.abc import Iterator, Sequence

from octave_port.grading.class_statistics import ClassStatistics
from octave_port.grading.integrations.gradebook import GradebookUpdate
from octave_port.grading.results import FunctionResult, SubmissionResult
from octave_port.grading.submissions.contents import escape_unprintable
from octave_port.name_lists import format_names

# Enough to act on, and still a line or two of a terminal.
_MAX_LISTED_NAMES = 10


def abridge_names(names: Sequence[str]) -> str:
    """Return the first `_MAX_LISTED_NAMES` of `names`, and a count of the others."""
    return format_names(names, _MAX_LISTED_NAMES)


def format_feedback(result: FunctionResult) -> str:
    """Return the cause, example, hint and remarks of `result`, with control characters escaped."""
    return "\n".join(
        escape_unprintable(line)
        for paragraph in _generate_feedback_paragraphs(result)
        for line in paragraph.split("\n")
    )


def format_submission_result(result: SubmissionResult) -> str:
    """Return the status, score and feedback of each function of `result`, then the total."""
    lines = []
    for name, function in result.functions.items():
        lines.append(f"{name}: {function.status}, {function.score:g} of {function.max_score:g}")
        lines += textwrap.indent(format_feedback(function), "  ").splitlines()
    return "\n".join([*lines, f"Total: {result.score:g} of {result.max_score:g}"])


def format_class_summary(
    statistics: ClassStatistics, unchanged_count: int, ignored_names: Sequence[str]
) -> str:
    """Return the instructor's summary of a run that reused `unchanged_count` cached results."""
    count = len(statistics.submissions)
    noun = "submission" if count == 1 else "submissions"
    unchanged_note = f" ({unchanged_count} unchanged since the last run)" if unchanged_count else ""
    lines = [f"Graded {count} {noun}{unchanged_note}."]
    if statistics.mean_score is not None:
        lines.append(
            f"Mean {statistics.mean_score:.1f} of {statistics.max_score:g}; "
            f"{statistics.full_score_count} with full marks."
        )
    if review_ids := [submission.id for submission in statistics.submissions_to_review]:
        lines.append(f"To review, with no grade yet: {abridge_names(review_ids)}")
    if ignored_names:
        lines.append(f"Not a submission, so left out: {abridge_names(ignored_names)}")
    return "\n".join(lines)


def format_gradebook_summary(update: GradebookUpdate) -> str:
    """Return the number of cells that `update` filled, and a line for each kind of exception."""
    lines = [
        f"Filled {update.entered_count} cells of {update.column_name!r}, "
        f"out of {update.max_points:g}, in {update.path}"
    ]
    for description, submission_ids in [
        ("had another grade in your sheet", update.replaced_ids),
        ("are excused in your sheet, and stay so", update.excused_ids),
        ("submitted no file, so were not entered", update.empty_ids),
        ("match no single row, so were not entered", update.unmatched_ids),
    ]:
        if submission_ids:
            lines.append(f"  These {description}: {abridge_names(submission_ids)}")
    return "\n".join(lines)


def _generate_feedback_paragraphs(result: FunctionResult) -> Iterator[str]:
    if result.cause:
        yield f"Cause: {result.cause}."
    if result.detail:
        yield result.detail
    if result.example and result.status != "passed":
        yield "With these inputs:"
        for name, value in result.example.inputs.items():
            yield _format_labelled_value(name, value)
        for output in result.example.outputs:
            if not output.agrees:
                yield f"{output.name}:"
                yield _format_labelled_value("expected", output.expected)
                yield _format_labelled_value("yours", output.got)
    if result.hint:
        yield f"Hint: {result.hint}"
    yield from result.remarks


def _format_labelled_value(label: str, value: str) -> str:
    """Return `label = value`, with the further lines of `value` aligned under its first."""
    prefix = f"  {label:<9} = "
    return prefix + textwrap.indent(value, " " * len(prefix))[len(prefix) :]
