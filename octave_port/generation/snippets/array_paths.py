"""Keep a 1 x 1 value an array if the same expression gives a larger array on other samples.

`randperm(n)` is a vector even when `n` is 1, and a port may index it.
"""

from collections.abc import Container, Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from octave_port.values.arguments import Argument
from octave_port.values.model import CellArray, Struct, Value

# The field names and cell indices that lead to a value. The elements of a struct share a path.
ArrayPath: TypeAlias = tuple[str | int, ...]


def list_array_paths(argument: Argument, path: ArrayPath = ()) -> Iterator[ArrayPath]:
    """Yield the path of each array in `argument` that has more than one element."""
    match argument:
        case np.ndarray() if argument.size > 1:
            yield path
        case CellArray():
            for index, item in enumerate(argument.items):
                yield from list_array_paths(item, (*path, index))
        case Struct():
            for name, items in argument.fields.items():
                for item in items:
                    yield from list_array_paths(item, (*path, name))


def restore_arrays(argument: Argument, paths: Container[ArrayPath]) -> Argument:
    """Return `argument` with each scalar at one of `paths` as a 1 x 1 array."""
    if not isinstance(argument, int | float | complex):
        return _restore_value(argument, paths, ())
    return _restore_value(np.asarray(argument), paths, ()) if () in paths else argument


def _restore_value(value: Value, paths: Container[ArrayPath], path: ArrayPath) -> Value:
    match value:
        case np.ndarray() if not value.ndim and path in paths:
            return (value.astype(float) if value.dtype == np.int64 else value).reshape(1, 1)
        case CellArray():
            pairs = enumerate(value.items)
            items = tuple(_restore_value(item, paths, (*path, index)) for index, item in pairs)
            return replace(value, items=items)
        case Struct():
            fields = {
                name: tuple(_restore_value(item, paths, (*path, name)) for item in items)
                for name, items in value.fields.items()
            }
            return replace(value, fields=fields)
    return value
