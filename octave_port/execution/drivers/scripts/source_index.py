"""What the source of a port says about its statements and variables."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ..python_tracing import list_targets
from .precision import PrecisionIndex, iterate_expressions

_DEFINITION_TYPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_INNER_SCOPE_TYPES = (*_DEFINITION_TYPES, ast.Lambda, ast.comprehension)
_FILE_NAME = re.compile(r".{1,255}\.\w{1,10}")


def iterate_scope(scope: ast.AST) -> Iterator[ast.AST]:
    """Yield the nodes in `scope` in source order. Inner scopes are yielded, but not entered."""
    pending = list(ast.iter_child_nodes(scope))[::-1]
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, _INNER_SCOPE_TYPES):
            pending += reversed(list(ast.iter_child_nodes(node)))


def list_literals(root: ast.AST) -> list[str]:
    """Return the string constants in the expressions of `root`, but not of a nested statement."""
    constants = (node for node in iterate_expressions(root) if isinstance(node, ast.Constant))
    return [node.value for node in constants if isinstance(node.value, str)]


@dataclass
class SourceFile:
    """A parsed file, or a cell that follows `line_offset` lines of its notebook."""

    name: str
    tree: ast.Module
    line_offset: int = 0

    @cached_property
    def _statements_by_line(self) -> dict[int, list[ast.stmt]]:
        """The statements whose own text, and not only whose body, is on each line."""
        statements: dict[int, list[ast.stmt]] = {}
        for node in ast.walk(self.tree):
            if isinstance(node, ast.stmt):
                body = getattr(node, "body", None)
                last_line = max(body[0].lineno - 1, node.lineno) if body else node.end_lineno
                for line in range(node.lineno, (last_line or node.lineno) + 1):
                    statements.setdefault(line, []).append(node)
        return statements

    @cached_property
    def precision(self) -> PrecisionIndex:
        return PrecisionIndex(self.tree)

    @cached_property
    def file_names(self) -> list[str]:
        """The string constants that may name a file, since they end in an extension."""
        return [
            node.value
            for node in ast.walk(self.tree)
            if isinstance(node, ast.Constant)
            and isinstance(node.value, str)
            and _FILE_NAME.fullmatch(node.value)
        ]

    def get_statements(self, line: int) -> list[ast.stmt]:
        """Return the statements on `line`."""
        return self._statements_by_line.get(line, [])


@dataclass
class Bindings:
    """How the statements of one scope bind its names."""

    # The file and the line of the last assignment of each name.
    assignments: dict[str, tuple[SourceFile, int]] = field(default_factory=dict)
    loop_names: set[str] = field(default_factory=set)
    imported_names: set[str] = field(default_factory=set)
    # The modules of `from module import *`, with their leading dots.
    star_modules: list[str] = field(default_factory=list)

    def add_scope(self, source: SourceFile, scope: ast.AST) -> None:
        """Add the statements of `scope`, which follow those that were added before."""
        loop_end_lines: dict[str, int] = {}
        for node in iterate_scope(scope):
            names: list[str] = []
            match node:
                case ast.For(target) | ast.AsyncFor(target):
                    for part in ast.walk(target):
                        if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                            self.loop_names.add(part.id)
                            loop_end_lines[part.id] = node.end_lineno or node.lineno
                case ast.ImportFrom(module, [ast.alias("*")], level):
                    self.star_modules.append("." * level + (module or ""))
                case ast.alias(name, asname):
                    self.imported_names.add(asname or name.partition(".")[0])
                case ast.Name(name, ast.Store()):
                    names = [name]
                    if node.lineno > loop_end_lines.get(name, 0):
                        self.loop_names.discard(name)
                case ast.FunctionDef(name) | ast.ClassDef(name) | ast.arg(name):
                    names = [name]
                case ast.stmt():
                    names = list(list_targets(node))
            self.assignments |= dict.fromkeys(names, (source, getattr(node, "lineno", 0)))


def find_main_function(tree: ast.Module, stem: str) -> ast.FunctionDef | None:
    """Return the function that does the work of the script `tree`, whose file is named `stem`.

    The top level calls it. It is named `main` or `stem`, or its call is all of the main guard.
    """
    nodes = list(iterate_scope(tree))
    called_names = {
        node.func.id
        for node in nodes
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
    }
    names = [name for name in ("main", stem) if name in called_names]
    for node in tree.body:
        match node:
            case ast.If(ast.Compare(ast.Name("__name__")), [ast.Expr(ast.Call(ast.Name(name)))]):
                names.append(name)
    functions = {node.name: node for node in nodes if isinstance(node, ast.FunctionDef)}
    return next((functions[name] for name in names if name in functions), None)
