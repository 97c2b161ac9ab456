"""Conversion of a user's array-likes to arrays, rejecting masked entries.

`np.asarray` alone drops a mask and uses the values that it hides. Unlike `values.conversion`, which
copies outputs and marks unsupported ones as opaque, this raises an error and avoids copies.
"""

import operator
from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from octave_port.errors import InputError

_SEQUENCE_TYPES = frozenset({list, tuple})
_REAL_TYPES = frozenset({float, int, bool, np.float64})


def convert_to_array(value: Any, name: str) -> NDArray[Any]:
    """Return `np.asarray(value)`, or raise an `InputError` if an entry is masked, at any depth."""
    if type(value) in _REAL_TYPES or (type(value) is np.ndarray and not value.dtype.hasobject):
        return np.asarray(value)
    if not isinstance(value, Sequence):
        value = np.asanyarray(value)  # `__array__` can return a masked array
    if _has_masked_entries(value):
        raise InputError(f"{name} has masked entries; fill or drop them first")
    return np.asarray(value)


def convert_real_sequence(value: Any) -> NDArray[np.float64] | None:
    """Return a list or tuple of Python numbers, or of equally long rows, as an array; else None.

    Knowing the shape and the types makes the conversion faster than `np.asarray`, which offsets the
    time spent on ruling out masked entries.
    """
    if type(value) not in _SEQUENCE_TYPES or not value:
        return None
    entries, shape = value, [len(value)]
    if type(value[0]) in _SEQUENCE_TYPES:
        if not set(map(type, value)) <= _SEQUENCE_TYPES or len(set(map(len, value))) > 1:
            return None
        entries = reduce(operator.iadd, value, [])
        shape.append(len(value[0]))
    if not _are_real_numbers(entries):
        return None
    return np.fromiter(entries, np.float64, len(entries)).reshape(shape)


def _are_real_numbers(entries: Sequence[Any]) -> bool:
    """Return whether every item of `entries` is a real scalar, so that none is masked."""
    if not entries or type(entries[0]) not in (float, int):
        return set(map(type, entries)) <= _REAL_TYPES
    # On Python numbers `sum` is five times faster than listing the types. A masked entry or an
    # array changes the type of the total.
    try:
        with np.errstate(all="ignore"):
            return type(sum(entries)) in _REAL_TYPES
    except TypeError:
        return False


def _has_masked_entries(value: Any) -> bool:
    """Return whether the array or sequence `value` has a masked entry at any depth."""
    if isinstance(value, np.ndarray):
        # The type is tested first, since the first use of `np.ma` imports it.
        if type(value) is not np.ndarray and np.ma.is_masked(value):
            return True
        if value.dtype.kind != "O":
            return False
        value = np.asarray(value).ravel()
    container_types = {
        item_type
        for item_type in set(map(type, value)) - _REAL_TYPES
        if issubclass(item_type, np.ndarray | Sequence) and not issubclass(item_type, str)
    }
    return bool(container_types) and any(
        _has_masked_entries(item) for item in value if type(item) in container_types
    )
