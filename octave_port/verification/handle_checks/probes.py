"""Call a handle on fixed arguments, for a recording, which has no port to call it."""

from collections.abc import Iterator

import numpy as np

from octave_port.errors import UncheckedError
from octave_port.handles.call_log import LoggedCall, LogOptions, log_calls
from octave_port.handles.callables import create_callable
from octave_port.handles.compiler import compile_handle
from octave_port.handles.traversal import iterate_handles
from octave_port.values.model import Array, FunctionHandle, Shape, SparseMatrix

# A scalar, a row, and the states of small differential equations.
_FIXED_SHAPES = ((1, 1), (1, 3), (2, 1), (3, 1), (4, 1))
# For a handle that does not declare its parameters.
_ARGUMENT_COUNTS = (1, 2)


def probe_handle(handle: FunctionHandle) -> list[LoggedCall]:
    """Return calls of `handle` on probe arguments: none if it names a function of the port.

    Raises UncheckedError if it is unsupported whatever its arguments.
    """
    port_names: list[str] = []

    def note_port_name(name: str) -> type[object]:
        port_names.append(name)
        return object

    function = create_callable(handle, note_port_name, is_flat=False)
    options = LogOptions(call_count=1, measures_rounding=True)
    if reason := log_calls(lambda _: None, [function], options).unsupported_reason:
        raise UncheckedError(reason)
    if port_names:
        return []
    logs = (log_calls(function, arguments, options) for arguments in _iterate_probes(handle))
    return [call for log in logs for call in log.calls]


def _iterate_probes(handle: FunctionHandle) -> Iterator[list[Array]]:
    """Yield arguments of each shape: all of them, only the first, and only the last."""
    parameter_count = compile_handle(
        handle.text, frozenset(handle.captured_variables)
    ).parameter_count
    captured_shapes = [
        (size, 1)
        for item in iterate_handles([handle])
        for value in item.captured_variables.values()
        if isinstance(value, np.ndarray | SparseMatrix)
        for size in value.shape
    ]
    generator = np.random.default_rng(0)
    shape_lists: dict[tuple[Shape, ...], None] = {}
    for count in _ARGUMENT_COUNTS if parameter_count is None else (parameter_count,):
        scalars = ((1, 1),) * (count - 1)
        for shape in (*_FIXED_SHAPES, *captured_shapes):
            for layout in ((shape,) * count, (shape, *scalars), (*scalars, shape)):
                shape_lists[layout[:count]] = None
    for shapes in shape_lists:
        for sign in (1, -1):
            yield [sign * generator.uniform(0.1, 2, shape) for shape in shapes]
