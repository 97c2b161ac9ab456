"""Identify each array inside a case, so that those of different calls correspond."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from octave_port.generation.kinds.leaves import Leaf, list_leaves, map_leaves
from octave_port.values.arguments import Argument, Case
from octave_port.values.model import (
    Array,
    CellArray,
    CharArray,
    FunctionHandle,
    SparseMatrix,
    Struct,
)

# The index of an argument, then field names, indices of cells, and `@name` for a captured variable.
Position: TypeAlias = tuple[int | str, ...]


def list_positioned_leaves(case: Case) -> list[tuple[Position, Leaf]]:
    """Return each leaf of `case` with its position. The elements of a struct array share theirs."""
    return [
        pair
        for index, argument in enumerate(case)
        for pair in zip(_iterate_positions(argument, (index,)), list_leaves(argument), strict=True)
    ]


def map_positioned_leaves(case: Case, transform: Callable[[Position, Leaf], Leaf]) -> Case:
    """Return `case` with `transform` applied to each leaf."""
    positions = (position for position, _ in list_positioned_leaves(case))
    return tuple(map_leaves(a, lambda leaf: transform(next(positions), leaf)) for a in case)


def _iterate_positions(value: Argument, position: Position) -> Iterator[Position]:
    children: list[tuple[int | str, Argument]] = []
    match value:
        case CellArray():
            children += enumerate(value.items)
        case Struct():
            children += [(name, item) for name, items in value.fields.items() for item in items]
        case FunctionHandle():
            children += [(f"@{name}", item) for name, item in value.captured_variables.items()]
        case _:
            yield position
    for step, child in children:
        yield from _iterate_positions(child, (*position, step))


def get_numbers(leaf: Leaf) -> Array | None:
    """Return the entries of `leaf` as doubles, or None if it is text, empty or not finite."""
    if isinstance(leaf, CharArray):
        return None
    array = np.asarray(leaf.data if isinstance(leaf, SparseMatrix) else leaf)
    if not (array.size and np.isfinite(array).all()):
        return None
    return array.astype(complex if array.dtype.kind == "c" else float)


def replace_numbers(leaf: Leaf, numbers: Array) -> Leaf:
    """Return `numbers` with the type and class of the dense `leaf`, saturated as in Octave."""
    dtype = np.asarray(leaf).dtype
    if dtype.kind in "iu":
        # The largest int64 is not a double, and the next double above it overflows.
        numbers = numbers.clip(np.iinfo(dtype).min, min(np.iinfo(dtype).max, 2**62))
    array = np.asarray(numbers).astype(dtype)
    converted: Leaf = array if isinstance(leaf, np.ndarray) else array.item()
    return converted
