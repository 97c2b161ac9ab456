"""Measure the rounding of every case of a recording, within a budget of work."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

import numpy as np

from octave_port.execution.workers.steps import enter_step
from octave_port.recording.model import Depth, Observation, RoundingEstimate
from octave_port.verification.comparison import PATTERN_ERROR, has_finite_outputs
from octave_port.verification.oracle import Oracle
from octave_port.verification.rounding.estimates import INCONCLUSIVE_MARGIN, widen_estimate
from octave_port.verification.rounding.meter import (
    RoundingMeter,
    get_estimate,
    measure_size,
    select_shallower,
)
from octave_port.verification.rounding.perturbed_runs import FIRST_RUNS

# The work for the random cases, and for each later group: about 1.5 s and 0.5 s.
MAX_FIRST_WORK, MAX_LATER_WORK = 15_000, 5_000
# The cases from which the work of the others is predicted.
PILOT_CASE_COUNT = 8
# The calls for this many cases are one step, which has its own time limit.
OBSERVATIONS_PER_STEP = 100


class ReplayMeasurement:
    """Gives observations the final estimates that a replay needs.

    Operations are perturbed in as many as the budget allows. The others get a wide estimate from
    their inputs. If that would have been too narrow for any of the former, the function hides its
    rounding from its inputs, and the others get perturbed runs too, whatever the work.
    """

    def __init__(self, oracle: Oracle) -> None:
        self._meter = RoundingMeter(oracle)
        self._further_run_count = 0

    def measure_observations(self, observations: Sequence[Observation]) -> Iterator[int]:
        """Measure `observations`, and yield the number that are done after each step."""
        meter = self._meter
        for batch in _split_steps(observations):
            meter.measure_inputs(batch)
        pending = _order_by_priority(select_shallower(observations, Depth.OPERATIONS))
        max_work = meter.work + (MAX_LATER_WORK if meter.work else MAX_FIRST_WORK)
        max_count = PILOT_CASE_COUNT
        while count := meter.count_affordable(pending[:max_count], max_work - meter.work):
            self._measure_fully(pending[:count])
            pending, max_count = pending[count:], 4 * max_count
            yield len(observations) - len(pending)
        done_count = len(observations) - len(pending)
        for batch in _split_steps(pending):
            self._measure_cheaply(batch)
            done_count += len(batch)
            yield done_count

    @enter_step("measuring rounding")
    def _measure_fully(self, observations: Sequence[Observation]) -> None:
        wide_estimates = list(map(self._widen_estimate, observations))
        self._meter.measure_operations(observations)
        run_counts = map(_count_further_runs, wide_estimates, map(get_estimate, observations))
        self._further_run_count = max(self._further_run_count, *run_counts)

    def _measure_cheaply(self, observations: Sequence[Observation]) -> None:
        if self._further_run_count == len(FIRST_RUNS):
            self._meter.measure_operations(observations)
            return
        if self._further_run_count:
            self._meter.add_runs(observations, FIRST_RUNS[: self._further_run_count], Depth.INPUTS)
        for observation in observations:
            observation.rounding = self._widen_estimate(observation)

    def _widen_estimate(self, observation: Observation) -> RoundingEstimate:
        return widen_estimate(get_estimate(observation), self._meter.flatten_outcome(observation))


def _count_further_runs(wide: RoundingEstimate, measured: RoundingEstimate) -> int:
    """Return how many of FIRST_RUNS it takes to find what `measured` has and `wide` lacks."""
    run_count = 0
    for assumed, leaf in zip(wide.leaves, measured.leaves, strict=True):
        bound = assumed.inconclusive_tolerance
        if bound < PATTERN_ERROR <= leaf.inconclusive_tolerance:
            return len(FIRST_RUNS)  # a discontinuity, which one pair of runs can miss
        largest = max(
            np.max(leaf.pass_tolerance), leaf.inconclusive_tolerance / INCONCLUSIVE_MARGIN
        )
        if largest > bound:
            run_count = 2
    return run_count


def _order_by_priority(observations: Sequence[Observation]) -> list[Observation]:
    """Return the smallest first, alternating between ordinary ones and those on a tie or at NaN.

    Only perturbed operations can make the latter conclusive.
    """
    groups: tuple[list[Observation], list[Observation]] = [], []
    for observation in sorted(observations, key=measure_size):
        is_on_tie = any(leaf.is_on_tie for leaf in get_estimate(observation).leaves)
        outcome = observation.outcome
        is_special = is_on_tie or (outcome.is_numeric and not has_finite_outputs(outcome))
        groups[is_special].append(observation)
    return list(filter(None, chain.from_iterable(zip_longest(*groups))))


def _split_steps(observations: Sequence[Observation]) -> Iterator[Sequence[Observation]]:
    """Yield parts of `observations`. The calls for each are one step, with its own time limit."""
    for start in range(0, len(observations), OBSERVATIONS_PER_STEP):
        part = observations[start : start + OBSERVATIONS_PER_STEP]
        with enter_step(f"recording cases {start + 1} to {start + len(part)}"):
            yield part
