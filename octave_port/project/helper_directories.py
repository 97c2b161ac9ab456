"""Find the directories of a project that a reference needs on its path."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from octave_port.errors import OctaveMissingError
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.syntax.functions import OctaveFunction
from octave_port.syntax.linking.load_path import get_qualified_name, split_package
from octave_port.syntax.resolver import resolve_names


class HelperIndex:
    """The directories that define each function or top-level package, among some `.m` files."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._directories: dict[str, set[Path]] = defaultdict(set)
        self._is_octave_function = cache(_is_octave_function)
        for path in paths:
            absolute_path = path.parent.resolve() / path.name
            name = get_qualified_name(absolute_path).partition(".")[0]
            self._directories[name].add(split_package(absolute_path.parent)[0])

    def load_function(self, reference: Path, search_path: Sequence[Path]) -> OctaveFunction:
        """Return the function or script `reference`, with `search_path` extended for its helpers.

        A directory is appended for a name that it alone defines, and that Octave does not have.
        """
        while True:
            function = OctaveFunction.from_path(reference, search_path, allows_script=True)
            assert function.linkage
            directories = {
                name: next(iter(candidates))
                for name in sorted(_list_unresolved_names(function))
                if len(candidates := self._directories.get(name, set())) == 1
                and candidates.isdisjoint(function.linkage.directories)
            }
            missing_names = [name for name in directories if not self._is_octave_function(name)]
            if not missing_names:
                return function
            search_path = [*search_path, directories[missing_names[0]]]


def _list_unresolved_names(function: OctaveFunction) -> set[str]:
    """Return the names that `function` or a helper calls, and for which it has no file."""
    names = set()
    for source in function.sources.values():
        scopes = resolve_names(source.module).values()
        references = [call.name for scope in scopes for call in scope.calls]
        references += [handle.name for scope in scopes for handle in scope.handles]
        subfunctions = {definition.name for definition in source.module.functions}
        names |= {name.partition(".")[0] for name in references} - subfunctions
    return (names & function.identifiers) - function.sources.keys()


def _is_octave_function(name: str) -> bool:
    """Return whether Octave has a function `name`. Without Octave, assume that it has none."""
    code = f"function y = find_name()\ny = 0;\nif ~exist('{name}'), error('absent'); end\nend\n"
    try:
        with OctaveRunner(
            OctaveFunction.from_files("find_name", {"find_name.m": code.encode()})
        ) as runner:
            return runner.run_cases([()])[0].status == "returned"
    except OctaveMissingError:
        return False
