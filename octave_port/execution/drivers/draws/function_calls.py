"""Give each call of a Python function the shared random numbers of its case."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ..python_loader import LIBRARY_PREFIXES
from .recorder import DrawRecorder
from .replacement import replace_bound_generators, replace_generators


@contextmanager
def prepare_port(function: Callable[..., Any] | None) -> Iterator[None]:
    """Replace the generators while a port loads and runs. `function` is one that is loaded."""
    if function:
        replace_bound_generators(function)
    with replace_generators():
        yield


def create_recorder(seed: int, has_locations: bool) -> DrawRecorder:
    return DrawRecorder(seed, _find_location if has_locations else lambda: None)


def _find_location() -> tuple[str, int, int] | None:
    """Return the path and the line of the innermost frame of the user's code."""
    frame = sys._getframe()
    while frame.f_back and frame.f_code.co_filename.startswith(LIBRARY_PREFIXES):
        frame = frame.f_back
    return (frame.f_code.co_filename, frame.f_lineno, frame.f_lineno) if frame.f_back else None
