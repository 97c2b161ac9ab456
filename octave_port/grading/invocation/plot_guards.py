"""Rewrite the statements of Octave code that plot, so that their errors do not end the function.

A stub returns a number, on which `h.Color = 'r'` and `frame2im(frame)` raise an error.
"""

from collections import defaultdict
from dataclasses import dataclass, replace

from octave_port.execution.interception.plot_stubs import AMBIGUOUS_NAMES, PLOT_FUNCTIONS
from octave_port.syntax import nodes
from octave_port.syntax.analysis.statements import SimpleStatement, split_scopes
from octave_port.syntax.functions import OctaveFunction
from octave_port.syntax.source import encode_source

OCTAVE_PLOT_ERROR = "octave_port:plot"
_RAISE_PLOT_ERROR = (
    f"builtin('error', struct('identifier', '{OCTAVE_PLOT_ERROR}', 'message', failure.message));"
)
# The functions that guarded statements call. Errors that a stub's value cannot cause are rethrown.
GUARD_STUBS = {
    "handle_plot_error__": "failure = varargin{1};\n"
    "if regexp(failure.identifier, '^(Octave:undefined-function|octave_port:|student:)')\n"
    f"{_RAISE_PLOT_ERROR}\nend",
    "evaluate_plot_condition__": "try, varargout = {varargin{1}()};\n"
    f"catch failure\n{_RAISE_PLOT_ERROR}\nend",
}


@dataclass(eq=False)
class _Scope:
    """The statements of one function or script, each with the names that it reads."""

    function_name: str
    output_names: set[str]
    variables: set[str]
    read_names: dict[SimpleStatement, set[str]]


def guard_plot_statements(function: OctaveFunction) -> OctaveFunction | None:
    """Return a copy of `function` that skips a plotting statement if it raises; None if none plots.

    What a skipped statement assigns gets a stub's value, so an output that needs it is detected.
    """
    modules = {name: source.module for name, source in function.sources.items()}
    scopes = {name: _read_scopes(name, module) for name, module in modules.items()}
    plot_statements = _find_plot_statements([s for group in scopes.values() for s in group])
    if not plot_statements:
        return None
    files = {}
    for name, module in modules.items():
        statements = [s for scope in scopes[name] for s in scope.read_names if s in plot_statements]
        fragments, offset = [], 0
        for statement in sorted(statements, key=lambda statement: statement.node.start):
            fragments += [
                module.text[offset : statement.node.start],
                _build_guard(module, statement),
            ]
            offset = statement.node.end
        files[f"{name}.m"] = encode_source("".join([*fragments, module.text[offset:]]))
    return replace(function, files=files)


def _build_guard(module: nodes.Module, statement: SimpleStatement) -> str:
    """Return the source text that replaces `statement`."""
    text = module.get_text(statement.node)
    if statement.is_header:
        return f" evaluate_plot_condition__(@() {text})"
    fallback = ""
    if target := ", ".join(map(module.get_text, statement.targets)):
        target = f"[{target}]" if len(statement.targets) > 1 or target == "~" else target
        fallback = f"try\n{target} = gca();\nend\n"
    return (
        f"\ntry\n{text};\ncatch plot_error__\nhandle_plot_error__(plot_error__);\n{fallback}end\n"
    )


def _find_plot_statements(scopes: list[_Scope]) -> set[SimpleStatement]:
    """Return the statements that call a plotting function or use a value derived from one."""
    # A name is paired with its scope if it is a variable, and with None if not.
    readers: dict[tuple[_Scope | None, str], list[tuple[_Scope, SimpleStatement]]]
    readers = defaultdict(list)
    for scope in scopes:
        for statement, names in scope.read_names.items():
            for name in names:
                readers[scope if name in scope.variables else None, name].append((scope, statement))
    plot_functions = PLOT_FUNCTIONS - {scope.function_name for scope in scopes}
    pending: list[tuple[_Scope | None, str]] = [(None, name) for name in plot_functions]
    statements = set()
    while pending:
        for scope, statement in readers.pop(pending.pop(), []):
            statements.add(statement)
            pending += [(scope, name) for name in statement.assigned_names]
            if statement.assigned_names & scope.output_names:
                pending.append((None, scope.function_name))
    return statements


def _read_scopes(file_stem: str, module: nodes.Module) -> list[_Scope]:
    """Return the scope of the script code of `module`, and of each of its functions."""
    scopes = []
    for function, declared_names, statements in split_scopes(module):
        output_names = {output.name for output in function.outputs} if function else set()
        scope = _Scope(function.name if function else file_stem, output_names, declared_names, {})
        for statement in statements:
            # In `legend = legend('a')` the right-hand side is still a call.
            scope.variables |= statement.assigned_names - statement.value_names
            names = statement.value_names | statement.subscripted_target_names
            if statement.targets or statement.is_header:
                names -= statement.uncalled_names.intersection(AMBIGUOUS_NAMES) - scope.variables
            scope.read_names[statement] = names
        scopes.append(scope)
    return scopes
