"""Write and read format 2, which docs/formats.md describes.

The payload is one message of `values/codec.py`: the table of tolerances, then the arguments,
outputs, entry tolerances and log of draws of each case.
The schemas here fix the stored keys, whatever the model's fields are named.
A key with a default can be added without a change to existing files.
"""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import starmap
from typing import Any

import numpy as np
from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt

from octave_port.execution.calls import Outcome
from octave_port.execution.data_files import DataFile
from octave_port.execution.drivers.draws.streams import SEED_COUNT
from octave_port.execution.effects.draws.codec import decode_draws, encode_draws
from octave_port.execution.seeds import attach_seed, get_seed
from octave_port.recording.coverage import RecordedCoverage
from octave_port.recording.effects.schema import CallSourceSchema, DataFileSchema, OriginSchema
from octave_port.recording.model import (
    Depth,
    LeafTolerance,
    Observation,
    Recording,
    ReferenceMetadata,
    RoundingEstimate,
    restore_case,
)
from octave_port.spec.model import CallOrigin, Sample
from octave_port.values.arguments import Case
from octave_port.values.codec import Encodable, decode_values, encode_values
from octave_port.values.model import Value

# Pass tolerance, inconclusive tolerance, and 1 for a tie.
_TOLERANCE_COLUMN_COUNT = 3
# The pass tolerance of a leaf that has an array of them.
_PER_ENTRY = -1.0


class _ReferenceSchema(BaseModel, extra="forbid"):
    name: str
    parameters: tuple[str, ...]
    outputs: tuple[str, ...]
    octave_version: str
    notes: tuple[str, ...]
    prefix_output_counts: tuple[PositiveInt, ...] = ()
    shares_draws: bool = False


class _ErrorSchema(BaseModel, extra="forbid"):
    identifier: str
    message: str


class _CaseSchema(BaseModel, extra="forbid"):
    sizes: dict[str, NonNegativeInt] | None
    depth: Depth
    may_raise: bool = False
    error: _ErrorSchema | None = None
    # By default, the number of the reference's parameters and outputs.
    argument_count: NonNegativeInt | None = None
    output_count: PositiveInt | None = None
    # The rows of the tolerance table. By default, one for each output.
    leaf_count: PositiveInt | None = None
    origin: OriginSchema | None = None
    # Of the shared random numbers.
    seed: int = Field(0, ge=0, lt=SEED_COUNT)
    has_draws: bool = False


class _HeaderSchema(BaseModel, extra="forbid"):
    reference: _ReferenceSchema
    fingerprint: str
    data_files: list[DataFileSchema] | None
    inputs: str | None
    seed: int
    has_fixed_cases: bool
    cases: list[_CaseSchema]
    calls: tuple[str, ...] = ()
    has_inferred_inputs: bool = False
    path: tuple[str, ...] = ()
    coverage: RecordedCoverage | None = None
    calls_from: tuple[CallSourceSchema, ...] = ()


def encode_recording(recording: Recording) -> tuple[dict[str, Any], bytes]:
    """Return the JSON header and the payload. Raises ValueError past the codec's limits."""
    reference, data_files = recording.metadata, None
    writer = _PayloadWriter(reference)
    if recording.data_files is not None:
        data_files = [
            {"name": f.name, "access": f.access, "digest": f.digest} for f in recording.data_files
        ]
    header_fields = {
        "reference": {
            "name": reference.name,
            "parameters": reference.parameters,
            "outputs": reference.outputs,
            "octave_version": reference.octave_version,
            "notes": reference.notes,
            **_select_nonempty(
                prefix_output_counts=reference.prefix_output_counts,
                shares_draws=reference.shares_draws,
            ),
        },
        "fingerprint": recording.fingerprint,
        "data_files": data_files,
        "inputs": recording.inputs,
        "seed": recording.seed,
        "has_fixed_cases": recording.has_fixed_cases,
        **_select_nonempty(
            calls=recording.calls,
            has_inferred_inputs=recording.has_inferred_inputs,
            path=recording.search_path,
            coverage=recording.coverage and recording.coverage.model_dump(mode="json"),
            calls_from=[
                CallSourceSchema.from_source(s).model_dump() for s in recording.call_sources
            ],
        ),
        "cases": list(map(writer.add_observation, recording.observations)),
    }
    return header_fields, writer.build_payload()


def _select_nonempty(**fields: object) -> dict[str, object]:
    """Return the `fields` that do not have their default, which is false or empty."""
    return {key: value for key, value in fields.items() if value}


class _PayloadWriter:
    """Collects the values and tolerances of successive observations."""

    def __init__(self, reference: ReferenceMetadata) -> None:
        self.argument_count, self.output_count = len(reference.parameters), len(reference.outputs)
        self.values: list[Encodable] = []
        self.tolerance_rows: list[tuple[float, ...]] = []

    def add_observation(self, observation: Observation) -> dict[str, Any]:
        """Add the values and tolerances of `observation`, and return its entry in the header."""
        case, outcome, rounding = observation.case, observation.outcome, observation.rounding
        assert rounding, "a replay cannot measure rounding, so it is stored"
        self.values += case
        self.values += outcome.outputs
        for leaf in rounding.leaves:
            tolerance = leaf.pass_tolerance
            if isinstance(tolerance, np.ndarray):
                self.values.append(tolerance)
                tolerance = _PER_ENTRY
            self.tolerance_rows.append((tolerance, leaf.inconclusive_tolerance, leaf.is_on_tie))
        entry: dict[str, Any] = {"sizes": observation.sample.sizes, "depth": rounding.depth}
        origin = observation.sample.origin
        entry |= _select_nonempty(may_raise=rounding.may_raise, origin=origin and asdict(origin))
        entry |= _select_nonempty(seed=get_seed(case), has_draws=observation.draws is not None)
        if observation.draws is not None:
            self.values.append(encode_draws(observation.draws))
        if len(rounding.leaves) != (len(outcome.outputs) or 1):
            entry["leaf_count"] = len(rounding.leaves)
        if len(case) != self.argument_count:
            entry["argument_count"] = len(case)
        if outcome.status != "returned":
            entry["error"] = {"identifier": outcome.error_kind, "message": outcome.message}
        elif len(outcome.outputs) != self.output_count:
            entry["output_count"] = len(outcome.outputs)
        return entry

    def build_payload(self) -> bytes:
        return encode_values([np.array(self.tolerance_rows, float), *self.values])


def decode_recording(header_fields: object, payload: bytes) -> Recording:
    """Return the recording in a file's JSON header and payload. Raises ValueError if damaged."""
    header = _HeaderSchema.model_validate(header_fields)
    reference = header.reference
    reader = _PayloadReader(reference, payload)
    observations = list(map(reader.read_observation, header.cases))
    if len(observations) < max(len(header.calls), 1) or not reader.is_at_end:
        raise ValueError("the header lacks cases, or they do not match the values in the payload")
    data_files = None
    if header.data_files is not None:
        data_files = tuple(DataFile(f.name, f.access, f.digest) for f in header.data_files)
    metadata = ReferenceMetadata(
        name=reference.name,
        parameters=reference.parameters,
        outputs=reference.outputs,
        octave_version=reference.octave_version,
        notes=reference.notes,
        prefix_output_counts=reference.prefix_output_counts,
        shares_draws=reference.shares_draws,
    )
    return Recording(
        metadata,
        header.fingerprint,
        header.inputs,
        header.seed,
        observations,
        header.has_fixed_cases,
        data_files,
        header.calls,
        header.has_inferred_inputs,
        header.path,
        header.coverage,
        call_sources=tuple(source.to_source() for source in header.calls_from),
    )


class _PayloadReader:
    """Consumes the values and tolerances of successive observations."""

    def __init__(self, reference: _ReferenceSchema, payload: bytes) -> None:
        table, *self.values = decode_values(payload)
        if not (
            isinstance(table, np.ndarray)
            and table.shape[1:] == (_TOLERANCE_COLUMN_COUNT,)
            and table.dtype == float
        ):
            raise ValueError("the first value is not a table of tolerances")
        self.tolerance_rows: list[list[float]] = table.tolist()
        self.argument_count, self.output_count = len(reference.parameters), len(reference.outputs)
        self.value_index = self.row_index = 0

    @property
    def is_at_end(self) -> bool:
        return (self.value_index, self.row_index) == (len(self.values), len(self.tolerance_rows))

    def read_observation(self, entry: _CaseSchema) -> Observation:
        """Return the observation that `entry` describes."""
        case, outcome = self.read_call(entry)
        row_count = entry.leaf_count or len(outcome.outputs) or 1
        start, self.row_index = self.row_index, self.row_index + row_count
        leaves = tuple(starmap(self.read_tolerance, self.tolerance_rows[start : self.row_index]))
        rounding = RoundingEstimate(leaves, entry.depth, entry.may_raise)
        origin = CallOrigin(**entry.origin.model_dump()) if entry.origin else None
        sample = Sample(attach_seed(case, entry.seed), entry.sizes, origin=origin)
        (draws,) = map(decode_draws, self.take_values(1)) if entry.has_draws else (None,)
        return Observation(sample, outcome, rounding, draws)

    def read_tolerance(self, passing: float, inconclusive: float, tie: float) -> LeafTolerance:
        """Return the tolerance that one row of the table describes."""
        if passing != _PER_ENTRY:
            return LeafTolerance(passing, inconclusive, bool(tie))
        (array,) = self.take_values(1)
        if not (isinstance(array, np.ndarray) and array.dtype == float):
            raise ValueError("an entry tolerance is not an array of doubles")
        return LeafTolerance(array, inconclusive, bool(tie))

    def read_call(self, entry: _CaseSchema) -> tuple[Case, Outcome]:
        """Return the arguments and the outcome of the call that `entry` describes."""
        argument_count, output_count = entry.argument_count, entry.output_count or self.output_count
        if argument_count is None:
            argument_count = self.argument_count
        if argument_count > self.argument_count or output_count > self.output_count:
            raise ValueError("a call has more arguments or outputs than the reference")
        case = restore_case(self.take_values(argument_count))
        if error := entry.error:
            return case, Outcome("error", error_kind=error.identifier, message=error.message)
        return case, Outcome("returned", tuple(self.take_values(output_count)))

    def take_values(self, count: int) -> Sequence[Value]:
        """Return the next `count` values. If fewer remain, `is_at_end` is never true again."""
        start, self.value_index = self.value_index, self.value_index + count
        return self.values[start : self.value_index]
