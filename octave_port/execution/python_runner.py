"""Run a Python function, in another process so that a hang or a crash can be reported."""

import json
import math
import os
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from octave_port.defaults import DEFAULT_TIMEOUT
from octave_port.errors import InputError, UncheckedError
from octave_port.execution.calls import Outcome
from octave_port.execution.drivers import python_driver
from octave_port.execution.interception.shadows import Shadows, describe_python_shadows
from octave_port.execution.runner import Runner
from octave_port.execution.workers.processes import ChildProcess, ForkedProcess, spawn_process
from octave_port.execution.workers.requests import Replay
from octave_port.execution.workers.thread_pools import restart_thread_pools
from octave_port.execution.workers.worker import Timeouts, Worker
from octave_port.execution.workers.worker_code import build_python_command
from octave_port.values.arguments import Case

# What a wait with a timeout raises, in `concurrent.futures`, `multiprocessing` and `queue`.
_WAIT_ERRORS = ("TimeoutError", "Empty")
_MISSING_THREAD_REASON = (
    "The port timed out while waiting, perhaps for another thread. A function given as the port "
    "runs in a forked process, which has none of the caller's threads except thread pools. "
    "Give it as 'FILE.py:name', which runs in a new process."
)


@dataclass(frozen=True)
class PythonFunction:
    """The function `name`, in camelCase or snake_case, in the file at `path`.

    An absolute `path` is loaded from disk. A relative one is among `files`, which go with each job.
    """

    path: Path
    name: str
    files: Mapping[str, bytes] = field(default_factory=dict)


def _start_python(driver: ModuleType, scratch: Path) -> ChildProcess:
    environment = {**os.environ, "MPLBACKEND": "Agg"}
    return spawn_process(build_python_command(driver), scratch, environment)


class PythonRunner(Runner):
    """Runs a function from a file, or a callable in a fork of this process.

    `flat_indices` has the indices of the vectors to pass as 1-D arrays. `shadows` replace globals
    of the function's module.
    """

    language_name = "Python"
    _language_id = "python"
    # The module whose `serve_jobs` a worker of this runner runs.
    _driver: ModuleType = python_driver

    def __init__(
        self,
        function: PythonFunction | Callable[..., Any],
        *,
        nargout: int,
        flat_indices: Sequence[int] = (),
        timeout: float = DEFAULT_TIMEOUT,
        batch_timeout: float = math.inf,
        worker: Worker | None = None,
        shadows: Shadows | None = None,
    ) -> None:
        self._owns_worker = worker is None
        self._forked_process: ForkedProcess | None = None
        self._has_other_threads = threading.active_count() > 1
        if isinstance(function, PythonFunction):
            worker = worker or Worker(partial(_start_python, self._driver))
        elif hasattr(os, "fork"):
            worker = worker or Worker(partial(self._fork_process, function))
        else:
            raise InputError("on this system, give the port as 'FILE.py:name', not as a function")
        label = function.path.name if isinstance(function, PythonFunction) else "The port"
        super().__init__(worker, label, nargout, Timeouts(timeout, batch_timeout), shadows or {})
        self.function, self.flat_indices = function, flat_indices
        # The lengths of the cases so far. A function that accepts none of them does not load.
        self.argument_counts: set[int] = set()
        self._tracing: tuple[list[str], tuple[int, int]] | None = None
        self._logs_draws = False

    def __exit__(self, *error: object) -> None:
        super().__exit__(*error)
        if self._owns_worker:
            self._worker.close()

    def _fork_process(self, function: Callable[..., Any], scratch: Path) -> ForkedProcess:
        def serve_function() -> None:
            restart_thread_pools()
            self._driver.serve_jobs(function)

        self._forked_process = ForkedProcess(serve_function, scratch)
        return self._forked_process

    def start_cases(
        self, cases: Sequence[Case], replays: Sequence[Replay] = ()
    ) -> Callable[[], list[Outcome]]:
        self.argument_counts.update(map(len, cases))
        wait_for_outcomes = super().start_cases(cases, replays)
        if not (process := self._forked_process):
            return wait_for_outcomes

        def collect_outcomes() -> list[Outcome]:
            outcomes = wait_for_outcomes()
            for outcome in outcomes:
                is_deadlock = outcome.status == "timeout" and process.was_blocked
                if is_deadlock or (self._has_other_threads and outcome.error_kind in _WAIT_ERRORS):
                    raise UncheckedError(_MISSING_THREAD_REASON)
            return outcomes

        return collect_outcomes

    def trace_variables(
        self, cases: Sequence[Case], keys: Iterable[str], limits: tuple[int, int]
    ) -> list[Outcome]:
        """Return outcomes whose output is the result of `python_tracing.trace_call` with `limits`.

        `keys` are the variables to trace, as `normalize_name` spells them.
        """
        self._tracing = sorted(keys), limits
        try:
            return self.run_cases(cases)
        finally:
            self._tracing = None

    def log_draws(self, cases: Sequence[Case]) -> list[Outcome]:
        """Return outcomes whose output is the log of the call's draws. It needs `sends_seeds`."""
        self._logs_draws = True
        try:
            return self.run_cases(cases)
        finally:
            self._logs_draws = False

    def build_job_files(self, job_number: int) -> Mapping[str, bytes]:
        files = self.function.files if isinstance(self.function, PythonFunction) else {}
        return {**files, "job.json": json.dumps(self._build_job_options()).encode()}

    def _build_job_options(self) -> dict[str, object]:
        options: dict[str, object] = {
            "argument_counts": sorted(self.argument_counts),
            "flat_indices": list(self.flat_indices),
            "flattens_nested_vectors": self.flattens_nested_vectors,
            "has_varargout": self.max_nargout is not None,
            "samples_functions": self.samples_functions,
            "replayed_functions": describe_python_shadows(self._shadows),
            "tracing": self._tracing,
            "has_seeds": self.sends_seeds,
            "logs_draws": self._logs_draws,
        }
        if isinstance(self.function, PythonFunction):
            options |= {"path": str(self.function.path), "name": self.function.name}
        return options
