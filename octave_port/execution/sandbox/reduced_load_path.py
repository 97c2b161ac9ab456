"""A reduced load path for Octave, without the library directories that coursework seldom uses.

Octave's start-up, each job and each index error take time in proportion to the number of
functions on its load path.
"""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from octave_port.execution.installation import OctaveInstallation

_OMITTED_DIRECTORY_NAMES = {
    *("audio", "deprecated", "geometry", "gui", "image", "java", "ode", "optimization", "pkg"),
    *("plot", "prefs", "profiler", "signal", "sparse", "web"),
}


def is_any_function_omitted(octave: OctaveInstallation, function_names: Iterable[str]) -> bool:
    """Return whether the reduced load path omits any of `function_names`."""
    return not _list_omitted_functions(octave).isdisjoint(function_names)


def build_reduced_path_options(octave: OctaveInstallation) -> list[str]:
    """Return the command-line options that start `octave` with the reduced load path."""
    directories = [str(path) for path in _list_default_path(octave) if not _is_omitted(path)]
    return ["--no-init-path", "--path", os.pathsep.join(directories)]


@cache
def _list_default_path(octave: OctaveInstallation) -> tuple[Path, ...]:
    """Return the absolute directories of the default load path, in order and without repeats."""
    entries = octave.run_command("--eval", "disp(restoredefaultpath())").strip().split(os.pathsep)
    return tuple(dict.fromkeys(filter(Path.is_absolute, map(Path, entries))))


def _is_omitted(directory: Path) -> bool:
    """Return whether `directory` or its parent, as in `plot/draw`, has an omitted name."""
    return not _OMITTED_DIRECTORY_NAMES.isdisjoint(directory.parts[-2:])


@cache
def _list_omitted_functions(octave: OctaveInstallation) -> frozenset[str]:
    directories = filter(_is_omitted, _list_default_path(octave))
    return frozenset(path.stem for directory in directories for path in directory.glob("*.m"))
