"""The options of a job that captures effects, and the layout of the outputs of each case.

A case has these outputs, even if it raised an error:

1. An `EffectIndex` as JSON, packed by `pack_bytes`.
2. A cell array with the packed content of each file in that index.
3. A cell array with the value of each variable in that index.
4. The result of `FigureRecorder.collect_figures`.
5. The result of `DrawRecorder.collect_draws`.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from ....values.model import Array

# The built-in name through which rewritten source reaches the driver.
HELPER_NAME = "__octave_port__"
_WORD_BYTES = 8

# The file name, the line, and the line of the script itself: the fields of a `Location`.
Site: TypeAlias = tuple[str, int, int]
# The site, the string literals, and `min_decimals` of a `PrintedText`.
PrintingStatement: TypeAlias = tuple[Site | None, tuple[str, ...], int]


class HaltError(BaseException):
    """Ends a run with the error `kind`. The port's `except Exception` must not catch it."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class EffectOptions(NamedTuple):
    """The key `effects` of `job.json`."""

    is_script: bool
    # For a notebook: its code cells, as plain Python.
    cells: list[str] | None
    # The run starts in a copy of this directory.
    directory: str
    # Supplies the files that `directory` lacks.
    data_directory: str | None
    # Files to copy before the run.
    data_names: list[str]
    max_file_bytes: int
    seed: int
    stdin: str | None
    # Of the file that receives the number of a script's running line.
    progress_path: str


class EffectIndex(NamedTuple):
    """The effects of one case, except for those that are values."""

    error_site: Site | None
    statements: list[PrintingStatement]
    # The text, the index of its statement, and whether it is a prompt.
    printed: list[tuple[str, int, bool]]
    # The name, the writing statement, and whether the content is within the limits.
    files: list[tuple[str, Site | None, bool]]
    # The name, the last assignment, and the reason not to compare it.
    variables: list[tuple[str, Site | None, str | None]]


def pack_bytes(content: bytes) -> Array:
    """Return the length of `content` and its bytes as words. The codec sends a uint8 as a word."""
    padding = bytes(-len(content) % _WORD_BYTES)
    return np.frombuffer(len(content).to_bytes(_WORD_BYTES, "little") + content + padding, "<u8")


def unpack_bytes(words: Array) -> bytes:
    """Return the `content` from which `pack_bytes` made `words`."""
    return words[1:].tobytes()[: int(words[0])]
