"""The file through which a running script reports its current top-level statement."""

import os
import tempfile
import weakref
from collections.abc import Callable
from pathlib import Path

from octave_port.execution.effects.locations import Location

# octave_port_mark_progress.m appends each site number in this many little-endian bytes.
_NUMBER_BYTES = 4


class ProgressFile:
    def __init__(self, locate_site: Callable[[int], Location | None]) -> None:
        self._locate_site = locate_site
        descriptor, self.name = tempfile.mkstemp(prefix="octave-port-")
        os.close(descriptor)
        self._path = Path(self.name)
        weakref.finalize(self, self._path.unlink, missing_ok=True)

    def clear(self) -> None:
        self._path.write_bytes(b"")

    def read_location(self) -> Location | None:
        """Return the latest statement that was reported. Any thread may call this."""
        number = int.from_bytes(self._path.read_bytes()[-_NUMBER_BYTES:], "little")
        location = self._locate_site(number)
        return location and location._replace(script_line=location.line)

    def read_line(self) -> int | None:
        location = self.read_location()
        return location.line if location else None
