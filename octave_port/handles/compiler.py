"""Compile the text of a function handle to nested closures over the generic run-time functions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from octave_port.runtime.generic import indexing, operators
from octave_port.runtime.generic.builtins import BUILTINS
from octave_port.runtime.generic.operands import (
    Container,
    Function,
    Operand,
    UnsupportedError,
    get_first_output,
    normalize_result,
)
from octave_port.syntax import nodes
from octave_port.syntax.parser import parse
from octave_port.syntax.source import OctaveSyntaxError
from octave_port.syntax.traversal import walk

# Maps each variable's name to its operand, and `@name` to each external function.
Scope: TypeAlias = dict[str, Operand]
Evaluator: TypeAlias = Callable[[Scope], Operand]
ResultFilter: TypeAlias = Callable[[Operand], Operand]

# A handle in a course has at most a few hundred characters.
MAX_TEXT_CHARACTERS = 100_000
# Levels of an expression tree, as in a sum of this many terms. Each takes up to 4 stack frames.
MAX_EXPRESSION_DEPTH = 150
# Far more than the distinct handles of one check.
_CACHE_SIZE = 1024
# The scope's key for the value of `end`, which is a keyword and so no variable's name.
_END_KEY = "end"
_LIST_NODES = (nodes.CellIndex, nodes.Field, nodes.DynamicField)


@dataclass(frozen=True)
class CompiledHandle:
    """`create_function` takes a scope with the captured variables and the external functions.

    `external_names` are the functions that it calls and that are not built-ins.
    `parameter_count` is None for a named function or with `varargin`.
    """

    create_function: Callable[[Scope], Function]
    external_names: tuple[str, ...]
    parameter_count: int | None


@lru_cache(maxsize=_CACHE_SIZE)
def compile_handle(
    text: str, captured_names: frozenset[str], filter_result: ResultFilter | None = None
) -> CompiledHandle:
    """Return `text` compiled, or raise UnsupportedError.

    `filter_result` replaces the value of each subexpression that is not a literal.
    """
    node = _parse_handle(text)
    compiler = _Compiler(text, captured_names, filter_result)
    create_function = compiler.compile_value(node)
    parameter_count = None
    if isinstance(node, nodes.AnonymousFunction) and not _has_varargin(node):
        parameter_count = len(node.parameters)
    return CompiledHandle(create_function, tuple(compiler.external_names), parameter_count)


def _parse_handle(text: str) -> nodes.Expression:
    if len(text) > MAX_TEXT_CHARACTERS:
        raise UnsupportedError(f"more than {MAX_TEXT_CHARACTERS:,} characters")
    try:
        body = parse(text).body
    except OctaveSyntaxError as error:
        raise UnsupportedError(f"syntax that does not parse ({error})") from None
    match body:
        case [
            nodes.ExpressionStatement(nodes.AnonymousFunction() | nodes.FunctionHandle() as node)
        ]:
            return node
    raise UnsupportedError("text that is not one handle")


def _has_varargin(node: nodes.AnonymousFunction) -> bool:
    return bool(node.parameters) and node.parameters[-1].name == "varargin"


def _name_unsupported_errors(name: str, builtin: Callable[..., Operand]) -> Callable[..., Operand]:
    """Return `builtin`, with `name` in its UnsupportedErrors. A TypeError is one, too."""

    def call_builtin(*arguments: Operand) -> Operand:
        try:
            return builtin(*arguments)
        except UnsupportedError as error:
            raise UnsupportedError(f"{error} in `{name}`") from None
        except TypeError:
            raise UnsupportedError(f"`{name}` with these {len(arguments)} argument(s)") from None

    return call_builtin


class _Compiler:
    """The state of one compilation: the variables in scope, and the external functions so far."""

    def __init__(
        self, text: str, variable_names: frozenset[str], filter_result: ResultFilter | None
    ) -> None:
        self._text, self._variable_names, self._filter_result = text, variable_names, filter_result
        self._depth = 0
        self.external_names: dict[str, None] = {}

    def compile_value(self, node: nodes.Expression) -> Evaluator:
        """Return the evaluator of `node` as one operand."""
        evaluate = self._compile_outputs(node)
        if isinstance(node, (nodes.Index, *_LIST_NODES)) or self._is_function_name(node):
            return lambda scope: get_first_output(evaluate(scope))
        return evaluate

    def _compile_outputs(self, node: nodes.Expression) -> Evaluator:
        """Return the evaluator of `node`, which may return a tuple of operands."""
        self._depth += 1
        if self._depth > MAX_EXPRESSION_DEPTH:
            raise UnsupportedError(f"an expression more than {MAX_EXPRESSION_DEPTH} levels deep")
        evaluate = self._compile_node(node)
        self._depth -= 1
        if (filter_result := self._filter_result) and not isinstance(node, nodes.Number):
            return lambda scope: filter_result(evaluate(scope))
        return evaluate

    def _compile_node(self, node: nodes.Expression) -> Evaluator:
        match node:
            case nodes.Number() if not isinstance(node.value, int) or node.text.isdecimal():
                number = normalize_result(complex(node.value))
                return lambda scope: number
            case nodes.String(text):
                return lambda scope: text
            case nodes.Colon():
                return lambda scope: indexing.COLON
            case nodes.End():
                return lambda scope: scope[_END_KEY]
            case nodes.Name(name) if name in self._variable_names:
                return lambda scope: scope[name]
            case nodes.Name(name):
                return self._compile_call(name, [])
            case nodes.Index(nodes.Name(name), arguments) if name not in self._variable_names:
                return self._compile_call(name, arguments)
            case nodes.Index(base, arguments):
                return self._compile_index(indexing.index_or_call, base, arguments)
            case nodes.CellIndex(base, arguments):
                return self._compile_index(indexing.index_cell, base, arguments)
            case nodes.Field(base, name) if not self._is_function_name(base):
                return self._compile_operation(indexing.get_field, base, nodes.String(name))
            case nodes.DynamicField(base, name_node):
                return self._compile_operation(indexing.get_field, base, name_node)
            case nodes.Prefix(symbol, operand) | nodes.Postfix(symbol, operand) if (
                symbol in operators.UNARY_OPERATORS
            ):
                apply, evaluate = operators.UNARY_OPERATORS[symbol][1], self.compile_value(operand)
                return lambda scope: apply(evaluate(scope))
            case nodes.Binary("&&" | "||" as symbol, left, right):
                return self._compile_short_circuit(symbol == "||", left, right)
            case nodes.Binary(symbol, left, right):
                return self._compile_operation(operators.BINARY_OPERATORS[symbol][1], left, right)
            case nodes.Range(first, step, limit):
                bounds = list(map(self.compile_value, (first, step or nodes.Number("1"), limit)))
                return lambda scope: operators.create_range(*(bound(scope) for bound in bounds))
            case nodes.Matrix(rows) | nodes.Cell(rows):
                is_cell = isinstance(node, nodes.Cell)
                join_rows = indexing.create_cell if is_cell else indexing.concatenate_rows
                evaluators = list(map(self._compile_list, rows))
                return lambda scope: join_rows([evaluate(scope) for evaluate in evaluators])
            case nodes.FunctionHandle(name):
                find_function = self._compile_function_name(name)
                return lambda scope: Function(find_function(scope), f"@{name}", {})
            case nodes.AnonymousFunction() if not any(item.default for item in node.parameters):
                return self._compile_anonymous_function(node)
        raise UnsupportedError(f"the expression `{self._text[node.start : node.end]}`")

    def _is_function_name(self, node: nodes.Expression) -> bool:
        return isinstance(node, nodes.Name) and node.name not in self._variable_names

    def _compile_operation(
        self, apply: operators.BinaryFunction, left: nodes.Expression, right: nodes.Expression
    ) -> Evaluator:
        evaluate_left, evaluate_right = self.compile_value(left), self.compile_value(right)
        return lambda scope: apply(evaluate_left(scope), evaluate_right(scope))

    def _compile_short_circuit(
        self, is_or: bool, left: nodes.Expression, right: nodes.Expression
    ) -> Evaluator:
        first, second = self.compile_value(left), self.compile_value(right)
        is_true = operators.is_true
        return lambda scope: is_or if is_true(first(scope)) == is_or else is_true(second(scope))

    def _compile_list(self, elements: Sequence[nodes.Expression]) -> Evaluator:
        """Return the evaluator of `elements` as a list, with comma-separated lists expanded."""
        if not any(isinstance(node, _LIST_NODES) for node in elements):
            evaluators = list(map(self.compile_value, elements))
            return lambda scope: [evaluate(scope) for evaluate in evaluators]
        parts = [
            self._compile_outputs(node)
            if isinstance(node, _LIST_NODES)
            else self._compile_list([node])
            for node in elements
        ]
        return lambda scope: [operand for part in parts for operand in part(scope)]

    def _compile_function_name(self, name: str) -> Evaluator:
        if name in BUILTINS:
            builtin = _name_unsupported_errors(name, BUILTINS[name])
            return lambda scope: builtin
        self.external_names[name] = None
        return lambda scope: scope[f"@{name}"]

    def _compile_call(self, name: str, arguments: Sequence[nodes.Expression]) -> Evaluator:
        find_function, evaluate = self._compile_function_name(name), self._compile_list(arguments)
        return lambda scope: find_function(scope)(*evaluate(scope))

    def _compile_index(
        self,
        select: Callable[[Operand, list[Operand]], Operand],
        base: nodes.Expression,
        arguments: Sequence[nodes.Expression],
    ) -> Evaluator:
        evaluate_base = self.compile_value(base)
        if not any(isinstance(node, nodes.End) for node in walk(arguments)):
            evaluate_arguments = self._compile_list(arguments)
            return lambda scope: select(evaluate_base(scope), evaluate_arguments(scope))
        parts = [self._compile_list([argument]) for argument in arguments]

        def evaluate_index(scope: Scope) -> Operand:
            operand, subscripts = evaluate_base(scope), []
            for index, part in enumerate(parts):
                # In the arguments of a handle, `end` belongs to the enclosing index.
                if type(operand) is not Function:
                    scope = {**scope, _END_KEY: indexing.get_end(operand, index, len(parts))}
                subscripts += part(scope)
            return select(operand, subscripts)

        return evaluate_index

    def _compile_anonymous_function(self, node: nodes.AnonymousFunction) -> Evaluator:
        names = [parameter.name for parameter in node.parameters]
        outer_names = self._variable_names
        self._variable_names = outer_names.union(names)
        evaluate_body = self._compile_outputs(node.body)
        self._variable_names = outer_names
        used_names = {item.name for item in walk(node.body) if isinstance(item, nodes.Name)}
        captured_names = sorted((used_names & outer_names).difference(names))
        text, has_varargin = self._text[node.start : node.end], _has_varargin(node)
        fixed_names = names[:-1] if has_varargin else names

        def create_function(outer_scope: Scope) -> Function:
            closure = {name: value for name, value in outer_scope.items() if name not in names}

            def call_function(*arguments: Operand) -> Operand:
                scope = closure.copy()
                scope.update(zip(fixed_names, arguments, strict=False))
                if has_varargin:
                    extra = list(arguments[len(fixed_names) :])
                    scope["varargin"] = Container.from_items(extra, (int(bool(extra)), len(extra)))
                elif len(arguments) > len(names):
                    raise ValueError(f"{text} was called with {len(arguments)} arguments: too many")
                try:
                    return evaluate_body(scope)
                except KeyError as error:
                    raise ValueError(f"{error} is undefined in {text}") from None

            variables = {name: closure[name] for name in captured_names if name in closure}
            return Function(call_function, text, variables)

        return create_function
