"""Infer the inputs lines that a translation lacks."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from octave_port.errors import OctavePortError
from octave_port.execution.capture.model import ScriptCapture
from octave_port.execution.pool import run_with_octave_sessions
from octave_port.generation.captured.inference import infer_inputs_from_captures
from octave_port.syntax.functions import OctaveFunction


def infer_missing_inputs(
    paths_by_name: Mapping[str, Path], captures: Sequence[ScriptCapture], timeout: float
) -> tuple[dict[str, str], dict[str, str]]:
    """Return by name the inferred numeric lines, and the reason for each function without one."""
    names = list(paths_by_name)
    tasks = [
        partial(_infer_numeric_inputs, paths_by_name[name], captures, timeout) for name in names
    ]
    with run_with_octave_sessions(tasks) as finished:
        results = {names[index]: result for index, result in sorted(finished, key=lambda p: p[0])}
    return (
        {name: result for name, result in results.items() if isinstance(result, str)},
        {name: str(result) for name, result in results.items() if not isinstance(result, str)},
    )


def _infer_numeric_inputs(
    path: Path, captures: Sequence[ScriptCapture], timeout: float
) -> str | OctavePortError:
    try:
        function = OctaveFunction.from_path(path)
        return infer_inputs_from_captures(function, captures, timeout, numeric_only=True)
    except OctavePortError as error:
        return error
