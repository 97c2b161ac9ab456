"""Parse the Octave code in an option, with errors that point into the text that the user wrote."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from octave_port.errors import InputError
from octave_port.syntax import nodes
from octave_port.syntax.parser import parse
from octave_port.syntax.resolver import list_assigned_names, resolve_names
from octave_port.syntax.source import OctaveSyntaxError
from octave_port.syntax.traversal import walk

# Returns the error for an offset in the parsed text, and a description of the problem there.
ErrorFactory: TypeAlias = Callable[[int, str], InputError]
# With this before it, an expression such as `a -1` is not read as a command.
_PREFIX = "value__ = "


@dataclass(frozen=True, eq=False)
class Snippet:
    """One expression. The spans of its nodes are offsets that `create_error` accepts."""

    text: str
    node: nodes.Expression
    # Each use of a variable or a function in it, other than of an anonymous function's parameter.
    references: tuple[nodes.Name | nodes.FunctionHandle, ...]
    create_error: ErrorFactory

    @classmethod
    def from_node(
        cls, module: nodes.Module, node: nodes.Expression, create_error: ErrorFactory
    ) -> "Snippet":
        """Return the expression `node` of `module`. Raise InputError if it assigns a variable."""
        for descendant in walk(node):
            if list_assigned_names(descendant) or isinstance(descendant, nodes.MultipleAssignment):
                raise create_error(descendant.start, "an expression cannot assign a variable")
        body: list[nodes.Statement] = [nodes.ExpressionStatement(node, prints=False)]
        script = nodes.Module(body, module.text, module.tokens, module.lines, [], [])
        scope = resolve_names(script)[script]
        return cls(module.get_text(node), node, (*scope.calls, *scope.handles), create_error)


def parse_statement(
    text: str, create_error: ErrorFactory, problem: str
) -> tuple[nodes.Module, nodes.Expression]:
    """Return the tree of `text` and its only expression. Any other statement is a `problem`."""
    try:
        module = parse(text)
    except OctaveSyntaxError as error:
        raise create_error(error.offset, error.reason) from None
    code = [node for node in module.body if not isinstance(node, nodes.Comment | nodes.BlankLine)]
    match code:
        case [nodes.ExpressionStatement(expression)]:
            return module, expression
        case [nodes.ExpressionStatement(), fault, *_] | [fault, *_]:
            raise create_error(fault.start, problem)
    raise create_error(0, problem)


def parse_snippet(text: str, create_error: ErrorFactory, *, is_choice: bool = False) -> Snippet:
    """Return the expression `text`, or raise the InputError of `create_error`."""

    def create_shifted_error(offset: int, problem: str) -> InputError:
        return create_error(min(max(offset - len(_PREFIX), 0), len(text)), problem)

    if is_choice and (second_offset := _find_second_element(text)):
        raise create_error(second_offset, "expected a comma between two choices")
    module, statement = parse_statement(
        _PREFIX + text, create_shifted_error, "expected the end of the expression"
    )
    assert isinstance(statement, nodes.Assignment)
    return Snippet.from_node(module, statement.value, create_shifted_error)


def _find_second_element(text: str) -> int | None:
    """Return the offset of the second element if `text` in braces has several, as `1 -2` does."""
    prefix = _PREFIX + "{"
    try:
        body = parse(f"{prefix}{text}}}").body
    except OctaveSyntaxError:
        return None
    match body:
        case [nodes.ExpressionStatement(nodes.Assignment(value=nodes.Cell([[first, second, *_]])))]:
            if not isinstance(first, nodes.AnonymousFunction):
                return second.start - len(prefix)
    return None
