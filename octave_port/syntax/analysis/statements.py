"""Flatten each function into simple statements, with the names that they read and assign."""

from collections.abc import Iterator
from typing import NamedTuple

from octave_port.syntax import nodes
from octave_port.syntax.resolver import find_root_name
from octave_port.syntax.traversal import list_children, walk


class SimpleStatement:
    """An expression statement, a command, or the expression in a block's header."""

    def __init__(
        self, node: nodes.Node, targets: list[nodes.Expression], value: nodes.Node
    ) -> None:
        self.node, self.targets = node, targets
        self.is_header = isinstance(node, nodes.Expression)
        self.assigned_names = {root.name for root in map(find_root_name, targets) if root}
        # Assigning to an entire variable does not use its value, but `h.Color = 'r'` does.
        self.subscripted_target_names = {
            name.name
            for name in walk(target for target in targets if not isinstance(target, nodes.Name))
            if isinstance(name, nodes.Name)
        }
        value_nodes = list(walk(value))
        references = [n for n in value_nodes if isinstance(n, nodes.Name | nodes.FunctionHandle)]
        # The names in `value`, other than the parameters of its anonymous functions.
        self.value_names = {reference.name for reference in references}
        self.value_names -= {n.name for n in value_nodes if isinstance(n, nodes.Parameter)}
        called_nodes = {n.base for n in value_nodes if isinstance(n, nodes.Index)}
        # The names that occur in `value` with no parentheses after them.
        self.uncalled_names = {n.name for n in references if n not in called_nodes}


class FlatScope(NamedTuple):
    """The code of `function`, or with None of a script, without the functions inside it."""

    function: nodes.Function | None
    # Parameters, outputs, `global` and `persistent` variables, and the variables of `catch`.
    declared_names: set[str]
    statements: list[SimpleStatement]


def split_scopes(module: nodes.Module) -> Iterator[FlatScope]:
    """Yield the script code of `module` and each function. Invalid statements are left out."""
    for function in [None, *module.functions]:
        scope = FlatScope(function, set(), [])
        for node in walk(list_children(function or module), _is_leaf):
            match node:
                case nodes.Parameter(name) | nodes.Try(error_variable=nodes.Name(name)):
                    scope.declared_names.add(name)
            if statement := _build_statement(node):
                scope.statements.append(statement)
        yield scope


def _is_leaf(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Function | nodes.Expression)


def _build_statement(node: nodes.Node) -> SimpleStatement | None:
    """Return the simple statement that `node` is, or has as its header; otherwise None."""
    match node:
        case nodes.ExpressionStatement(nodes.Assignment(target, _, value)):
            return SimpleStatement(node, [target], value)
        case nodes.ExpressionStatement(nodes.MultipleAssignment(targets, value)):
            return SimpleStatement(node, targets, value)
        case nodes.ExpressionStatement() | nodes.Command():
            return SimpleStatement(node, [], node)
        case nodes.For(target=target, values=values):
            targets = target.rows[0] if isinstance(target, nodes.Matrix) else [target]
            return SimpleStatement(values, targets, values)
        case (
            nodes.Clause(nodes.Expression() as test)
            | nodes.Switch(test)
            | nodes.While(test)
            | nodes.DoUntil(condition=test)
        ):
            return SimpleStatement(test, [], test)
    return None
