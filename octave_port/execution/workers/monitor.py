"""Watch a running job: report its progress, and stop it past its time or memory limit."""

import contextlib
import threading
import time
import weakref

import psutil

from octave_port.errors import UncheckedError
from octave_port.execution.limits import MAX_REPLY_BYTES
from octave_port.execution.workers.processes import ChildProcess
from octave_port.execution.workers.steps import Step

# A driver holds up to four copies of a batch's outputs while it writes the reply.
MAX_MEMORY_GROWTH_BYTES = 4 * MAX_REPLY_BYTES
# A measurement lists every process of the machine, so short jobs are not measured.
MEMORY_POLL_SECONDS = 0.1

# Each worker process's memory at its first job. A fork starts with all of its parent's memory.
_baseline_bytes: weakref.WeakKeyDictionary[ChildProcess, int] = weakref.WeakKeyDictionary()


class _ThreadState(threading.local):
    def __init__(self) -> None:
        # A port's job runs, and allocates, while the thread waits for the reference's job.
        self.running_monitors: weakref.WeakSet[JobMonitor] = weakref.WeakSet()


_thread_state = _ThreadState()


class JobMonitor:
    """Charges one job, which runs in the process `child`, to `step`."""

    def __init__(self, step: Step, child: ChildProcess) -> None:
        self._step, self._child = step, child
        self._call_count, self._seconds = 0, 0.0
        self._memory_poll_time = time.monotonic()
        if child not in _baseline_bytes:
            _baseline_bytes[child] = _measure_resident_bytes(child.pid, recursive=False)
        _thread_state.running_monitors.add(self)

    def update_totals(self, call_count: int, seconds: float, is_done: bool) -> None:
        """Record the job's totals so far. Raise `UncheckedError` if the thread has to stop."""
        self._step.call_count += call_count - self._call_count
        self._step.seconds += seconds - self._seconds
        self._call_count, self._seconds = call_count, seconds
        self._step.activate()
        self._step.validate_duration()
        if is_done:
            _thread_state.running_monitors.discard(self)
        elif time.monotonic() - self._memory_poll_time > MEMORY_POLL_SECONDS:
            for monitor in _thread_state.running_monitors:
                monitor.validate_memory()
            self._memory_poll_time = time.monotonic()

    def validate_memory(self) -> None:
        """Raise `UncheckedError` if the process has grown past its memory limit."""
        if self._child.poll() is not None:
            return
        resident_bytes = _measure_resident_bytes(self._child.pid, recursive=True)
        limit_bytes = min(MAX_MEMORY_GROWTH_BYTES, psutil.virtual_memory().total // 2)
        if resident_bytes - _baseline_bytes[self._child] > limit_bytes:
            raise UncheckedError(
                f"{self._step.label} exceeded the limit of {limit_bytes:,} bytes of memory "
                f"({self._step.name}). Narrow the inputs that set its array sizes, "
                "or lower --cases."
            )


def _measure_resident_bytes(pid: int, *, recursive: bool) -> int:
    """Return the resident memory of process `pid`, with its descendants if `recursive`."""
    total_bytes = 0
    with contextlib.suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in [root, *(root.children(recursive=True) if recursive else [])]:
            with contextlib.suppress(psutil.Error):
                total_bytes += process.memory_info().rss
    return total_bytes
