"""Resolve a function name to a file, with Octave's order of precedence."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from octave_port.errors import InputError
from octave_port.syntax.analysis.computed_names import matches_any_pattern
from octave_port.syntax.analysis.evaluation import may_evaluate_strings
from octave_port.syntax.analysis.fragments import is_word, list_dotted_names, list_words
from octave_port.syntax.analysis.source_file import SourceFile
from octave_port.syntax.limits import MAX_PATH_DIRECTORIES


def split_package(directory: Path) -> tuple[Path, tuple[str, ...]]:
    """Return the nearest ancestor of `directory` that is no `+package`, and the names below it."""
    names: tuple[str, ...] = ()
    while directory.name.startswith("+") and is_word(directory.name[1:]):
        directory, names = directory.parent, (directory.name[1:], *names)
    return directory, names


def is_in_class_directory(path: Path) -> bool:
    """Return whether the file at `path` is a constructor or a method in an `@class` directory."""
    return path.parent.name.startswith("@")


def get_qualified_name(path: Path) -> str:
    """Return the name by which Octave calls the file at `path`, such as `geometry.area`."""
    return ".".join([*split_package(path.parent)[1], path.stem])


def resolve_search_path(search_path: Sequence[Path | str]) -> tuple[Path, ...]:
    """Return `search_path` as absolute paths. Raise InputError for an entry that is unusable."""
    if len(search_path) > MAX_PATH_DIRECTORIES:
        raise InputError(f"the path has more than the limit of {MAX_PATH_DIRECTORIES} directories")
    for directory in search_path:
        if not os.path.isdir(directory):  # noqa: PTH112 (pathlib raises on a name that is too long)
            raise InputError(f"{directory}, which is on the path, is not a directory")
        root, package = split_package(Path(directory).resolve())
        if package:
            raise InputError(f"{directory} is a package: put its parent, {root}, on the path")
    return tuple(dict.fromkeys(Path(directory).resolve() for directory in search_path))


def _list_entries(directory: Path) -> frozenset[str]:
    """Return the exact names in `directory`, so that `x` never matches `X.m`."""
    try:
        return frozenset(os.listdir(directory))  # noqa: PTH208 (a Path for each entry is slow)
    except OSError:
        return frozenset()


class LoadPath:
    """The directories in which the function at the absolute path `reference` finds helpers.

    They are its own directory (or its package's parent), the `added_directories` of its `addpath`
    calls, `search_path`, and the `appended_directories` of `addpath(..., '-end')`.
    """

    def __init__(
        self,
        reference: Path,
        search_path: Sequence[Path] = (),
        added_directories: Sequence[Path] = (),
        appended_directories: Sequence[Path] = (),
    ) -> None:
        self.reference = reference
        root = split_package(reference.parent)[0]
        directories = [root, *added_directories, *search_path, *appended_directories]
        self.directories = list(dict.fromkeys(directories))
        self._run_time_directories = {*added_directories, *appended_directories} - {root}
        self._list_entries = cache(_list_entries)
        self.find_public_files = cache(self._search_directories)

    def is_private(self, path: Path) -> bool:
        """Return whether the file at `path` is visible only around its `private/` directory."""
        return path.parent.name == "private" and path.parent not in self.directories

    def find_function(self, name: str, caller: Path) -> Path | None:
        """Return the file that the code in `caller` runs for `name`, if it is known statically."""
        candidates = self._find_candidates(name, caller)
        return candidates[0] if len(candidates) == 1 else None

    def list_named_files(self, file: SourceFile, caller: Path) -> set[Path]:
        """Return the file for each word in `file` outside comments, including words in strings.

        Stored fingerprints cover exactly these files, so a narrower rule makes recordings stale.
        """
        text = file.comment_free_text
        words = set(list_words(text))
        paths = self.find_files(words, caller)
        if is_in_class_directory(caller) and caller.parent != self.reference.parent:
            # An operator or a built-in can call any method.
            paths |= {
                caller.with_name(f"{n}.m") for n in self._list_function_names([caller.parent])
            }
        if any(f"+{word}" in self._list_entries(d) for d in self.directories for word in words):
            dotted_names = set(list_dotted_names(text))
            paths |= self.find_files(dotted_names, caller)
            if may_evaluate_strings(file.names):
                # As in `feval(['geometry.' name])`.
                for prefix in (name for name in dotted_names if name.endswith(".")):
                    paths |= self.find_files(self._list_members(prefix), caller)
        return paths

    def find_files(self, names: Iterable[str], caller: Path) -> set[Path]:
        """Return the files that `names` may run. A dotted name may end with a result's fields."""
        paths = set()
        for parts in (name.split(".") for name in names):
            for length in range(1, len(parts) + 1):
                paths.update(self._find_candidates(".".join(parts[:length]), caller))
                if not self._list_package_directories(parts[:length]):
                    break
        return paths

    def list_matching_files(self, patterns: set[str], callers: Iterable[Path]) -> set[Path]:
        """Return the files that `callers` can call by a name that matches one of `patterns`."""
        paths: set[Path] = set()
        for caller in {path.parent: path for path in callers}.values() if patterns else ():
            directories = [self._get_private_directory(caller), *self.directories]
            names = self._list_function_names(directories)
            paths |= self.find_files((n for n in names if matches_any_pattern(n, patterns)), caller)
        return paths

    def _find_candidates(self, name: str, caller: Path) -> list[Path]:
        if caller.parent == self.reference.parent and name == get_qualified_name(self.reference):
            return [self.reference]
        private_directory = self._get_private_directory(caller)
        if private_directory.parent == self.reference.parent and name == self.reference.stem:
            return self.find_public_files(name)
        if self._has_function(private_directory, name):
            return [private_directory / f"{name}.m"]
        return self.find_public_files(name)

    def _search_directories(self, name: str) -> list[Path]:
        """Return the first file for `name`, or each that `addpath` may put first at run time."""
        *package, stem = name.split(".")
        paths = [
            directory / f"{stem}.m"
            for parent in self._list_package_directories(package)
            for directory in (parent / f"@{stem}", parent)
            if (directory == parent or directory.name in self._list_entries(parent))
            and self._has_function(directory, stem)
        ]
        added = [p for p in paths if split_package(p.parent)[0] in self._run_time_directories]
        return added if added and added[0] == paths[0] else paths[:1]

    def _list_package_directories(self, package: Sequence[str]) -> list[Path]:
        directories = self.directories
        for entry in (f"+{name}" for name in package):
            directories = [d / entry for d in directories if entry in self._list_entries(d)]
        return directories

    def _list_members(self, prefix: str) -> Iterator[str]:
        directories = self._list_package_directories(prefix.split(".")[:-1])
        return (prefix + name for name in self._list_function_names(directories))

    def _list_function_names(self, directories: Iterable[Path]) -> set[str]:
        entries = (entry for directory in directories for entry in self._list_entries(directory))
        return {entry[:-2] for entry in entries if entry.endswith(".m") and is_word(entry[:-2])}

    def _get_private_directory(self, caller: Path) -> Path:
        return caller.parent if self.is_private(caller) else caller.parent / "private"

    def _has_function(self, directory: Path, name: str) -> bool:
        return f"{name}.m" in self._list_entries(directory) and (directory / f"{name}.m").is_file()
