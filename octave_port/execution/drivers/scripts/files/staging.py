"""A copy of the file system that is made one file at a time, as the port asks for each.

The copy of the file at the absolute path P is ROOT/P, so every relative name resolves as it does
among the originals.
"""

import errno
import os
import shutil
import stat
from contextlib import suppress
from typing import TypeAlias

# A file that is listed or tested, but not opened, is copied while this total allows, since C code
# may then open it unseen. Past it, the copy is a sparse placeholder until Python opens it.
MAX_EAGER_BYTES = 32_000_000
# Files and directories in the copy. Each takes about 0.1 ms.
MAX_STAGED_PATHS = 100_000

# Changes with any write, because a copy keeps the modification time of its original.
# It is None for a directory.
_Signature: TypeAlias = tuple[int, int, int] | None


def _get_signature(status: os.stat_result) -> _Signature:
    is_directory = stat.S_ISDIR(status.st_mode)
    return None if is_directory else (status.st_mtime_ns, status.st_size, status.st_ino)


class StagedTree:
    """The copy under `root`. `data_directory` supplies what the directory `start` lacks."""

    def __init__(
        self, root: str, directory: str, data_directory: str | None, max_file_bytes: int
    ) -> None:
        self.root, self._data_directory = root, data_directory
        self._drive, self._max_file_bytes = os.path.splitdrive(directory)[0], max_file_bytes
        self.start = self.to_staged(directory)
        # The state of each staged path before the current case could change it.
        self._signatures: dict[str, _Signature] = {}
        self._absent_paths: set[str] = set()
        # The original of each placeholder.
        self._placeholders: dict[str, str] = {}
        # Removed or renamed directories, under which no original appears again.
        self.detached_directories: set[str] = set()
        self._eager_bytes = 0
        os.makedirs(self.start, exist_ok=True)
        self.keep_changes()

    def to_staged(self, original: str) -> str:
        """Return the path of the copy of the absolute path `original`."""
        return os.path.normpath(self.root + os.path.splitdrive(os.path.normpath(original))[1])

    def is_detached(self, path: str) -> bool:
        """Return whether `path` is in one of `detached_directories`."""
        while self.detached_directories and len(path) > len(self.root):
            if (path := os.path.dirname(path)) in self.detached_directories:
                return True
        return False

    def stage_path(self, path: str, uses_data_directory: bool = True) -> None:
        """Create `path` and its parents if they have originals. A file may be a placeholder."""
        if path in self._signatures or path in self._absent_paths or path == self.root:
            return
        parent = os.path.dirname(path)
        self.stage_path(parent, uses_data_directory)
        if os.path.lexists(path) or not os.path.isdir(parent) or self.is_detached(path):
            return
        originals = self._list_originals(path)[: None if uses_data_directory else 1]
        if original := next(filter(os.path.exists, originals), None):
            self._create_copy(original, path)
        elif uses_data_directory:
            self._absent_paths.add(path)

    def stage_content(self, path: str) -> None:
        """Replace `path` with a full copy if it is still a placeholder."""
        if path in self._placeholders and self._is_unchanged(path):
            original = self._placeholders[path]
            if os.path.getsize(original) > self._max_file_bytes:
                message = f"File is past the limit of {self._max_file_bytes:,} bytes"
                raise OSError(errno.EFBIG, message, original)
            shutil.copyfile(original, path)
            self._record_copy(path, os.stat(original))
            del self._placeholders[path]

    def stage_entries(self, directory: str) -> None:
        """Create the entries of `directory`."""
        for original in filter(os.path.isdir, self._list_originals(directory)):
            for name in os.listdir(original):
                self.stage_path(os.path.join(directory, name))

    def stage_tree(self, path: str) -> None:
        """Copy all that is at or under `path`."""
        self.stage_content(path)
        if os.path.isdir(path) and not os.path.islink(path):
            self.stage_entries(path)
            for name in os.listdir(path):
                self.stage_tree(os.path.join(path, name))

    def list_changed_files(self) -> list[str]:
        """Return the regular files that the current case has created or changed."""
        return sorted(
            path
            for path, signature in self._scan_signatures().items()
            if signature != self._signatures.get(path) and stat.S_ISREG(os.lstat(path).st_mode)
        )

    def keep_changes(self) -> None:
        """Make the current state the one that `discard_changes` returns to."""
        self._signatures |= self._scan_signatures()

    def discard_changes(self) -> None:
        """Remove what the current case has changed, so that its original is staged again."""
        signatures = self._scan_signatures()
        for path, signature in reversed(signatures.items()):
            if path not in self._signatures or signature != self._signatures[path]:
                with suppress(OSError):
                    (os.remove if signature else os.rmdir)(path)
        self._signatures = dict(self._signatures.items() & signatures.items())
        for path in self._placeholders.keys() - self._signatures.keys():
            del self._placeholders[path]
        self.detached_directories.clear()
        os.makedirs(self.start, exist_ok=True)

    def _list_originals(self, path: str) -> list[str]:
        originals = [self._drive + (path[len(self.root) :] or os.sep)]
        if self._data_directory:
            relative_path = os.path.relpath(path, self.start)
            originals.append(os.path.normpath(os.path.join(self._data_directory, relative_path)))
        return originals

    def _create_copy(self, original: str, path: str) -> None:
        if len(self._signatures) >= MAX_STAGED_PATHS:
            message = f"The port uses more than the limit of {MAX_STAGED_PATHS:,} files"
            raise OSError(errno.EMFILE, message, original)
        status = os.stat(original)
        if stat.S_ISDIR(status.st_mode):
            os.mkdir(path)
            self._signatures[path] = None
        elif stat.S_ISREG(status.st_mode):
            with open(path, "wb") as placeholder:
                placeholder.truncate(min(status.st_size, self._max_file_bytes))
            self._record_copy(path, status)
            self._placeholders[path] = original
            if self._eager_bytes + status.st_size <= MAX_EAGER_BYTES:
                self._eager_bytes += status.st_size
                with suppress(PermissionError):  # only opening an unreadable file is an error
                    self.stage_content(path)

    def _record_copy(self, path: str, original_status: os.stat_result) -> None:
        os.chmod(path, stat.S_IMODE(original_status.st_mode) | stat.S_IRUSR | stat.S_IWUSR)
        os.utime(path, ns=(original_status.st_atime_ns, original_status.st_mtime_ns))
        self._signatures[path] = _get_signature(os.lstat(path))

    def _is_unchanged(self, path: str) -> bool:
        return os.path.lexists(path) and _get_signature(os.lstat(path)) == self._signatures[path]

    def _scan_signatures(self) -> dict[str, _Signature]:
        """Return the signature of each path in the copy. A directory precedes its entries."""
        signatures: dict[str, _Signature] = {}
        directories = [self.root]
        for directory in directories:
            with suppress(OSError), os.scandir(directory) as entries:
                for entry in entries:
                    signatures[entry.path] = _get_signature(entry.stat(follow_symlinks=False))
                    if entry.is_dir(follow_symlinks=False):
                        directories.append(entry.path)
        return signatures
