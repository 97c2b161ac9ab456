"""Digests of the files that a reference used, which tell when a recording is stale."""

import glob
import hashlib
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from octave_port.syntax.functions import OctaveFunction
from octave_port.syntax.linking.load_path import get_qualified_name

# How the reference used a name: it read the bytes; parsed the lines, so that CRLF equals LF in a
# text file; tested for its existence; or listed the files that match it as a pattern.
Access: TypeAlias = Literal["bytes", "lines", "existence", "pattern"]
DIRECTORY_DIGEST = "directory"
_FILE_DIGEST = "file"
# Saving a recording in a directory that the reference lists must not make that recording stale.
_RECORDING_SUFFIXES = (".rec", ".failed")


@dataclass(frozen=True)
class DataFile:
    """The state of a file, directory or pattern, as far as the reference depends on it."""

    # Relative to the directory of the reference, unless the reference names it absolutely.
    name: str
    access: Access
    # A SHA-256 of what `access` depends on, the type of the file, or None if it is absent.
    digest: str | None

    @property
    def is_regular_file(self) -> bool:
        return self.access != "pattern" and self.digest not in (None, DIRECTORY_DIGEST)


def read_data_file(directory: Path, name: str, access: Access) -> DataFile:
    """Return the current state of `name`, resolved in `directory`."""
    return DataFile(name, access, _compute_digest(directory, name, access))


def get_relative_name(path: Path | str, directory: Path | str) -> str:
    """Return the name under which a recording of a reference in `directory` stores `path`."""
    return Path(os.path.relpath(path, directory)).as_posix()


def read_included_files(function: OctaveFunction) -> tuple[DataFile, ...]:
    """Return the files that `include_names` added, and the absent ones that would precede them."""
    directory, linkage, base = function.directory, function.linkage, function.base
    if not (directory and linkage and base and base.linkage):
        return ()
    paths = []
    for path in sorted({*linkage.locations.values()} - {*base.linkage.locations.values()}):
        *package, _ = get_qualified_name(path).split(".")
        relative_path = Path(*(f"+{name}" for name in package), path.name)
        roots = [directory / "private", *linkage.directories]
        candidates = [root / relative_path for root in roots]
        paths += candidates[: candidates.index(path) + 1] if path in candidates else [path]
    return tuple(read_data_file(directory, get_relative_name(p, directory), "lines") for p in paths)


def find_changed_path_file(function: OctaveFunction, data_files: Sequence[DataFile]) -> str | None:
    """Return a name that `function`'s path now resolves to a file that `data_files` lacks."""
    directory = function.directory
    assert directory
    names = {data_file.name for data_file in data_files}
    for data_file in data_files:
        if data_file.digest is None and not data_file.name.endswith(".m"):
            candidates = (root / data_file.name for root in function.search_path)
            path = next(filter(os.path.isfile, candidates), None)
            is_searched = not data_file.name.startswith(("/", "../"))
            if is_searched and path and get_relative_name(path, directory) not in names:
                return data_file.name
    return None


def find_changed_file(directory: Path, data_files: Iterable[DataFile]) -> str | None:
    """Return the name of the first of `data_files` that no longer has its digest."""
    for data_file in data_files:
        if read_data_file(directory, data_file.name, data_file.access) != data_file:
            return data_file.name
    return None


def _compute_digest(directory: Path, name: str, access: Access) -> str | None:
    path = directory / name
    if access == "pattern":
        matches = glob.glob(name, root_dir=directory)  # noqa: PTH207 (it may be absolute)
        names = sorted(match for match in matches if not match.endswith(_RECORDING_SUFFIXES))
        return hashlib.sha256(ascii(names).encode()).hexdigest()
    if os.path.isdir(path):  # noqa: PTH112 (pathlib raises on a name that is too long)
        return DIRECTORY_DIGEST
    if not os.path.isfile(path):  # noqa: PTH113
        return None
    if access == "existence":
        return _FILE_DIGEST
    content = path.read_bytes()
    # Every binary format that `load` reads has NUL bytes.
    if access == "lines" and b"\0" not in content:
        content = content.replace(b"\r\n", b"\n")
    return hashlib.sha256(content).hexdigest()
