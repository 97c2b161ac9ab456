"""Properties of a whole function that steer the search."""

from octave_port.generation.inference.evidence.library_functions import (
    COMPLEX_FUNCTIONS,
)
from octave_port.syntax import nodes
from octave_port.syntax.functions import OctaveFunction
from octave_port.syntax.instrumentation.work import SOLVER_ARGUMENT_COUNTS
from octave_port.syntax.traversal import walk


def has_optional_arguments(module: nodes.Module) -> bool:
    """Return whether the main function of `module` tests which arguments a call passed."""
    assert module.main_function
    return any(
        (isinstance(node, nodes.Name) and node.name in ("exist", "nargin", "varargin"))
        or (isinstance(node, nodes.Parameter) and node.default is not None)
        for node in walk(module.main_function)
    )


def is_complex_by_design(function: OctaveFunction) -> bool:
    """Return whether complex outputs of `function` do not show that an argument is out of range."""
    names = function.identifiers & (COMPLEX_FUNCTIONS | {"i", "j"})
    return not all(map(function.has_variable, names)) or any(
        isinstance(node, nodes.Number) and isinstance(node.value, complex)
        for source in function.sources.values()
        for node in source.all_nodes
    )


def may_hang(function: OctaveFunction) -> bool:
    """Return whether `function` loops until a condition holds, calls a solver, or is recursive."""
    return not function.identifiers.isdisjoint({"while", "until", *SOLVER_ARGUMENT_COUNTS}) or any(
        isinstance(node, nodes.Name) and node.name == definition.name
        for source in function.sources.values()
        for definition in source.module.functions
        for node in walk(definition.body)
    )
