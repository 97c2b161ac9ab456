"""Reduce the results of a failed check to one small counterexample and its likely cause."""

from collections.abc import Sequence
from functools import partial

from octave_port.errors import UncheckedError
from octave_port.execution.python_runner import PythonRunner
from octave_port.execution.workers.steps import enter_step
from octave_port.recording.model import ReferenceMetadata
from octave_port.values.model import CellArray, FunctionHandle, Struct
from octave_port.verification.batches import Batch
from octave_port.verification.case_results import CaseResult, CaseStatus
from octave_port.verification.comparison import compute_magnitude
from octave_port.verification.diagnosis.boundaries import confirm_boundary
from octave_port.verification.diagnosis.causes import Cause, DiagnosisRule
from octave_port.verification.diagnosis.optional_arguments import add_optional_argument_cause
from octave_port.verification.diagnosis.rules import BROADCAST, RULES
from octave_port.verification.diagnosis.selection import select_rule
from octave_port.verification.diagnosis.shrinking import rank_example, shrink_example
from octave_port.verification.divergence.model import Divergence
from octave_port.verification.engine import Engine
from octave_port.verification.leaves.alignment import LeafAligner
from octave_port.verification.tolerance.measured import MeasuredTolerance

# The failures that are retried with the other vector convention before all cases are.
CONVENTION_PILOT_COUNT = 20
# A statement about the result in general allows this fraction of passes with nonzero outputs.
MAX_GENERAL_PASS_FRACTION = 0.1

_EXPECTS_2D = Cause(
    "expects_2d_vectors", "It fails only when vectors are 1-D, and passes without --vectors flat."
)
_EXPECTS_1D = Cause(
    "expects_1d_vectors",
    "It expects 1-D vectors, and fails only on 2-D ones: it passes with --vectors flat.",
)


class Explainer:
    def __init__(
        self,
        engine: Engine,
        policy: MeasuredTolerance,
        vector_indices: Sequence[int],
        metadata: ReferenceMetadata,
    ) -> None:
        self._engine, self._policy, self._vector_indices = engine, policy, vector_indices
        self._metadata = metadata

    def explain_failure(
        self, results: Sequence[CaseResult], repeated_failures: Sequence[CaseResult]
    ) -> tuple[CaseResult, Cause | None]:
        """Return the counterexample to report, and the cause if one is recognised.

        `repeated_failures` are saved counterexamples that still differ, so they are already small.
        """
        confirmed = [result for result in results if result.status is CaseStatus.DIFFERS]
        if confirmed[0].actual.status in ("timeout", "crashed"):
            return confirmed[0], None
        failures = [result for result in results if result.has_failed]
        passes = [result for result in results if result.has_passed]
        test_boundary = partial(
            confirm_boundary, self._policy.candidate, self._create_aligner(), results
        )
        rule = select_rule(failures, passes, RULES, confirm_boundary=test_boundary)
        example = min(repeated_failures or confirmed, key=partial(rank_example, rule))
        if not repeated_failures:
            example = shrink_example(self._engine, self._policy, example, failures, rule)
        language = self._policy.candidate.language_name
        if cause := self._retry_with_other_convention(results):
            if rule is BROADCAST:
                cause = Cause(cause.id, f"{cause.text} {BROADCAST.text}")
            return example, cause
        from octave_port.verification.suggestions.page_axis import find_page_axis_cause
        from octave_port.verification.suggestions.suggester import ClauseSuggester

        parameters, output_names = self._metadata.parameters, self._metadata.outputs
        if language == "Python" and (
            cause := find_page_axis_cause(self._engine, failures, parameters, output_names)
        ):
            return example, cause
        cause = _build_cause(rule, language, results) if rule else None
        cause = add_optional_argument_cause(results, parameters, cause)
        suggester = ClauseSuggester(self._engine, self._policy, self._metadata)
        return example, suggester.extend_cause([*results, *repeated_failures], cause)

    def find_divergence(
        self, example: CaseResult, results: Sequence[CaseResult]
    ) -> Divergence | None:
        """Return the first variable that diverges on `example`. That takes a live reference."""
        from octave_port.verification.divergence.search import find_divergence

        if not (oracle := self._policy.oracle):
            return None
        candidate = self._policy.candidate
        return find_divergence(oracle.runner, candidate, self._create_aligner(), example, results)

    def _create_aligner(self) -> LeafAligner:
        return LeafAligner(self._metadata.outputs, self._engine.relaxations)

    @enter_step("retrying with the other vector convention")
    def _retry_with_other_convention(self, results: Sequence[CaseResult]) -> Cause | None:
        """Return a cause if the port passes with 1-D vectors in place of 2-D, or the reverse."""
        candidate = self._policy.candidate
        may_have_vectors = self._vector_indices or any(
            isinstance(argument, CellArray | Struct | FunctionHandle)
            for result in results
            for argument in result.case
        )
        if not (may_have_vectors and isinstance(candidate, PythonRunner)):
            return None
        original_convention = candidate.flat_indices, candidate.flattens_nested_vectors
        was_flat = any(original_convention)
        candidate.flat_indices = () if was_flat else self._vector_indices
        candidate.flattens_nested_vectors = not was_flat
        try:
            pilot = [result for result in results if result.has_failed][:CONVENTION_PILOT_COUNT]
            for selection in (pilot, results):
                batch = Batch.from_observations([result.observation for result in selection])
                retried = self._engine.check_batch(batch)
                if any(result.status >= CaseStatus.UNCOMPARED for result in retried):
                    return None
        except UncheckedError:  # the verdict is settled, and only this cause is lost
            return None
        finally:
            candidate.flat_indices, candidate.flattens_nested_vectors = original_convention
        return _EXPECTS_2D if was_flat else _EXPECTS_1D


def _build_cause(rule: DiagnosisRule, language: str, results: Sequence[CaseResult]) -> Cause:
    """Return the cause of `rule`, limited to the failures if many of `results` contradict it."""
    text = rule.build_cause(language).text
    outputs = (result.expected.comparands for result in results if result.has_passed)
    pass_count = sum(any(map(compute_magnitude, leaves)) for leaves in outputs)
    if rule.is_general and pass_count > MAX_GENERAL_PASS_FRACTION * len(results):
        text = f"On the cases that differ, {text[0].lower()}{text[1:]}"
    return Cause(rule.id, f"{text} {rule.alternatives}".rstrip())
