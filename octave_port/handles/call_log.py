"""Log the calls that a port makes to the callables among its arguments."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from octave_port.handles.callables import HandleCallable, UnsupportedHandle, call_observers
from octave_port.handles.conversion import convert_operand, convert_outputs
from octave_port.handles.sensitivity import compute_perturbed_outputs, is_expanded_as_column
from octave_port.handles.traversal import iterate_handles
from octave_port.runtime.generic.operands import Operand
from octave_port.values.model import CellArray, FunctionHandle, Value
from octave_port.values.traversal import count_elements

# The port is stopped after this many calls, which bounds the time of one that does not converge.
MAX_OBSERVED_CALLS = 5_000
# The elements of one handle's logged calls, variables included, in one case: 16 MB of doubles.
MAX_LOGGED_ELEMENTS = 2_000_000


class LogOptions(NamedTuple):
    """For each handle, the first and the last `call_count` calls are kept."""

    call_count: int
    measures_rounding: bool = False
    detects_expansion: bool = False


@dataclass(frozen=True)
class LoggedCall:
    """One call of `handle`. `outputs` is a cell row, or None if it raised the error `message`."""

    handle: FunctionHandle
    arguments: tuple[Value, ...]
    outputs: CellArray | None
    message: str
    # The port's functions that the handle calls.
    port_names: tuple[str, ...]
    has_flat_argument: bool
    # `outputs` as other roundings give them, if that was measured.
    perturbed_outputs: Sequence[Value] = ()
    # Whether a 1-D argument broadcast to a matrix because it was read as a column.
    is_expanded: bool = False


@dataclass
class CallLog:
    """What one case did. `unsupported_reason` is empty if every handle could be evaluated."""

    calls: list[LoggedCall] = field(default_factory=list)
    unsupported_reason: str = ""


class _StopPort(BaseException):
    """Ends the port's call, through any `except Exception` in it."""


class _CallRecorder:
    """The CallObserver of one case."""

    def __init__(self, options: LogOptions) -> None:
        self._options, self._observed_count, self._unsupported_reason = options, 0, ""
        self._calls: dict[HandleCallable, tuple[list[LoggedCall], deque[LoggedCall]]] = {}

    def observe_unsupported(self, reason: str) -> None:
        self._unsupported_reason = self._unsupported_reason or reason
        raise _StopPort

    def observe_call(
        self, source: HandleCallable, operands: list[Operand], result: Operand | Exception
    ) -> None:
        is_error = isinstance(result, Exception)
        call = LoggedCall(
            source.handle,
            tuple(map(convert_operand, operands)),
            None if is_error else convert_outputs(result),
            str(result) if is_error else "",
            tuple(dict.fromkeys(source.binding.port_names)),
            source.binding.has_flat_argument,
        )
        if source not in self._calls:
            size = count_elements([call.handle, call.outputs, *call.arguments])
            count = max(1, min(self._options.call_count, MAX_LOGGED_ELEMENTS // (2 * size)))
            self._calls[source] = [], deque(maxlen=count)
        first_calls, last_calls = self._calls[source]
        # Octave cannot call a Python function, whose handle has no text.
        if all(handle.text for handle in iterate_handles([call.handle, *call.arguments])):
            (last_calls if len(first_calls) == last_calls.maxlen else first_calls).append(call)
        self._observed_count += 1
        if self._observed_count >= MAX_OBSERVED_CALLS:
            raise _StopPort

    def build_log(self) -> CallLog:
        calls = [
            self._measure_call(source, call)
            for source, (first_calls, last_calls) in self._calls.items()
            for call in (*first_calls, *last_calls)
        ]
        return CallLog(calls, self._unsupported_reason)

    def _measure_call(self, source: HandleCallable, call: LoggedCall) -> LoggedCall:
        source.binding.has_flat_argument = call.has_flat_argument
        if self._options.detects_expansion and call.has_flat_argument:
            call = replace(call, is_expanded=is_expanded_as_column(source, call.arguments))
        if self._options.measures_rounding:
            outputs = compute_perturbed_outputs(source, call.arguments)
            call = replace(call, perturbed_outputs=outputs)
        return call


def log_calls(port: Callable[..., Any], arguments: Sequence[Any], options: LogOptions) -> CallLog:
    """Call `port`, and return the log of its calls of handles, whether or not it raises."""
    if reason := next(_iterate_unsupported_reasons(arguments), ""):
        return CallLog([], reason)
    recorder = _CallRecorder(options)
    call_observers.append(recorder)
    try:
        with suppress(Exception, _StopPort):
            port(*arguments)
    finally:
        call_observers.remove(recorder)
    return recorder.build_log()


def _iterate_unsupported_reasons(objects: Iterable[Any]) -> Iterator[str]:
    for obj in objects:
        if isinstance(obj, UnsupportedHandle):
            yield obj.reason
        elif isinstance(obj, list | dict):
            yield from _iterate_unsupported_reasons(obj.values() if isinstance(obj, dict) else obj)
