"""Octave course code in Python, and the check that both give the same numbers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from octave_port.api import record as record
    from octave_port.api import verify as verify
    from octave_port.errors import OctavePortError as OctavePortError
    from octave_port.fitting.fit import fit as fit
    from octave_port.mirrors.computeCost import computeCost as computeCost
    from octave_port.mirrors.computeCostMulti import computeCostMulti as computeCostMulti
    from octave_port.mirrors.estimate import estimate as estimate
    from octave_port.mirrors.featureNormalize import featureNormalize as featureNormalize
    from octave_port.mirrors.gradientDescent import gradientDescent as gradientDescent
    from octave_port.mirrors.gradientDescentMulti import (
        gradientDescentMulti as gradientDescentMulti,
    )
    from octave_port.mirrors.normalEqn import normalEqn as normalEqn
    from octave_port.report.assertion import assert_matches as assert_matches
    from octave_port.verification.verdict import Verdict as Verdict

# Loaded on first use, so that `--help` and the pytest plugin do not import NumPy.
_DEFINING_MODULES = {
    "OctavePortError": "errors",
    "Verdict": "verification.verdict",
    "assert_matches": "report.assertion",
    "computeCost": "mirrors.computeCost",
    "computeCostMulti": "mirrors.computeCostMulti",
    "estimate": "mirrors.estimate",
    "featureNormalize": "mirrors.featureNormalize",
    "fit": "fitting.fit",
    "gradientDescent": "mirrors.gradientDescent",
    "gradientDescentMulti": "mirrors.gradientDescentMulti",
    "normalEqn": "mirrors.normalEqn",
    "record": "api",
    "verify": "api",
}
__all__ = list(_DEFINING_MODULES)


def __getattr__(name: str) -> Any:
    """Import and return the public attribute `name`."""
    if name not in _DEFINING_MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"{__name__}.{_DEFINING_MODULES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
