"""Call a student's function in the sandbox, with or without stubs for its helpers."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache
from operator import is_
from typing import Self

from octave_port.execution.calls import CallStatus, Outcome, build_calls_key
from octave_port.execution.drivers.python_driver import normalize_name
from octave_port.execution.installation import OctaveInstallation, find_octave
from octave_port.execution.interception.defaults import DEFAULT_SHADOWS
from octave_port.execution.interception.plot_stubs import COMPUTING_STUBS, build_plot_stubs
from octave_port.execution.interception.shadows import Shadow, Shadows
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.execution.python_runner import PythonRunner
from octave_port.execution.runner import Runner
from octave_port.execution.sandbox.reduced_load_path import is_any_function_omitted
from octave_port.execution.sandbox.worker_factory import Interpreter, WorkerFactory
from octave_port.execution.workers.replies import LoadError
from octave_port.execution.workers.requests import Replay
from octave_port.execution.workers.worker import Worker
from octave_port.grading import limits
from octave_port.grading.discovery.candidates import Candidate
from octave_port.grading.discovery.octave_code import OctaveCandidate
from octave_port.grading.discovery.python_code import PythonCandidate
from octave_port.grading.invocation.error_kinds import (
    EXPLICIT_OCTAVE_ERROR,
    is_out_of_memory,
    is_parse_error,
)
from octave_port.grading.invocation.plot_guards import (
    GUARD_STUBS,
    OCTAVE_PLOT_ERROR,
    guard_plot_statements,
)
from octave_port.grading.invocation.python_entry import build_python_entry
from octave_port.grading.references.answer_key import FunctionKey
from octave_port.values.arguments import Case
from octave_port.values.comparands import Comparand
from octave_port.values.model import Opaque
from octave_port.verification.comparison import measure_error

# Replaces an output that changes with the values that plotting stubs return.
PLOT_DEPENDENT = Opaque("a value that depends on a plot")
# Gives the errors that the student raises an identifier, to distinguish them from Octave's.
_IDENTIFY_ERROR = Shadow(f"""try, builtin('$NAME', varargin{{:}}); catch failure
    identifier = merge(isempty(failure.identifier), '{EXPLICIT_OCTAVE_ERROR}', failure.identifier);
    builtin('error', struct('identifier', identifier, 'message', failure.message));
end""")
# By the `kind` of a LoadError: the statuses that end a batch.
_ABORT_STATUSES: dict[str, CallStatus] = {"timeout": "timeout", "crashed": "crashed"}
_PLOT_DEPENDENT_CALLS = Outcome("error", message="its calls of a helper depend on a plot")


@cache
def _build_octave_shadows(plot_variant: int) -> Shadows:
    """Return the shadows for any submission, none of which needs Octave's plot directory."""
    return {
        **DEFAULT_SHADOWS,
        **{name: Shadow(body) for name, body in GUARD_STUBS.items()},
        **dict.fromkeys(["error", "assert"], _IDENTIFY_ERROR),
        "pause": Shadow.stub(),  # a pause has no effect on the outputs
        **build_plot_stubs(plot_variant),
    }


@dataclass(frozen=True)
class Invocation:
    """A student's function to call for `nargout` outputs, with a stub for each of `helpers`."""

    candidate: Candidate
    function_key: FunctionKey
    nargout: int
    helpers: Sequence[FunctionKey] = ()
    # Selects the values that plotting stubs return: 0 or 1.
    plot_variant: int = 0

    def map_helper_names(self) -> dict[str, FunctionKey]:
        """Return the helper that each name in the student's code refers to, in any spelling."""
        if not self.helpers:
            return {}
        helpers = {normalize_name(helper.rubric.name): helper for helper in self.helpers}
        return {
            name: helpers[key]
            for name in self.candidate.identifiers
            if (key := normalize_name(name)) in helpers
        }


@dataclass(frozen=True)
class _Batch:
    """The `cases` of an `invocation`, with a replay for each if it has helpers."""

    invocation: Invocation
    cases: Sequence[Case]
    replays: Sequence[Replay]

    def select_cases(self, indices: Sequence[int]) -> "_Batch":
        """Return a batch of only the cases at `indices`."""
        replays = [self.replays[index] for index in indices] if self.replays else ()
        return _Batch(self.invocation, [self.cases[index] for index in indices], replays)


class SubmissionRunner:
    """Runs one submission's functions, in one sandboxed worker for each interpreter it needs."""

    def __init__(self, factory: WorkerFactory, timeout: float) -> None:
        self._factory, self._timeout = factory, timeout
        self._workers: dict[Interpreter, Worker] = {}
        self._exit_stack = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._exit_stack.close()

    def _get_worker(self, interpreter: Interpreter) -> Worker:
        if interpreter not in self._workers:
            worker = self._factory.create_worker(interpreter)
            self._workers[interpreter] = self._exit_stack.enter_context(worker)
        return self._workers[interpreter]

    def reset_workers(self) -> None:
        """Terminate the workers' processes, so that the next call starts with no earlier state."""
        for worker in self._workers.values():
            worker.close()

    def run_cases(
        self, invocation: Invocation, cases: Sequence[Case], replays: Sequence[Replay] = ()
    ) -> list[Outcome]:
        """Return the outcome of each of `cases`. `replays` has the outputs of the helpers' stubs.

        In Python, the arguments of a case are followed by the index of a vector convention.
        """
        outcomes = self._run_with_plot_guards(_Batch(invocation, cases, replays))
        is_aborted = any(outcome.status in _ABORT_STATUSES for outcome in outcomes)
        if is_aborted or not invocation.candidate.uses_plotting:
            return outcomes

        def compare_with_variant(variant: int) -> list[Outcome]:
            batch = _Batch(replace(invocation, plot_variant=variant), cases, replays)
            pairs = zip(outcomes, self._run_with_plot_guards(batch), strict=True)
            return [mark_differences(*pair, invocation.nargout) for pair in pairs]

        marked_outcomes = compare_with_variant(1)
        # Outputs that also differ under the same stubs are random, not plot-dependent.
        if all(map(is_, outcomes, marked_outcomes)) or not all(
            map(is_, outcomes, compare_with_variant(0))
        ):
            return outcomes
        return marked_outcomes

    def _run_with_plot_guards(self, batch: _Batch) -> list[Outcome]:
        """Run the code as written. Only the cases that raise are repeated with rewritten code."""
        outcomes = self._run_with_retry(batch)
        candidate = batch.invocation.candidate
        indices = [index for index, outcome in enumerate(outcomes) if _has_runtime_error(outcome)]
        if not (indices and isinstance(candidate, OctaveCandidate) and candidate.uses_plotting):
            return outcomes
        if not (function := guard_plot_statements(candidate.function)):
            return outcomes
        guarded = replace(batch.invocation, candidate=replace(candidate, function=function))
        repeats = self._run_with_retry(replace(batch.select_cases(indices), invocation=guarded))
        for index, repeat in zip(indices, repeats, strict=True):
            if repeat.status in ("returned", "error") and not is_parse_error(repeat.message):
                outcomes[index] = repeat
            else:  # the rewrite may be the cause
                outcomes[index] = replace(outcomes[index], error_kind=OCTAVE_PLOT_ERROR)
        return outcomes

    def _run_with_retry(self, batch: _Batch) -> list[Outcome]:
        """Allow `batch` the timeout of one call, and more only if its calls are merely slow."""
        outcomes = self._run_batch(batch, self._timeout)
        timeouts = (index for index, outcome in enumerate(outcomes) if outcome.status == "timeout")
        if not (index := next(timeouts, 0)):  # the first call had the entire timeout
            return outcomes
        # If it is slow because each call fills the memory, one case is enough to show that.
        (outcome,) = self._run_batch(batch.select_cases([index]), self._timeout)
        if outcome.status == "timeout" or is_out_of_memory(outcome):
            return [*outcomes[:index], outcome, *outcomes[index + 1 :]]
        return self._run_batch(batch, self._timeout * limits.TIMEOUTS_PER_FUNCTION)

    def _run_batch(self, batch: _Batch, batch_timeout: float) -> list[Outcome]:
        """Run `batch` in the fastest interpreter that has every function it needs."""
        candidate = batch.invocation.candidate
        if not isinstance(candidate, OctaveCandidate):
            return self._run_in_interpreter("python", batch, batch_timeout)
        octave, shadows = find_octave(), _build_octave_shadows(0)
        unshadowed_names = [name for name in candidate.identifiers if name not in shadows]
        if not candidate.may_change_interpreter and not is_any_function_omitted(
            octave, unshadowed_names
        ):
            outcomes = self._run_in_interpreter("slim octave", batch, batch_timeout)
            if not any(_needs_full_library(octave, outcome) for outcome in outcomes):
                return outcomes
        return self._run_in_interpreter("octave", batch, batch_timeout)

    def _run_in_interpreter(
        self, interpreter: Interpreter, batch: _Batch, batch_timeout: float
    ) -> list[Outcome]:
        """Run `batch` once. A failure to load the code is the outcome of every case."""
        invocation, candidate = batch.invocation, batch.invocation.candidate
        shadows = {
            name: Shadow.replay(helper.rubric.parameters)
            for name, helper in invocation.map_helper_names().items()
        }
        worker, timeout = self._get_worker(interpreter), self._timeout
        runner: Runner
        if isinstance(candidate, OctaveCandidate):
            runner = OctaveRunner(
                candidate.function,
                nargout=invocation.nargout,
                timeout=timeout,
                batch_timeout=batch_timeout,
                worker=worker,
                shadows={
                    **_build_octave_shadows(invocation.plot_variant),
                    **COMPUTING_STUBS,
                    **shadows,
                },
            )
        else:
            assert isinstance(candidate, PythonCandidate)
            conventions = invocation.function_key.conventions
            runner = PythonRunner(
                build_python_entry(candidate, conventions, invocation.plot_variant),
                nargout=invocation.nargout,
                timeout=timeout,
                batch_timeout=batch_timeout,
                worker=worker,
                shadows=shadows,
            )
        try:
            return runner.run_cases(batch.cases, batch.replays)
        except LoadError as error:
            status = _ABORT_STATUSES.get(error.kind, "error")
            outcome = Outcome(status, error_kind=error.kind, message=error.message)
            return [outcome] * len(batch.cases)


def _has_runtime_error(outcome: Outcome) -> bool:
    return outcome.status == "error" and not is_parse_error(outcome.message)


def mark_differences(outcome: Outcome, repeat: Outcome, nargout: int) -> Outcome:
    """Return `outcome` itself if `repeat` agrees, else a copy with PLOT_DEPENDENT where not."""
    calls = outcome.intercepted_calls
    if build_calls_key(calls) != build_calls_key(repeat.intercepted_calls):
        return _PLOT_DEPENDENT_CALLS
    if (outcome.status, outcome.error_kind) != (repeat.status, repeat.error_kind):
        return Outcome("returned", (PLOT_DEPENDENT,) * nargout, intercepted_calls=calls)
    is_equal = list(map(_is_equal, outcome.comparands[:nargout], repeat.comparands))
    if all(is_equal):
        return outcome
    pairs = zip(outcome.outputs, is_equal, strict=False)
    outputs = tuple(output if is_reproduced else PLOT_DEPENDENT for output, is_reproduced in pairs)
    return replace(outcome, outputs=outputs)


def _is_equal(first: Comparand, second: Comparand) -> bool:
    """Return whether two outputs have the same shape and numbers, or neither can be compared."""
    if isinstance(first, Opaque) or isinstance(second, Opaque):
        return isinstance(first, Opaque) and isinstance(second, Opaque)
    return first.shape == second.shape and measure_error(first, second) == 0


def _needs_full_library(octave: OctaveInstallation, outcome: Outcome) -> bool:
    """Return whether a library function failed to find another that slim Octave omits."""
    message = outcome.message
    return "undefined" in message and is_any_function_omitted(octave, re.findall(r"\w+", message))
