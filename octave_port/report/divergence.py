"""The first variable that diverges, as a sentence and as JSON."""

from collections.abc import Callable
from typing import Any

from octave_port.report.counterexample import format_differing_values
from octave_port.values.formatting import escape_text
from octave_port.verification.divergence.model import Assignment, Divergence, TracedValue


def format_divergence(divergence: Divergence) -> str:
    """Return the variable with its value and its line on each side."""
    reference, port, convention = divergence.reference, divergence.port, divergence.convention
    subscript, expected, actual = format_differing_values(
        reference.value, port.value, is_transposed=convention == "transposed"
    )
    remarks = [port.site.variable] * (port.site.variable != divergence.variable)
    remarks += [convention] if convention else []
    suffix = f", where it is {' and '.join(remarks)}" if remarks else ""
    return escape_text(
        f"{divergence.variable}{subscript} is {expected} at {_format_location(reference)}, "
        f"but {actual} at {_format_location(port)}{suffix}."
    )


def _format_location(assignment: Assignment) -> str:
    location = f"{assignment.site.file}:{assignment.site.line}"
    index = assignment.execution_index
    return f"{location} (iteration {index + 1})" if index else location


def serialize_divergence(
    divergence: Divergence | None, serialize_value: Callable[[TracedValue], Any]
) -> dict[str, Any] | None:
    """Return `divergence` as a JSON object, with its values from `serialize_value`."""
    if divergence is None:
        return None
    sides = {"reference": divergence.reference, "port": divergence.port}
    return {"variable": divergence.variable, "convention": divergence.convention} | {
        side: {
            "variable": assignment.site.variable,
            "file": assignment.site.file,
            "line": assignment.site.line,
            "iteration": assignment.execution_index + 1,
            "value": serialize_value(assignment.value),
        }
        for side, assignment in sides.items()
    }
