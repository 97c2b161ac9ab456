"""Recognise starter code that the student has not completed."""

import numpy as np

from octave_port.execution.calls import Outcome
from octave_port.grading.attempts import Attempt
from octave_port.grading.discovery.candidates import Candidate
from octave_port.grading.invocation.convention_search import has_unset_output
from octave_port.values.arguments import Case
from octave_port.values.comparands import Comparand, is_python_none
from octave_port.verification.case_results import CaseResult
from octave_port.verification.diagnosis.similarity import has_similar_numbers

# A body that sets no output but has this many names of its own is an attempt, not starter code.
MIN_ATTEMPT_IDENTIFIERS = 4
_KEYWORDS = ("function", "end", "endfunction")


def is_unfinished(attempt: Attempt, candidate: Candidate) -> bool:
    """Return whether the function computes nothing: it raises, sets no output or returns zeros."""
    outcomes = attempt.outcomes
    if all(outcome.error_kind == "NotImplementedError" for outcome in outcomes):
        return True
    if all(has_unset_output(outcome, candidate) or _returns_none(outcome) for outcome in outcomes):
        signature = {candidate.name, *(candidate.parameters or ()), *attempt.key.rubric.points}
        return len(candidate.identifiers - {*signature, *_KEYWORDS}) < MIN_ATTEMPT_IDENTIFIERS
    has_passing_output = attempt.passing_mask.all(axis=0).any()
    return not has_passing_output and all(map(_returns_initial_values, attempt.results))


def _returns_none(outcome: Outcome) -> bool:
    return bool(outcome.outputs) and all(map(is_python_none, outcome.outputs))


def _returns_initial_values(result: CaseResult) -> bool:
    """Return whether each output is unchanged, or a later one that a starter loop has filled."""
    return result.actual.status == "returned" and all(
        _is_initial_value(output, result.case) or (index > 0 and _is_constant(output))
        for index, output in enumerate(result.actual.comparands)
    )


def _is_initial_value(output: Comparand, case: Case) -> bool:
    """Return whether `output` is None, all zeros, or one of the arguments."""
    if not isinstance(output, np.ndarray):
        return is_python_none(output)
    return not output.any() or any(
        has_similar_numbers(np.asarray(argument), output) for argument in case
    )


def _is_constant(output: Comparand) -> bool:
    return isinstance(output, np.ndarray) and bool((output == output.flat[0]).all())
