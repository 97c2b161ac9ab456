"""Split Python source into top-level statements, each with the names that it binds and reads.

Nothing is run here. A syntax error invalidates only the statement that contains it.
"""

import ast
import contextlib
import re
import symtable
import threading
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from octave_port.execution.notebooks.magics import STRING_OR_COMMENT

MAIN_MODULE = "__main__"
_DEFINITION_TYPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORT_TYPES = (ast.Import, ast.ImportFrom)
_PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)
_TEXT_OR_MAGIC = re.compile(
    r"^(?P<indent>[ \t]*)(?:(?P<timer>%timeit +|%time +)|(?P<magic>(?:%%?[a-z]|![^=]).*))|"
    + STRING_OR_COMMENT,
    re.MULTILINE,
)
_RUN_MAGIC = re.compile(r"""%run +(?:-\w +)*['"]?(?:\S*/)?(\w+)""")
_TEXT_OR_STATEMENT = re.compile(
    r"""(?P<start>^(?=[^\s#)\]}'"])(?!(?:else|elif|except|finally)\b))|""" + STRING_OR_COMMENT,
    re.MULTILINE,
)
_TOP_LEVEL_DEF = re.compile(r"^def[ \t]+(\w+)", re.MULTILINE)
# Warning filters, and the parser's own depth count in Python 3.11, are shared between threads.
_parser_lock = threading.Lock()


@contextlib.contextmanager
def _guard_parser() -> Iterator[None]:
    """Hold the parser's lock, and ignore the warnings that a student's code causes."""
    with _parser_lock, warnings.catch_warnings(action="ignore"):
        yield


@dataclass(frozen=True, eq=False)
class Statement:
    """A top-level statement, which starts on the 1-based `line` of its file or cell."""

    text: str
    line: int
    # None if it does not parse.
    node: ast.stmt | None
    # False in a branch that the module's `__name__` rules out.
    is_executed: bool = True

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.node)) if self.node else []

    @cached_property
    def bound_names(self) -> frozenset[str]:
        """The names that it defines, imports or assigns."""
        if self.node is None:
            return frozenset(_TOP_LEVEL_DEF.findall(mask_strings_and_comments(self.text)))
        if isinstance(self.node, _DEFINITION_TYPES):
            return frozenset([self.node.name])
        names = set()
        for node in self.nodes:
            if isinstance(node, ast.alias):
                names.add(node.asname or node.name.partition(".")[0])
            elif isinstance(node, _DEFINITION_TYPES):
                names.add(node.name)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                names.add(node.id)
        return frozenset(names)

    @cached_property
    def mutated_names(self) -> frozenset[str]:
        """The variables that it modifies in place, as by `table[k] = 1` or `table.append(1)`."""
        names = set()
        for node in () if self.is_definition else self.nodes:
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
                node = node.value.func
            elif not isinstance(getattr(node, "ctx", None), ast.Store):
                continue
            if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.value, ast.Name):
                names.add(node.value.id)
        return frozenset(names)

    @cached_property
    def read_names(self) -> frozenset[str]:
        """The module-level names that it reads: a function's local variables are not among them."""
        try:
            with _guard_parser():
                tables = [symtable.symtable(self.text, "", "exec")]
        except _PARSE_ERRORS:
            return frozenset()
        names: set[str] = set()
        for table in tables:
            tables += table.get_children()
            names.update(
                symbol.get_name()
                for symbol in table.get_symbols()
                if symbol.is_referenced() and (symbol.is_global() or table is tables[0])
            )
        return frozenset(names)

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, _DEFINITION_TYPES)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, _IMPORT_TYPES)


def mask_strings_and_comments(source: str) -> str:
    """Return `source` with its strings and comments emptied. It need not be valid Python."""
    return re.sub(STRING_OR_COMMENT, '""', source)


def read_statements(source: str, module_name: str) -> list[Statement]:
    """Return the top-level statements of `source`, which may have IPython magics or errors.

    `module_name` is the value of `__name__`, which decides the branch of a main guard.
    """
    source = re.sub(r"\r\n?", "\n", source)
    if (parsed := _parse_statements(source, 1, module_name)) is not None:
        return parsed
    source = _TEXT_OR_MAGIC.sub(_translate_magic, source)
    if (parsed := _parse_statements(source, 1, module_name)) is not None:
        return parsed
    matches = _TEXT_OR_STATEMENT.finditer(source)
    starts = [match.start() for match in matches if match.lastgroup == "start"]
    statements, line = [], 1
    for start, end in zip([0, *starts], [*starts, len(source)], strict=True):
        text = source[start:end]
        parsed = _parse_statements(text, line, module_name)
        statements += [Statement(text, line, None)] if parsed is None else parsed
        line += text.count("\n")
    return statements


def _translate_magic(match: re.Match[str]) -> str:
    """Return the Python that replaces a magic or shell line. A string or comment is unchanged."""
    if match["text"]:
        return match["text"]
    if match["timer"]:
        return match["indent"]
    if run := _RUN_MAGIC.match(match[0]):
        return f"from {run[1]} import *"
    if match[0].startswith("%pylab"):
        return "from pylab import *"
    return f"{match['indent']}pass"


def _parse_statements(source: str, first_line: int, module_name: str) -> list[Statement] | None:
    """Return the statements of `source`, or None if it has a syntax error."""
    try:
        with _guard_parser():
            body = ast.parse(source).body
        lines = source.split("\n")
        return [
            Statement(
                _extract_text(node, lines),
                first_line + _get_first_line(node) - 1,
                node,
                is_executed,
            )
            for node, is_executed in _flatten_body(body, module_name, is_executed=True)
        ]
    except _PARSE_ERRORS:
        return None


def _flatten_body(
    body: list[ast.stmt], module_name: str, is_executed: bool
) -> Iterator[tuple[ast.stmt, bool]]:
    """Inline both branches of each main guard, and split imports into one statement per name."""
    for node in body:
        if (
            isinstance(node, ast.If)
            and (test := _evaluate_guard(node.test, module_name)) is not None
        ):
            yield from _flatten_body(node.body, module_name, is_executed and test)
            yield from _flatten_body(node.orelse, module_name, is_executed and not test)
        elif isinstance(node, _IMPORT_TYPES) and len(node.names) > 1:
            for alias in node.names:
                single_import = type(node)(**{**vars(node), "names": [alias]})
                yield ast.copy_location(single_import, node), is_executed
        else:
            yield node, is_executed


def _evaluate_guard(test: ast.expr, module_name: str) -> bool | None:
    """Return the value of `test` if `__name__` alone decides it.

    Any other test stays in its statement, and sees the same `__name__` when the statement runs.
    """
    match test:
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            value = _evaluate_guard(operand, module_name)
            return None if value is None else not value
        case ast.BoolOp(op=operator, values=operands):
            values = {_evaluate_guard(operand, module_name) for operand in operands}
            short_circuit_value = isinstance(operator, ast.Or)
            if short_circuit_value in values:
                return short_circuit_value
            return None if None in values else not short_circuit_value
        case (
            ast.Compare(left=ast.Name(id="__name__"), ops=[comparison], comparators=[other])
            | ast.Compare(left=other, ops=[comparison], comparators=[ast.Name(id="__name__")])
        ):
            elements = getattr(other, "elts", [other])
            if all(getattr(element, "value", None) == MAIN_MODULE for element in elements):
                is_negated = isinstance(comparison, ast.NotEq | ast.IsNot | ast.NotIn)
                return (module_name == MAIN_MODULE) != is_negated
    return None


def _get_first_line(node: ast.stmt) -> int:
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])


def _extract_text(node: ast.stmt, lines: list[str]) -> str:
    """Return the source of `node`; a definition as written, to preserve its line numbers."""
    if isinstance(node, _DEFINITION_TYPES) and node.col_offset == 0:
        return "\n".join(lines[_get_first_line(node) - 1 : node.end_lineno])
    return ast.unparse(node)
