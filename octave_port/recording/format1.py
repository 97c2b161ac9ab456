"""Read format 1, which is never written. Its keys and its layout must not change.

The payload is little-endian doubles: the number of values; for each value its kind, its number of
dimensions and four sizes; then each value's elements in column-major order, complex ones as pairs.
The values of a case are its 4 x n tolerances, then the arguments and outputs of each of its calls.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Literal

import numpy as np
from pydantic import BaseModel, NonNegativeInt

from octave_port.execution.calls import Outcome
from octave_port.execution.data_files import DataFile
from octave_port.recording.model import (
    Depth,
    LeafTolerance,
    Observation,
    Recording,
    ReferenceMetadata,
    RoundingEstimate,
    restore_case,
)
from octave_port.spec.model import Sample
from octave_port.values.arguments import Case
from octave_port.values.model import Array, Opaque, Value

# The kinds of value. _TEXT is the type name of an output that is not numeric.
_DOUBLE, _LOGICAL, _COMPLEX, _INTEGER, _SINGLE, _TEXT = range(6)
_DTYPES = {_LOGICAL: np.bool_, _INTEGER: np.int64, _SINGLE: np.float32}
# The upper bounds of a value's kind, its number of dimensions, and its four sizes.
_HEADER_BOUNDS = (_TEXT, 4, 2**31, 2**31, 2**31, 2**31)
# Pass tolerance, inconclusive tolerance, entry tolerance and noise.
_TOLERANCE_ROW_COUNT = 4
# An error of this many ulps of an output's largest entry passes, whatever the stored tolerance.
_IMPLIED_ULPS = 64


class _ReferenceSchema(BaseModel, extra="forbid"):
    name: str
    parameters: tuple[str, ...]
    outputs: tuple[str, ...]
    octave_version: str
    may_round: bool = False
    notes: tuple[str, ...] = ()


class _DataFileSchema(BaseModel, extra="forbid"):
    name: str
    access: Literal["bytes", "lines", "existence", "pattern"]
    digest: str | None


class _CaseSchema(BaseModel):
    exact: bool
    sizes: dict[str, NonNegativeInt] | None
    # For the case and then each near-tie probe: the error message, or None if the call returned.
    errors: list[str | None]


class _HeaderSchema(BaseModel, extra="forbid"):
    subject: _ReferenceSchema
    fingerprint: str
    inputs: str | None
    seed: int
    fixed: bool
    cases: list[_CaseSchema]
    data_files: list[_DataFileSchema] | None = None


def decode_recording(header_fields: object, payload: bytes) -> Recording:
    """Return the recording in a file's JSON header and payload. Raises ValueError if damaged."""
    header = _HeaderSchema.model_validate(header_fields)
    reference = header.subject
    values = iter(_decode_values(payload))
    observations = [_read_observation(entry, reference, values) for entry in header.cases]
    if next(values, None) is not None or not observations:
        raise ValueError("the header has no cases, or the payload has surplus values")
    data_files = None
    if header.data_files is not None:
        data_files = tuple(DataFile(f.name, f.access, f.digest) for f in header.data_files)
    metadata = ReferenceMetadata(
        name=reference.name,
        parameters=reference.parameters,
        outputs=reference.outputs,
        octave_version=reference.octave_version,
        notes=reference.notes,
    )
    return Recording(
        metadata,
        header.fingerprint,
        header.inputs,
        header.seed,
        observations,
        header.fixed,
        data_files,
    )


def _read_observation(
    entry: _CaseSchema, reference: _ReferenceSchema, values: Iterator[Value]
) -> Observation:
    """Return the observation that `entry` describes, consuming its part of `values`."""
    (tolerances,) = _take_values(values, 1)
    calls: list[tuple[Case, Outcome]] = []
    for message in entry.errors:
        case = restore_case(_take_values(values, len(reference.parameters)))
        if message is None:
            calls.append((case, Outcome("returned", _take_values(values, len(reference.outputs)))))
        else:
            calls.append((case, Outcome("error", message=message)))
    (case, outcome), *probes = calls
    if not (
        isinstance(tolerances, np.ndarray)
        and tolerances.shape == (_TOLERANCE_ROW_COUNT, max(len(outcome.outputs), 1))
        and tolerances.dtype == float
    ):
        raise ValueError("the tolerances do not match the outputs")
    leaves = tuple(
        _convert_tolerances(output, column, is_on_tie=bool(probes))
        for output, column in zip(outcome.outputs or [None], tolerances.T.tolist(), strict=True)
    )
    if probes and not reference.may_round:
        # No operation rounds, so the tie is decisive.
        leaves = tuple(replace(leaf, inconclusive_tolerance=0.0) for leaf in leaves)
    return Observation(Sample(case, entry.sizes), outcome, RoundingEstimate(leaves, Depth.INPUTS))


def _convert_tolerances(
    output: Value | None, column: list[float], *, is_on_tie: bool
) -> LeafTolerance:
    """Return the tolerances in `column`, which are for all of `output`, entry by entry."""
    pass_tolerance, inconclusive_tolerance, entry_tolerance, noise = column
    entry_tolerances: Array | float = pass_tolerance
    if isinstance(output, np.ndarray) and output.dtype.kind in "fc":
        magnitudes = np.nan_to_num(np.abs(output), posinf=0)
        ulp = np.finfo(output.dtype).eps * magnitudes.max(initial=0)
        entry_tolerances = pass_tolerance = max(pass_tolerance, float(_IMPLIED_ULPS * ulp))
        if entry_tolerance < np.inf:
            entry_tolerances = np.minimum(
                pass_tolerance, entry_tolerance * magnitudes.astype(float)
            )
    return LeafTolerance(
        entry_tolerances, max(pass_tolerance, inconclusive_tolerance, noise), is_on_tie
    )


def _take_values(values: Iterator[Value], count: int) -> tuple[Value, ...]:
    """Return the next `count` of `values`. Raises ValueError if fewer remain."""
    taken = tuple(islice(values, count))
    if len(taken) < count:
        raise ValueError(f"the header requires {count} more values, but {len(taken)} remain")
    return taken


def _decode_values(payload: bytes) -> list[Value]:
    """Return the arrays in `payload`, with an Opaque for each type name."""
    words = np.frombuffer(payload, "<f8")
    if not words.size or not 0 <= words[0] <= (words.size - 1) // len(_HEADER_BOUNDS):
        raise ValueError("the number of values does not fit the payload")
    offset = 1 + int(words[0]) * len(_HEADER_BOUNDS)
    headers = words[1:offset].reshape(-1, len(_HEADER_BOUNDS))
    if not ((headers >= 0) & (headers <= _HEADER_BOUNDS) & (headers == np.floor(headers))).all():
        raise ValueError("a value has an invalid kind or shape")
    word_counts = headers[:, 2:].prod(axis=1) * np.where(headers[:, 0] == _COMPLEX, 2, 1)
    if offset + word_counts.sum() != words.size:
        raise ValueError("the sizes do not add up to the payload length")
    ends = (offset + word_counts.cumsum()).astype(np.int64).tolist()
    values: list[Value] = []
    with np.errstate(all="ignore"):  # a damaged file can have NaN in an integer array
        for header, end in zip(headers.astype(np.int64).tolist(), ends, strict=True):
            kind, elements, offset = header[0], words[offset:end], end
            if kind == _TEXT:
                values.append(Opaque(elements.astype(np.uint8).tobytes().decode(errors="replace")))
                continue
            if kind == _COMPLEX:
                elements = elements.view("<c16")
            elif kind != _DOUBLE:
                elements = elements.astype(_DTYPES[kind])
            values.append(elements.reshape(header[2 : 2 + header[1]], order="F"))
    return values
