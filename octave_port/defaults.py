"""Default settings, and the location of the file that overrides them."""

import os
from pathlib import Path

DEFAULT_CASE_COUNT = 500
# Fixed, so that a CI run passes or fails on the code alone.
DEFAULT_SEED = 0
DEFAULT_TIMEOUT = 10.0  # seconds per call
DEFAULT_SCRIPT_TIMEOUT = 120.0  # seconds per run
CONFIG_NAME = "octave-port.toml"


def find_config(directory: Path) -> Path | None:
    """Return the `CONFIG_NAME` file in `directory` or its nearest ancestor, or None."""
    paths = (parent / CONFIG_NAME for parent in (directory, *directory.parents))
    return next((path for path in paths if os.path.lexists(path)), None)
