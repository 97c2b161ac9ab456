"""Give the reference some of the port's values, and test whether it returns the port's outputs."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

from octave_port.execution.calls import Outcome
from octave_port.values.traversal import ValuePath
from octave_port.verification.case_results import CaseResult
from octave_port.verification.comparison import (
    PATTERN_ERROR,
    compute_magnitude,
    measure_output_errors,
)
from octave_port.verification.divergence.pairings import Pairing, TracePair
from octave_port.verification.divergence.tracers import OctaveTracer
from octave_port.verification.leaves.alignment import LeafAligner

# An ill-conditioned case is reproduced by no substitution, so one in this many may fail.
CASES_PER_EXCEPTION = 5
# The steps of all substitutions in one round, counting CALL_STEPS for each call: about 0.05 s.
MAX_ROUND_STEPS = 1_500
CALL_STEPS = 15
# A substituted value may lengthen a loop by this factor.
STEP_LIMIT_FACTOR = 3
# A substitution reproduces an output that differs if it leaves this fraction of the error.
MAX_REMAINING_ERROR = 0.01
# Any other output may keep this relative error, or its present one divided by the fraction above.
MAX_RELATIVE_ERROR = 1e-9

# Pairings that are substituted together.
Group: TypeAlias = tuple[Pairing, ...]


class TracedCase(NamedTuple):
    result: CaseResult
    traces: TracePair
    step_count: int


class Substituter:
    def __init__(self, tracer: OctaveTracer, aligner: LeafAligner) -> None:
        self._tracer, self._aligner = tracer, aligner

    def select_reproducing(
        self, groups: Sequence[Group], cases: Sequence[TracedCase], min_count: int = 1
    ) -> list[Group]:
        """Return those of `groups` that reproduce `cases`.

        Past the first `min_count`, they are tested only as far as MAX_ROUND_STEPS reaches.
        """
        cost = sum(case.step_count + CALL_STEPS for case in cases)
        groups = groups[: max(MAX_ROUND_STEPS // max(cost, 1), min_count)]
        miss_counts = dict.fromkeys(groups, 0)
        trials, calls = [], []
        for group, case in product(miss_counts, cases):
            substitutions = [pairing.build_substitution(case.traces) for pairing in group]
            if any(substitutions):
                trials.append((group, case.result))
                step_limit = STEP_LIMIT_FACTOR * (case.step_count + len(case.traces.port))
                calls.append((case.result.case, list(filter(None, substitutions)), step_limit))
            else:  # a pass that executes none of the sites needs no explanation
                miss_counts[group] += case.result.has_failed
        outcomes = self._tracer.run_substitutions(calls)
        for (group, result), outcome in zip(trials, outcomes, strict=True):
            miss_counts[group] += not self._is_reproduced(result, outcome)
        max_misses = len(cases) // CASES_PER_EXCEPTION
        return [group for group, count in miss_counts.items() if count <= max_misses]

    def _is_reproduced(self, result: CaseResult, outcome: Outcome) -> bool:
        """Return whether the reference's `outcome` has the port's outputs of `result`."""
        if not outcome.outputs:
            return False
        aligner = self._aligner
        expected = aligner.flatten_outcome(outcome)
        returned = Outcome("returned", result.actual.outputs, language=result.actual.language)
        actual = aligner.align_outcome(expected, returned, result.case, is_port=True)
        paths, errors = aligner.list_paths(expected), measure_output_errors(expected, actual)
        return all(
            error <= _compute_tolerance(result, path, compute_magnitude(leaf))
            for path, leaf, error in zip(paths, expected.comparands, errors, strict=True)
        )


def _compute_tolerance(result: CaseResult, path: ValuePath, magnitude: float) -> float:
    """Return the error that the leaf at `path` may keep if a substitution reproduces `result`."""
    tolerance = MAX_RELATIVE_ERROR * magnitude
    mismatch = next((m for m in result.mismatches if m.path == path), None)
    if mismatch is None or not mismatch.absolute_error < PATTERN_ERROR:
        return tolerance
    if result.has_passed or all(mismatch is not failure for failure in result.failures):
        return max(tolerance, mismatch.absolute_error / MAX_REMAINING_ERROR)
    remainder = MAX_REMAINING_ERROR * mismatch.absolute_error
    return remainder if mismatch is result.deciding_mismatch else max(tolerance, remainder)
