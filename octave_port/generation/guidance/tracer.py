"""Run the instrumented copy of a reference, and accumulate its coverage."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from octave_port.errors import UncheckedError
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.execution.tracing import TracedCall, TracingRunner
from octave_port.execution.workers.replies import LoadError
from octave_port.execution.workers.steps import enter_step
from octave_port.generation.guidance.coverage import BranchCoverage, summarize_hits
from octave_port.generation.guidance.octave_code import (
    ABORT_IDENTIFIER,
    BATCH_COST,
    CALL_COST,
    CONDITION_COST,
    TRACE_CODE,
    TRACING_FILES,
    format_setup_code,
)
from octave_port.spec.model import Sample
from octave_port.syntax.instrumentation.branches import instrument_branches
from octave_port.syntax.instrumentation.call_graph import find_named_functions, get_entry_point
from octave_port.syntax.instrumentation.rewriting import instrument_files
from octave_port.syntax.instrumentation.sites import Site
from octave_port.syntax.nodes import Module
from octave_port.values.model import Array

_MEMORY_ERRORS = ("Octave:bad-alloc", "Octave:out-of-memory")


@dataclass(frozen=True)
class Trace:
    """What the reference did on one sample."""

    # The statements that it ran, and the cost in statements of running them with tracing.
    work: int
    cost: int
    # For each site, whether its false and its true side were reached.
    hits: Array
    # A row for each recorded comparison, in order of execution: site index, left, right.
    operands: Array
    # False if the limit on work aborted the call, or memory ran out.
    is_complete: bool


class Tracer:
    """Traces the function of `runner`. `hits` accumulates the coverage that the check achieves."""

    def __init__(self, runner: OctaveRunner) -> None:
        self._runner, function = runner, runner.function
        self.sites: list[Site] = []
        linkage, own_files = function.linkage, (function.base or function).files
        modules = {name: source.module for name, source in function.sources.items()}
        named_functions = find_named_functions(function.name, modules)
        # The site indices of the reference's own functions, and of those that its source names.
        self._own_indices: list[int] = []
        self._named_indices: list[int] = []

        def get_file_name(name: str) -> str:
            path = linkage.locations.get(name) if linkage else None
            return path.name if path else f"{name}.m"

        def rewrite_module(file_name: str, module: Module) -> None:
            name = file_name.removesuffix(".m")
            indices = instrument_branches(get_file_name(name), module, self.sites)
            for owner, index in indices.items():
                if file_name in own_files:
                    self._own_indices.append(index)
                if (name, owner.start) in named_functions:
                    self._named_indices.append(index)

        # A method cannot call the private functions that record a trace.
        class_files = {f"{name}.m" for name in linkage.class_paths} if linkage else set()
        self._copies = instrument_files(
            {name: data for name, data in function.files.items() if name not in class_files},
            rewrite_module,
        )
        self._file_names = [
            (get_file_name(name), f"{name}.m" in self._copies)
            for name, module in modules.items()
            if (name, get_entry_point(module).start) in named_functions
            or f"{name}.m" in class_files
        ]
        self.hits: Array = np.zeros((len(self.sites), 2), bool)
        # Whether a batch has ended with a timeout, a crash or a trace that the reference cleared.
        self.has_failed = False
        self._has_trace = False
        # The cost of all batches so far, in statements.
        self.total_cost = 0

    @property
    def has_branches(self) -> bool:
        return any(site.kind != "function" for site in self.sites)

    def trace_samples(
        self, samples: Sequence[Sample], max_work: int, max_cost: float = math.inf
    ) -> list[Trace | None]:
        """Return the trace of each sample, or None if it has none. `hits` is not updated.

        A call is aborted at a cost of `max_work`, and skipped once the batch has cost `max_cost`.
        """
        if not samples:
            return []
        setup_code = format_setup_code(len(self.sites), max_work, max_cost)
        runner = TracingRunner(self._runner, self._copies | TRACING_FILES, setup_code, TRACE_CODE)
        runner.samples_functions = False
        try:
            with enter_step("measuring coverage"):
                calls = runner.trace_cases([sample.case for sample in samples])
        except (LoadError, UncheckedError):  # if the original fails too, the check reports it
            self.has_failed = True
            return [None] * len(samples)
        traces = [self._read_trace(call) for call in calls]
        self.total_cost += BATCH_COST + sum(trace.cost for trace in traces if trace)
        return traces

    def _read_trace(self, call: TracedCall) -> Trace | None:
        match call.trace:
            case (np.ndarray() as row, np.ndarray() as operands) if (
                row.size - 2 in (self.hits.size, 2 * self.hits.size) and row.size > 2
            ):
                self._has_trace = True
                work, condition_count = map(int, row[0, :2])
                cost = work + CONDITION_COST * condition_count + CALL_COST
                is_complete = row.size == 2 + self.hits.size
                is_complete &= call.outcome.error_kind not in _MEMORY_ERRORS
                hits = row[0, -self.hits.size :].reshape(-1, 2) > 0
                return Trace(work, cost, hits, operands.reshape(-1, 3) - (1, 0, 0), is_complete)
        self.has_failed |= bool(call.trace) or call.outcome.error_kind != ABORT_IDENTIFIER
        return None

    def list_counted_indices(self) -> list[int]:
        """Return the indices of the sites in the functions that are named or were entered."""
        function_indices = {index for index in self._own_indices if self.hits[index, 1]}
        function_indices.update(self._named_indices)
        return [
            index
            for index, site in enumerate(self.sites)
            if site.function_index in function_indices and site.kind != "function"
        ]

    def list_open_indices(self, hits: Array) -> list[int]:
        """Return the sites at which other values may extend `hits`.

        Those are the conditions with one side reached, and the unreached branches that none of
        those explains.
        """
        side_counts = hits.sum(axis=1).tolist()
        sites = {index: self.sites[index] for index in self.list_counted_indices()}
        indices = [i for i in sites if sites[i].kind == "condition" and side_counts[i] == 1]
        conditions = [sites[index] for index in indices]
        for index, site in sites.items():
            if site.kind == "branch" and not side_counts[index] and hits[site.function_index, 1]:
                is_explained = site.guide_index is None and any(map(site.contains_site, conditions))
                indices += [] if is_explained else [index]
        return [index for index in indices if sites[index].depends_on_values]

    def summarize_coverage(self, *, is_sampled: bool) -> BranchCoverage:
        """Return the coverage in `hits`. No file is measured if tracing has only failed."""
        is_measured = self._has_trace or not self.has_failed
        indices = self.list_counted_indices() if is_measured else []
        return summarize_hits(
            [(self.sites[index], self.hits[index].tolist()) for index in indices],
            sorted({name for name, has_copy in self._file_names if not (has_copy and is_measured)}),
            is_sampled=is_sampled,
        )
