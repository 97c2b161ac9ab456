"""Run the instructor's reference functions, outside every sandbox."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from octave_port.errors import InputError
from octave_port.execution.calls import Outcome
from octave_port.execution.data_files import DataFile
from octave_port.execution.interception.defaults import DEFAULT_SHADOWS
from octave_port.execution.interception.shadows import Shadows
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.execution.sandbox.backends import TrustedSandbox
from octave_port.execution.sandbox.worker_factory import WorkerFactory
from octave_port.execution.workers.replies import LoadError
from octave_port.execution.workers.worker import Worker
from octave_port.grading import limits
from octave_port.grading.assignment import Assignment
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.arguments import Case


class ReferenceRunner:
    """Runs `functions` in one `worker`, which starts on first use. All threads share it."""

    def __init__(self, functions: Mapping[str, OctaveFunction], worker: Worker) -> None:
        self._functions, self._worker = functions, worker
        self._lock = threading.Lock()
        # By function: the files that its calls so far have read or looked for.
        self.data_files: dict[str, set[DataFile]] = {name: set() for name in functions}

    def refers_to_function(self, name: str, helper_name: str) -> bool:
        """Return whether the code of the reference `name` refers to `helper_name`."""
        return helper_name in self._functions[name].identifiers

    def run_cases(
        self, name: str, cases: Sequence[Case], shadows: Shadows | None = None
    ) -> list[Outcome]:
        """Return the outcomes of the reference `name` on `cases`, with any additional `shadows`."""
        with self._lock:
            runner = OctaveRunner(
                self._functions[name],
                worker=self._worker,
                timeout=limits.REFERENCE_TIMEOUT_SECONDS,
                batch_timeout=limits.REFERENCE_TIMEOUT_SECONDS * limits.TIMEOUTS_PER_FUNCTION,
                shadows={**DEFAULT_SHADOWS, **(shadows or {})},
            )
            try:
                outcomes = runner.run_cases(cases)
            except LoadError as error:
                raise InputError(f"the reference {name}.m does not load: {error.message}") from None
            self.data_files[name].update(runner.data_files or ())
            return outcomes


@contextmanager
def open_references(assignment: Assignment) -> Iterator[ReferenceRunner]:
    """Yield a runner for the references of `assignment`, and terminate its worker afterwards."""
    functions = {name: task.reference for name, task in assignment.tasks.items()}
    with WorkerFactory(TrustedSandbox()).create_worker("octave") as worker:
        yield ReferenceRunner(functions, worker)
