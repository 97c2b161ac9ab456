"""The element-wise built-ins. A real argument outside the real domain has a complex result."""

import math
from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from octave_port import runtime as rt
from octave_port.runtime.generic import operators
from octave_port.runtime.generic.operands import (
    Operand,
    UnsupportedError,
    normalize_result,
    to_double,
    to_real,
)

UnaryFunction: TypeAlias = Callable[[Operand], Operand]


def _create_libm_function(
    scalar_function: Callable[[float], float],
    array_function: UnaryFunction,
    domain: tuple[float, float] = (-math.inf, math.inf),
) -> UnaryFunction:
    """Return the built-in that is real on `domain`. `array_function` also takes complex arrays."""

    def apply_function(operand: Operand) -> Operand:
        if type(operand) is float:
            try:
                return scalar_function(operand)
            except (ValueError, OverflowError):
                pass
        x = to_double(operand)
        if x.dtype == complex:
            return normalize_result(array_function(x))
        result = operators.map_real_function(scalar_function, array_function, x)
        if (is_outside := (x < domain[0]) | (x > domain[1])).any():
            result = np.where(is_outside, array_function(x.astype(complex)), result)
        return normalize_result(result)

    return apply_function


def _create_array_function(function: UnaryFunction) -> UnaryFunction:
    return lambda operand: normalize_result(function(to_double(operand)))


def _create_real_function(function: Callable[..., Any]) -> Callable[..., Operand]:
    return lambda *operands: normalize_result(function(*(to_double(to_real(x)) for x in operands)))


def _create_rounding_function(function: UnaryFunction) -> UnaryFunction:
    """Return the built-in that applies `function` to the real and the imaginary part."""

    def round_parts(x: NDArray[Any]) -> Any:
        return (
            _join_parts(function(x.real), function(x.imag)) if x.dtype == complex else function(x)
        )

    return _create_array_function(round_parts)


def _join_parts(real: NDArray[Any], imaginary: NDArray[Any]) -> NDArray[Any]:
    result = np.empty(np.broadcast(real, imaginary).shape, complex)
    result.real, result.imag = real, imaginary
    return result


def _load_special(name: str) -> Callable[..., Any]:
    """Return the function `name` of `scipy.special`, which is imported at its first call."""
    return lambda *arrays: getattr(import_module("scipy.special"), name)(*arrays)


def _conjugate_above_one(ufunc: np.ufunc) -> UnaryFunction:
    """Return `ufunc` with Octave's side of the branch cut from 1 to Inf."""
    return lambda z: np.where((z.imag == 0) & (z.real > 1), ufunc(z).conj(), ufunc(z))


def _compute_gamma(x: NDArray[Any]) -> Any:
    return np.where((x < 0) & (x == np.floor(x)), np.inf, _load_special("gamma")(x))


def _compute_log_gamma(x: NDArray[Any]) -> Any:
    """Return `gammaln(x)`, which has the imaginary part pi where the gamma function is negative."""
    magnitude = np.where(np.isinf(x), np.inf, _load_special("gammaln")(x))
    return _join_parts(magnitude, np.pi * ((x < 0) & (x % 2 > 1)))


def _compute_factorial(x: NDArray[Any]) -> Any:
    if ((x < 0) | (x != np.floor(x))).any():
        raise ValueError("factorial takes non-negative integers")
    return rt.round(_compute_gamma(x + 1))


def _compute_sine_of_degrees(x: NDArray[Any]) -> Any:
    """Return `sind(x)`, which is exactly 0 at the multiples of 180."""
    return np.where(x % 180 == 0, 0.0, np.sin(x % 360 / 180 * np.pi))


def _compute_tangent_of_degrees(x: NDArray[Any]) -> Any:
    tangent = np.where(x % 180 == 0, 0.0, np.tan(x / 180 * np.pi))
    return np.where(x % 180 == 90, np.where(x % 360 == 90, np.inf, -np.inf), tangent)


def _compute_root(x: NDArray[Any], degree: NDArray[Any]) -> Any:
    """Return `nthroot(x, degree)`, with Octave's Newton step, which makes exact roots exact."""
    if degree.size != 1 or (n := degree.item()) < 1 or n % 1 != 0:
        raise UnsupportedError("a degree that is not a positive integer")
    if n % 2 == 0 and (x < 0).any():
        raise ValueError(f"nthroot of a negative number needs an odd degree, but got {n:g}")
    if n == 3:
        return np.cbrt(x)
    root = np.sign(x) * abs(x) ** (1 / n)
    refined = ((n - 1) * root + x / root ** (n - 1)) / n
    return np.where(np.isfinite(refined), refined, root)


def _create_bessel_function(name: str) -> Callable[..., Operand]:
    def compute_bessel(order: NDArray[Any], x: NDArray[Any]) -> Any:
        if not ((order >= 0).all() and np.isfinite(order).all() and np.isfinite(x).all()):
            raise UnsupportedError("a negative order or a non-finite argument")
        if not order.size or (1 not in (order.size, x.size) and order.shape != x.shape):
            raise UnsupportedError("a table of orders and arguments")
        function = _load_special(name)
        return np.where(x < 0, function(order, x.astype(complex)), function(order, x))

    return _create_real_function(compute_bessel)


def _create_reciprocal(function: UnaryFunction) -> UnaryFunction:
    return lambda x: operators.rdivide(1.0, function(x))


def _convert_result_to_degrees(function: Callable[..., Operand]) -> Callable[..., Operand]:
    return lambda *operands: operators.rdivide(operators.times(function(*operands), 180.0), math.pi)


def _compute_angle(x: NDArray[Any]) -> Any:
    return np.angle(x) if x.dtype == complex else np.where(x < 0, np.pi, 0.0)


def _create_complex(real: NDArray[Any], imaginary: NDArray[Any]) -> Any:
    if 1 not in (real.size, imaginary.size) and real.shape != imaginary.shape:
        raise ValueError("the arguments of complex differ in size")
    return _join_parts(real, imaginary)


def _compute_sinc(x: NDArray[Any]) -> Any:
    return np.where(x == 0, 1.0, np.sin(np.pi * x) / (np.pi * x))


_NON_NEGATIVE, _UNIT_INTERVAL = (0.0, math.inf), (-1.0, 1.0)
_LIBM_FUNCTIONS = {
    **{
        name: _create_libm_function(getattr(math, name), getattr(np, name))
        for name in ("sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "asinh", "exp", "expm1")
    },
    **{
        name: _create_libm_function(getattr(math, name), getattr(np, name), _NON_NEGATIVE)
        for name in ("sqrt", "log", "log2", "log10")
    },
    "log1p": _create_libm_function(math.log1p, np.log1p, (-1.0, math.inf)),
    "asin": _create_libm_function(math.asin, _conjugate_above_one(np.arcsin), _UNIT_INTERVAL),
    "acos": _create_libm_function(math.acos, _conjugate_above_one(np.arccos), _UNIT_INTERVAL),
    "acosh": _create_libm_function(math.acosh, np.arccosh, (1.0, math.inf)),
    "atanh": _create_libm_function(math.atanh, np.arctanh, _UNIT_INTERVAL),
    "abs": _create_libm_function(abs, np.abs),
    "erf": _create_libm_function(math.erf, _load_special("erf")),
    "erfc": _create_libm_function(math.erfc, _load_special("erfc")),
}
_atan2 = _create_real_function(lambda y, x: operators.map_real_function(math.atan2, np.atan2, y, x))

ELEMENTWISE_BUILTINS: dict[str, Callable[..., Operand]] = {
    **_LIBM_FUNCTIONS,
    **{
        name: _create_reciprocal(_LIBM_FUNCTIONS[inverse])
        for name, inverse in {
            **{"sec": "cos", "csc": "sin", "cot": "tan"},
            **{"sech": "cosh", "csch": "sinh", "coth": "tanh"},
        }.items()
    },
    **{
        f"{name}d": _convert_result_to_degrees(_LIBM_FUNCTIONS[name])
        for name in ("asin", "acos", "atan")
    },
    "atan2": _atan2,
    "atan2d": _convert_result_to_degrees(_atan2),
    "sind": _create_real_function(_compute_sine_of_degrees),
    "cosd": _create_real_function(lambda x: _compute_sine_of_degrees(x + 90)),
    "tand": _create_real_function(_compute_tangent_of_degrees),
    "deg2rad": lambda x: operators.times(x, math.pi / 180),
    "rad2deg": lambda x: operators.times(x, 180 / math.pi),
    "sinc": _create_array_function(_compute_sinc),
    "hypot": lambda a, b: normalize_result(np.hypot(abs(to_double(a)), abs(to_double(b)))),
    "cbrt": _create_libm_function(math.cbrt, lambda x: np.cbrt(to_real(x))),
    "nthroot": _create_real_function(_compute_root),
    "floor": _create_rounding_function(np.floor),
    "ceil": _create_rounding_function(np.ceil),
    "fix": _create_rounding_function(np.trunc),
    "round": _create_rounding_function(rt.round),
    "mod": _create_real_function(rt.mod),
    "rem": _create_real_function(rt.rem),
    "sign": _create_array_function(np.sign),
    "real": _create_array_function(np.real),
    "imag": _create_array_function(np.imag),
    "conj": _create_array_function(np.conj),
    "angle": _create_array_function(_compute_angle),
    "arg": _create_array_function(_compute_angle),
    "complex": _create_real_function(_create_complex),
    "isnan": _create_array_function(np.isnan),
    "isinf": _create_array_function(np.isinf),
    "isfinite": _create_array_function(np.isfinite),
    "double": _create_array_function(np.asarray),
    "logical": _create_real_function(rt.logical),
    "xor": operators.create_logical_function(np.logical_xor),
    "gamma": _create_real_function(_compute_gamma),
    "gammaln": _create_real_function(_compute_log_gamma),
    "lgamma": _create_real_function(_compute_log_gamma),
    "factorial": _create_real_function(_compute_factorial),
    "erfinv": _create_real_function(_load_special("erfinv")),
    "erfcinv": _create_real_function(_load_special("erfcinv")),
    "erfcx": _create_real_function(_load_special("erfcx")),
    "besselj": _create_bessel_function("jv"),
    "bessely": _create_bessel_function("yv"),
    "besseli": _create_bessel_function("iv"),
    "besselk": _create_bessel_function("kv"),
}
