"""Describe what all captured calls and variations have in common, and so leave untested."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from octave_port.generation.captured.variations.positions import (
    Position,
    get_numbers,
    list_positioned_leaves,
)
from octave_port.generation.captured.variations.properties import (
    Property,
    has_properties,
    is_square,
)
from octave_port.generation.kinds.leaves import Leaf
from octave_port.name_lists import format_names
from octave_port.values.arguments import Case
from octave_port.values.model import Array, CellArray, CharArray, SparseMatrix, Struct

# Keeps the note to about two lines.
_MAX_NAMES_PER_ASPECT = 6


def describe_invariants(cases: Sequence[Case], parameters: Sequence[str]) -> str | None:
    """Return a sentence on the aspects of the arguments that are the same in all `cases`."""
    leaves_by_name: dict[str, list[Leaf]] = defaultdict(list)
    container_shapes: dict[str, set[tuple[int, ...]]] = defaultdict(set)
    for case in cases:
        for position, leaf in list_positioned_leaves(case):
            leaves_by_name[_format_position(position, parameters)].append(leaf)
        for index, argument in enumerate(case):
            if isinstance(argument, CellArray | Struct) and argument.shape != (1, 1):
                container_shapes[_format_position((index,), parameters)].add(argument.shape)
    names_by_aspect: dict[str, list[str]] = defaultdict(list)
    for name, shapes in container_shapes.items():
        if len(shapes) == 1:
            names_by_aspect["size"].append(name)
    for name, leaves in leaves_by_name.items():
        for aspect in _list_constant_aspects(leaves):
            names_by_aspect[aspect].append(name)
    clauses = [
        f"the {aspect} of {format_names(names, _MAX_NAMES_PER_ASPECT)}"
        for aspect, names in names_by_aspect.items()
    ]
    return f"Not varied in those calls: {'; '.join(clauses)}." if clauses else None


def _format_position(position: Position, parameters: Sequence[str]) -> str:
    """Return `position` as an Octave expression, or as `c in f` for a variable of a handle."""
    index = int(position[0])
    is_named = index < len(parameters) and parameters[index] not in ("varargin", "~")
    name = parameters[index] if is_named else f"argument {index + 1}"
    for step in position[1:]:
        if isinstance(step, int):
            name += f"{{{step + 1}}}"
        else:
            name = f"{step[1:]} in {name}" if step.startswith("@") else f"{name}.{step}"
    return name


def _list_constant_aspects(leaves: Sequence[Leaf]) -> Iterable[str]:
    """Yield the aspects that are the same in all `leaves`, which are those of one position."""
    contents = [_get_content(leaf) for leaf in leaves]
    if all(np.array_equal(content, contents[0], equal_nan=True) for content in contents):
        yield "value"
        return
    if any(isinstance(leaf, CharArray) for leaf in leaves):
        return
    arrays = [numbers for numbers in map(get_numbers, leaves) if numbers is not None]

    def is_shared(name: Property) -> bool:
        return bool(arrays) and all(has_properties(array, frozenset({name})) for array in arrays)

    shapes = {getattr(leaf, "shape", ()) for leaf in leaves}
    if len(shapes) == 1 and () not in shapes:
        yield "size"
    if is_shared(Property.SYMMETRIC):
        yield "symmetry"
    elif len(shapes) > 1 and arrays and all(map(is_square, arrays)):
        yield "square shape"
    is_logical = all(content.dtype == bool for content in contents)
    if not is_logical and (is_shared(Property.NONNEGATIVE) or is_shared(Property.NONPOSITIVE)):
        yield "sign"


def _get_content(leaf: Leaf) -> Array:
    if isinstance(leaf, CharArray):
        return leaf.codes
    return np.asarray(leaf.data if isinstance(leaf, SparseMatrix) else leaf)
