"""Find a file by its exact name, and compute the fingerprint of a function's files."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path


def find_existing_file(paths: Iterable[Path]) -> Path | None:
    """Return the first of `paths` that is a file with exactly that name, or None."""
    return next(filter(_is_file_with_exact_name, paths), None)


def _is_file_with_exact_name(path: Path) -> bool:
    """On a file system that ignores case, a variable `x` must not match the file `X.m`."""
    if not os.path.isfile(path):  # noqa: PTH113 (pathlib raises on a name that is too long)
        return False
    ignores_case = path.with_name(path.name.swapcase()).is_file()
    return not ignores_case or any(entry.name == path.name for entry in path.parent.iterdir())


def compute_fingerprint(files: Mapping[str, bytes]) -> str:
    """Return a SHA-256 of the names and content of `files`, without their line endings."""
    digest = hashlib.sha256()
    for name, content in sorted(files.items()):
        digest.update(hashlib.sha256(name.encode()).digest())
        digest.update(hashlib.sha256(b"\n".join(content.splitlines())).digest())
    return digest.hexdigest()
