"""Shrink a counterexample, keeping its kind of failure and its cause."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from octave_port.errors import UncheckedError
from octave_port.execution.seeds import attach_sample_seed, get_seed
from octave_port.execution.workers.steps import enter_step
from octave_port.generation.expressions import evaluate_expressions
from octave_port.generation.shrinker import measure_complexity, shrink_failure
from octave_port.spec.model import InputSpec, Sample
from octave_port.values.traversal import count_elements
from octave_port.verification.batches import Batch
from octave_port.verification.case_results import CaseResult, CaseStatus
from octave_port.verification.comparison import PATTERN_ERROR, STRUCTURE_ERROR, has_finite_outputs
from octave_port.verification.diagnosis.causes import DiagnosisRule
from octave_port.verification.engine import Engine
from octave_port.verification.oracle import Oracle
from octave_port.verification.tolerance.measured import MeasuredTolerance

# Confirming a failure costs dozens of calls, so at most this many are tried in one round.
MAX_CONFIRMATION_COUNT = 16
# The smallest failures that are ranked as the starting point of shrinking.
MAX_STARTING_POINTS = 100
# An unconfirmed failure whose relative error has fallen by more than this may be only rounding.
MIN_ERROR_RATIO = 1e-3


def rank_example(rule: DiagnosisRule | None, result: CaseResult) -> tuple[object, ...]:
    """Return a key that orders counterexamples by quality, and then by size."""
    return _rank_quality(rule, result), measure_complexity(result.case)


def _rank_quality(rule: DiagnosisRule | None, result: CaseResult) -> tuple[bool, bool]:
    """Return a key that is lowest if `result` shows the cause and has finite outputs."""
    return not (rule and rule.matches_result(result)), not has_finite_outputs(result.expected)


@enter_step("shrinking the counterexample")
def shrink_example(
    engine: Engine,
    policy: MeasuredTolerance,
    example: CaseResult,
    failures: Sequence[CaseResult],
    rule: DiagnosisRule | None,
) -> CaseResult:
    """Return a smaller confirmed failure like `example`, if a live reference has a spec."""
    oracle = policy.oracle
    if not (oracle and oracle.input_spec) or example.sample.sizes is None:
        return example
    # Only a few failures were confirmed, and a better one may be among the others.
    generated = (result for result in failures if result.sample.sizes is not None)
    smallest = sorted(generated, key=lambda result: count_elements(result.case))
    ranked = sorted([example, *smallest[:MAX_STARTING_POINTS]], key=partial(rank_example, rule))
    shrinker = _Shrinker(engine, policy, oracle, oracle.input_spec, rule, example.is_on_tie)
    with suppress(UncheckedError):  # `example` stands even if the step exceeds its limit
        example = shrinker.find_confirmed(ranked) or example
        return shrinker.shrink_confirmed(example)
    return example


class _Shrinker:
    def __init__(
        self,
        engine: Engine,
        policy: MeasuredTolerance,
        oracle: Oracle,
        input_spec: InputSpec,
        rule: DiagnosisRule | None,
        is_strict: bool,
    ) -> None:
        self._engine, self._policy, self._oracle = engine, policy, oracle
        self._input_spec, self._rule, self._is_strict = input_spec, rule, is_strict

    def shrink_confirmed(self, example: CaseResult) -> CaseResult:
        """Shrink without confirming, and confirm the end. If that fails, confirm every round."""
        steps: list[CaseResult] = []

        def select_plausible(results: Iterable[CaseResult]) -> CaseResult | None:
            plausible = next((r for r in results if _is_plausible(example, r)), None)
            steps.extend(filter(None, [plausible]))
            return plausible

        smallest = self._shrink(example, select_plausible)
        confirmed = self.find_confirmed(steps[::-1]) or example
        return smallest if confirmed is smallest else self._shrink(confirmed, self.find_confirmed)

    def _shrink(
        self, example: CaseResult, select: Callable[[Iterable[CaseResult]], CaseResult | None]
    ) -> CaseResult:
        """Shrink `example`, with `select` choosing among the similar failures of each round."""
        runner = self._oracle.runner
        signature, quality = _get_failure_signature(example), _rank_quality(self._rule, example)

        def find_first_failure(samples: list[Sample]) -> CaseResult | None:
            try:
                samples = evaluate_expressions(
                    runner.function, self._input_spec, samples, runner.step_call_timeout
                )
                samples = [attach_sample_seed(s, get_seed(example.case)) for s in samples]
                batch = Batch(samples, self._oracle.start_samples(samples))
                similar = (
                    result
                    for result in self._engine.compare_batch(batch)
                    if result.has_failed and _get_failure_signature(result) == signature
                    if _rank_quality(self._rule, result) <= quality
                )
                return select(similar)
            except UncheckedError:  # a timeout on a smaller case does not refute the larger one
                return None

        return shrink_failure(example, self._input_spec, find_first_failure)

    def find_confirmed(self, results: Iterable[CaseResult]) -> CaseResult | None:
        """Return an early one of `results` that differs after it is probed, in doubling groups."""
        remaining, group_size = islice(results, MAX_CONFIRMATION_COUNT), 1
        while group := list(islice(remaining, group_size)):
            if group[0].status is not CaseStatus.DIFFERS:
                self._policy.resolve_suspects(group, is_strict=self._is_strict)
            if confirmed := [result for result in group if result.status is CaseStatus.DIFFERS]:
                return confirmed[0]
            group_size *= 2
        return None


def _is_plausible(example: CaseResult, result: CaseResult) -> bool:
    """Return whether the unconfirmed `result` shows no new sign of ill-conditioning or rounding."""
    has_new_warning = result.expected.warning not in ("", example.expected.warning)
    min_error = MIN_ERROR_RATIO * min(example.relative_error, 1)
    return not has_new_warning and result.relative_error >= min_error


def _get_failure_signature(result: CaseResult) -> tuple[object, ...]:
    """Return what shrinking preserves, so that it does not end on another, degenerate failure."""
    errors = [mismatch.absolute_error for mismatch in result.mismatches]
    return (
        result.expected.status,
        result.actual.status,
        result.actual.error_kind,
        bool(result.actual.mutated_indices),
        STRUCTURE_ERROR in errors,
        PATTERN_ERROR in errors,
    )
