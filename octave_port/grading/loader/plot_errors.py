"""Tell whether an exception comes from a statement that plots or uses a plotting stub's value."""

import ast
import itertools
import types
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from .plot_stubs import PANDAS_PLOT_METHODS, is_plot_stub


class _Statement(NamedTuple):
    """A simple statement, or the header of a compound one."""

    node: ast.stmt
    read_names: set[str]
    assigned_names: set[str]
    # Each `name.attribute` that it reads.
    attributes: set[tuple[str, str]]


def is_plot_error(error: Exception, trees: Mapping[str, list[ast.Module]]) -> bool:
    """Return whether any frame of `error` is at a plotting statement of the student's code.

    `trees` holds the top-level statements that were run, by the path of the student's file.
    """
    traceback = error.__traceback__
    while traceback:
        frame = traceback.tb_frame
        if (file_trees := trees.get(frame.f_code.co_filename)) and _is_plotting(
            frame, traceback.tb_lasti, file_trees
        ):
            return True
        traceback = traceback.tb_next
    return False


def _is_plotting(frame: types.FrameType, instruction_offset: int, trees: list[ast.Module]) -> bool:
    """Return whether the instruction at `instruction_offset` belongs to a plotting statement."""
    positions = itertools.islice(frame.f_code.co_positions(), instruction_offset // 2, None)
    line, _, column, _ = next(positions)
    statements, failed_statement = [], None
    for tree in trees:
        tree_statements = _list_statements(tree)
        enclosing = [s for s in tree_statements if _has_position(s.node, line or 0, column or 0)]
        if enclosing or not isinstance(tree.body[0], ast.FunctionDef | ast.ClassDef):
            statements += tree_statements
        if enclosing and not failed_statement:
            failed_statement = enclosing[-1]
    variables = {**frame.f_globals, **frame.f_locals}
    return failed_statement in _find_plot_statements(statements, variables)


def _find_plot_statements(
    statements: list[_Statement], variables: dict[str, Any]
) -> list[_Statement]:
    """Return the statements that use a stub, or a variable that such a statement assigns."""
    plot_names = {name for name, value in variables.items() if is_plot_stub(value)}
    while True:
        plot_statements = [
            statement
            for statement in statements
            if statement.read_names & plot_names
            or any(_is_stub_attribute(variables.get(n), a) for n, a in statement.attributes)
        ]
        assigned_names = {name for s in plot_statements for name in s.assigned_names}
        if assigned_names <= plot_names:
            return plot_statements
        plot_names |= assigned_names


def _is_stub_attribute(owner: object, attribute: str) -> bool:
    if isinstance(owner, types.ModuleType):
        return is_plot_stub(vars(owner).get(attribute))
    return attribute in PANDAS_PLOT_METHODS


def _has_position(node: ast.stmt, line: int, column: int) -> bool:
    end = node.end_lineno or 0, node.end_col_offset or 0
    return (node.lineno, node.col_offset) <= (line, column) < end


@cache
def _list_statements(tree: ast.Module) -> list[_Statement]:
    """Return each statement after those that enclose it."""
    statements = []
    for node in ast.walk(tree):
        if isinstance(node, ast.stmt):
            statement = _Statement(node, set(), set(), set())
            for part in _walk_expressions(node):
                match part:
                    case ast.Name(id=name, ctx=ast.Load()):
                        statement.read_names.add(name)
                    case (
                        ast.Name(id=name) | ast.Subscript(value=ast.Name(id=name), ctx=ast.Store())
                    ):
                        statement.assigned_names.add(name)
                    case ast.Attribute(value=ast.Name(id=name), attr=attribute):
                        statement.attributes.add((name, attribute))
            statements.append(statement)
    return statements


def _walk_expressions(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the descendants of `node` that are not in a nested statement."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.stmt):
            yield child
            yield from _walk_expressions(child)
