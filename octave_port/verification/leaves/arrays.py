"""Match numbers and text against one leaf, and read Python lists as Octave containers."""

import math
from collections.abc import Sequence

import numpy as np

from octave_port.values.comparands import Comparand, ExactLeaf, IncompatibleLeaf
from octave_port.values.conversion import NAMED_TUPLE_PREFIX, to_numeric
from octave_port.values.model import (
    Array,
    CellArray,
    CharArray,
    Opaque,
    Shape,
    SparseMatrix,
    Struct,
    Value,
)
from octave_port.verification.comparison import align_shape
from octave_port.verification.leaves.flattening import Node, create_integer_leaf, create_text_leaf
from octave_port.verification.leaves.sparse import (
    is_compressed,
    make_dense,
)

_INEXACT_DOUBLE = Opaque("a double, where the reference has an integer above 2^53")


def list_items(value: Value) -> Sequence[Value] | None:
    """Return the items of a Python list or tuple, or None if `value` is not one.

    A list of numbers has become one array, so that is split again.
    """
    if isinstance(value, CellArray):
        return value.items if len(value.shape) == 1 else None
    if isinstance(value, Struct) and value.python_type.startswith(NAMED_TUPLE_PREFIX):
        return [values[0] for values in value.fields.values()]
    if isinstance(value, np.ndarray) and value.ndim:
        return [value[index, ...] for index in range(len(value))]
    return None


def list_nested_items(value: Value, shape: Shape) -> list[Value] | None:
    """Return the column-major items of nested lists, or None unless they have `shape`."""
    if isinstance(value, CellArray) and value.shape == shape:
        return list(value.items)
    level = [value]
    for size in shape:
        rows = [list_items(item) for item in level]
        if any(row is None or len(row) != size for row in rows):
            return None
        level = [row[index] for index in range(size) for row in rows if row]
    return level


def match_text(node: Node, actual: Value, is_python: bool) -> Comparand:
    """Return the leaf of `actual` for a char array, which may be a Python list of its rows."""
    expected = node.value
    assert isinstance(expected, CharArray)
    if isinstance(actual, CharArray):
        return create_text_leaf(actual)
    if is_python:
        rows = list_nested_items(actual, (expected.shape[0], *expected.shape[2:]))
        expected_rows = np.moveaxis(expected.codes, 1, 0).reshape(
            (expected.shape[1], math.prod(expected.shape[2:]) * expected.shape[0]), order="F"
        )
        # '' is 0 x 0, and is a string rather than a list with no rows.
        if rows is not None and expected.shape != (0, 0):
            texts = [row.codes.tobytes() if isinstance(row, CharArray) else None for row in rows]
            if texts == [row.tobytes() for row in expected_rows.T]:
                return node.leaf
    return IncompatibleLeaf.from_values(expected, actual)


def _stack_list(value: Value) -> Value:
    """Return a Python list of arrays of one shape as one array, and any other value itself."""
    stacked = to_numeric(value) if isinstance(value, CellArray | Struct) else None
    return value if stacked is None else stacked


def convert_to_sparse(value: Value, shape: Shape) -> SparseMatrix | None:
    """Return `value` as a sparse matrix, or None unless it holds numbers in that `shape`."""
    value = _stack_list(value)
    if isinstance(value, np.ndarray):
        aligned = align_shape(np.broadcast_to(0.0, shape), value)
        return None if aligned is None else SparseMatrix.from_dense(aligned)
    return value if isinstance(value, SparseMatrix) and value.shape == shape else None


def match_numbers(node: Node, actual: Value) -> Comparand:
    """Return the leaf of `actual` for a numeric array or a small sparse matrix."""
    expected = node.value
    assert isinstance(expected, np.ndarray | SparseMatrix)
    actual = _stack_list(actual)
    if not isinstance(actual, np.ndarray | SparseMatrix):
        return IncompatibleLeaf.from_values(expected, actual)
    if isinstance(actual, SparseMatrix):
        if is_compressed(actual) and actual.shape != expected.shape:
            return IncompatibleLeaf.from_values(expected, actual)
        actual = make_dense(actual)
    if isinstance(node.leaf, ExactLeaf):
        return _match_large_integers(node, actual)
    if actual.dtype.kind == "c":
        return actual.astype(complex, copy=False)
    return actual.astype(float, copy=False)


def _match_large_integers(node: Node, actual: Array) -> Comparand:
    """Return the leaf of `actual` for integers above 2^53, which a double may only approximate."""
    expected = node.value
    assert isinstance(expected, np.ndarray)
    aligned = align_shape(expected, actual)
    if aligned is None:
        return IncompatibleLeaf.from_values(expected, actual)
    leaf = create_integer_leaf(aligned)
    is_rounded = aligned.dtype.kind in "fc" and (expected.astype(float) == aligned).all()
    return _INEXACT_DOUBLE if is_rounded and leaf != node.leaf else leaf


def has_same_class(expected: Value, actual: Value, is_python: bool, may_be_narrowed: bool) -> bool:
    """Return whether the numbers `actual` have the class, sparsity and complexity of `expected`.

    With `may_be_narrowed`, Octave may have made a complex result real, as it does by itself.
    A Python list that stands for an array has to have that class in each item.
    """
    if is_python and isinstance(actual, CellArray | Struct):
        items = actual.items if isinstance(actual, CellArray) else list_items(actual) or ()
        return all(has_same_class(expected, item, is_python, may_be_narrowed) for item in items)
    if type(expected) is not type(actual):
        return False
    expected_array, actual_array = (
        value.data if isinstance(value, SparseMatrix) else np.asarray(value)
        for value in (expected, actual)
    )
    if may_be_narrowed:
        expected_array, actual_array = expected_array.real, actual_array.real
    is_python_int = is_python and actual_array.shape == () and actual_array.dtype == np.int64
    return bool(
        expected_array.dtype == actual_array.dtype
        or (is_python_int and expected_array.dtype == float)
    )
