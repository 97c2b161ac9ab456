"""Rewrite each inexact operation as a call that adds a random error: stochastic arithmetic.

The functions that it calls are in `execution/drivers/perturbation`.
"""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import count

from octave_port.syntax import nodes
from octave_port.syntax.instrumentation.inexact_functions import ERROR_MODELS
from octave_port.syntax.instrumentation.repeated_operands import group_repeated_operands
from octave_port.syntax.instrumentation.rewriting import (
    create_call,
    instrument_files,
    parse_statements,
    replace_expressions,
    replace_statements,
)
from octave_port.syntax.nodes import Expression, Module, Statement
from octave_port.syntax.resolver import list_assigned_names, resolve_names
from octave_port.syntax.traversal import walk

# The function of each operator, with its `kind` for `octave_port_perturb_operator`.
_OPERATORS = {
    "+": (1, "plus"),
    "-": (1, "minus"),
    ".*": (2, "times"),
    "./": (3, "rdivide"),
    "*": (4, "mtimes"),
    "/": (5, "mrdivide"),
    "^": (6, "mpower"),
}
# The operators that are perturbed as calls of these functions.
_OPERATOR_FUNCTIONS = {".^": "power", "\\": "mldivide"}
# By error model: the function that applies it to a call with one output, and its first argument.
_SINGLE_OUTPUT_PERTURBERS = {
    "algebraic": ("octave_port_perturb_entries", 1),
    "power": ("octave_port_perturb_entries", 2),
    "transcendental": ("octave_port_perturb_entries", 3),
    "exponential": ("octave_port_perturb_entries", 4),
    "series": ("octave_port_perturb_entries", 5),
    "reduction": ("octave_port_perturb_reduction", 0),
    "product": ("octave_port_perturb_reduction", 1),
}
_COUNTING_FUNCTIONS = {"columns", "length", "ndims", "nnz", "numel", "rows", "size"}


def build_perturbed_files(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return a copy of each of `files` in which every inexact operation is perturbed."""
    user_names = {name.removesuffix(".m") for name in files}
    loop_ids = count(1)

    def rewrite_module(name: str, module: Module) -> None:
        rewriter = ExpressionRewriter(module, user_names)
        replace_expressions(module, rewriter.rewrite_expression)
        replace_statements(module, lambda statement: _pace_loop(statement, loop_ids))
        outer_loops = set(filter(is_loop, walk(module, is_loop)))
        replace_statements(module, lambda statement: _renew_budget(statement, outer_loops))

    return instrument_files(files, rewrite_module)


class ExpressionRewriter:
    """Perturbs the expressions of `module`. `user_names` are the functions in the user's files."""

    def __init__(self, module: Module, user_names: Container[str]) -> None:
        local_names = {function.name for function in module.functions}
        # The uses of a name that call a function of the user's, and those that call a built-in.
        calls = {call for scope in resolve_names(module).values() for call in scope.calls}
        self._user_calls = {c for c in calls if c.name in user_names or c.name in local_names}
        self._builtin_calls = calls - self._user_calls
        self._stream_ids = group_repeated_operands(module)
        self._multiple_output_calls = {
            node.value for node in walk(module) if isinstance(node, nodes.MultipleAssignment)
        }
        # Expressions that need no perturbation: index arithmetic, and constants such as `pi / 2`,
        # which every language rounds alike.
        self._integers: set[Expression] = set()
        self._constants: set[Expression] = set()
        for function in module.functions:
            self.exempt_counters(list(walk(function)))

    def exempt_counters(self, all_nodes: Sequence[nodes.Node]) -> None:
        """Exempt the variables of one scope that hold only sizes or indices of an integer range."""
        is_counter: dict[str, bool] = defaultdict(lambda: True)
        for node in all_nodes:
            if isinstance(node, nodes.Parameter):
                is_counter[node.name] = False
            for target in list_assigned_names(node):
                is_counter[target.name] &= self._assigns_counter(node)
        self._integers.update(
            node for node in all_nodes if isinstance(node, nodes.Name) and is_counter.get(node.name)
        )

    def _assigns_counter(self, node: nodes.Node) -> bool:
        match node:
            case nodes.For(values=nodes.Range(nodes.Number(text), None)):
                return text.isdigit()
            case nodes.Assignment(nodes.Name(), "=", nodes.Index(nodes.Name() as name)):
                return name in self._builtin_calls and name.name in _COUNTING_FUNCTIONS
            case nodes.MultipleAssignment(targets, nodes.Index(nodes.Name("size") as name)):
                return name in self._builtin_calls and all(type(t) is nodes.Name for t in targets)
        return False

    def rewrite_expression(self, node: Expression) -> Expression:
        """Return the perturbed form of `node`, whose operands are already rewritten."""
        perturbed = self._perturb_expression(node)
        is_user_call = isinstance(node, nodes.Index) and node.base in self._user_calls
        if node not in self._stream_ids or node in self._multiple_output_calls:
            return perturbed
        if perturbed is node and not is_user_call:
            return node
        offset = create_call("octave_port_select_stream", self._stream_ids[node])
        return create_call("octave_port_restore_stream", offset, perturbed)

    def _perturb_expression(self, node: Expression) -> Expression:
        match node:
            case nodes.Number(text):
                self._constants.add(node)
                if text.isdigit():
                    self._integers.add(node)
            case nodes.End():
                self._integers.add(node)
            case nodes.Name("pi") if node in self._builtin_calls:
                self._constants.add(node)
            case nodes.Prefix("-" | "+", operand):
                for group in (self._integers, self._constants):
                    if operand in group:
                        group.add(node)
            case nodes.Binary("+" | "-", left, right) if {left, right} <= self._integers:
                self._integers.add(node)
            case nodes.Binary("*" | "/" | "^", left, right) if {left, right} <= self._constants:
                self._constants.add(node)
            case nodes.Binary(operator, left, right):
                return _perturb_operator(operator, left, right) or node
            case nodes.Assignment(target, operator, value) if operator != "=":
                if perturbed := _perturb_operator(operator[:-1], target, value):
                    return _rewrite_update(node, perturbed)
            case nodes.Range(first, Expression() as step, limit) if step not in self._integers:
                return create_call("octave_port_create_range", first, step, limit)
            case nodes.Index(nodes.Name(name) as base, [_, *_] as arguments) if (
                base in self._builtin_calls and name in ERROR_MODELS
            ):
                model = ERROR_MODELS[name]
                if not (node in self._multiple_output_calls and model in _SINGLE_OUTPUT_PERTURBERS):
                    return _perturb_call(model, nodes.FunctionHandle(name), arguments)
        return node


def _perturb_operator(operator: str, left: Expression, right: Expression) -> Expression | None:
    """Return the perturbed form of an operation, or None if `operator` is not arithmetic."""
    if name := _OPERATOR_FUNCTIONS.get(operator):
        return _perturb_call(ERROR_MODELS[name], nodes.FunctionHandle(name), [left, right])
    product = nodes.FunctionHandle("octave_port_multiply_transposed")
    match left, operator, right:
        case nodes.Postfix("'", operand), "*", _:
            return _perturb_call("reduction", product, [operand, nodes.Number("1"), right])
        case _, "*", nodes.Postfix("'", operand):
            return _perturb_call("reduction", product, [left, nodes.Number("2"), operand])
    if operator not in _OPERATORS:
        return None
    kind, name = _OPERATORS[operator]
    return create_call(
        "octave_port_perturb_operator", kind, nodes.FunctionHandle(name), left, right
    )


def _perturb_call(model: str, function: Expression, arguments: Sequence[Expression]) -> Expression:
    if model in _SINGLE_OUTPUT_PERTURBERS:
        return create_call(*_SINGLE_OUTPUT_PERTURBERS[model], function, *arguments)
    return create_call("octave_port_perturb_normwise", nodes.String(model), function, *arguments)


def _rewrite_update(update: nodes.Assignment, value: Expression) -> Expression:
    """Return `x += y` as `x = value`, unless evaluating its target twice would have an effect."""
    if any(map(list_assigned_names, walk(update.target))):
        return update
    assignment = nodes.Assignment(update.target, "=", value)
    assignment.is_parenthesized = update.is_parenthesized
    return assignment


def is_loop(node: nodes.Node) -> bool:
    return isinstance(node, nodes.For | nodes.While | nodes.DoUntil)


def _renew_budget(statement: Statement, outer_loops: Container[nodes.Node]) -> list[Statement]:
    """Return `statement`, and after one of `outer_loops` a call that pauses the sampling."""
    if statement not in outer_loops:
        return [statement]
    return [statement, *parse_statements("octave_port_renew_budget();")]


def _pace_loop(statement: Statement, loop_ids: Iterator[int]) -> list[Statement]:
    """Return `statement`, with calls that let it end if it is a loop with a condition."""
    if not isinstance(statement, nodes.While | nodes.DoUntil):
        return [statement]
    loop_id = next(loop_ids)
    counter = f"iteration_{loop_id}__"
    statement.body[:0] = parse_statements(
        f"if ++{counter} >= 64, octave_port_pace_loop({loop_id}, {counter}); end"
    )
    return [
        *parse_statements(f"{counter} = 0;"),
        statement,
        *parse_statements(f"if {counter} >= 64, octave_port_pace_loop({loop_id}, 0); end"),
    ]
