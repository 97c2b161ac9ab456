"""Collect the numbers that are written in the port that the user names."""

import os
from collections.abc import Sequence
from pathlib import Path

from octave_port.generation.targeted.python_numbers import (
    collect_callable_numbers,
    collect_file_numbers,
)
from octave_port.syntax.functions import OctaveFunction
from octave_port.verification.requests.candidates import Port, parse_port


def collect_port_numbers(
    port: Port | None, reference_name: str, search_path: Sequence[Path]
) -> Sequence[float]:
    """Return the numbers in `port`. One that is None or not yet written has none."""
    if port is None:
        return ()
    if callable(port):
        return collect_callable_numbers(port)
    path, name = parse_port(os.fspath(port))
    if path.suffix == ".m" and path.is_file():
        return OctaveFunction.from_path(path, search_path).literals
    return collect_file_numbers(path, name or reference_name)
