"""Plan random mutations: of the samples that are nearest to a target, or that reach a site."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import islice

import numpy as np

from octave_port.generation.guidance.search.corpus import Corpus
from octave_port.generation.guidance.search.mutations import Mutator
from octave_port.generation.guidance.search.selection import build_feature_matrix
from octave_port.generation.guidance.search.targets import Target
from octave_port.spec.model import Sample

_MUTANTS_PER_GOAL, _MAX_MUTANTS_PER_ROUND = 40, 120
_MAX_COMBINATIONS = 200
# The mean rank of a parent, among entries that are sorted by distance.
_MEAN_PARENT_RANK = 4
# A round makes progress if it reduces the distance by this factor.
_MIN_REDUCTION = 0.9
# The rounds without progress after which a goal with a distance, or without one, is abandoned.
_MAX_STALLED_ROUNDS, _MAX_BLIND_ROUNDS = 2, 1
# The same for an iteration count within this multiple of its observed range: it has plateaus.
_MAX_STALLED_ROUNDS_NEAR_COUNT, _NEAR_COUNT_FACTOR = 5, 4
# A feature that at most this fraction of the ordinary entries have seldom meets another by chance.
_RARE_FRACTION = 0.1


class Climber:
    def __init__(self, mutator: Mutator, corpus: Corpus, rng: np.random.Generator) -> None:
        self._mutator, self._corpus, self._rng = mutator, corpus, rng
        self._min_distances: dict[Hashable, float] = {}
        self._stalled_counts: Counter[Hashable] = Counter()

    def propose_samples(
        self, targets: Sequence[Target], blind_sites: Sequence[int]
    ) -> list[Sample | None]:
        """Return mutants toward `targets`, and toward `blind_sites`, which have no distance."""
        targets = [target for target in targets if self._record_progress(target)]
        blind_sites = [i for i in blind_sites if self._stalled_counts[i] < _MAX_BLIND_ROUNDS]
        self._stalled_counts.update(blind_sites)
        goal_count = len(targets) + bool(blind_sites)
        count = min(_MUTANTS_PER_GOAL, math.ceil(_MAX_MUTANTS_PER_ROUND / max(goal_count, 1)))
        parents: list[tuple[int, float | None]] = []
        for target in targets:
            nearest = target.nearest_indices
            ranks = (
                self._rng.geometric(1 / _MEAN_PARENT_RANK, count * (1 + _is_near_count(target))) - 1
            ) % nearest.size
            parents += [(index, self._choose_threshold(target)) for index in nearest[ranks]]
        for site_index in self._rng.choice(blind_sites, count) if blind_sites else ():
            indices = np.flatnonzero(self._corpus.hits[:, site_index].any(axis=1))
            parents.append(
                (self._rng.choice(indices if indices.size else len(self._corpus.entries)), None)
            )
        entries = self._corpus.entries
        return [self._mutator.mutate_sample(entries[i].sample, number) for i, number in parents]

    def _choose_threshold(self, target: Target) -> float | None:
        return target.threshold if self._rng.random() < 0.5 else None

    def _record_progress(self, target: Target) -> bool:
        """Record the distance to `target`, and return whether it deserves another round."""
        key, distance = target.key, target.min_distance
        reduction = 1 if _is_near_count(target) else _MIN_REDUCTION
        if distance < reduction * self._min_distances.get(key, math.inf):
            self._min_distances[key], self._stalled_counts[key] = distance, 0
        else:
            self._stalled_counts[key] += 1
        max_count = _MAX_STALLED_ROUNDS if distance else 1
        if _is_near_count(target):
            max_count = _MAX_STALLED_ROUNDS_NEAR_COUNT
        return self._stalled_counts[key] < max_count

    def propose_combinations(self, targets: Sequence[Target]) -> list[Sample | None]:
        """Return crossovers of entries with rare features, such as a century and 29 February.

        One parent has a rare side, and gives one unusual value to the other.
        """
        entries = self._corpus.entries
        features = build_feature_matrix(self._corpus, targets)[0]
        counts = features[[entry.is_ordinary for entry in entries]].sum(axis=0)
        ordinary_count = sum(entry.is_ordinary for entry in entries)
        is_rare = (counts <= _RARE_FRACTION * ordinary_count) & features.any(axis=0)
        columns = sorted(np.flatnonzero(is_rare).tolist(), key=lambda c: features[:, c].sum())
        parents = {c: int(self._rng.choice(np.flatnonzero(features[:, c]))) for c in columns}
        donors = dict.fromkeys(parents[c] for c in columns if c < self._corpus.hits[0].size)
        others = [entry.sample for entry in entries if entry.is_ordinary]
        children = (
            child
            for donor in donors
            if (indices := self._mutator.list_unusual_indices(entries[donor].sample, others))
            for recipient in dict.fromkeys(parents.values())
            for child in self._mutator.combine_samples(
                entries[recipient].sample, entries[donor].sample, indices
            )
        )
        return list(islice(children, _MAX_COMBINATIONS))


def _is_near_count(target: Target) -> bool:
    """Return whether `target` is an iteration count that may be in reach, and gets more mutants."""
    is_count = target.is_exit or (target.is_integer and target.is_iterated)
    max_distance = _NEAR_COUNT_FACTOR * float(np.ptp(target.differences))
    return is_count and 0 < target.min_distance <= max_distance
