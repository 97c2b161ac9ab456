"""Convert between the arguments of any numeric class and dense arrays of doubles."""

import math

import numpy as np

from octave_port.spec.limits import MAX_INTEGER_BOUND, MAX_SINGLE_BOUND
from octave_port.spec.model import Parameter
from octave_port.values.arguments import Argument
from octave_port.values.model import Array, CharArray, SparseMatrix


def convert_to_doubles(argument: Argument) -> Array:
    """Return a numeric argument, or the codes of a text, as a dense float64 or complex128 array."""
    if isinstance(argument, SparseMatrix):
        dense = np.zeros(argument.shape, np.result_type(argument.data, float))
        dense[argument.rows, argument.columns] = argument.data
        return dense
    values = np.asarray(argument.codes if isinstance(argument, CharArray) else argument)
    return values.astype(np.result_type(values, np.float64), copy=False)


def create_argument(parameter: Parameter, values: Array) -> Argument:
    """Return the argument for `values`, which are within the range of `parameter`.

    Doubles do not hold the limits of a 64-bit class, so MAX_INTEGER_BOUND represents them.
    """
    argument = parameter.convert_to_argument(values)
    if parameter.class_name in ("int64", "uint64") and isinstance(argument, np.ndarray):
        limits = np.iinfo(parameter.class_name)
        if parameter.upper_bound == math.inf:
            argument[argument == int(MAX_INTEGER_BOUND)] = limits.max
        if parameter.lower_bound == -math.inf and limits.min:
            argument[argument == -int(MAX_INTEGER_BOUND)] = limits.min
    return argument


def combine_parts(real: Array, imaginary: Array) -> Array:
    """Return complex numbers. Unlike `real + 1j * imaginary`, this keeps Inf in its own part."""
    values = np.array(real, complex)
    values.imag = imaginary
    return values


def clamp_values(parameter: Parameter, values: Array, low: float, high: float) -> Array:
    """Return doubles that the class of `parameter` represents, from `low` to `high` in each part.

    NaN, Inf and the zeros of a sparse matrix are outside any range, and stay.
    """
    is_exempt = ~np.isfinite(values)
    if "sparse" in parameter.modifiers:
        is_exempt |= values == 0
    if parameter.kind == "complex":
        parts = (_clamp_part(parameter, part, low, high) for part in (values.real, values.imag))
        clamped = combine_parts(*parts)
    else:
        clamped = _clamp_part(parameter, values, low, high)
    # Adding 0 turns -0 into 0, which prints more simply and selects no other side of a branch cut.
    return np.asarray(np.where(is_exempt, values, clamped) + 0.0)


def _clamp_part(parameter: Parameter, values: Array, low: float, high: float) -> Array:
    values = np.clip(np.rint(values) if parameter.kind in ("int", "bool") else values, low, high)
    if parameter.class_name == "single":
        return values.clip(-MAX_SINGLE_BOUND, MAX_SINGLE_BOUND).astype(np.float32).astype(float)
    return values
