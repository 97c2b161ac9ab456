"""Cases at the numbers that only the port has, and at large values of integer scalars."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from octave_port.generation.distributions import (
    generate_default_values,
    generate_positive_integers,
    generate_zeros,
)
from octave_port.generation.kinds.classes import create_argument
from octave_port.generation.targeted.drawing import SampleDrawer
from octave_port.generation.threshold_sweep import COARSE_OFFSET, SweepPass, sweep_thresholds
from octave_port.spec.model import Sample, Sizes

# Random cases have these already.
_COMMON_NUMBERS = frozenset({0, 0.25, 0.5, 1, 2, 3, 4, 5})
# Beyond these, a number is a guard against underflow or overflow, where ports may differ.
MIN_PORT_NUMBER, MAX_PORT_NUMBER = 1e-16, 2.0**53
# Bounds the cases that a table of coefficients can add.
MAX_PORT_NUMBERS, _MAX_SWEEP_SAMPLES = 24, 120
# Random cases have every smaller length.
_MIN_LENGTH = 7
# Random cases cover every order of magnitude of a narrower range.
_MIN_WIDE_RANGE = 1000
_INTEGER_LADDER_COUNT = 8


def select_port_numbers(numbers: Iterable[float], tried: Iterable[float]) -> tuple[float, ...]:
    """Return the distinct magnitudes of `numbers` that are worth trying and are not in `tried`."""
    excluded = _COMMON_NUMBERS.union(tried)
    magnitudes = dict.fromkeys(
        abs(n) for n in numbers if MIN_PORT_NUMBER <= abs(n) <= MAX_PORT_NUMBER
    )
    return tuple(islice((n for n in magnitudes if n not in excluded), MAX_PORT_NUMBERS))


def generate_number_samples(
    drawer: SampleDrawer, size_pool: Sequence[Sizes], numbers: Sequence[float]
) -> list[Sample]:
    """Return samples with one entry at, next to or well past one of `numbers`, with either sign."""

    def scale_numbers(*factors: float) -> list[float]:
        return [factor * number for factor in factors for number in numbers]

    integers = [number for number in numbers if number.is_integer()]
    passes: list[SweepPass] = [
        (generate_zeros, scale_numbers(1)),
        (generate_default_values, scale_numbers(2, -2, 0.5)),
        (generate_positive_integers, [n + offset for offset in (1, 0, -1) for n in integers]),
        (generate_zeros, scale_numbers(1 + COARSE_OFFSET, 1 - COARSE_OFFSET, -1, 0.5)),
        (generate_default_values, scale_numbers(1, 16, -0.5)),
    ]
    sweep = sweep_thresholds(drawer.spec, size_pool, drawer.seed, passes, drawer.builder)
    return list(islice(sweep, _MAX_SWEEP_SAMPLES))


def list_number_lengths(numbers: Iterable[float]) -> list[int]:
    """Return the lengths at which one of `numbers` may be a threshold or a block size."""
    lengths = sorted({int(n) for n in numbers if n.is_integer() and n >= _MIN_LENGTH})
    return [
        factor * n + offset for factor, offset in ((1, 1), (1, 0), (1, -1), (2, 1)) for n in lengths
    ]


def generate_integer_samples(drawer: SampleDrawer, size_pool: Sequence[Sizes]) -> Iterator[Sample]:
    """Yield samples in which an integer scalar rises geometrically to its declared upper bound.

    Random cases are uniform up to that bound, so these are no more work than those.
    """
    for index, parameter in enumerate(drawer.spec.all_parameters):
        if parameter.kind != "int" or parameter.dimensions or parameter.modifiers:
            continue
        sizes = size_pool[len(size_pool) // 2]
        low, high = parameter.evaluate_bounds(sizes)
        if math.isfinite(high) and high - max(low, 0) > _MIN_WIDE_RANGE:
            for value in np.geomspace(max(low, _MIN_LENGTH), high, _INTEGER_LADDER_COUNT + 1)[1:]:
                overrides = {index: create_argument(parameter, np.rint(value))}
                if sample := drawer.draw_sample(sizes, overrides=overrides):
                    yield sample
