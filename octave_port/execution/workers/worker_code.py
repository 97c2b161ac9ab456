"""Locate, copy and start the part of the package that runs inside a worker.

A worker imports that code under WORKER_PACKAGE from a `root` directory, which is the package itself
or a partial copy. The name `octave_port` stays free for the code under test, or absent.
"""

import shutil
import sys
from pathlib import Path
from types import ModuleType

from octave_port import values
from octave_port.execution import drivers
from octave_port.resources import PACKAGE_DIRECTORY

WORKER_PACKAGE = "octave_port_worker"
_DIRECTORIES = [
    Path(package.__path__[0]).relative_to(PACKAGE_DIRECTORY) for package in (drivers, values)
]
_OCTAVE_SUBDIRECTORIES = [
    _DIRECTORIES[0] / "capture",
    _DIRECTORIES[0] / "draws",
    _DIRECTORIES[0] / "effects",
    _DIRECTORIES[0] / "figures",
    _DIRECTORIES[0] / "perturbation",
    _DIRECTORIES[0] / "sampling",
]


def list_worker_directories(root: Path = PACKAGE_DIRECTORY) -> list[str]:
    """Return the directories of the worker's code under `root`. Octave needs them on its path."""
    return [str(root / directory) for directory in (*_DIRECTORIES, *_OCTAVE_SUBDIRECTORIES)]


def copy_worker_code(root: Path) -> None:
    """Copy the worker's code, and nothing else of the package, to the directory `root`."""
    for directory in _DIRECTORIES:
        shutil.copytree(PACKAGE_DIRECTORY / directory, root / directory)


def build_python_command(driver: ModuleType, root: Path = PACKAGE_DIRECTORY) -> list[str]:
    """Return the command that runs `serve_jobs` of `driver`, with no addition to `sys.path`."""
    relative_name = driver.__name__.partition(".")[2]
    code = (
        f"import gc, sys, types; package = types.ModuleType('{WORKER_PACKAGE}'); "
        "package.__path__ = [sys.argv.pop()]; sys.modules[package.__name__] = package; "
        # Garbage collection would take a tenth of the time of importing NumPy.
        f"gc.disable(); from {WORKER_PACKAGE}.{relative_name} import serve_jobs; "
        "gc.freeze(); gc.enable(); serve_jobs()"
    )
    return [sys.executable, "-P", "-c", code, str(root)]
