"""The reason why a leaf was not compared."""

from octave_port.values.comparands import is_python_none
from octave_port.values.model import Opaque
from octave_port.verification.case_results import CaseResult
from octave_port.verification.mismatches import MismatchKind


def describe_uncompared_output(result: CaseResult) -> str:
    """Return the reason that names the first output of a class that is not compared."""
    mismatch = next(m for m in result.mismatches if m.kind is MismatchKind.CLASS)
    if is_python_none(mismatch.actual):
        return f"The port gives None for {mismatch.path}. Is its `return` missing?"
    is_reference = type(mismatch.expected) is Opaque
    side, output = ("reference", mismatch.expected) if is_reference else ("port", mismatch.actual)
    assert isinstance(output, Opaque)
    return (
        f"The {side}'s output {mismatch.path} is of a type that cannot be compared: "
        f"{output.class_name}."
    )
