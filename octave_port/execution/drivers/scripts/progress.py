"""Report which line of a script is running, by sampling, so that the script is not slowed."""

import sys
import threading
from pathlib import Path

from .locator import Locator

_SAMPLE_SECONDS = 0.1
# Of each line number, as `ProgressFile` reads it.
_NUMBER_BYTES = 4


def start_line_sampler(locator: Locator, path: Path) -> None:
    """Append the calling thread's script line to the file at `path` whenever it has changed."""
    thread_id, file = threading.get_ident(), path.open("ab", buffering=0)

    def sample_lines() -> None:
        previous_line, timer = 0, threading.Event()  # `time.sleep` does not wait in this process
        while not timer.wait(_SAMPLE_SECONDS):
            _, site = locator.locate_frame(sys._current_frames()[thread_id])
            if site and site[2] != previous_line:
                previous_line = site[2]
                file.write(previous_line.to_bytes(_NUMBER_BYTES, "little"))

    threading.Thread(target=sample_lines, daemon=True).start()
