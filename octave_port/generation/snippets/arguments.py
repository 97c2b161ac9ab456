"""Convert the value of an expression to an argument, in which an integer may be an `int`.

Octave has one type for a count and a measurement. The source tells them apart: a number is a float
if it derives from a real variable or from a literal with a decimal point, whatever its value.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from octave_port.generation.user_cases import unwrap_scalar
from octave_port.syntax import nodes
from octave_port.syntax.traversal import walk
from octave_port.values.arguments import Argument
from octave_port.values.conversion import MAX_EXACT_INTEGER
from octave_port.values.model import (
    Array,
    CellArray,
    FunctionHandle,
    Opaque,
    SampledFunction,
    Struct,
    Value,
    get_class_name,
)

# Which numbers of a value are floats: all or none, or separately for each item of a cell in
# column-major order, or for each field or captured variable.
FloatMask: TypeAlias = "bool | tuple[FloatMask, ...] | dict[str, FloatMask]"

# Their results are counts or indices, whatever their arguments.
_INTEGER_FUNCTIONS = {
    *("ceil", "columns", "find", "fix", "floor", "length", "ndims", "nnz", "numel", "randi"),
    *("rank", "round", "rows", "size"),
}


class UnsupportedValueError(Exception):
    """A value that cannot be an argument. The message is its class name."""


def infer_float_mask(node: nodes.Expression, variables: Mapping[str, FloatMask]) -> FloatMask:
    """Return the mask of the value of `node`, from those of the `variables` that it may read."""
    match node:
        case nodes.Name(name):
            return variables.get(name, False)
        case nodes.AnonymousFunction():
            return dict(variables)
        case nodes.Cell(rows) if len(set(map(len, rows))) == 1:
            items = (item for column in zip(*rows, strict=True) for item in column)
            return tuple(infer_float_mask(item, variables) for item in items)
        case nodes.Index(nodes.Name("struct"), arguments) if not len(arguments) % 2:
            names = [key.value for key in arguments[::2] if isinstance(key, nodes.String)]
            if len(names) == len(arguments) // 2:
                masks = (infer_float_mask(value, variables) for value in arguments[1::2])
                return dict(zip(names, masks, strict=True))
        case nodes.Field(nodes.Name(name), field) if isinstance(mask := variables.get(name), dict):
            return mask.get(field, False)
    return any(
        _has_float(variables.get(leaf.name, False))
        if isinstance(leaf, nodes.Name)
        else isinstance(leaf, nodes.Number) and "." in leaf.text
        for leaf in walk(node, prune=_is_integer_call)
    )


def _is_integer_call(node: nodes.Node) -> bool:
    match node:
        case nodes.Index(nodes.Name(name)):
            return name in _INTEGER_FUNCTIONS
    return False


def _has_float(mask: FloatMask) -> bool:
    if isinstance(mask, bool):
        return mask
    return any(map(_has_float, mask.values() if isinstance(mask, dict) else mask))


def convert_result(value: Value, mask: FloatMask) -> Argument:
    """Return `value`, which came from Octave, as an argument. Raise UnsupportedValueError."""
    return unwrap_scalar(_convert_value(value, mask))


def _convert_value(value: Value, mask: FloatMask) -> Value:
    match value:
        case np.ndarray() if value.size == 1:
            return _convert_scalar(value, _has_float(mask))
        case CellArray():
            return replace(value, items=_convert_items(value.items, mask))
        case Struct():
            fields = {
                name: _convert_items(items, _select_mask(mask, name))
                for name, items in value.fields.items()
            }
            return replace(value, fields=fields)
        case FunctionHandle(text, variables):
            converted = {
                name: _convert_value(variable, _select_mask(mask, name))
                for name, variable in variables.items()
            }
            return FunctionHandle(text, converted)
        case Opaque() | SampledFunction():
            raise UnsupportedValueError(get_class_name(value))
    return value


def _convert_items(items: tuple[Value, ...], mask: FloatMask) -> tuple[Value, ...]:
    if isinstance(mask, tuple) and len(mask) == len(items):
        return tuple(map(_convert_value, items, mask))
    return tuple(_convert_value(item, mask) for item in items)


def _select_mask(mask: FloatMask, name: str) -> FloatMask:
    return mask[name] if isinstance(mask, dict) and name in mask else _has_float(mask)


def _convert_scalar(array: Array, is_float: bool) -> Array:
    """Return the 1 x 1 `array` with no dimensions, unless its class is int64."""
    if array.dtype == np.int64:
        return array
    if array.dtype == np.float64 and not is_float:
        number = array.item()
        is_negative_zero = number == 0 and math.copysign(1, number) < 0
        if number.is_integer() and abs(number) < MAX_EXACT_INTEGER and not is_negative_zero:
            return np.array(int(number), np.int64)
    return array.reshape(())
