"""The methods that `RandomState` and `Generator` share with Octave, in terms of its functions."""

import math
import operator
from typing import Any

import numpy as np

from ....values.model import Shape
from .base_generator import SharedGenerator, UnsharedArgumentsError
from .streams import Stream

# A double holds every integer up to this.
MAX_INTEGER_RANGE = 2**53
# The difference from 1 that NumPy allows in the sum of probabilities.
_PROBABILITY_TOLERANCE = math.sqrt(np.finfo(float).eps)


class NumpyMethods(SharedGenerator):
    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        low, high = _convert_parameter(low), _convert_parameter(high)
        return low + (high - low) * self._draw_uniform("uniform", size, low, high)

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        loc, scale = _convert_parameter(loc), _convert_scale(scale)
        return loc + scale * self._draw_normal("normal", size, loc, scale)

    def lognormal(self, mean: Any = 0.0, sigma: Any = 1.0, size: Any = None) -> Any:
        mean, sigma = _convert_parameter(mean), _convert_scale(sigma)
        return np.exp(mean + sigma * self._draw_normal("lognormal", size, mean, sigma))

    def exponential(self, scale: Any = 1.0, size: Any = None) -> Any:
        scale = _convert_scale(scale)
        return scale * self._draw_exponential("exponential", size, scale)

    def _draw_uniform(self, name: str, size: Any, *parameters: Any) -> Any:
        return self._draw_values(self._streams.uniform, name, "uniform", size, parameters)

    def _draw_normal(self, name: str, size: Any, *parameters: Any) -> Any:
        return self._draw_values(self._streams.normal, name, "normal", size, parameters)

    def _draw_exponential(self, name: str, size: Any, *parameters: Any) -> Any:
        stream = self._streams.uniform
        return -np.log(self._draw_values(stream, name, "exponential", size, parameters))

    def _draw_values(
        self, stream: Stream, name: str, distribution: str, size: Any, parameters: tuple[Any, ...]
    ) -> Any:
        """Return a float, or an array with the shape `size` or else that of `parameters`."""
        shapes = [value.shape for value in parameters if type(value) is np.ndarray]
        if size is None and not any(shapes):
            return stream.draw_scalar(f"{self._label}.{name}", distribution)
        shape = np.broadcast_shapes(*shapes) if size is None else _convert_size(size)
        if shapes and np.broadcast_shapes(shape, *shapes) != shape:
            raise UnsharedArgumentsError
        return stream.draw_array(f"{self._label}.{name}", distribution, shape)

    def _draw_integers(
        self, name: str, low: Any, high: Any, size: Any, dtype: Any, includes_high: bool = False
    ) -> Any:
        """Return `low + randi(high - low) - 1`, as a Python or NumPy integer or an array."""
        low, high = map(_convert_bound, (0, low) if high is None else (low, high))
        count = high - low + includes_high
        if type(count) is int:
            is_valid = 0 < count <= MAX_INTEGER_RANGE
        else:
            is_valid = bool(np.all((count > 0) & (count <= MAX_INTEGER_RANGE)))
        if not is_valid:
            raise UnsharedArgumentsError
        stream = self._streams.uniform
        offsets = self._draw_values(stream, name, "integer", size, (low, high)) * count
        if isinstance(offsets, np.ndarray):
            return (low + offsets.astype(np.int64)).astype(dtype)
        return low + int(offsets) if dtype is int else np.dtype(dtype).type(low + int(offsets))

    def _draw_indices(self, name: str, size: int, count: int) -> Any:
        return self._streams.permutation.draw_permutation(f"{self._label}.{name}", size, count)

    def _permute_items(self, name: str, items: Any, axis: int) -> Any:
        if isinstance(items, int | np.integer):
            size = max(int(items), 0)
            return self._draw_indices(name, size, size)
        items = np.asarray(items)
        return items.take(self._draw_indices(name, items.shape[axis], items.shape[axis]), axis)

    def _shuffle_items(self, items: Any, axis: int) -> None:
        if isinstance(items, np.ndarray):
            items[...] = self._permute_items("shuffle", items, axis)
            return
        shuffled = [items[i] for i in self._draw_indices("shuffle", len(items), len(items))]
        for index, item in enumerate(shuffled):
            items[index] = item

    def _choose_items(self, items: Any, size: Any, replace: bool, weights: Any, axis: int) -> Any:
        """Return what `choice` does, by `randi`, `randperm`, or `rand` and a cumulative sum."""
        items = np.asarray(items)
        item_count = items.shape[axis] if items.ndim else operator.index(items.item())
        shape = () if size is None else _convert_size(size)
        if weights is not None:
            indices = self._choose_weighted_indices(item_count, size, replace, weights)
        elif replace:
            indices = self._draw_integers("choice", 0, item_count, size, int)
        elif math.prod(shape) <= item_count:
            indices = self._draw_indices("choice", item_count, math.prod(shape))
            indices = indices.item() if size is None else indices.reshape(shape, order="F")
        else:
            raise UnsharedArgumentsError
        return items.take(indices, axis) if items.ndim else indices

    def _choose_weighted_indices(self, count: int, size: Any, replace: bool, weights: Any) -> Any:
        weights = np.asarray(weights, float)
        is_distribution = abs(weights.sum() - 1) <= _PROBABILITY_TOLERANCE and weights.min() >= 0
        if not (replace and is_distribution and weights.shape == (count,)):
            raise UnsharedArgumentsError
        fractions = self._draw_values(self._streams.uniform, "choice", "weighted", size, ())
        return np.searchsorted(weights.cumsum()[:-1], fractions)


def _convert_size(size: Any) -> Shape:
    shape = tuple(map(operator.index, size)) if np.iterable(size) else (operator.index(size),)
    if min(shape, default=0) < 0:
        raise UnsharedArgumentsError
    return shape


def _convert_parameter(value: Any) -> Any:
    return float(value) if isinstance(value, float | int) else np.asarray(value, float)


def _convert_scale(value: Any) -> Any:
    scale = _convert_parameter(value)
    if scale < 0 if type(scale) is float else (scale < 0).any():
        raise UnsharedArgumentsError
    return scale


def _convert_bound(value: Any) -> Any:
    return int(value) if type(value) is int or not np.ndim(value) else np.asarray(value, np.int64)
