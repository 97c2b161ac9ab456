"""Plan the calls that reach ties and their neighbours: shorten a sample, probe it, and solve."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from octave_port.generation.guidance.search.corpus import Corpus, Entry
from octave_port.generation.guidance.search.lines import Line, choose_lines
from octave_port.generation.guidance.search.roots import RootSearch
from octave_port.generation.guidance.search.short_numbers import SHORTENERS
from octave_port.generation.guidance.search.targets import Target, TargetKey
from octave_port.generation.guidance.search.variants import InputSpace
from octave_port.spec.model import Sample

# Maps a sample that was proposed to its entry, or to None if its call did not finish.
EntryLookup: TypeAlias = Callable[[Sample], Entry | None]

# The ties that a search aims for, and the number in the ordinary samples that makes it needless.
MIN_TIE_COUNT, _AMPLE_TIE_COUNT = 3, 8
# The attempts for a target that has no tie. Each starts from new samples.
_MAX_ATTEMPTS = 3
_MAX_BASES_PER_ROUND = 16
# Of the estimates that are not short, this many are refined, since the function may be nonlinear.
_MAX_INEXACT_SEARCHES = 2
# A neighbour alone is worth this many points on a line, with the base and its probe.
_MAX_POINTS_FOR_NEIGHBOURS = 5


@dataclass(eq=False)
class _Base:
    """A short sample, and for each line through it a nearby position and its sample."""

    sample: Sample
    probes: list[tuple[Line, float, Sample]] = field(default_factory=list)


class Solver:
    """Call `propose_samples` once for each round, with the results of the previous one."""

    def __init__(self, space: InputSpace, corpus: Corpus, rng: np.random.Generator) -> None:
        self._space, self._corpus, self._rng = space, corpus, rng
        self.attempt_counts: Counter[TargetKey] = Counter()
        self._keys_needing_ties: set[TargetKey] = set()
        self._attempt_distances: dict[TargetKey, float] = {}
        self._bases: dict[TargetKey, list[_Base]] = {}
        self._steps: list[tuple[RootSearch, float, Sample]] = []

    def is_solving(self, key: TargetKey) -> bool:
        """Return whether the last proposals include some for the target `key`."""
        return key in self._bases or any(search.key == key for search, _, _ in self._steps)

    def propose_samples(
        self, targets: Sequence[Target], open_sites: set[int], find_entry: EntryLookup
    ) -> list[Sample | None]:
        """Return the next samples. `open_sites` has the sites with a side that is unreached."""
        by_key = {target.key: target for target in targets}
        searches = [s for s, at, sample in self._steps if s.add_point(at, find_entry(sample))]
        for key, bases in self._bases.items():
            if key in by_key:
                searches += self._start_searches(by_key[key], bases, find_entry)
        self._bases, self._steps = {}, []
        proposals = self._advance_searches(searches, by_key, open_sites)
        pending = [t for t in targets if self._needs_attempt(t, t.site_index in open_sites)]
        pending.sort(key=lambda t: (self.attempt_counts[t.key], t.site_index not in open_sites))
        for base in self._choose_bases(pending):
            proposals += [base.sample, *(sample for _, _, sample in base.probes)]
        return proposals

    def _needs_attempt(self, target: Target, is_open: bool) -> bool:
        attempt_count, tie_count = self.attempt_counts[target.key], target.tie_indices.size
        if self.is_solving(target.key) or target.is_constant:
            return False
        if is_open and attempt_count:
            has_progress = target.min_distance < self._attempt_distances[target.key]
            return attempt_count < (_MAX_ATTEMPTS if has_progress else 1 + (not tie_count))
        if is_open:
            return True
        if target.is_iterated and not target.is_integer and target.has_long_operands:
            return False  # a test for convergence, which iterations pass at every distance
        if target.has_short_threshold and not tie_count:
            return attempt_count < _MAX_ATTEMPTS - 1
        is_missing = target.missing_offsets and not (target.is_integer and target.is_iterated)
        return not attempt_count and bool(tie_count < _AMPLE_TIE_COUNT or is_missing)

    def _choose_bases(self, targets: Sequence[Target]) -> list[_Base]:
        """Assign bases to `targets`, and return them. Targets share those that evaluate both."""
        # By the index of the entry and that of the shortener.
        bases: dict[tuple[int, int], _Base] = {}
        includes_sizes = any(target.is_integer for target in targets)
        for target in targets:
            nearest = target.nearest_indices.tolist()
            needs_ties = target.has_short_threshold and target.tie_indices.size < _AMPLE_TIE_COUNT
            if needs_ties:
                self._keys_needing_ties.add(target.key)
            attempt_count, chosen = self.attempt_counts[target.key], []
            for style in range(len(SHORTENERS) if needs_ties else 2):
                shared = [key for key in bases if key[1] == style and key[0] in nearest]
                key = shared[0] if shared else (self._choose_entry(nearest), style)
                if attempt_count and not style:  # continue from where the last attempt ended
                    key = nearest[0], style
                if key not in bases and len(bases) < _MAX_BASES_PER_ROUND:
                    bases[key] = self._create_base(*key, includes_sizes)
                if key in bases:
                    chosen.append(bases[key])
            if chosen:
                self._bases[target.key] = chosen
                self.attempt_counts[target.key] += 1
                self._attempt_distances[target.key] = target.min_distance
        return list(bases.values())

    def _choose_entry(self, nearest_indices: Sequence[int]) -> int:
        """Return the nearer of two random entries, which avoids most extreme magnitudes."""
        return nearest_indices[int(self._rng.integers(len(nearest_indices), size=2).min())]

    def _create_base(self, entry_index: int, style: int, includes_sizes: bool) -> _Base:
        sample = self._corpus.entries[entry_index].sample
        base = _Base(self._space.shorten_values(sample, SHORTENERS[style]))
        for line in choose_lines(
            self._space, base.sample, self._rng, includes_sizes=includes_sizes
        ):
            for position in line.list_probe_positions():
                if probe := line.create_sample(position):
                    base.probes.append((line, position, probe))
                    break
        return base

    def _start_searches(
        self, target: Target, bases: Sequence[_Base], find_entry: EntryLookup
    ) -> list[RootSearch]:
        """Return the searches with the shortest estimated roots, from as many bases as possible."""
        ranked = []
        for base in bases:
            base_entry = find_entry(base.sample)
            candidates = [
                (search.rank_root(), search)
                for line, position, probe in base.probes
                if base_entry and (entry := find_entry(probe))
                if (search := RootSearch.from_probe(target, line, base_entry, position, entry))
            ]
            candidates.sort(key=lambda pair: pair[0])
            ranked += [(rank, order, search) for order, (rank, search) in enumerate(candidates)]
        ranked.sort(key=lambda item: (max(item[0], 1), item[1], item[0]))
        exact = [search for rank, _, search in ranked if rank < 2]
        if target.key not in self._keys_needing_ties:
            return [search for _, _, search in ranked[:1]]
        inexact_count = 0 if len(exact) >= MIN_TIE_COUNT else _MAX_INEXACT_SEARCHES
        inexact = [search for rank, _, search in ranked if rank >= 2]
        return exact[: len(SHORTENERS)] + inexact[:inexact_count]

    def _advance_searches(
        self,
        searches: Sequence[RootSearch],
        targets: Mapping[TargetKey, Target],
        open_sites: set[int],
    ) -> list[Sample | None]:
        proposals: list[Sample | None] = []
        keys_with_neighbours = set()
        # The search that is nearest to its root gives the best neighbours.
        for search in sorted(searches, key=_rank_search):
            if not (target := targets.get(search.key)):
                continue
            is_new = len(search.points) == 2
            needs_tie = is_new or (target.has_short_threshold and not target.tie_indices.size)
            if not (needs_tie or target.site_index in open_sites):
                is_worthwhile = len(search.points) <= _MAX_POINTS_FOR_NEIGHBOURS
                if not (target.missing_offsets and is_worthwhile) or (
                    target.is_integer and not is_new
                ):
                    continue
            if search.key not in keys_with_neighbours:
                keys_with_neighbours.add(search.key)
                proposals += search.propose_neighbours(target)
            position = search.propose_position(is_snapped=needs_tie and target.has_short_threshold)
            if position is not None and (sample := search.line.create_sample(position)):
                self._steps.append((search, position, sample))
                proposals.append(sample)
        return proposals


def _rank_search(search: RootSearch) -> float:
    return abs(search.points[-1].difference) if len(search.points) > 2 else 0
