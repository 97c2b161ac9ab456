"""Detect syntax that one of MATLAB, Octave 7 and later Octave accepts and another rejects."""

from collections.abc import Iterator

from octave_port.syntax import nodes
from octave_port.syntax.analysis.source_file import SourceFile
from octave_port.syntax.lexing.tokens import Token

# Octave 7 runs these operators, and later versions reject them.
_REMOVED_OPERATORS = (".+", ".-", "**", ".**")


def is_in_arguments_block(file: SourceFile, line: int) -> bool:
    """Return whether the 1-based `line` is part of an `arguments` block."""
    get_line = file.module.lines.get_line
    return any(get_line(b.start) <= line <= get_line(b.end) for b in _iterate_argument_blocks(file))


def has_default_argument(file: SourceFile, name: str) -> bool:
    """Return whether an `arguments` block gives a default to `name` or to one of its fields."""
    return any(
        isinstance(node, nodes.Validation) and node.default and node.name.partition(".")[0] == name
        for block in _iterate_argument_blocks(file)
        for node in block.body
    )


def has_trailing_backslash(file: SourceFile, line: int) -> bool:
    """Return whether a double-quoted string on `line` ends with a backslash, as MATLAB allows."""
    text = "".join(token.text for token in _list_line_tokens(file, line) if '"' in token.text)
    return text.count('"') % 2 == 0 and text.count('\\"') % 2 == 1


def has_removed_operator(file: SourceFile, line: int) -> bool:
    """Return whether `line` has an operator, or a `\\` continuation, that only Octave 7 runs."""
    return any(
        (token.kind == "operator" and token.text.startswith(_REMOVED_OPERATORS))
        or (token.kind == "continuation" and token.text.startswith("\\"))
        for token in _list_line_tokens(file, line)
    )


def has_string_addition(file: SourceFile) -> bool:
    """Return whether `+` has a double-quoted operand, which MATLAB concatenates."""
    return any(
        isinstance(operand, nodes.String) and operand.quote == '"'
        for node in file.all_nodes
        if isinstance(node, nodes.Binary) and node.operator == "+"
        for operand in (node.left, node.right)
    )


def _iterate_argument_blocks(file: SourceFile) -> Iterator[nodes.KeywordBlock]:
    for node in file.all_nodes:
        if isinstance(node, nodes.KeywordBlock) and node.keyword == "arguments":
            yield node


def _list_line_tokens(file: SourceFile, line: int) -> list[Token]:
    """Return the tokens that start on `line`, other than comments."""
    module = file.module
    return [t for t in module.tokens if module.get_line(t) == line and "comment" not in t.kind]
