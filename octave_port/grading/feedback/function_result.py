"""Turn an attempt into a function's result: its status, points, cause and remarks."""

from collections.abc import Container, Iterator

from octave_port.execution.calls import Outcome
from octave_port.execution.drivers.python_driver import normalize_name
from octave_port.grading import limits
from octave_port.grading.attempts import Attempt
from octave_port.grading.discovery.candidates import Candidate
from octave_port.grading.discovery.octave_code import OctaveCandidate
from octave_port.grading.feedback import causes
from octave_port.grading.feedback.causes import GradingCause
from octave_port.grading.feedback.error_causes import find_error_cause
from octave_port.grading.feedback.examples import build_curve, build_example, select_example
from octave_port.grading.feedback.matlab_features import has_misread_call
from octave_port.grading.feedback.unfinished import is_unfinished
from octave_port.grading.invocation.error_kinds import EXPLICIT_PYTHON_ERROR, PYTHON_PLOT_ERROR
from octave_port.grading.invocation.plot_guards import OCTAVE_PLOT_ERROR
from octave_port.grading.invocation.submission_runner import PLOT_DEPENDENT
from octave_port.grading.results import FunctionResult
from octave_port.values.comparands import is_python_none
from octave_port.values.model import Opaque
from octave_port.verification.case_results import CaseResult
from octave_port.verification.comparison import is_finite
from octave_port.verification.diagnosis.rules import MODIFIES_INPUT, RULES
from octave_port.verification.diagnosis.selection import select_rule
from octave_port.verification.mismatches import Mismatch, MismatchKind

# A modified input costs no points, so it is a remark and never the cause.
_GRADING_RULES = tuple(rule for rule in RULES if rule is not MODIFIES_INPUT)


def build_function_result(
    attempt: Attempt, candidate: Candidate, data_file_names: Container[str]
) -> FunctionResult:
    """Return the result that `attempt` earns for `candidate`."""
    rubric, example = attempt.key.rubric, select_example(attempt)
    cause = None
    if not attempt.has_passed:
        cause = _find_cause(attempt, example, candidate, data_file_names)
    detail = _format_error(attempt.aborted_outcome or example.actual, attempt)
    if cause is causes.UNFINISHED:
        detail = "It returns its starting values: nothing is worked out, or the result is not kept."
    remarks = list(_generate_remarks(attempt, candidate))
    if cause and attempt.known_bugs and cause.id == attempt.known_bugs[0].id:
        remarks[:0] = [f"Also: {bug.text}." for bug in attempt.known_bugs[1:]]
    return FunctionResult(
        status=cause.status if cause else "passed",
        cause=cause.text if cause else None,
        cause_id=cause.id if cause else None,
        detail=detail.strip()[: limits.MAX_DISPLAYED_MESSAGE_CHARACTERS] or None,
        hint=rubric.hint if cause else None,
        remarks=remarks,
        score=0 if cause is causes.UNFINISHED else attempt.score,
        max_score=rubric.max_score,
        cases=len(attempt.results),
        failed_cases=sum(result.has_failed for result in attempt.results),
        example=build_example(attempt, example),
        curve=build_curve(attempt),
        code=list(candidate.listings),
    )


def _format_error(outcome: Outcome, attempt: Attempt) -> str:
    """Return the message of `outcome`, after its exception type in Python."""
    message = outcome.message
    if attempt.language != "python" or outcome.status != "error":
        return message
    # The message of a wrapped exception starts with the original's type.
    if outcome.error_kind not in (EXPLICIT_PYTHON_ERROR, PYTHON_PLOT_ERROR):
        message = f"{outcome.error_kind}: {message}"
    return message.removesuffix(": ")


def _find_cause(
    attempt: Attempt, example: CaseResult, candidate: Candidate, data_file_names: Container[str]
) -> GradingCause:
    """Return why `attempt` failed. A cause that needs review precedes one that costs points."""
    if attempt.aborted_outcome:
        return find_error_cause(attempt.aborted_outcome, candidate, data_file_names)
    outputs = (output for outcome in attempt.outcomes for output in outcome.outputs)
    if any(isinstance(output, Opaque) and output == PLOT_DEPENDENT for output in outputs):
        return causes.PLOT_VALUE
    if any(o.error_kind in (OCTAVE_PLOT_ERROR, PYTHON_PLOT_ERROR) for o in attempt.outcomes):
        return causes.PLOT_ERROR
    if is_unfinished(attempt, candidate):
        return causes.UNFINISHED
    parameters = attempt.key.rubric.parameters
    if _has_reordered_parameters(parameters, candidate.parameters or ()):
        text = f"it takes its inputs in another order than ({', '.join(parameters)})"
        return GradingCause("parameter_order", "review", text)
    error_cause = None
    if example.actual.status != "returned":
        error_cause = find_error_cause(example.actual, candidate, data_file_names)
        if error_cause.status == "review":
            return error_cause
    elif isinstance(candidate, OctaveCandidate) and has_misread_call(candidate.function):
        return causes.MISSING_FUNCTION
    if attempt.known_bugs:
        return GradingCause(attempt.known_bugs[0].id, "failed", attempt.known_bugs[0].text)
    return error_cause or _describe_mismatch(attempt, example.failures[0])


def _has_reordered_parameters(expected: tuple[str, ...], actual: tuple[str, ...]) -> bool:
    """Return whether one of the `expected` names is at another index in `actual`."""
    expected_names = list(map(normalize_name, expected))
    return len(actual) == len(expected) and any(
        name in expected_names and name != expected_names[index]
        for index, name in enumerate(map(normalize_name, actual))
    )


def _describe_mismatch(attempt: Attempt, mismatch: Mismatch) -> GradingCause:
    """Return the cause of a wrong output, from the engine's diagnosis rules if one matches."""
    path = mismatch.path
    if mismatch.actual is None or is_python_none(mismatch.actual):
        return GradingCause("output_not_returned", "failed", f"{path} is never returned")
    if mismatch.kind is MismatchKind.CLASS:
        return GradingCause("output_not_numeric", "failed", f"{path} is not made of numbers")
    failures = [result for result in attempt.results if result.has_failed]
    passes = [result for result in attempt.results if result.has_passed]
    # The cause names `path`, so a rule that fits only that output is true as well.
    at_path = [result for result in failures if any(m.path == path for m in result.failures)]
    rule = select_rule(failures, passes, _GRADING_RULES)
    if rule := rule or select_rule(at_path, passes, _GRADING_RULES, path=path):
        text = rule.build_cause(attempt.language.capitalize()).text.rstrip(".")
        return GradingCause(rule.id, "failed", f"{path}: {text[0].lower()}{text[1:]}")
    if mismatch.kind is MismatchKind.SHAPE:
        return GradingCause("wrong_shape", "failed", f"{path} has the wrong size")
    wrong_outputs = (m.actual for result in failures for m in result.failures if m.path == path)
    if not any(output is not None and is_finite(output) for output in wrong_outputs):
        return GradingCause("not_finite", "failed", f"{path} holds NaN or Inf")
    return GradingCause("wrong_values", "failed", f"{path} has the wrong values")


def _generate_remarks(attempt: Attempt, candidate: Candidate) -> Iterator[str]:
    """Yield the observations that cost no points."""
    changed_indices = {index for outcome in attempt.outcomes for index in outcome.mutated_indices}
    parameters = attempt.key.rubric.parameters
    if names := [name for index, name in enumerate(parameters) if index in changed_indices]:
        yield (
            f"It changes its input {' and '.join(names)} in place, which surprises its caller; "
            "work on a copy. This costs no points."
        )
    if attempt.language == "octave" and "pause" in candidate.identifiers:
        yield "It calls pause. The grader did not wait, but whoever runs it has to."
