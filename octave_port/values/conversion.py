"""Conversion of values to Python objects, and to the arrays that are compared."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal, TypeAlias

import numpy as np

from .model import (
    Array,
    CellArray,
    CharArray,
    FunctionHandle,
    Shape,
    SparseMatrix,
    Struct,
    Value,
    get_class_name,
    is_shape_within_limits,
)

Language: TypeAlias = Literal["octave", "python"]

# Octave's flintmax: a double holds every integer up to this magnitude.
MAX_EXACT_INTEGER = 2**53
# Elements of the dense copy of a sparse matrix: 512 MiB of doubles.
MAX_DENSE_ELEMENTS = 2**26
# These start the `python_type` of a named tuple, and of a list that NumPy cannot stack.
NAMED_TUPLE_PREFIX, RAGGED_PREFIX = "named tuple ", "ragged "

_DOUBLE = np.dtype(np.float64)
_COMPARED_DTYPES = frozenset(map(np.dtype, (np.float64, np.complex128, np.float32)))
_PYTHON_SCALAR_DTYPES = frozenset(map(np.dtype, (float, complex, bool, np.int64)))
# Up to this many elements, a Python loop is faster than two NumPy reductions.
_MAX_LOOP_ELEMENTS = 32
_NDARRAY = np.ndarray  # saves an attribute lookup on the paths that run for every output


def has_inexact_integer(array: Array) -> bool:
    """Return whether `array` has an integer class and a magnitude above MAX_EXACT_INTEGER."""
    if array.dtype.kind not in "iu" or not array.size:
        return False
    if array.size <= _MAX_LOOP_ELEMENTS:
        return bool(max(map(abs, array.ravel().tolist())) > MAX_EXACT_INTEGER)
    return max(int(array.max()), -int(array.min())) > MAX_EXACT_INTEGER


def to_python(
    value: Value,
    is_flat: bool = False,
    convert_handle: Callable[[FunctionHandle], Any] | None = None,
) -> Any:
    """Return a copy of `value` as the object that a Python function receives.

    A 0-d array is a Python scalar, or a NumPy scalar if Python has no type for its class. A char
    row is a `str`, a cell array a list, a struct a dict, a struct array a list of dicts, and a
    sparse matrix a `scipy.sparse.csc_array`. A container that is not a vector becomes nested lists,
    and a char matrix a list of its rows. With `is_flat`, each numeric vector is 1-D.

    Raises TypeError for an Opaque, and for a function unless `convert_handle` converts it.
    """
    if isinstance(value, _NDARRAY):
        if not value.ndim:
            return value.item() if value.dtype in _PYTHON_SCALAR_DTYPES else value[()]
        is_flattened = is_flat and value.ndim == 2 and 1 in value.shape
        return value.flatten() if is_flattened else value.copy("C")
    convert_item = partial(to_python, is_flat=is_flat, convert_handle=convert_handle)
    match value:
        case CharArray():
            if value.is_text or value.codes.ndim < 2:
                return value.text
            rows = value.codes if value.codes.ndim == 2 else np.moveaxis(value.codes, 1, -1)
            return _decode_rows(rows)
        case CellArray():
            return _nest_items(list(map(convert_item, value.items)), value.shape)
        case Struct():
            elements = [
                {name: convert_item(values[index]) for name, values in value.fields.items()}
                for index in range(math.prod(value.shape))
            ]
            return elements[0] if value.is_scalar else _nest_items(elements, value.shape)
        case SparseMatrix():
            from scipy.sparse import csc_array

            return csc_array((value.data, (value.rows, value.columns)), value.shape, copy=True)
        case FunctionHandle() if convert_handle:
            return convert_handle(value)
    raise TypeError(f"a value of class {get_class_name(value)} has no Python equivalent")


def _decode_rows(codes: Array) -> Any:
    """Return nested lists with one `str` for each run of `codes` along its last axis."""
    return CharArray(codes).text if codes.ndim == 1 else list(map(_decode_rows, codes))


def _nest_items(items: list[Any], shape: Shape) -> Any:
    """Return the column-major `items` as nested lists of `shape`, or flat if it is a vector."""
    if not items or len(items) in shape:
        return items
    return np.fromiter(items, object, len(items)).reshape(shape, order="F").tolist()


def to_numeric(value: Value) -> Array | None:
    """Return the array by which `value` is compared, or None if it cannot be compared.

    A float64, complex128 or float32 array is returned itself. Logical becomes float64, complex
    single complex128, an integer class int64, and a sparse matrix dense. A Python list or tuple of
    numeric items of one shape is stacked. The result is None past MAX_EXACT_INTEGER or
    MAX_DENSE_ELEMENTS.
    """
    if type(value) is _NDARRAY:
        if value.dtype is _DOUBLE or value.dtype in _COMPARED_DTYPES:
            return value
        if value.dtype.kind in "iu":
            return None if has_inexact_integer(value) else value.astype(np.int64)
        return value.astype(complex if value.dtype.kind == "c" else float)
    if isinstance(value, SparseMatrix) and is_shape_within_limits(value.shape, MAX_DENSE_ELEMENTS):
        dense = np.zeros(value.shape, np.result_type(value.data, float), order="F")
        dense[value.rows, value.columns] = value.data
        return dense
    if (stacked := _stack_items(value)) is not None:
        return to_numeric(stacked.astype(float) if has_inexact_integer(stacked) else stacked)
    return None


def _stack_items(value: Value) -> Array | None:
    """Return the array that NumPy makes of the Python sequence that `value` represents, if any."""
    items: Sequence[Value]
    if isinstance(value, CellArray) and value.python_type not in ("", "ndarray"):
        items = value.items
    elif isinstance(value, Struct) and value.python_type.startswith(NAMED_TUPLE_PREFIX):
        items = [item for values in value.fields.values() for item in values]
    else:
        return None
    arrays = []
    for item in items:
        if (array := item if type(item) is _NDARRAY else _stack_items(item)) is None:
            return None
        arrays.append(array)
    shapes = {array.shape for array in arrays}
    if len(shapes) != 1 or not is_shape_within_limits((len(arrays), *shapes.pop())):
        return None
    return np.array(arrays)


def get_type_name(value: Value, language: Language) -> str:
    """Return the name by which messages refer to the type of `value`, an output of `language`.

    It is the Octave class or the Python type, with the limit that `to_numeric` found exceeded.
    """
    if isinstance(value, SparseMatrix):
        is_too_large = not is_shape_within_limits(value.shape, MAX_DENSE_ELEMENTS)
        return "sparse matrix above 2^26 elements" if is_too_large else "sparse matrix"
    if language == "python":
        match value:
            case np.ndarray():
                return "ndarray"
            case CharArray():
                return value.python_type or "str"
            case CellArray():
                return value.python_type or "list"
            case Struct():
                return value.python_type or "dict"
    if isinstance(value, np.ndarray) and has_inexact_integer(value):
        return f"{get_class_name(value)} above 2^53"
    return get_class_name(value)
