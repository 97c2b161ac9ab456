"""Lower expressions and parameter lists."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from octave_port.syntax import nodes
from octave_port.syntax.source import replace_invalid_bytes
from octave_port.translate import ir
from octave_port.translate.ir import UnsupportedError
from octave_port.translate.limits import MAX_BRACKET_DEPTH, MAX_EXPRESSION_DEPTH
from octave_port.translate.lowering.rejections import (
    build_bracket_depth_error,
    build_construct_error,
    build_symbol_error,
    build_syntax_error,
)

# The expression depth counts the IR's tuples as well as its nodes: one for an argument list, and
# two for the rows of a matrix.
_ARGUMENT_DEPTH = 2
_ELEMENT_DEPTH = 3


def lower_expression(module: nodes.Module, node: nodes.Expression) -> ir.Expression:
    """Return the IR of `node`, an outermost expression in `module`."""
    return _Context(module, node).lower_node(node)


def lower_parameters(module: nodes.Module, parameters: list[nodes.Parameter]) -> tuple[str, ...]:
    """Return the names of `parameters`, with a generated name for each `~`."""
    names = []
    for number, parameter in enumerate(parameters, start=1):
        if parameter.default:
            construct = f"a default for `{parameter.name}`"
            raise build_construct_error(construct, module.get_line(parameter))
        names.append(f"unused{number}" if parameter.name == "~" else parameter.name)
    if len(set(names)) < len(names):
        raise UnsupportedError("two parameters have the same name", module.get_line(parameters[-1]))
    return tuple(names)


@dataclass(slots=True)
class _Context:
    """The nesting of a node inside `root`. Its limits also bound the recursion."""

    module: nodes.Module
    root: nodes.Expression
    depth: int = 0
    bracket_depth: int = 0

    def enter_brackets(self, node: nodes.Expression, added_depth: int) -> "_Context":
        """Return the context inside the brackets of `node`."""
        if self.bracket_depth >= MAX_BRACKET_DEPTH:
            raise build_bracket_depth_error(self.module.get_line(node))
        return replace(self, depth=self.depth + added_depth, bracket_depth=self.bracket_depth + 1)

    def lower_nodes(self, elements: Iterable[nodes.Expression]) -> tuple[ir.Expression, ...]:
        return tuple(map(self.lower_node, elements))

    def lower_operand(self, node: nodes.Expression) -> ir.Expression:
        return _Context(self.module, self.root, self.depth + 1, self.bracket_depth).lower_node(node)

    def lower_node(self, node: nodes.Expression) -> ir.Expression:
        if self.depth > MAX_EXPRESSION_DEPTH:
            reason = f"an expression is more than {MAX_EXPRESSION_DEPTH} steps deep"
            raise UnsupportedError(reason, self.module.get_line(self.root))
        context = self.enter_brackets(node, 0) if node.is_parenthesized else self
        return context.convert_node(node)

    def convert_node(self, node: nodes.Expression) -> ir.Expression:
        match node:
            case nodes.Name(name):
                return ir.Name(name)
            case nodes.Number(text):
                return ir.Number(text.replace("_", ""))
            case nodes.String(value, quote):
                return ir.Text(replace_invalid_bytes(value), double_quoted=quote == '"')
            case nodes.Binary(operator, left, right):
                return ir.Binary(operator, self.lower_operand(left), self.lower_operand(right))
            case nodes.Index(base, arguments):
                return ir.Apply(
                    self.lower_operand(base),
                    self.enter_brackets(node, _ARGUMENT_DEPTH).lower_nodes(arguments),
                )
            case nodes.Prefix("+" | "-" | "!") | nodes.Postfix("'" | ".'"):
                return ir.Unary(node.operator, self.lower_operand(node.operand))
            case nodes.Range(first, step, limit):
                start = self.lower_operand(first)
                increment = None if step is None else self.lower_operand(step)
                return ir.Range(start, self.lower_operand(limit), increment)
            case nodes.Matrix():
                return self.lower_matrix(node)
            case nodes.Colon():
                return ir.Colon()
            case nodes.End():
                return ir.End()
            case nodes.Placeholder():
                return ir.Ignored()
            case nodes.FunctionHandle(name) if "." not in name:
                return ir.Handle(name)
            case nodes.AnonymousFunction(parameters, body):
                names = lower_parameters(self.module, parameters)
                return ir.Lambda(names, self.enter_brackets(node, 1).lower_node(body))
        raise self.build_error(node)

    def lower_matrix(self, node: nodes.Matrix) -> ir.Literal:
        context = self.enter_brackets(node, _ELEMENT_DEPTH)
        rows = tuple(map(context.lower_nodes, node.rows))
        # Octave parses `A([:])`, but fails to run it, where the IR would mean `A(:)`.
        if any(isinstance(element, ir.Colon) for row in rows for element in row):
            reason = "syntax error: expected a value but found `:`"
            raise UnsupportedError(reason, self.module.get_line(node))
        return ir.Literal(rows)

    def build_error(self, node: nodes.Expression) -> UnsupportedError:
        """Return the error for the unsupported `node`, or raise one for its left operand."""
        match node:
            case nodes.InvalidExpression(tokens=tokens):
                return build_syntax_error(self.module, tokens)
            case nodes.Cell():
                return build_symbol_error(self.module, "{", node.start)
            case nodes.FunctionHandle():
                return build_symbol_error(self.module, ".", node.start)
            case nodes.Prefix(symbol):
                return build_symbol_error(self.module, symbol, node.start)
            case nodes.CellIndex(operand):
                symbol = "{"
            case nodes.Field(operand) | nodes.DynamicField(operand):
                symbol = "."
            case nodes.Postfix(symbol, operand) | nodes.Assignment(operand, symbol):
                pass
            case nodes.MultipleAssignment([operand, *_]):
                symbol = "="
            case _:
                construct = f"the class syntax `{self.module.get_text(node)}`"
                return build_construct_error(construct, self.module.get_line(node))
        self.lower_operand(operand)
        return build_symbol_error(self.module, symbol, operand.end)
