"""Create workers whose processes run inside a sandbox."""

import contextlib
import hashlib
import os
import sys
import tempfile
import threading
import weakref
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Literal, TypeAlias

import numpy

from octave_port.execution.drivers import python_driver
from octave_port.execution.installation import OctaveInstallation, find_octave
from octave_port.execution.octave_runner import build_octave_command
from octave_port.execution.sandbox import limits
from octave_port.execution.sandbox.backends import Sandbox
from octave_port.execution.sandbox.reduced_load_path import build_reduced_path_options
from octave_port.execution.workers.processes import ChildProcess, spawn_process
from octave_port.execution.workers.worker import Worker
from octave_port.execution.workers.worker_code import build_python_command, copy_worker_code
from octave_port.resources import PACKAGE_DIRECTORY

Interpreter: TypeAlias = Literal["python", "octave", "slim octave"]


class _SandboxedWorker(Worker):
    """A worker that exits the sandbox's context whenever its process ends."""

    def __init__(self, factory: "WorkerFactory", interpreter: Interpreter) -> None:
        self._sandbox_context = contextlib.ExitStack()
        start_process = partial(factory.start_process, interpreter, self._sandbox_context)
        super().__init__(start_process, limits.MAX_SANDBOX_REPLY_BYTES)

    def close(self) -> None:
        with self._sandbox_context:
            super().close()


class WorkerFactory:
    """Creates workers that share one sandbox configuration, and the worker code at `code_root`."""

    def __init__(self, sandbox: Sandbox, code_root: Path = PACKAGE_DIRECTORY) -> None:
        self._sandbox, self._code_root = sandbox, code_root
        self._workers: weakref.WeakSet[Worker] = weakref.WeakSet()
        self._lock = threading.Lock()
        self._is_interrupted = False

    @property
    def fingerprint(self) -> str:
        """Return text that changes with the sandbox, the interpreters or any package file."""
        versions = find_octave().version, sys.version, numpy.__version__
        return ascii(
            (type(self._sandbox).__name__, versions, compute_directory_digest(PACKAGE_DIRECTORY))
        )

    def create_worker(self, interpreter: Interpreter) -> Worker:
        """Return a new worker for `interpreter`. Raise KeyboardInterrupt after `interrupt`."""
        with self._lock:
            if self._is_interrupted:
                raise KeyboardInterrupt
            worker = _SandboxedWorker(self, interpreter)
            self._workers.add(worker)
        return worker

    def interrupt(self) -> None:
        """Interrupt every worker, and create no more. Any thread may call this."""
        with self._lock:
            self._is_interrupted = True
            for worker in self._workers:
                worker.interrupt()

    def start_process(
        self, interpreter: Interpreter, sandbox_context: contextlib.ExitStack, scratch: Path
    ) -> ChildProcess:
        """Return a new process of `interpreter`. Closing `sandbox_context` cleans up after it."""
        environment = self._sandbox.build_environment(scratch)
        if interpreter == "python":
            command = build_python_command(python_driver, self._code_root)
        else:
            # By its real path: a link to it may be in a directory that the sandbox hides.
            octave = OctaveInstallation(find_octave().executable.resolve())
            command = build_octave_command(octave, self._code_root)
            if interpreter == "slim octave":
                command += build_reduced_path_options(find_octave())
            environment |= octave.environment
        command = sandbox_context.enter_context(
            self._sandbox.wrap_command(command, scratch, self._code_root)
        )
        return spawn_process(command, scratch, environment, scratch / "work")


def compute_directory_digest(directory: Path) -> str:
    """Return a SHA-256 of the name and content of each file under `directory`, except bytecode.

    No type of file is left out: a grade depends on course data and templates as well as on code.
    """
    digest = hashlib.sha256()
    for path in sorted(directory.rglob("*")):
        relative_path = path.relative_to(directory)
        if "__pycache__" not in relative_path.parts and path.is_file():
            digest.update(hashlib.sha256(bytes(relative_path)).digest())
            digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


@contextlib.contextmanager
def open_worker_factory(sandbox: Sandbox) -> Iterator[WorkerFactory]:
    """Yield a factory with a copy of the worker code, since the package contains the solutions."""
    with tempfile.TemporaryDirectory(prefix="octave-port-") as name:
        code_root = Path(name, "code")
        copy_worker_code(code_root)
        for path in [code_root.parent, *code_root.parent.rglob("*")]:
            path.chmod(0o755)
        # The code may run as another user, who has to be able to read its jobs.
        umask = os.umask(0o022)
        try:
            yield WorkerFactory(sandbox, code_root)
        finally:
            os.umask(umask)
