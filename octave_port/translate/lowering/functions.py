"""Lower the functions of a file."""

from collections.abc import Mapping
from itertools import takewhile

from octave_port.syntax import nodes
from octave_port.syntax.resolver import Scope
from octave_port.translate import ir
from octave_port.translate.ir import UnsupportedError
from octave_port.translate.lowering.expressions import lower_parameters
from octave_port.translate.lowering.rejections import (
    build_construct_error,
    build_symbol_error,
    build_syntax_error,
    has_lexical_error,
)
from octave_port.translate.lowering.statements import lower_block


def lower_functions(
    module: nodes.Module, scopes: Mapping[nodes.Module | nodes.Function, Scope]
) -> list[ir.Function]:
    """Return the IR of each function of `module`, the main function first.

    `module` comes from `parse_tolerant`, and `scopes` from `resolve_names`. Raise
    `UnsupportedError` for the first construct that is invalid or unsupported.
    """
    if has_lexical_error(module):
        raise build_syntax_error(module)
    functions: list[ir.Function] = []
    preceding_nodes: list[nodes.Statement] = []
    for node in module.body:
        if isinstance(node, nodes.Function):
            comments = _lower_outer_comments(module, preceding_nodes)
            functions.append(_lower_function(module, node, scopes[node]))
            functions[-1].preamble = [line.text for line in comments if line.text is not None]
            preceding_nodes = []
        else:
            preceding_nodes.append(node)
    final_comments = _lower_outer_comments(module, preceding_nodes)
    if not functions:
        raise UnsupportedError("the file has no function")
    # `%!` lines are Octave's built-in tests, not comments on the code.
    functions[-1].body += [line for line in final_comments if not (line.text or "").startswith("!")]
    if module.text.rstrip(" \t\f").endswith(("\r", "\n")):
        # The empty last line becomes the blank line before the generated `return`.
        functions[-1].body.append(ir.Comment(None, line=module.lines.get_line(module.end)))
    return functions


def _lower_outer_comments(module: nodes.Module, body: list[nodes.Statement]) -> list[ir.Comment]:
    """Return the comments in `body`, which is outside every function and must have no code."""
    valid_nodes = list(takewhile(lambda node: not isinstance(node, nodes.InvalidStatement), body))
    comments = []
    for statement in lower_block(module, valid_nodes):
        if not isinstance(statement, ir.Comment):
            raise build_construct_error("a statement outside any function", statement.line)
        comments.append(statement)
    # Raises the error of the first invalid statement, if there is one.
    lower_block(module, body[len(valid_nodes) :])
    return comments


def _lower_function(module: nodes.Module, node: nodes.Function, scope: Scope) -> ir.Function:
    line = module.get_line(node)
    if "." in node.name:
        raise build_symbol_error(module, ".", node.start)
    parameters = lower_parameters(module, node.parameters)
    outputs = tuple(output.name for output in node.outputs)
    for name in ("varargin", "varargout"):
        if name in parameters or name in outputs:
            raise build_construct_error(f"`{name}`", line)
    body = lower_block(module, node.body, scope.variables)
    return ir.Function(node.name, parameters, outputs, line, body)
