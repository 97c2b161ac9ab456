"""Inspect the programs and libraries that a check depends on, for `octave-port doctor`."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from octave_port.errors import OctaveMissingError, OctavePortError
from octave_port.execution.installation import find_octave
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.syntax.functions import OctaveFunction


@dataclass(frozen=True)
class DependencyStatus:
    """The state of one dependency."""

    name: str
    description: str
    # How to install or repair it. Empty if it works.
    remedy: str = ""
    # Whether a live check requires it.
    is_required: bool = True


def inspect_dependencies() -> Iterator[DependencyStatus]:
    """Yield the state of Python's BLAS, Octave and its BLAS, oct2py, and the sandbox."""
    import scipy.linalg  # noqa: F401  # loads the BLAS libraries, so that they can be listed
    from threadpoolctl import threadpool_info

    libraries = [library for library in threadpool_info() if library["user_api"] == "blas"]
    descriptions = {
        f"{library['internal_api']} {library['version']} ({library.get('architecture')})"
        for library in libraries
    }
    yield DependencyStatus("Python's BLAS", ", ".join(sorted(descriptions)) or "the system's")
    try:
        octave = find_octave()
        yield DependencyStatus("Octave", f"{octave.version} at {octave.executable}")
    except OctaveMissingError as error:
        yield DependencyStatus("Octave", "missing", str(error))
    else:
        octave_blas = octave.run_command("--eval", "disp(version('-blas'))").strip()
        kernels = {str(library.get("architecture")).lower() for library in libraries}
        has_same_kernel = kernels and kernels <= set(octave_blas.lower().rstrip(")").split())
        yield DependencyStatus("Octave's BLAS", octave_blas)
        yield DependencyStatus(
            "Same BLAS kernel",
            "yes, so the mirrors should give identical bits"
            if has_same_kernel
            else "no, so the mirrors will be equal within rounding, but not always identical",
        )
        yield _check_octave_call()
    bubblewrap = shutil.which("bwrap")
    remedy = "Only `grade` needs it, on Linux: sudo apt-get install bubblewrap"
    yield DependencyStatus(
        "Sandbox", bubblewrap or "missing", "" if bubblewrap else remedy, is_required=False
    )


def _check_octave_call() -> DependencyStatus:
    """Return the state of oct2py, found by calling a small function in Octave."""
    function = OctaveFunction.from_files("twice", {"twice.m": b"function y = twice(x)\ny = 2 * x;"})
    try:
        (outcome,) = OctaveRunner(function).run_cases([(21.0,)])
    except OctavePortError as error:
        problem = str(error)
    else:
        if [np.asarray(output).ravel().tolist() for output in outcome.comparands] == [[42]]:
            return DependencyStatus("oct2py", "calls Octave")
        problem = f"A call went wrong: {outcome.message}"
    remedy = f"{problem}\nReinstall it: pip install --force-reinstall oct2py"
    return DependencyStatus("oct2py", "does not work", remedy)
