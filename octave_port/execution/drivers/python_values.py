"""Convert what a Python function returns to the values of a reply."""

from typing import Any

import numpy as np

from ...values.conversion import get_type_name
from ...values.model import (
    OVERSIZED_SUFFIX,
    CellArray,
    Opaque,
    SampledFunction,
    SparseMatrix,
    Struct,
    Value,
)
from ...values.python_objects import CallableConverter, from_python, is_named_tuple
from ...values.traversal import count_elements
from .protocol import ReplyLimits

_UNLIMITED_TYPES = frozenset({np.ndarray, SparseMatrix, Opaque})


def split_outputs(
    result: Any, nargout: int, has_varargout: bool = False, is_numeric_only: bool = False
) -> list[Any]:
    """Return the outputs in `result`.

    If one output is expected, a tuple of scalars, such as a shape, is that output, and so are a
    named tuple and a tuple of one item, which may stand for a struct and a cell array.
    """
    if not isinstance(result, tuple):
        return list(result) if nargout > 1 and isinstance(result, list) else [result]
    if nargout > 1 or has_varargout:
        return list(result)
    is_container = not is_numeric_only and (is_named_tuple(result) or len(result) == 1)
    return [result] if is_container or all(map(np.isscalar, result)) else list(result)


class ReplyConverter:
    """Converts the objects of one reply, within `limits`."""

    def __init__(self, limits: ReplyLimits) -> None:
        self._limits = limits
        self._remaining_values = limits.max_values
        self._remaining_elements = limits.max_elements

    def convert_object(
        self, obj: object, convert_callable: CallableConverter | None = None
    ) -> Value:
        """Return a copy of `obj` as a value. It may be Opaque if it is past the limits."""
        max_values, _, is_numeric_only = self._limits
        value = from_python(
            obj,
            self._remaining_values if is_numeric_only else max_values,
            is_numeric_only,
            convert_callable,
        )
        if type(value) in _UNLIMITED_TYPES:
            return value
        self._remaining_values -= count_values(value)
        self._remaining_elements -= count_elements([value])
        if not is_numeric_only or self._is_within_limits():
            return value
        self._remaining_values = 0  # so that no later container is copied
        return Opaque(get_type_name(value, "python"))

    def omit_oversized_values(self, values: list[Value]) -> list[Value]:
        """Return the reply's `values`, with Opaque for the largest if they exceed the limits."""
        max_values, max_elements, is_numeric_only = self._limits
        if is_numeric_only or self._is_within_limits():
            return values
        share_count = sum(type(value) not in _UNLIMITED_TYPES for value in values)
        return [
            value
            if type(value) in _UNLIMITED_TYPES
            or (
                count_values(value) * share_count <= max_values
                and count_elements([value]) * share_count <= max_elements
            )
            else Opaque(get_type_name(value, "python") + OVERSIZED_SUFFIX)
            for value in values
        ]

    def _is_within_limits(self) -> bool:
        return min(self._remaining_values, self._remaining_elements) >= 0


def count_values(value: Value) -> int:
    """Return the number of values in `value`, at any depth, counting itself."""
    if isinstance(value, CellArray):
        return 1 + sum(map(count_values, value.items))
    if isinstance(value, Struct):
        return 1 + sum(count_values(item) for items in value.fields.values() for item in items)
    if isinstance(value, SampledFunction):
        results = [call.result for call in value.calls.values() if call.result is not None]
        return (
            1
            + sum(len(call.arguments) for call in value.calls.values())
            + sum(map(count_values, results))
        )
    return 1
