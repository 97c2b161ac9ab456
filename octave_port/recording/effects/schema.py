"""The JSON header of a recording of effects in format 2, which docs/formats.md describes.

The schemas fix the stored keys. A key with a default can be added without a change to existing
files, and is omitted while it has that value. The payload has one message of `values/codec.py`, to
which the header refers by index, and then raw bytes, to which it refers by span.
"""

from typing import Final, Literal, Self, TypeAlias

from pydantic import BaseModel, NonNegativeInt, PositiveInt

from octave_port.execution.data_files import DataFile
from octave_port.recording.coverage import RecordedCoverage
from octave_port.recording.effects.tolerances import MeasurementLevel, VariationCause
from octave_port.recording.model import CallSource

# The value of the header's key `content`, which the recording of a function's outputs lacks.
CONTENT: Final = "effects"

ValueIndex: TypeAlias = NonNegativeInt
# The offset in the raw bytes, and the length.
Span: TypeAlias = tuple[NonNegativeInt, NonNegativeInt]
# The file, the line in it, and the line of the script.
StoredLocation: TypeAlias = tuple[str, int, int] | None


class _Schema(BaseModel, extra="forbid"):
    pass


class DataFileSchema(_Schema):
    name: str
    access: Literal["bytes", "lines", "existence", "pattern"]
    digest: str | None


class CallSourceSchema(_Schema):
    script: str
    files: tuple[DataFileSchema, ...]
    stdin_digest: str | None

    @classmethod
    def from_source(cls, source: CallSource) -> Self:
        return cls.model_validate(source, from_attributes=True)

    def to_source(self) -> CallSource:
        files = tuple(DataFile(file.name, file.access, file.digest) for file in self.files)
        return CallSource(self.script, files, self.stdin_digest)


class OriginSchema(_Schema):
    script: str
    line: NonNegativeInt
    is_variation: bool


class StatementSchema(_Schema):
    """What the executions of a statement that prints have in common."""

    location: StoredLocation
    literals: tuple[str, ...] = ()
    is_display: bool = False
    is_prompt: bool = False
    min_decimals: int = 0
    alternatives: tuple[str, ...] = ()


class FileSchema(_Schema):
    content: Span | None
    location: StoredLocation
    variables: dict[str, ValueIndex] | None = None


class VariableSchema(_Schema):
    value: ValueIndex
    location: StoredLocation
    exclusion: str | None = None


class VariationSchema(_Schema):
    """A `LeafVariation`. Each array has one entry or those of `shape`, and is zero if absent."""

    shape: tuple[NonNegativeInt, ...] = ()
    # Each is a uint16: 0, or the biased binary exponent of a double.
    moves: Span | None = None
    assumed_moves: Span | None = None
    # Each is a uint8.
    sign_flips: Span | None = None
    causes: Span | None = None
    instability: VariationCause = VariationCause.NONE


class TotalsSchema(_Schema):
    started_count: NonNegativeInt = 0
    completed_count: NonNegativeInt = 0
    run_work: NonNegativeInt = 0
    iteration_count: NonNegativeInt = 0
    skipped_count: NonNegativeInt = 0
    term_count: NonNegativeInt = 0
    loop_exits: tuple[NonNegativeInt, ...] = ()
    max_iterations: NonNegativeInt = 0
    keeps_integers: bool = False
    is_inexact: bool = False
    has_saturated: bool = False
    may_raise: bool = False


class TolerancesSchema(_Schema):
    level: MeasurementLevel
    scale: float
    totals: TotalsSchema
    leaves: dict[str, VariationSchema] = {}


class EffectsSchema(_Schema):
    status: Literal["returned", "error"] = "returned"
    error_identifier: str = ""
    error_message: str = ""
    error_location: StoredLocation = None
    warning: str = ""
    # For each execution: its index in the header's `statements`, and its text.
    printed: tuple[tuple[NonNegativeInt, str], ...] = ()
    figures: ValueIndex | None = None
    files: dict[str, FileSchema] = {}
    variables: dict[str, VariableSchema] = {}
    draws: ValueIndex | None = None
    notes: tuple[str, ...] = ()
    has_invented_values: bool = False


class CaseSchema(_Schema):
    arguments: tuple[ValueIndex, ...] = ()
    sizes: dict[str, NonNegativeInt] | None = None
    origin: OriginSchema | None = None
    seed: NonNegativeInt = 0
    effects: EffectsSchema
    tolerances: TolerancesSchema


class HeaderSchema(_Schema):
    content: Literal["effects"]
    name: str
    parameters: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    octave_version: str
    notes: tuple[str, ...] = ()
    is_script: bool
    fingerprint: str
    data_files: tuple[DataFileSchema, ...] | None
    path: tuple[str, ...] = ()
    seed: int
    stdin: str | None = None
    inputs: str | None = None
    calls: tuple[str, ...] = ()
    calls_from: tuple[CallSourceSchema, ...] = ()
    has_inferred_inputs: bool = False
    has_fixed_cases: bool = True
    coverage: RecordedCoverage | None = None
    # The length of the payload's message, after which its raw bytes start.
    message_length: PositiveInt
    statements: tuple[StatementSchema, ...] = ()
    cases: tuple[CaseSchema, ...]
