"""Read a recording of effects in the layout of `schema.py`."""

from collections.abc import Sequence

import numpy as np

from octave_port.execution.calls import Outcome
from octave_port.execution.data_files import DataFile
from octave_port.execution.effects.draws.codec import decode_draws
from octave_port.execution.effects.figures.codec import decode_figures
from octave_port.execution.effects.locations import Location
from octave_port.execution.effects.model import Effects, PrintedText, Variable, WrittenFile
from octave_port.execution.seeds import attach_seed
from octave_port.recording.effects import schema
from octave_port.recording.effects.encoding import MANTISSA_BITS
from octave_port.recording.effects.model import EffectObservation, EffectRecording
from octave_port.recording.effects.tolerances import (
    EffectTolerances,
    LeafVariation,
    RunTotals,
    VariationCause,
)
from octave_port.recording.model import ReferenceMetadata, restore_case
from octave_port.spec.model import CallOrigin, Sample
from octave_port.values.codec import decode_values
from octave_port.values.model import Array, Shape, Value

# The biased exponent of Inf.
_MAX_EXPONENT = 2047


def decode_recording(header_fields: object, payload: bytes) -> EffectRecording:
    """Return the recording in a file's JSON header and payload.

    Raises ValueError or LookupError if it is damaged.
    """
    header = schema.HeaderSchema.model_validate(header_fields)
    reader = _PayloadReader(header, payload)
    observations = list(map(reader.read_observation, header.cases))
    if len(observations) < max(len(header.calls), 1) or not reader.is_at_end:
        raise ValueError("the header lacks cases, or they do not match the payload")
    data_files = None
    if header.data_files is not None:
        data_files = tuple(DataFile(f.name, f.access, f.digest) for f in header.data_files)
    return EffectRecording(
        ReferenceMetadata(
            header.name, header.parameters, header.outputs, header.octave_version, header.notes
        ),
        header.fingerprint,
        header.seed,
        observations,
        is_script=header.is_script,
        data_files=data_files,
        search_path=header.path,
        stdin=header.stdin,
        inputs=header.inputs,
        calls=header.calls,
        call_sources=tuple(source.to_source() for source in header.calls_from),
        has_inferred_inputs=header.has_inferred_inputs,
        has_fixed_cases=header.has_fixed_cases,
        coverage=header.coverage,
    )


def _restore_location(location: schema.StoredLocation) -> Location | None:
    return Location(*location) if location else None


class _PayloadReader:
    """Takes each value and byte once, so a small file cannot refer to much data many times."""

    def __init__(self, header: schema.HeaderSchema, payload: bytes) -> None:
        self.values = dict(enumerate(decode_values(payload[: header.message_length])))
        self.raw_bytes, self.offset = payload[header.message_length :], 0
        self.statements: Sequence[PrintedText] = [
            PrintedText(
                "",
                _restore_location(statement.location),
                literals=statement.literals,
                is_display=statement.is_display,
                is_prompt=statement.is_prompt,
                min_decimals=statement.min_decimals,
                alternatives=statement.alternatives,
            )
            for statement in header.statements
        ]

    @property
    def is_at_end(self) -> bool:
        return not self.values and self.offset == len(self.raw_bytes)

    def take_value(self, index: int) -> Value:
        return self.values.pop(index)

    def take_bytes(self, span: schema.Span) -> bytes:
        offset, length = span
        if offset != self.offset or offset + length > len(self.raw_bytes):
            raise ValueError(f"{span=} is not within the payload from offset {self.offset}")
        self.offset += length
        return self.raw_bytes[offset : self.offset]

    def read_observation(self, entry: schema.CaseSchema) -> EffectObservation:
        case = restore_case(list(map(self.take_value, entry.arguments)))
        origin = CallOrigin(**entry.origin.model_dump()) if entry.origin else None
        effects, stored = self.read_effects(entry.effects), entry.tolerances
        leaves = {key: self.read_variation(leaf) for key, leaf in stored.leaves.items()}
        totals = RunTotals(**stored.totals.model_dump())
        tolerances = EffectTolerances(stored.level, leaves, stored.scale, totals)
        sample = Sample(attach_seed(case, entry.seed), entry.sizes, origin=origin)
        return EffectObservation(sample, effects, tolerances)

    def read_effects(self, entry: schema.EffectsSchema) -> Effects:
        figures, draws = entry.figures, entry.draws
        return Effects(
            Outcome(entry.status, (), entry.error_identifier, entry.error_message, entry.warning),
            _restore_location(entry.error_location),
            printed=tuple(self.statements[i]._replace(text=text) for i, text in entry.printed),
            axes=() if figures is None else decode_figures(self.take_value(figures)).axes,
            files={name: self.read_file(file) for name, file in entry.files.items()},
            variables={
                name: Variable(self.take_value(v.value), _restore_location(v.location), v.exclusion)
                for name, v in entry.variables.items()
            },
            draws=() if draws is None else decode_draws(self.take_value(draws)),
            notes=entry.notes,
            has_invented_values=entry.has_invented_values,
        )

    def read_file(self, entry: schema.FileSchema) -> WrittenFile:
        variables = None
        if entry.variables is not None:
            variables = {name: self.take_value(index) for name, index in entry.variables.items()}
        content = None if entry.content is None else self.take_bytes(entry.content)
        return WrittenFile(content, _restore_location(entry.location), variables)

    def read_variation(self, entry: schema.VariationSchema) -> LeafVariation:
        return LeafVariation(
            self.read_moves(entry.moves, entry.shape),
            self.read_moves(entry.assumed_moves, entry.shape),
            self.read_array(entry.sign_flips, entry.shape, "u1", 1).astype(bool),
            self.read_array(entry.causes, entry.shape, "u1", max(VariationCause)),
            entry.instability,
        )

    def read_moves(self, span: schema.Span | None, shape: Shape) -> Array:
        exponents = self.read_array(span, shape, "<u2", _MAX_EXPONENT).astype(np.uint64)
        return np.asarray(exponents << MANTISSA_BITS).view(float)

    def read_array(self, span: schema.Span | None, shape: Shape, dtype: str, limit: int) -> Array:
        """Return an array of `shape`, or a 0-d one, whose entries are at most `limit`."""
        if span is None:
            return np.zeros((), dtype)
        array = np.frombuffer(self.take_bytes(span), dtype)
        if array.max() > limit:
            raise ValueError(f"an entry of a variation is past {limit=}")
        return array.reshape(shape if array.size > 1 else (), order="F")
