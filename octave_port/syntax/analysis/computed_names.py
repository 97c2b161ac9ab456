"""Find the function names that code builds at run time, as in `feval(['solve_' method])`.

A computed name is described by a pattern, as `fnmatch` reads it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from octave_port.syntax import nodes
from octave_port.syntax.analysis.evaluation import (
    EVALUATING_FUNCTIONS,
    is_higher_order_function,
    may_evaluate_strings,
)
from octave_port.syntax.analysis.source_file import Call, SourceFile, match_call
from octave_port.syntax.resolver import find_root_name
from octave_port.syntax.traversal import list_children, walk

ANY_NAME = "*"
_ERROR_HIDING_WORDS = {"errorhandler", "exist", "try", "which"}
_CATCHING_ARGUMENT_COUNTS = {"eval": 2, "evalc": 2, "evalin": 3}
_CONCATENATING_FUNCTIONS = {"cstrcat", "horzcat", "strcat"}
# Built-ins that return a new string. Any other is taken to return a handle or no name.
_STRING_FUNCTIONS = {
    *("cat", "cellstr", "char", "deblank", "erase", "fgetl", "fgets", "fileparts", "fileread"),
    *("flip", "fliplr", "getenv", "lower", "mfilename", "ostrsplit", "regexp", "regexprep"),
    *("repmat", "sprintf", "strjoin", "strrep", "strsplit", "strtok", "strtrim", "substr"),
    *("tolower", "toupper", "upper"),
    *_CONCATENATING_FUNCTIONS,
}
_NUMBER_FORMATTING_FUNCTIONS = {"int2str", "mat2str", "num2str"}
_NUMBER_CONVERSION = re.compile(r"%[-+ #\d.*]*[defgiu]")
_TEXT_CONVERSION = re.compile(r"%[-+ #\d.*]*[A-Za-z]")
_FORMAT_ESCAPE = re.compile(r"\\.")
# Placeholders in a template. A number can continue a name, but cannot start one.
_UNKNOWN_TEXT, _UNKNOWN_NUMBER = "\0", "\1"
_PLACEHOLDERS = re.compile(f"[{_UNKNOWN_TEXT}{_UNKNOWN_NUMBER}]+")
_NAME_TEMPLATE = re.compile(rf"[A-Za-z_{_UNKNOWN_TEXT}][\w{_UNKNOWN_TEXT}{_UNKNOWN_NUMBER}]*")

# A function, or a module for its script code.
_Scope = nodes.Function | nodes.Module
_ScopedValue = tuple[_Scope, nodes.Node]


def find_computed_name_patterns(files: Sequence[SourceFile]) -> set[str]:
    """Return a pattern for each name that `files` may call through a string that they build.

    A literal name, a function handle and an argument of the main function have no pattern.
    ANY_NAME matches unrelated files too, so it is returned only if `files` could hide the error
    of a missing function. Otherwise that error leaves the function unchecked.
    """
    if not any(may_evaluate_strings(file.names) for file in files):
        return set()
    patterns = _find_all_patterns(files)
    return patterns if any(map(_can_hide_missing_function, files)) else patterns - {ANY_NAME}


def _can_hide_missing_function(file: SourceFile) -> bool:
    """Return whether `file` catches errors, or tests whether a function exists."""
    if any(token.text.strip("'\"").lower() in _ERROR_HIDING_WORDS for token in file.code_tokens):
        return True
    # The last argument is the code to run after an error.
    return any(
        len(arguments) == _CATCHING_ARGUMENT_COUNTS.get(name) for name, arguments in file.calls
    )


def _find_all_patterns(files: Sequence[SourceFile]) -> set[str]:
    invalid_token_lists = (tokens for file in files for tokens in file.invalid_token_lists)
    if may_evaluate_strings(token.text for tokens in invalid_token_lists for token in tokens):
        return {ANY_NAME}
    flow = _DataFlow(files)
    evaluated_values: list[_ScopedValue] = []
    for scope, (name, arguments) in flow.calls:
        if name in EVALUATING_FUNCTIONS:
            evaluated_values += [(scope, argument) for argument in arguments]
        elif arguments and is_higher_order_function(name):
            match arguments[0]:
                # As in `cellfun(@str2func, names)`.
                case nodes.FunctionHandle(callee) if may_evaluate_strings([callee]):
                    evaluated_values += [(scope, argument) for argument in arguments]
                case function:
                    evaluated_values.append((scope, function))
    return {
        _PLACEHOLDERS.sub(_to_wildcard, word)
        for scope, origin in flow.iterate_origins(evaluated_values)
        for word in _NAME_TEMPLATE.findall(flow.build_template(scope, origin))
    }


def _to_wildcard(placeholders: re.Match[str]) -> str:
    return f"[0-9]{ANY_NAME}" if placeholders[0][0] == _UNKNOWN_NUMBER else ANY_NAME


def matches_any_pattern(name: str, patterns: Iterable[str]) -> bool:
    """Return whether the function `name` matches one of `patterns`."""
    return any(fnmatchcase(name, pattern) for pattern in patterns)


class _DataFlow:
    """The values that each variable may hold, in any order of execution."""

    def __init__(self, files: Sequence[SourceFile]) -> None:
        self.calls: list[tuple[_Scope, Call]] = []
        # By scope and variable name. The scope of a global variable is None.
        self._values: dict[tuple[_Scope | None, str], list[_ScopedValue]] = defaultdict(list)
        self._functions: dict[str, list[nodes.Function]] = defaultdict(list)
        for file in files:
            scopes: list[_Scope] = [file.module, *file.module.functions]
            for scope in scopes:
                self._read_scope(scope)
        for scope, (name, arguments) in self.calls:
            for function in self._functions.get(name, []):
                for index, parameter in enumerate(function.parameters):
                    end = None if parameter.name == "varargin" else index + 1
                    values = [(scope, argument) for argument in arguments[index:end]]
                    self._values[function, parameter.name] += values

    def _read_scope(self, scope: _Scope) -> None:
        if isinstance(scope, nodes.Function):
            self._functions[scope.name].append(scope)
        global_names: set[str] = set()
        for node in walk(list_children(scope), lambda node: isinstance(node, nodes.Function)):
            if call := match_call(node):
                self.calls.append((scope, call))
            match node:
                case nodes.Assignment(target, _, value) | nodes.For(target=target, values=value):
                    targets = [target]
                case nodes.MultipleAssignment(targets, value):
                    pass
                case nodes.Parameter(name, nodes.Expression() as value):
                    targets = [nodes.Name(name)]
                case nodes.Declaration("global", variables):
                    global_names.update(variable.name for variable in variables)
                    continue
                case _:
                    continue
            for root in filter(None, map(find_root_name, targets)):
                self._values[scope, root.name].append((scope, value))
        for name in global_names:
            self._values[None, name].append((scope, nodes.Name(name)))

    def iterate_origins(self, values: Iterable[_ScopedValue]) -> Iterator[_ScopedValue]:
        """Yield the strings, matrices and derived strings that `values` may come from."""
        pending = list(values)
        visited_variables: set[tuple[_Scope, str]] = set()
        while pending:
            scope, node = pending.pop()
            if isinstance(node, nodes.String | nodes.Matrix) or self._derives_string(scope, node):
                yield scope, node
            elif isinstance(node, nodes.Name) and (scope, node.name) not in visited_variables:
                visited_variables.add((scope, node.name))
                pending += self._values.get((scope, node.name), [])
                pending += self._values.get((None, node.name), [])
                for function in self._functions.get(node.name, []):
                    pending += [(function, nodes.Name(output.name)) for output in function.outputs]
            elif not isinstance(node, nodes.AnonymousFunction):
                pending += [(scope, child) for child in list_children(node)]

    def _derives_string(self, scope: _Scope, node: nodes.Node) -> bool:
        """Return whether `node` calls a string function, or takes a substring of a variable."""
        if not (call := match_call(node)):
            return False
        values = self._values.get((scope, call.name), [])
        return call.name in _STRING_FUNCTIONS or any(isinstance(v, nodes.String) for _, v in values)

    def build_template(self, scope: _Scope, origin: nodes.Node) -> str:
        """Return the string that `origin` builds, with placeholders for its variable parts.

        Return '' for a string literal, which builds nothing, and for a numeric matrix.
        """
        match origin:
            case nodes.String():
                return ""
            case nodes.Matrix(rows):
                origins = self.iterate_origins((scope, item) for row in rows for item in row)
                if all(isinstance(node, nodes.Matrix) for _, node in origins):
                    return ""
                return " ".join(map(_concatenate_parts, rows))
            case nodes.Index(nodes.Name("sprintf"), [nodes.String(format_string), *_]):
                template = _NUMBER_CONVERSION.sub(_UNKNOWN_NUMBER, format_string)
                return _TEXT_CONVERSION.sub(_UNKNOWN_TEXT, _FORMAT_ESCAPE.sub(" ", template))
            case nodes.Index(nodes.Name(name), arguments) if name in _CONCATENATING_FUNCTIONS:
                return _concatenate_parts(arguments)
        return _UNKNOWN_TEXT


def _concatenate_parts(parts: list[nodes.Expression]) -> str:
    """Return the template of the string that joins `parts`."""
    fragments = []
    for part in parts:
        match part:
            case nodes.String(text):
                fragments.append(text)
            case nodes.Index(nodes.Name(name)) if name in _NUMBER_FORMATTING_FUNCTIONS:
                fragments.append(_UNKNOWN_NUMBER)
            case _:
                fragments.append(_UNKNOWN_TEXT)
    return "".join(fragments)
