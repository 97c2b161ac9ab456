"""Create the runner for the port that the user names."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from octave_port.errors import InputError
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.execution.python_runner import PythonFunction, PythonRunner
from octave_port.execution.runner import Runner
from octave_port.recording.model import ReferenceMetadata
from octave_port.syntax.functions import OctaveFunction

Port: TypeAlias = str | os.PathLike[str] | Callable[..., Any]


def parse_port(port: str) -> tuple[Path, str | None]:
    """Return the path and the function name in `PORT.py:name`. The path may contain colons."""
    path, _, name = port.rpartition(":")
    if path.endswith(".py") and name.isidentifier():
        return Path(path), name
    return Path(port), None


def open_candidate(
    port: Port,
    reference: ReferenceMetadata,
    flat_indices: Sequence[int],
    timeout: float,
    search_path: Sequence[Path],
) -> Runner:
    """Return a runner for `port`. In Python, the arguments at `flat_indices` are passed as 1-D.

    A second `.m` file has `search_path`, as the reference does.
    """
    nargout = len(reference.outputs)
    if callable(port):
        return PythonRunner(port, nargout=nargout, flat_indices=flat_indices, timeout=timeout)
    path, name = parse_port(os.fspath(port))
    if path.suffix == ".m":
        octave_function = OctaveFunction.from_path(path, search_path)
        return OctaveRunner(octave_function, nargout=nargout, timeout=timeout)
    if path.suffix != ".py":
        raise InputError(f"{port}: the port is PORT.py, PORT.py:name or a second .m file")
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    function = PythonFunction(path.resolve(), name or reference.name)
    return PythonRunner(function, nargout=nargout, flat_indices=flat_indices, timeout=timeout)
