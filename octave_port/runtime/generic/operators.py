"""The unary and binary operators, by their standard spelling."""

import math
import operator
from collections.abc import Callable
from contextlib import suppress
from itertools import starmap
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from octave_port import runtime as rt
from octave_port.runtime.core.arguments import create_size_error
from octave_port.runtime.generic.operands import (
    SCALAR_TYPES,
    Container,
    Operand,
    UnsupportedError,
    normalize_result,
    to_double,
    to_matrix,
    to_real,
)

BinaryFunction: TypeAlias = Callable[[Operand, Operand], Operand]

# Up to this many elements, a function runs in the C library, as in Octave, at 0.1 us for each.
# Above it, NumPy's faster SIMD version runs, which can differ in the last bit.
MAX_LIBM_ELEMENTS = 10_000


def map_real_function(
    scalar_function: Callable[..., float], array_function: Callable[..., Any], *arrays: NDArray[Any]
) -> Any:
    """Return `scalar_function` of each element, or `array_function` of `arrays` if that raises."""
    elements = np.broadcast(*arrays)
    if elements.size <= MAX_LIBM_ELEMENTS:
        with suppress(ValueError, OverflowError):
            results = np.fromiter(starmap(scalar_function, elements), float, elements.size)
            return results.reshape(elements.shape)
    return array_function(*arrays)


def create_broadcasting_function(
    scalar_function: BinaryFunction, array_function: BinaryFunction
) -> BinaryFunction:
    """Return a function that uses `scalar_function` on two floats, unless that raises."""

    def apply_function(left: Operand, right: Operand) -> Operand:
        if type(left) is float and type(right) is float:
            try:
                return scalar_function(left, right)
            except (ArithmeticError, ValueError):
                pass
        return normalize_result(array_function(to_double(left), to_double(right)))

    return apply_function


def _scale_parts(ufunc: np.ufunc, z: NDArray[Any], x: NDArray[Any]) -> NDArray[Any]:
    """Return `ufunc` of each part of the complex `z` and the real `x`, which avoids 0 * Inf."""
    result: NDArray[Any] = ufunc(z.real, x).astype(complex)
    result.imag = ufunc(z.imag, x)
    return result


def _multiply_arrays(a: NDArray[Any], b: NDArray[Any]) -> Any:
    if a.dtype == b.dtype:
        return a * b
    return _scale_parts(np.multiply, *((a, b) if a.dtype == complex else (b, a)))


def _divide_arrays(a: NDArray[Any], b: NDArray[Any]) -> Any:
    return _scale_parts(np.divide, a, b) if a.dtype == complex and b.dtype == float else a / b


def _raise_arrays(base: NDArray[Any], exponent: NDArray[Any]) -> Any:
    """Return `base .^ exponent`. Octave squares, cubes and inverts a matrix without `pow`."""
    p = exponent.item() if exponent.size == 1 else None
    if p in (2, 3, -1) and base.size > 1 and base.dtype == float:
        return base * base if p == 2 else base * base * base if p == 3 else 1 / base
    if complex in (base.dtype, exponent.dtype) or ((base < 0) & (exponent % 1 != 0)).any():
        if exponent.dtype == complex and np.isinf(base).any():
            raise UnsupportedError("a complex power of Inf")
        if np.isinf(exponent).any():
            raise UnsupportedError("an infinite power of a negative or complex number")
        return rt.power(base, exponent)
    return map_real_function(math.pow, np.power, base, exponent)


add = create_broadcasting_function(operator.add, np.add)
subtract = create_broadcasting_function(operator.sub, np.subtract)
times = create_broadcasting_function(operator.mul, _multiply_arrays)
rdivide = create_broadcasting_function(operator.truediv, _divide_arrays)
power = create_broadcasting_function(math.pow, _raise_arrays)


def ldivide(left: Operand, right: Operand) -> Operand:
    return rdivide(right, left)


def mtimes(left: Operand, right: Operand) -> Operand:
    if type(left) in SCALAR_TYPES or type(right) in SCALAR_TYPES:
        return times(left, right)
    a, b = to_double(left), to_double(right)
    return normalize_result(rt.mtimes(a, b) if a.dtype == b.dtype == float else a @ b)


def mrdivide(left: Operand, right: Operand) -> Operand:
    if type(right) in SCALAR_TYPES:
        return rdivide(left, right)
    return normalize_result(rt.mrdivide(to_double(left), to_double(right)))


def mldivide(left: Operand, right: Operand) -> Operand:
    if type(left) in SCALAR_TYPES:
        return rdivide(right, left)
    return normalize_result(rt.mldivide(to_double(left), to_double(right)))


def mpower(base: Operand, exponent: Operand) -> Operand:
    if type(base) in SCALAR_TYPES and type(exponent) in SCALAR_TYPES:
        return power(base, exponent)
    a, p = to_real(base), to_real(exponent)
    if a.size * p.size == 0 and 1 in (a.size, p.size):
        return np.zeros((0, 0))
    if len(a) != a.shape[1] or len(p) != p.shape[1] or 1 not in (a.size, p.size):
        raise create_size_error("a square matrix and a scalar", base=a, exponent=p)
    if p.size != 1 or p.item() % 1 != 0:
        raise UnsupportedError("a matrix power whose exponent is not an integer")
    return normalize_result(rt.mpower(a, p))


def _create_ordering(compare: BinaryFunction) -> BinaryFunction:
    """Return the operator `compare`, which orders complex numbers by magnitude, then by angle."""

    def compare_arrays(a: NDArray[Any], b: NDArray[Any]) -> Any:
        if a.dtype == b.dtype == float:
            return compare(a, b)
        angles = [np.where(np.angle(z) == -np.pi, np.pi, np.angle(z)) for z in (a, b)]
        return np.where(abs(a) == abs(b), compare(*angles), compare(abs(a), abs(b)))

    return create_broadcasting_function(compare, compare_arrays)


def create_logical_function(ufunc: np.ufunc) -> BinaryFunction:
    """Return the element-wise logical operator `ufunc`, for which NaN is an error."""

    def apply_function(left: Operand, right: Operand) -> Operand:
        if type(left) is bool and type(right) is bool:
            return bool(ufunc(left, right))
        a, b = to_real(left), to_real(right)
        return normalize_result(ufunc(rt.logical(a), rt.logical(b)))

    return apply_function


def is_true(operand: Operand) -> bool:
    """Return the value of `operand` as a condition, or as an operand of `&&` or `||`."""
    return operand if type(operand) is bool else bool(rt.truth(to_matrix(operand)))


def negate(operand: Operand) -> Operand:
    return -operand if type(operand) is float else normalize_result(-to_double(operand))


def transpose(operand: Operand) -> Operand:
    if type(operand) is Container:
        return Container(operand.items.T, operand.is_cell)
    if type(operand) is str:
        raise UnsupportedError("the transpose of text")
    return operand.T if type(operand) is np.ndarray else operand


def ctranspose(operand: Operand) -> Operand:
    result = transpose(operand)
    return result.conjugate() if np.iscomplexobj(result) else result


def create_range(first: Operand, step: Operand, limit: Operand) -> Operand:
    """Return `first:step:limit`."""
    return normalize_result(rt.colon(to_real(first), to_real(limit), to_real(step)))


# Each operator's spelling, the name of its built-in function, and that function.
BINARY_OPERATORS: dict[str, tuple[str, BinaryFunction]] = {
    "+": ("plus", add),
    "-": ("minus", subtract),
    ".*": ("times", times),
    "./": ("rdivide", rdivide),
    ".\\": ("ldivide", ldivide),
    ".^": ("power", power),
    "*": ("mtimes", mtimes),
    "/": ("mrdivide", mrdivide),
    "\\": ("mldivide", mldivide),
    "^": ("mpower", mpower),
    "<": ("lt", _create_ordering(operator.lt)),
    "<=": ("le", _create_ordering(operator.le)),
    ">": ("gt", _create_ordering(operator.gt)),
    ">=": ("ge", _create_ordering(operator.ge)),
    "==": ("eq", create_broadcasting_function(operator.eq, np.equal)),
    "!=": ("ne", create_broadcasting_function(operator.ne, np.not_equal)),
    "&": ("and", create_logical_function(np.logical_and)),
    "|": ("or", create_logical_function(np.logical_or)),
}
UNARY_OPERATORS: dict[str, tuple[str, Callable[[Operand], Operand]]] = {
    "+": ("uplus", lambda x: normalize_result(to_double(x))),
    "-": ("uminus", negate),
    "!": ("not", lambda x: normalize_result(~rt.logical(to_matrix(x)))),
    "'": ("ctranspose", ctranspose),
    ".'": ("transpose", transpose),
}
