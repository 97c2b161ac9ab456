"""Classify the error that a call of a submission's function raised."""

import re

from octave_port.execution.calls import Outcome

# The error kinds that Python and Octave report for a `raise` or `error` in the student's code.
EXPLICIT_PYTHON_ERROR = "ExplicitError"
EXPLICIT_OCTAVE_ERROR = "student:error"
PYTHON_PLOT_ERROR = "PlotError"
# Matches `KIND: MESSAGE`.
OUT_OF_MEMORY = r"^\w*MemoryError|^Octave:(bad-alloc|out-of-memory)|^: (\w+: )?out of memory"


def is_out_of_memory(outcome: Outcome) -> bool:
    """Return whether the call failed to allocate memory, in either language."""
    return bool(re.search(OUT_OF_MEMORY, f"{outcome.error_kind}: {outcome.message}"))


def is_parse_error(message: str) -> bool:
    """Return whether `message` is Octave's for a file that it cannot parse."""
    return message.startswith(("parse error", "syntax error"))
