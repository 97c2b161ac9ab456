"""Give one case the shared random numbers, and return the log of its draws."""

import json
import sys
from contextlib import ExitStack
from dataclasses import asdict
from typing import Self

from ....values.model import CharArray, Value
from .log import GetLocation, LogEntry
from .replacement import replace_generators
from .streams import SharedStreams

# Packages with generators of their own, whose calls are not seen.
_UNSHARED_PACKAGES = ("torch", "jax", "tensorflow", "numba", "cupy")


class DrawRecorder:
    """Within its block, the generators of NumPy and of `random` read the streams of `seed`."""

    def __init__(self, seed: int, get_location: GetLocation) -> None:
        self._shared_streams = SharedStreams(seed, get_location)
        self._exit_stack = ExitStack()

    def __enter__(self) -> Self:
        self._exit_stack.enter_context(replace_generators())
        SharedStreams.active = self._shared_streams
        return self

    def __exit__(self, *error: object) -> None:
        SharedStreams.active = None
        self._exit_stack.close()

    def collect_draws(self) -> Value:
        """Return the log, for `effects.draws.codec.decode_draws`."""
        entries = [entry for stream in self._shared_streams.streams for entry in stream.log.entries]
        entries += [
            LogEntry("unshared", f"the generator of {name}", "unshared", (), 1)
            for name in _UNSHARED_PACKAGES
            if name in sys.modules
        ]
        return CharArray.from_text(json.dumps(list(map(asdict, entries))))
