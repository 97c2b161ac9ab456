"""Find the handles in cases. This module imports nothing that evaluates one."""

from collections.abc import Iterable, Iterator

from octave_port.values.arguments import Case
from octave_port.values.model import CellArray, FunctionHandle, Struct


def has_handles(cases: Iterable[Case]) -> bool:
    """Return whether any of `cases` holds a handle, at any depth."""
    return any(iterate_handles(argument for case in cases for argument in case))


def iterate_handles(values: Iterable[object]) -> Iterator[FunctionHandle]:
    """Yield the handles in `values` at any depth, including those that a handle captures."""
    for value in values:
        if isinstance(value, FunctionHandle):
            yield value
            yield from iterate_handles(value.captured_variables.values())
        elif isinstance(value, CellArray):
            yield from iterate_handles(value.items)
        elif isinstance(value, Struct):
            for items in value.fields.values():
                yield from iterate_handles(items)
