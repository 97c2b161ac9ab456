"""Compare every kind of effect of one run, and order the findings by the reference's lines."""

import math
from dataclasses import replace

from octave_port.errors import UncheckedError
from octave_port.execution.drivers.protocol import INPUT_ERROR_KIND, LIMIT_ERROR_KIND
from octave_port.execution.effects.model import Effects
from octave_port.spec.compare_model import CompareSpec
from octave_port.spec.model import Sample
from octave_port.verification.comparison import is_identical
from octave_port.verification.effects.draws import find_misalignment
from octave_port.verification.effects.figures.comparison import compare_figures
from octave_port.verification.effects.files import compare_files
from octave_port.verification.effects.findings import EffectKind, Finding, Status
from octave_port.verification.effects.judge import Judge
from octave_port.verification.effects.printed.comparison import compare_printed
from octave_port.verification.effects.results import RunResult
from octave_port.verification.effects.variables import compare_variables


def compare_run(
    sample: Sample,
    expected: Effects,
    actual: Effects,
    judge: Judge,
    compare_spec: CompareSpec | None,
) -> RunResult:
    """Return the findings on one case."""
    if actual.outcome.error_kind == LIMIT_ERROR_KIND:
        raise UncheckedError(f"The port was stopped: {actual.outcome.message}")
    is_one_sided_error = (expected.outcome.status == "error") != (actual.outcome.status == "error")
    if is_one_sided_error and judge.may_raise and not actual.outcome.is_defect:
        message = "rounding decides whether it raises an error"
        finding = Finding(EffectKind.ERROR, Status.NOT_COMPARED, "the run", message=message)
        return RunResult(sample, expected, actual, [finding])
    if expected.outcome.status != "returned":
        return RunResult(sample, expected, actual, _compare_rejections(expected, actual))
    has_returned = actual.outcome.status == "returned"
    findings = [
        # On one line, a variable is assigned before it is shown.
        *(compare_variables(expected, actual, judge, compare_spec) if has_returned else ()),
        *compare_printed(expected, actual, judge),
        *compare_figures(expected, actual, judge),
        *compare_files(expected, _rename_files(expected, actual), judge),
    ]
    findings.sort(key=_get_script_line)
    if not has_returned:
        # The error explains whatever the port lacks.
        findings = [f for f in findings if f.status <= Status.AGREES or _is_on_both_sides(f)]
        findings.append(_describe_port_failure(actual))
    return _excuse_misaligned_draws(RunResult(sample, expected, actual, findings))


def _rename_files(expected: Effects, actual: Effects) -> Effects:
    """Return `actual`, in which a file at the path of one in `expected` has that file's name."""
    absent_names = expected.files.keys() - actual.files.keys()
    files = {
        file.alias if file.alias in absent_names and name not in expected.files else name: file
        for name, file in actual.files.items()
    }
    return replace(actual, files=files)


def _get_script_line(finding: Finding) -> float:
    return finding.reference_location.script_line if finding.reference_location else math.inf


def _is_on_both_sides(finding: Finding) -> bool:
    return bool(finding.reference_location and finding.port_location)


def _describe_port_failure(actual: Effects) -> Finding:
    outcome, location = actual.outcome, actual.error_location
    message = f"the port {outcome.message}"
    if outcome.error_kind == INPUT_ERROR_KIND:
        message = "the port waits for input, and --stdin has no answer left"
    elif outcome.status == "error":
        # The finding has the location, which Python's driver also appends to the message.
        suffix = f" ({location.file}, line {location.line})" if location else ""
        message = f"the port raises {outcome.error_kind or 'an error'}: {outcome.message}"
        message = message.removesuffix(suffix).removesuffix(": ")
    elif outcome.status == "timeout":
        message += ". If it is only slow, raise --timeout"
    return Finding(EffectKind.ERROR, Status.DIFFERS, "the run", 1, None, location, message)


def _compare_rejections(expected: Effects, actual: Effects) -> list[Finding]:
    """Return the findings on a call that the reference rejects: none if the port does too."""
    if is_identical(expected.outcome, actual.outcome):
        return []
    finding = _describe_port_failure(actual)
    port_clause = "the port returns" if actual.outcome.status == "returned" else finding.message
    message = f"Octave raises the error {expected.outcome.message!r}, but {port_clause}"
    return [replace(finding, reference_location=expected.error_location, message=message)]


def _excuse_misaligned_draws(run: RunResult) -> RunResult:
    """Return `run` without the differences that other random numbers may have caused."""
    if not (run.differences and (misalignment := find_misalignment(run.expected, run.actual))):
        return run

    def excuse_finding(finding: Finding) -> Finding:
        is_defect = finding.kind is EffectKind.ERROR
        # A variable or a file may have changed after its line, as by a script that was called.
        is_earlier = finding.kind in (EffectKind.PRINTED, EffectKind.FIGURE) and (
            0 < _get_script_line(finding) < misalignment.script_line
        )
        if finding.status is not Status.DIFFERS or is_defect or is_earlier:
            return finding
        message = "the two sides drew different random numbers"
        return replace(finding, status=Status.NOT_COMPARED, message=message, cause=None)

    findings = list(map(excuse_finding, run.findings))
    return replace(run, findings=findings, misalignment=misalignment.reason)
