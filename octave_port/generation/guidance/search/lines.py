"""Families of samples with one real parameter, along which a root can be searched."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from octave_port.generation.guidance.search.variants import InputSpace
from octave_port.generation.structures.groups import ORTHOGONAL_STRUCTURES
from octave_port.spec.model import Sample
from octave_port.values.model import Array

# Each line costs one call, to measure its slope.
_MAX_LINES_PER_SAMPLE = 8
# The first step, relative to the position: small for a slope, and large enough to stay short.
_PROBE_FRACTION = 2**-4
_MAX_ASCII_CODE = 127
# Far above the size of any case.
_MAX_SIZE = 2**20


@dataclass(frozen=True, eq=False)
class Line:
    """`create_sample` maps a position in `low..high` to a sample, and `start` to the original."""

    create_sample: Callable[[float], Sample | None]
    start: float
    low: float
    high: float
    is_integer: bool
    # A size is first doubled, which repeats the elements and so gives a count of them its slope.
    is_size: bool = False

    def clip_position(self, position: float) -> float:
        position = min(max(position, self.low), self.high)
        return float(round(position)) if self.is_integer else position

    def list_probe_positions(self) -> list[float]:
        """Return positions within the bounds at which to measure a slope, the best first."""
        scale = min(max(abs(self.start), 1), self.high - self.low) or 1
        step = 1 if self.is_integer else 2.0 ** math.floor(math.log2(scale)) * _PROBE_FRACTION
        steps = [self.start or 1, step, -step] if self.is_size else [step, -step]
        return [self.start + n for n in steps if self.low <= self.start + n <= self.high]


def choose_lines(
    space: InputSpace, sample: Sample, rng: np.random.Generator, *, includes_sizes: bool
) -> list[Line]:
    """Return lines through `sample`: first one for each parameter, then further ones for arrays."""
    arrays = space.list_arrays(sample)
    groups = [
        list(_list_parameter_lines(space, sample, index, arrays[index], rng))
        for index in space.list_variable_indices(sample)
    ]
    if includes_sizes:
        groups += [
            [
                Line(
                    partial(_resize_sample, space, sample, name),
                    size,
                    0,
                    _MAX_SIZE,
                    is_integer=True,
                    is_size=True,
                )
            ]
            for name, size in (sample.sizes or {}).items()
        ]
    ranked = [(rank + rng.random(), line) for group in groups for rank, line in enumerate(group)]
    return [line for _, line in sorted(ranked, key=lambda pair: pair[0])[:_MAX_LINES_PER_SAMPLE]]


def _resize_sample(space: InputSpace, sample: Sample, name: str, size: float) -> Sample | None:
    return space.resize_sample(sample, name, int(size))


def _list_parameter_lines(
    space: InputSpace, sample: Sample, index: int, array: Array, rng: np.random.Generator
) -> Iterator[Line]:
    """Yield lines that change one element of `array`, and that shift or scale all of it."""
    parameter = space.parameters[index]
    is_fixed = parameter.kind == "expression" or parameter.modifiers & ORTHOGONAL_STRUCTURES
    if is_fixed or not array.size or not np.isfinite(array).all():
        return
    low, high = space.get_bounds(sample, index)
    if parameter.kind == "text":
        low, high = 0, _MAX_ASCII_CODE
    is_integer = parameter.kind not in ("real", "complex")

    def create_line(origin: Array, direction: Array, *positions: float) -> Line:
        def create_sample(position: float) -> Sample | None:
            return space.replace_arrays(sample, {index: np.asarray(origin + position * direction)})

        start, min_position, max_position = positions
        return Line(create_sample, start, min_position, max_position, is_integer)

    def create_element_line(element_index: int) -> Line:
        direction = np.zeros(array.shape)
        direction.flat[element_index] = 1
        start = float(array.real.flat[element_index])
        return create_line(array - start * direction, direction, start, low, high)

    other_index = int(rng.choice([array.size - 1, int(rng.integers(array.size))]))
    yield create_element_line(0)
    if other_index:
        yield create_element_line(other_index)
    if array.size > 1 and parameter.kind not in ("text", "bool"):
        shifts = low - float(array.real.max()), high - float(array.real.min())
        yield create_line(array, np.ones(array.shape), 0, *shifts)
        if not is_integer and (magnitude := float(np.abs(array).max())):
            max_factor = max(-low, high) / magnitude
            yield create_line(np.zeros(array.shape), array, 1, -max_factor, max_factor)
