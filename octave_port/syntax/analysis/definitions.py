"""Read the functions that a text defines, even if it has syntax errors."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from octave_port.syntax import nodes
from octave_port.syntax.analysis.source_file import parse_text
from octave_port.syntax.lexing.lexer import tokenize
from octave_port.syntax.lexing.tokens import Token
from octave_port.syntax.parsing.cursor import COMMENT_KINDS


class Definition(NamedTuple):
    """A function's name, and its source lines with a final line ending."""

    name: str
    text: str
    # Whether it is the first statement of the file.
    is_main: bool


def list_parameter_names(module: nodes.Module, function: nodes.Function) -> tuple[str, ...]:
    """Return the parameters of `function`. An invalid one, as in `f(x, 2)`, is its source text."""
    match function.body:
        case [nodes.InvalidStatement(tokens=[first, *tokens]), *_] if first.symbol == "function":
            return _split_invalid_parameters(module, tokens)
    return tuple(parameter.name for parameter in function.parameters)


def _split_invalid_parameters(module: nodes.Module, header: list[Token]) -> tuple[str, ...]:
    """Return the comma-separated texts in the first parentheses of `header`, without defaults."""
    opening = next((token for token in header if token.text == "("), None)
    closing = next((token for token in header if token.text == ")"), None)
    if not (opening and closing):
        return ()
    commas = [t for t in header if t.text == "," and opening.start < t.start < closing.start]
    texts = (module.text[a.end : b.start] for a, b in pairwise([opening, *commas, closing]))
    return tuple(filter(None, (text.partition("=")[0].strip() for text in texts)))


def _get_function_name(function: nodes.Function) -> str:
    """Return the name of `function` up to any dot, as in the invalid `function y = f.m(x)`."""
    return function.name.partition(".")[0]


def list_definitions(text: str) -> list[Definition]:
    """Return each named function in `text`, whose line endings must be LF.

    A function that has no `end` extends to the next function, so it includes its syntax errors.
    """
    if "function" not in text:  # most scripts are never parsed
        return []
    module = parse_text(text).module
    text, main_function = f"{text}\n", module.main_function
    starts = [_include_indentation(module, function.start) for function in module.functions]
    definitions = []
    for function, (start, end) in zip(
        module.functions, pairwise([*starts, len(text)]), strict=True
    ):
        if function.has_end:
            # The rest of the last line is included, unless another function starts on it.
            limit = end if end >= function.end else len(text)
            end = text.find("\n", function.end, limit) + 1 or function.end
        if name := _get_function_name(function):
            lines = text[start:end].removesuffix("\n") + "\n"
            definitions.append(Definition(name, lines, function is main_function))
    return definitions


def _include_indentation(module: nodes.Module, offset: int) -> int:
    """Return the start of the line of `offset` if only whitespace precedes it, else `offset`."""
    start = offset
    while start and module.text[start - 1] in " \t\f":
        start -= 1
    return start if module.lines.get_column(start) == 0 else offset


def find_handle_names(text: str) -> set[str]:
    """Return the `name` of each line of `text` that starts with `name = @`."""
    tokens = parse_text(text).code_tokens if "@" in text else []
    return {line[0].text for line in _iterate_lines(tokens) if _is_handle_definition(line)}


def has_definition(text: str) -> bool:
    """Return whether a line of `text`, in any language, defines an Octave function or handle."""
    if "function" not in text and "@" not in text:
        return False
    lines = _iterate_lines(tokenize(text))
    return any(_is_header(line) or _is_handle_definition(line) for line in lines)


def find_header_name(text: str) -> str | None:
    """Return `name` if `text` is `function name(` or `function outputs = name(`."""
    match [token for token in tokenize(text) if token.kind != "end_of_file"]:
        case [_, name, Token(text="(")] | [*_, Token(text="="), name, Token(text="(")]:
            return name.text if name.kind == "name" else None
    return None


def _is_handle_definition(line: list[Token]) -> bool:
    return line[0].kind == "name" and [token.symbol for token in line[1:3]] == ["=", "@"]


def _is_header(line: list[Token]) -> bool:
    """Return whether `line` starts with `function name` or `function [outputs] = name`."""
    if line[0].symbol != "function" or len(line) == 1:
        return False
    if line[1].symbol != "[":
        return line[1].kind == "name"
    return any(token.symbol == "=" and name.kind == "name" for token, name in pairwise(line))


def _iterate_lines(tokens: list[Token]) -> Iterator[list[Token]]:
    """Yield the tokens of each nonempty logical line, without comments."""
    line: list[Token] = []
    for token in tokens:
        if token.kind in ("newline", "end_of_file"):
            if line:
                yield line
            line = []
        elif token.kind not in COMMENT_KINDS:
            line.append(token)
