"""Hold an Octave function in memory, with the helpers that it may call."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from octave_port.errors import InputError
from octave_port.syntax.analysis.computed_names import ANY_NAME, find_computed_name_patterns
from octave_port.syntax.analysis.definitions import list_parameter_names
from octave_port.syntax.analysis.dependencies import compute_fingerprint
from octave_port.syntax.analysis.literals import collect_literals
from octave_port.syntax.analysis.reachable_code import ReachableCode
from octave_port.syntax.analysis.source_file import SourceFile, parse_content
from octave_port.syntax.linking.added_directories import find_added_directories
from octave_port.syntax.linking.collection import (
    Linkage,
    is_function_file,
    link_files,
    read_m_file,
)
from octave_port.syntax.linking.load_path import LoadPath, resolve_search_path, split_package
from octave_port.syntax.linking.run_scripts import (
    find_visited_directories,
    validate_unambiguous_names,
)

_DIRECTORY_CHANGING_FUNCTIONS = {"cd", "chdir", "run"}


@dataclass(frozen=True)
class OctaveFunction:
    """A function and its files. They may have syntax errors, which Octave reports at a call."""

    name: str
    parameters: tuple[str, ...]
    outputs: tuple[str, ...]
    # By file name: the function's file and each helper that it may call.
    files: Mapping[str, bytes]
    # The directory of its data files. With None, as for a submission, it can read none.
    directory: Path | None = field(default=None, kw_only=True)
    # The absolute directories that are searched after its own.
    search_path: tuple[Path, ...] = field(default=(), kw_only=True)
    # The names of the `+package` directories around it, outermost first.
    package: tuple[str, ...] = field(default=(), kw_only=True)
    # Set if it was read from a file.
    linkage: Linkage | None = field(default=None, kw_only=True)
    # After `include_names`: all names so far, and the function without their files.
    included_names: frozenset[str] = field(default=frozenset(), kw_only=True)
    base: "OctaveFunction | None" = field(default=None, kw_only=True)
    # A script has no parameters or outputs, and its `name` need not be an identifier.
    is_script: bool = field(default=False, kw_only=True)

    @classmethod
    def from_files(
        cls, name: str, files: Mapping[str, bytes], *, allows_script: bool = False
    ) -> "OctaveFunction":
        """Return the function `name` of `files`. Raise InputError if Octave cannot call it."""
        if allows_script and parse_content(files[f"{name}.m"]).is_script:
            return cls(name, (), (), dict(files), is_script=True)
        if not (name.isascii() and name.isidentifier()):
            raise InputError(
                f"Octave cannot call {name}.m: a function's file name has only letters, "
                "digits and underscores"
            )
        module = parse_content(files[f"{name}.m"]).module
        if not (module.main_function or parse_content(files[f"{name}.m"]).is_script):
            raise InputError(f"{name}.m defines a class; check a function or a script that uses it")
        if not (function := module.main_function):
            raise InputError(f"{name}.m is a script, not a function: it must start with `function`")
        outputs = tuple(output.name for output in function.outputs)
        return cls(name, list_parameter_names(module, function), outputs, dict(files))

    @classmethod
    def from_path(
        cls, path: Path | str, search_path: Sequence[Path | str] = (), allows_script: bool = False
    ) -> "OctaveFunction":
        """Return the function at `path`, with the helpers that Octave finds for it.

        Those are in `private/`, its directory, the directories that it passes to `addpath`, and
        `search_path`. Raise InputError for a directory of `search_path` that does not exist,
        and for a script unless `allows_script`.
        """
        path = Path(path)
        if path.suffix != ".m":
            raise InputError(f"{path} is not a .m file")
        files = {path.name: read_m_file(path)}
        function = cls.from_files(path.stem, files, allows_script=allows_script)
        directory = path.parent.resolve()
        return replace(
            function,
            directory=directory,
            search_path=resolve_search_path(search_path),
            package=split_package(directory)[1],
        )._link_helpers()

    def include_names(self, names: Iterable[str]) -> "OctaveFunction":
        """Return a copy that also has the files of the functions `names`, and their helpers.

        A package member has its qualified name. A name without a file is ignored. The fingerprint
        stays the same: a recording lists the additional files among its data files.
        """
        included_names = self.included_names.union(names)
        if not self.directory or included_names == self.included_names:
            return self
        copy = replace(self, included_names=included_names, base=self.base or self)._link_helpers()
        return self if (copy.files, copy.linkage) == (self.files, self.linkage) else copy

    def _link_helpers(self) -> "OctaveFunction":
        """Return a copy with its helpers. One that calls `addpath` may lead to further ones."""
        assert self.directory
        path = self.directory / f"{self.name}.m"
        is_appended: dict[Path, bool] = {}
        while True:
            added = [directory for directory, is_last in is_appended.items() if not is_last]
            load_path = LoadPath(path, self.search_path, added, list(is_appended))
            files, linkage = link_files(load_path, self.included_names)
            function = replace(self, files=files, linkage=linkage)
            found = dict(filter(None, function._find_added_directories()))
            visited = set(filter(None, function._find_visited_directories())) - {self.directory}
            found = dict.fromkeys(sorted(visited), True) | found
            if found.keys() <= is_appended.keys():
                if visited:
                    names = function.possible_identifiers & linkage.locations.keys()
                    validate_unambiguous_names(map(linkage.locations.__getitem__, names), visited)
                return function
            is_appended |= found

    def _list_reached_files(self) -> list[tuple[SourceFile, Path]]:
        """Return the parse and the location of each file that it may reach."""
        assert self.linkage
        locations, entry_name = self.linkage.locations, self.linkage.entry_name
        return [
            (source, locations[entry_name if name == self.name else name])
            for name, source in self.sources.items()
            if name in self._possible_code.reached_names
        ]

    def _find_visited_directories(self) -> set[Path | None]:
        """Return the directories to which a script changes, where it finds helpers too."""
        assert self.directory
        files = self._list_reached_files() if self.is_script else []
        return {d for file in files for d in find_visited_directories(*file, self.directory)}

    def _find_added_directories(self) -> list[tuple[Path, bool] | None]:
        """Return the results of `find_added_directories` for all code that it may reach."""
        if not any(b"addpath" in content for content in self.files.values()):
            return []
        keeps_directory = self.possible_identifiers.isdisjoint(_DIRECTORY_CHANGING_FUNCTIONS)
        if self.is_script:
            keeps_directory = self._find_visited_directories() <= {self.directory}
        directory = self.directory if keeps_directory else None
        files = self._list_reached_files()
        return [found for file in files for found in find_added_directories(*file, directory)]

    @property
    def adds_computed_directory(self) -> bool:
        """Whether it passes `addpath` a directory whose helpers are not among `files`."""
        return bool(self.linkage) and None in self._find_added_directories()

    @property
    def qualified_name(self) -> str:
        """The name by which Octave calls it."""
        return ".".join([*self.package, self.name])

    @cached_property
    def sources(self) -> dict[str, SourceFile]:
        """The parse of each of `files`, by function name."""
        return {name.removesuffix(".m"): parse_content(data) for name, data in self.files.items()}

    @cached_property
    def _computed_name_patterns(self) -> set[str]:
        """The patterns of its computed names. Only `from_path` adds the files that match."""
        if not self.directory or len(self.files) == 1:
            return set()
        return find_computed_name_patterns(list(self.sources.values()))

    @cached_property
    def _code(self) -> ReachableCode:
        """The code that it names. An unrelated file must not affect which cases are generated."""
        indirect_names = self.linkage.indirect_names if self.linkage else frozenset()
        patterns = (self._computed_name_patterns - {ANY_NAME}) | indirect_names
        return ReachableCode(self.name, self.sources, patterns)

    @cached_property
    def _possible_code(self) -> ReachableCode:
        """The code whose effects must be intercepted: every file, if a call can have any name."""
        if ANY_NAME in self._computed_name_patterns:
            return ReachableCode(self.name, self.sources, {ANY_NAME})
        return self._code

    @property
    def fingerprint(self) -> str:
        """A hash of the names and content of `files`, without their line endings."""
        return compute_fingerprint((self.base or self).files)

    @property
    def identifiers(self) -> frozenset[str]:
        """The names and keywords in its code and its helpers, including evaluated strings."""
        return self._code.identifiers

    @property
    def possible_identifiers(self) -> frozenset[str]:
        """`identifiers`, with those of every file that a fully computed name could select."""
        return self._possible_code.identifiers

    @cached_property
    def literals(self) -> tuple[float, ...]:
        """The numbers in the code, where its thresholds are, then their halves, where ties are."""
        return collect_literals(self._code.tokens)

    @cached_property
    def string_literals(self) -> tuple[str, ...]:
        """The distinct strings in the code, in source order."""
        return tuple(dict.fromkeys(t.value for t in self._code.tokens if t.kind == "string"))

    @property
    def uses_files(self) -> bool:
        """Whether it may use the file system, so that its file access has to be intercepted."""
        return self._possible_code.uses_files

    @property
    def has_persistent_state(self) -> bool:
        """Whether a call may depend on earlier calls."""
        return bool(self.possible_identifiers & {"global", "persistent"})

    @property
    def uses_random_numbers(self) -> bool:
        """Whether it names a random number generator."""
        return any(
            name.startswith("rand") or name.endswith("rnd") for name in self.possible_identifiers
        )

    def raises_message(self, message: str) -> bool:
        """Return whether `message` starts with the text of one of the code's calls of `error`."""
        return any(map(message.startswith, self._code.error_message_prefixes))

    def has_variable(self, name: str) -> bool:
        """Return whether the code declares or assigns `name`, so that it is no missing function."""
        return name in self.parameters or name in self._code.assigned_names


def filter_function_files(paths: Iterable[Path]) -> list[Path]:
    """Return those of `paths` that are function files and not scripts, sorted."""
    return [path for path in sorted(paths) if path.is_file() and is_function_file(path)]
