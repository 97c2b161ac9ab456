"""The source of a check's targeted cases and branch coverage: a live reference or a recording."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from functools import cached_property

from octave_port.execution.workers.steps import enter_step
from octave_port.generation.case_sources import CaseSource
from octave_port.generation.domains.duplicates import DuplicateFilter
from octave_port.generation.guidance.explorer import MAX_WORK, Explorer
from octave_port.generation.targeted.number_cases import select_port_numbers
from octave_port.generation.targeted.selection import generate_targeted_samples
from octave_port.generation.targeted.work import WorkMeter
from octave_port.recording.coverage import RecordedBranches, RecordedCoverage
from octave_port.recording.model import Observation
from octave_port.spec.model import Sample
from octave_port.values.traversal import count_elements
from octave_port.verification.batches import Batch
from octave_port.verification.oracle import Oracle

# The work that the rest of a finite domain may take: about half a second.
MAX_ENUMERATION_WORK = 400_000
# The cases from which that work is estimated.
_ENUMERATION_PILOT_COUNT = 8
# Unless the verdict depends on it, tracing a targeted case is worth about 20 ms.
_MAX_TRACED_STATEMENTS = 2000


class CoveragePlan(ABC):
    """A check calls these methods after its random cases have agreed."""

    @abstractmethod
    def list_targeted_samples(self) -> Sequence[Sample]:
        """Return the samples to run next."""

    @abstractmethod
    def start_batch(self, samples: Sequence[Sample]) -> Batch:
        """Return the batch of some of the targeted samples."""

    @abstractmethod
    def summarize_coverage(self, targeted: Sequence[Sample], *, is_exact: bool) -> RecordedCoverage:
        """Return the coverage with the `targeted` samples. `is_exact` traces every case."""


class RecordedPlan(CoveragePlan):
    def __init__(self, coverage: RecordedCoverage, targeted: Sequence[Observation]) -> None:
        self._coverage = coverage
        self._observations = {id(observation.sample): observation for observation in targeted}

    def list_targeted_samples(self) -> Sequence[Sample]:
        return [observation.sample for observation in self._observations.values()]

    def start_batch(self, samples: Sequence[Sample]) -> Batch:
        return Batch.from_observations([self._observations[id(sample)] for sample in samples])

    def summarize_coverage(self, targeted: Sequence[Sample], *, is_exact: bool) -> RecordedCoverage:
        return self._coverage


class LivePlan(CoveragePlan):
    """`collect_numbers` returns the numbers in the port."""

    def __init__(
        self,
        oracle: Oracle,
        source: CaseSource,
        seed: int,
        collect_numbers: Callable[[], Iterable[float]],
    ) -> None:
        self._oracle, self._source, self._seed = oracle, source, seed
        self._collect_numbers = collect_numbers
        self._is_exhaustive = source.is_exhaustive
        # The fixed calls and the first batch, which represents the later ones.
        self._samples = list(source.leading_samples)
        self._batch_count = 0
        self._searched_samples: list[Sample] = []
        self._tried_numbers: tuple[float, ...] | None = None

    @cached_property
    def _explorer(self) -> Explorer:
        spec = None if self._source.is_fixed else self._source.input_spec
        return Explorer(self._oracle.runner, spec, self._seed)

    def add_batch(self, samples: Sequence[Sample]) -> None:
        """Note a batch of the check's random or fixed `samples`."""
        if not self._batch_count or self._source.domain:
            self._samples += samples
        self._batch_count += 1

    @enter_step("estimating the work of all cases")
    def list_remaining_samples(self) -> list[Sample]:
        """Return the rest of a finite domain if its work is affordable, and else nothing."""
        source = self._source
        if self._is_exhaustive or not source.domain:
            return []
        stride = len(source.domain) // _ENUMERATION_PILOT_COUNT + 1
        pilots = list(filter(None, source.complete_samples(source.domain[::-stride])))
        measurements = WorkMeter(self._oracle.runner).measure_samples(pilots)
        pilot_work = math.fsum(terms.sum() for terms in measurements if terms is not None)
        if pilot_work * stride > MAX_ENUMERATION_WORK:
            return []
        self._is_exhaustive = True
        return self._select_new(filter(None, source.complete_samples(source.domain)))

    def _select_new(self, samples: Iterable[Sample]) -> list[Sample]:
        """Return those of `samples` that the check does not have, smallest first."""
        duplicates = DuplicateFilter()
        list(duplicates.select_new(self._samples))
        return sorted(duplicates.select_new(samples), key=lambda s: count_elements(s.case))

    @enter_step("choosing targeted cases")
    def list_targeted_samples(self) -> Sequence[Sample]:
        source, runner = self._source, self._oracle.runner
        self._searched_samples = self._explorer.search_samples(self._samples)
        if self._is_exhaustive or source.is_fixed or not source.input_spec:
            return []
        numbers = select_port_numbers(self._collect_numbers(), runner.function.literals)
        self._tried_numbers = (*runner.function.literals, *numbers)
        samples = generate_targeted_samples(runner, source, self._explorer, numbers, self._seed)
        return self._select_new([*self._searched_samples, *samples])

    def start_batch(self, samples: Sequence[Sample]) -> Batch:
        return Batch(samples, self._oracle.start_samples(samples))

    @enter_step("measuring coverage")
    def summarize_coverage(self, targeted: Sequence[Sample], *, is_exact: bool) -> RecordedCoverage:
        explorer = self._explorer
        has_untraced_cases = self._batch_count > 1 and not self._source.domain
        if explorer.summarize_coverage().unreached:
            searched_ids = set(map(id, self._searched_samples))
            untraced = [sample for sample in targeted if id(sample) not in searched_ids]
            max_work = MAX_WORK if is_exact else _MAX_TRACED_STATEMENTS
            work_counts = explorer.trace_samples(untraced, max_work)
            has_untraced_cases |= max(work_counts, default=0) > max_work
        if is_exact and explorer.summarize_coverage().is_sampled:
            explorer.trace_samples(self._samples)
        branches = explorer.summarize_coverage()
        is_sampled = branches.is_sampled or (bool(branches.unreached) and has_untraced_cases)
        unreached = [gap._asdict() for gap in branches.unreached]
        fields = asdict(branches) | {"unreached": unreached, "is_sampled": is_sampled}
        return RecordedCoverage(
            branches=RecordedBranches.model_validate(fields),
            is_exhaustive=self._is_exhaustive,
            targeted_count=len(targeted),
            numbers=self._tried_numbers,
        )
