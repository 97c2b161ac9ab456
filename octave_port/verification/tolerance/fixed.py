"""The tolerance policy of grading: one relative tolerance, on cases that are well conditioned."""

from octave_port.values.comparands import Comparand
from octave_port.verification.case_results import CaseResult, CaseStatus
from octave_port.verification.comparison import compute_magnitude, measure_error
from octave_port.verification.tolerance.policy import TolerancePolicy


class FixedTolerance(TolerancePolicy):
    """Judge each output by itself. An output that is absent or not numeric differs."""

    allows_fewer_outputs = True

    def __init__(self, relative_tolerance: float) -> None:
        self.relative_tolerance = relative_tolerance

    def compute_tolerance(self, expected: Comparand | None) -> float:
        """Return the absolute tolerance: a fraction of the largest magnitude in `expected`."""
        return 0.0 if expected is None else self.relative_tolerance * compute_magnitude(expected)

    def is_within_tolerance(
        self, expected: Comparand, actual: Comparand | None, scale: Comparand | None = None
    ) -> bool:
        """Return whether `actual` equals `expected`, to the tolerance of `scale` if given."""
        tolerance = self.compute_tolerance(expected if scale is None else scale)
        return actual is not None and measure_error(expected, actual) <= tolerance

    def classify_case(self, result: CaseResult) -> None:
        result.failures = [
            mismatch
            for mismatch in result.mismatches
            if not mismatch.absolute_error <= self.compute_tolerance(mismatch.expected)
        ]
        result.status = CaseStatus.DIFFERS if result.failures else CaseStatus.AGREES
        result.leaf_index = result.failures[0].leaf_index if result.failures else 0
