"""Convert the objects that a Python function returns to values."""

import dataclasses
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from decimal import Decimal
from itertools import chain
from numbers import Number, Real
from types import SimpleNamespace
from typing import Any, TypeAlias

import numpy as np

from .conversion import MAX_EXACT_INTEGER, NAMED_TUPLE_PREFIX, RAGGED_PREFIX, has_inexact_integer
from .model import (
    CLASS_NAMES,
    MAX_DEPTH,
    MAX_DIMENSIONS,
    MAX_ELEMENTS,
    MAX_SPARSE_DIMENSION,
    MAX_VALUES,
    OVERSIZED_SUFFIX,
    Array,
    CellArray,
    CharArray,
    Opaque,
    Shape,
    SparseMatrix,
    Struct,
    Value,
    is_shape_within_limits,
)

CallableConverter: TypeAlias = Callable[[Callable[..., Any]], Value]

_DOUBLE = np.dtype(np.float64)
# Python's `float` and `int` are both doubles in Octave.
_DOUBLE_DTYPES = frozenset({_DOUBLE, np.dtype(np.int64)})
_SCALAR_TYPES = frozenset({float, bool, complex, np.float64, np.bool_})
# From this length, converting each item of a list of single numbers costs more than a typical call.
_MIN_STACKED_LENGTH = 8
_NDARRAY = np.ndarray  # saves an attribute lookup on the paths that run for every output


def from_python(
    obj: object,
    max_nested_values: int = MAX_VALUES,
    is_numeric_only: bool = False,
    convert_callable: CallableConverter | None = None,
) -> Value:
    """Return a copy of `obj`, the result of a Python function, as a value.

    Numbers keep their class and number of dimensions, except that integers past 64 bits, fractions
    and decimals become doubles; a number too large for a double raises OverflowError. A list is an
    array only if that keeps the class of each item. A container that contains itself, or is past
    the limits or `max_nested_values`, is Opaque at that position.

    With `is_numeric_only`, every list that NumPy can stack is an array, an integer above 2^53 is a
    double, and the only containers are lists, tuples and dicts.
    """
    if type(obj) is _NDARRAY:
        is_nonempty_within_limits = obj.ndim <= MAX_DIMENSIONS and 0 < obj.size <= MAX_ELEMENTS
        if is_nonempty_within_limits and obj.dtype in CLASS_NAMES:
            is_rounded = is_numeric_only and has_inexact_integer(obj)
            return obj.astype(float) if is_rounded else obj.copy("K")
    elif type(obj) in _SCALAR_TYPES or (type(obj) is int and abs(obj) <= MAX_EXACT_INTEGER):
        return np.asarray(obj)
    converter = _PythonConverter(max_nested_values, is_numeric_only, convert_callable)
    return converter.convert_object(obj)


def is_named_tuple(obj: object) -> bool:
    """Return whether `obj` is a tuple with field names."""
    return isinstance(obj, tuple) and hasattr(obj, "_fields")


@dataclasses.dataclass
class _PythonConverter:
    """The options of one `from_python` call, the values still allowed, and enclosing containers."""

    remaining_count: int
    is_numeric_only: bool
    convert_callable: CallableConverter | None
    ancestor_ids: list[int] = dataclasses.field(default_factory=list)

    def convert_object(self, obj: Any) -> Value:
        """Return `obj` as a value of whichever type represents it."""
        if hasattr(obj, "toarray"):
            if hasattr(obj, "tocoo") and obj.ndim == 2:
                return _convert_sparse(obj)
            obj = obj.toarray()
        type_name = type(obj).__name__
        if isinstance(obj, str):
            return CharArray.from_text(obj, type_name)
        if isinstance(obj, dict):
            return self.convert_fields(obj, obj, type_name)
        if not self.is_numeric_only:
            if is_named_tuple(obj):
                fields = dict(zip(obj._fields, obj, strict=True))
                return self.convert_fields(obj, fields, NAMED_TUPLE_PREFIX + type_name)
            if (attributes := _get_fields(obj)) is not None:
                return self.convert_fields(obj, attributes, type_name)
        try:
            array = _make_array(obj)
        except (TypeError, ValueError):
            array, type_name = None, RAGGED_PREFIX + type_name
        if array is not None and (numbers := _copy_numbers(array)) is not None:
            if type(obj) is not _NDARRAY and np.any(getattr(obj, "_mask", False)):
                return Opaque(type_name)
            if self.is_numeric_only:
                return numbers.astype(float) if has_inexact_integer(numbers) else numbers
            is_list = isinstance(obj, list | tuple)
            if not is_list or numbers.size > self.remaining_count or _is_uniform(obj, numbers):
                return numbers
        if isinstance(obj, list | tuple):
            return self.convert_cells(obj, obj, (len(obj),), type_name)
        if not self.is_numeric_only and type(obj) is _NDARRAY and obj.dtype.kind in "OUT":
            if not obj.ndim:
                items = self.convert_items(obj, [obj.item()], type_name)
                return items if isinstance(items, Opaque) else items[0]
            if array is not None:
                return self.convert_cells(obj, obj.ravel("F"), obj.shape, type_name)
        if self.convert_callable and callable(obj):
            return self.convert_callable(obj)
        return Opaque(type_name)

    def convert_cells(self, obj: object, items: Any, shape: Shape, type_name: str) -> Value:
        """Return `obj`, which has these `items` in column-major order, as a cell array."""
        values = self.convert_items(obj, items, type_name)
        return values if isinstance(values, Opaque) else CellArray(shape, values, type_name)

    def convert_fields(self, obj: object, fields: Mapping[Any, Any], type_name: str) -> Value:
        """Return `obj`, which has these `fields`, as a struct, or Opaque if a key is no name."""
        if len(fields) <= self.remaining_count and not all(map(_is_field_name, fields)):
            return Opaque(type_name)
        values = self.convert_items(obj, fields.values(), type_name)
        if isinstance(values, Opaque):
            return values
        pairs = zip(fields, values, strict=True)
        return Struct((1, 1), {name: (value,) for name, value in pairs}, type_name)

    def convert_items(
        self, obj: object, items: Collection[Any], type_name: str
    ) -> tuple[Value, ...] | Opaque:
        """Return the values of the `items` of `obj`, or Opaque if it is cyclic or past a limit."""
        if len(items) > self.remaining_count:
            return Opaque(type_name if self.is_numeric_only else type_name + OVERSIZED_SUFFIX)
        if len(self.ancestor_ids) >= MAX_DEPTH or id(obj) in self.ancestor_ids:
            return Opaque(type_name)
        self.remaining_count -= len(items)
        self.ancestor_ids.append(id(obj))
        values = tuple(map(self.convert_item, items))
        self.ancestor_ids.pop()
        return values

    def convert_item(self, item: object) -> Value:
        """Return `item` as a value, or as Opaque if it raises: its container is still valid."""
        if type(item) in _SCALAR_TYPES or (type(item) is _NDARRAY and item.dtype is _DOUBLE):
            return from_python(item)
        try:
            return self.convert_object(item)
        except Exception:
            return Opaque(type(item).__name__)


def _get_fields(obj: Any) -> Mapping[Any, Any] | None:
    """Return the fields of a mapping, a namespace or a dataclass, or None for any other `obj`."""
    if isinstance(obj, Mapping):
        return obj
    # Importing argparse would slow the start of every worker.
    if isinstance(obj, (SimpleNamespace, getattr(sys.modules.get("argparse"), "Namespace", ()))):
        return vars(obj)
    if dataclasses.is_dataclass(obj) and not (callable(obj) or hasattr(obj, "__array__")):
        names = [field.name for field in dataclasses.fields(obj)]
        return {name: getattr(obj, name) for name in names if hasattr(obj, name)}
    return None


def _is_uniform(items: Sequence[Any], array: Array) -> bool:
    """Return whether `array`, which stacks `items`, represents them without a loss of class.

    They must be scalars of one class, nested lists of those, or many single numbers.
    """
    if not array.size:
        return not items
    is_long_vector = _MIN_STACKED_LENGTH <= len(items) == array.size
    while (types := set(map(type, items))) <= {list, tuple}:
        items = list(chain.from_iterable(items))
    if all(issubclass(item_type, Number | np.generic) for item_type in types):
        dtypes = set(map(np.dtype, types))
    elif is_long_vector:
        dtypes = {np.asarray(item).dtype for item in items}
    else:
        return False
    return len(dtypes) == 1 or (is_long_vector and dtypes <= _DOUBLE_DTYPES)


def _is_field_name(key: object) -> bool:
    """Return whether `key` is a str that UTF-8 can encode, which excludes lone surrogates."""
    return isinstance(key, str) and key.encode(errors="replace").decode() == key


def _make_array(obj: Any) -> Array | None:
    """Return `np.asarray(obj)`, or None if `obj` is past the limits.

    The shape of nested lists is measured first, since NumPy takes exponential time on a list that
    contains itself twice.
    """
    shape: Shape = ()
    first = obj
    while isinstance(first, list | tuple) and first:
        shape, first = (*shape, len(first)), first[0]
        if not is_shape_within_limits(shape):
            return None
    array = np.asarray(obj)
    return array if is_shape_within_limits(array.shape) else None


def _copy_numbers(array: Array) -> Array | None:
    """Return a copy of `array` with the dtype of an Octave class, or None if it is not numeric."""
    kind = array.dtype.kind
    if kind == "O" and all(isinstance(item, Real | Decimal) for item in array.flat):
        return array.astype(float)  # integers past 64 bits, and fractions
    if kind not in "biufc":
        return None
    if array.dtype is _DOUBLE:
        return array.copy("K")
    dtype = array.dtype if array.dtype.isnative else np.dtype(f"{kind}{array.itemsize}")
    if dtype not in CLASS_NAMES:
        return array.astype(complex if kind == "c" else float)
    return array.astype(dtype)


def _convert_sparse(matrix: Any) -> SparseMatrix | Opaque:
    """Return a copy of the two-dimensional SciPy sparse `matrix`."""
    if max(matrix.shape) > MAX_SPARSE_DIMENSION:
        return Opaque(type(matrix).__name__)
    compressed = matrix.tocsc(copy=True)
    compressed.sum_duplicates()
    compressed.eliminate_zeros()
    entries = compressed.tocoo()
    dtype = {"b": bool, "c": complex}.get(entries.dtype.kind, float)
    return SparseMatrix(
        (int(matrix.shape[0]), int(matrix.shape[1])),
        entries.row.astype(np.int64),
        entries.col.astype(np.int64),
        entries.data.astype(dtype),
    )
