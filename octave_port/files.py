"""Atomic file replacement, and a lock on an output directory."""

import errno
import itertools
import os
import secrets
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

LOCK_FILE_NAME = ".octave-port.lock"
_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def validate_writable(path: Path) -> None:
    """Raise `OSError` unless `path` is a writable regular file or can be created.

    A file with no write bit is rejected for root too.
    """
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        pass
    else:
        if stat.S_ISDIR(mode):
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
        if not stat.S_ISREG(mode):
            raise OSError(errno.EINVAL, "Not a regular file, so it is not replaced", str(path))
        if not (mode & _WRITE_BITS and os.access(path, os.W_OK)):
            raise OSError(errno.EACCES, "Read-only file, so it is not replaced", str(path))
    directory = next(parent for parent in path.resolve().parents if parent.exists())
    if not os.access(directory, os.W_OK | os.X_OK):
        raise OSError(errno.EACCES, f"Directory {directory} is not writable", str(path))


def write_atomic(path: Path, content: str | bytes, *, permissions_from: Path | None = None) -> None:
    """Replace the file at `path` in one step; after any failure it has its previous content.

    A symbolic link is followed. The file keeps its permissions, or gets those of the file
    `permissions_from`. Every failure is an `OSError` that names `path`.
    """
    validate_writable(path)
    target = path.resolve()
    if permissions_from is None and target.exists():
        permissions_from = target
    temporary_path = target.with_name(f".{secrets.token_hex(8)}.tmp")
    initial_mode = 0o600 if permissions_from else 0o666
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with open(
            temporary_path, "xb", opener=lambda name, flags: os.open(name, flags, initial_mode)
        ) as file:
            if permissions_from:
                _copy_permissions(permissions_from, temporary_path)
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())  # some file systems report a full disk only here
        temporary_path.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            temporary_path.unlink()


def write_numbered(path: Path, content: bytes, *, permissions_from: Path | None = None) -> Path:
    """Write `content` to the first unused of NAME, NAME-2, NAME-3 ..., and return that path.

    An earlier path that already contains `content` is returned instead.
    """
    candidate = path
    for number in itertools.count(2):
        if not os.path.lexists(candidate):
            write_atomic(candidate, content, permissions_from=permissions_from)
            break
        if candidate.is_file() and candidate.read_bytes() == content:
            break
        candidate = path.with_stem(f"{path.stem}-{number}")
    return candidate


def _copy_permissions(source: Path, destination: Path) -> None:
    """Copy the owner, group, mode and ACL, as far as this user and file system allow."""
    status = source.stat()
    if sys.platform != "win32":
        for user_id, group_id in [(-1, status.st_gid), (status.st_uid, -1)]:
            with suppress(OSError):
                os.chown(destination, user_id, group_id)
    if sys.platform == "linux":
        with suppress(OSError):  # inherited from the directory's default ACL
            os.removexattr(destination, "system.posix_acl_access")
    with suppress(PermissionError):  # FAT and some network mounts have fixed modes
        if destination.stat().st_gid == status.st_gid:
            shutil.copystat(source, destination)
            os.utime(destination)
        else:
            # The group differs, so it and other users get only the access that both had.
            shared_bits = (status.st_mode >> 3) & status.st_mode & stat.S_IRWXO
            destination.chmod(status.st_mode & stat.S_IRWXU | shared_bits << 3 | shared_bits)


@contextmanager
def lock_directory(directory: Path) -> Iterator[None]:
    """Create `directory` and hold an exclusive lock on it, waiting for any other holder.

    The kernel releases the lock when the process ends. It is not reentrant. The empty file
    `LOCK_FILE_NAME` remains in the directory.
    """
    from filelock import FileLock, Timeout

    directory.mkdir(parents=True, exist_ok=True)
    lock = FileLock(directory / LOCK_FILE_NAME)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print(f"octave-port: waiting for another run that writes to {directory}", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
