"""Decide whether a verdict on cases with handles stands, or the check is `unchecked`."""

from collections.abc import Sequence

from octave_port.errors import UncheckedError
from octave_port.execution.calls import Outcome
from octave_port.execution.python_runner import PythonRunner
from octave_port.execution.runner import Runner
from octave_port.execution.workers.steps import enter_step
from octave_port.handles.call_log import LoggedCall, LogOptions
from octave_port.handles.traversal import has_handles, iterate_handles
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.arguments import Case
from octave_port.values.formatting import format_value
from octave_port.values.model import CellArray, Value
from octave_port.verification.handle_checks.octave_calls import find_disagreements
from octave_port.verification.handle_checks.port_calls import collect_call_logs
from octave_port.verification.handle_checks.probes import probe_handle

# A solver's first calls are far from its solution and its last ones near it. This many of each.
SAMPLED_CALL_COUNT = 4
# One disagreeing call can explain a counterexample, so nearly all of its calls are compared.
COUNTEREXAMPLE_CALL_COUNT = 250
_STEP_NAME = "checking handles"


def validate_handles(
    candidate: Runner,
    function: OctaveFunction | None,
    cases: Sequence[Case],
    counterexample: Case | None,
    timeout: float,
) -> None:
    """Raise UncheckedError if a handle is unsupported, or its callable disagrees with Octave.

    It runs `candidate` on `counterexample` and on `cases`, both as the port receives them.
    `function` is the reference, or None in a replay, which compares nothing with Octave.
    """
    if not isinstance(candidate, PythonRunner):
        return
    with enter_step(_STEP_NAME):
        if counterexample and has_handles([counterexample]):
            options = LogOptions(COUNTEREXAMPLE_CALL_COUNT, detects_expansion=True)
            _validate_cases(candidate, function, [counterexample], options, timeout)
        if cases:
            options = LogOptions(SAMPLED_CALL_COUNT)
            is_complete = _validate_cases(candidate, function, cases, options, timeout)
            if not is_complete and counterexample is None:
                raise UncheckedError(
                    "The port timed out or crashed while its calls of a handle were logged, "
                    "so the handle was not checked. Raise --timeout."
                )


def validate_recorded_handles(
    function: OctaveFunction, cases: Sequence[Case], timeout: float
) -> None:
    """Raise UncheckedError if a handle is unsupported, or disagrees with Octave on a probe."""
    handles = [handle for case in cases for handle in iterate_handles(case)]
    calls = [call for handle in handles for call in probe_handle(handle)]
    if not calls:
        return
    with enter_step(_STEP_NAME):
        for call, expected in find_disagreements(function, calls, timeout):
            # An error in Octave shows that the handle is not meant for that probe.
            if expected.status != "error":
                raise UncheckedError(_describe_disagreement(call, expected))


def _validate_cases(
    candidate: PythonRunner,
    function: OctaveFunction | None,
    cases: Sequence[Case],
    options: LogOptions,
    timeout: float,
) -> bool:
    """Raise as `validate_handles` does. Return whether the port finished every one of `cases`."""
    logs = collect_call_logs(candidate, cases, options, timeout)
    if reason := next(
        (log.unsupported_reason for log in logs if log and log.unsupported_reason), ""
    ):
        raise UncheckedError(reason)
    calls = [call for log in logs if log for call in log.calls]
    if call := next((call for call in calls if call.is_expanded), None):
        raise UncheckedError(
            f"The port passes a 1-D array to the handle {call.handle.text}, where it counts as a "
            "column and broadcasts against a row. Pass a 2-D row or column instead."
        )
    if function and calls and (disagreements := find_disagreements(function, calls, timeout)):
        if options.measures_rounding:
            raise UncheckedError(_describe_disagreement(*disagreements[0]))
        # Measuring repeats each call many times, so it is done only if it can change the result.
        options = options._replace(measures_rounding=True)
        if not _validate_cases(candidate, function, cases, options, timeout) and all(logs):
            raise UncheckedError(_describe_disagreement(*disagreements[0]))
    return all(logs)


def _describe_disagreement(call: LoggedCall, expected: Outcome) -> str:
    arguments = ", ".join(map(format_value, call.arguments))
    actual_text = _describe_result(call.outputs, call.message)
    expected_text = _describe_result(next(iter(expected.outputs), None), expected.message)
    reason = (
        f"The callable for the handle {call.handle.text} disagrees with Octave: for the arguments "
        f"({arguments}) it gives {actual_text}, and Octave gives {expected_text}."
    )
    if call.port_names:
        names = ", ".join(f"`{name}`" for name in call.port_names)
        return f"{reason} It calls the port's own {names}, so verify that first."
    return f"{reason} If a .m file replaces a built-in that it calls, rename that file."


def _describe_result(outputs: Value | None, message: str) -> str:
    if isinstance(outputs, CellArray):
        return " and ".join(map(format_value, outputs.items))
    return f"an error ({message})" if message else "no result"
