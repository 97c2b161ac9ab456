"""Detect a function that only forwards to a helper, so that a stub would do all of its work.

Both tests compare values, not source code, so they hold for aliases and wrappers in any language.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from octave_port.grading.attempts import Attempt, run_attempt
from octave_port.grading.invocation.helper_stubs import HelperCall, StubbedOutcome
from octave_port.grading.references.answer_key import GRADING_TOLERANCE, AnswerKey
from octave_port.values.arguments import Argument, Case
from octave_port.values.model import Array
from octave_port.verification.case_results import CaseResult


def is_equivalent(answer_key: AnswerKey, name: str, helper_name: str) -> bool:
    """Return whether the reference of `helper_name` passes every case of the function `name`."""
    key, helper_key = answer_key.functions[name], answer_key.functions[helper_name]
    references, cache = answer_key.references, answer_key.equivalence_cache
    if references is None or len(helper_key.rubric.parameters) != len(key.rubric.parameters):
        return False
    if (name, helper_name) not in cache:
        attempt = run_attempt(key, "octave", partial(references.run_cases, helper_name))
        cache[name, helper_name] = attempt.has_passed
    return cache[name, helper_name]


def find_forwarding_targets(attempt: Attempt) -> set[str]:
    """Return the stubbed helpers that every correct output of `attempt` is copied from.

    The set is empty if the function computes a correct output, or a helper's argument, itself.
    """
    helper_names: set[str] = set()
    for output_index in np.flatnonzero(attempt.passing_mask.all(axis=0)).tolist():
        calls = []
        for result in attempt.results:
            if not (call := _find_source_call(result, output_index)):
                return set()
            calls.append(call)
        if not _has_only_forwarded_arguments(calls, [result.case for result in attempt.results]):
            return set()
        helper_names.update(call.helper_name for call in calls)
    return helper_names


def _find_source_call(result: CaseResult, output_index: int) -> HelperCall | None:
    """Return the first helper call that returned this output, in any shape."""
    expected = _sort_entries(np.asarray(result.expected.comparands[output_index]))
    for call in result.actual.helper_calls if isinstance(result.actual, StubbedOutcome) else ():
        for output in call.outputs:
            if output.size == expected.size and GRADING_TOLERANCE.is_within_tolerance(
                expected, _sort_entries(output)
            ):
                return call
    return None


def _has_only_forwarded_arguments(calls: Sequence[HelperCall], cases: Sequence[Case]) -> bool:
    """Return whether each argument is an input of its case, in any shape, or else a constant."""
    other_values: dict[tuple[str, int], set[float]] = {}
    for call, case in zip(calls, cases, strict=True):
        inputs = [_sort_entries(value) for value in case]
        for index, argument in enumerate(map(_sort_entries, call.arguments)):
            if not any(np.array_equal(argument, value) for value in inputs):
                other_values.setdefault((call.helper_name, index), set()).update(argument)
    return all(len(values) <= 1 for values in other_values.values())


def _sort_entries(value: Argument) -> Array:
    """Return a form that is the same for every reshaping and transposition of `value`."""
    return np.sort(np.asarray(value), axis=None)
