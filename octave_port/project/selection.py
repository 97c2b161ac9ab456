"""Select a project, the user's or the package's mirrors, and check its pairs."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from octave_port.api import ProgressCallback
from octave_port.defaults import find_config
from octave_port.errors import OctaveMissingError
from octave_port.execution.installation import find_octave
from octave_port.project.config import Project, load_project
from octave_port.project.mirror_project import create_mirror_project
from octave_port.verification.verdict import Summary


def select_project(config: Path | None, mirrors: bool) -> Project:
    """Return the project in `config`, or else in the nearest `octave-port.toml`.

    Without `config`, return the package's mirrors if `mirrors` is true or no such file is found.
    """
    if config is None and not mirrors and (nearest_config := find_config(Path.cwd())):
        config = Path(os.path.relpath(nearest_config))
    return load_project(config) if config else create_mirror_project()


def check_project(
    project: Project,
    names: Sequence[str],
    replay: bool,
    progress: ProgressCallback,
    settings: Mapping[str, Any],
) -> Summary:
    """Return the verdicts on the pairs with these `names`, or on all if `names` is empty.

    `settings` override those of each pair. The mirrors are replayed if Octave is missing.
    """
    pairs, notes = project.select_pairs(names), []
    if project.is_mirror_project and not replay:
        try:
            _ = find_octave().version
        except OctaveMissingError as error:
            replay = True
            notes.append(f"No live check was made. {error}")
    if replay and settings.keys() & {"cases", "seed"}:
        notes.append("--cases and --seed have no effect here: a recording has its own cases.")
    verdicts = []
    for index, pair in enumerate(pairs):
        progress(index, len(pairs))
        verdicts.append(project.verify_pair(pair, replay=replay, **settings))
    if project.is_mirror_project:
        return Summary("mirrors", "octave-port's own mirrors (not your code)", verdicts, notes)
    title = f"the pairs in {project.path}"
    return Summary("project", title, verdicts, notes, project.find_unported_functions())
