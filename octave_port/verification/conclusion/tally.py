"""Accumulate the results of a check into the counts and notes of its verdict."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from octave_port.values.comparands import ExactLeaf
from octave_port.verification.case_results import CaseResult, CaseStatus
from octave_port.verification.leaves.alignment import FlatOutcome
from octave_port.verification.leaves.call_coverage import CallCoverage
from octave_port.verification.leaves.content import (
    is_conclusive,
    is_empty_result,
    list_compared_leaves,
)
from octave_port.verification.leaves.uncompared import describe_uncompared_output
from octave_port.verification.verdict import Verdict


class ResultTally:
    """Updates the counts of `verdict`, and keeps those that the report does not show."""

    def __init__(self, verdict: Verdict) -> None:
        self._verdict = verdict
        self.reference_errors: Counter[str] = Counter()
        # By side: the messages of the inconclusive cases on which only that side raised an error.
        self._one_sided_errors: dict[str, Counter[str]] = defaultdict(Counter)
        self.has_reference_returned = False
        self.has_compared_leaf = False
        # Whether a case came from a script, and whether one came from an inputs line.
        self.has_captured_case = self.has_generated_case = False
        self.is_identical = True
        # The passing cases whose only result is an empty string or container.
        self.empty_result_count = 0
        self._call_coverage = CallCoverage()
        # By path: the inconclusive cases in which a text or a container differs.
        self._unstable_paths: Counter[str] = Counter()

    def count_results(self, results: Sequence[CaseResult]) -> None:
        """Add `results` to the counts of the verdict."""
        verdict = self._verdict
        for result in results:
            status, expected_outputs = result.status, result.expected.comparands
            verdict.cases += 1
            self.has_captured_case |= result.sample.origin is not None
            self.has_generated_case |= result.sample.sizes is not None
            verdict.identical += status is CaseStatus.IDENTICAL
            verdict.inconclusive += status is CaseStatus.INCONCLUSIVE
            verdict.differing += result.has_failed
            self.has_reference_returned |= bool(expected_outputs)
            if expected_outputs and result.actual.comparands:
                verdict.compared += status is not CaseStatus.UNCOMPARED
            elif status is CaseStatus.INCONCLUSIVE:
                self._count_one_sided_error(result)
            if not expected_outputs:
                self.reference_errors[result.expected.message] += 1
                verdict.errors += result.has_passed
            elif result.has_passed and is_conclusive(result.expected):
                verdict.conclusive += 1
                self.has_compared_leaf = True
            elif result.has_passed:
                self.empty_result_count += is_empty_result(result.expected)
                self.has_compared_leaf |= bool(list_compared_leaves(result.expected))
            if isinstance(result.actual, FlatOutcome):
                self._call_coverage.add_outcome(result.actual)
                if status is CaseStatus.INCONCLUSIVE:
                    self._unstable_paths.update(_collect_nonnumeric_paths(result))
            self.add_error(result)

    def add_error(self, result: CaseResult) -> None:
        """Add the error of `result` to the verdict, or the reason why it has none."""
        verdict = self._verdict
        self.is_identical &= result.status is CaseStatus.IDENTICAL
        if result.status is CaseStatus.UNCOMPARED:
            verdict.reason = verdict.reason or describe_uncompared_output(result)
        elif result.status is not CaseStatus.INCONCLUSIVE:
            verdict.worst_error = max(verdict.worst_error, result.relative_error)

    def _count_one_sided_error(self, result: CaseResult) -> None:
        self._verdict.one_sided_errors += 1
        actual = result.actual
        if actual.status == "error":
            self._one_sided_errors["port"][f"{actual.error_kind}: {actual.message}"] += 1
        else:
            self._one_sided_errors["reference"][result.expected.message] += 1

    def describe_one_sided_errors(self) -> list[str]:
        return [
            f"On {messages.total()} cases only the {side} raised an error. They are inconclusive, "
            "because the reference is singular, overflows or is discontinuous there. "
            f"Most frequent: {_get_most_common(messages)}"
            for side, messages in sorted(self._one_sided_errors.items())
        ]

    def get_commonest_reference_error(self) -> str:
        return _get_most_common(self.reference_errors)

    def list_agreement_notes(self) -> list[str]:
        """Return notes on what was not compared, for a candidate that differs on no case."""
        unstable_notes = [
            f"Not checked: {path} on {count} case(s), where the port gives another text or "
            "structure, but rounding alone changes the reference's too."
            for path, count in sorted(self._unstable_paths.items())
        ]
        call_notes = self._call_coverage.list_notes()
        return [*self.describe_one_sided_errors(), *call_notes, *unstable_notes]


def _collect_nonnumeric_paths(result: CaseResult) -> set[str]:
    """Return the paths, with indices merged, of the texts and containers that do not match."""
    return {m.path.merge_indices() for m in result.failures if isinstance(m.expected, ExactLeaf)}


def _get_most_common(messages: Counter[str]) -> str:
    return messages.most_common(1)[0][0]
