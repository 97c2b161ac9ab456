"""`from 0`: convert indices between Octave's origin of 1 and Python's of 0."""

from collections.abc import Callable
from dataclasses import replace
from typing import cast

import numpy as np

from octave_port.spec.limits import MAX_INTEGER_BOUND
from octave_port.values.arguments import Argument
from octave_port.values.comparands import Comparand
from octave_port.values.model import Array, CellArray, Struct, Value
from octave_port.values.traversal import FieldStep, IndexStep, ValuePath


def increment_output(actual: Comparand) -> Comparand:
    """Return `actual` plus 1, in a class in which it cannot wrap around."""
    if not isinstance(actual, np.ndarray):
        return actual
    return np.asarray(actual + (1 if actual.dtype.itemsize == 8 else np.float64(1)))


def is_integer_valued(array: Array) -> bool:
    """Return whether `array` is real and not logical, and a double holds each entry's integer."""
    return array.dtype.kind in "fiu" and bool(
        ((array == np.floor(array)) & (np.abs(array.astype(float)) <= MAX_INTEGER_BOUND)).all()
    )


def decrement_argument(
    argument: Argument, path: ValuePath, is_index: Callable[[ValuePath], bool], is_python: bool
) -> Argument:
    """Return `argument`, which is at `path`, with 1 less in each leaf that `is_index` selects.

    With `is_python`, integers become `int` or int64. A logical mask or text is unchanged.
    """

    def convert_child(child: Value, child_path: ValuePath) -> Value:
        return cast(Value, decrement_argument(child, child_path, is_index, is_python))

    if isinstance(argument, CellArray):
        items = (
            convert_child(item, path.add_step(IndexStep.from_linear_index(i, argument.shape, True)))
            for i, item in enumerate(argument.items)
        )
        return replace(argument, items=tuple(items))
    if isinstance(argument, Struct):

        def locate_field(index: int, name: str) -> ValuePath:
            element_path = path.add_step(IndexStep.from_linear_index(index, argument.shape))
            return element_path.add_step(FieldStep(name))

        fields = {
            name: tuple(convert_child(v, locate_field(i, name)) for i, v in enumerate(values))
            for name, values in argument.fields.items()
        }
        return replace(argument, fields=fields)
    if not (isinstance(argument, np.ndarray | int | float) and is_index(path)):
        return argument
    array = np.asarray(argument)
    if array.dtype.kind == "b":
        return argument
    if is_python and is_integer_valued(array):
        array = array.astype(np.int64)
    # Octave's integer arithmetic saturates.
    lower_bound = np.iinfo(array.dtype).min if array.dtype.kind in "iu" else None
    decremented = np.asarray((array if lower_bound is None else array.clip(lower_bound + 1)) - 1)
    return decremented if isinstance(argument, np.ndarray) else cast(float, decremented.item())
