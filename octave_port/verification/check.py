"""Run the engine over the batches of one `verify` check, and return its verdict."""

from collections.abc import Callable, Iterable, Sequence

from octave_port.errors import UncheckedError
from octave_port.execution.runner import Runner
from octave_port.recording.model import ReferenceMetadata
from octave_port.values.formatting import format_call
from octave_port.verification.batches import Batch
from octave_port.verification.case_results import CaseResult, CaseStatus
from octave_port.verification.conclusion.agreement import (
    describe_inconclusive_fixed_cases,
    describe_too_few_captured_cases,
    describe_too_few_cases,
    has_constant_output,
)
from octave_port.verification.conclusion.tally import ResultTally
from octave_port.verification.coverage.plans import CoveragePlan
from octave_port.verification.coverage.targeted_check import CoverageCheck
from octave_port.verification.draws.function_check import DrawCheck
from octave_port.verification.engine import Engine
from octave_port.verification.explanation import Explainer
from octave_port.verification.oracle import Oracle
from octave_port.verification.relaxations.relaxations import Relaxations
from octave_port.verification.tolerance.measured import MeasuredTolerance
from octave_port.verification.verdict import Verdict


class Check:
    """The check of one candidate. `vector_indices` selects the arguments that are vectors."""

    def __init__(
        self,
        reference: ReferenceMetadata,
        candidate: Runner,
        oracle: Oracle | None,
        vector_indices: Sequence[int] = (),
        relaxations: Relaxations | None = None,
        plan: CoveragePlan | None = None,
    ) -> None:
        self._policy = MeasuredTolerance(candidate, oracle)
        self._engine = Engine(candidate.start_cases, self._policy, reference.outputs, relaxations)
        self._explainer = Explainer(self._engine, self._policy, vector_indices, reference)
        self._coverage_check = CoverageCheck(self._engine, self._policy, plan)
        if relaxations:
            relaxations.is_python_port = candidate.language_name == "Python"
        self._verdict = Verdict(
            reference,
            language=candidate.language_name,
            is_live=bool(oracle),
            notes=list(reference.notes),
            coverage=self._coverage_check.coverage,
        )
        self._tally = ResultTally(self._verdict)

    @property
    def relaxations(self) -> Relaxations | None:
        return self._engine.relaxations

    @relaxations.setter
    def relaxations(self, relaxations: Relaxations | None) -> None:
        self._engine.relaxations = relaxations

    def run_batches(
        self,
        batches: Iterable[Batch],
        saved_failures: Batch,
        *,
        has_fixed_cases: bool,
        on_progress: Callable[[int], None] = lambda case_count: None,
        leading_calls: Batch | None = None,
    ) -> Verdict:
        """Return the verdict on `saved_failures` and `batches`, stopping at a batch that differs.

        With `has_fixed_cases`, the user chose the cases, and each has to be conclusive. The same
        holds for `leading_calls`, which run first and do not count toward MIN_CONCLUSIVE_CASES,
        except that a captured one may be inconclusive.
        """
        verdict, tally = self._verdict, self._tally
        verdict.relaxations = self.relaxations.describe_clauses() if self.relaxations else []
        if leading_calls and self._check_leading_calls(leading_calls):
            return verdict
        leading_count, leading_conclusive_count = verdict.cases, verdict.conclusive
        repeated_failures = [
            result
            for result in self._engine.check_batch(saved_failures, is_strict=True)
            if result.status is CaseStatus.DIFFERS
        ]
        results: list[CaseResult] = []
        is_nearly_constant = False
        for batch in batches:
            results = self._engine.check_batch(batch, is_strict=has_fixed_cases)
            self._count_results(results)
            is_first_batch = verdict.cases == leading_count + len(results)
            is_nearly_constant |= is_first_batch and has_constant_output(results)
            on_progress(verdict.cases)
            if repeated_failures or any(result.status is CaseStatus.DIFFERS for result in results):
                break
        if tally.reference_errors and not (tally.has_reference_returned or has_fixed_cases):
            raise UncheckedError(
                f"The reference raised an error on every case, so look at the inputs: "
                f"{tally.get_commonest_reference_error()}"
            )
        if repeated_failures and not verdict.differing:
            self._count_results(repeated_failures)
            results = [*results, *repeated_failures]
        if not verdict.differing:
            results = [*results, *self._check_targeted_cases()]
        if is_nearly_constant and not (
            has_fixed_cases or self._coverage_check.accounts_for_outputs()
        ):
            verdict.notes.append(
                "Nearly every case gave the same output. Give ranges that reach its other answers."
            )
        if self.relaxations:
            output_rows = (result.expected.outputs for result in results)
            verdict.notes += self.relaxations.describe_unmatched_paths(output_rows)
        if verdict.errors:
            verdict.notes.append(
                f"On {verdict.errors} cases both sides raised an error, so no numbers were "
                f"compared. Octave's commonest: {tally.get_commonest_reference_error()}"
            )
        if verdict.differing:
            self._conclude_difference(results, repeated_failures)
        else:
            generated_conclusive_count = verdict.conclusive - leading_conclusive_count
            if generated_conclusive_count:
                verdict.conclusive += tally.empty_result_count
                generated_conclusive_count += tally.empty_result_count
            self._conclude_agreement(
                has_fixed_cases, generated_conclusive_count, verdict.cases - leading_count
            )
        return verdict

    def _check_targeted_cases(self) -> list[CaseResult]:
        """Return the results on the targeted cases if one differs, and count them only then.

        They are no sample of the inputs, so they do not count toward MIN_CONCLUSIVE_CASES.
        """
        results = self._coverage_check.check_targeted_cases()
        if any(result.status is CaseStatus.DIFFERS for result in results):
            self._count_results(results)
            return results
        for result in results:
            self._tally.add_error(result)
        return []

    def _check_leading_calls(self, batch: Batch) -> bool:
        """Count the results on `batch`, and return whether one of them settles the verdict."""
        verdict = self._verdict
        results = self._engine.check_batch(batch, is_strict=True)
        self._count_results(results)
        self._tally.empty_result_count = 0
        if verdict.differing:
            confirmed = [result for result in results if result.status is CaseStatus.DIFFERS]
            self._conclude_difference(results, confirmed[:1])
            return True
        for result in results:
            is_required = not (verdict.reason or result.sample.origin)
            if result.status is CaseStatus.INCONCLUSIVE and is_required:
                verdict.reason = (
                    f"The call {format_call(verdict.name, result.case)} is inconclusive: "
                    "rounding alone moves the reference's answer as far as the port is from it."
                )
        return False

    def _count_results(self, results: Sequence[CaseResult]) -> None:
        self._coverage_check.add_results(results)
        self._tally.count_results(results)

    def _conclude_agreement(
        self, has_fixed_cases: bool, conclusive_count: int, case_count: int
    ) -> None:
        """Pass a candidate that differs on no case, or give the reason why it is unchecked.

        `conclusive_count` and `case_count` exclude the leading calls.
        """
        verdict, tally = self._verdict, self._tally
        verdict.notes += tally.list_agreement_notes()
        reason = verdict.reason
        if has_fixed_cases:
            reason = reason or describe_inconclusive_fixed_cases(verdict, tally)
        if self.relaxations and not (tally.has_compared_leaf or verdict.inconclusive):
            reason = reason or "Every output is ignored, so nothing was compared."
        if not has_fixed_cases:
            if tally.has_captured_case and not tally.has_generated_case:
                reason = reason or describe_too_few_captured_cases(verdict)
            else:
                reason = reason or describe_too_few_cases(verdict, conclusive_count, case_count)
            reason = reason or self._coverage_check.describe_constant_output()
        verdict.reason = reason
        if not reason:
            verdict.verdict = "identical" if tally.is_identical else "equal"

    def _conclude_difference(
        self, results: Sequence[CaseResult], repeated_failures: Sequence[CaseResult]
    ) -> None:
        """Fail the candidate, with a counterexample and a cause from the last batch's `results`."""
        verdict = self._verdict
        draw_check = self._create_draw_check() if verdict.metadata.shares_draws else None
        if draw_check:
            draw_check.validate_alignment(results)
        verdict.verdict, verdict.reason = "differs", None
        if unprobed_count := sum(
            result.status is CaseStatus.INCONCLUSIVE and not result.observation.rounding
            for result in results
        ):
            verdict.notes.append(
                f"{unprobed_count} more cases do not match. The verdict was settled without "
                "probing them, so they count as inconclusive."
            )
        verdict.counterexample, cause = self._explainer.explain_failure(results, repeated_failures)
        if cause:
            verdict.cause_id, verdict.cause = cause.id, cause.text
        verdict.divergence = self._explainer.find_divergence(verdict.counterexample, results)
        if draw_check and (note := draw_check.describe_counterexample(verdict.counterexample)):
            verdict.notes.append(note)

    def _create_draw_check(self) -> DrawCheck:
        oracle, outputs = self._policy.oracle, self._verdict.metadata.outputs
        reference = oracle.runner if oracle else None
        return DrawCheck(reference, self._policy.candidate, outputs, self.relaxations)
