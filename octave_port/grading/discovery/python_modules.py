"""Index the top-level statements of one Python file or notebook by the names that they bind."""

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from octave_port.execution.drivers.python_driver import normalize_name
from octave_port.grading.discovery.python_statements import Statement, mask_strings_and_comments
from octave_port.grading.loader.plot_stubs import PLOTTING_PACKAGES

_FUNCTION_NAME = re.compile(r"\bdef[ \t]+(\w+)")
_WORD = re.compile(r"[^\W\d]\w*")


class PythonModule:
    """A file that is parsed on first use, since most files of a submission are never needed."""

    def __init__(
        self, name: str, cells: list[str], parse_cell: Callable[[str, str], list[Statement]]
    ) -> None:
        self._name, self._cells, self._parse_cell = name, cells, parse_cell

    @cached_property
    def _masked_code(self) -> str:
        return "\n".join(map(mask_strings_and_comments, self._cells))

    @cached_property
    def function_names(self) -> set[str]:
        """The name after each `def`, including methods and nested functions. Needs no parse."""
        return set(_FUNCTION_NAME.findall(self._masked_code))

    @cached_property
    def normalized_words(self) -> set[str]:
        """The normalised identifiers outside strings and comments. Needs no parse."""
        return {normalize_name(word) for word in set(_WORD.findall(self._masked_code))}

    @cached_property
    def _all_statements(self) -> list[Statement]:
        return [
            statement for cell in self._cells for statement in self._parse_cell(cell, self._name)
        ]

    @cached_property
    def statements(self) -> list[Statement]:
        """What `import` runs, and a main block's plotting imports that shadow nothing."""
        bound_names = {
            name for s in self._all_statements if s.is_executed for name in s.bound_names
        }
        bound_names |= {"*", *vars(builtins)}
        return [
            s
            for s in self._all_statements
            if s.is_executed or (_is_plotting_import(s) and s.bound_names.isdisjoint(bound_names))
        ]

    @cached_property
    def main_block_names(self) -> set[str]:
        """The names that are bound in a block that `import` does not run."""
        return {name for s in self._all_statements if not s.is_executed for name in s.bound_names}

    @cached_property
    def bindings(self) -> dict[str, list[Statement]]:
        """By name, the statements that bind it."""
        return self._group_statements(lambda statement: statement.bound_names)

    @cached_property
    def _mutations(self) -> dict[str, list[Statement]]:
        return self._group_statements(lambda statement: statement.mutated_names)

    def _group_statements(
        self, get_names: Callable[[Statement], frozenset[str]]
    ) -> dict[str, list[Statement]]:
        groups = defaultdict(list)
        for statement in self.statements:
            for name in get_names(statement):
                groups[name].append(statement)
        return groups

    def list_redefinitions_after(self, statement: Statement) -> list[Statement]:
        """Return the definitions after `statement` that replace a definition before it."""
        index = self.statements.index(statement)
        earlier_names = {
            name for s in self.statements[:index] if s.is_definition for name in s.bound_names
        }
        return [
            s
            for s in self.statements[index + 1 :]
            if s.is_definition and s.bound_names & earlier_names
        ]

    def list_required_statements(self, name: str) -> list[Statement]:
        """Return the statements that define or import `name`, or else assign and modify it."""
        bindings = self.bindings.get(name, [])
        if definitions := [s for s in bindings if s.is_definition or s.is_import or s.node is None]:
            return definitions
        return [*bindings, *self._mutations.get(name, [])] if bindings else []


def _is_plotting_import(statement: Statement) -> bool:
    match statement.node:
        case ast.Import(names=[ast.alias(name=name)]) | ast.ImportFrom(module=str(name)):
            return name.partition(".")[0] in PLOTTING_PACKAGES
    return False
