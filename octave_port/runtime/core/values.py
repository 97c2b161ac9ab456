"""The operands of translated code: numbers, and 2-D arrays of bool, float64 or complex128."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from octave_port.errors import InputError
from octave_port.runtime.core import arguments
from octave_port.runtime.core.conversion import convert_to_array


def as_matrix(value: ArrayLike) -> NDArray[Any]:
    """Return a number or 2-D array as a 2-D array. Logical and complex values keep their dtype."""
    x = value if type(value) is np.ndarray else convert_to_array(value, "the argument")
    if x.dtype.char not in "?dD":
        x = arguments.convert_to_doubles(x)
    if x.ndim == 2:
        return x
    if x.ndim:
        raise InputError(f"expected a number or a 2-D array, but got one of shape {x.shape}")
    return x.reshape(1, 1)


def double(value: ArrayLike) -> NDArray[Any]:
    """Return `value` as a matrix for arithmetic: in NumPy, True + True is True."""
    x = as_matrix(value)
    return x.astype(float) if x.dtype == bool else x


def get_first_element(value: ArrayLike) -> Any:
    """Return the first element of `value`, which is all that Octave reads of a range's bound."""
    return double(value)[0, 0]


def whole(value: ArrayLike) -> int:
    """Return the integer `value` as an int. `int` alone would drop a fraction silently."""
    number = arguments.convert_to_scalar(value, "a size or an index")
    if number % 1 != 0:
        raise InputError(f"a size or an index must be a whole number, but is {number}")
    return int(number)


def length(value: ArrayLike) -> int:
    """Return the largest dimension of `value`, or 0 if it is empty."""
    return arguments.get_length(as_matrix(value))


def is_vector(x: NDArray[Any]) -> bool:
    """Return whether `x` has one row or one column, but not both."""
    return bool((x.shape[0] == 1) != (x.shape[1] == 1))


def get_default_axis(x: NDArray[Any]) -> int:
    """Return the axis that Octave reduces by default: the first whose length is not 1."""
    return int(x.shape[0] == 1)


def resolve_axis(x: NDArray[Any], dim: ArrayLike | None) -> int:
    """Return the 0-based axis of `x` for Octave's 1-based `dim`, or the default one for None."""
    if dim is None:
        return get_default_axis(x)
    if (number := whole(dim)) not in (1, 2):
        raise InputError(f"dim must be 1 or 2, but is {number}")
    return number - 1
