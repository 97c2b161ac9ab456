"""The location of the assignment that is graded when `--assignment` is omitted."""

from pathlib import Path

from octave_port.resources import REFERENCE_DIRECTORY

DEFAULT_ASSIGNMENT_PATH = Path(__file__).parent / "exercise1.toml"
# Its `reference` paths are relative to this directory, not to the assignment file.
DEFAULT_REFERENCE_DIRECTORY = REFERENCE_DIRECTORY
