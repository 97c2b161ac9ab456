"""Perturb code of any running time, by keeping the original beside the perturbed form.

Each loop, function and anonymous function has both bodies. Once a budget of work is spent, it runs
the original except in a thinning sample. The functions that select the body are in
`execution/drivers/sampling`.
"""

from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import count

from octave_port.syntax import nodes
from octave_port.syntax.instrumentation.perturbation import ExpressionRewriter, is_loop
from octave_port.syntax.instrumentation.rewriting import (
    create_call,
    instrument_files,
    parse_statements,
    replace_expressions,
    replace_statements,
)
from octave_port.syntax.instrumentation.work import weigh_statement
from octave_port.syntax.nodes import Expression, Module, Node, Statement
from octave_port.syntax.parser import parse
from octave_port.syntax.resolver import list_assigned_names, resolve_names
from octave_port.syntax.traversal import flatten_tree, list_children, walk

# Each level of nesting repeats the code inside it, so a deeper construct has one body.
MAX_SAMPLED_DEPTH = 8
# A call takes as long as this many statements, on average over built-ins and function files.
_CALL_WEIGHT = 15
_Loop = nodes.For | nodes.While | nodes.DoUntil
# The variable in which an anonymous function captures its forms. The Octave functions repeat it.
_FORMS = "octave_port_forms"


def build_sampled_files(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return a copy of each of `files` that perturbs a sample of its inexact operations."""
    user_names = {name.removesuffix(".m") for name in files}
    loop_ids = count(1)
    return instrument_files(
        files, lambda _, module: _ModuleRewriter(module, user_names, loop_ids).rewrite_module()
    )


def _is_function(node: Node) -> bool:
    return isinstance(node, nodes.Function)


def _is_definition(statement: Statement) -> bool:
    """Return whether `statement` cannot be inside an `if`."""
    return _is_function(statement) or (
        isinstance(statement, nodes.KeywordBlock) and statement.keyword == "arguments"
    )


class _ModuleRewriter:
    def __init__(self, module: Module, user_names: Container[str], loop_ids: Iterator[int]) -> None:
        self._module, self._loop_ids = module, loop_ids
        # For each node, its counterpart in a tree that is never modified.
        original = parse(module.text)
        self._originals = dict(zip(walk(module), walk(original), strict=True))
        self._calls: set[Node] = {c for s in resolve_names(original).values() for c in s.calls}
        self._expressions = ExpressionRewriter(module, user_names)
        self._expressions.exempt_counters(list(walk(module, _is_function)))
        self._nested_functions = {s for f in module.functions for s in f.body if _is_function(s)}
        self._depths = _measure_depths(module)
        self._handle_names = _list_handle_names(module)

    def rewrite_module(self) -> None:
        module = self._module
        top_level = set(walk(module, lambda node: _is_function(node) or is_loop(node)))
        replace_expressions(module, self._rewrite_expression)
        replace_statements(module, lambda s: self._rewrite_statement(s, s in top_level))

    def _rewrite_expression(self, node: Expression) -> Expression:
        if not isinstance(node, nodes.AnonymousFunction):
            return self._expressions.rewrite_expression(node)
        original = self._originals[node]
        assert isinstance(original, nodes.AnonymousFunction)
        if self._depths[node] > MAX_SAMPLED_DEPTH or flatten_tree(node) == flatten_tree(original):
            return node
        return _join_forms(original, node)

    def _rewrite_statement(self, statement: Statement, is_top_level: bool) -> list[Statement]:
        if isinstance(statement, _Loop) and self._depths[statement] <= MAX_SAMPLED_DEPTH:
            return self._sample_loop(statement)
        if isinstance(statement, nodes.Function):
            self._sample_function(statement)
        elif is_top_level and isinstance(statement, nodes.ExpressionStatement):
            return [statement, *parse_statements("octave_port_resume_calls();")]
        return [statement]

    def _sample_function(self, function: nodes.Function) -> None:
        original = self._originals[function]
        assert isinstance(original, nodes.Function)
        if flatten_tree(function) == flatten_tree(original):
            return
        original_body, body = (
            [statement for statement in node.body if not _is_definition(statement)]
            for node in (original, function)
        )
        declaration = "global octave_port_call_countdown;"
        condition = "--octave_port_call_countdown > 0 || octave_port_skip_call()"
        if function in self._nested_functions:  # it cannot declare a variable of its parent
            declaration, condition = "", "octave_port_select_form() == 1"
        function.body = [
            *(s for s in function.body if _is_definition(s) and not _is_function(s)),
            *parse_statements(declaration),
            _create_selection(condition, original_body, body),
            *filter(_is_function, function.body),
        ]

    def _sample_loop(self, loop: _Loop) -> list[Statement]:
        """Return `loop` with both bodies, between the calls that count its iterations."""
        original = self._originals[loop]
        assert isinstance(original, _Loop)
        countdown = f"octave_port_countdown_{next(self._loop_ids)}"
        body, is_conditional = loop.body, not isinstance(loop, nodes.For)
        if not (isinstance(loop, nodes.For) or isinstance(original, nodes.For)):
            # It is evaluated in each iteration, and its operands have been perturbed.
            loop.condition = original.condition
            body = [*parse_statements("if octave_port_has_overrun(), break; end"), *body]
        condition = f"--{countdown} > 0 || ({countdown} = octave_port_skip_iterations())"
        loop.body = [_create_selection(condition, original.body, body)]
        inner_nodes = list(walk(original))
        weight = sum(map(weigh_statement, inner_nodes))
        weight += _CALL_WEIGHT * len(self._calls.intersection(inner_nodes))
        names = {node.name for node in inner_nodes if isinstance(node, nodes.Name)}
        names -= {name.name for node in inner_nodes for name in list_assigned_names(node)}
        handles = ", ".join(f"'{name}'" for name in sorted(names & self._handle_names))
        entry = f"octave_port_enter_loop({weight}, {is_conditional:d}, {{{handles}}})"
        return [
            *parse_statements(f"{countdown} = {entry};"),
            nodes.UnwindProtect([loop], parse_statements(f"octave_port_leave_loop({countdown});")),
        ]


def _measure_depths(module: Module) -> dict[Node, int]:
    """Return for each loop and anonymous function how many of those contain it, itself included."""
    depths: dict[Node, int] = {}
    pending: list[tuple[Node, int]] = [(module, 0)]
    while pending:
        node, depth = pending.pop()
        if is_loop(node) or isinstance(node, nodes.AnonymousFunction):
            depths[node] = depth = depth + 1
        pending += ((child, depth) for child in list_children(node))
    return depths


def _list_handle_names(module: Module) -> set[str]:
    """Return the variables that may hold an anonymous function: its targets, and parameters."""
    names = {parameter.name for function in module.functions for parameter in function.parameters}
    for node in walk(module):
        match node:
            case nodes.Assignment(nodes.Name(name), "=", nodes.AnonymousFunction()):
                names.add(name)
    return names


def _create_selection(
    condition: str, original_body: Sequence[Statement], body: Sequence[Statement]
) -> Statement:
    """Return `if condition, original_body, else, body, end`."""
    (selection,) = parse_statements(f"if {condition}, else, end")
    assert isinstance(selection, nodes.If)
    selection.clauses[0].body, selection.clauses[1].body = list(original_body), list(body)
    return selection


def _join_forms(
    original: nodes.AnonymousFunction, perturbed: nodes.AnonymousFunction
) -> Expression:
    """Return an anonymous function that calls one of the two. It has their parameters."""
    parameters = [
        nodes.Parameter(f"octave_port_ignored_{index}") if parameter.name == "~" else parameter
        for index, parameter in enumerate(original.parameters)
    ]
    arguments: list[Expression] = [
        nodes.CellIndex(nodes.Name(p.name), [nodes.Colon()])
        if p.name == "varargin"
        else nodes.Name(p.name)
        for p in parameters
    ]
    form = nodes.CellIndex(nodes.Name(_FORMS), [create_call("octave_port_select_form")])
    joined = nodes.AnonymousFunction(parameters, nodes.Index(form, arguments))
    factory = nodes.AnonymousFunction([nodes.Parameter(_FORMS)], joined)
    return create_call("octave_port_join_forms", factory, original, perturbed)
