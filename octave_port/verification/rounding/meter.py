"""Measure the reference's rounding on observations, to the depth that each needs."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, islice

from octave_port.execution.calls import Outcome
from octave_port.recording.model import Depth, Observation, RoundingEstimate
from octave_port.values.traversal import count_elements
from octave_port.verification.batches import split_batches
from octave_port.verification.oracle import Oracle
from octave_port.verification.rounding.estimates import (
    INPUT_STEP,
    RoundingEstimator,
    excuse_ties,
    merge_estimates,
    widen_estimate,
)
from octave_port.verification.rounding.perturbed_inputs import perturb_inputs
from octave_port.verification.rounding.perturbed_runs import (
    CONFIRMING_RUNS,
    FIRST_RUNS,
    PerturbedRunner,
    RunSettings,
)

MAX_OBSERVATIONS_PER_BATCH = 500
# A unit of work is one perturbed operator, about 0.1 ms. A confirmation has as many runs as fit
# this, or the minimum.
MAX_CONFIRMATION_WORK = 5_000
MIN_CONFIRMING_RUN_COUNT = 6
# The work of starting a run and of reading its outcome.
_WORK_PER_RUN = 5


class RoundingMeter:
    """Sets `rounding` on observations of `oracle`. An observation keeps what it already has."""

    def __init__(self, oracle: Oracle) -> None:
        self._oracle = oracle
        # Of all the perturbed runs so far.
        self.work = 0
        self._work_per_element = 0.0

    @cached_property
    def _perturbed_runner(self) -> PerturbedRunner:
        return PerturbedRunner(self._oracle.runner)

    def measure_inputs(self, observations: Iterable[Observation]) -> None:
        """Measure how far the outputs move with the last digits of the inputs."""
        input_spec = self._oracle.input_spec
        for batch in _split_batches((o for o in observations if not o.rounding), 2):
            groups = [perturb_inputs(o.sample, input_spec, INPUT_STEP, 1) for o in batch]
            outcomes = iter(self._oracle.run_cases(list(chain.from_iterable(groups))))
            for observation, group in zip(batch, groups, strict=True):
                estimator, aligned = self._align_runs(observation, islice(outcomes, len(group)))
                observation.rounding = estimator.estimate_from_inputs(aligned)

    def measure_operations(self, observations: Sequence[Observation]) -> None:
        """Measure how far the outputs move with the rounding of each operation."""
        self.measure_inputs(observations)
        self.add_runs(select_shallower(observations, Depth.OPERATIONS), FIRST_RUNS)

    def confirm_operations(self, observations: Sequence[Observation]) -> None:
        """Measure in many more runs, which find a rare outcome, up to MAX_CONFIRMATION_WORK."""
        self.measure_operations(observations)
        pending = select_shallower(observations, Depth.CONFIRMED)
        run_work = max(map(self._predict_run_work, pending), default=1)
        run_count = max(2 * int(MAX_CONFIRMATION_WORK / run_work / 2), MIN_CONFIRMING_RUN_COUNT)
        self.add_runs(pending, CONFIRMING_RUNS[:run_count], Depth.CONFIRMED)

    def count_affordable(self, observations: Sequence[Observation], max_work: float) -> int:
        """Return for how many of the first `observations` `measure_operations` fits `max_work`."""
        totals = accumulate(len(FIRST_RUNS) * self._predict_run_work(o) for o in observations)
        return sum(total <= max_work for total in totals)

    def _predict_run_work(self, observation: Observation) -> float:
        """Return the work of one run, from that of the latest cases in proportion to their size."""
        return self._work_per_element * measure_size(observation) + _WORK_PER_RUN

    def add_runs(
        self,
        observations: Sequence[Observation],
        runs: Sequence[RunSettings],
        depth: Depth = Depth.OPERATIONS,
    ) -> None:
        """Merge the perturbed `runs` of each observation into its estimate."""
        for batch in _split_batches(observations, len(runs)):
            cases = [observation.case for observation in batch]
            groups = self._perturbed_runner.run_cases(cases, runs)
            work = sum(group.work for group in groups)
            self.work += work + _WORK_PER_RUN * len(runs) * len(batch)
            self._work_per_element = work / len(runs) / sum(map(measure_size, batch))
            for observation, group in zip(batch, groups, strict=True):
                estimator, aligned = self._align_runs(observation, group.outcomes)
                # If every operation is exact, further runs would be the same.
                is_exact = depth is Depth.OPERATIONS and not (
                    group.inexact_count or group.is_sampled or len(group.outcomes) < len(runs)
                )
                estimate = estimator.estimate_from_operations(
                    aligned, Depth.CONFIRMED if is_exact else depth, group.has_saturated
                )
                estimate = merge_estimates(get_estimate(observation), estimate)
                is_unmeasured = observation.outcome.status == "returned" and not group.has_returned
                if is_unmeasured or (group.is_sampled and group.inexact_count):
                    # An entry may not have been measured, so only a far larger error differs.
                    estimate = widen_estimate(estimate, self.flatten_outcome(observation))
                # A sample of the operations cannot show that a tie is exact.
                observation.rounding = excuse_ties(estimate) if group.is_sampled else estimate

    def flatten_outcome(self, observation: Observation) -> Outcome:
        """Return every leaf, so that a recording is valid whatever a replay ignores."""
        return self._oracle.aligner.flatten_outcome(observation.outcome, keeps_ignored=True)

    def _align_runs(
        self, observation: Observation, outcomes: Iterable[Outcome]
    ) -> tuple[RoundingEstimator, list[Outcome]]:
        """Return the estimator of `observation`, and `outcomes` with the leaves that it has."""
        centre, aligner = self.flatten_outcome(observation), self._oracle.aligner
        aligned = [aligner.align_outcome(centre, o, (), is_port=False) for o in outcomes]
        return RoundingEstimator(observation.case, centre), aligned


def measure_size(observation: Observation) -> int:
    """Return 1 plus the number of elements in the arguments and outputs of `observation`."""
    return 1 + count_elements((*observation.case, *observation.outcome.outputs))


def get_estimate(observation: Observation) -> RoundingEstimate:
    assert observation.rounding, "the inputs are measured first"
    return observation.rounding


def select_shallower(observations: Iterable[Observation], depth: Depth) -> list[Observation]:
    return [o for o in observations if get_estimate(o).depth < depth]


def _split_batches(
    observations: Iterable[Observation], run_count: int
) -> Iterator[list[Observation]]:
    return split_batches(
        observations, lambda item: run_count * measure_size(item), MAX_OBSERVATIONS_PER_BATCH
    )
