"""`verify` as an assertion, for a test suite."""

from typing import Any

from octave_port.api import FilePath, verify
from octave_port.generation.case_sources import Inputs
from octave_port.report.verdict_text import format_failure
from octave_port.verification.requests.candidates import Port
from octave_port.verification.verdict import Verdict


def assert_matches(
    reference: FilePath | None, port: Port, inputs: Inputs = None, **options: Any
) -> Verdict:
    """Return the verdict of `verify`; raise `AssertionError` with its report unless it passed."""
    __tracebackhide__ = True
    verdict = verify(reference, port, inputs, **options)
    if not verdict.passed:
        raise AssertionError(format_failure(verdict))
    return verdict
