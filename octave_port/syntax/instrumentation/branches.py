"""Instrument a file to record its branches and conditions, and to count its statements.

The copy uses the variables in `GLOBALS`, and calls the functions that `conditions` and this module
name. Entering the site with number n sets `hits__(2 * n)`.
"""

from collections.abc import Iterator, Sequence

from octave_port.syntax import nodes
from octave_port.syntax.analysis.source_file import match_call
from octave_port.syntax.instrumentation.conditions import (
    COMPARISON_FUNCTIONS,
    instrument_conditions,
)
from octave_port.syntax.instrumentation.rewriting import parse_statements, replace_statements
from octave_port.syntax.instrumentation.sites import Site, SiteRegistry, quote_source
from octave_port.syntax.instrumentation.work import weigh_statement
from octave_port.syntax.nodes import Expression, Function, Module, Node, Statement
from octave_port.syntax.printing.expressions import format_expression
from octave_port.syntax.traversal import list_children, walk

GLOBALS = "global hits__ work__ max_work__;"
# It takes no argument, and raises an error.
ABORT_FUNCTION = "abort_call__"
# It takes the site's number, the iteration, and the loop's values or its first, step and limit.
EXIT_FUNCTION = "trace_exit__"
_LOOPS = (nodes.For, nodes.While, nodes.DoUntil)


def instrument_branches(
    file_name: str, module: Module, sites: list[Site]
) -> dict[Module | Function, int]:
    """Modify `module`, and append its sites to `sites`. Return each function's site index."""
    owners: list[Module | Function] = [*module.functions]
    if not module.main_function:
        owners.insert(0, module)
    site_indices = {}
    for owner in owners:
        site_indices[owner] = len(sites)
        registry = SiteRegistry(sites, file_name, module)
        _FunctionInstrumenter(owner, registry).instrument_function()
    return site_indices


class _FunctionInstrumenter:
    """Instruments one function or script, without the functions inside it."""

    def __init__(self, owner: Module | Function, registry: SiteRegistry) -> None:
        self._owner, self._registry = owner, registry
        # The code that is inserted before and after a statement.
        self._prologues: dict[Node, str] = {}
        self._epilogues: dict[Node, str] = {}

    def instrument_function(self) -> None:
        owner = self._owner
        own_nodes = list(walk(list_children(owner), _is_foreign))
        entry_code = _format_hit(self._registry.add_site("function", owner))
        entry_code += self._format_work(owner.body, checks_limit=True)
        # A nested function shares the declaration of its parent, and cannot repeat it.
        if not any(owner in function.body for function in self._registry.module.functions):
            entry_code = GLOBALS + entry_code
        for node in own_nodes:
            self._instrument_statement(node)
        instrument_conditions(owner, own_nodes, self._registry)
        if self._prologues or self._epilogues:
            replace_statements(owner, self._surround_statement)
        # An `arguments` block has to precede all other code.
        blocks = [i for i, node in enumerate(owner.body) if isinstance(node, nodes.KeywordBlock)]
        is_leading = bool(blocks) and not any(map(weigh_statement, owner.body[: blocks[-1]]))
        offset = blocks[-1] + 1 if is_leading else 0
        owner.body[offset:offset] = parse_statements(entry_code)

    def _surround_statement(self, node: Statement) -> Sequence[Statement]:
        if node not in self._prologues and node not in self._epilogues:
            return [node]
        prologue, epilogue = self._prologues.get(node, ""), self._epilogues.get(node, "")
        return [*parse_statements(prologue), node, *parse_statements(epilogue)]

    def _format_work(self, body: Sequence[Statement], *, checks_limit: bool = False) -> str:
        weight = sum(map(weigh_statement, body))
        if checks_limit:
            return f"if (work__ += {weight + 1}) > max_work__, {ABORT_FUNCTION}(); end;"
        return f"work__ += {weight};" if weight else ""

    def _mark_branch(
        self, body: list[Statement], node: Node, description: str, clause: Node | None = None
    ) -> None:
        code = _format_hit(self._registry.add_site("branch", node, description, clause=clause))
        code += self._format_work(body, checks_limit=isinstance(node, _LOOPS))
        body[:0] = parse_statements(code)

    def _instrument_statement(self, node: Node) -> None:
        match node:
            case nodes.If(clauses):
                self._instrument_clauses(node, clauses, "else")
            case nodes.Switch(_, _, clauses):
                self._instrument_clauses(node, clauses, "otherwise")
                self._trace_labels(node)
            case nodes.For(body=body) | nodes.While(body=body):
                self._mark_branch(body, node, "the loop was never entered")
                if isinstance(node, nodes.For):
                    self._trace_exits(node)
            case nodes.DoUntil(body):
                body[:0] = parse_statements(self._format_work(body, checks_limit=True))
            case nodes.Try(body, _, handler):
                body[:0] = parse_statements(self._format_work(body))
                node.handler = handler or []
                self._mark_branch(node.handler, node, "`try` never caught an error")
            case nodes.UnwindProtect(body, cleanup):
                body[:0] = parse_statements(self._format_work([*body, *cleanup]))
            case nodes.ExpressionStatement() | nodes.Command() if _clears_variables(node):
                self._epilogues[node] = GLOBALS

    def _instrument_clauses(
        self, node: Node, clauses: list[nodes.Clause], default_keyword: str
    ) -> None:
        for clause in clauses:
            header = default_keyword
            if clause.test:
                keyword = "if" if clause is clauses[0] else "elseif"
                keyword = "case" if isinstance(node, nodes.Switch) else keyword
                header = f"{keyword} {self._registry.module.get_text(clause.test)}"
            self._mark_branch(clause.body, node, f"{quote_source(header)} was never taken", clause)
        if not clauses or clauses[-1].test:
            clauses.append(nodes.Clause(None, []))
            description = f"the implicit `{default_keyword}` was never taken"
            self._mark_branch(clauses[-1].body, node, description)

    def _trace_labels(self, switch: nodes.Switch) -> None:
        """Compare the subject of `switch` with each of its labels that is a number."""
        calls = []
        for test in (clause.test for clause in switch.clauses if clause.test):
            for label in list_children(test) if isinstance(test, nodes.Cell) else [test]:
                match label:
                    case nodes.Number() | nodes.Prefix("-", nodes.Number()):
                        number = self._registry.add_site("label", label)
                        arguments = f"{number}, subject__, {format_expression(label)}"
                        calls.append(f"unused__ = {COMPARISON_FUNCTIONS['==']}({arguments});")
        if calls:
            switch.subject = _capture_value("subject__", switch.subject)
            for clause in switch.clauses:
                clause.body[:0] = parse_statements(
                    f"if builtin('isnumeric', subject__), {''.join(calls)} end"
                )

    def _trace_exits(self, loop: nodes.For) -> None:
        """Record the iteration at which `loop` ends early, and whether it runs to its end."""
        if not (jumps := list(_find_exits(loop))):
            return
        number = self._registry.add_site("exit", loop)
        counter, bounds = f"iteration_{number}__", f"values_{number}__"
        if isinstance(values := loop.values, nodes.Range):  # an infinite range cannot be stored
            names = [f"{name}_{number}__" for name in ("first", "step", "limit")]
            values.first = _capture_value(names[0], values.first)
            values.step = values.step and _capture_value(names[1], values.step)
            values.limit = _capture_value(names[2], values.limit)
            bounds = f"{names[0]}, {names[1] if values.step else 1}, {names[2]}"
        else:
            loop.values = _capture_value(bounds, values)
        # An exit resets the counter, so after the loop it is nonzero only if the loop ran out.
        loop.body[:0] = parse_statements(f"{counter} += 1;")
        for jump in jumps:
            code = f"{EXIT_FUNCTION}({number}, {counter}, {bounds}); {counter} = 0;"
            self._prologues[jump] = self._prologues.get(jump, "") + code
        end_number = self._registry.add_site(
            "branch", loop, "the loop never ran out", guide_number=number
        )
        self._prologues[loop] = f"{counter} = 0;"
        # Running out counts as an exit in the iteration after the last.
        overrun = f"{EXIT_FUNCTION}({number}, {counter} + 1, 1, 1, {counter});"
        self._epilogues[loop] = f"if {counter}, {_format_hit(end_number)} {overrun} end"


def _is_foreign(node: Node) -> bool:
    return isinstance(node, Function | nodes.KeywordBlock)


def _format_hit(site_number: int) -> str:
    return f"hits__({2 * site_number}) = 1;"


def _capture_value(name: str, value: Expression) -> Expression:
    assignment = nodes.Assignment(nodes.Name(name), "=", value)
    assignment.is_parenthesized = True
    return assignment


def _clears_variables(statement: nodes.ExpressionStatement | nodes.Command) -> bool:
    node = statement if isinstance(statement, nodes.Command) else statement.expression
    name = node.name if isinstance(node, nodes.Name) else (call := match_call(node)) and call.name
    return name in ("clear", "clearvars")


def _find_exits(loop: nodes.For) -> Iterator[nodes.Jump]:
    """Yield each `break` of `loop` and each `return` in it, unless it may clear their counter."""
    statements = list(walk(loop.body, lambda node: isinstance(node, Expression)))
    if any(
        isinstance(node, nodes.ExpressionStatement | nodes.Command) and _clears_variables(node)
        for node in statements
    ):
        return
    direct_nodes = set(walk(loop.body, lambda node: isinstance(node, (Expression, *_LOOPS))))
    for node in statements:
        if isinstance(node, nodes.Jump) and (
            node.keyword == "return" or (node.keyword == "break" and node in direct_nodes)
        ):
            yield node
