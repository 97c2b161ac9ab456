"""Modify a private syntax tree of each file, and print the result."""

from collections.abc import Callable, Mapping, Sequence

from octave_port.syntax import nodes
from octave_port.syntax.nodes import Expression, Module, Node, Statement
from octave_port.syntax.parser import parse, parse_tolerant
from octave_port.syntax.printing.statements import format_source
from octave_port.syntax.source import decode_source, encode_source
from octave_port.syntax.traversal import list_field_names, walk


def instrument_files(
    files: Mapping[str, bytes], rewrite_module: Callable[[str, Module], None]
) -> dict[str, bytes]:
    """Return, by file name, a copy of each file whose tree `rewrite_module` has modified.

    A file with a syntax error or a class definition is omitted. Nodes keep their original spans.
    """
    copies = {}
    for name, content in files.items():
        module = parse_tolerant(decode_source(content))
        if not (module.errors or any(isinstance(n, nodes.ClassDefinition) for n in module.body)):
            rewrite_module(name, module)
            copies[name] = encode_source(format_source(module))
    return copies


def replace_expressions(root: Node, replace: Callable[[Expression], Expression]) -> None:
    """Replace each expression below `root`, after its operands. Targets are expressions too.

    An `arguments` block, which cannot hold arbitrary code, is left as it is.
    """

    def replace_value(value: object) -> object:
        if isinstance(value, list):
            return list(map(replace_value, value))
        return replace(value) if isinstance(value, Expression) else value

    for node in reversed(_list_executable_nodes(root)):
        for name in list_field_names(node):
            setattr(node, name, replace_value(getattr(node, name)))


def replace_statements(root: Node, expand: Callable[[Statement], Sequence[Statement]]) -> None:
    """Replace each statement below `root` with those from `expand`, after the ones inside it."""
    for node in reversed(_list_executable_nodes(root)):
        for name in list_field_names(node):
            body = getattr(node, name)
            if isinstance(body, list) and body and isinstance(body[0], Statement):
                setattr(node, name, [new for statement in body for new in expand(statement)])


def _list_executable_nodes(root: Node) -> list[Node]:
    def is_declarative(node: Node) -> bool:
        return isinstance(node, nodes.KeywordBlock)

    return [node for node in walk(root, is_declarative) if not is_declarative(node)]


def create_call(name: str, *arguments: Expression | int) -> nodes.Index:
    """Return the call `name(arguments)`."""
    return nodes.Index(
        nodes.Name(name), [nodes.Number(str(a)) if isinstance(a, int) else a for a in arguments]
    )


def parse_statements(code: str) -> list[Statement]:
    """Return new nodes for the Octave statements `code`."""
    return parse(code).body
