"""The distributions of the numbers in a case. Each exposes mistakes that the others miss.

A seed must keep giving the same cases, so the order of the entries in each mixture is fixed, and
so is the order of the draws within each distribution.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from octave_port.values.model import Array, Shape

# A bounded range holds at least 2 to this power grid steps, so that its values vary.
_MIN_GRID_STEPS_EXPONENT = 2
# Keeps a grid step clear of the subnormal numbers, where arithmetic rounds.
_MIN_STEP_EXPONENT = -1000
# Past this many grid points, an index modulo their count is not computed exactly in doubles.
_MAX_GRID_POINTS = 2**50
# Most moderate values are then within -3..3, where functions such as the sigmoid do not saturate.
_MODERATE_STANDARD_DEVIATION = 1.5
# The relative distance of a value near a threshold: a power of two, so that it adds no rounding.
_THRESHOLD_RELATIVE_OFFSET = 2**-7
# Each threshold has four neighbours, so this weight makes half of the choices exact.
_THRESHOLD_WEIGHT = 4
# An array of n elements gets about this many times sqrt(n) thresholds, and a scalar always one.
_THRESHOLD_DENSITY = 1.5
# A column vector has no other column to vary, so its column is overwritten only this often.
_SINGLE_COLUMN_PROBABILITY = 0.5


@dataclass(frozen=True)
class DrawContext:
    """What a distribution needs to draw one argument. The first axis of `shape` counts cases."""

    rng: np.random.Generator
    shape: Shape
    low: float
    high: float
    # The numbers in the reference's source.
    literals: tuple[float, ...]

    @property
    def origin(self) -> float:
        """Return the number nearest to 0 in the range."""
        return min(max(0.0, self.low), self.high)

    @property
    def per_case_shape(self) -> Shape:
        """Return the shape that broadcasts one number over each case."""
        return self.shape[:1] + (1,) * (len(self.shape) - 1)

    @property
    def per_column_shape(self) -> Shape:
        """Return the shape that broadcasts one number over each column of each case."""
        return (self.shape[0], 1, *self.shape[2:]) if len(self.shape) > 2 else self.shape

    def fold_into_range(self, offsets: Array) -> Array:
        """Return `origin + offsets`, reflected at the bound nearest 0 and wrapped at the other."""
        origin, low, high = self.origin, self.low, self.high
        if low == -math.inf and high == math.inf:
            return offsets
        values = origin + offsets
        values = np.where((values < low) | (values > high), origin - offsets, values)
        is_outside = (values < low) | (values > high)
        if is_outside.any():
            wrapped = low + np.abs(offsets) % (high - low) if high > low else low
            values = np.where(is_outside, wrapped, values)
        return values.clip(low, high)

    def map_to_grid(self, step_counts: Array, step: float) -> Array:
        """Return the numbers `step_counts` steps from the origin, wrapped into the range.

        `step` is a power of two, so that arithmetic on the result does not round. A narrow range
        gets a smaller step.
        """
        width = self.high - self.low
        if width == math.inf:
            return self.fold_into_range(step_counts * step)
        if width == 0:
            return np.full(self.shape, self.low)
        exponent = math.floor(math.log2(width) - _MIN_GRID_STEPS_EXPONENT)
        step = min(step, 2.0 ** max(exponent, _MIN_STEP_EXPONENT))
        first, last = np.ceil(self.low / step), np.floor(self.high / step)
        start = min(max(0.0, first), last)
        indices: Array = first + (start + step_counts - first) % (last - first + 1)
        return (
            (indices * step).clip(self.low, self.high)
            if last - first < _MAX_GRID_POINTS
            else start * step + 0 * step_counts
        )


Distribution: TypeAlias = Callable[[DrawContext], Array]


def generate_default_values(context: DrawContext) -> Array:
    """Return uniform values in a bounded range, and moderate values in an unbounded one."""
    if context.high - context.low < math.inf:
        return context.rng.uniform(context.low, context.high, context.shape)
    return generate_moderate_values(context)


def generate_moderate_values(context: DrawContext) -> Array:
    """Return normally distributed values around the origin."""
    offsets = context.rng.normal(0, _MODERATE_STANDARD_DEVIATION, context.shape)
    return context.fold_into_range(offsets)


def generate_unit_interval_values(context: DrawContext) -> Array:
    """Return values at most 1 above the origin, such as probabilities."""
    return context.fold_into_range(context.rng.uniform(0, 1, context.shape))


def generate_large_values(context: DrawContext) -> Array:
    """Return values with one scale for each case, from 10^0.5 to 10^6."""
    return _generate_scaled_values(context, context.rng.uniform(0.5, 6, context.per_case_shape))


def generate_small_values(context: DrawContext) -> Array:
    """Return values with one scale for each case, from 10^-10 to 10^-0.5."""
    return _generate_scaled_values(context, context.rng.uniform(-10, -0.5, context.per_case_shape))


def generate_mixed_scale_values(context: DrawContext) -> Array:
    """Return values with one scale for each column, from 10^-2 to 10^3."""
    return _generate_scaled_values(context, context.rng.uniform(-2, 3, context.per_column_shape))


def _generate_scaled_values(context: DrawContext, exponents: Array) -> Array:
    return context.fold_into_range(context.rng.normal(size=context.shape) * 10.0**exponents)


def generate_zeros(context: DrawContext) -> Array:
    """Return zeros, or the grid point nearest to 0 in the range."""
    return context.map_to_grid(np.zeros(context.shape), 1)


def generate_twos(context: DrawContext) -> Array:
    """Return twos, or the bound nearest to 2."""
    return np.full(context.shape, 2.0).clip(context.low, context.high)


def generate_small_integers(context: DrawContext) -> Array:
    """Return integers from -5 to 5."""
    return context.map_to_grid(context.rng.integers(-5, 6, context.shape), 1)


def generate_positive_integers(context: DrawContext) -> Array:
    """Return integers from 1 to 9."""
    return context.map_to_grid(context.rng.integers(1, 10, context.shape), 1)


def generate_halves(context: DrawContext) -> Array:
    """Return multiples of 1/2, which include ties for rounding to an integer."""
    return context.map_to_grid(context.rng.integers(-7, 8, context.shape), 0.5)


def generate_eighths(context: DrawContext) -> Array:
    """Return multiples of 1/8, which include ties for rounding to one or two decimals."""
    return context.map_to_grid(context.rng.integers(-16, 17, context.shape), 0.125)


def generate_tied_values(context: DrawContext) -> Array:
    """Return integers from 0 to 2, so that a sort or a maximum meets equal values."""
    return context.map_to_grid(context.rng.integers(0, 3, context.shape), 1)


def generate_zeros_and_negatives(context: DrawContext) -> Array:
    """Return integers from -2 to 1, most of which are 0 or negative."""
    return context.map_to_grid(context.rng.choice([0, 0, 0, -1, -1, -2, 1], context.shape), 1)


def generate_threshold_values(context: DrawContext) -> Array:
    """Return halves mixed with values at and near 0, the bounds, and the reference's literals."""
    rng, shape, low, high = context.rng, context.shape, context.low, context.high
    thresholds = np.array([0, *context.literals, *(-n for n in context.literals), low, high])
    neighbours = [
        thresholds + 1,
        thresholds - 1,
        thresholds * (1 + _THRESHOLD_RELATIVE_OFFSET),
        thresholds * (1 - _THRESHOLD_RELATIVE_OFFSET),
    ]
    choices = np.concatenate([np.tile(thresholds, _THRESHOLD_WEIGHT), *neighbours])
    choices = choices[np.isfinite(choices) & (low <= choices) & (choices <= high)]
    is_chosen = rng.random(shape) < _THRESHOLD_DENSITY / math.sqrt(1 + math.prod(shape[1:]))
    return np.where(is_chosen, rng.choice(choices, shape), generate_halves(context))


def _add_structure(
    base: Distribution, modify: Callable[[Array, DrawContext], None]
) -> Distribution:
    """Return a distribution that draws from `base`, then lets `modify` change nonempty matrices."""

    def generate_structured_values(context: DrawContext) -> Array:
        values = base(context).astype(float)
        if values.ndim > 2 and values.size:
            modify(values, context)
        return values

    return generate_structured_values


def _make_column_constant(values: Array, context: DrawContext) -> None:
    column = context.rng.integers(values.shape[2])
    if values.shape[2] > 1 or context.rng.random() < _SINGLE_COLUMN_PROBABILITY:
        values[:, :, column] = values[:, :1, column]


def _make_column_zero(values: Array, context: DrawContext) -> None:
    if values.shape[2] > 1 or context.rng.random() < _SINGLE_COLUMN_PROBABILITY:
        values[:, :, context.rng.integers(values.shape[2])] = context.origin


def _repeat_column(values: Array, context: DrawContext) -> None:
    values[:, :, -1] = values[:, :, 0]


def _make_columns_nearly_equal(values: Array, context: DrawContext) -> None:
    """Shrink the difference between the last and first columns by a factor of 10^2 to 10^9."""
    scale = 10.0 ** context.rng.uniform(-9, -2)
    values[:, :, -1] = values[:, :, 0] + scale * (values[:, :, -1] - values[:, :, 0])


def _repeat_row(values: Array, context: DrawContext) -> None:
    values[:, -1] = values[:, 0]


def _add_outlier(values: Array, context: DrawContext) -> None:
    """Multiply the last element by 10^0.5 to 10^2."""
    outliers = values[:, -1, -1] * 10.0 ** context.rng.uniform(0.5, 2)
    values[:, -1, -1] = outliers.clip(context.low, context.high)


# Mixtures, in which repetition is weight. The exact ones give mostly short binary fractions.
EXACT_DISTRIBUTIONS: tuple[Distribution, ...] = (
    *[generate_small_integers, generate_halves, generate_tied_values, generate_threshold_values]
    * 3,
    *[generate_eighths] * 2,
    generate_positive_integers,
    *[generate_zeros_and_negatives] * 2,
    _add_structure(generate_small_integers, _make_column_constant),
    _add_structure(generate_small_integers, _make_column_zero),
    _add_structure(generate_small_integers, _repeat_column),
    _add_structure(generate_halves, _repeat_row),
)
ALL_DISTRIBUTIONS: tuple[Distribution, ...] = (
    *[generate_default_values] * 6,
    *[
        generate_moderate_values,
        generate_unit_interval_values,
        generate_large_values,
        generate_small_values,
    ]
    * 2,
    generate_large_values,
    generate_mixed_scale_values,
    _add_structure(generate_default_values, _make_column_constant),
    _add_structure(generate_default_values, _repeat_column),
    _add_structure(generate_default_values, _make_columns_nearly_equal),
    _add_structure(generate_default_values, _add_outlier),
    *EXACT_DISTRIBUTIONS,
)
