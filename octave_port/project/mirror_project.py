"""The package's mirrors as a project, so that they are checked as a user's pairs are."""

import shutil
import tempfile
from functools import cache
from pathlib import Path

from octave_port.courses.input_specs import get_course_inputs
from octave_port.courses.mirror_inputs import MIRROR_INPUTS, MIRROR_SCRIPTS
from octave_port.defaults import CONFIG_NAME
from octave_port.project.config import Pair, Project
from octave_port.resources import DATA_DIRECTORY, PACKAGE_DIRECTORY, REFERENCE_DIRECTORY
from octave_port.runtime.core.thresholds import SAME_BITS_ENTRIES, SAME_BITS_ROWS
from octave_port.syntax.functions import OctaveFunction, filter_function_files


def create_mirror_project() -> Project:
    """Return a project that pairs each file in reference_m/ with its mirror."""
    pairs = []
    for path in filter_function_files(REFERENCE_DIRECTORY.glob("*.m")):
        name = path.stem
        parameters = OctaveFunction.from_path(path).parameters
        inputs = get_course_inputs(name, parameters) or MIRROR_INPUTS[name]
        port = f"mirrors/{name}.py"
        pairs.append(Pair(reference=str(path), port=port, inputs=_bound_sizes(inputs)))
    for name, script in MIRROR_SCRIPTS.items():
        reference = Path(_create_script_directory().name, f"{name}.m")
        port = f"mirrors/{name}.py:{name}"
        pairs.append(Pair(reference=str(reference), port=port, compare=list(script.compare)))
    return Project(PACKAGE_DIRECTORY / CONFIG_NAME, pairs, is_mirror_project=True)


@cache
def _create_script_directory() -> tempfile.TemporaryDirectory[str]:
    """Return a copy of reference_m/ that has the sample data under the course's file names."""
    directory = tempfile.TemporaryDirectory(prefix="octave-port-")
    for path in REFERENCE_DIRECTORY.glob("*.m"):
        shutil.copyfile(path, Path(directory.name, path.name))
    for script in MIRROR_SCRIPTS.values():
        shutil.copyfile(DATA_DIRECTORY / script.sample_name, Path(directory.name, script.data_name))
    return directory


def _bound_sizes(inputs: str) -> str:
    """Return `inputs` with any `X[m,n]` limited to the sizes that keep Octave's order of work."""
    if not inputs.startswith("X[m,n]"):
        return inputs
    return f"{inputs} where m <= {SAME_BITS_ROWS}, n <= {SAME_BITS_ENTRIES // SAME_BITS_ROWS}"
