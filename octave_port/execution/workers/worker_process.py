"""One process of a worker together with its scratch directory, which share a lifetime."""

import contextlib
import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Mapping
from pathlib import Path

from octave_port.execution.drivers.protocol import JOB_NUMBER_BYTES
from octave_port.execution.workers.processes import ChildProcess, terminate_process_tree

# Enough of a start-up log for the last error in it.
_LOG_TAIL_CHARACTERS = 1000


class WorkerProcess:
    """Calls `start_process` with a new scratch directory, as `drivers/protocol.py` describes."""

    def __init__(self, start_process: Callable[[Path], ChildProcess]) -> None:
        self._scratch = Path(tempfile.mkdtemp(prefix="octave-port-"))
        cleanup = contextlib.ExitStack()
        self.close = weakref.finalize(self, _close_unless_forked, os.getpid(), cleanup)
        cleanup.callback(shutil.rmtree, self._scratch, ignore_errors=True)
        for name in ("jobs", "work"):
            (self._scratch / name).mkdir()
        # These stay open, so that a file with which the child replaces one is never read.
        self._progress, self.reply = (
            cleanup.enter_context((self._scratch / name).open("w+b", buffering=0))
            for name in ("progress", "reply")
        )
        self.child = start_process(self._scratch)
        cleanup.callback(terminate_process_tree, self.child)

    def get_job_directory(self, job_number: int) -> Path:
        return self._scratch / "jobs" / str(job_number)

    def write_job(self, job_number: int, files: Mapping[str, bytes]) -> None:
        """Write `files`, by relative path, to the job's directory, and reset the progress."""
        for name, content in files.items():
            path = self.get_job_directory(job_number) / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        self._progress.truncate(0)

    def send_job_number(self, job_number: int) -> None:
        """Make the driver start a job that has been written."""
        assert self.child.stdin
        with contextlib.suppress(OSError):  # a dead process is detected when the job is awaited
            self.child.stdin.write(job_number.to_bytes(JOB_NUMBER_BYTES, "little"))

    def read_progress(self) -> tuple[int, bool]:
        """Return the number of progress ticks of the current job, and whether it is done."""
        tick_count = self._progress.seek(0, os.SEEK_END)
        self._progress.seek(max(tick_count - 1, 0))
        return tick_count, self._progress.read(1) == b"!"

    def read_log_tail(self) -> str:
        """Return the end of what the process has printed."""
        return (self._scratch / "log").read_text(errors="replace")[-_LOG_TAIL_CHARACTERS:].strip()


def _close_unless_forked(owner_pid: int, cleanup: contextlib.ExitStack) -> None:
    if os.getpid() == owner_pid:
        cleanup.close()
