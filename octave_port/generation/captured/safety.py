"""Decide from its source whether a script that the user did not name may run."""

from pathlib import Path

from octave_port.execution.capture.guards import FORBIDDEN_FUNCTIONS, is_submission_tool
from octave_port.execution.interception.plot_stubs import PLOT_FUNCTIONS
from octave_port.generation.captured.harmless_functions import HANDLE_FUNCTIONS, HARMLESS_FUNCTIONS
from octave_port.generation.inference.safety import (
    EVALUATORS,
    EXTERNAL_EFFECTS,
    changes_only_job_files,
    is_local_name,
    list_called_names,
)
from octave_port.syntax import nodes
from octave_port.syntax.analysis.evaluation import is_higher_order_function
from octave_port.syntax.analysis.source_file import SourceFile
from octave_port.syntax.functions import OctaveFunction
from octave_port.syntax.resolver import list_assigned_names, resolve_names

# Octave's library implements these with a shell command.
_SHELL_WRAPPERS = """bunzip2 copyfile doc fileattrib gunzip movefile publish tar unpack untar unzip
zip"""
# The guards see the code that `run` and `source` read, but `builtin` bypasses them.
_EFFECTS = {
    **FORBIDDEN_FUNCTIONS,
    **dict.fromkeys(_SHELL_WRAPPERS.split(), "run another program"),
    **{name: effect for name, effect in EXTERNAL_EFFECTS.items() if name not in ("run", "source")},
    "builtin": "bypass the guards",
}
# The plots that take an expression as text, or write a file, are left out.
_HARMLESS_PLOT_FUNCTIONS = {
    name for name in PLOT_FUNCTIONS if not name.startswith(("ez", "f", "export", "savefig"))
} | {"figure", "fill"}
_WRITING_FUNCTIONS = {"csvwrite", "save"}
# A data file is read at once to see its format.
_MAX_INSPECTED_BYTES = 64_000_000


def describe_forbidden_call(script: OctaveFunction) -> str | None:
    """Return why `script` may not run even in a sandbox, or None."""
    locations = script.linkage.locations if script.linkage else {}
    for name, path in locations.items():
        if is_submission_tool(path) and name in script.identifiers:
            return f"it calls {path.name}, which may upload your work"
    for name in sorted(list_called_names(script) & script.identifiers & _EFFECTS.keys()):
        return f"it calls `{name}`, and so may {_EFFECTS[name]}"
    return None


def find_unproven_function(script: OctaveFunction) -> str | None:
    """Return a function that `script` calls and that is not evidently harmless, or None."""
    sources = script.sources.values()
    names = {
        name for source in sources for name in _list_library_names(source)
    } - script.sources.keys()
    for name in sorted(names - HARMLESS_FUNCTIONS - _HARMLESS_PLOT_FUNCTIONS):
        if name in _WRITING_FUNCTIONS:
            is_harmless = changes_only_job_files(script, name, changes_directory=False)
        else:
            is_harmless = all(_has_harmless_uses(script, source, name) for source in sources)
        if not is_harmless:
            return name
    return None


def _list_library_names(source: SourceFile) -> set[str]:
    """Return the names that `source` may call and does not define."""
    # Until it is assigned, even the name of a variable is a call.
    names = {name for name in source.names if name in EVALUATORS or is_higher_order_function(name)}
    for scope in resolve_names(source.module).values():
        names |= {node.name for node in (*scope.calls, *scope.early_reads)}
        names |= {handle.name for handle in scope.handles} | scope.unresolved_names
    # `load data.txt` assigns the variable `data`.
    operands = (a for call in source.calls if call.name == "load" for a in call.arguments[:1])
    loaded_names = {Path(a.value).stem for a in operands if isinstance(a, nodes.String)}
    return names - (loaded_names - EVALUATORS) - {f.name for f in source.module.functions}


def _has_harmless_uses(script: OctaveFunction, source: SourceFile, name: str) -> bool:
    """Return whether `source` uses `name` only to call a handle, or to load plain numbers."""
    operands = [call.arguments[:1] for call in source.calls if call.name == name]
    use_count = sum(
        isinstance(node, nodes.Name | nodes.FunctionHandle) and node.name == name
        for node in source.all_nodes
    )
    if len(operands) != use_count or not all(operands) or source.module.errors:
        return False
    if name == "load":
        return all(_is_plain_data_file(script, operand) for (operand,) in operands)
    return all(name in HANDLE_FUNCTIONS and _is_handle(source, node) for (node,) in operands)


def _is_handle(source: SourceFile, node: nodes.Expression) -> bool:
    """Return whether `node` is a handle, or a variable that `source` binds only to handles."""
    if not isinstance(node, nodes.Name):
        return isinstance(node, nodes.FunctionHandle | nodes.AnonymousFunction)
    bindings = [
        other
        for other in source.all_nodes
        if any(target.name == node.name for target in list_assigned_names(other))
        or (isinstance(other, nodes.Parameter) and other.name == node.name)
    ]
    return bool(bindings) and all(
        isinstance(binding, nodes.Assignment)
        and isinstance(binding.value, nodes.FunctionHandle | nodes.AnonymousFunction)
        for binding in bindings
    )


def _is_plain_data_file(script: OctaveFunction, node: nodes.Expression) -> bool:
    """Return whether `node` names a table of numbers. Other formats can hold handles."""
    if not (script.directory and isinstance(node, nodes.String) and is_local_name(node)):
        return False
    path = script.directory / node.value
    if not path.is_file() or path.stat().st_size > _MAX_INSPECTED_BYTES:
        return False
    content = path.read_bytes()
    return b"\0" not in content and b"name:" not in content
