"""What one run of a script passed to the functions whose calls were captured."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from octave_port.execution.data_files import DataFile
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.model import Value


class CapturedCall(NamedTuple):
    arguments: tuple[Value, ...]
    # The line of the script that was running.
    line: int


@dataclass
class CallLog:
    """The calls of one function."""

    # A sample in order of priority: every prefix is spread over lines, argument counts and the run.
    calls: list[CapturedCall] = field(default_factory=list)
    total_count: int = 0
    # The calls that were sampled, but were past the limit on size.
    oversized_count: int = 0


@dataclass(frozen=True)
class ScriptCapture:
    """One run of the script at `path`."""

    path: Path
    script: OctaveFunction
    # By the absolute path of each function.
    logs: Mapping[Path, CallLog]
    # Why the script did not finish, as a predicate such as "raised an error at line 3 (...)".
    failure: str | None
    # Relative to the directory of the script.
    data_files: tuple[DataFile, ...]
