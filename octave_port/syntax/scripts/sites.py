"""What the source of one marked statement says about the text that it prints."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from octave_port.syntax import nodes
from octave_port.syntax.analysis.source_file import match_call
from octave_port.syntax.source import replace_invalid_bytes
from octave_port.syntax.traversal import walk

# Keeps the sites of a long `switch` linear in its size.
MAX_ALTERNATIVES = 100
_FORMATTING_FUNCTIONS = {"fprintf", "fputs", "fwrite", "printf", "puts"}
_DISPLAYING_FUNCTIONS = {"celldisp", "disp", "display", "fdisp"}
PRINTING_FUNCTIONS = _FORMATTING_FUNCTIONS | _DISPLAYING_FUNCTIONS
_DOCUMENTATION_FUNCTIONS = {"help", "type", "which"}
_PRECISION_CONVERSION = re.compile(r"%[-+0#]*\d*\.\d{1,2}[feg]")
_TEXT_FUNCTIONS = {"char", "datestr", "int2str", "mat2str", "num2str", "sprintf", "strcat"}


class OutputKind(Enum):
    """How a statement produces its output."""

    # It formats the text itself.
    FORMATTED = auto()
    # It passes a value to `disp` or a similar function.
    DISPLAYED = auto()
    # It prints documentation or source code, which is all wording.
    DOCUMENTATION = auto()
    # Only its output tells whether it displayed a value.
    UNKNOWN = auto()


class Site(NamedTuple):
    """A marked statement. `file_name` is that of the user's file."""

    file_name: str
    line: int
    literals: tuple[str, ...]
    output_kind: OutputKind
    # The literals that the other branches of its `if` or `switch` would print.
    alternatives: tuple[str, ...]
    # The first line of the outermost loop around it, or else `line`.
    loop_line: int


def describe_site(
    file_name: str,
    line: int,
    loop_line: int,
    code: Sequence[nodes.Node],
    alternatives: tuple[str, ...],
    formats_by_name: Mapping[str, set[str]],
) -> Site:
    """Return the site of `code`: a simple statement, or the expressions in a block's header."""
    formats = set(_list_digit_formats(code))
    for node in walk(code):
        if isinstance(node, nodes.Name):
            formats.update(formats_by_name.get(node.name, ()))
    literals = (*_list_literals(code), *sorted(formats))
    return Site(file_name, line, literals, _classify_output(code), alternatives, loop_line)


def find_assigned_formats(statements: Iterable[nodes.Statement]) -> dict[str, set[str]]:
    """Return the conversions with a precision in the text that is assigned to each variable."""
    formats: dict[str, set[str]] = defaultdict(set)
    for statement in statements:
        match statement:
            case nodes.ExpressionStatement(nodes.Assignment(nodes.Name(name), _, value)):
                literals = "\n".join(_list_literals([value]))
                formats[name].update(_PRECISION_CONVERSION.findall(literals))
                formats[name].update(_list_digit_formats([value]))
    return formats


def _list_digit_formats(roots: Iterable[nodes.Node]) -> Iterator[str]:
    """Yield the conversion that each call such as `num2str(x, 2)` stands for."""
    for node in walk(roots):
        match match_call(node):
            case ("num2str" | "mat2str", [_, nodes.Number(text)]) if text.isdigit():
                yield f"%.{text}g"


def find_alternatives(
    statements: Iterable[nodes.Statement],
) -> dict[nodes.Statement, tuple[str, ...]]:
    """Return `Site.alternatives` for each statement directly inside a branch of `statements`."""
    alternatives: dict[nodes.Statement, tuple[str, ...]] = {}
    for block in statements:
        if isinstance(block, nodes.If | nodes.Switch):
            literals = [
                (clause, literal)
                for clause in block.clauses
                for literal in _list_literals(filter(_is_print_call, walk(clause.body)))
            ]
            for clause in block.clauses:
                others = (literal for owner, literal in literals if owner is not clause)
                alternatives |= dict.fromkeys(clause.body, tuple(islice(others, MAX_ALTERNATIVES)))
    return alternatives


def _list_literals(roots: Iterable[nodes.Node]) -> tuple[str, ...]:
    strings = (node.value for node in walk(roots) if isinstance(node, nodes.String))
    return tuple(map(replace_invalid_bytes, strings))


def _is_print_call(node: nodes.Node) -> bool:
    call = match_call(node)
    return call is not None and call.name in PRINTING_FUNCTIONS


def _classify_output(code: Sequence[nodes.Node]) -> OutputKind:
    match code:
        case [nodes.ExpressionStatement(node) | (nodes.Command() as node)]:
            name, arguments = match_call(node) or ("", [])
            if name in _DOCUMENTATION_FUNCTIONS and all(map(_is_name_of_topic, arguments)):
                return OutputKind.DOCUMENTATION
            if name in _FORMATTING_FUNCTIONS:
                return OutputKind.FORMATTED
            if name in _DISPLAYING_FUNCTIONS and arguments:
                return OutputKind.FORMATTED if _is_text(arguments[-1]) else OutputKind.DISPLAYED
    return OutputKind.UNKNOWN


def _is_name_of_topic(argument: nodes.Expression) -> bool:
    """Return whether `argument` is no subscript, as it would be of a variable named `type`."""
    match argument:
        case nodes.String() | nodes.Name("mfilename") | nodes.Index(nodes.Name("mfilename")):
            return True
    return False


def _is_text(expression: nodes.Expression) -> bool:
    match expression:
        case nodes.Matrix(rows):
            return any(_is_text(element) for row in rows for element in row)
        case nodes.Index(nodes.Name(name)):
            return name in _TEXT_FUNCTIONS
    return isinstance(expression, nodes.String)
