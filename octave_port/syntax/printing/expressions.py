"""Print expressions, with the parentheses that their structure requires."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from octave_port.syntax import nodes
from octave_port.syntax.lexing.literals import quote_string
from octave_port.syntax.lexing.tokens import (
    ASSIGNMENT_PRECEDENCE,
    BINARY_PRECEDENCE,
    POWER_PRECEDENCE,
    PREFIX_PRECEDENCE,
    PRIMARY_PRECEDENCE,
    RANGE_PRECEDENCE,
)
from octave_port.syntax.nodes import Expression

# Text, or a node that has yet to be expanded to text. A node in a tuple requires parentheses.
_Part: TypeAlias = str | Expression | nodes.Parameter | tuple[Expression]
_OPERATIONS = (nodes.Binary, nodes.Prefix, nodes.Postfix, nodes.Range)


def format_expression(
    expression: Expression | nodes.Parameter, *, parenthesize: bool = False
) -> str:
    """Return source text for `expression`. With `parenthesize`, every operation is in parentheses.

    An error node raises its syntax error.
    """
    texts = []
    pending: list[_Part] = [expression]
    while pending:
        part = pending.pop()
        if isinstance(part, str):
            texts.append(part)
        elif isinstance(part, tuple):
            pending += [")", *reversed(_expand_node(part[0])), "("]
        elif isinstance(part, Expression) and (
            part.is_parenthesized or (parenthesize and isinstance(part, _OPERATIONS))
        ):
            pending.append((part,))
        else:
            pending += reversed(_expand_node(part))
    return "".join(texts)


def _get_precedence(node: Expression) -> int:
    match node:
        case nodes.Binary():
            return BINARY_PRECEDENCE[node.operator]
        case nodes.Postfix():
            return POWER_PRECEDENCE
        case nodes.Prefix():
            return PREFIX_PRECEDENCE
        case nodes.Range():
            return RANGE_PRECEDENCE
        case nodes.Assignment() | nodes.MultipleAssignment() | nodes.AnonymousFunction():
            return ASSIGNMENT_PRECEDENCE
    return PRIMARY_PRECEDENCE


def _group_operand(node: Expression, min_precedence: int) -> list[_Part]:
    """Return `node`, in parentheses if it binds less tightly than `min_precedence`."""
    return [node] if _get_precedence(node) >= min_precedence else [(node,)]


def _group_base(node: Expression) -> list[_Part]:
    """Return `node` as the base of an index or field. A dot would extend a number or a handle."""
    if isinstance(node, nodes.Number | nodes.FunctionHandle | nodes.MetaclassQuery):
        return _group_operand(node, PRIMARY_PRECEDENCE + 1)
    return _group_operand(node, PRIMARY_PRECEDENCE)


def _join_parts(parts: Iterable[_Part]) -> list[_Part]:
    return [text for part in parts for text in (", ", part)][1:]


def _join_rows(rows: Sequence[Sequence[Expression]]) -> list[_Part]:
    return [part for row in rows for part in ("; ", *_join_parts(row))][1:]


def _expand_node(node: Expression | nodes.Parameter) -> list[_Part]:
    """Return the text of `node`, with its children left as nodes."""
    match node:
        case nodes.Name(text) | nodes.Number(text):
            return [text]
        case nodes.String(value, quote):
            return [quote_string(value, quote)]
        case nodes.Index(base, arguments):
            return [*_group_base(base), "(", *_join_parts(arguments), ")"]
        case nodes.Binary(operator, left, right):
            precedence = BINARY_PRECEDENCE[operator]
            right_parts = _group_operand(right, precedence + 1)
            return [*_group_operand(left, precedence), f" {operator} ", *right_parts]
        case nodes.Assignment(target, operator, value):
            return [target, f" {operator} ", value]
        case nodes.MultipleAssignment(targets, value):
            return ["[", *_join_parts(targets), "] = ", value]
        case nodes.Prefix(operator, operand):
            # Without the space, `- -a` would be a decrement.
            space = " " if isinstance(operand, nodes.Prefix) else ""
            return [operator, space, *_group_operand(operand, PREFIX_PRECEDENCE)]
        case nodes.Postfix(operator, operand):
            # A quote directly after a string would continue it.
            if isinstance(operand, nodes.String):
                return [*_group_operand(operand, PRIMARY_PRECEDENCE + 1), operator]
            is_transpose = operator.endswith("'")
            precedence = POWER_PRECEDENCE if is_transpose else PRIMARY_PRECEDENCE
            return [*_group_operand(operand, precedence), operator]
        case nodes.Range(first, step, limit):
            operands = [_group_operand(o, RANGE_PRECEDENCE + 1) for o in (first, step, limit) if o]
            return [part for operand in operands for part in (":", *operand)][1:]
        case nodes.CellIndex(base, arguments):
            return [*_group_base(base), "{", *_join_parts(arguments), "}"]
        case nodes.Field(base, name):
            return [*_group_base(base), ".", name]
        case nodes.DynamicField(base, name):
            return [*_group_base(base), ".(", name, ")"]
        case nodes.Matrix(rows):
            return ["[", *_join_rows(rows), "]"]
        case nodes.Cell(rows):
            return ["{", *_join_rows(rows), "}"]
        case nodes.Colon():
            return [":"]
        case nodes.End():
            return ["end"]
        case nodes.Placeholder():
            return ["~"]
        case nodes.FunctionHandle(name):
            return ["@", name]
        case nodes.AnonymousFunction(parameters, body):
            return ["@(", *_join_parts(parameters), ") ", body]
        case nodes.Parameter(name, default):
            return [name, " = ", default] if default else [name]
        case nodes.MetaclassQuery(class_name):
            return ["?", class_name]
        case nodes.SuperclassReference(base, class_name):
            return [base, "@", class_name]
        case nodes.InvalidExpression(error):
            raise error
    raise TypeError(f"cannot print a node of type {type(node).__name__}")
