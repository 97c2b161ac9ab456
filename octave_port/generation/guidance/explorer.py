"""Measure the coverage of a check's samples, and add the samples that extend it."""

import math
from collections.abc import Sequence

from octave_port.execution.octave_runner import OctaveRunner
from octave_port.generation.guidance.coverage import BranchCoverage
from octave_port.generation.guidance.octave_code import CALL_COST
from octave_port.generation.guidance.tracer import Trace, Tracer
from octave_port.generation.kinds.samples import needs_variables
from octave_port.spec.model import InputSpec, Sample

# The cost in statements at which a call is aborted: about a second of scalar code.
MAX_WORK = 300_000
# Enough ordinary samples to show the common sides and the operands that vary; and to enter loops.
_FIRST_SAMPLE_COUNT, _FIRST_SAMPLE_COUNT_WITHOUT_CONDITIONS = 64, 24
# Budgets, in statements. The first samples may cost about 0.1 s; the search 0.3 s for ties, and
# 1.1 s while a branch or a side is unreached; and further ordinary samples 0.2 s.
_FIRST_BUDGET, _TIE_BUDGET, _BRANCH_BUDGET, _REMAINDER_BUDGET = 40_000, 120_000, 450_000, 90_000
# The search may instead cost this fraction of the work of the ordinary samples, if that is more.
_WORK_FRACTION = 0.4
# The fractional part of its multiples spreads any number of them evenly.
_GOLDEN_RATIO = (1 + math.sqrt(5)) / 2


class Explorer:
    """Explores the function of `runner`. Without `input_spec` it only measures coverage."""

    def __init__(self, runner: OctaveRunner, input_spec: InputSpec | None, seed: int) -> None:
        self._runner, self._input_spec, self._seed = runner, input_spec, seed
        self._tracer = Tracer(runner)
        # By identity: the samples of the check that have no complete trace.
        self._untraced: dict[int, Sample] = {}
        # The same for those that have one, each with its work.
        self._traced: dict[int, tuple[Sample, int]] = {}

    def trace_samples(self, samples: Sequence[Sample], max_work: int = MAX_WORK) -> list[int]:
        """Add the coverage of `samples`, and return the statements that each ran.

        The count is above `max_work` for a call that has no trace, or that was aborted at that
        cost, which includes the tracing of its conditions. Such a call adds no coverage.
        """
        new_samples = [sample for sample in samples if id(sample) not in self._traced]
        self._untraced |= {id(sample): sample for sample in new_samples}
        self._add_complete_traces(new_samples, self._tracer.trace_samples(new_samples, max_work))
        return [self._traced.get(id(sample), (sample, max_work + 1))[1] for sample in samples]

    def search_samples(self, samples: Sequence[Sample]) -> list[Sample]:
        """Trace some of the ordinary `samples`, and return the further samples to check."""
        tracer = self._tracer
        if not (samples and tracer.has_branches):
            return []
        self._untraced |= {id(sample): sample for sample in samples}
        order = sorted(range(len(samples)), key=lambda index: index * _GOLDEN_RATIO % 1)
        samples = [samples[index] for index in order]
        has_conditions = any(site.kind == "condition" for site in tracer.sites)
        count = _FIRST_SAMPLE_COUNT if has_conditions else _FIRST_SAMPLE_COUNT_WITHOUT_CONDITIONS
        initial_cost, first_samples = tracer.total_cost, samples[:count]
        traces = self._trace_ordinary_samples(first_samples, _FIRST_BUDGET)
        work_counts = [trace.work for trace in traces if trace]
        work_budget = _WORK_FRACTION * len(samples) * sum(work_counts) / max(len(work_counts), 1)
        traced = [
            (sample, trace)
            for sample, trace in zip(first_samples, traces, strict=True)
            if trace and trace.is_complete and self._is_mutable(sample)
        ]
        has_goal = tracer.list_open_indices(tracer.hits) or any(t.operands.size for _, t in traced)
        found = []
        if (spec := self._input_spec) and traced and has_goal:
            from octave_port.generation.guidance.search.rounds import Search

            search = Search(self._runner, tracer, spec, self._seed)
            max_costs = (initial_cost + max(n, work_budget) for n in (_TIE_BUDGET, _BRANCH_BUDGET))
            found = search.find_entries(traced, *max_costs)
        added_samples = [entry.sample for entry in found]
        self._add_complete_traces(added_samples, [entry.trace for entry in found])
        # The other samples seldom reach what a search on numbers did not, but may on text.
        is_searched = spec and traced and all(p.kind != "text" for p in spec.all_parameters)
        if not (is_searched or tracer.has_failed) and tracer.list_open_indices(tracer.hits):
            skipped = [s for s, trace in zip(first_samples, traces, strict=True) if not trace]
            budget = max(_REMAINDER_BUDGET, initial_cost + work_budget - tracer.total_cost)
            remainder = [*skipped, *samples[count:]][: int(budget // CALL_COST)]
            self._trace_ordinary_samples(remainder, budget)
        return added_samples

    def summarize_coverage(self) -> BranchCoverage:
        """Return the coverage of all samples so far."""
        return self._tracer.summarize_coverage(is_sampled=bool(self._untraced))

    def _is_mutable(self, sample: Sample) -> bool:
        """Return whether `sample` was generated from the input spec, unlike a fixed call."""
        if not (spec := self._input_spec) or sample.sizes is None:
            return False
        return sample.variables is not None or not needs_variables(spec)

    def _trace_ordinary_samples(
        self, samples: Sequence[Sample], budget: float
    ) -> list[Trace | None]:
        traces = self._tracer.trace_samples(samples, MAX_WORK, budget)
        for trace in filter(None, traces):  # the check runs an aborted call too
            self._tracer.hits |= trace.hits
        self._add_complete_traces(samples, traces)
        return traces

    def _add_complete_traces(
        self, samples: Sequence[Sample], traces: Sequence[Trace | None]
    ) -> None:
        for sample, trace in zip(samples, traces, strict=True):
            if trace and trace.is_complete:
                self._tracer.hits |= trace.hits
                self._untraced.pop(id(sample), None)
                self._traced[id(sample)] = sample, trace.work
