"""Run the port on each case of a reference that has effects, and return the verdict."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol

from octave_port.errors import UncheckedError
from octave_port.execution.effects.model import Effects
from octave_port.recording.effects.model import EffectObservation
from octave_port.recording.effects.tolerances import MeasurementLevel
from octave_port.spec.compare_model import CompareSpec
from octave_port.spec.model import Sample
from octave_port.values.arguments import Case
from octave_port.values.traversal import count_elements
from octave_port.verification.conclusion.agreement import (
    describe_too_few_captured_cases,
    describe_too_few_cases,
)
from octave_port.verification.coverage.model import Coverage
from octave_port.verification.coverage.resource_limits import CaseExtent
from octave_port.verification.draws.function_check import MIN_MISALIGNED_FRACTION
from octave_port.verification.draws.misalignment import describe_count_difference
from octave_port.verification.effects.findings import EffectKind, Status
from octave_port.verification.effects.judge import Judge
from octave_port.verification.effects.results import EffectSummary, RunResult, is_conclusive
from octave_port.verification.effects.rounding.evidence import has_accurate_result
from octave_port.verification.effects.tolerances.variations import omit_perturbed_runs
from octave_port.verification.scripts.comparison import compare_run
from octave_port.verification.scripts.references import EffectBatch, EffectReference
from octave_port.verification.verdict import Verdict

# The mismatching cases that are measured at once, smallest first. A difference ends the check.
SUSPECTS_PER_ROUND = 8


class EffectCandidate(Protocol):
    language_name: str

    def start_cases(self, cases: Sequence[Case]) -> Callable[[], list[Effects]]: ...


def _validate_alignment(suspects: Sequence[RunResult]) -> None:
    """Raise UncheckedError if so many of `suspects` are misaligned that the others may be too."""
    reasons = [run.misalignment for run in suspects if run.misalignment and not run.differences]
    is_common = len(reasons) >= MIN_MISALIGNED_FRACTION * len(suspects) and len(suspects) > 1
    if is_common and not any(f.kind is EffectKind.ERROR for r in suspects for f in r.differences):
        raise UncheckedError(reasons[len(reasons) // 2])


class EffectCheck:
    """The check of one candidate. It fills `verdict`."""

    def __init__(
        self,
        reference: EffectReference,
        candidate: EffectCandidate,
        compare_spec: CompareSpec | None,
        verdict: Verdict,
    ) -> None:
        self._reference, self._candidate, self._compare_spec = reference, candidate, compare_spec
        self._verdict = verdict
        self._summary = verdict.effects = EffectSummary(reference.is_script)
        self._extent, self._coverage = CaseExtent(), Coverage()
        self._is_identical = True
        self._has_only_parameters = False
        self._has_captured_case = self._has_generated_case = False
        self._misalignment: str | None = None

    def run_batches(self, on_progress: Callable[[int], None]) -> Verdict:
        """Return the verdict, stopping at the first batch that differs."""
        verdict = self._verdict
        for batch in self._reference.start_batches():
            self._extent.add_samples(batch.samples)
            self._count_runs(self._check_batch(batch))
            on_progress(verdict.cases)
            if verdict.differing:
                break
        else:
            self._check_targeted_cases()
        if verdict.differing:
            run = self._summary.shown_run
            assert run
            verdict.verdict, verdict.cause = "differs", run.differences[0].cause
            if run.actual.outcome.status == "returned" and (
                note := describe_count_difference(run.expected.draws, run.actual.draws)
            ):
                verdict.notes.append(note)
        elif reason := self._describe_missing_evidence():
            verdict.reason = reason
        else:
            verdict.verdict = "identical" if self._is_identical else "equal"
        return verdict

    def _check_targeted_cases(self) -> None:
        """Count the targeted cases only if one differs, since they are no sample of the inputs."""
        reference, coverage = self._reference, self._coverage
        runs, limit = self._extent.run_within_limits(
            reference.list_targeted_samples(), self._check_samples
        )
        if any(run.differences for run in runs):
            self._count_runs(runs)
        elif summary := reference.summarize_coverage([run.sample for run in runs]):
            for run in runs:
                self._add_evidence(run)
            coverage.branches, coverage.is_exhaustive = summary.branches, summary.is_exhaustive
            coverage.limit = limit or coverage.limit or summary.limit
            coverage.targeted_cases = len(runs)
            coverage.targeted_identical = sum(run.is_identical for run in runs)
            self._verdict.coverage = coverage

    def _check_samples(self, samples: Sequence[Sample]) -> list[RunResult]:
        return self._check_batch(self._reference.start_batch(samples)) if samples else []

    def _check_batch(self, batch: EffectBatch) -> list[RunResult]:
        """Return the runs of `batch`. One that has differences was measured."""
        wait_for_effects = self._candidate.start_cases([sample.case for sample in batch.samples])
        pairs = []
        for observation, actual in zip(
            batch.wait_for_observations(), wait_for_effects(), strict=True
        ):
            if limit := self._extent.describe_exhaustion(
                "port", observation.sample, actual.outcome
            ):
                self._coverage.limit = limit
            elif actual.outcome.status != "skipped":
                pairs.append((observation, actual))
        # A recording has all perturbed runs. As in a live check, only a mismatch uses them.
        runs = [
            self._compare_pair(replace(o, tolerances=omit_perturbed_runs(o.tolerances)), actual)[0]
            for o, actual in pairs
        ]
        _validate_alignment([run for run in runs if run.is_suspect])
        suspects = [pair for pair, run in zip(pairs, runs, strict=True) if run.is_suspect]
        suspects.sort(key=lambda pair: count_elements(pair[0].sample.case))
        runs = [run for run in runs if not run.is_suspect]
        for start in range(0, len(suspects), SUSPECTS_PER_ROUND):
            if any(run.differences for run in runs):
                self._note_unmeasured_cases(len(suspects) - start)
                break
            runs += self._resolve_suspects(suspects[start : start + SUSPECTS_PER_ROUND])
        return runs

    def _resolve_suspects(
        self, pairs: Sequence[tuple[EffectObservation, Effects]]
    ) -> list[RunResult]:
        """Return the runs of `pairs`, each measured until it agrees or certainly differs."""
        runs = []
        for level in (MeasurementLevel.OPERATIONS, MeasurementLevel.CONFIRMED):
            observations = self._reference.measure_observations([o for o, _ in pairs], level)
            remaining = []
            for observation, (_, actual) in zip(observations, pairs, strict=True):
                run, is_certain = self._compare_pair(observation, actual)
                if run.is_suspect and not is_certain and level is not MeasurementLevel.CONFIRMED:
                    remaining.append((observation, actual))
                else:
                    runs.append(replace(run, has_excused_entries=True))
            if not (pairs := remaining):
                break
        return runs

    def _compare_pair(
        self, observation: EffectObservation, actual: Effects
    ) -> tuple[RunResult, bool]:
        """Return the run, and whether it has a difference that no further measurement excuses."""
        expected = observation.effects
        judge = Judge(expected, observation.tolerances)
        run = compare_run(observation.sample, expected, actual, judge, self._compare_spec)
        if self._reference.is_script:
            self._has_only_parameters = judge.has_undecided_entry and not has_accurate_result(
                expected, observation.tolerances
            )
        return run, judge.has_gross_difference

    def _note_unmeasured_cases(self, count: int) -> None:
        self._verdict.cases += count
        self._verdict.inconclusive += count
        self._verdict.notes.append(
            f"{count} more cases do not match. The verdict was settled without probing them, "
            "so they count as inconclusive."
        )

    def _count_runs(self, runs: Sequence[RunResult]) -> None:
        verdict, summary = self._verdict, self._summary
        for run in runs:
            is_rejected = run.expected.outcome.status == run.actual.outcome.status == "error"
            verdict.cases += 1
            self._has_captured_case |= run.sample.origin is not None
            self._has_generated_case |= run.sample.sizes is not None
            verdict.compared += run.is_compared
            if run.differences:
                verdict.differing += 1
            elif is_rejected:
                verdict.errors += 1
                verdict.identical += 1
            elif run.is_compared and not run.misalignment:
                verdict.conclusive += 1
                verdict.identical += run.is_identical
            else:
                verdict.inconclusive += any(f.status is Status.NOT_COMPARED for f in run.findings)
            summary.add_run(run)
            self._add_evidence(run)
        if failures := [run for run in runs if run.differences]:
            summary.shown_run = min(failures, key=lambda run: count_elements(run.sample.case))

    def _add_evidence(self, run: RunResult) -> None:
        """Add what a counted or a targeted `run` shows about the port."""
        verdict = self._verdict
        self._is_identical &= run.is_identical
        self._misalignment = self._misalignment or run.misalignment
        errors = (finding.relative_error for finding in filter(is_conclusive, run.findings))
        verdict.worst_error = max([verdict.worst_error, *errors])
        notes = (*run.expected.notes, *run.actual.notes)
        verdict.notes += [note for note in dict.fromkeys(notes) if note not in verdict.notes]
        if run.is_compared:
            self._coverage.add_sample(run.sample)

    def _describe_missing_evidence(self) -> str | None:
        """Return why a candidate that differs on no case does not pass, or None if it does."""
        verdict = self._verdict
        if self._misalignment:
            return self._misalignment
        if verdict.errors == verdict.cases and self._summary.shown_run:
            message = self._summary.shown_run.expected.outcome.message
            return f"The reference raised an error on every case, so look at the inputs: {message}"
        if self._has_only_parameters:
            return (
                "Rounding decides every result of the reference, so only its parameters could be "
                "compared. Keep an earlier iterate or another accurate result in a variable."
            )
        if not verdict.conclusive:
            variables = ", or has a variable that the port also has" * self._reference.is_script
            return (
                "Nothing could be compared. A check needs a reference that prints a number, "
                f"plots a series or writes a file{variables}."
            )
        if self._reference.has_fixed_cases:
            return None
        if self._has_captured_case and not self._has_generated_case:
            return describe_too_few_captured_cases(verdict)
        return describe_too_few_cases(verdict, verdict.conclusive, verdict.cases)
