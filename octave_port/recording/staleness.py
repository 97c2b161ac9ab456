"""Decide whether a recording still describes its reference."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from octave_port.execution.data_files import find_changed_file, find_changed_path_file
from octave_port.recording.effects.model import EffectRecording
from octave_port.recording.format1_fingerprint import compute_format1_fingerprint
from octave_port.recording.model import CallSource, Recording
from octave_port.syntax.functions import OctaveFunction


def describe_reference_change(
    function: OctaveFunction, recording: Recording | EffectRecording
) -> str | None:
    """Return what has changed in `function` or its data files since `recording`, or None."""
    directory = function.directory
    assert directory, "only a function that was read from a file can be recorded"
    is_current = recording.fingerprint == function.fingerprint
    # Format 1 has no helper from another directory.
    locations = function.linkage.locations.values() if function.linkage else ()
    is_local = all(path.parent in (directory, directory / "private") for path in locations)
    uses_files = (function.base or function).uses_files
    may_be_format1 = isinstance(recording, Recording) and recording.data_files is None
    if may_be_format1 and is_local and (uses_files or not is_current):
        path = directory / f"{function.name}.m"
        is_current = recording.fingerprint == compute_format1_fingerprint(path)
    if not is_current:
        return f"{function.name}.m or one of its helpers has changed"
    data_files = recording.data_files or ()
    changed_name = find_changed_file(directory, data_files) or find_changed_path_file(
        function, data_files
    )
    return changed_name and f"{changed_name}, which {function.name}.m reads, has changed"


def compute_stdin_digest(stdin: str | None) -> str | None:
    return None if stdin is None else hashlib.sha256(stdin.encode()).hexdigest()


def describe_call_source_change(directory: Path, sources: Iterable[CallSource]) -> str | None:
    """Return what has changed in the `sources` of calls to a reference in `directory`, or None."""
    for source in sources:
        if changed_name := find_changed_file(directory, source.files):
            if changed_name == source.script:
                return f"{source.script}, from which its calls were captured, has changed"
            return f"{changed_name}, which {source.script} uses, has changed"
    return None


def is_same_reference(
    function: OctaveFunction | None, current: Recording, other: Recording
) -> bool:
    """Return whether `other` has outcomes of the same reference as the recording `current`."""
    if function:
        return describe_reference_change(function, other) is None
    return (other.fingerprint, other.data_files) == (current.fingerprint, current.data_files)
