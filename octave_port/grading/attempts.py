"""The engine's results for one way of calling one function of a submission."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from octave_port.courses.known_bugs import find_known_bugs
from octave_port.execution.calls import Outcome
from octave_port.grading.references.answer_key import GRADING_TOLERANCE, FunctionKey
from octave_port.grading.results import Language
from octave_port.recording.model import Observation
from octave_port.values.arguments import Case
from octave_port.values.model import Array, Value
from octave_port.verification.batches import Batch
from octave_port.verification.case_results import CaseResult
from octave_port.verification.comparison import orient_vector
from octave_port.verification.diagnosis.causes import Cause
from octave_port.verification.engine import Engine
from octave_port.verification.mismatches import MismatchKind

RunCases: TypeAlias = Callable[[Sequence[Case]], Sequence[Outcome]]


class Plausibility(NamedTuple):
    """Compares higher for the way of calling that the student more likely intended."""

    score: float
    # Of all outputs on all cases, the fractions that pass and that have the expected shape.
    passing_fraction: float
    expected_shape_fraction: float
    # The fraction of the cases on which it returned.
    returned_fraction: float


@dataclass(frozen=True)
class Attempt:
    """`results` are those of the first cases of `key`, which need not be all of them."""

    key: FunctionKey
    language: Language
    results: Sequence[CaseResult]

    @property
    def outcomes(self) -> list[Outcome]:
        return [result.actual for result in self.results]

    @cached_property
    def passing_mask(self) -> Array:
        """Return whether each output passes: a row for each case, a column for each output."""
        mask = np.ones((len(self.results), len(self.key.rubric.points)), bool)
        for row, result in zip(mask, self.results, strict=True):
            for mismatch in result.failures:
                row[mismatch.output_index] = False
        return mask

    @property
    def has_passed(self) -> bool:
        return bool(self.passing_mask.all())

    @cached_property
    def aborted_outcome(self) -> Outcome | None:
        """Return the timeout or crash that ended the batch, if any."""
        return next((o for o in self.outcomes if o.status in ("timeout", "crashed")), None)

    @cached_property
    def score(self) -> float:
        """Return the sum of the points of the outputs that pass on every case."""
        points = np.array(list(self.key.rubric.points.values()))
        return round(float(points[self.passing_mask.all(axis=0)].sum()), 6)

    @cached_property
    def known_bugs(self) -> list[Cause]:
        if self.has_passed:
            return []
        return find_known_bugs(self.key.rubric.name, self.results, GRADING_TOLERANCE)

    @property
    def plausibility(self) -> Plausibility:
        misshapen_count = sum(
            mismatch.kind is not MismatchKind.VALUE
            for result in self.results
            for mismatch in result.failures
        )
        return Plausibility(
            self.score,
            float(self.passing_mask.mean()),
            1 - misshapen_count / self.passing_mask.size,
            float(np.mean([outcome.status == "returned" for outcome in self.outcomes])),
        )


def run_attempt(key: FunctionKey, language: Language, run_cases: RunCases) -> Attempt:
    """Return the attempt that `run_cases` makes on every case of `key`."""
    return Attempt(key, language, check_cases(key, language, run_cases, key.observations))


def check_cases(
    key: FunctionKey, language: Language, run_cases: RunCases, observations: Sequence[Observation]
) -> list[CaseResult]:
    """Run the engine on `observations`, which are from `key`, with grading's fixed tolerance."""
    rubric = key.rubric
    # A vector's orientation matters only in Octave, and not in an output that is only plotted.
    ignores_orientation = [language == "python" or name == rubric.curve for name in rubric.points]

    def start_candidate(cases: Sequence[Case]) -> Callable[[], list[Outcome]]:
        pairs = zip(observations, run_cases(cases), strict=True)
        return lambda: [_conform_outputs(*pair, ignores_orientation) for pair in pairs]

    engine = Engine(start_candidate, GRADING_TOLERANCE, list(rubric.points))
    return engine.check_batch(Batch.from_observations(observations))


def _conform_outputs(
    observation: Observation, actual: Outcome, ignores_orientation: Sequence[bool]
) -> Outcome:
    """Return `actual` without surplus outputs, and with vectors in the reference's orientation."""
    outputs: list[Value] = list(actual.outputs[: len(ignores_orientation)])
    is_changed = len(outputs) < len(actual.outputs)
    for index, expected in enumerate(observation.outcome.comparands[: len(outputs)]):
        if isinstance(expected, np.ndarray) and (ignores_orientation[index] or expected.size <= 1):
            oriented = orient_vector(expected, actual.comparands[index])
            if oriented is not actual.comparands[index]:
                outputs[index], is_changed = oriented, True
    return replace(actual, outputs=tuple(outputs)) if is_changed else actual
