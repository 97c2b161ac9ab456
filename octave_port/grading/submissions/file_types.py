"""Classify the files of a submission by name."""

from pathlib import PurePosixPath

from octave_port.grading import limits

# The file types that are read, with the size limit of each.
MAX_BYTES_BY_SUFFIX = {
    ".m": limits.MAX_SOURCE_BYTES,
    ".py": limits.MAX_SOURCE_BYTES,
    ".ipynb": limits.MAX_NOTEBOOK_BYTES,
    ".mlx": limits.MAX_NOTEBOOK_BYTES,
    ".zip": limits.MAX_SUBMISSION_BYTES,
}
ZIP_SUFFIXES = {".zip", ".mlx"}
# These may contain code, but are not read.
UNSUPPORTED_ARCHIVE_SUFFIXES = {".7z", ".bz2", ".gz", ".rar", ".tar", ".tgz", ".xz"}
DOCUMENT_SUFFIXES = {".doc", ".docx", ".html", ".odt", ".pdf", ".rtf"}

_IGNORED_DIRECTORY_NAMES = {"__MACOSX", "__pycache__", "node_modules", "site-packages"}
_DOUBLE_SUFFIXES = (".m.txt", ".py.txt", ".ipynb.txt", ".ipynb.json")


def is_ignored_name(name: str) -> bool:
    """Return whether the path component `name` is hidden or is a tool's generated directory."""
    return name in _IGNORED_DIRECTORY_NAMES or (name.startswith(".") and name != "..")


def strip_added_suffix(path: PurePosixPath) -> PurePosixPath:
    """Return `path` without a suffix that Notepad or a browser added, as in `f.m.txt`."""
    return path.with_suffix("") if path.name.lower().endswith(_DOUBLE_SUFFIXES) else path
