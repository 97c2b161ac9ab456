"""List and replace the arrays inside an argument, at any depth."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from octave_port.values.arguments import Argument
from octave_port.values.model import (
    Array,
    CellArray,
    CharArray,
    FunctionHandle,
    SparseMatrix,
    Struct,
)

Leaf: TypeAlias = Array | SparseMatrix | CharArray | float | int | bool | complex
_LEAF_TYPES = (np.ndarray, SparseMatrix, CharArray, float, int, complex, np.generic)


def map_leaves(argument: Argument, transform: Callable[[Leaf], Any]) -> Any:
    """Return `argument` with `transform` applied to each leaf, captured variables included."""
    if isinstance(argument, _LEAF_TYPES):
        return transform(argument)
    match argument:
        case CellArray(items=items):
            return replace(argument, items=tuple(map_leaves(item, transform) for item in items))
        case Struct():
            fields = {
                name: tuple(map_leaves(value, transform) for value in values)
                for name, values in argument.fields.items()
            }
            return replace(argument, fields=fields)
        case FunctionHandle(text, variables):
            return FunctionHandle(text, {n: map_leaves(v, transform) for n, v in variables.items()})
    return argument


def list_leaves(argument: Argument) -> list[Leaf]:
    """Return the leaves of `argument`, in the order in which `map_leaves` visits them."""
    leaves: list[Leaf] = []
    map_leaves(argument, leaves.append)
    return leaves
