"""Decide which strings Octave may evaluate as code, and which are only data."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from octave_port.syntax import nodes
from octave_port.syntax.analysis.fragments import is_word, scan_fragment
from octave_port.syntax.analysis.source_file import SourceFile
from octave_port.syntax.lexing.tokens import Token
from octave_port.syntax.traversal import walk

# Functions that evaluate a string as code.
EVALUATING_FUNCTIONS = frozenset({"eval", "evalc", "evalin", "inline", "str2func", "str2num"})
# Functions whose first argument is a function, which may be passed by name.
_HIGHER_ORDER_FUNCTIONS = {
    *("arrayfun", "bsxfun", "builtin", "cellfun", "dblquad", "feval", "fminbnd", "fminsearch"),
    *("fminunc", "fsolve", "fzero", "integral", "integral2", "integral3", "lsode", "quad"),
    *("quadcc", "quadgk", "quadl", "quadv", "structfun"),
}
_ODE_SOLVER_NAME = re.compile(r"ode\d+[a-z]?")
_MESSAGE_FUNCTIONS = {
    *("MException", "assert", "disp", "display", "error", "fdisp", "fprintf", "fputs", "legend"),
    *("printf", "puts", "title", "warning", "xlabel", "ylabel", "zlabel"),
}
# Commands whose words are data. Those of another, as in `pkg load image`, count as code.
_DATA_COMMANDS = {
    *("addpath", "cd", "disp", "display", "error", "format", "fprintf", "load", "printf", "run"),
    *("save", "warning"),
}


def is_higher_order_function(name: str) -> bool:
    """Return whether the built-in `name` calls the function that its first argument names."""
    return name in _HIGHER_ORDER_FUNCTIONS or _ODE_SOLVER_NAME.fullmatch(name) is not None


def may_evaluate_strings(names: Iterable[str]) -> bool:
    """Return whether one of `names` is a built-in that takes code or a function's name."""
    return any(name in EVALUATING_FUNCTIONS or is_higher_order_function(name) for name in names)


def list_executable_tokens(files: Sequence[SourceFile]) -> list[Token]:
    """Return the code tokens of `files`, with each string that may be evaluated scanned as code.

    Those are the strings that are passed to a function such as `eval`, directly or in a variable,
    and those that may name the function for one such as `feval`. A message is never among them.
    The files are analysed together, since one may pass a string to another that evaluates it.
    """
    evaluated_offsets = _find_evaluated_offsets(files)
    tokens = []
    for file in files:
        offsets, command_name = evaluated_offsets[file], ""
        for token in file.code_tokens:
            if token.kind == "name":
                command_name = token.text
            if token.kind != "word":
                tokens.append(token)
            elif token.text[0] not in "'\"" and command_name not in _DATA_COMMANDS:
                tokens += scan_fragment(token.value)
                continue
            # If Octave accepts the file, what is read as an unclosed string is code.
            if token.value and (token.start in offsets or token.kind == "invalid"):
                tokens += scan_fragment(token.value)
    return tokens


def _find_evaluated_offsets(files: Sequence[SourceFile]) -> dict[SourceFile, set[int]]:
    """Return for each of `files` the offsets of the strings that may be evaluated."""
    offsets: dict[SourceFile, set[int]] = defaultdict(set)
    evaluated_names: set[str] = set()
    has_variable_function = False
    for file in files:
        if not may_evaluate_strings(file.names):
            continue
        for name, arguments in file.calls:
            if name in EVALUATING_FUNCTIONS:
                offsets[file].update(_iterate_string_offsets(arguments))
                evaluated_names.update(n.name for n in walk(arguments) if isinstance(n, nodes.Name))
            elif arguments and is_higher_order_function(name):
                if isinstance(arguments[0], nodes.String):
                    offsets[file].add(arguments[0].start)
                elif not isinstance(arguments[0], nodes.FunctionHandle | nodes.AnonymousFunction):
                    has_variable_function = True
        for tokens in file.invalid_token_lists:
            if may_evaluate_strings(names := {t.text for t in tokens if t.kind == "name"}):
                evaluated_names |= names
    for file in files:
        if evaluated_names:
            offsets[file].update(_iterate_assigned_string_offsets(file, evaluated_names))
        if evaluated_names or has_variable_function:
            strings = (token for token in file.code_tokens if token.kind == "string")
            offsets[file].update(string.start for string in strings if is_word(string.value))
        if offsets[file]:
            for name, arguments in file.calls:
                if name in _MESSAGE_FUNCTIONS:
                    offsets[file].difference_update(_iterate_string_offsets(arguments))
    return offsets


def _iterate_assigned_string_offsets(file: SourceFile, names: set[str]) -> Iterator[int]:
    """Yield the offset of each string in a value that may be assigned to one of `names`."""

    def is_assignment(node: nodes.Node) -> bool:
        match node:
            case nodes.Assignment(nodes.Name(name) | nodes.Field(name=name)):
                return name in names
        return False

    yield from _iterate_string_offsets(filter(is_assignment, walk(file.module, is_assignment)))
    for tokens in file.invalid_token_lists:
        if any(token.text in names for token in tokens):
            yield from (token.start for token in tokens if token.kind == "string")


def _iterate_string_offsets(roots: Iterable[nodes.Node]) -> Iterator[int]:
    return (node.start for node in walk(roots) if isinstance(node, nodes.String))
