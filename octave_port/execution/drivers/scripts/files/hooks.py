"""Route the file operations of this process through a `Workspace`.

Wrappers replace a path with that of its copy. An audit hook sees the calls that bypass them; it
cannot change a path, so it stages the file, and rejects a write to an original.
"""

import builtins
import errno
import functools
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from .workspace import READ_ONLY_ACCESSES, Access, Workspace

# The path parameters of each function of `os`, in order. Its audit event has them first too.
_ACCESSES_BY_FUNCTION: dict[str, dict[str, Access]] = {
    **{name: {"path": Access.INSPECT} for name in ("stat", "lstat", "access")},
    **{name: {"path": Access.LIST} for name in ("listdir", "scandir")},
    **{name: {"path": Access.REPLACE} for name in ("remove", "unlink")},
    **{
        name: {"path": Access.UPDATE}
        for name in ("truncate", "chmod", "chown", "utime", "setxattr", "removexattr", "mkfifo")
    },
    **{name: {"src": Access.MOVE, "dst": Access.MOVE} for name in ("rename", "replace")},
    **{name: {"src": Access.UPDATE, "dst": Access.REPLACE} for name in ("link", "symlink")},
    "chdir": {"path": Access.ENTER},
    "mkdir": {"path": Access.MAKE_DIRECTORY},
    "rmdir": {"path": Access.REMOVE_DIRECTORY},
}
_ACCESSES_BY_EVENT = {f"os.{name}": value for name, value in _ACCESSES_BY_FUNCTION.items()}
_PROCESS_EVENTS = ("subprocess.Popen", "os.system", "os.posix_spawn", "os.spawn")
_AUDITED_EVENTS = frozenset({"open", "sqlite3.connect", *_ACCESSES_BY_EVENT, *_PROCESS_EVENTS})
_UPDATE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_APPEND
_PATH_TYPES = (str, bytes, os.PathLike)


def _get_open_access(flags: int) -> Access:
    if flags & os.O_TRUNC:
        return Access.REPLACE
    return Access.UPDATE if flags & _UPDATE_FLAGS else Access.READ


class FileHooks:
    """`on_process_start` is called before the port starts a subprocess."""

    def __init__(self, workspace: Workspace, on_process_start: Callable[[], None]) -> None:
        self._workspace, self._on_process_start = workspace, on_process_start

    def install(self) -> dict[Any, Any]:
        """Add the audit hook, for good. Return the wrapper that is to replace each function."""
        wrappers = {
            getattr(os, name): self._wrap_function(getattr(os, name), accesses)
            for name, accesses in _ACCESSES_BY_FUNCTION.items()
            if hasattr(os, name)
        }
        wrappers[shutil.rmtree] = self._wrap_function(shutil.rmtree, {"path": Access.REMOVE_TREE})
        wrappers[os.open] = self._wrap_os_open(os.open)
        wrappers[builtins.open] = self._wrap_open(builtins.open)
        for functions in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            functions.update([wrappers[function] for function in functions & wrappers.keys()])
        # `np.savetxt` and `np.loadtxt` find `open` in this table.
        np.lib._datasource._file_openers._file_openers[None] = wrappers[builtins.open]  # type: ignore[attr-defined]

        def audit_event(event: str, arguments: tuple[Any, ...]) -> None:
            if event in _AUDITED_EVENTS:
                self._audit_event(event, arguments)

        sys.addaudithook(audit_event)
        return wrappers

    def _redirect_path(self, path: Any, access: Access, has_base: bool = False) -> Any:
        """Return the argument to pass for `path`. With `has_base`, a descriptor is its base."""
        if not isinstance(path, _PATH_TYPES):
            return path
        name = os.fsdecode(path)
        if has_base and not os.path.isabs(name):
            return path  # the descriptor of a directory is always that of a copy
        redirected = self._workspace.prepare_path(name, access)
        if redirected == name:
            return path
        return os.fsencode(redirected) if isinstance(path, bytes) else redirected

    def _wrap_function(self, function: Any, accesses: dict[str, Access]) -> Any:
        @functools.wraps(function)
        def call_redirected(*arguments: Any, **options: Any) -> Any:
            positionals = list(arguments)
            for index, (name, access) in enumerate(accesses.items()):
                has_base = options.get(f"{name}_dir_fd", options.get("dir_fd")) is not None
                if index < len(positionals):
                    positionals[index] = self._redirect_path(positionals[index], access, has_base)
                elif name in options:
                    options[name] = self._redirect_path(options[name], access, has_base)
            return function(*positionals, **options)

        return call_redirected

    def _wrap_open(self, function: Any) -> Any:
        @functools.wraps(function)
        def open_file(file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
            access = Access.REPLACE if "w" in mode else Access.READ
            if access is Access.READ and {*mode} & {*"ax+"}:
                access = Access.UPDATE
            stream = function(self._redirect_path(file, access), mode, *arguments, **options)
            if access is not Access.READ:
                self._workspace.open_files.add(stream)
            return stream

        return open_file

    def _wrap_os_open(self, function: Any) -> Any:
        @functools.wraps(function)
        def open_descriptor(path: Any, flags: int, *arguments: Any, **options: Any) -> Any:
            has_base = options.get("dir_fd") is not None
            path = self._redirect_path(path, _get_open_access(flags), has_base)
            if not has_base and os.path.isdir(path):
                path = self._redirect_path(self._redirect_path(path, Access.ENTER), Access.LIST)
            return function(path, flags, *arguments, **options)

        return open_descriptor

    def _audit_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _PROCESS_EVENTS:
            self._on_process_start()
            self._workspace.prepare_path(os.curdir, Access.LIST)
        elif event == "open":
            self._validate_path(arguments[0], _get_open_access(arguments[2]))
        elif event == "sqlite3.connect":
            self._validate_path(arguments[0], Access.UPDATE)
        elif event in ("os.listdir", "os.scandir"):
            with suppress(PermissionError):
                self._validate_path(arguments[0] or os.curdir, Access.LIST)
        else:
            for path, access in zip(arguments, _ACCESSES_BY_EVENT[event].values(), strict=False):
                self._validate_path(path, access, has_base=True)

    def _validate_path(self, path: Any, access: Access, has_base: bool = False) -> None:
        """Stage `path`. Raise PermissionError if `access` would change an original."""
        is_redirected = self._redirect_path(path, access, has_base) is not path
        if is_redirected and access not in READ_ONLY_ACCESSES:
            message = "This call cannot be redirected to the temporary copy; use a relative path"
            raise PermissionError(errno.EACCES, message, os.fsdecode(path))
