"""Drop the large targeted cases on which either side runs out of time, memory or stack.

They exceed every random case, so that is neither a difference nor a failed check.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from octave_port.errors import UncheckedError
from octave_port.execution.calls import OVERSIZED_REPLY, Outcome
from octave_port.generation.sizes import MAX_RANDOM_LENGTH
from octave_port.spec.model import Sample
from octave_port.values.traversal import count_elements
from octave_port.verification.coverage.model import iterate_lengths, measure_largest_size

Result = TypeVar("Result")

# After a limit, the next attempt keeps the cases that are this many times smaller.
_REDUCTION_FACTOR = 4
# Each attempt can take a timeout, so the one after these has no large case.
_MAX_ATTEMPTS_WITH_LARGE_CASES = 2
_EXHAUSTION_KINDS = ("MemoryError", "RecursionError", OVERSIZED_REPLY)
# Octave's errors, and what the kernel does to a process that takes all memory.
_EXHAUSTION_MESSAGES = (
    "out of memory",
    "max_recursion_depth",
    "max_stack_depth",
    "killed by signal 9",
)


class ResourceLimitError(UncheckedError):
    """A side exhausted a resource on the large case `sample`, which ended its batch."""

    def __init__(self, message: str, sample: Sample) -> None:
        super().__init__(message)
        self.sample = sample


class CaseExtent:
    """The greatest sizes, lengths and scalars of the random cases. A case past one is large."""

    def __init__(self) -> None:
        self._maxima: dict[Hashable, float] = defaultdict(lambda: MAX_RANDOM_LENGTH)

    def add_samples(self, samples: Iterable[Sample]) -> None:
        for sample in samples:
            for key, magnitude in _list_magnitudes(sample):
                self._maxima[key] = max(self._maxima[key], magnitude)

    def is_large(self, sample: Sample) -> bool:
        return any(magnitude > self._maxima[key] for key, magnitude in _list_magnitudes(sample))

    def describe_exhaustion(self, side: str, sample: Sample, outcome: Outcome) -> str | None:
        """Return how `side` exhausted a resource on `sample`, or None unless that is large."""
        is_exhausted = (
            outcome.status == "timeout"
            or outcome.error_kind.endswith(_EXHAUSTION_KINDS)
            or any(message in outcome.message for message in _EXHAUSTION_MESSAGES)
        )
        if not (is_exhausted and self.is_large(sample)):
            return None
        event = "ran out of memory or stack" if outcome.status == "error" else outcome.message
        size = measure_largest_size(sample)
        location = f"size {size}" if size > MAX_RANDOM_LENGTH else "a large argument"
        return f"The {side} {event} at {location}."

    def run_within_limits(
        self, samples: Sequence[Sample], run_samples: Callable[[Sequence[Sample]], Result]
    ) -> tuple[Result, str | None]:
        """Return the result on those of `samples` that fit the limits, and the limit that was met.

        `run_samples` raises UncheckedError at a limit. That propagates if no large sample remains.
        """
        limit = None
        for attempt in range(1, _MAX_ATTEMPTS_WITH_LARGE_CASES + 1):
            try:
                return run_samples(samples), limit
            except UncheckedError as error:
                if not (large_samples := list(filter(self.is_large, samples))):
                    raise
                if isinstance(error, ResourceLimitError):
                    limit, large_samples = str(error), [error.sample]
                else:
                    limit = "A large case exceeded a limit on time or memory."
                max_count = max(count_elements(s.case) for s in large_samples) / _REDUCTION_FACTOR
                if attempt == _MAX_ATTEMPTS_WITH_LARGE_CASES:
                    max_count = 0
                samples = [
                    s for s in samples if not self.is_large(s) or count_elements(s.case) < max_count
                ]
        return run_samples(samples), limit


def _list_magnitudes(sample: Sample) -> Iterator[tuple[Hashable, float]]:
    """Yield each size, each length of an argument, and each finite scalar: it may be a count."""
    yield from (sample.sizes or {}).items()
    for index, argument in enumerate(sample.case):
        for length_index, length in enumerate(iterate_lengths(argument)):
            yield (index, length_index), length
        if isinstance(argument, int | float) and math.isfinite(argument):
            yield index, abs(argument)
