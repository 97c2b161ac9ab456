"""Compute the fingerprint of a recording that has no `data_files`.

It covers the `.m` files and each file whose name is quoted in them.
"""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from octave_port.syntax.analysis.computed_names import ANY_NAME
from octave_port.syntax.analysis.dependencies import compute_fingerprint, find_existing_file
from octave_port.syntax.analysis.fragments import find_format1_file_names, list_words
from octave_port.syntax.analysis.source_file import SourceFile
from octave_port.syntax.linking.collection import collect_files
from octave_port.syntax.linking.load_path import LoadPath


def compute_format1_fingerprint(path: Path) -> str:
    """Return the fingerprint that such a recording has for the current function at `path`.

    Format 1 omits a helper whose name is computed, and may hold outcomes of its absence. A file
    that matches the literal part of such a name therefore makes the recording stale. A name with
    no literal part does not, since it matches unrelated files.
    """
    paths = {path.name: path}

    def list_named_files(file: SourceFile, _caller: Path) -> list[Path]:
        dependencies = _list_dependencies(file, path.parent).items()
        found = ((key, find_existing_file(candidates)) for key, candidates in dependencies)
        return [paths.setdefault(key, found_path) for key, found_path in found if found_path]

    def list_matching_files(patterns: set[str], _callers: Iterable[Path]) -> list[Path]:
        matches = LoadPath(path).list_matching_files(patterns - {ANY_NAME}, [path])
        return [paths.setdefault(match.name, match) for match in matches]

    contents = collect_files(path, list_named_files, list_matching_files)
    return compute_fingerprint({key: contents[p] for key, p in paths.items() if p in contents})


def _list_candidates(names: Iterable[str], directory: Path) -> dict[str, list[Path]]:
    """Return where a function in `directory` finds each of the file `names`, in order."""
    return {name: [directory / "private" / name, directory / name] for name in names}


def _list_dependencies(file: SourceFile, directory: Path) -> dict[str, list[Path]]:
    """Return the helpers and data files that `file` names, under their keys in the fingerprint."""
    words = set(list_words(file.comment_free_text))
    dependencies = _list_candidates((f"{word}.m" for word in words), directory)
    quoted_names = find_format1_file_names(file.comment_free_text)
    for name in quoted_names | {f"{quoted_name}.mat" for quoted_name in quoted_names}:
        if "/" not in name:
            dependencies |= _list_candidates([name], directory)
        elif Path(name).is_absolute() or ".." in Path(name).parts:
            key = hashlib.sha256(name.encode()).hexdigest()
            dependencies[key] = [directory / name]
        else:
            dependencies[Path(name).as_posix()] = [directory / name]
    return dependencies
