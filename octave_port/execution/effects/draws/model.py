"""The log of a run's calls to random number generators."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from octave_port.execution.effects.locations import Location

# Each has its own position, so the order of two calls matters only within one stream.
StreamName: TypeAlias = Literal["uniform", "normal", "permutation", "unshared"]
# The uniform stream serves the first four. A "seed" entry is a seed that moved the position.
Distribution: TypeAlias = Literal[
    "uniform", "integer", "exponential", "weighted", "normal", "permutation", "unshared", "seed"
]


@dataclass(frozen=True)
class Draw:
    """`call_count` calls with one distribution and shape, which are consecutive in `stream`.

    `drivers/draws/log.py` has the limits past which they are not consecutive.
    """

    stream: StreamName
    # The function and the shape of the first call. The others may differ in dimensions of size 1.
    function_name: str
    distribution: Distribution
    shape: tuple[int, ...]
    call_count: int
    # Of the first calls, and then of one in each doubling of their count.
    locations: tuple[Location | None, ...] = ()
    # Whether a library made a call, and transformed the values by a method of its own.
    is_indirect: bool = False
    # If they have been looked up: the normalized names that are assigned at each of `locations`.
    targets: tuple[tuple[str, ...], ...] = ()

    @property
    def location(self) -> Location | None:
        return self.locations[0] if self.locations else None
