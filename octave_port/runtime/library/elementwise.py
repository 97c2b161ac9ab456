"""Element-wise functions. The result has the form of the argument: a number stays a number."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from octave_port.errors import InputError


def _extend_to_negatives(function: np.ufunc) -> Callable[[ArrayLike], Any]:
    """Return `function` with Octave's complex result for a negative number, not NumPy's NaN."""

    def apply_function(value: ArrayLike) -> Any:
        x = _convert_to_numeric(value)
        return function(x.astype(complex) if x.dtype == float and (x < 0).any() else x)

    return apply_function


log = _extend_to_negatives(np.log)
log2 = _extend_to_negatives(np.log2)
log10 = _extend_to_negatives(np.log10)
sqrt = _extend_to_negatives(np.sqrt)


def _convert_to_numeric(value: ArrayLike) -> Any:
    """Return `value` as a float64 or complex128 array of the same number of dimensions."""
    x = np.asarray(value)
    return x if x.dtype == complex else x.astype(float, copy=False)


def power(base: ArrayLike, exponent: ArrayLike) -> Any:
    """Return `base .^ exponent`. A negative base with a fractional exponent is complex."""
    x, p = _convert_to_numeric(base), _convert_to_numeric(exponent)
    if x.dtype == p.dtype == float and (x < 0).any() and (p != np.floor(p)).any():
        x = x.astype(complex)
    return x**p


def real_only(value: ArrayLike) -> Any:
    """Return `value` as real, or raise an `InputError` if an imaginary part is nonzero.

    It guards an operation on which Octave and NumPy differ for complex numbers.
    """
    if not np.iscomplexobj(value):
        return value
    if np.any(np.imag(value)):
        raise InputError("a value has become complex, which this step does not support")
    return np.real(value)


def round(value: ArrayLike) -> Any:
    """Return the nearest integers. Halves round away from zero, where NumPy's round to even."""
    x = _convert_to_numeric(value)
    integer = np.trunc(x)
    return integer + np.copysign(np.abs(x - integer) >= 0.5, x)


def mod(value: ArrayLike, divisor: ArrayLike) -> Any:
    """Return the remainder with the sign of `divisor`; `mod(x, 0)` is x."""
    x, y = _convert_to_numeric(value), _convert_to_numeric(divisor)
    remainder = _compute_remainder(x, y, np.floor)
    return np.where(y == 0, x, np.where(x == y, remainder, np.copysign(remainder, y)))[()]


def rem(value: ArrayLike, divisor: ArrayLike) -> Any:
    """Return the remainder with the sign of `value`; `rem(x, 0)` is NaN."""
    x, y = _convert_to_numeric(value), _convert_to_numeric(divisor)
    remainder = _compute_remainder(x, y, np.trunc)
    return np.where(y == 0, np.nan, np.where(x == y, remainder, np.copysign(remainder, x)))[()]


@np.errstate(all="ignore")
def _compute_remainder(x: Any, y: Any, round_quotient: np.ufunc) -> Any:
    """Return `x - y * round_quotient(x / y)`.

    A fractional `y` that divides `x` within rounding leaves 0, as in `mod(0.3, 0.1)`.
    """
    quotient = x / y
    nearest = round(quotient)
    is_divisible = (y != round(y)) & (np.abs((quotient - nearest) / nearest) < np.finfo(float).eps)
    return np.where(is_divisible, 0.0, x - y * round_quotient(quotient))


def logical(value: ArrayLike) -> Any:
    """Return True where `value` is nonzero. NaN is an error, where NumPy takes it as true."""
    x = np.asarray(value)
    if x.dtype != bool and np.isnan(x).any():
        raise InputError("NaN is neither true nor false")
    return x != 0


def truth(value: ArrayLike) -> bool:
    """Return the value of the condition `if value`: it is not empty and no element is zero."""
    flags = logical(value)
    return bool(flags.size and flags.all())
