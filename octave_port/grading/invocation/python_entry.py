"""Package a student's Python code and the loader as a function that a worker can run."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path, PurePosixPath

from octave_port.execution.python_runner import PythonFunction
from octave_port.grading import loader
from octave_port.grading.discovery.python_code import PythonCandidate, get_module_name
from octave_port.grading.loader.conventions import VectorConvention

# The name of the loader's package in a job, which no module of a student is likely to have.
_JOB_PACKAGE = "octave_port_loader"


@cache
def _read_loader_files() -> dict[str, bytes]:
    paths = Path(loader.__path__[0]).glob("*.py")
    return {f"{_JOB_PACKAGE}/{path.name}": path.read_bytes() for path in paths}


def build_python_entry(
    candidate: PythonCandidate, conventions: Sequence[VectorConvention], plot_variant: int
) -> PythonFunction:
    """Return a function that calls `candidate`. Its last argument is an index in `conventions`."""
    plan = {
        "path": str(candidate.path),
        "name": candidate.name,
        "modules": {
            path: [(item.text, item.line, sorted(item.bound_names)) for item in statements]
            for path, statements in candidate.modules.items()
        },
        "module_names": {path: get_module_name(PurePosixPath(path)) for path in candidate.modules},
        "plot_variant": plot_variant,
        "imports": candidate.imports,
        "conventions": conventions,
    }
    files = {**_read_loader_files(), "plan.json": json.dumps(plan).encode()}
    return PythonFunction(Path(_JOB_PACKAGE, "entry.py"), "call_student_function", files)
