"""Run the reference with a random error in each inexact operation."""

import math
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from octave_port.execution.calls import Outcome
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.execution.tracing import TracedCall, TracingRunner
from octave_port.syntax.instrumentation.perturbation import build_perturbed_files
from octave_port.values.arguments import Case
from octave_port.values.model import Array
from octave_port.verification.rounding.estimates import AMPLITUDE_ULPS

# Past this work, a run perturbs one operation in 17. The Octave functions repeat the number.
MAX_UNSAMPLED_WORK = 5000
# A run that misses the exit of a loop ends after this many iterations. If every run with random
# errors does, the loop is merely long, and they are repeated with the second limit.
MAX_ITERATIONS, MAX_LONG_LOOP_ITERATIONS = 2**10, 2**15
SETUP_CODE = """
global octave_port_max_iterations
global octave_port_amplitude octave_port_seed octave_port_is_snapping octave_port_suspension ...
  octave_port_work octave_port_earlier_work octave_port_count octave_port_has_saturated
octave_port_amplitude = settings__{1}(1);
octave_port_seed = settings__{1}(2);
octave_port_is_snapping = settings__{1}(3);
octave_port_max_iterations = settings__{1}(4);
octave_port_suspension = [];
octave_port_work = octave_port_earlier_work = octave_port_count = octave_port_has_saturated = 0;
"""
_TRACE_CODE = (
    "[octave_port_work + octave_port_earlier_work, octave_port_count, octave_port_has_saturated]"
)
# The error with which `octave_port_pace_loop` ends a loop.
_ITERATION_LIMIT_ERROR = "octave_port:iteration-limit"


class RunSettings(NamedTuple):
    """How one run moves its values. A negative `amplitude` gives the opposite errors."""

    # In ulps.
    amplitude: int
    seed: int
    # Whether a result moves only to a short number next to it, as exact arithmetic would give.
    is_snapping: bool = False

    def build_row(self, max_iterations: float) -> Array:
        """Return the settings that SETUP_CODE reads."""
        # The noise is a hash that takes an irrational multiplier.
        return np.array([self.amplitude, math.log(self.seed + 2), self.is_snapping, max_iterations])


# Opposite errors cross a nearby discontinuity in one of the two runs. The snapping run finds an
# equality that rounding has broken, which random errors almost never restore.
FIRST_RUNS = (
    RunSettings(AMPLITUDE_ULPS, 0),
    RunSettings(-AMPLITUDE_ULPS, 0),
    RunSettings(AMPLITUDE_ULPS, 1),
    RunSettings(-AMPLITUDE_ULPS, 1),
    RunSettings(AMPLITUDE_ULPS, 2, is_snapping=True),
)
# Small errors reach the outcomes that another correct program is most likely to have.
CONFIRMING_RUNS = tuple(
    RunSettings(sign * amplitude, seed)
    for seed, amplitude in enumerate([1, AMPLITUDE_ULPS, 2] * 6, start=3)
    for sign in (1, -1)
)


class PerturbedRuns(NamedTuple):
    """The runs of one case."""

    # Of the runs that ended by themselves. The others are no evidence about the reference.
    outcomes: list[Outcome]
    # In all the runs: the operations, weighted by their cost, and those that were inexact.
    work: int
    inexact_count: int
    has_saturated: bool
    # Whether only a sample of the later operations was perturbed.
    is_sampled: bool
    # Whether any run with random errors returned.
    has_returned: bool


class PerturbedRunner:
    def __init__(self, runner: OctaveRunner) -> None:
        files = build_perturbed_files(runner.function.files)
        self._tracer = TracingRunner(runner, files, SETUP_CODE, _TRACE_CODE)

    def run_cases(self, cases: Sequence[Case], runs: Sequence[RunSettings]) -> list[PerturbedRuns]:
        """Return the outcomes of each case with each of the settings `runs`."""
        groups = self._trace_cases(cases, runs, MAX_ITERATIONS)
        long_indices = [
            index
            for index, calls in enumerate(groups)
            if all(
                run.is_snapping or call.outcome.error_kind == _ITERATION_LIMIT_ERROR
                for call, run in zip(calls, runs, strict=True)
            )
        ]
        if long_indices:
            long_cases = [cases[index] for index in long_indices]
            repeats = self._trace_cases(long_cases, runs, MAX_LONG_LOOP_ITERATIONS)
            for index, calls in zip(long_indices, repeats, strict=True):
                groups[index] = calls
        return [_summarize_calls(calls, runs) for calls in groups]

    def _trace_cases(
        self, cases: Sequence[Case], runs: Sequence[RunSettings], max_iterations: int
    ) -> list[list[TracedCall]]:
        rows = [
            [run.build_row(MAX_ITERATIONS if run.is_snapping else max_iterations)] for run in runs
        ]
        repeated_cases = [case for case in cases for _ in runs]
        calls = iter(self._tracer.trace_cases(repeated_cases, rows * len(cases)))
        return [list(islice(calls, len(runs))) for _ in cases]


def _summarize_calls(calls: Sequence[TracedCall], runs: Sequence[RunSettings]) -> PerturbedRuns:
    """Return the summary of `calls`, which are those of one case with each of `runs`."""
    completed = [call for call in calls if _is_complete(call.outcome)]
    work, inexact_count, saturation_count = _sum_counters(calls)
    return PerturbedRuns(
        [call.outcome for call in completed],
        work,
        inexact_count,
        has_saturated=saturation_count > 0,
        is_sampled=_sum_counters(completed)[0] > MAX_UNSAMPLED_WORK * len(completed),
        has_returned=any(
            call.outcome.status == "returned" and not run.is_snapping
            for call, run in zip(calls, runs, strict=True)
        ),
    )


def _is_complete(outcome: Outcome) -> bool:
    return outcome.status in ("returned", "error") and outcome.error_kind != _ITERATION_LIMIT_ERROR


def _sum_counters(calls: Sequence[TracedCall]) -> list[int]:
    """Return the total of each counter of _TRACE_CODE."""
    # A trace is incomplete if the code cleared its global variables.
    values = [trace[0] for _, trace in calls if trace]
    rows = [value.ravel() for value in values if isinstance(value, np.ndarray) and value.size == 3]
    return [int(total) for total in sum(rows, np.zeros(3))]
