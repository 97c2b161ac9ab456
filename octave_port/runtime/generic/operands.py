"""The run-time representation of Octave's values.

A 1 x 1 value is a Python float, bool or complex, any other matrix a 2-D array of those types, a
char row a `str`, and a 1 x 1 struct a dict. No function mutates an operand. A tuple is not an
operand but a list of them: the outputs of a call, or a comma-separated list.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from octave_port.errors import UncheckedError
from octave_port.runtime.core.values import as_matrix, double

Operand: TypeAlias = Any
SCALAR_TYPES = frozenset({float, bool, complex})


class UnsupportedError(UncheckedError):
    """Octave may have a result that is not implemented. The message is a noun phrase."""


@dataclass(frozen=True, slots=True, eq=False)
class Container:
    """A cell array, or a struct array of dicts that is not 1 x 1. `items` has the dtype object."""

    items: NDArray[Any]
    is_cell: bool = True

    @classmethod
    def from_items(
        cls, items: list[Operand], shape: tuple[int, ...], is_cell: bool = True
    ) -> "Container":
        """Return the container of `shape` that has `items` in column-major order."""
        return cls(np.fromiter(items, object, len(items)).reshape(shape, order="F"), is_cell)


@dataclass(frozen=True, slots=True, eq=False)
class Function:
    """A function handle. `text` is its source, which is empty for a Python function."""

    call: Callable[..., Operand]
    text: str
    captured_variables: dict[str, Operand]


def normalize_result(result: Any) -> Operand:
    """Return a NumPy `result` as an operand, which is real if every imaginary part is 0."""
    x = np.asarray(result)
    if x.dtype.kind == "c" and not x.imag.any():
        x = x.real
    elif x.dtype.kind in "iu":
        x = x.astype(float)
    return x.item() if x.size == 1 else x


def to_matrix(operand: Operand) -> NDArray[Any]:
    """Return a numeric, logical or char `operand` as a 2-D array. Text becomes its byte values."""
    if type(operand) is np.ndarray:
        return operand
    if type(operand) in SCALAR_TYPES:
        return np.array(operand, ndmin=2)
    if type(operand) is str:
        return as_matrix(np.array([list(operand.encode())] if operand else np.zeros((0, 0)), float))
    raise ValueError(f"expected a numeric operand, but got a {get_class_name(operand)}")


def to_double(operand: Operand) -> NDArray[Any]:
    """Return `to_matrix(operand)` with logical values as doubles."""
    return double(to_matrix(operand))


def to_real(operand: Operand) -> NDArray[Any]:
    """Return `operand` as a matrix, for a function that supports neither text nor complex."""
    x = to_numeric(operand)
    if x.dtype.kind == "c":
        raise UnsupportedError("a complex argument")
    return x


def to_numeric(operand: Operand) -> NDArray[Any]:
    """Return `operand` as a matrix, for a function that would read text as an option."""
    if type(operand) is not np.ndarray and type(operand) not in SCALAR_TYPES:
        raise UnsupportedError(f"an argument of class {get_class_name(operand)}")
    return to_matrix(operand)


def get_shape(operand: Operand) -> tuple[int, ...]:
    """Return Octave's `size(operand)`."""
    if type(operand) is Container:
        return operand.items.shape
    return to_matrix(operand).shape if type(operand) in (np.ndarray, str) else (1, 1)


def get_class_name(operand: Operand) -> str:
    """Return Octave's `class(operand)`."""
    match operand:
        case Container(is_cell=True):
            return "cell"
        case Container() | dict():
            return "struct"
        case Function():
            return "function_handle"
        case str():
            return "char"
    return "logical" if to_matrix(operand).dtype == bool else "double"


def get_first_output(result: Operand) -> Operand:
    """Return the first of `result` if it is a list of operands, and otherwise `result`."""
    if type(result) is not tuple:
        return result
    if not result:
        raise ValueError("indexing produces no results")
    return result[0]
