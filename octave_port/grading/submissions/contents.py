"""Read one submission's code into memory. Nothing is extracted and no link is followed."""

import hashlib
import io
import lzma
import os
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from octave_port.grading import limits
from octave_port.grading.limits import SubmissionLimitError
from octave_port.grading.submissions.file_types import (
    DOCUMENT_SUFFIXES,
    MAX_BYTES_BY_SUFFIX,
    UNSUPPORTED_ARCHIVE_SUFFIXES,
    ZIP_SUFFIXES,
    is_ignored_name,
    strip_added_suffix,
)

# The directory that an upload is listed in when a later one has the same name.
SUPERSEDED_DIRECTORY_NAME = "earlier uploads"
# What zipfile raises for a damaged or encrypted archive, or an unsupported compression method.
ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)
# In a plain-text live script, the embedded images and outputs follow this line.
_LIVE_SCRIPT_APPENDIX = b'\n%[appendix]{"version"'
_ZIP_DIRECTORY_RECORD_SIGNATURE = b"PK\x01\x02"
# Above `MAX_FILES`, since directories and ignored files have records too.
_MAX_ZIP_DIRECTORY_RECORDS = 10 * limits.MAX_FILES
# Small enough that reading stops soon after a size limit is exceeded.
_READ_BLOCK_BYTES = limits.MB // 8
# An error from zipfile can quote a member name of any length.
_MAX_ERROR_CHARACTERS = 200


@dataclass(frozen=True, slots=True)
class FileEntry:
    """A file in a directory or a zip."""

    path: PurePosixPath
    # A function that opens the file, or the reason why it must not be read.
    opener: Callable[[], IO[bytes]] | str

    def replace_path(self, *parts: str) -> "FileEntry":
        """Return an entry for the same file whose path consists of `parts`."""
        return FileEntry(PurePosixPath(*parts), self.opener)


@dataclass
class SubmissionContents:
    """The files of one submission."""

    # The content of each code file.
    files: dict[PurePosixPath, bytes] = field(default_factory=dict)
    # A message for each part that could not be read.
    read_errors: list[str] = field(default_factory=list)
    # The names of the other files.
    data_file_names: set[str] = field(default_factory=set)

    @property
    def is_empty(self) -> bool:
        """Return whether the submission has no file of any type, readable or not."""
        return not (self.files or self.read_errors or self.data_file_names)

    @property
    def digest(self) -> str:
        """Return a SHA-256 of every field."""
        hashes = [(str(path), hashlib.sha256(data).digest()) for path, data in self.files.items()]
        return hashlib.sha256(
            ascii((hashes, self.read_errors, sorted(self.data_file_names))).encode()
        ).hexdigest()


def escape_unprintable(text: str) -> str:
    """Return `text` with its undecodable bytes and control characters as escape sequences."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def list_disk_entries(root: Path) -> Iterator[FileEntry]:
    """Yield the file `root`, or each file below it, with paths that start at `root.name`."""
    stack = [(root, PurePosixPath(escape_unprintable(root.name)))]
    while stack:
        disk_path, entry_path = stack.pop()
        try:
            mode = disk_path.lstat().st_mode
            if stat.S_ISDIR(mode):
                stack += [
                    (disk_path / name, entry_path / escape_unprintable(name))
                    for name in sorted(os.listdir(disk_path), reverse=True)  # noqa: PTH208
                    if not is_ignored_name(name)
                ]
            elif stat.S_ISREG(mode):
                yield FileEntry(entry_path, partial(io.FileIO, disk_path))
            else:
                yield FileEntry(entry_path, "is a link or a special file, which is not followed")
        except OSError as error:
            yield FileEntry(entry_path, f"cannot be read ({error.strerror})")


def list_zip_entries(archive: zipfile.ZipFile) -> Iterator[FileEntry]:
    """Yield each file in `archive`, with a relative path that has no `..` component."""
    for member in archive.infolist():
        member_name = member.filename.replace("\\", "/")
        parts = [part for part in member_name.split("/") if part not in ("", ".")]
        if not parts or member.is_dir() or any(map(is_ignored_name, parts)):
            continue
        path = PurePosixPath(*(escape_unprintable(part) for part in parts if part != ".."))
        if stat.S_ISLNK(member.external_attr >> 16):
            yield FileEntry(path, "is a link, which is not followed")
        elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # zipfile decompresses the other methods with no bound on memory.
            yield FileEntry(path, "is compressed by an unusual method")
        elif path.parts:
            yield FileEntry(path, partial(archive.open, member))


def read_submission_contents(entries: Iterable[FileEntry]) -> SubmissionContents:
    """Return the contents of `entries`, or only a message if they exceed a limit in total."""
    reader = _ContentsReader()
    try:
        reader.read_entries(entries, zip_depth=0)
    except SubmissionLimitError as error:
        return SubmissionContents(read_errors=[str(error)])
    contents = reader.contents
    if not contents.files:
        contents.read_errors += [
            f"{path} is a document, not code" for path in reader.document_paths
        ]
    return contents


@dataclass
class _ContentsReader:
    """Accumulates `contents`, and enforces the limits on the total number of files and bytes."""

    contents: SubmissionContents = field(default_factory=SubmissionContents)
    document_paths: list[PurePosixPath] = field(default_factory=list)
    file_count: int = 0
    byte_count: int = 0

    def read_entries(self, entries: Iterable[FileEntry], zip_depth: int) -> None:
        """Add `entries`, which are inside `zip_depth` nested zips, to `contents`."""
        for entry in entries:
            self.file_count += 1
            if self.file_count > limits.MAX_FILES:
                raise _create_file_count_error()
            if reason := self._read_entry(entry, zip_depth):
                self.contents.read_errors.append(f"{entry.path} {reason}")

    def _read_entry(self, entry: FileEntry, zip_depth: int) -> str | None:
        """Add `entry` to `contents` and return None, or return why it could not be read."""
        path = strip_added_suffix(entry.path)
        suffix = path.suffix.lower()
        if isinstance(entry.opener, str):
            return entry.opener
        if suffix in UNSUPPORTED_ARCHIVE_SUFFIXES:
            return "is in a format that the grader does not read"
        if suffix in DOCUMENT_SUFFIXES:
            self.document_paths.append(path)
        if suffix not in MAX_BYTES_BY_SUFFIX:
            self.contents.data_file_names.add(path.name)
            return None
        if suffix in ZIP_SUFFIXES and zip_depth == limits.MAX_ZIP_NESTING:
            return f"is inside {zip_depth} other zips"
        max_bytes = MAX_BYTES_BY_SUFFIX[suffix]
        try:
            with entry.opener() as file:
                if suffix == ".m":
                    data = self._read_bounded(file, limits.MAX_NOTEBOOK_BYTES)
                    data = data.partition(_LIVE_SCRIPT_APPENDIX)[0]
                else:
                    data = self._read_bounded(file, max_bytes)
            if len(data) > max_bytes:
                return f"is larger than {max_bytes // limits.MB} MB"
            if suffix in ZIP_SUFFIXES:
                self._read_zip(path, data, zip_depth)
            elif self.contents.files.setdefault(path, data) != data:
                self.contents.files[path.parent / f"copy {self.file_count}" / path.name] = data
        except ZIP_ERRORS as error:
            return f"cannot be read ({escape_unprintable(str(error))[:_MAX_ERROR_CHARACTERS]})"
        return None

    def _read_bounded(self, file: IO[bytes], max_bytes: int) -> bytes:
        """Return the content of `file`, truncated after the block that exceeds `max_bytes`.

        The bytes are counted as they are read, since the size in a zip header can be false.
        """
        buffer = io.BytesIO()
        while buffer.tell() <= max_bytes and (block := file.read(_READ_BLOCK_BYTES)):
            self.byte_count += buffer.write(block)
            if self.byte_count > limits.MAX_SUBMISSION_BYTES:
                max_megabytes = limits.MAX_SUBMISSION_BYTES // limits.MB
                raise SubmissionLimitError(f"the submission unpacks to over {max_megabytes} MB")
        return buffer.getvalue()

    def _read_zip(self, path: PurePosixPath, data: bytes, zip_depth: int) -> None:
        """Add the members of the zip `data`, or the document if `path` is a live script."""
        # zipfile builds an object for each directory record before the entries can be counted.
        if data.count(_ZIP_DIRECTORY_RECORD_SIGNATURE) > _MAX_ZIP_DIRECTORY_RECORDS:
            raise _create_file_count_error()
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = list_zip_entries(archive)
            if path.suffix.lower() == ".zip":
                prefixed = (entry.replace_path(*path.parts, *entry.path.parts) for entry in entries)
                self.read_entries(prefixed, zip_depth + 1)
            else:
                self._read_live_script(path, entries)

    def _read_live_script(self, path: PurePosixPath, entries: Iterable[FileEntry]) -> None:
        for entry in entries:
            if entry.path.match("matlab/document.xml") and callable(entry.opener):
                with entry.opener() as file:
                    document = self._read_bounded(file, MAX_BYTES_BY_SUFFIX[".mlx"])
                self.contents.files[path] = document
        if path not in self.contents.files:
            raise ValueError("it is not a live script")


def _create_file_count_error() -> SubmissionLimitError:
    return SubmissionLimitError(f"the submission has over {limits.MAX_FILES:,} files")
