"""Find the code that may print, draw, write or ask, so that other statements run unmarked.

An effect that this analysis misses is still captured, at the last statement that was marked.
"""

from collections.abc import Collection, Iterable, Mapping
from enum import IntEnum

from octave_port.syntax import nodes
from octave_port.syntax.analysis.evaluation import EVALUATING_FUNCTIONS
from octave_port.syntax.analysis.source_file import SourceFile
from octave_port.syntax.resolver import list_assigned_names, resolve_names
from octave_port.syntax.scripts.sites import PRINTING_FUNCTIONS
from octave_port.syntax.traversal import walk

# Functions that may print although their result is assigned.
_POSSIBLY_PRINTING_FUNCTIONS = {
    *("dos", "fminbnd", "fminsearch", "fminunc", "fsolve", "fzero", "system", "unix"),
    *PRINTING_FUNCTIONS,
    *EVALUATING_FUNCTIONS.difference(["inline", "str2func"]),
}


class Effect(IntEnum):
    """What code may do. Each level includes those below it."""

    NONE = 0
    # It calls a function of the user's that has an effect.
    INDIRECT = 1
    # It draws, plots or writes, and prints nothing itself.
    SILENT = 2
    PRINTING = 3


class EffectfulCode:
    """The code of `files`, by function name, given the `intercepted_names` of built-ins."""

    def __init__(self, files: Mapping[str, SourceFile], intercepted_names: Collection[str]) -> None:
        self._intercepted_names = intercepted_names
        self._calls: set[nodes.Name] = set()
        self._user_names = set(files)
        # The user's functions and scripts that have an effect.
        self._effectful_names: set[str] = set()
        # The variables that are assigned an anonymous function or a handle that has an effect.
        self._handle_names: set[str] = set()
        definitions: list[tuple[str, nodes.Node, set[str]]] = []
        for name, file in files.items():
            for scope in resolve_names(file.module).values():
                self._calls.update(scope.calls, scope.early_reads)
            self._user_names.update(function.name for function in file.module.functions)
            if file.module.errors or not file.module.main_function:
                self._effectful_names.add(name)
            else:
                definitions.append((name, file.module.main_function, self._effectful_names))
            definitions += [(f.name, f, self._effectful_names) for f in file.module.functions]
            for node in file.all_nodes:
                match node:
                    case nodes.Assignment(nodes.Name(variable), "=", value) if isinstance(
                        value, nodes.AnonymousFunction | nodes.FunctionHandle
                    ):
                        definitions.append((variable, value, self._handle_names))
        self._propagate_effects(definitions)

    def _propagate_effects(self, definitions: list[tuple[str, nodes.Node, set[str]]]) -> None:
        """Add the name of each effectful definition to its set, until none is left to add."""
        while effectful := [entry for entry in definitions if self.find_effect([entry[1]])]:
            for name, _, names in effectful:
                names.add(name)
            definitions = [entry for entry in definitions if entry[0] not in entry[2]]

    def find_effect(self, roots: Iterable[nodes.Node]) -> Effect:
        """Return what executing `roots`, with all the code inside them, may do."""
        return max(map(self._classify_node, walk(roots)), default=Effect.NONE)

    def _classify_node(self, node: nodes.Node) -> Effect:
        match node:
            case nodes.Name(name) if name in self._handle_names:
                return Effect.PRINTING
            case nodes.Name(name) if node in self._calls:
                return self._classify_function(name)
            case nodes.FunctionHandle(name):
                return self._classify_function(name)
            case nodes.ExpressionStatement(nodes.Index(nodes.Name("error" | "assert" | "warning"))):
                return Effect.NONE
            case nodes.ExpressionStatement(expression, False) if list_assigned_names(expression):
                return Effect.NONE
            case nodes.ExpressionStatement(nodes.Index(nodes.Name(name) as callee), False) if (
                callee in self._calls and name in self._user_names
            ):
                # A function with no outputs does not restore the site of its caller.
                return Effect.SILENT if name in self._effectful_names else Effect.NONE
            case nodes.ExpressionStatement() | nodes.Command():
                return Effect.PRINTING
        return Effect.NONE

    def _classify_function(self, name: str) -> Effect:
        if name in self._user_names:
            return Effect.INDIRECT if name in self._effectful_names else Effect.NONE
        if name in _POSSIBLY_PRINTING_FUNCTIONS:
            return Effect.PRINTING
        is_generator = name.startswith(("rand", "sprand")) or name.endswith("rnd")
        return Effect.SILENT if is_generator or name in self._intercepted_names else Effect.NONE
