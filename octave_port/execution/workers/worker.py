"""A long-lived child process that runs jobs, under timeouts that the parent enforces."""

import math
import secrets
import shutil
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from octave_port.errors import OctavePortError
from octave_port.execution.calls import Outcome
from octave_port.execution.limits import MAX_REPLY_BYTES
from octave_port.execution.workers.monitor import JobMonitor
from octave_port.execution.workers.processes import ChildProcess
from octave_port.execution.workers.replies import BadReplyError, LoadError, read_reply
from octave_port.execution.workers.requests import Request
from octave_port.execution.workers.steps import Step
from octave_port.execution.workers.worker_process import WorkerProcess

# An interpreter starts in about a second, but can take many on a loaded machine.
START_TIMEOUT_SECONDS = 60.0
# Added to the timeout of a call while the code loads, which may import large libraries.
EXTRA_LOAD_SECONDS = 10.0
# Added to the timeout of the last call, after which the driver encodes the reply.
_REPLY_SECONDS_PER_CASE = 0.001
# Added instead, for trusted code, to encode containers up to FULL_LIMITS.
_CONTAINER_REPLY_SECONDS = 120.0
# The poll interval grows with the duration of a job, so that it delays the result by about 1%.
_MIN_POLL_SECONDS, _MAX_POLL_SECONDS, _POLL_FRACTION = 0.0003, 0.02, 0.01
# The tick count of a job while its code loads, and during its first call.
_LOADING_TICKS, _FIRST_CALL_TICKS = 1, 2
_MAX_JOB_NUMBER = 2**31
_SKIPPED = Outcome("skipped")


class WorkerError(OctavePortError):
    """The worker process did not start, for a reason other than the code under test."""


@dataclass(frozen=True)
class Timeouts:
    """The seconds allowed for each call of a job, and for all of them together."""

    per_call: float
    per_batch: float = math.inf


@dataclass
class Job:
    """A submitted `request`. `label` names its function in messages."""

    number: int
    request: Request
    timeouts: Timeouts
    label: str
    monitor: JobMonitor | None
    result: list[Outcome] | LoadError | None = None


class Worker:
    """Runs one job at a time. After a timeout or a crash, the next job gets a new process.

    `start_process` receives a new scratch directory, as `drivers/protocol.py` describes.
    """

    def __init__(
        self, start_process: Callable[[Path], ChildProcess], max_reply_bytes: int = MAX_REPLY_BYTES
    ) -> None:
        self._start_process, self._max_reply_bytes = start_process, max_reply_bytes
        self._process: WorkerProcess | None = None
        self._running_job: Job | None = None
        self._is_interrupted = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def warm_up(self) -> WorkerProcess:
        """Return the process, started if necessary. It initialises while the caller continues."""
        if self._process and self._process.child.poll() is not None:
            self.close()
        self._process = self._process or WorkerProcess(self._start_process)
        return self._process

    def close(self) -> None:
        """Terminate the process, if there is one. A later job starts another."""
        process, self._process, self._running_job = self._process, None, None
        if process:
            process.close()

    def interrupt(self) -> None:
        """Raise KeyboardInterrupt in the thread that waits for a job. Any thread may call this."""
        self._is_interrupted = True

    def submit_job(
        self,
        build_files: Callable[[int], Mapping[str, bytes]],
        request: Request,
        timeouts: Timeouts,
        label: str,
        step: Step | None = None,
    ) -> Job:
        """Start and return a job. `build_files` maps its number to the files of its directory.

        With `step`, the job reports its progress and is subject to that step's limits.
        """
        if self._running_job:
            self._finish_job(self._running_job)
        process = self.warm_up()
        monitor = JobMonitor(step, process.child) if step else None
        job = Job(secrets.randbelow(_MAX_JOB_NUMBER), request, timeouts, label, monitor)
        process.write_job(job.number, {**build_files(job.number), "request": request.encode()})
        self._running_job = job
        process.send_job_number(job.number)
        return job

    def collect_outcomes(self, job: Job) -> list[Outcome]:
        """Wait for `job`, and return an outcome for each of its cases. Raise its LoadError."""
        if job is self._running_job:
            self._finish_job(job)
        if isinstance(job.result, LoadError):
            raise job.result
        assert job.result is not None
        return job.result

    def cancel_job(self, job: Job) -> None:
        """Terminate the process if `job` has not been collected."""
        if job is self._running_job:
            self.close()

    def _finish_job(self, job: Job) -> None:
        """Wait for the running `job`, set its result, and remove its directory."""
        assert self._process
        directory = self._process.get_job_directory(job.number)
        try:
            job.result = self._wait_for_reply(job, self._process)
        except LoadError as error:
            message = error.message.replace(f"{directory}/private/", "")
            job.result = LoadError(error.kind, message.replace(f"{directory}/", ""), job.label)
        except BaseException:
            self.close()
            raise
        self._running_job = None
        shutil.rmtree(directory, ignore_errors=True)

    def _wait_for_reply(self, job: Job, process: WorkerProcess) -> list[Outcome]:
        """Poll `process` until `job` is done, crashes or times out, and return its outcomes."""
        start_time = last_tick_time = first_call_time = job_taken_time = time.monotonic()
        case_count, tick_count = len(job.request.cases), 0
        while True:
            if self._is_interrupted:
                raise KeyboardInterrupt
            exit_status, now = process.child.poll(), time.monotonic()
            reported_ticks, is_done = process.read_progress()
            is_replying = reported_ticks > _LOADING_TICKS + case_count
            reported_ticks = min(reported_ticks, _LOADING_TICKS + case_count)
            if not reported_ticks:
                job_taken_time = now  # the start of the process is not charged to the step
            if job.monitor:
                call_count = max(reported_ticks - _LOADING_TICKS, 0)
                job.monitor.update_totals(call_count, now - job_taken_time, is_done)
            if is_done:
                return self._read_outcomes(job, process)
            if reported_ticks > tick_count:
                if tick_count < _FIRST_CALL_TICKS:
                    first_call_time = now
                tick_count, last_tick_time = reported_ticks, now
            is_start_overdue = now - start_time > START_TIMEOUT_SECONDS
            if not tick_count and (exit_status is not None or is_start_overdue):
                log = process.read_log_tail()
                raise WorkerError(f"the process that runs the code did not start. {log}")
            if exit_status is not None:
                return self._abort_job(job, tick_count, _build_crash_outcome(exit_status))
            if timeout := _check_timeouts(
                job, tick_count, is_replying, now - last_tick_time, now - first_call_time
            ):
                return self._abort_job(job, tick_count, timeout)
            poll_seconds = _MIN_POLL_SECONDS + (now - start_time) * _POLL_FRACTION
            time.sleep(min(poll_seconds, _MAX_POLL_SECONDS))

    def _read_outcomes(self, job: Job, process: WorkerProcess) -> list[Outcome]:
        """Return the outcomes in the reply. An invalid reply is a crash of the first call."""
        try:
            return read_reply(process.reply, job.number, job.request, self._max_reply_bytes)
        except BadReplyError as error:
            crash = Outcome("crashed", error_kind=error.kind, message=str(error))
            return self._abort_job(job, _FIRST_CALL_TICKS, crash)

    def _abort_job(self, job: Job, tick_count: int, outcome: Outcome) -> list[Outcome]:
        """Terminate the process. Return `outcome` for the call at `tick_count`; skip the others."""
        self.close()
        if tick_count == _LOADING_TICKS:
            raise LoadError(outcome.status, f"it {outcome.message} while loading")
        outcomes = [_SKIPPED] * len(job.request.cases)
        outcomes[tick_count - _FIRST_CALL_TICKS] = outcome
        return outcomes


def _build_crash_outcome(exit_status: int) -> Outcome:
    message = f"was killed by signal {-exit_status}" if exit_status < 0 else "exited or crashed"
    return Outcome("crashed", message=message)


def _check_timeouts(
    job: Job, tick_count: int, is_replying: bool, call_seconds: float, batch_seconds: float
) -> Outcome | None:
    """Return a timeout outcome if the current call or the batch has run too long, else None."""
    timeouts, case_count = job.timeouts, len(job.request.cases)
    max_call_seconds = timeouts.per_call
    if tick_count == _LOADING_TICKS:
        max_call_seconds += EXTRA_LOAD_SECONDS
    elif is_replying and not job.request.limits.is_numeric_only:
        max_call_seconds += _CONTAINER_REPLY_SECONDS
    elif tick_count == _LOADING_TICKS + case_count:
        max_call_seconds += case_count * _REPLY_SECONDS_PER_CASE
    if tick_count and call_seconds > max_call_seconds:
        return Outcome("timeout", message=f"did not finish in {timeouts.per_call:g} s")
    if tick_count >= _FIRST_CALL_TICKS and batch_seconds > timeouts.per_batch:
        return Outcome("timeout", message=f"did not finish in {timeouts.per_batch:g} s")
    return None
