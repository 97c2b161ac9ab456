"""What the recording of a script holds: its effects, and how far they vary."""

from collections.abc import Sequence
from dataclasses import dataclass

from octave_port.execution.data_files import DataFile
from octave_port.execution.effects.model import Effects
from octave_port.recording.coverage import RecordedCoverage
from octave_port.recording.effects.tolerances import EffectTolerances
from octave_port.recording.model import CallSource, ReferenceMetadata
from octave_port.spec.model import Sample


@dataclass(frozen=True)
class EffectObservation:
    """One case with the reference's effects. The case of a script has no arguments."""

    sample: Sample
    effects: Effects
    tolerances: EffectTolerances


@dataclass(frozen=True)
class EffectRecording:
    """The observations of one reference, each with its variation measured."""

    metadata: ReferenceMetadata
    # A digest of the reference and its helpers.
    fingerprint: str
    seed: int
    observations: Sequence[EffectObservation]
    # False for a function that has no outputs.
    is_script: bool = True
    # The files that the reference read; None if its file access was not intercepted.
    data_files: tuple[DataFile, ...] | None = None
    # The directories of `--path`, relative to the directory of the reference.
    search_path: tuple[str, ...] = ()
    # The text of the file `--stdin`.
    stdin: str | None = None
    # For a function: its inputs line, and the text of each `--call`, whose observations come first.
    inputs: str | None = None
    calls: tuple[str, ...] = ()
    has_inferred_inputs: bool = False
    has_fixed_cases: bool = True
    # None if it was not measured. The targeted observations come last.
    coverage: RecordedCoverage | None = None
    call_sources: tuple[CallSource, ...] = ()
