"""Start a worker's process, and terminate it with all of its descendants."""

import contextlib
import os
import signal
import subprocess
import time
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO

import psutil

from octave_port.execution.drivers.protocol import SCRATCH_VARIABLE
from octave_port.execution.workers.watchdog import start_watchdog

# SIGKILL takes effect at once, except in a process that is blocked in the kernel.
_EXIT_TIMEOUT_SECONDS = 5
_EXIT_POLL_SECONDS = 0.001


class ChildProcess(ABC):
    """A worker's process. It leads a new session, so that Ctrl-C reaches only the parent."""

    def __init__(self, pid: int, stdin: IO[bytes] | None, scratch: Path) -> None:
        self.pid, self.stdin = pid, stdin
        self.watchdog = start_watchdog(pid, scratch) if os.name == "posix" else None
        # Set by `terminate_process_tree`: whether it was sleeping, and not computing.
        self.was_blocked = False

    @abstractmethod
    def poll(self) -> int | None:
        """Return the exit status, or None while it runs."""


class _Subprocess(ChildProcess):
    def __init__(self, process: "subprocess.Popen[bytes]", scratch: Path) -> None:
        super().__init__(process.pid, process.stdin, scratch)
        self._process = process

    def poll(self) -> int | None:
        return self._process.poll()


def spawn_process(
    command: Sequence[str], scratch: Path, environment: Mapping[str, str], cwd: Path | None = None
) -> ChildProcess:
    """Start `command` with its output in the `log` file of `scratch`, and return its process."""
    with (scratch / "log").open("wb") as log:
        process = subprocess.Popen(
            command,
            env={**environment, SCRATCH_VARIABLE: str(scratch)},
            cwd=cwd,
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            bufsize=0,
            start_new_session=True,
        )
    return _Subprocess(process, scratch)


class ForkedProcess(ChildProcess):
    """A copy of this process that runs `serve_jobs`, for a function that exists only in memory."""

    def __init__(self, serve_jobs: Callable[[], None], scratch: Path) -> None:
        read_descriptor, write_descriptor = os.pipe()
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            pid = os.fork()
        if pid == 0:
            try:
                os.setsid()
                os.close(write_descriptor)
                os.dup2(read_descriptor, 0)
                os.environ[SCRATCH_VARIABLE] = str(scratch)
                serve_jobs()
            finally:
                os._exit(1)
        os.close(read_descriptor)
        super().__init__(pid, os.fdopen(write_descriptor, "wb", buffering=0), scratch)
        self._exit_status: int | None = None

    def poll(self) -> int | None:
        if self._exit_status is None:
            pid, wait_status = os.waitpid(self.pid, os.WNOHANG)
            self._exit_status = os.waitstatus_to_exitcode(wait_status) if pid else None
        return self._exit_status


def terminate_process_tree(child: ChildProcess) -> None:
    """Kill `child`, its descendants and its watchdog, and wait until they have exited."""
    processes = []
    if child.poll() is None:
        with contextlib.suppress(psutil.Error):
            root = psutil.Process(child.pid)
            processes.append(root)
            child.was_blocked = root.status() == psutil.STATUS_SLEEPING
            root.suspend()  # or it could start another process while they are listed
            processes += root.children(recursive=True)
    if os.name == "posix":
        # Their process groups hold what was started in the background and then orphaned.
        for pid in {child.pid, *(process.pid for process in processes)}:
            with contextlib.suppress(OSError):
                os.killpg(pid, signal.SIGKILL)
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()
    deadline = time.monotonic() + _EXIT_TIMEOUT_SECONDS
    while (child.poll() is None or any(map(_is_alive, processes))) and time.monotonic() < deadline:
        time.sleep(_EXIT_POLL_SECONDS)
    if child.stdin:
        child.stdin.close()
    if child.watchdog:
        with child.watchdog:
            child.watchdog.kill()


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
