"""Batches of cases, which stay small in memory however large the cases are."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from octave_port.recording.model import Observation
from octave_port.spec.model import Sample

# 8 MB of doubles: large enough that a round trip to a worker is a small part of a batch's time.
MAX_ELEMENTS_PER_BATCH = 1_000_000

Item = TypeVar("Item")


@dataclass(frozen=True)
class Batch:
    """Cases whose reference outcomes may still be computed while the candidate runs."""

    samples: Sequence[Sample]
    wait_for_observations: Callable[[], Sequence[Observation]]

    @classmethod
    def from_observations(cls, observations: Sequence[Observation]) -> "Batch":
        """Return a batch whose reference outcomes are already known."""
        return cls([observation.sample for observation in observations], lambda: observations)


def split_batches(
    items: Iterable[Item], count_item_elements: Callable[[Item], int], max_count: int
) -> Iterator[list[Item]]:
    """Yield `items` in lists that end at `max_count` items or at MAX_ELEMENTS_PER_BATCH."""
    batch: list[Item] = []
    element_count = 0
    for item in items:
        batch.append(item)
        element_count += count_item_elements(item)
        if len(batch) == max_count or element_count >= MAX_ELEMENTS_PER_BATCH:
            yield batch
            batch, element_count = [], 0
    if batch:
        yield batch
