"""Run rounds of proposals, each one batch in Octave, until no goal or no budget is left."""

from collections.abc import Hashable, Iterator, Mapping, Sequence

import numpy as np

from octave_port.errors import UncheckedError
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.generation.guidance.search.climbing import Climber
from octave_port.generation.guidance.search.corpus import Corpus, Entry
from octave_port.generation.guidance.search.mutations import Mutator
from octave_port.generation.guidance.search.selection import select_entries
from octave_port.generation.guidance.search.solving import MIN_TIE_COUNT, Solver
from octave_port.generation.guidance.search.special_matrices import propose_special_matrices
from octave_port.generation.guidance.search.targets import Target, derive_targets
from octave_port.generation.guidance.search.variants import InputSpace
from octave_port.generation.guidance.tracer import Trace, Tracer
from octave_port.generation.snippets.evaluator import ExpressionEvaluator
from octave_port.spec.model import InputSpec, Sample

# Separates this random stream from the others that a seed starts.
_STREAM_KEY = 2
# A nested condition takes two rounds for each level.
_MAX_ROUNDS = 20
# A mutated call is aborted at this cost, or at this multiple of the mean.
_MIN_WORK_LIMIT, _WORK_LIMIT_FACTOR = 30_000, 10
# Combinations are tried if at least this many sites have targets.
_MIN_COMBINED_SITES = 3


class Search:
    """The search of one check. `tracer` has the budget that it spends."""

    def __init__(self, runner: OctaveRunner, tracer: Tracer, spec: InputSpec, seed: int) -> None:
        function, self._tracer = runner.function, tracer
        rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=[_STREAM_KEY]))
        self._space = InputSpace(spec, function.literals)
        self._corpus = Corpus(len(tracer.sites))
        self._solver = Solver(self._space, self._corpus, rng)
        mutator = Mutator(self._space, rng, function.string_literals)
        self._climber = Climber(mutator, self._corpus, rng)
        self._evaluator = None
        if spec.has_expressions:
            self._evaluator = ExpressionEvaluator(function, spec, runner.step_call_timeout, seed)
        # By key: each sample that was proposed, with its entry if its call finished.
        self._entries: dict[Hashable, Entry | None] = {}
        self._targets: list[Target] = []
        # Lazy, and exhausted by the first round that has an unreached branch or side.
        self._special_samples: Iterator[Sample | None] = iter(())
        self._rng = rng
        self._may_combine = sum(p.kind not in ("real", "complex") for p in spec.all_parameters) > 1

    @property
    def _guided_sites(self) -> set[int]:
        """The indices of the sites whose distance varies between the entries."""
        indices = {target.site_index for target in self._targets if not target.is_constant}
        sites = self._tracer.sites
        return indices | {index for index, site in enumerate(sites) if site.guide_index in indices}

    def find_entries(
        self, traced: Sequence[tuple[Sample, Trace]], max_tie_cost: float, max_branch_cost: float
    ) -> list[Entry]:
        """Return the entries that the check has to add to the ordinary samples in `traced`.

        The tracer's total cost is limited to `max_branch_cost` while a branch, a side or the last
        iteration of a loop is unreached, and otherwise to `max_tie_cost`.
        """
        mean_cost = sum(trace.cost for _, trace in traced) // len(traced)
        max_work = max(_MIN_WORK_LIMIT, _WORK_LIMIT_FACTOR * mean_cost)
        samples = [sample for sample, _ in traced]
        self._special_samples = propose_special_matrices(self._space, samples, self._rng)
        with np.errstate(all="ignore"):
            self._add_entries(
                {self._space.build_key(s): Entry(s, t, is_ordinary=True) for s, t in traced}
            )
            for _ in range(_MAX_ROUNDS):
                open_indices = self._tracer.list_open_indices(self._corpus.hits.max(axis=0))
                has_goal = open_indices or any(self._lacks_last_exit(t, 1) for t in self._targets)
                budget = (max_branch_cost if has_goal else max_tie_cost) - self._tracer.total_cost
                if budget <= 0 or self._tracer.has_failed:
                    break
                if not (proposals := self._propose_samples(open_indices)):
                    break
                self._run_proposals(proposals, max_work, budget)
            return select_entries(self._corpus, self._targets)

    def _add_entries(self, by_key: Mapping[Hashable, Entry]) -> None:
        corpus, sites, entries = self._corpus, self._tracer.sites, list(by_key.values())
        self._entries |= by_key
        corpus.add_entries(entries, [self._space.list_arrays(entry.sample) for entry in entries])
        self._targets = [
            target
            for index in self._tracer.list_counted_indices()
            if sites[index].kind != "branch" and sites[index].depends_on_values
            for target in derive_targets(index, sites[index], corpus.get_operand_table(index))
        ]

    def _lacks_last_exit(self, target: Target, min_count: int) -> bool:
        """Return whether `target` is a loop with fewer than `min_count` last-iteration exits."""
        return target.is_exit and int(np.count_nonzero(target.differences == 0)) < min_count

    def _propose_samples(self, open_indices: Sequence[int]) -> list[Sample]:
        sites, solver = self._tracer.sites, self._solver
        open_sites = {sites[index].guide_index or index for index in open_indices}
        # An iteration count has no useful slope.
        solved = [target for target in self._targets if not target.is_exit]
        proposals = solver.propose_samples(
            solved, open_sites, lambda s: self._entries.get(self._space.build_key(s))
        )
        climbed = [t for t in self._targets if self._needs_mutation(t, t.site_index in open_sites)]
        guided_sites = self._guided_sites
        proposals += self._climber.propose_samples(climbed, sorted(open_sites - guided_sites))
        if open_indices:
            proposals += self._special_samples
        if self._may_combine and len(guided_sites) >= _MIN_COMBINED_SITES and not any(proposals):
            self._may_combine = False
            proposals = self._climber.propose_combinations(self._targets)
        return list(filter(None, proposals))

    def _needs_mutation(self, target: Target, is_open: bool) -> bool:
        """Return whether `target` has a distance, and a goal that one attempt did not solve."""
        if target.is_constant:
            return False
        is_solving = self._solver.is_solving(target.key)
        if is_solving and self._solver.attempt_counts[target.key] < 2:
            return False
        is_discrete = target.is_integer or target.site.kind == "tie"
        lacks_tie = is_discrete and not target.tie_indices.size
        return is_open or lacks_tie or self._lacks_last_exit(target, MIN_TIE_COUNT)

    def _run_proposals(self, proposals: Sequence[Sample], max_work: int, budget: float) -> None:
        samples = {self._space.build_key(sample): sample for sample in proposals}
        samples = {key: sample for key, sample in samples.items() if key not in self._entries}
        self._entries |= dict.fromkeys(samples)
        if self._evaluator and samples:
            try:
                results = self._evaluator.evaluate_samples(list(samples.values()))
            except UncheckedError:
                return
            pairs = zip(samples, results, strict=True)
            samples = {key: result for key, result in pairs if isinstance(result, Sample)}
        traces = self._tracer.trace_samples(list(samples.values()), max_work, budget)
        entries = {
            key: Entry(sample, trace, is_ordinary=False)
            for (key, sample), trace in zip(samples.items(), traces, strict=True)
            if trace and trace.is_complete
        }
        if entries:
            self._add_entries(entries)
