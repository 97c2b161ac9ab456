"""Run a function as if the student's helpers were correct, with no reference in the sandbox.

A replaying shadow logs each call of a helper. The reference computes the outputs of those calls
outside the sandbox, and the function runs again with them, until its log does not change.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from octave_port.execution.calls import InterceptedCall, Outcome, build_calls_key
from octave_port.execution.workers.requests import Replay
from octave_port.grading import limits
from octave_port.grading.discovery.python_code import PythonCandidate
from octave_port.grading.invocation.submission_runner import Invocation, SubmissionRunner
from octave_port.grading.references.answer_key import FunctionKey
from octave_port.grading.references.reference_runner import ReferenceRunner
from octave_port.values.arguments import Case
from octave_port.values.conversion import to_numeric
from octave_port.values.model import MAX_VALUES, Array, Opaque, Value, get_class_name

# Text past the limits of a reply is Opaque, under its Octave class or its Python type.
_TEXT_CLASSES = ("char", "str")
_UNRESOLVED = Outcome("error", message="its calls of a helper could not be answered")
# Each provisional output is this multiple of the one before, like a cost that is still falling.
_PROVISIONAL_DECAY = 0.99
# In one request. The other half of the codec's limit is for the arguments and real outputs.
_MAX_PROVISIONAL_OUTPUTS = MAX_VALUES // 2

# The name of a helper, and validated arguments for its reference.
_ReferenceCall: TypeAlias = tuple[str, Case]


class HelperCall(NamedTuple):
    """A call of a stub, with the reference's outputs: none if the reference raised an error."""

    helper_name: str
    arguments: Case
    outputs: Sequence[Array]


@dataclass(frozen=True, slots=True)
class StubbedOutcome(Outcome):
    """The outcome of a call in which each of `helper_calls` got the reference's outputs."""

    helper_calls: Sequence[HelperCall] = ()


def run_with_helper_stubs(
    runner: SubmissionRunner,
    references: ReferenceRunner,
    invocation: Invocation,
    cases: Sequence[Case],
) -> list[Outcome]:
    """Return the outcome of each of `cases`, with the references for `invocation.helpers`.

    It is an error if the result is not gradable, or the calls are invalid or change in every round.
    """
    validator = _CallValidator(invocation)
    results = [_UNRESOLVED] * len(cases)
    helper_calls: list[Sequence[HelperCall]] = [()] * len(cases)
    previous_keys = [build_calls_key(())] * len(cases)
    # By the index of each case that has to run again.
    replays: dict[int, Replay] = dict.fromkeys(range(len(cases)), ())
    for round_index in range(limits.MAX_STUB_ROUNDS):
        outcomes = runner.run_cases(
            invocation, [cases[index] for index in replays], [*replays.values()]
        )
        pending_calls: dict[int, list[_ReferenceCall]] = {}
        for index, outcome in zip(replays, outcomes, strict=True):
            if outcome.status not in ("returned", "error"):
                results[index] = outcome
            elif (key := build_calls_key(outcome.intercepted_calls)) != previous_keys[index]:
                previous_keys[index] = key
                if calls := validator.validate_calls(outcome.intercepted_calls):
                    pending_calls[index] = calls
            elif is_gradable(outcome, invocation.nargout):
                results[index] = _attach_helper_calls(outcome, helper_calls[index])
        if not pending_calls:
            break
        provisional_count = min(
            2 * invocation.function_key.max_case_size,
            limits.MAX_STUB_CALLS_PER_CASE,
            _MAX_PROVISIONAL_OUTPUTS // len(pending_calls),
        )
        replays = {}
        for index, resolved_calls in _run_references(pending_calls, references):
            helper_calls[index] = resolved_calls
            replays[index] = _build_replay(resolved_calls, provisional_count if round_index else 0)
    return results


def is_gradable(outcome: Outcome, nargout: int) -> bool:
    """Return whether a stubbed call returned no text, and only one output if `nargout` is 1."""
    has_text = any(get_class_name(output) in _TEXT_CLASSES for output in outcome.outputs)
    has_extra_output = nargout == 1 and len(outcome.outputs) > 1
    return outcome.status == "returned" and not (has_text or has_extra_output)


def _attach_helper_calls(outcome: Outcome, helper_calls: Sequence[HelperCall]) -> StubbedOutcome:
    return StubbedOutcome(
        outcome.status,
        outcome.outputs,
        warning=outcome.warning,
        mutated_indices=outcome.mutated_indices,
        language=outcome.language,
        helper_calls=helper_calls,
    )


class _CallValidator:
    """Admits only small numeric matrices to the references, which run outside the sandbox."""

    def __init__(self, invocation: Invocation) -> None:
        self._helpers = invocation.map_helper_names()
        self._caller_size = invocation.function_key.max_case_size
        self._is_python = isinstance(invocation.candidate, PythonCandidate)

    def validate_calls(self, calls: Sequence[InterceptedCall]) -> list[_ReferenceCall] | None:
        """Return `calls` as the references take them, or None if any is invalid or too large."""
        if len(calls) > limits.MAX_STUB_CALLS_PER_CASE:
            return None
        reference_calls: list[_ReferenceCall] = []
        for function_name, (arguments, _) in calls:
            helper = self._helpers[function_name]
            if len(arguments) != len(helper.rubric.parameters):
                return None
            matrices = []
            for index, argument in enumerate(arguments):
                if (matrix := self._validate_argument(argument, helper, index)) is None:
                    return None
                matrices.append(matrix)
            reference_calls.append((helper.rubric.name, tuple(matrices)))
        return reference_calls

    def _validate_argument(self, argument: Value, helper: FunctionKey, index: int) -> Array | None:
        """Return `argument` as a real matrix for parameter `index` of `helper`, or None."""
        max_size = limits.MAX_STUB_GROWTH * max(self._caller_size, helper.max_case_size)
        array = to_numeric(argument)
        if array is None or array.size > max_size:
            return None
        shape = (*array.shape, 1, 1)[:2]
        if array.size != shape[0] * shape[1]:
            return None
        matrix = _to_real_double(array).reshape(shape)
        is_count = isinstance(helper.cases[0][index], int)
        if is_count and not (np.abs(matrix) <= max_size).all():
            return None
        return helper.orient_argument(index, matrix) if self._is_python else matrix


def _to_real_double(array: Array) -> Array:
    return array if array.dtype.char == "d" else array.real.astype(float)


def _run_references(
    calls_by_case: Mapping[int, list[_ReferenceCall]], references: ReferenceRunner
) -> Iterator[tuple[int, list[HelperCall]]]:
    """Yield each key of `calls_by_case` with its calls and their outputs, from one job per helper.

    A call that the reference rejects has no outputs, so the student's code stops there.
    """
    arguments_by_helper: dict[str, list[Case]] = {}
    for calls in calls_by_case.values():
        for name, arguments in calls:
            arguments_by_helper.setdefault(name, []).append(arguments)
    outcomes = {
        name: iter(references.run_cases(name, cases)) for name, cases in arguments_by_helper.items()
    }
    for index, calls in calls_by_case.items():
        helper_calls = []
        for name, arguments in calls:
            comparands = next(outcomes[name]).comparands
            outputs = [output for output in comparands if not isinstance(output, Opaque)]
            helper_calls.append(HelperCall(name, arguments, outputs))
        yield index, helper_calls


def _build_replay(calls: Sequence[HelperCall], provisional_count: int) -> Replay:
    """Return the outputs of `calls`, then scalars for `provisional_count` calls not yet known.

    Without those a stub returns 0, so a loop that tests its cost for convergence would advance only
    two steps per round. No result uses them: it is accepted only if it made no unresolved call.
    """
    replay = [[_to_real_double(output) for output in call.outputs] for call in calls]
    if not provisional_count or [output.size for output in replay[-1]] != [1]:
        return replay
    values = replay[-1][0].item() * _PROVISIONAL_DECAY ** np.arange(1, provisional_count + 1)
    return [*replay, *values.reshape(-1, 1).tolist()]
