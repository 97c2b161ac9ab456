"""Classify the ways in which code uses one name."""

from collections.abc import Iterable
from enum import Enum, auto

from octave_port.syntax import nodes
from octave_port.syntax.analysis.source_file import SourceFile, match_call
from octave_port.syntax.traversal import walk


class NameUse(Enum):
    """One way in which a name is used."""

    # `name(...)`, `name.member(...)` or `@name`.
    CALL = auto()
    # A command, an entire right-hand side, or an argument with the same delimiter on both sides.
    BARE = auto()
    # `name = value`, or the only output of a function. `name = name(x)` is a call instead.
    ASSIGNMENT = auto()
    # In a function's signature, or among the targets of `[a, b] = value`.
    DECLARATION = auto()


def find_name_uses(files: Iterable[SourceFile], name: str) -> set[NameUse]:
    """Return the ways in which `files` use `name`. A use as an operand is none of them."""
    uses = set()
    for node in (node for file in files if name in file.names for node in file.all_nodes):
        if _is_call(node, name):
            uses.add(NameUse.CALL)
        if _has_name(_list_bare_expressions(node), name):
            uses.add(NameUse.BARE)
        match node:
            case nodes.Assignment(nodes.Name(target), "=", value) if target == name:
                if not any(_is_call(child, name) for child in walk(value)):
                    uses.add(NameUse.ASSIGNMENT)
            case nodes.For(target=nodes.Name(target)) if target == name:
                uses.add(NameUse.ASSIGNMENT)
            case nodes.Function(outputs=[nodes.Parameter(output)]) if output == name:
                uses.add(NameUse.ASSIGNMENT)
            case nodes.Function(outputs, _, parameters):
                if name in (variable.name for variable in outputs + parameters):
                    uses.add(NameUse.DECLARATION)
            case nodes.MultipleAssignment(targets) if _has_name(targets, name):
                uses.add(NameUse.DECLARATION)
    return uses


def _is_call(node: nodes.Node, name: str) -> bool:
    match node:
        case nodes.Index(
            nodes.Name(callee) | nodes.Field(nodes.Name(callee))
        ) | nodes.FunctionHandle(callee):
            return callee.partition(".")[0] == name
    return False


def _list_bare_expressions(node: nodes.Node) -> list[nodes.Expression]:
    match node:
        case (
            nodes.ExpressionStatement(expression)
            | nodes.Command(expression)
            | nodes.Assignment(value=expression)
            | nodes.MultipleAssignment(value=expression)
        ):
            return [expression]
        case nodes.Name() if node.is_parenthesized:
            return [node]
    arguments = call.arguments if (call := match_call(node)) else []
    return arguments if len(arguments) == 1 else arguments[1:-1]


def _has_name(expressions: list[nodes.Expression], name: str) -> bool:
    return any(isinstance(node, nodes.Name) and node.name == name for node in expressions)
