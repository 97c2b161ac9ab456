"""Run the targeted cases of a check, and decide whether its cases were varied enough."""

from collections.abc import Hashable, Sequence

from octave_port.execution.workers.steps import enter_step
from octave_port.spec.model import Sample
from octave_port.verification.case_results import CaseResult, CaseStatus
from octave_port.verification.comparison import has_finite_outputs
from octave_port.verification.coverage.model import Coverage, describe_gap
from octave_port.verification.coverage.plans import CoveragePlan
from octave_port.verification.coverage.resource_limits import (
    CaseExtent,
    ResourceLimitError,
)
from octave_port.verification.engine import Engine
from octave_port.verification.leaves.content import build_outputs_key, is_conclusive
from octave_port.verification.tolerance.policy import TolerancePolicy


class CoverageCheck:
    """Fills `coverage`. `plan` is None for a recording that has no coverage."""

    def __init__(self, engine: Engine, policy: TolerancePolicy, plan: CoveragePlan | None) -> None:
        self._engine, self._policy, self._plan = engine, policy, plan
        self.coverage = Coverage()
        self._extent = CaseExtent()
        # The first two distinct outputs on which the port passed.
        self._output_keys: set[Hashable] = set()

    def add_results(self, results: Sequence[CaseResult]) -> None:
        self._extent.add_samples(result.sample for result in results)
        for result in results:
            is_concluded = result.has_passed or result.has_failed
            if is_concluded and result.expected.outputs:
                # Agreement on an overflow shows nothing about that size.
                if has_finite_outputs(result.expected) or is_conclusive(result.expected):
                    self.coverage.add_sample(result.sample)
                if len(self._output_keys) < 2:
                    self._output_keys.add(build_outputs_key(result.expected))

    def check_targeted_cases(self) -> list[CaseResult]:
        """Return the results on the targeted cases, and complete `coverage`."""
        if not (plan := self._plan):
            return []
        coverage, samples = self.coverage, plan.list_targeted_samples()
        with enter_step("running targeted cases"):
            results, limit = self._extent.run_within_limits(samples, self._check_samples)
        self.add_results(results)
        checked_samples = [result.sample for result in results]
        summary = plan.summarize_coverage(checked_samples, is_exact=len(self._output_keys) == 1)
        coverage.branches, coverage.is_exhaustive = summary.branches, summary.is_exhaustive
        coverage.limit = limit or coverage.limit or summary.limit
        coverage.targeted_cases = len(results)
        coverage.targeted_identical = sum(r.status is CaseStatus.IDENTICAL for r in results)
        coverage.targeted_inconclusive = sum(r.status is CaseStatus.INCONCLUSIVE for r in results)
        return results

    def _check_samples(self, samples: Sequence[Sample]) -> list[CaseResult]:
        assert self._plan
        extent, results = self._extent, []
        for result in self._engine.compare_batch(self._plan.start_batch(samples)):
            sample = result.sample
            limit = extent.describe_exhaustion("port", sample, result.actual)
            limit = limit or extent.describe_exhaustion("reference", sample, result.expected)
            if not limit and result.status is CaseStatus.UNCOMPARED and extent.is_large(sample):
                limit = "The outputs of a large case could not be compared."
            if not limit:
                results.append(result)
            elif result.actual.status in ("timeout", "crashed"):
                raise ResourceLimitError(limit, sample)
            else:
                self.coverage.limit = self.coverage.limit or limit
        self._policy.resolve_suspects(results, is_strict=False)
        return results

    def accounts_for_outputs(self) -> bool:
        """Return whether the coverage makes a note on nearly constant outputs redundant.

        It does if the check is exhaustive, if it names the code that one output hides, or if every
        condition had both values and the outputs varied.
        """
        coverage, branches = self.coverage, self.coverage.branches
        if coverage.is_exhaustive or self.describe_constant_output():
            return True
        has_conditions = bool(branches and branches.side_count and not branches.unmeasured_files)
        return has_conditions and not coverage.unreached and len(self._output_keys) > 1

    def describe_constant_output(self) -> str | None:
        """Return why agreement shows nothing if one output hides unreached code, or else None.

        In an exhaustive check, no allowed input reaches that code.
        """
        coverage = self.coverage
        if len(self._output_keys) != 1 or coverage.is_exhaustive or not coverage.unreached:
            return None
        return (
            f"Every case gave the same output, and none reached "
            f"{describe_gap(coverage.unreached[0])}. A port that returns a constant would pass. "
            "Declare inputs that reach it, or add a --call that does."
        )
