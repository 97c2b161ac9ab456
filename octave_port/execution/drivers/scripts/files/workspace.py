"""Decide which file a path in the port denotes, and report the files that the port has written."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import Enum, auto
from pathlib import PurePath
from typing import IO, Any
from weakref import WeakSet

from ...protocol import LIMIT_ERROR_KIND
from ..locator import Locator
from ..messages import HaltError, Site
from .staging import StagedTree

# Of one case. Past the count it is an error, and past the bytes a file has only its name.
MAX_WRITTEN_FILES = 1_000
MAX_WRITTEN_BYTES = 100_000_000
_DEVICE_PREFIXES = ("/dev/", "/proc/", "/sys/", "\\\\.\\")


class Access(Enum):
    """What an operation does with a path."""

    INSPECT = auto()
    READ = auto()
    # Read, but never from the directory of the reference.
    READ_OWN = auto()
    LIST = auto()
    # Make it the base of relative names.
    ENTER = auto()
    MAKE_DIRECTORY = auto()
    # Remove or overwrite a file, which needs none of its content.
    REPLACE = auto()
    UPDATE = auto()
    MOVE = auto()
    REMOVE_DIRECTORY = auto()
    REMOVE_TREE = auto()


READ_ONLY_ACCESSES = frozenset({Access.INSPECT, Access.READ, Access.READ_OWN, Access.LIST})


class _ThreadState(threading.local):
    is_suspended = False


class Workspace:
    """Directs file operations to `tree`. Those in the directory `scratch` are left as they are."""

    def __init__(self, tree: StagedTree, scratch: str, locator: Locator) -> None:
        self.tree, self._locator = tree, locator
        self._exempt_prefixes = (*_DEVICE_PREFIXES, scratch + os.sep)
        self._thread_state, self._lock = _ThreadState(), threading.RLock()
        # The copies that a read of the original's absolute path must get: the written ones.
        self._redirected_paths: set[str] = set()
        self._write_sites: dict[str, Site | None] = {}
        self.open_files: WeakSet[IO[Any]] = WeakSet()

    @contextmanager
    def suspend(self) -> Iterator[None]:
        """Let the calling thread reach the originals."""
        with self._lock:
            self._thread_state.is_suspended = True
            try:
                yield
            finally:
                self._thread_state.is_suspended = False

    def prepare_path(self, name: str, access: Access) -> str:
        """Stage what `access` needs. Return `name`, or the path to use if it is an original's."""
        if self._thread_state.is_suspended or not name or "\0" in name:
            return name
        root = self.tree.root
        joined = name if os.path.isabs(name) else os.path.join(os.getcwd(), name)
        is_in_copy = (joined + os.sep).startswith(root + os.sep)
        path = self.tree.to_staged(joined[len(root) :] + os.sep if is_in_copy else joined)
        if not is_in_copy and not self._is_redirected(os.path.normpath(joined), path, access):
            return name
        if access is Access.LIST and self._locator.is_importing_library():
            access = Access.INSPECT  # the import system lists each directory on `sys.path`
        with self.suspend():
            self._stage_for_access(path, access)
            if access not in READ_ONLY_ACCESSES:
                self._redirected_paths |= {path, os.path.dirname(path)}
                self._write_sites[path] = self._locator.get_location()
            if is_in_copy and (os.pardir not in name or _is_same_path(joined, path)):
                return name
        return path

    def begin_case(self) -> None:
        """Undo the changes of the previous case, and return to the starting directory."""
        with self.suspend():
            self.tree.discard_changes()
            os.chdir(self.tree.start)
        self._write_sites.clear()

    def collect_files(self) -> list[tuple[str, Site | None, bytes | None]]:
        """Return the name, writing statement and content of each file that the case has written."""
        for file in list(self.open_files):
            with suppress(OSError, ValueError):
                file.flush()
        files, remaining_bytes = [], MAX_WRITTEN_BYTES
        with self.suspend():
            paths = self.tree.list_changed_files()
            if len(paths) > MAX_WRITTEN_FILES:
                message = f"it writes more than the limit of {MAX_WRITTEN_FILES:,} files"
                raise HaltError(LIMIT_ERROR_KIND, message)
            for path in paths:
                content = None
                with suppress(OSError), open(path, "rb") as reader:
                    if os.path.getsize(path) <= remaining_bytes:
                        content = reader.read()
                        remaining_bytes -= len(content)
                name = PurePath(os.path.relpath(path, self.tree.start)).as_posix()
                files.append((name, self._write_sites.get(path), content))
        return files

    def _is_redirected(self, original: str, path: str, access: Access) -> bool:
        """Return whether `access` to `original` has to go to its copy `path`."""
        if original.startswith(self._exempt_prefixes):
            return False
        if access in READ_ONLY_ACCESSES:
            return path in self._redirected_paths or self.tree.is_detached(path)
        # A library may write its own cache as it loads, as Matplotlib does for fonts.
        return not self._locator.is_importing_library()

    def _stage_for_access(self, path: str, access: Access) -> None:
        tree = self.tree
        if access is Access.MAKE_DIRECTORY:  # the reference's old output must not make it fail
            tree.stage_path(os.path.dirname(path) if path != tree.root else path)
        tree.stage_path(path, access not in (Access.READ_OWN, Access.MAKE_DIRECTORY))
        if access in (Access.READ, Access.READ_OWN, Access.UPDATE):
            tree.stage_content(path)
        elif access in (Access.LIST, Access.REMOVE_DIRECTORY):
            tree.stage_entries(path)
        elif access is Access.MOVE:
            tree.stage_tree(path)
        if access in (Access.MOVE, Access.REMOVE_TREE):
            tree.detached_directories.add(path)


def _is_same_path(name: str, path: str) -> bool:
    """Return whether `name`, which has `..`, reaches `path` through directories that exist."""
    return os.path.normpath(name) == path and os.path.lexists(name)
