"""The built-ins that reduce, construct or factor matrices. The functions take 2-D arrays."""

import math
import sys
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from octave_port import runtime as rt
from octave_port.runtime.core.arguments import create_size_error
from octave_port.runtime.core.values import double, resolve_axis
from octave_port.runtime.generic.operands import (
    Operand,
    UnsupportedError,
    normalize_result,
    to_numeric,
    to_real,
)

Array: TypeAlias = NDArray[Any]


def _create_builtin(
    function: Callable[..., Any], convert_operand: Callable[[Operand], Array] = to_numeric
) -> Callable[..., Operand]:
    return lambda *operands: normalize_result(function(*map(convert_operand, operands)))


def _validate_dim(dim: Array | None) -> Array | None:
    """Return `dim`, or raise UnsupportedError unless it is a scalar up to 2."""
    if dim is not None and (dim.size != 1 or to_real(dim).item() > 2):
        raise UnsupportedError("a dimension other than 1 or 2")
    return dim


def _create_reduction(
    function: Callable[..., Any], convert_operand: Callable[[Operand], Array] = to_numeric
) -> Callable[..., Operand]:
    return _create_builtin(lambda x, dim=None: function(x, _validate_dim(dim)), convert_operand)


def _reduce_parts(function: Callable[..., Array], x: Array, dim: Array | None = None) -> Array:
    """Return the linear reduction `function`, which takes real matrices, of any `x`."""
    if x.dtype != complex:
        return function(x, dim)
    result = function(x.real, dim).astype(complex)
    result.imag = function(x.imag, dim)
    return result


def _compute_sum(x: Array, dim: Array | None = None) -> Array:
    return _reduce_parts(rt.sum, x, dim)


def _require_elements(x: Array) -> Array:
    """Return `x`, for a function whose result on an empty one depends on Octave's version."""
    if not x.size:
        raise UnsupportedError("an empty argument")
    return x


def _create_deviation(function: Callable[..., Array]) -> Callable[..., Operand]:
    def compute_deviation(x: Array, weight: Array | None = None, dim: Array | None = None) -> Array:
        if weight is not None and weight.size and weight.tolist() not in ([[0]], [[1]]):
            raise UnsupportedError("a weight other than 0 or 1")
        return function(_require_elements(x), weight, _validate_dim(dim))

    return _create_builtin(compute_deviation, to_real)


def _create_extreme(reduce: Callable[..., Array], ufunc: np.ufunc) -> Callable[..., Operand]:
    """Return `max` or `min`, in the forms `(x)`, `(x, y)` and `(x, [], dim)`."""

    def find_extreme(x: Array, y: Array | None = None, dim: Array | None = None) -> Any:
        if y is None or dim is not None:
            return reduce(x, _validate_dim(dim))
        return ufunc(x, y)

    return _create_builtin(find_extreme, to_real)


def _sort_matrix(x: Operand, *options: Operand) -> Operand:
    modes = [option for option in options if type(option) is str]
    dims = [_validate_dim(to_real(option)) for option in options if type(option) is not str]
    if modes not in ([], ["ascend"], ["descend"]):
        raise UnsupportedError(f"the modes {modes}")
    return normalize_result(rt.sort(to_real(x), *dims, descend=modes == ["descend"]))


def compute_norm(operand: Operand, order: Operand = 2.0) -> Operand:
    """Return `norm(operand, order)`. Unlike the other functions here, it takes operands."""
    x = to_numeric(operand)
    is_named = type(order) is str and order in ("fro", "inf", "Inf")
    is_number = type(order) is float and (order in (1, 2, math.inf) or (1 in x.shape and order > 0))
    if not (is_named or is_number):
        raise UnsupportedError(f"the order {order!r}")
    return normalize_result(rt.norm(x, order))


def _compute_dot(a: Array, b: Array) -> Array:
    if 1 in a.shape and 1 in b.shape:
        a, b = a.reshape(-1, 1), b.reshape(-1, 1)
    if a.shape != b.shape:
        raise create_size_error("equal sizes", a=a, b=b)
    return _compute_sum(double(_require_elements(a)).conj() * b, np.ones((1, 1)))


def _compute_cross(a: Array, b: Array) -> Array:
    if a.size != 3 or a.shape != b.shape:
        raise UnsupportedError("arguments that are not two rows or two columns of 3 elements")
    return np.cross(double(a).ravel(), double(b).ravel()).reshape(a.shape)


def _require_square(x: Array) -> Array:
    if len(_require_elements(x)) != x.shape[1]:
        raise create_size_error("a square matrix", x=x)
    return double(x)


def _require_finite(x: Array) -> Array:
    if not np.isfinite(x).all():
        raise UnsupportedError("a matrix with Inf or NaN")
    return x


def _compute_trace(x: Array) -> Array:
    if len(x) != x.shape[1]:
        raise UnsupportedError("a matrix that is not square")
    return _compute_sum(x.diagonal()[:, None])


def _compute_exponential(x: Array) -> Any:
    from scipy.linalg import expm

    return expm(_require_finite(_require_square(x)))


def _evaluate_polynomial(coefficients: Array, x: Array) -> Array:
    """Return `polyval(coefficients, x)` by Horner's rule."""
    if coefficients.size and 1 not in coefficients.shape:
        raise ValueError("polyval takes a vector of coefficients")
    first, *others = double(coefficients).ravel().tolist() or [0.0]
    result = np.full(x.shape, first)
    for coefficient in others:
        result = result * x + coefficient
    return result


def _integrate_trapezoids(first: Array, second: Array | None = None) -> Array:
    """Return `trapz(y)` or `trapz(x, y)`."""
    y = double(_require_elements(first if second is None else second))
    axis = resolve_axis(y, None)
    widths: Any = 1.0
    if second is not None:
        if first.shape != y.shape or y.size == 1:
            raise UnsupportedError("points and values that differ in size or are scalars")
        widths = np.diff(double(first), axis=axis)
    heights = np.delete(y, 0, axis) + np.delete(y, -1, axis)
    return 0.5 * _compute_sum(widths * heights, np.full((1, 1), axis + 1.0))


def _parse_shape(*sizes: Array) -> tuple[int, int]:
    """Return the shape that the arguments `sizes` of `zeros` specify."""
    if not sizes:
        return (1, 1)
    if sum(size.size for size in sizes) > 2 or not all(size.size for size in sizes):
        raise UnsupportedError("sizes that are empty or have more than two dimensions")
    shape: tuple[int, int] = rt.size(rt.hstack(*sizes))
    return shape


def _create_constant(value: float | complex | bool) -> Callable[..., Operand]:
    fill_matrix = _create_builtin(lambda *sizes: np.full(_parse_shape(*sizes), value), to_real)
    return lambda *sizes: fill_matrix(*sizes) if sizes else value


def _compute_spacing(x: Array | float = 1.0) -> Any:
    """Return `eps(x)`."""
    return np.spacing(np.abs(double(x)))


def _reshape_matrix(x: Array, *sizes: Array) -> Any:
    if sum(max(size.size, 1) for size in sizes) > 2:
        raise UnsupportedError("more than two dimensions")
    return rt.reshape(x, *sizes)


def _create_points(start: Array, stop: Array, count: Array | float = 100.0) -> Any:
    """Return `linspace(start, stop, count)`."""
    if start.size != 1 or stop.size != 1 or np.any(count < 1):
        raise UnsupportedError("limits that are not scalars, or fewer than 1 point")
    return rt.linspace(_require_finite(start), _require_finite(stop), count)


def _create_diagonal(x: Array, offset: Array | float = 0.0) -> Any:
    return rt.diag(_require_elements(x), offset)


_CONSTANTS: dict[str, float | complex | bool] = {
    **{"zeros": 0.0, "ones": 1.0, "true": True, "false": False, "pi": math.pi, "e": math.e},
    **{"Inf": math.inf, "inf": math.inf, "NaN": math.nan, "nan": math.nan},
    **{"realmax": sys.float_info.max, "realmin": sys.float_info.min},
    **dict.fromkeys("ijIJ", 1j),
}

MATRIX_BUILTINS: dict[str, Callable[..., Operand]] = {
    "prod": _create_reduction(rt.prod),
    "cumsum": _create_reduction(rt.cumsum),
    "cumprod": _create_reduction(rt.cumprod),
    "any": _create_reduction(rt.any),
    "all": _create_reduction(rt.all),
    "sum": _create_reduction(_compute_sum),
    "sumsq": _create_reduction(lambda x, dim: rt.sum((double(x) * double(x).conj()).real, dim)),
    "mean": _create_reduction(lambda x, dim: _reduce_parts(rt.mean, _require_elements(x), dim)),
    "median": _create_reduction(lambda x, dim: rt.median(_require_elements(x), dim), to_real),
    "var": _create_deviation(rt.var),
    "std": _create_deviation(rt.std),
    "max": _create_extreme(rt.max, np.fmax),
    "min": _create_extreme(rt.min, np.fmin),
    "sort": _sort_matrix,
    "find": _create_builtin(rt.find),
    "nnz": _create_builtin(lambda x: np.count_nonzero(x)),
    "diff": _create_builtin(lambda x: rt.diff(_require_elements(x))),
    "trapz": _create_builtin(_integrate_trapezoids),
    "polyval": _create_builtin(_evaluate_polynomial),
    "dot": _create_builtin(_compute_dot),
    "cross": _create_builtin(_compute_cross),
    "kron": _create_builtin(lambda a, b: np.kron(double(a), double(b))),
    "trace": _create_builtin(_compute_trace),
    "det": _create_builtin(lambda x: np.linalg.det(_require_finite(_require_square(x)))),
    "inv": _create_builtin(lambda x: rt.inv(_require_finite(x)), to_real),
    "pinv": _create_builtin(lambda x: rt.pinv(_require_finite(_require_elements(x))), to_real),
    "expm": _create_builtin(_compute_exponential),
    "eye": _create_builtin(lambda *sizes: np.eye(*_parse_shape(*sizes)), to_real),
    "eps": _create_builtin(_compute_spacing, to_real),
    "linspace": _create_builtin(_create_points, to_real),
    "repmat": _create_builtin(lambda x, size, *sizes: np.tile(x, _parse_shape(size, *sizes))),
    "reshape": _create_builtin(_reshape_matrix),
    "diag": _create_builtin(_create_diagonal),
    "tril": _create_builtin(lambda x, offset=0: np.tril(x, rt.whole(offset))),
    "triu": _create_builtin(lambda x, offset=0: np.triu(x, rt.whole(offset))),
    "fliplr": _create_builtin(np.fliplr),
    "flipud": _create_builtin(np.flipud),
    **{name: _create_constant(value) for name, value in _CONSTANTS.items()},
}
