"""Find the variables that the statements of a function's draws assign."""

import linecache
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from octave_port.execution.drivers.python_driver import normalize_name
from octave_port.execution.effects.draws.model import Draw
from octave_port.execution.effects.locations import Location
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.execution.runner import Runner
from octave_port.syntax.instrumentation.variables import (
    instrument_assignments,
    list_assigned_variables,
)

# A line of Python that assigns one name, or entries of it.
_PYTHON_ASSIGNMENT = re.compile(r"\s*(\w+)(\[[^=]*\])?\s*[-+*/]?=(?!=)")

# Adds `targets` to each of the draws.
TargetFinder = Callable[[Sequence[Draw]], tuple[Draw, ...]]


def index_targets(assignments: Iterable[tuple[str, str, int]]) -> TargetFinder:
    """Return a finder for `assignments`, each of which is a variable, a file and a line."""
    names_by_line: dict[tuple[str, int], set[str]] = defaultdict(set)
    for name, file, line in assignments:
        names_by_line[file, line].add(normalize_name(name))

    def get_targets(location: Location | None) -> tuple[str, ...]:
        return tuple(sorted(names_by_line[location[:2]])) if location else ()

    return lambda draws: tuple(
        replace(draw, targets=tuple(map(get_targets, draw.locations))) for draw in draws
    )


def create_target_finder(runner: Runner) -> TargetFinder:
    """Return a finder for the logs of `runner`."""
    if not isinstance(runner, OctaveRunner):
        return _add_python_targets
    files = runner.function.files
    _, sites = instrument_assignments(files, list_assigned_variables(files))
    return index_targets((site.variable, site.file_name, site.line) for site in sites)


def _add_python_targets(draws: Sequence[Draw]) -> tuple[Draw, ...]:
    """Return `draws` with their targets, and with file names in place of paths."""
    assignments = []
    for path, line, _ in {location for draw in draws for location in draw.locations if location}:
        linecache.checkcache(path)
        if match := _PYTHON_ASSIGNMENT.match(linecache.getline(path, line)):
            assignments.append((match[1], path, line))
    return tuple(
        replace(draw, locations=tuple(map(_remove_directory, draw.locations)))
        for draw in index_targets(assignments)(draws)
    )


def _remove_directory(location: Location | None) -> Location | None:
    return location and location._replace(file=Path(location.file).name)
