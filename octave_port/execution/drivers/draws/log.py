"""The log of one stream's calls, run-length encoded. `octave_port_draw.m` keeps the same log."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

# Returns the file, the line and the script's line of the user's current statement.
GetLocation: TypeAlias = Callable[[], tuple[str, int, int] | None]

# A loop that alternates between two calls would add two entries in each iteration. Past this
# number, a call is counted in the latest entry with its distribution and shape.
MAX_ORDERED_ENTRIES = 256
# Past this number, a call with a new shape is counted in the last entry.
MAX_ENTRIES = 1024
# An entry has the locations of this many calls, and then of one in each doubling of its count.
LEADING_SAMPLE_COUNT = 8
# These draw by methods of their own, except in the SciPy distributions that only scale a draw.
_LIBRARIES = ("scipy", "sklearn", "pandas", "networkx", "statsmodels", "seaborn", "skimage")
_SCALING_METHODS = ("norm_gen._rvs", "uniform_gen._rvs", "expon_gen._rvs")


@dataclass(slots=True)
class LogEntry:
    """The fields of `effects.draws.model.Draw`."""

    stream: str
    function_name: str
    distribution: str
    shape: tuple[int, ...]
    call_count: int = 0
    locations: list[tuple[str, int, int] | None] = field(default_factory=list)
    is_indirect: bool = False


class DrawLog:
    def __init__(self, stream_name: str, get_location: GetLocation) -> None:
        self._stream_name, self._get_location = stream_name, get_location
        self.entries: list[LogEntry] = []
        self._latest_entries: dict[tuple[str, tuple[int, ...]], LogEntry] = {}
        self._signature: tuple[str, tuple[int, ...]] | None = None
        self._entry = LogEntry(stream_name, "", "", ())

    def add_call(self, function_name: str, distribution: str, shape: tuple[int, ...]) -> None:
        signature = distribution, tuple(n for n in shape if n != 1) if 1 in shape else shape
        if signature != self._signature:
            self._signature, entry_count = signature, len(self.entries)
            if entry_count >= MAX_ORDERED_ENTRIES and signature in self._latest_entries:
                self._entry = self._latest_entries[signature]
            elif entry_count >= MAX_ENTRIES:
                self._entry = self.entries[-1]
            else:
                self._entry = LogEntry(self._stream_name, function_name, distribution, shape)
                self._latest_entries[signature] = self._entry
                self.entries.append(self._entry)
        entry = self._entry
        entry.call_count = count = entry.call_count + 1
        if count < LEADING_SAMPLE_COUNT or not count & (count - 1):
            entry.locations.append(self._get_location())
            entry.is_indirect |= _is_called_by_library()


def _is_called_by_library() -> bool:
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    package = frame.f_globals.get("__name__", "").partition(".")[0]
    return package in _LIBRARIES and frame.f_code.co_qualname not in _SCALING_METHODS
