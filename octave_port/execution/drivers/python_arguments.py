"""Convert a case to the arguments of a Python function, and detect their mutation."""

import importlib
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...values.codec import encode_values
from ...values.conversion import to_python
from ...values.model import FunctionHandle, Value
from ...values.python_objects import from_python

_IMMUTABLE_TYPES = (float, int, complex, str, np.generic)


@dataclass(frozen=True)
class ArgumentConverter:
    """Builds new Python objects for each call.

    The vectors at `flat_indices` become 1-D, and if `is_flat` so do those inside containers.
    `find_port_function` returns the port's function for a name in a handle, or None.
    """

    flat_indices: Container[int]
    is_flat: bool
    find_port_function: Callable[[str], Callable[..., Any] | None]

    def convert_case(self, case: Sequence[Value]) -> list[Any]:
        """Return a copy of `case` as Python objects."""
        flat_indices, is_flat, convert_handle = (
            self.flat_indices,
            self.is_flat,
            self._convert_handle,
        )
        return [
            to_python(
                value,
                index in flat_indices if type(value) is np.ndarray else is_flat,
                convert_handle,
            )
            for index, value in enumerate(case)
        ]

    def _convert_handle(self, handle: FunctionHandle) -> Any:
        # A sandbox has no `handles` package. It imports the value types under another package name
        # than a worker does, so the codec rebuilds `handle` with those types.
        callables = importlib.import_module("octave_port.handles.callables")
        codec = importlib.import_module("octave_port.values.codec")
        (handle,) = codec.decode_values(encode_values([handle]))
        return callables.create_callable(handle, self.find_port_function, self.is_flat)


def take_snapshot(argument: Any, ancestor_ids: tuple[int, ...] = ()) -> object:
    """Return an object that compares unequal to a later snapshot if `argument` is mutated."""
    if isinstance(argument, np.ndarray):
        return argument.shape, argument.tobytes()
    if isinstance(argument, _IMMUTABLE_TYPES):
        return repr(argument) if ancestor_ids else None
    if isinstance(argument, list | dict) and id(argument) not in ancestor_ids:
        ancestor_ids += (id(argument),)
        if isinstance(argument, list):
            return [take_snapshot(item, ancestor_ids) for item in argument]
        return {key: take_snapshot(item, ancestor_ids) for key, item in argument.items()}
    if hasattr(argument, "tocoo"):
        return encode_values([from_python(argument)])
    return id(argument)
