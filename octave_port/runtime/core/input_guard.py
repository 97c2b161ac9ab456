"""`rt.inputs`: the check that a translated function's arguments match their declarations."""

import functools
import inspect
import math
import re
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from octave_port.errors import InputError
from octave_port.runtime.core.arguments import convert_to_doubles, convert_to_scalar
from octave_port.runtime.core.conversion import convert_to_array
from octave_port.runtime.core.size_polynomial import SizeBindings, SizePolynomial
from octave_port.runtime.core.values import as_matrix
from octave_port.spec.declaration import parse_declaration

Function = TypeVar("Function", bound=Callable[..., Any])
# All that the size check needs of an argument: its shape if it is an array, then its minimum and
# maximum if it holds integers. None stands for an argument that has nothing to check.
_Summary: TypeAlias = tuple[int, ...] | None

_NATIVE_DTYPES: dict[str, np.dtype[Any]] = {"real": np.dtype(float), "bool": np.dtype(bool)}


def inputs(*entries: str) -> Callable[[Function], Function]:
    """Return a decorator that converts each argument as its entry declares, or rejects the call.

    `X[m,n+1]` is a 2-D array, `alpha` a number, `k in int 1..n` an integer, `R[m,n] in bool`
    logical and `f in anything` unchecked. Sizes are at least 1 unless written `m?`. As in Octave,
    dividing by zero or overflowing gives Inf or NaN with no warning.
    """
    guards = [_ArgumentGuard(entry) for entry in entries]

    # Loops repeat the same shapes, and on small arrays this would take longer than the function.
    @functools.lru_cache
    def find_mismatch(*summaries: _Summary) -> tuple[int, SizeBindings] | None:
        """Return the index of the first argument that does not match, and the bound sizes."""
        checked = {index: summary for index, summary in enumerate(summaries) if summary is not None}
        sizes: SizeBindings = {}
        for index, summary in checked.items():
            guards[index].bind_sizes(summary, sizes)
        for index, summary in checked.items():
            if not guards[index].is_satisfied_by(summary, sizes):
                return index, sizes
        return None

    def add_guard(function: Function) -> Function:
        call_without_warnings = np.errstate(all="ignore")(function)
        signature = inspect.signature(function)

        @functools.wraps(function)
        def call_guarded(*args: Any, **kwargs: Any) -> Any:
            if kwargs:
                bound = signature.bind(*args, **kwargs)
                bound.apply_defaults()
                args, kwargs = bound.args, bound.kwargs
            values = list(args)
            summaries: list[_Summary] = []
            # Indexing by `len(summaries)` is faster than `zip`, and this runs on every call.
            for guard in guards[: len(values)]:
                value = values[len(summaries)]
                if (
                    type(value) is np.ndarray
                    and value.dtype is guard.native_dtype
                    and value.ndim == 2
                ):
                    summaries.append(value.shape)
                else:
                    values[len(summaries)], summary = guard.convert_argument(value)
                    summaries.append(summary)
            if mismatch := find_mismatch(*summaries):
                index, sizes = mismatch
                raise guards[index].create_mismatch_error(values[index], sizes)
            return call_without_warnings(*values, **kwargs)

        return cast(Function, call_guarded)

    return add_guard


def nargin(*arguments: object) -> int:
    """Return the number of `arguments` that were passed. An omitted one is None."""
    return sum(argument is not None for argument in arguments)


class _ArgumentGuard:
    """The conversion and the checks for the one argument that `entry` declares."""

    def __init__(self, entry: str) -> None:
        self.entry = entry
        self.name, self.kind, dimensions, lower_bound, upper_bound = parse_declaration(entry)
        self.dimensions = [SizePolynomial(dimension) for dimension in dimensions]
        self.lower_bound = -math.inf if lower_bound is None else lower_bound
        self.upper_bound = None if upper_bound is None else SizePolynomial(upper_bound)
        # A 2-D array of this dtype needs no conversion, and only its shape is checked.
        self.native_dtype = _NATIVE_DTYPES.get(self.kind) if dimensions else None

    def convert_argument(self, value: Any) -> tuple[Any, _Summary]:
        """Return `value` in the form that the translated code expects, and its summary."""
        if value is None:
            return None, None
        if self.dimensions:
            return self._convert_array(value)
        if self.kind == "anything":
            if callable(value) or isinstance(value, str):
                return value, None
            array = convert_to_array(value, self.name)
            if array.ndim == 0:
                return float(value) if type(value) is int else value, None
            return as_matrix(self._reshape_to_2d(array)), None
        number = value if type(value) is int else convert_to_scalar(value, self.name)
        if self.kind == "real":
            return np.float64(number), None
        if number % 1 != 0 or (self.kind == "bool" and number not in (0, 1)):
            raise self.create_mismatch_error(number, {})
        return (bool(number), None) if self.kind == "bool" else (int(number), (int(number),) * 2)

    def _convert_array(self, value: Any) -> tuple[NDArray[Any], _Summary]:
        x = self._reshape_to_2d(convert_to_doubles(value, self.name))
        if self.lower_bound >= 1 and np.asarray(value).dtype == bool:
            raise InputError(f"this function is written for {self.entry}; {self.name} is a mask")
        if self.kind == "bool":
            if ((x != 0) & (x != 1)).any():
                raise self.create_mismatch_error(x, {})
            x = x == 1
        if self.kind != "int" or not x.size:
            return x, x.shape
        minimum, maximum = x.item(x.argmin()), x.item(x.argmax())
        if not math.isfinite(maximum - minimum) or np.count_nonzero(x != np.floor(x)):
            raise self.create_mismatch_error(x, {})
        return x, (*x.shape, int(minimum), int(maximum))

    def _reshape_to_2d(self, x: NDArray[Any]) -> NDArray[Any]:
        """Return `x` in two dimensions. A 1-D array must be declared as a row or a column."""
        if x.ndim == 2:
            return x
        is_one = [dimension.evaluate_size({}) == 1 for dimension in self.dimensions]
        if x.ndim > 2 or (x.size != 1 and not any(is_one)):
            raise InputError(
                f"{self.name} must be a 2-D array, but has shape {x.shape}; "
                "use reshape(-1, 1) for a column or reshape(1, -1) for a row"
            )
        return x.reshape(1, -1) if is_one == [True, False] else x.reshape(-1, 1)

    def bind_sizes(self, summary: tuple[int, ...], sizes: SizeBindings) -> None:
        """Add to `sizes` the unbound names that the argument's `summary` determines."""
        if not self.dimensions:
            sizes.setdefault(self.name, summary[0])
        for dimension, length in zip(self.dimensions, summary, strict=False):
            dimension.bind_name(length, sizes)

    def is_satisfied_by(self, summary: tuple[int, ...], sizes: SizeBindings) -> bool:
        """Return whether the shape and the range in `summary` match the entry for `sizes`."""
        for dimension, length in zip(self.dimensions, summary, strict=False):
            if not dimension.is_satisfied_by(length, sizes):
                return False
        if len(summary) == len(self.dimensions):
            return True
        minimum, maximum = summary[-2:]
        upper_bound = self.upper_bound.evaluate_size(sizes) if self.upper_bound else math.inf
        if upper_bound is None or not (self.dimensions or sizes[self.name] == minimum):
            return False
        return self.lower_bound <= minimum and maximum <= upper_bound

    def create_mismatch_error(self, value: Any, sizes: SizeBindings) -> InputError:
        """Return the error that describes `value`, and the `sizes` that the entry mentions."""
        words = re.findall(r"\w+", self.entry)
        bindings = [f"{name} = {size}" for name, size in sizes.items() if name in words]
        where = f", where {' and '.join(bindings)}" if bindings else ""
        if np.ndim(value) == 0:
            actual = f"is {value}"
        else:
            actual = f"has shape {value.shape}"
            if self.kind != "real" and value.size:
                actual += f" and values from {value.min():g} to {value.max():g}"
        return InputError(f"this function is written for {self.entry}{where}; {self.name} {actual}")
