"""Write a recording of effects in the layout of `schema.py`."""

from dataclasses import asdict
from typing import Any

import numpy as np

from octave_port.execution.data_files import DataFile
from octave_port.execution.effects.draws.codec import encode_draws
from octave_port.execution.effects.figures.codec import encode_figures
from octave_port.execution.effects.figures.model import FigureCapture
from octave_port.execution.effects.model import Effects, PrintedText, WrittenFile
from octave_port.execution.seeds import get_seed
from octave_port.recording.effects import schema
from octave_port.recording.effects.model import EffectObservation, EffectRecording
from octave_port.recording.effects.tolerances import EffectTolerances, LeafVariation
from octave_port.values.codec import Encodable, encode_values
from octave_port.values.model import Array

# The bits of a double below its exponent.
MANTISSA_BITS = 52


def encode_recording(recording: EffectRecording) -> tuple[dict[str, Any], bytes]:
    """Return the JSON header and the payload. Raises ValueError past the codec's limits."""
    writer, metadata, data_files = _PayloadWriter(), recording.metadata, recording.data_files
    cases = tuple(map(writer.add_observation, recording.observations))
    message = encode_values(writer.values)
    header = schema.HeaderSchema(
        content=schema.CONTENT,
        name=metadata.name,
        parameters=metadata.parameters,
        outputs=metadata.outputs,
        octave_version=metadata.octave_version,
        notes=metadata.notes,
        is_script=recording.is_script,
        fingerprint=recording.fingerprint,
        data_files=None if data_files is None else tuple(map(_convert_data_file, data_files)),
        path=recording.search_path,
        seed=recording.seed,
        stdin=recording.stdin,
        inputs=recording.inputs,
        calls=recording.calls,
        calls_from=tuple(map(schema.CallSourceSchema.from_source, recording.call_sources)),
        has_inferred_inputs=recording.has_inferred_inputs,
        has_fixed_cases=recording.has_fixed_cases,
        coverage=recording.coverage,
        message_length=len(message),
        statements=tuple(
            schema.StatementSchema(
                location=statement.location,
                literals=statement.literals,
                is_display=statement.is_display,
                is_prompt=statement.is_prompt,
                min_decimals=statement.min_decimals,
                alternatives=statement.alternatives,
            )
            for statement in writer.statements
        ),
        cases=cases,
    )
    return header.model_dump(exclude_defaults=True), message + writer.raw_bytes


def _convert_data_file(file: DataFile) -> schema.DataFileSchema:
    return schema.DataFileSchema(name=file.name, access=file.access, digest=file.digest)


class _PayloadWriter:
    """Collects the values and bytes of successive observations. Mappings keep their order."""

    def __init__(self) -> None:
        self.values: list[Encodable] = []
        self.raw_bytes = bytearray()
        # The index of each printing statement, whose text is empty.
        self.statements: dict[PrintedText, int] = {}

    def add_value(self, value: Encodable) -> int:
        self.values.append(value)
        return len(self.values) - 1

    def add_bytes(self, content: bytes) -> schema.Span:
        self.raw_bytes += content
        return len(self.raw_bytes) - len(content), len(content)

    def add_observation(self, observation: EffectObservation) -> schema.CaseSchema:
        sample = observation.sample
        return schema.CaseSchema(
            arguments=tuple(map(self.add_value, sample.case)),
            sizes=None if sample.sizes is None else dict(sample.sizes),
            origin=schema.OriginSchema(**asdict(sample.origin)) if sample.origin else None,
            seed=get_seed(sample.case),
            effects=self.add_effects(observation.effects),
            tolerances=self.add_tolerances(observation.tolerances),
        )

    def add_effects(self, effects: Effects) -> schema.EffectsSchema:
        outcome, statements = effects.outcome, self.statements
        assert outcome.status in ("returned", "error"), "only a run that ended can be recorded"
        figures = FigureCapture(effects.axes)
        return schema.EffectsSchema(
            status="returned" if outcome.status == "returned" else "error",
            error_identifier=outcome.error_kind,
            error_message=outcome.message,
            error_location=effects.error_location,
            warning=outcome.warning,
            printed=tuple(
                (statements.setdefault(printed._replace(text=""), len(statements)), printed.text)
                for printed in effects.printed
            ),
            figures=self.add_value(encode_figures(figures)) if effects.axes else None,
            files={name: self.add_file(file) for name, file in effects.files.items()},
            variables={
                name: schema.VariableSchema(
                    value=self.add_value(variable.value),
                    location=variable.location,
                    exclusion=variable.exclusion,
                )
                for name, variable in effects.variables.items()
            },
            draws=self.add_value(encode_draws(effects.draws)) if effects.draws else None,
            notes=effects.notes,
            has_invented_values=effects.has_invented_values,
        )

    def add_file(self, file: WrittenFile) -> schema.FileSchema:
        variables = None
        if file.variables is not None:
            variables = {name: self.add_value(value) for name, value in file.variables.items()}
        content = None if file.content is None else self.add_bytes(file.content)
        return schema.FileSchema(content=content, location=file.location, variables=variables)

    def add_tolerances(self, tolerances: EffectTolerances) -> schema.TolerancesSchema:
        leaves = tolerances.leaves
        return schema.TolerancesSchema(
            level=tolerances.level,
            scale=tolerances.scale,
            totals=schema.TotalsSchema(**asdict(tolerances.totals)),
            leaves={key: self.add_variation(leaves[key]) for key in sorted(leaves)},
        )

    def add_variation(self, variation: LeafVariation) -> schema.VariationSchema:
        moves, assumed_moves, sign_flips, causes = arrays = (
            _extract_exponents(variation.moves),
            _extract_exponents(variation.assumed_moves),
            variation.sign_flips.astype(np.uint8),
            variation.causes.astype(np.uint8),
        )

        def add_array(array: Array) -> schema.Span | None:
            return self.add_bytes(array.tobytes("F")) if array.any() else None

        return schema.VariationSchema(
            shape=np.broadcast_shapes(*(array.shape for array in arrays)),
            moves=add_array(moves),
            assumed_moves=add_array(assumed_moves),
            sign_flips=add_array(sign_flips),
            causes=add_array(causes),
            instability=variation.instability,
        )


def _extract_exponents(moves: Array) -> Array:
    """Return the biased exponent of each of `moves`, which is 0, Inf or a normal power of two."""
    return np.asarray(moves.astype(float).view(np.uint64) >> MANTISSA_BITS).astype("<u2")
