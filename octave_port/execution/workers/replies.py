"""Read a driver's reply as data. The code under test could have written anything there."""

import math
import os
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, BinaryIO

import numpy as np

from octave_port.errors import InputError
from octave_port.execution.calls import OVERSIZED_REPLY, Call, InterceptedCall, Outcome
from octave_port.execution.drivers.protocol import ResultCode
from octave_port.execution.workers.requests import Request
from octave_port.values.codec import decode_values
from octave_port.values.conversion import MAX_DENSE_ELEMENTS
from octave_port.values.model import MAX_VALUES, Array, Opaque, SparseMatrix, Value

# A tuple this long is a mistake, and a report would list every one of its items.
_MAX_OUTPUT_COUNT = 999
_DOUBLE_BYTES = 8
_NOTES_PER_CASE = 3


class LoadError(InputError):
    """The function could not be loaded, so no case was run."""

    def __init__(self, kind: str, message: str, label: str = "the code") -> None:
        super().__init__(f"{label} could not be loaded. {kind or 'Error'}: {message}")
        self.kind, self.message = kind, message


class BadReplyError(Exception):
    """The reply is malformed or too large. `predicate` completes "The function ..."."""

    def __init__(self, predicate: str, kind: str = "") -> None:
        super().__init__(predicate)
        self.kind = kind


def read_reply(file: BinaryIO, job_number: int, request: Request, max_bytes: int) -> list[Outcome]:
    """Return an outcome for each case of `request`. Raise LoadError or BadReplyError."""
    byte_count = file.seek(0, os.SEEK_END)
    _validate_size(byte_count, max_bytes)
    file.seek(0)
    try:
        values: list[Any] = decode_values(file.read(byte_count))
        echoed_number, *values = values
        if echoed_number.item() != job_number:
            raise ValueError("it answers another job")
        if len(values) == 2:
            raise LoadError(values[0].text, values[1].text)
        _validate_size(_count_dense_bytes(values), max_bytes)
        return _read_outcomes(values, request)
    except LoadError:  # a subclass of ValueError
        raise
    except (ValueError, TypeError, AttributeError) as error:
        raise BadReplyError(f"left a reply that cannot be read ({error})") from None


def _validate_size(byte_count: int, max_bytes: int) -> None:
    if byte_count > max_bytes:
        raise BadReplyError(f"returned more than the limit of {max_bytes:,} bytes", OVERSIZED_REPLY)


def _count_dense_bytes(values: Sequence[Value]) -> int:
    """Return the size of the dense copies by which the sparse matrices in `values` are compared."""
    sizes = [math.prod(value.shape) for value in values if type(value) is SparseMatrix]
    return _DOUBLE_BYTES * sum(size for size in sizes if size <= MAX_DENSE_ELEMENTS)


def _read_counts(array: Array, upper_bounds: Sequence[int]) -> Array:
    """Return `array` as rows of integers from 0 to `upper_bounds`, or raise ValueError."""
    rows = array.reshape(-1, len(upper_bounds))
    if not ((rows >= 0) & (rows <= upper_bounds) & (rows == np.floor(rows))).all():
        raise ValueError("a count is out of range")
    return rows.astype(np.int64)


def _read_outcomes(reply: list[Any], request: Request) -> list[Outcome]:
    """Return the outcomes in `reply`, which has the layout in `drivers/protocol.py`."""
    case_table, is_mutated, text, call_table, omitted_indices, *values = reply
    case_table = _read_counts(case_table, [max(ResultCode), _MAX_OUTPUT_COUNT, MAX_VALUES])
    call_table = _read_counts(call_table, [len(request.replayed_names) - 1, MAX_VALUES, MAX_VALUES])
    _, total_outputs, total_calls = case_table.sum(axis=0).tolist()
    if total_calls != len(call_table) or total_outputs + call_table[:, 2].sum() != len(values):
        raise ValueError("the outputs do not add up")
    notes = text.text.split("\0")
    lengths = {len(case_table), len(is_mutated), len(notes) / _NOTES_PER_CASE}
    if lengths != {len(request.cases)} or is_mutated.ndim != 2:
        raise ValueError("it has the wrong number of cases")
    for (index,) in _read_counts(omitted_indices, [len(values) - 1]).tolist():
        values[index] = Opaque(values[index].text)
    calls = _read_calls(call_table, values[total_outputs:], request.replayed_names)

    outcomes: list[Outcome] = []
    offset, language = 0, request.language
    returned_code, defect_code = ResultCode.RETURNED.value, ResultCode.DEFECT.value
    for code, output_count, call_count, has_mutation, error_kind, message, warning in zip(
        *case_table.T.tolist(),
        is_mutated.any(axis=1).tolist(),
        *(notes[start::_NOTES_PER_CASE] for start in range(_NOTES_PER_CASE)),
        strict=True,
    ):
        outcomes.append(
            Outcome(
                "returned" if code == returned_code else "error",
                tuple(values[offset : offset + output_count]),
                error_kind,
                message,
                warning,
                tuple(np.flatnonzero(is_mutated[len(outcomes)]).tolist()) if has_mutation else (),
                code == defect_code,
                language,
                tuple(islice(calls, call_count)) if call_count else (),
            )
        )
        offset += output_count
    return outcomes


def _read_calls(
    call_table: Array, arguments: list[Value], function_names: Sequence[str]
) -> Iterator[InterceptedCall]:
    """Yield the call for each row of `call_table`, with its share of `arguments`."""
    offset = 0
    for function_index, nargout, argument_count in call_table.tolist():
        call = Call(tuple(arguments[offset : offset + argument_count]), nargout)
        yield InterceptedCall(function_names[function_index], call)
        offset += argument_count
