"""The effects of the reference on its cases: from Octave, or from a recording."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from octave_port.errors import UncheckedError
from octave_port.execution.drivers.protocol import INPUT_ERROR_KIND, LIMIT_ERROR_KIND
from octave_port.execution.effects.model import Effects
from octave_port.execution.effects.octave.runner import OctaveEffectRunner
from octave_port.execution.workers.steps import enter_step
from octave_port.generation.case_sources import CaseSource
from octave_port.recording.coverage import RecordedCoverage
from octave_port.recording.effects.model import EffectObservation, EffectRecording
from octave_port.recording.effects.tolerances import MeasurementLevel
from octave_port.recording.model import ReferenceMetadata
from octave_port.spec.model import Sample
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.formatting import format_call
from octave_port.verification.batches import split_batches
from octave_port.verification.coverage.plans import LivePlan
from octave_port.verification.effects.rounding.measurement import measure_effects
from octave_port.verification.oracle import describe_missing_input
from octave_port.verification.requests.live_reference import CASES_PER_BATCH, count_sample_elements

# A case that plots takes the port about 20 ms, so a failing check ends within seconds.
CASES_PER_RUN = 100


class EffectBatch(NamedTuple):
    """Cases whose effects in the reference may still be computed while the port runs."""

    samples: Sequence[Sample]
    wait_for_observations: Callable[[], Sequence[EffectObservation]]


class EffectReference(ABC):
    metadata: ReferenceMetadata
    is_script: bool
    # Whether the user chose the cases, so that their number is no requirement.
    has_fixed_cases: bool

    @abstractmethod
    def start_batches(self) -> Iterator[EffectBatch]:
        """Yield the fixed and the random cases."""

    @abstractmethod
    def list_targeted_samples(self) -> Sequence[Sample]:
        """Return the samples to run once the others have agreed."""

    @abstractmethod
    def start_batch(self, samples: Sequence[Sample]) -> EffectBatch:
        """Return the batch of some of the targeted samples."""

    @abstractmethod
    def summarize_coverage(self, targeted: Sequence[Sample]) -> RecordedCoverage | None:
        """Return the coverage with the `targeted` samples. A script has none."""

    @abstractmethod
    def measure_observations(
        self, observations: Sequence[EffectObservation], level: MeasurementLevel
    ) -> Sequence[EffectObservation]:
        """Return `observations` with the tolerances of `level`, if those can be measured."""


class RecordedEffects(EffectReference):
    def __init__(self, recording: EffectRecording) -> None:
        self.metadata, self.is_script = recording.metadata, recording.is_script
        self.has_fixed_cases, self._coverage = recording.has_fixed_cases, recording.coverage
        self._observations = {id(o.sample): o for o in recording.observations}
        samples = [observation.sample for observation in recording.observations]
        index = len(samples) - (self._coverage.targeted_count if self._coverage else 0)
        self._samples, self._targeted_samples = samples[:index], samples[index:]

    def start_batches(self) -> Iterator[EffectBatch]:
        return map(self.start_batch, _split_samples(self._samples))

    def list_targeted_samples(self) -> Sequence[Sample]:
        return self._targeted_samples

    def start_batch(self, samples: Sequence[Sample]) -> EffectBatch:
        return EffectBatch(samples, lambda: [self._observations[id(s)] for s in samples])

    def summarize_coverage(self, targeted: Sequence[Sample]) -> RecordedCoverage | None:
        return self._coverage

    def measure_observations(
        self, observations: Sequence[EffectObservation], level: MeasurementLevel
    ) -> Sequence[EffectObservation]:
        return observations


class LiveEffects(EffectReference):
    """Runs `function` through `runner`. `plan` is None if it has no arguments."""

    def __init__(
        self,
        function: OctaveFunction,
        metadata: ReferenceMetadata,
        runner: OctaveEffectRunner,
        case_source: CaseSource,
        plan: LivePlan | None,
    ) -> None:
        self.metadata, self.is_script = metadata, function.is_script
        self.has_fixed_cases = case_source.is_fixed
        self.function, self.runner, self.case_source = function, runner, case_source
        self._plan = plan

    def start_batches(self) -> Iterator[EffectBatch]:
        source, plan = self.case_source, self._plan
        yield from map(self.start_batch, _split_samples(source.leading_samples))
        for samples in split_batches(source.samples, count_sample_elements, CASES_PER_BATCH):
            if plan:
                plan.add_batch(samples)
            yield from map(self.start_batch, _split_samples(samples))
        if plan:
            yield from map(self.start_batch, _split_samples(plan.list_remaining_samples()))

    def list_targeted_samples(self) -> Sequence[Sample]:
        return self._plan.list_targeted_samples() if self._plan else []

    def start_batch(self, samples: Sequence[Sample]) -> EffectBatch:
        wait_for_effects = self.runner.start_cases([sample.case for sample in samples])
        return EffectBatch(samples, partial(self._collect_observations, samples, wait_for_effects))

    def summarize_coverage(self, targeted: Sequence[Sample]) -> RecordedCoverage | None:
        return self._plan.summarize_coverage(targeted, is_exact=True) if self._plan else None

    @enter_step("measuring rounding")
    def measure_observations(
        self, observations: Sequence[EffectObservation], level: MeasurementLevel
    ) -> Sequence[EffectObservation]:
        tolerances = measure_effects(
            self.runner,
            [observation.sample.case for observation in observations],
            [observation.effects for observation in observations],
            level=level,
            earlier=[observation.tolerances for observation in observations],
        )
        return [replace(o, tolerances=t) for o, t in zip(observations, tolerances, strict=True)]

    def _collect_observations(
        self, samples: Sequence[Sample], wait_for_effects: Callable[[], list[Effects]]
    ) -> list[EffectObservation]:
        all_effects = wait_for_effects()
        for sample, effects in zip(samples, all_effects, strict=True):
            if reason := self._describe_failure(sample, effects):
                raise UncheckedError(reason)
        cases = [sample.case for sample in samples]
        level = MeasurementLevel.INVENTED_VALUES
        tolerances = measure_effects(self.runner, cases, all_effects, level=level)
        return list(map(EffectObservation, samples, all_effects, tolerances))

    def _describe_failure(self, sample: Sample, effects: Effects) -> str | None:
        """Return why `effects` are no evidence about the reference, or None if they are."""
        outcome = effects.outcome
        if outcome.status in ("returned", "skipped"):
            return None
        call = f" on {format_call(self.function.name, sample.case)}" if sample.case else ""
        location = f" at {effects.error_location}" if effects.error_location else ""
        if outcome.status != "error":
            advice = " If it is only slow, raise --timeout." * (outcome.status == "timeout")
            return f"The reference {outcome.message}{location}{call}.{advice}"
        if outcome.error_kind == INPUT_ERROR_KIND:
            return (
                f"The reference waits for input{location}{call}. "
                "Give each answer on a line of a file, with --stdin FILE."
            )
        if reason := describe_missing_input(self.function, outcome.error_kind, outcome.message):
            return f"{reason.removesuffix('.')}. It stops{location}." if location else reason
        if sample.case and outcome.error_kind != LIMIT_ERROR_KIND:
            return None  # a function may reject its arguments
        return f"The reference stops{location}{call}: {outcome.message}"


def _split_samples(samples: Sequence[Sample]) -> Iterator[list[Sample]]:
    return split_batches(samples, count_sample_elements, CASES_PER_RUN)
