"""Conversion between values and the operands of the generic run-time functions."""

from collections.abc import Callable

import numpy as np

from octave_port.runtime.generic.operands import (
    Container,
    Function,
    Operand,
    UnsupportedError,
    normalize_result,
    to_matrix,
)
from octave_port.values.conversion import to_numeric
from octave_port.values.model import (
    Array,
    CellArray,
    CharArray,
    FunctionHandle,
    Shape,
    SparseMatrix,
    Struct,
    Value,
    get_class_name,
)


def convert_value(value: Value, bind_handle: Callable[[FunctionHandle], Function]) -> Operand:
    """Return `value` as an operand, or raise UnsupportedError. A sparse matrix becomes dense."""
    match value:
        case np.ndarray():
            # A 0-d int64 array stands for a Python `int`.
            if value.dtype.char in "?dD" or (value.dtype == np.int64 and not value.ndim):
                return convert_array(value)
        case SparseMatrix() if (dense := to_numeric(value)) is not None:
            return convert_array(dense.astype(value.data.dtype, copy=False))
        case CharArray() if value.is_text:
            return value.text
        case FunctionHandle():
            return bind_handle(value)
        case CellArray():
            items = [convert_value(item, bind_handle) for item in value.items]
            return Container.from_items(items, _get_matrix_shape(value.shape))
        case Struct():
            elements = [
                {name: convert_value(items[k], bind_handle) for name, items in value.fields.items()}
                for k in range(int(np.prod(value.shape)))
            ]
            if value.is_scalar:
                return elements[0]
            return Container.from_items(elements, _get_matrix_shape(value.shape), is_cell=False)
    raise UnsupportedError(f"a captured value of class {get_class_name(value)}")


def convert_array(array: Array, is_row: bool = False) -> Operand:
    """Return a numeric `array` as an operand. A 1-D one is a column, unless `is_row`."""
    shape = (1, array.size) if is_row and array.ndim == 1 else _get_matrix_shape(array.shape)
    return normalize_result(array.reshape(shape))


def _get_matrix_shape(shape: Shape) -> Shape:
    if len(shape) > 2:
        raise UnsupportedError(f"an array of {len(shape)} dimensions")
    return (*shape, 1, 1)[:2]


def convert_operand(operand: Operand) -> Value:
    """Return a copy of `operand` as a value. A Python function has a handle with no text."""
    match operand:
        case str():
            return CharArray.from_text(operand)
        case dict():
            return Struct((1, 1), {key: (convert_operand(item),) for key, item in operand.items()})
        case Container(items, is_cell=True):
            return CellArray(items.shape, tuple(map(convert_operand, items.T.flat)))
        case Container(items):
            fields = {
                name: tuple(convert_operand(element[name]) for element in items.T.flat)
                for name in (items.flat[0] if items.size else ())
            }
            return Struct(items.shape, fields)
        case Function():
            return convert_function(operand)
    return to_matrix(operand).copy()


def convert_outputs(result: Operand) -> CellArray:
    """Return a cell row with a copy of each output in `result`, an operand or a tuple of them."""
    outputs = result if type(result) is tuple else (result,)
    return CellArray((1, len(outputs)), tuple(map(convert_operand, outputs)))


def convert_function(function: Function) -> FunctionHandle:
    """Return `function` as its text and a copy of its variables."""
    variables = {key: convert_operand(item) for key, item in function.captured_variables.items()}
    return FunctionHandle(function.text, variables)
