"""The results of `init`, `record` and `doctor`, as text."""

import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from octave_port.project.doctor import DependencyStatus
    from octave_port.project.pair_completion import PairingResult
    from octave_port.recording.effects.model import EffectRecording
    from octave_port.recording.model import Recording

_DIAGNOSTIC_NAME_WIDTH = 18  # the longest name and two spaces


def format_pairing(pairing: "PairingResult", config_path: Path) -> str:
    """Return the pairs that were added to `config_path`, and why other references have none."""
    from octave_port.generation.captured.discovery import describe_skipped_script  # needs NumPy

    lines = []
    for pair in pairing.added_pairs:
        note = (
            " (matched by prefix or suffix)" if pair.reference in pairing.affix_references else ""
        )
        lines.append(f"{pair.reference} -> {pair.port}{note}")
        if pair.path:
            lines.append(f"  path: {', '.join(pair.path)}")
        if pair.inputs and not pair.is_unfinished:
            lines.append(f"  inputs: {pair.inputs}")
        if pair.calls_from:
            lines.append(f"  calls_from: {', '.join(pair.calls_from)}")
        if reason := pairing.unfinished_reasons.get(pair.reference):
            lines.append(textwrap.indent(f"not inferred: {reason}", "  "))
    lines += [f"{reference}: {reason}" for reference, reason in pairing.unpaired_reasons.items()]
    lines += [
        describe_skipped_script(str(path), reason)
        for path, reason in pairing.skipped_scripts.items()
    ]
    lines.append(f"Added {len(pairing.added_pairs)} pair(s) to {config_path}.")
    if names := [pair.name for pair in pairing.added_pairs if pair.is_unfinished]:
        lines.append(
            f"Write the inputs of {', '.join(names)} there, then run `octave-port verify`."
        )
    return "\n".join(lines)


def format_recording(recording: "Recording | EffectRecording", path: Path, byte_count: int) -> str:
    """Return one line about `recording`, which takes `byte_count` bytes at `path`."""
    targeted_count = recording.coverage.targeted_count if recording.coverage else 0
    targeted = f", with {targeted_count} more targeted cases" if targeted_count else ""
    is_script = not (recording.metadata.outputs or recording.metadata.parameters)
    case_count = len(recording.observations) - targeted_count
    return (
        f"Recorded {'one run' if is_script else f'{case_count} cases'} of "
        f"{recording.metadata.name} in Octave {recording.metadata.octave_version}: "
        f"{path} ({byte_count / 1000:.0f} kB{targeted})"
    )


def format_diagnostics(diagnostics: Sequence["DependencyStatus"]) -> str:
    """Return one line for each of `diagnostics`, with its fix indented below it."""
    lines = []
    for diagnostic in diagnostics:
        lines.append(f"{diagnostic.name:<{_DIAGNOSTIC_NAME_WIDTH}}{diagnostic.description}")
        if diagnostic.remedy:
            lines.append(textwrap.indent(diagnostic.remedy, " " * _DIAGNOSTIC_NAME_WIDTH))
    return "\n".join(lines)
