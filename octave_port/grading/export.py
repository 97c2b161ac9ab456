"""Write a practice recording or a Gradescope autograder to a checksummed zip file."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Literal

from octave_port.grading.assignment import load_assignment
from octave_port.grading.integrations.format1_exports import is_format_1_export
from octave_port.grading.integrations.gradescope_export import build_autograder_zip
from octave_port.grading.workflows import build_practice_zip
from octave_port.outputs import OutputFile


def write_export(
    kind: Literal["practice", "gradescope"],
    output_path: Path,
    assignment_path: Path | None,
    function_names: Sequence[str] | None,
    *,
    call_timeout: float,
    container_timeout: float,
    container_memory_mb: int,
) -> None:
    """Export the assignment to `output_path`, which is validated before any reference runs.

    Only an autograder stores the timeouts, which are in seconds, and the memory limit.
    """
    output = OutputFile(
        output_path, "zip", label=kind, accepts_format_1=partial(is_format_1_export, kind)
    )
    output.validate()
    assignment = load_assignment(assignment_path, function_names)
    if kind == "practice":
        content = build_practice_zip(assignment)
    else:
        content = build_autograder_zip(
            assignment, call_timeout, container_timeout, container_memory_mb
        )
    output.write(content)
