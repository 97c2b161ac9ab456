"""Conversion of Python arguments to Octave's 2-D matrices of doubles, and errors on their sizes.

Throughout, `name` is how an `InputError` refers to the argument.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from octave_port.errors import InputError
from octave_port.runtime.core.conversion import convert_real_sequence, convert_to_array
from octave_port.runtime.core.thresholds import MAX_STEPS

Matrix: TypeAlias = NDArray[np.float64]

_DOUBLE = np.dtype(np.float64)


def convert_to_doubles(value: ArrayLike, name: str = "the argument") -> Matrix:
    """Return `value` as a float64 array of at most two dimensions, which may share its memory."""
    if type(value) is np.ndarray and value.dtype is _DOUBLE and value.ndim <= 2:
        return value
    try:
        if (converted := convert_real_sequence(value)) is not None:
            return converted
        array = convert_to_array(value, name)
        if not _is_real(array):
            raise InputError(f"{name} must hold only real numbers")
        array = array.astype(np.float64, copy=False)
    except InputError:
        raise
    except (TypeError, ValueError, OverflowError, RecursionError):
        raise InputError(f"{name} must hold only real numbers, in rows of one length") from None
    if array.ndim > 2:
        raise InputError(f"{name} is {format_size(array)}, but may have at most two dimensions")
    return array


def _is_real(array: NDArray[Any]) -> bool:
    """Return whether every entry of `array` is a real number."""
    if array.dtype.kind != "O":
        return array.dtype.kind in "biuf"
    # NumPy would read None as NaN and "1" as 1.
    item_types = set(map(type, array.flat))
    return all(
        hasattr(item_type, "__float__") and not issubclass(item_type, str | complex)
        for item_type in item_types
    )


def convert_to_matrix(value: ArrayLike, name: str = "the argument") -> Matrix:
    """Return `value` as a 2-D float64 array. A 1-D vector becomes a column."""
    if type(value) is np.ndarray and value.dtype is _DOUBLE and value.ndim == 2:
        return value  # saves a call on the path of every matrix operation
    array = convert_to_doubles(value, name)
    return array if array.ndim == 2 else array.reshape(-1, 1)


def convert_to_row(value: ArrayLike, name: str = "the argument") -> Matrix:
    """Return `value` as a 2-D float64 array. A 1-D vector becomes a row."""
    array = convert_to_doubles(value, name)
    return array if array.ndim == 2 else array.reshape(1, -1)


def convert_to_scalar(value: ArrayLike, name: str) -> float:
    """Return `value`, which must have exactly one entry, as a float."""
    if type(value) is float:
        return value
    array = convert_to_doubles(value, name)
    if array.size != 1:
        raise InputError(
            f"{name} must be one number, but is {format_size(convert_to_matrix(array))}"
        )
    return array.item()


def convert_to_step_count(value: ArrayLike, name: str) -> int:
    """Return the length of `zeros(value, 1)`: 0 for a negative number. A fraction is an error."""
    number = value if type(value) is int else convert_to_scalar(value, name)
    if number % 1 != 0:
        raise InputError(f"{name} must be a whole number, but is {number}")
    if number > MAX_STEPS:
        raise InputError(f"{name} is {int(number):,}; the limit is {MAX_STEPS:,}")
    return max(int(number), 0)


def get_length(x: Matrix) -> int:
    """Return Octave's `length(x)`: the largest dimension, or 0 for an empty matrix."""
    return max(x.shape) if x.size else 0


def format_size(x: NDArray[Any]) -> str:
    """Return the shape of `x` as text, such as `3 x 2`."""
    return " x ".join(map(str, x.shape))


def create_size_error(expected_sizes: str, **arguments: Matrix) -> InputError:
    """Return the error for `arguments` whose sizes Octave calls nonconformant."""
    sizes = ", ".join(f"{name} is {format_size(value)}" for name, value in arguments.items())
    return InputError(f"the sizes do not fit: {sizes}; expected {expected_sizes}")
