"""Measure the reference's work on small cases, and extrapolate it to large ones.

The unit of work is one interpreted operation on scalars, which takes about a microsecond.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np

from octave_port.errors import UncheckedError
from octave_port.execution.calls import Outcome
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.execution.tracing import TracedCall, TracingRunner
from octave_port.execution.workers.replies import LoadError
from octave_port.spec.model import Sample
from octave_port.syntax.instrumentation.array_work import SETUP_CODE, TRACE_CODE, instrument_work
from octave_port.values.model import Array
from octave_port.values.traversal import count_elements

# A counted call is aborted here, after a second or two.
MAX_COUNTED_OPERATIONS = 200_000
# The work of: an operation; an element of an intermediate array; one n^3 of a factorisation; and
# an element of an argument or output, which is also transferred, compared and recorded.
_WORK_WEIGHTS = np.array([1, 1 / 300, 1 / 2000, 1 / 10])
# An exponent this little above an integer is attributed to the data, and not to the size.
_EXPONENT_SLACK = 0.15


class WorkMeter:
    def __init__(self, runner: OctaveRunner) -> None:
        files = instrument_work(runner.function.files)
        self._tracer = TracingRunner(runner, files, SETUP_CODE, TRACE_CODE)

    def measure_samples(self, samples: Sequence[Sample]) -> list[Array | None]:
        """Return the terms of the work on each of `samples`, or None if it raised an error.

        The terms of a call that was aborted are infinite.
        """
        cases = [sample.case for sample in samples]
        try:
            calls = self._tracer.trace_cases(cases, [[float(MAX_COUNTED_OPERATIONS)]] * len(cases))
        except (LoadError, UncheckedError):  # the reference itself ran, so the check continues
            calls = [TracedCall(Outcome("skipped"), ())] * len(cases)
        terms: list[Array | None] = []
        for case, (outcome, trace) in zip(cases, calls, strict=True):
            counts = np.ravel(cast("Array", trace[0])) if trace else None
            if counts is None or counts[0] > MAX_COUNTED_OPERATIONS:
                terms.append(math.inf * _WORK_WEIGHTS)
            elif outcome.status == "returned":
                transferred_count = count_elements([*case, *outcome.outputs])
                terms.append(_WORK_WEIGHTS * np.append(counts, transferred_count))
            else:
                terms.append(None)
        return terms


@dataclass(frozen=True)
class GrowthModel:
    """Each term of the work as a power of the size, from its value `terms` at `size`."""

    size: int
    terms: Array
    exponents: Array

    @classmethod
    def from_measurements(cls, sizes: Sequence[int], terms: Sequence[Array]) -> "GrowthModel":
        """Return the model for the `terms` at three ascending `sizes` in geometric progression."""
        first, second, third = terms
        log_ratio = math.log(sizes[2] / sizes[1])
        with np.errstate(all="ignore"):
            by_ratio = np.nan_to_num(np.log(third / second) / log_ratio, posinf=1, neginf=0)
            # Differences cancel a constant term, which makes the ratio underestimate the exponent.
            by_difference = np.nan_to_num(np.log((third - second) / (second - first)) / log_ratio)
        exponents = np.ceil(by_ratio - _EXPONENT_SLACK).clip(min=0)
        is_increasing = (first < second) & (second < third)
        by_difference = np.rint(by_difference.clip(exponents, exponents + 1))
        return cls(sizes[2], third, np.where(is_increasing, by_difference, exponents))

    def predict_work(self, size: float) -> float:
        with np.errstate(over="ignore"):
            return float(self.terms @ (size / self.size) ** self.exponents)
