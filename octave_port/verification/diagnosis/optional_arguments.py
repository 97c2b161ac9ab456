"""Recognise failures that depend on whether a call has an optional argument."""

from collections.abc import Sequence

from octave_port.verification.case_results import CaseResult
from octave_port.verification.diagnosis.causes import Cause

# With this many failures and passes, a split by argument count is too unlikely to be chance.
MIN_GROUP_SIZE = 10


def add_optional_argument_cause(
    results: Sequence[CaseResult], parameters: Sequence[str], cause: Cause | None
) -> Cause | None:
    """Return `cause`, with the argument that all failed `results` omit, or that all of them have.

    The identifier of `cause` is kept, since it describes the difference itself.
    """
    failed_counts = [len(result.case) for result in results if result.has_failed]
    passed_counts = [len(result.case) for result in results if result.has_passed]
    if len(failed_counts) < MIN_GROUP_SIZE:
        return cause
    shortest, longest = min(failed_counts), max(failed_counts)
    if sum(count > longest for count in passed_counts) >= MIN_GROUP_SIZE:
        cause_id = "omitted_argument"
        text = f"It differs only on calls that omit {parameters[longest]}: compare the defaults."
    elif sum(count < shortest for count in passed_counts) >= MIN_GROUP_SIZE:
        cause_id = "optional_argument"
        text = f"It differs only on calls that have the argument {parameters[shortest - 1]}."
    else:
        return cause
    return Cause(cause.id, f"{cause.text} {text}") if cause else Cause(cause_id, text)
