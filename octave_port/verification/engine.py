"""The loop of every check: run the candidate, find its mismatches, and apply a tolerance policy."""

import operator
from collections.abc import Callable, Sequence
from itertools import starmap
from typing import TypeAlias

from octave_port.execution.calls import Outcome
from octave_port.recording.model import Observation
from octave_port.values.arguments import Case
from octave_port.verification.batches import Batch
from octave_port.verification.case_results import CaseResult, CaseStatus
from octave_port.verification.comparison import is_identical
from octave_port.verification.leaves.alignment import FlatOutcome, LeafAligner
from octave_port.verification.mismatches import find_mismatches
from octave_port.verification.relaxations.relaxations import Relaxations
from octave_port.verification.tolerance.policy import TolerancePolicy

# Starts the candidate on the cases, and returns a function that waits for their outcomes.
StartCandidate: TypeAlias = Callable[[Sequence[Case]], Callable[[], Sequence[Outcome]]]


class Engine:
    def __init__(
        self,
        start_candidate: StartCandidate,
        policy: TolerancePolicy,
        output_names: Sequence[str],
        relaxations: Relaxations | None = None,
    ) -> None:
        self._start_candidate, self._policy = start_candidate, policy
        self._aligner = LeafAligner(output_names, relaxations)
        policy.set_aligner(self._aligner)

    @property
    def relaxations(self) -> Relaxations | None:
        """Return the relaxations in force. The policy and its oracle follow an assignment."""
        return self._aligner.relaxations

    @relaxations.setter
    def relaxations(self, relaxations: Relaxations | None) -> None:
        self._aligner.relaxations = relaxations

    def check_batch(self, batch: Batch, *, is_strict: bool = False) -> list[CaseResult]:
        """Return the results on `batch`, after the further calls that the policy needs."""
        results = self.compare_batch(batch)
        self._policy.resolve_suspects(results, is_strict=is_strict)
        return results

    def compare_batch(self, batch: Batch) -> list[CaseResult]:
        """Return the results on `batch` from one call of each case, without the skipped ones."""
        cases = self._aligner.convert_cases([sample.case for sample in batch.samples])
        wait_for_outcomes = self._start_candidate(cases)
        calls = list(zip(batch.wait_for_observations(), cases, wait_for_outcomes(), strict=True))
        results = list(starmap(self._compare_case, calls))
        if self._aligner.call_history.revoke_decisions():
            results = list(starmap(self._compare_case, calls))
        return [result for result in results if result.status is not CaseStatus.SKIPPED]

    def _compare_case(
        self, observation: Observation, port_case: Case, actual: Outcome
    ) -> CaseResult:
        expected = observation.outcome
        if self._policy.compares_leaves and (
            self._aligner.relaxations or not (expected.is_numeric and actual.is_numeric)
        ):
            expected = self._aligner.flatten_outcome(expected)
            actual = self._aligner.align_outcome(expected, actual, observation.case, is_port=True)
        result = CaseResult(observation, actual, flat_expected=expected)
        is_relaxed = isinstance(actual, FlatOutcome) and (
            actual.is_relaxed or any(map(operator.is_not, port_case, observation.case))
        )
        if is_relaxed or actual.mutated_indices or not is_identical(expected, actual):
            result.mismatches = find_mismatches(
                expected,
                actual,
                self._aligner.list_paths(expected),
                allow_fewer_outputs=self._policy.allows_fewer_outputs,
            )
            self._policy.classify_case(result)
        return result
