"""The callable that a port receives for a function handle, and its calling convention."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from numbers import Number
from typing import Any, Protocol, TypeAlias

import numpy as np

from octave_port.handles.compiler import ResultFilter, compile_handle
from octave_port.handles.conversion import convert_array, convert_function, convert_value
from octave_port.runtime.generic.operands import (
    SCALAR_TYPES,
    Container,
    Function,
    Operand,
    UnsupportedError,
    normalize_result,
)
from octave_port.values.conversion import MAX_EXACT_INTEGER
from octave_port.values.model import FunctionHandle

FunctionFinder: TypeAlias = Callable[[str], Callable[..., Any] | None]

_PYTHON_SCALAR_TYPES = SCALAR_TYPES | {int}


class CallObserver(Protocol):
    """Receives what the callables of this process do, even if the port catches their errors."""

    def observe_call(
        self, source: "HandleCallable", operands: list[Operand], result: Operand | Exception
    ) -> None: ...

    def observe_unsupported(self, reason: str) -> None: ...


call_observers: list[CallObserver] = []


class PortFunctionError(ValueError):
    """A function of the port raised an error when a handle called it."""


def create_callable(
    handle: FunctionHandle, find_port_function: FunctionFinder, is_flat: bool
) -> Callable[..., Any]:
    """Return a callable that evaluates `handle`. If that is unsupported, its calls raise.

    `find_port_function` returns the port's function for a name that is not a built-in, or None.
    With `is_flat`, every vector that reaches the port is 1-D.
    """
    binding = Binding(find_port_function, is_flat)
    try:
        return HandleCallable(binding.bind_handle(handle), binding, handle)
    except UnsupportedError as error:
        return UnsupportedHandle(describe_unsupported(handle.text, error))


def describe_unsupported(text: str, error: Exception) -> str:
    """Return the reason for the verdict when the handle `text` has raised `error`."""
    construct = str(error) if isinstance(error, UnsupportedError) else f"an operation ({error!r})"
    return f"The handle {text} cannot be evaluated in Python: it uses {construct}."


@dataclass(frozen=True)
class UnsupportedHandle:
    """The callable for a handle that does not compile or bind."""

    reason: str

    def __call__(self, *arguments: object) -> None:
        raise UnsupportedError(self.reason)


@dataclass
class Binding:
    """Connects one handle, and those that it captures or returns, to the port."""

    find_port_function: FunctionFinder
    is_flat: bool
    filter_result: ResultFilter | None = None
    # The names of the port's functions that the handles call.
    port_names: list[str] = field(default_factory=list)
    # The Python arguments of the latest call, and whether the port supplied a 1-D array in it.
    arguments: Sequence[Any] = ()
    has_flat_argument: bool = False

    def bind_handle(self, handle: FunctionHandle) -> Function:
        """Return `handle` as an operand, or raise UnsupportedError."""
        variables = handle.captured_variables
        compiled = compile_handle(handle.text, frozenset(variables), self.filter_result)
        scope = {name: convert_value(value, self.bind_handle) for name, value in variables.items()}
        for name in compiled.external_names:
            if (function := self.find_port_function(name)) is None:
                raise UnsupportedError(
                    f"`{name}`, which is neither a supported built-in nor a function of the port"
                )
            self.port_names.append(name)
            scope[f"@{name}"] = partial(self._call_port_function, name, function)
        return compiled.create_function(scope)

    def _call_port_function(
        self, name: str, function: Callable[..., Any], *operands: Operand
    ) -> Operand:
        is_flat = self.is_flat or self.has_flat_argument
        arguments = [
            int(operand) if self._is_count(operand) else self.export_operand(operand, is_flat)
            for operand in operands
        ]
        try:
            result = function(*arguments)
        except UnsupportedError:
            raise
        except Exception as error:
            raise PortFunctionError(f"{name} raised {type(error).__name__}: {error}") from error
        if type(result) is tuple:
            return tuple(map(self.import_object, result))
        return self.import_object(result)

    def _is_count(self, operand: Operand) -> bool:
        """Return whether `operand` is an integer that the port did not itself pass as a float."""
        return (
            type(operand) is float
            and operand.is_integer()
            and abs(operand) <= MAX_EXACT_INTEGER
            and not any(isinstance(item, float) and item == operand for item in self.arguments)
        )

    def import_object(self, obj: Any, is_row: bool = False) -> Operand:
        """Return `obj` as an operand. A 1-D array is a column, unless `is_row`."""
        if isinstance(obj, float) or type(obj) is int:
            return float(obj)
        if isinstance(obj, str):
            return str(obj)
        if isinstance(obj, dict):
            return {name: self.import_object(item, is_row) for name, item in obj.items()}
        if isinstance(obj, HandleCallable):
            return obj.function
        if callable(obj):
            return Function(partial(self._call_port_function, "a function", obj), "", {})
        if isinstance(obj, Number) and not isinstance(obj, np.generic | bool):
            return normalize_result(complex(obj))  # type: ignore[call-overload]
        if isinstance(obj, list | tuple) and not _is_numeric_sequence(obj):
            items = [self.import_object(item, is_row) for item in obj]
            is_cell = not all(type(item) is dict for item in items)
            return Container.from_items(items, (1, len(items)), is_cell)
        array = np.asarray(obj.toarray() if hasattr(obj, "toarray") else obj)
        # NumPy's default integer stands for a double, as a Python `int` does.
        if array.dtype.char not in "?dD" and array.dtype != np.int64:
            type_name = type(obj).__name__ if array.dtype == object else array.dtype.name
            raise UnsupportedError(f"a value of type {type_name}")
        self.has_flat_argument |= array.ndim == 1
        return convert_array(array, is_row)

    def export_operand(self, operand: Operand, is_flat: bool) -> Any:
        """Return a copy of `operand`, or of a tuple of them, as a Python object."""
        match operand:
            case np.ndarray():
                return operand.flatten() if is_flat and 1 in operand.shape else operand.copy()
            case tuple():
                outputs = tuple(self.export_operand(item, is_flat) for item in operand)
                return outputs[0] if len(outputs) == 1 else outputs
            case dict():
                return {name: self.export_operand(item, is_flat) for name, item in operand.items()}
            case Container(items):
                rows = [[self.export_operand(item, is_flat) for item in row] for row in items]
                return [item for row in rows for item in row] if 1 in items.shape else rows
            case Function():
                return HandleCallable(operand, self, convert_function(operand))
        return operand


def _is_numeric_sequence(sequence: Sequence[Any]) -> bool:
    try:
        return np.asarray(sequence).dtype.kind in "biufc"
    except ValueError:
        return False


class HandleCallable:
    """A function handle that takes and returns Python objects."""

    def __init__(self, function: Function, binding: Binding, handle: FunctionHandle) -> None:
        self.function, self.binding, self.handle = function, binding, handle
        self.__name__ = function.text

    def __repr__(self) -> str:
        return self.function.text

    def __call__(self, *arguments: Any) -> Any:
        binding = self.binding
        binding.arguments, binding.has_flat_argument = arguments, False
        try:
            operands = [x if type(x) is float else binding.import_object(x) for x in arguments]
            result = evaluate_function(self.function, operands)
            if binding.has_flat_argument and isinstance(result, Exception):
                rows = [binding.import_object(x, is_row=True) for x in arguments]
                if not isinstance(row_result := evaluate_function(self.function, rows), Exception):
                    operands, result = rows, row_result
        except Exception as error:
            reason = describe_unsupported(self.function.text, error)
            for observer in call_observers:
                observer.observe_unsupported(reason)
            raise UnsupportedError(reason) from error
        for observer in call_observers:
            observer.observe_call(self, operands, result)
        if type(result) in SCALAR_TYPES:
            for argument in arguments:
                if type(argument) not in _PYTHON_SCALAR_TYPES:
                    return self._export_scalar(result, arguments, operands)
            return result
        if isinstance(result, Exception):
            raise result
        return binding.export_operand(result, binding.has_flat_argument or binding.is_flat)

    def _export_scalar(
        self, result: Operand, arguments: Sequence[Any], operands: list[Operand]
    ) -> Any:
        """Return `result` as a NumPy scalar, or in the shape of an array argument of one element.

        Octave does not tell `-x` from `sum(x)` on one element, so two elements decide the shape.
        """
        are_scalars = SCALAR_TYPES.issuperset(map(type, operands))
        if are_scalars and any(dimension_counts := list(map(np.ndim, arguments))):
            pairs = zip(dimension_counts, operands, strict=True)
            columns = [np.full((2, 1), operand) if count else operand for count, operand in pairs]
            with suppress(UnsupportedError):
                if type(evaluate_function(self.function, columns)) not in SCALAR_TYPES:
                    return np.array(result, ndmin=max(dimension_counts))
        return np.array(result)[()]


@np.errstate(all="ignore")
def evaluate_function(function: Function, operands: Sequence[Operand]) -> Operand | Exception:
    """Return the result for `operands`, or the error if Octave would raise one too."""
    try:
        return function.call(*operands)
    except (ValueError, IndexError) as error:
        return error
