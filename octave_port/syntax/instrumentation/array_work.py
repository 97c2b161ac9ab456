"""Instrument code to count its operations and the elements of its intermediate arrays."""

from collections.abc import Mapping

from octave_port.syntax import nodes
from octave_port.syntax.instrumentation.rewriting import (
    create_call,
    instrument_files,
    replace_expressions,
    replace_statements,
)
from octave_port.syntax.traversal import walk

# The one setting is the operation count at which the call is aborted.
SETUP_CODE = "global work__; work__ = [0, 0, 0, settings__{1}];"
# The operation count, the element count, and the largest cost of factorising one array.
TRACE_CODE = "work__(1:3)"
_COUNTER_SOURCE = b"""function value = count_work__(value)
global work__;
work__(1) += 1;
element_count = numel(value);
if element_count > 1
  work__(2) += element_count;
  work__(3) = max(work__(3), element_count * min(size(value)));
end
if work__(1) > work__(4)
  error('octave_port:work', 'the operation count exceeds its limit');
end
end
"""
# As the argument of a call, `|` and `&` would no longer short-circuit in a condition.
_LOGICAL_OPERATORS = ("&", "|", "&&", "||")


def instrument_work(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return copies of `files` that count their work, and the function that they call for it."""
    return {**instrument_files(files, _rewrite_module), "count_work__.m": _COUNTER_SOURCE}


def _rewrite_module(file_name: str, module: nodes.Module) -> None:
    replace_expressions(module, _count_expression)
    replace_statements(module, _count_iterations)


def _count_iterations(statement: nodes.Statement) -> list[nodes.Statement]:
    if isinstance(statement, nodes.For | nodes.While | nodes.DoUntil):
        statement.body.insert(0, nodes.ExpressionStatement(create_call("count_work__", 0), False))
    return [statement]


def _count_expression(node: nodes.Expression) -> nodes.Expression:
    """Return `node` with a count of each operator's result, and of each call's that is used."""
    match node:
        case nodes.Binary() if node.operator not in _LOGICAL_OPERATORS:
            node.left, node.right = _count_call(node.left), _count_call(node.right)
            return _wrap_value(node)
        case nodes.Range():
            return _wrap_value(node)
        case nodes.Assignment():
            node.value = _count_call(node.value)
        case nodes.Index():
            node.arguments = list(map(_count_call, node.arguments))
    return node


def _count_call(node: nodes.Expression) -> nodes.Expression:
    if not isinstance(node, nodes.Index):
        return node
    is_counted = isinstance(node.base, nodes.Name) and node.base.name == "count_work__"
    return node if is_counted else _wrap_value(node)


def _wrap_value(node: nodes.Expression) -> nodes.Expression:
    """Return `node` inside a count, unless that call would capture an `end` of an outer index."""

    def is_index(child: nodes.Node) -> bool:
        return isinstance(child, nodes.Index | nodes.CellIndex)

    has_end = any(isinstance(child, nodes.End) for child in walk(node, is_index))
    return node if has_end else create_call("count_work__", node)
