"""Find the expressions that code evaluates more than once and tests for equality.

In `find(x .^ 2 == max(x .^ 2))` both powers round alike, so they need the same random errors.
"""

from collections import defaultdict

from octave_port.syntax import nodes
from octave_port.syntax.nodes import Expression, Module
from octave_port.syntax.traversal import flatten_tree, walk

# In characters. Comparing every part of a longer expression would take quadratic time.
MAX_EXPRESSION_LENGTH = 200
_EQUALITY_OPERATORS = ("==", "!=", "~=")


def group_repeated_operands(module: Module) -> dict[Expression, int]:
    """Return a group number for each copy of an expression that is part of an equality test."""
    compared: set[nodes.Node] = set()
    copies: dict[str, list[Expression]] = defaultdict(list)
    for node in walk(module):
        if isinstance(node, nodes.Binary) and node.operator in _EQUALITY_OPERATORS:
            compared.update(walk(node))
        elif isinstance(node, nodes.Binary | nodes.Index) and (
            node.end - node.start <= MAX_EXPRESSION_LENGTH
        ):
            copies[repr(flatten_tree(node))].append(node)
    groups = [g for g in copies.values() if len(g) > 1 and not compared.isdisjoint(g)]
    return {node: number for number, group in enumerate(groups) for node in group}
