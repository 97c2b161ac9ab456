"""Find variations of captured calls on which the reference behaves as it does on those calls."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import cycle, islice

import numpy as np

from octave_port.generation.captured.variations.arrays import Domain
from octave_port.generation.captured.variations.mutation import mutate_case
from octave_port.generation.captured.variations.positions import Position
from octave_port.generation.captured.variations.screening import Screen
from octave_port.generation.domains.duplicates import DuplicateFilter
from octave_port.generation.inference.trials.results import TrialResult
from octave_port.spec.model import Sample
from octave_port.values.traversal import count_elements

# The numbers in all proposals: 32 MB, which takes a few seconds to send to Octave and to the port.
MAX_TOTAL_ELEMENTS = 4_000_000
# Proposals for each requested variation. Some repeat an earlier one, or are invalid.
_PROPOSALS_PER_VARIATION = 4
_PROPOSALS_PER_ROUND = 100


def find_variations(
    bases: Sequence[tuple[Sample, TrialResult]],
    domains: Mapping[Position, Domain],
    screen: Screen,
    count: int,
    seed: int,
) -> list[Sample]:
    """Return up to `count` distinct variations of `bases`, on which the reference has returned.

    A variation is valid if it returns with no warning, and no infinite, complex or empty output,
    that its base does not have.
    """
    duplicates = DuplicateFilter()
    list(duplicates.select_new(sample for sample, _ in bases))
    proposals = _generate_proposals(bases, domains, screen.function.literals, seed)
    proposals = islice(proposals, _PROPOSALS_PER_VARIATION * count)
    distinct = (pair for pair in proposals if list(duplicates.select_new(pair[:1])))
    variations: list[Sample] = []
    while not screen.is_exhausted and (
        batch := list(islice(distinct, min(count - len(variations), _PROPOSALS_PER_ROUND)))
    ):
        results = screen.run_cases([sample.case for sample, _ in batch])
        variations += [
            sample
            for (sample, base_result), result in zip(batch, results, strict=True)
            if not result.flaws & ~base_result.flaws
        ]
    return variations


def _generate_proposals(
    bases: Sequence[tuple[Sample, TrialResult]],
    domains: Mapping[Position, Domain],
    thresholds: Sequence[float],
    seed: int,
) -> Iterator[tuple[Sample, TrialResult]]:
    """Yield a variation of each of `bases` in turn, with the result of its base."""
    rng, element_count = np.random.default_rng(seed), 0
    for sample, result in cycle(bases):
        assert sample.origin
        case = mutate_case(sample.case, domains, thresholds, rng)
        element_count += count_elements(case)
        if element_count > MAX_TOTAL_ELEMENTS:
            return
        yield Sample(case, origin=replace(sample.origin, is_variation=True)), result
