"""Pass each assigned variable through a function that logs its value, and may replace it."""

from collections.abc import Container, Mapping
from typing import NamedTuple

from octave_port.syntax import nodes
from octave_port.syntax.analysis.source_file import parse_content
from octave_port.syntax.instrumentation.rewriting import (
    create_call,
    instrument_files,
    replace_statements,
)
from octave_port.syntax.resolver import find_root_name
from octave_port.syntax.traversal import walk

# Instrumented code runs `x = HOOK_NAME(NUMBER, x)` after an assignment, where NUMBER counts the
# sites from 1, and `HOOK_NAME(0, 0)` at the start of each iteration of a loop.
HOOK_NAME = "trace_variable__"
_INCREMENT_OPERATORS = ("++", "--")


class AssignmentSite(NamedTuple):
    variable: str
    file_name: str
    line: int
    # Whether the target has a subscript.
    is_partial: bool


def list_assigned_variables(files: Mapping[str, bytes]) -> set[str]:
    """Return the variables that statements of `files` assign. A `for` header is no assignment."""
    return {
        name
        for content in files.values()
        for node in walk(parse_content(content).module)
        for name in _list_targets(node)
    }


def instrument_assignments(
    files: Mapping[str, bytes], variables: Container[str]
) -> tuple[dict[str, bytes], list[AssignmentSite]]:
    """Return copies of `files` that call the hook for `variables`, and the sites by number."""
    sites: list[AssignmentSite] = []

    def rewrite_module(file_name: str, module: nodes.Module) -> None:
        def expand_statement(statement: nodes.Statement) -> list[nodes.Statement]:
            if isinstance(statement, nodes.For | nodes.While | nodes.DoUntil):
                statement.body.insert(0, _create_hook_statement("iteration__", 0, 0))
            statements = [statement]
            for name, is_partial in _list_targets(statement).items():
                if name in variables:
                    line = module.get_line(statement)
                    sites.append(AssignmentSite(name, file_name, line, is_partial))
                    statements.append(_create_hook_statement(name, len(sites), nodes.Name(name)))
            return statements

        replace_statements(module, expand_statement)

    return instrument_files(files, rewrite_module), sites


def _create_hook_statement(
    target: str, site_number: int, value: nodes.Expression | int
) -> nodes.Statement:
    call = create_call(HOOK_NAME, site_number, value)
    return nodes.ExpressionStatement(nodes.Assignment(nodes.Name(target), "=", call), prints=False)


def _list_targets(node: nodes.Node) -> dict[str, bool]:
    """Return each variable that the statement `node` assigns, and whether it has a subscript."""
    match node.expression if isinstance(node, nodes.ExpressionStatement) else None:
        case nodes.Assignment(target):
            targets = [target]
        case nodes.MultipleAssignment(targets):
            pass
        case nodes.Prefix(operator, target) | nodes.Postfix(operator, target):
            targets = [target] if operator in _INCREMENT_OPERATORS else []
        case _:
            targets = []
    return {root.name: root is not target for target in targets if (root := find_root_name(target))}
