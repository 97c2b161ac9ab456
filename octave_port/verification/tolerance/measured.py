"""The tolerance policy of `verify`: measure whether rounding explains a mismatch.

docs/verdicts.md states the rule.
"""

import math
import random
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

from octave_port.execution.runner import Runner
from octave_port.execution.workers.steps import enter_step
from octave_port.recording.model import Depth, Observation
from octave_port.verification.case_results import CaseResult, CaseStatus
from octave_port.verification.leaves.alignment import LeafAligner
from octave_port.verification.oracle import Oracle
from octave_port.verification.rounding.estimates import MAX_PASS_RATIO
from octave_port.verification.rounding.meter import RoundingMeter, measure_size
from octave_port.verification.rounding.perturbed_runs import FIRST_RUNS
from octave_port.verification.rounding.port_noise import measure_port_noise
from octave_port.verification.tolerance.classification import apply_measurements
from octave_port.verification.tolerance.policy import TolerancePolicy

# The random sample of suspects that shows whether most of them fail.
SAMPLE_COUNT = 20
# Its smallest cases are probed first, so that a slow reference is settled by them.
FIRST_PROBE_COUNT = 3
# Once a case differs, further probes only refine a count, so a round gets this much work.
MAX_SETTLED_WORK = 2_000
# If this fraction of the probed suspects fails, the other suspects are not worth probing.
DECISIVE_FAILURE_FRACTION = 0.9
# This many settle the verdict and show the cause; more probes would only refine a count.
SUFFICIENT_FAILURE_COUNT = 30
# A wrong tie rule loses half of all ties or more; rounding before a tie changes only a few.
MIN_LOST_TIE_FRACTION = 0.2


class MeasuredTolerance(TolerancePolicy):
    """`oracle` is None for a recording, whose observations are already measured."""

    compares_leaves = True
    _aligner: LeafAligner

    def __init__(self, candidate: Runner, oracle: Oracle | None) -> None:
        self.candidate, self.oracle = candidate, oracle
        self._meter = RoundingMeter(oracle) if oracle else None
        self._has_excused_suspect = False

    def set_aligner(self, aligner: LeafAligner) -> None:
        self._aligner = aligner
        if self.oracle:
            self.oracle.aligner = aligner

    def classify_case(self, result: CaseResult) -> None:
        if result.actual.status == "skipped":
            result.status = CaseStatus.SKIPPED
        else:
            apply_measurements(result)

    @enter_step("probing mismatches")
    def resolve_suspects(self, results: Sequence[CaseResult], *, is_strict: bool) -> None:
        """Probe ever larger samples of the suspects, until the others cannot change the verdict.

        A suspect remains only if another case differs. With `is_strict`, one lost tie differs.
        """
        suspects = _select_status(results, CaseStatus.SUSPECT)
        suspects = random.Random(0).sample(suspects, len(suspects))
        suspects[:SAMPLE_COUNT] = sorted(suspects[:SAMPLE_COUNT], key=_measure_size)
        is_settled = bool(_select_status(results, CaseStatus.DIFFERS))
        start, end = 0, FIRST_PROBE_COUNT
        while probed := suspects[start:end]:
            failures = self._measure_suspects(probed, MAX_SETTLED_WORK if is_settled else math.inf)
            is_settled = is_settled or self._confirm_one(failures)
            failure_count = sum(result.has_failed for result in suspects[:end])
            if end >= SAMPLE_COUNT and failure_count >= DECISIVE_FAILURE_FRACTION * end:
                break
            if failure_count >= SUFFICIENT_FAILURE_COUNT:
                for result in suspects[end:]:
                    result.status = CaseStatus.INCONCLUSIVE
                break
            start, end = end, max(3 * end, SAMPLE_COUNT)
        if not self._meter:
            _resolve_unmeasured_ties(results, is_strict)

    def _measure_suspects(self, suspects: list[CaseResult], max_work: float) -> list[CaseResult]:
        """Take the measurements from the cheapest up, and return the suspects that remain.

        Operations are perturbed only in as many of them as `max_work` allows. The others
        are inconclusive if that has ever excused a suspect.
        """
        if self._meter:
            _measure_reference(suspects, self._meter.measure_inputs)
        suspects = _select_status(suspects, CaseStatus.SUSPECT)
        unmeasured = [result for result in suspects if result.port_tolerances is None]
        measure_port_noise(unmeasured, self.candidate.run_cases, self._aligner)
        for result in unmeasured:
            apply_measurements(result)
        if self._meter:
            unexplained = [result for result in suspects if not result.has_passed]
            if len(unexplained) > FIRST_PROBE_COUNT and math.isinf(max_work):
                unexplained = _screen_with_one_run(unexplained, self._meter)
            count = self._meter.count_affordable([r.observation for r in unexplained], max_work)
            measured = _select_status(unexplained[:count], CaseStatus.SUSPECT)
            _measure_reference(unexplained[:count], self._meter.measure_operations)
            self._has_excused_suspect |= not all(result.has_failed for result in measured)
            if self._has_excused_suspect:
                for result in unexplained[count:]:
                    result.status = CaseStatus.INCONCLUSIVE
        return _select_status(suspects, CaseStatus.SUSPECT)

    def _confirm_one(self, suspects: list[CaseResult]) -> bool:
        """Return whether any of `suspects` differs after all runs, trying the smallest first."""
        remaining = iter(sorted(suspects, key=_measure_size))
        group_size = 1 if self._meter else len(suspects)
        while group := list(islice(remaining, group_size)):
            if self._meter:
                _measure_reference(group, self._meter.confirm_operations)
            if confirmed := _select_status(group, CaseStatus.SUSPECT):
                for result in confirmed:
                    result.status = CaseStatus.DIFFERS
                return True
            group_size *= 2
        return False


def _select_status(results: Sequence[CaseResult], status: CaseStatus) -> list[CaseResult]:
    return [result for result in results if result.status is status]


def _measure_size(result: CaseResult) -> int:
    return measure_size(result.observation)


def _measure_reference(
    results: Sequence[CaseResult], measure: Callable[[list[Observation]], None]
) -> None:
    """Take a further measurement of each observation, and classify `results` again."""
    measure([result.observation for result in results])
    for result in results:
        apply_measurements(result)


def _screen_with_one_run(results: list[CaseResult], meter: RoundingMeter) -> list[CaseResult]:
    """Pass those of `results` that one perturbed run explains, and return the others unchanged.

    Further runs only widen a tolerance, so this saves work and changes no status.
    """
    estimates = [result.observation.rounding for result in results]
    _measure_reference(results, partial(meter.add_runs, runs=FIRST_RUNS[:1], depth=Depth.INPUTS))
    for result, estimate in zip(results, estimates, strict=True):
        if not result.has_passed:
            result.observation.rounding = estimate
            apply_measurements(result)
    return [result for result in results if not result.has_passed]


def _resolve_unmeasured_ties(results: Sequence[CaseResult], is_strict: bool) -> None:
    """Fail the ties that the candidate loses, if they are too many to be rounding.

    This is for a recording of format 1, which has ties of exact inputs but no perturbed operations.
    """
    ties = [
        result
        for result in results
        if (rounding := result.observation.rounding) and rounding.depth is Depth.INPUTS
        if any(leaf.is_on_tie for leaf in rounding.leaves)
    ]
    lost_ties = [
        result
        for result in _select_status(ties, CaseStatus.INCONCLUSIVE)
        if result.relative_error > MAX_PASS_RATIO
    ]
    if is_strict or len(lost_ties) >= MIN_LOST_TIE_FRACTION * len(ties):
        for result in lost_ties:
            result.status = CaseStatus.DIFFERS
