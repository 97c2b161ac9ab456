"""Find the last assignment of each variable in the source of a script."""

from typing import NamedTuple

from octave_port.syntax import nodes
from octave_port.syntax.resolver import list_assigned_names
from octave_port.syntax.traversal import walk


class LastAssignment(NamedTuple):
    line: int
    # Whether it is the header of a `for` loop over the variable, or lies inside such a loop.
    is_loop_variable: bool
    # The name that the assigned value calls or reads, as `fopen` in `file = fopen(name)`, or "".
    source_name: str


def find_last_assignments(module: nodes.Module) -> dict[str, LastAssignment]:
    """Return the last assignment of each variable of the script `module`, outside its functions."""
    assignments = {}
    loop_ends: dict[str, int] = {}
    for node in walk(module, lambda n: isinstance(n, nodes.Function | nodes.AnonymousFunction)):
        for name in (target.name for target in list_assigned_names(node)):
            if isinstance(node, nodes.For):
                loop_ends[name] = max(node.end, loop_ends.get(name, 0))
            assignments[name] = LastAssignment(
                module.get_line(node), node.start < loop_ends.get(name, 0), _get_source_name(node)
            )
    return assignments


def _get_source_name(node: nodes.Node) -> str:
    if isinstance(node, nodes.Assignment | nodes.MultipleAssignment):
        match node.value:
            case nodes.Name(name) | nodes.Index(nodes.Name(name)):
                return name
    return ""
