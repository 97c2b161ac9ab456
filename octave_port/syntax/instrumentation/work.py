"""The unit of work, in which budgets are counted: one execution of one statement."""

from octave_port.syntax import nodes
from octave_port.syntax.analysis.source_file import match_call
from octave_port.syntax.traversal import walk

# For each library solver, the number of arguments that it passes to its function.
SOLVER_ARGUMENT_COUNTS = {
    **dict.fromkeys(["fminbnd", "fminsearch", "fminunc", "fsolve", "fzero", "integral"], 1),
    **dict.fromkeys(["quad", "quadgk", "quadl", "quadv"], 1),
    **dict.fromkeys(["dblquad", "integral2", "lsode", "ode15s", "ode23", "ode23s", "ode45"], 2),
}
# A library solver runs about this many statements, which are not instrumented.
_WORK_PER_SOLVER_CALL = 1000
_EXECUTABLE_TYPES = (
    *(nodes.ExpressionStatement, nodes.Command, nodes.Jump, nodes.If, nodes.Switch),
    *(nodes.For, nodes.While, nodes.DoUntil),
)


def weigh_statement(node: nodes.Node) -> int:
    """Return the work of one execution of `node` without its bodies, or 0 if it is not counted."""
    calls_solver = isinstance(node, nodes.ExpressionStatement) and any(
        # `integral` is also a common name of a variable, which has at most one subscript.
        call.name in SOLVER_ARGUMENT_COUNTS and len(call.arguments) > 1
        for call in filter(None, map(match_call, walk(node)))
    )
    return _WORK_PER_SOLVER_CALL if calls_solver else int(isinstance(node, _EXECUTABLE_TYPES))
