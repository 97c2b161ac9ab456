"""Run a task in a forked process, within a deadline and a memory limit. Linux only.

The calling process must have no other children: all its descendants are killed after each task.
"""

import contextlib
import ctypes
import multiprocessing
import signal
import tempfile
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TypeVar

import psutil

_Result = TypeVar("_Result")
# Short, since a task can allocate hundreds of megabytes in a second.
_POLL_SECONDS = 0.02
# How long to wait for the exit code of a child that closed its pipe without a result.
_EXIT_TIMEOUT_SECONDS = 1
# From <linux/prctl.h>.
_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36


class MemoryLimitError(Exception):
    """The process tree exceeded its memory limit.

    `is_other_user` is whether processes of another user held over half of that memory.
    """

    def __init__(self, is_other_user: bool) -> None:
        super().__init__("the memory limit was exceeded")
        self.is_other_user = is_other_user


def run_supervised(task: Callable[[], _Result], deadline: float, memory_bytes: int) -> _Result:
    """Return the result of `task`. `deadline` is a value of `time.monotonic`.

    Raises TimeoutError, MemoryLimitError, or ChildProcessError if `task` raises or is killed.
    """
    # Orphans are reparented to this process, so they are still measured and killed.
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    with receiver, tempfile.TemporaryDirectory(prefix="octave-port-") as directory:
        Path(directory).chmod(0o711)
        child = context.Process(target=_run_child, args=(task, sender, directory))
        with sender:
            child.start()
        try:
            while not receiver.poll(_POLL_SECONDS):
                _validate_memory(memory_bytes)
                if time.monotonic() >= deadline:
                    raise TimeoutError
            try:
                result: _Result = receiver.recv()
            except (EOFError, OSError):
                child.join(_EXIT_TIMEOUT_SECONDS)
                raise ChildProcessError(f"its process exited with code {child.exitcode}") from None
            return result
        finally:
            child.kill()
            child.join()
            _kill_descendants()


def _run_child(task: Callable[[], object], sender: Connection, temporary_directory: str) -> None:
    """Run `task` in the forked process, and send its result through `sender`."""
    # If the supervisor is killed, unwind as on Ctrl-C, which ends the task's child processes.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM, 0, 0, 0)
    tempfile.tempdir = temporary_directory
    sender.send(task())


def _validate_memory(memory_bytes: int) -> None:
    """Raise `MemoryLimitError` if the resident sizes of the process tree exceed `memory_bytes`.

    The sum counts shared pages more than once, and so leaves a margin.
    """
    supervisor = psutil.Process()
    total_bytes = other_user_bytes = 0
    for process in [supervisor, *supervisor.children(recursive=True)]:
        with contextlib.suppress(psutil.Error):
            resident_bytes = process.memory_info().rss
            total_bytes += resident_bytes
            if process.uids().real != supervisor.uids().real:
                other_user_bytes += resident_bytes
    if total_bytes > memory_bytes:
        raise MemoryLimitError(is_other_user=other_user_bytes > total_bytes / 2)


def _kill_descendants() -> None:
    """Kill every descendant, repeating for those that were forked in the meantime."""
    while descendants := psutil.Process().children(recursive=True):
        for process in descendants:
            with contextlib.suppress(psutil.Error):
                process.kill()
        psutil.wait_procs(descendants, timeout=_POLL_SECONDS)
