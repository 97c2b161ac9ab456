"""Replace each comparison, and each other value that is tested for truth, with a tracing call.

The logical operators stay where they are, so every short circuit does, also `|` in an `if`.
"""

from collections.abc import Sequence

from octave_port.syntax import nodes
from octave_port.syntax.instrumentation.rewriting import create_call, replace_expressions
from octave_port.syntax.instrumentation.sites import SiteRegistry, quote_source
from octave_port.syntax.nodes import Expression, Node

# By operator: the function that is called with the site's number and both operands.
COMPARISON_FUNCTIONS = {
    "<": "trace_lt__",
    "<=": "trace_le__",
    ">": "trace_gt__",
    ">=": "trace_ge__",
    "==": "trace_eq__",
    "!=": "trace_ne__",
}
# It is called with the site's number and a value, which it returns.
TRUTH_FUNCTION = "trace_truth__"
# The same, for a value that is rounded to the nearest integer.
TIE_FUNCTION = "trace_tie__"
_INTEGER_CLASSES = {f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)}
_LOGICAL_OPERATORS = ("&&", "||", "&", "|")


def instrument_conditions(root: Node, own_nodes: Sequence[Node], registry: SiteRegistry) -> None:
    """Trace the conditions among `own_nodes`, which are below `root` and in source order."""
    tested = {value for node in own_nodes for value in _list_tested_values(node)}
    site_numbers = {
        node: registry.add_site("condition", node, quote_source(registry.module.get_text(node)))
        for node in own_nodes
        if isinstance(node, Expression)
        and (_is_comparison(node) or (node in tested and _is_atomic_condition(node)))
    }

    def replace_condition(node: Expression) -> Expression:
        if node not in site_numbers:
            return node
        if isinstance(node, nodes.Binary) and _is_comparison(node):
            name = COMPARISON_FUNCTIONS[node.operator]
            return create_call(name, site_numbers[node], node.left, node.right)
        return create_call(TRUTH_FUNCTION, site_numbers[node], node)

    for node in own_nodes:
        if isinstance(node, nodes.Index) and _rounds_to_nearest(node):
            number = registry.add_site("tie", node)
            node.arguments = [create_call(TIE_FUNCTION, number, *node.arguments)]
    if site_numbers:
        replace_expressions(root, replace_condition)


def _rounds_to_nearest(node: nodes.Index) -> bool:
    """Return whether `node` rounds a value that may lie halfway between two integers."""
    match node:
        case nodes.Index(nodes.Name("round"), [nodes.Binary() | nodes.Name() | nodes.Index()]):
            return True
        case nodes.Index(nodes.Name(name), [nodes.Binary("*" | "/" | ".*" | "./")]):
            return name in _INTEGER_CLASSES
    return False


def _is_comparison(node: Node) -> bool:
    return isinstance(node, nodes.Binary) and node.operator in COMPARISON_FUNCTIONS


def _list_tested_values(node: Node) -> list[Expression]:
    """Return the children of `node` that it converts to logical values."""
    match node:
        case nodes.Binary(operator, left, right) if operator in _LOGICAL_OPERATORS:
            return [left, right]
        case nodes.Prefix("!", value) | nodes.While(value) | nodes.DoUntil(_, value):
            return [value]
        case nodes.If(clauses):
            return [clause.test for clause in clauses if clause.test]
    return []


def _is_atomic_condition(node: Expression) -> bool:
    """Return whether `node` can have either truth value, and is not made of other conditions."""
    match node:
        case nodes.Number() | nodes.Name("true" | "false"):
            return False
        # As an argument, `name = value` would not reliably be an assignment.
        case nodes.Assignment() | nodes.MultipleAssignment():
            return False
    return not _list_tested_values(node)
