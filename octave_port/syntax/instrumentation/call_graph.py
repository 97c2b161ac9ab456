"""Find the functions and scripts that the source of an entry function names, at any depth."""

from collections.abc import Mapping

from octave_port.syntax import nodes
from octave_port.syntax.analysis.fragments import list_words
from octave_port.syntax.nodes import Function, Module
from octave_port.syntax.resolver import resolve_names
from octave_port.syntax.traversal import list_children, walk


def find_named_functions(entry_name: str, modules: Mapping[str, Module]) -> set[tuple[str, int]]:
    """Return the key in `modules` and the start offset of each function that may be called.

    A call, a handle or a word in a string names a function. A script has the offset of its module.
    """
    scopes = {key: resolve_names(module) for key, module in modules.items()}
    found: set[tuple[str, int]] = set()
    pending = [(entry_name, get_entry_point(modules[entry_name]))]
    while pending:
        key, owner = pending.pop()
        if (key, owner.start) in found:
            continue
        found.add((key, owner.start))
        scope, module = scopes[key][owner], modules[key]
        names = {name.name for name in [*scope.calls, *scope.early_reads]}
        names |= {handle.name for handle in scope.handles} | scope.unresolved_names
        for node in walk(list_children(owner), lambda node: isinstance(node, Function)):
            if isinstance(node, nodes.String):
                names.update(list_words(node.value))
        local_functions = [f for f in module.functions if f.name in names]
        pending += [(key, function) for function in local_functions]
        file_names = (names - {function.name for function in local_functions}) & modules.keys()
        pending += [(name, get_entry_point(modules[name])) for name in file_names]
    return found


def get_entry_point(module: Module) -> Module | Function:
    """Return what runs when the file of `module` is called."""
    return module.main_function or module
