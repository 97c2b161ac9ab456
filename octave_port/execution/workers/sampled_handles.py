"""Find the handles in Octave's outputs, and read what `octave_port_sample_handles.m` returns."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from octave_port.execution.calls import Outcome
from octave_port.execution.drivers.probes import create_probe_arguments, select_arguments
from octave_port.values.arguments import Case
from octave_port.values.model import (
    KEYS_PER_OUTPUT,
    Array,
    CellArray,
    FunctionHandle,
    Opaque,
    SampledCall,
    SampledFunction,
    Struct,
    Value,
)

# The field that marks a struct as the replacement of a handle, and has its text.
_TEXT_FIELD = "octave_port_handle"
_SEARCHED_TYPES = frozenset({FunctionHandle, CellArray, Struct})


def contains_handle(values: Iterable[Value]) -> bool:
    """Return whether `values` have a FunctionHandle at any depth."""
    for value in values:
        if type(value) in _SEARCHED_TYPES and (
            isinstance(value, FunctionHandle)
            or (isinstance(value, CellArray) and contains_handle(value.items))
            or (isinstance(value, Struct) and any(map(contains_handle, value.fields.values())))
        ):
            return True
    return False


def read_sampled_handles(outcome: Outcome, case: Case) -> Outcome:
    """Return `outcome`, of `case`, with a SampledFunction for each handle that was sampled."""
    arguments = create_probe_arguments(case)
    return replace(outcome, outputs=_read_values(outcome.outputs, arguments))


def _read_values(values: Iterable[Value], arguments: Mapping[str, Array]) -> tuple[Value, ...]:
    return tuple(_read_value(value, arguments) for value in values)


def _read_value(value: Value, arguments: Mapping[str, Array]) -> Value:
    if isinstance(value, CellArray):
        return CellArray(value.shape, _read_values(value.items, arguments))
    if not isinstance(value, Struct):
        return value
    fields = {name: _read_values(items, arguments) for name, items in value.fields.items()}
    return (
        _build_function(fields, arguments) if _TEXT_FIELD in fields else Struct(value.shape, fields)
    )


def _build_function(fields: Mapping[str, Any], arguments: Mapping[str, Array]) -> Value:
    """Return the function that a struct with these `fields` replaces."""
    if "results" not in fields or isinstance(fields["results"][0], Opaque):
        return Opaque("function_handle")
    (text,), (rows,), (results,) = fields[_TEXT_FIELD], fields["calls"], fields["results"]
    calls = {}
    for (key, has_result), result in zip(rows.astype(int).tolist(), results.items, strict=True):
        call_arguments = select_arguments(key % KEYS_PER_OUTPUT, arguments) or ()
        calls[key] = (
            SampledCall(call_arguments, result)
            if has_result
            else SampledCall(call_arguments, None, result.text)
        )
    return SampledFunction("@" + text.text.removeprefix("@"), calls)
