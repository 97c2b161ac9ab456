"""Recognise a course's known bugs in the results of one of its functions.

A bug is reported only if its wrong method gives the candidate's numbers on every case.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from octave_port.courses.linear_regression_bugs import (
    BUGS_BY_FUNCTION,
    DESCENT_BUGS,
    HARD_CODED_FEATURE_COUNT,
    STOPS_EARLY,
    trace_descent,
)
from octave_port.verification.case_results import CaseResult
from octave_port.verification.diagnosis.causes import Cause
from octave_port.verification.diagnosis.similarity import has_similar_numbers
from octave_port.verification.tolerance.fixed import FixedTolerance

# A wrong method can match fewer cases than this by chance.
MIN_MATCHING_CASES = 3
# What a method raises on the arguments of another assignment's function with the same name.
_SIGNATURE_ERRORS = (IndexError, TypeError, ValueError)


def find_known_bugs(
    function_name: str, results: Sequence[CaseResult], tolerance: FixedTolerance
) -> list[Cause]:
    """Return the cause of each known bug of `function_name` that explains `results`."""
    if not (bugs := BUGS_BY_FUNCTION.get(function_name)):
        return []
    wrong_outputs = {
        mismatch.output_index
        for result in results
        for mismatch in result.failures
        if mismatch.output_index < len(result.actual.outputs)
    }
    causes = [
        bug.cause
        for bug in bugs
        if bug.output_index in wrong_outputs
        and _is_reproduced_by(bug.compute_output, bug.output_index, results)
    ]
    if not causes and _passes_for_one_column_count(results):
        return [HARD_CODED_FEATURE_COUNT]
    if not causes and bugs is DESCENT_BUGS and _returns_earlier_theta(results, tolerance):
        return [STOPS_EARLY]
    return list(dict.fromkeys(causes))


def _is_reproduced_by(
    compute_output: Callable[..., Any], output_index: int, results: Sequence[CaseResult]
) -> bool:
    """Return whether `compute_output` gives that output on every case where it was returned."""
    returned = [result for result in results if output_index < len(result.actual.outputs)]
    try:
        with np.errstate(all="ignore"):
            return len(returned) >= MIN_MATCHING_CASES and all(
                has_similar_numbers(
                    compute_output(*result.case), result.actual.comparands[output_index]
                )
                for result in returned
            )
    except _SIGNATURE_ERRORS:
        return False


def _returns_earlier_theta(results: Sequence[CaseResult], tolerance: FixedTolerance) -> bool:
    """Return whether every wrong theta is the correct theta of an earlier step."""
    failures = [(r.case, m) for r in results for m in r.failures if m.output_index == 0]
    for case, mismatch in failures:
        arguments: Sequence[Any] = case
        try:
            earlier_thetas = trace_descent(*arguments)[1:-1]
        except _SIGNATURE_ERRORS:
            return False
        if not any(
            tolerance.is_within_tolerance(theta, mismatch.actual, scale=mismatch.expected)
            for theta in earlier_thetas
        ):
            return False
    return bool(failures)


def _passes_for_one_column_count(results: Sequence[CaseResult]) -> bool:
    """Return whether an output passes for one width of the first argument, or up to one, only."""
    for output_index in range(len(results[0].expected.outputs)):
        passing: set[tuple[int, ...]] = set()
        failing: set[tuple[int, ...]] = set()
        for result in results:
            widths = passing if result.has_passed_output(output_index) else failing
            widths.add(np.asarray(result.case[0]).shape[-1:] or (0,))
        is_split_by_width = passing and failing and passing.isdisjoint(failing)
        if is_split_by_width and (len(passing) == 1 or max(passing) < min(failing)):
            return True
    return False
