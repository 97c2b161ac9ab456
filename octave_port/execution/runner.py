"""The base class of the Octave and Python runners."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import Self

from octave_port.errors import UncheckedError
from octave_port.execution.calls import Outcome
from octave_port.execution.drivers.protocol import (
    ARGUMENT_ERROR_KIND,
    FULL_LIMITS,
    NUMERIC_ONLY_LIMITS,
)
from octave_port.execution.interception.shadows import Shadows, list_replayed_functions
from octave_port.execution.workers.replies import LoadError
from octave_port.execution.workers.requests import Replay, Request
from octave_port.execution.workers.sampled_handles import contains_handle, read_sampled_handles
from octave_port.execution.workers.steps import Step, get_step_name
from octave_port.execution.workers.worker import Job, Timeouts, Worker
from octave_port.values.arguments import Case
from octave_port.values.conversion import Language


class Runner(ABC):
    """Runs one function on batches of cases. Raises LoadError if the function does not load.

    Without a timeout for the batch, it raises UncheckedError past a step's time or memory limit,
    and for an argument that its language cannot represent.
    """

    # The name of the function's language in reports, and its identifier.
    language_name: str
    _language_id: Language
    # Passed to each Step.
    _read_current_line: Callable[[], int | None] | None = None

    def __init__(
        self, worker: Worker, label: str, nargout: int, timeouts: Timeouts, shadows: Shadows
    ) -> None:
        self._worker, self._label = worker, label
        self._timeouts, self._shadows = timeouts, shadows
        self._last_job: Job | None = None
        self._steps: dict[str, Step] = {}
        # The timeout from which the limit of each step is computed.
        self.step_call_timeout = timeouts.per_call
        self.nargout = nargout
        # For `varargout`: if set, a call returns as many outputs as it can, from `nargout` to this.
        self.max_nargout: int | None = None
        # Whether the row and column vectors inside containers reach Python as 1-D arrays.
        self.flattens_nested_vectors = False
        # Whether only numeric outputs will be compared, so that the others get NUMERIC_ONLY_LIMITS.
        # Code that needs a timeout for the batch is not trusted to return values of a sane size.
        self.is_numeric_only = math.isfinite(timeouts.per_batch)
        # Whether a returned function is called, and becomes a SampledFunction.
        self.samples_functions = not self.is_numeric_only
        # Whether a call gets the seed of its case. `effects.draws.function_runs` sets it.
        self.sends_seeds = False
        self._has_returned_handle = False
        worker.warm_up()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for step in self._steps.values():
            step.deactivate()
        if self._last_job:
            self._worker.cancel_job(self._last_job)

    @property
    def output_counts(self) -> range:
        """Return the numbers of outputs that a call may request."""
        return range(self.nargout, max(self.nargout, self.max_nargout or 0) + 1)

    @property
    def mean_call_seconds(self) -> float:
        """Return the mean duration of a call so far, in the step whose calls were the slowest."""
        return max((s.seconds / max(s.call_count, 1) for s in self._steps.values()), default=0.0)

    @abstractmethod
    def build_job_files(self, job_number: int) -> Mapping[str, bytes]:
        """Return the files that the driver needs in the job's directory, by relative path."""

    def start_cases(
        self, cases: Sequence[Case], replays: Sequence[Replay] = ()
    ) -> Callable[[], list[Outcome]]:
        """Submit `cases`, and return a function that waits for their outcomes.

        `replays` has, for each case, the outputs of the replaying shadows. By default it has none.
        """
        if not cases:
            return list
        job = self._submit_job(cases, replays)
        return lambda: self._collect_outcomes(job)

    def _submit_job(self, cases: Sequence[Case], replays: Sequence[Replay]) -> Job:
        step = None
        if math.isinf(self._timeouts.per_batch):
            name = get_step_name()
            step = self._steps.setdefault(name, Step(self._label, name, self.step_call_timeout))
            step.read_current_line = self._read_current_line
        replayed_names = list(list_replayed_functions(self._shadows))
        if replayed_names and not replays:
            replays = [()] * len(cases)
        limits = NUMERIC_ONLY_LIMITS if self.is_numeric_only else FULL_LIMITS
        has_probes = self.samples_functions and self._has_returned_handle
        request = Request(
            self._language_id,
            cases,
            self.output_counts,
            replayed_names,
            replays,
            limits,
            has_probes,
            self.sends_seeds,
        )
        self._last_job = self._worker.submit_job(
            self.build_job_files, request, self._timeouts, self._label, step
        )
        return self._last_job

    def _collect_outcomes(self, job: Job) -> list[Outcome]:
        """Return the outcomes of `job`. It is repeated with probes if it returned a handle."""
        outcomes, request = self._wait_for_job(job), job.request
        if request.has_probes:
            return list(map(read_sampled_handles, outcomes, request.cases))
        if self.samples_functions and contains_handle(
            chain.from_iterable(outcome.outputs for outcome in outcomes)
        ):
            self._has_returned_handle = True
            return self._collect_outcomes(self._submit_job(request.cases, request.replays))
        return outcomes

    def _wait_for_job(self, job: Job) -> list[Outcome]:
        try:
            return self._worker.collect_outcomes(job)
        except LoadError as error:
            if error.kind != ARGUMENT_ERROR_KIND or math.isfinite(self._timeouts.per_batch):
                raise
            raise UncheckedError(
                f"An argument cannot be built in {self.language_name}: {error.message}"
            ) from None

    def run_cases(self, cases: Sequence[Case], replays: Sequence[Replay] = ()) -> list[Outcome]:
        """Call the function on each of `cases`, and return the outcomes."""
        return self.start_cases(cases, replays)()
