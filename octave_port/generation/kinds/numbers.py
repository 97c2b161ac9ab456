"""Draw the numbers of each kind from a distribution, before any structure applies."""

import math
from dataclasses import replace

import numpy as np

from octave_port.generation.distributions import (
    Distribution,
    DrawContext,
    generate_default_values,
    generate_small_values,
    generate_threshold_values,
    generate_tied_values,
)
from octave_port.generation.kinds.classes import combine_parts
from octave_port.spec.model import INTEGER_CLASS_BOUNDS, Parameter
from octave_port.values.model import Array

# An integer range up to this wide is sampled uniformly. A wider one would seldom give small values.
_MAX_UNIFORM_INTEGER_WIDTH = 1000
# Distributions that aim at particular values, and so apply to a narrow integer range too.
_TARGETED_DISTRIBUTIONS = (generate_tied_values, generate_threshold_values, generate_small_values)
# The probabilities of true that give sparse, balanced and dense logical arrays.
_LOGICAL_DENSITIES = (0.2, 0.5, 0.8)
# How often an integer class is drawn from its entire range, as the pixels of an image are.
_FULL_RANGE_PROBABILITY = 0.3
# The fractions of the entries of an integer class that are at or next to a bound. Most cases have
# none, so that saturation does not hide every other mistake.
_BOUND_DENSITIES = (0, 0, 0, 0.3, 0.8)
_BOUND_OFFSETS = (0, 0, 0, 1, 2)
# The fractions of complex entries that are purely real or purely imaginary.
_AXIS_DENSITIES = (0, 0, 0.3, 0.8)


def generate_numbers(
    parameter: Parameter, context: DrawContext, distribution: Distribution
) -> Array:
    """Return numbers of `context.shape` and of the kind of `parameter`."""
    if parameter.kind == "real":
        return distribution(context).astype(float, copy=False)
    if parameter.kind == "bool":
        return _generate_logicals(context, distribution)
    if parameter.kind == "complex":
        return _generate_complex_numbers(context, distribution)
    if parameter.class_name == "double":
        return _generate_integers(context, distribution)
    return _generate_class_integers(context, distribution, parameter.class_name)


def _generate_integers(context: DrawContext, distribution: Distribution) -> Array:
    """Return uniform integers in a narrow range, and otherwise `distribution` rounded."""
    is_narrow = context.high - context.low <= _MAX_UNIFORM_INTEGER_WIDTH
    if is_narrow and distribution not in _TARGETED_DISTRIBUTIONS:
        return context.rng.integers(int(context.low), int(context.high) + 1, context.shape)
    return np.rint(distribution(context)).clip(context.low, context.high)


def _generate_class_integers(
    context: DrawContext, distribution: Distribution, class_name: str
) -> Array:
    """Return small integers or uniform ones, some of them at the bounds where a class saturates."""
    rng, shape, low, high = context.rng, context.shape, context.low, context.high
    if rng.random() < _FULL_RANGE_PROBABILITY:
        values = np.floor(rng.uniform(low, high + 1, shape))
    else:
        # Without the limits of the class, a large value saturates and a negative one does not wrap.
        class_low, class_high = INTEGER_CLASS_BOUNDS[class_name]
        unlimited_context = replace(
            context,
            low=-math.inf if low <= class_low < 0 else low,
            high=math.inf if high >= class_high else high,
        )
        values = _generate_integers(unlimited_context, distribution)
    is_chosen = rng.random(shape) < rng.choice(_BOUND_DENSITIES, context.per_case_shape)
    offsets = np.array(_BOUND_OFFSETS)
    values = values.astype(float)
    values[is_chosen] = rng.choice([*(low + offsets), *(high - offsets)], int(is_chosen.sum()))
    return values.clip(low, high)


def _generate_logicals(context: DrawContext, distribution: Distribution) -> Array:
    """Return balanced logicals for the default distribution, and otherwise vary their density."""
    if distribution is generate_default_values:
        return context.rng.random(context.shape) < 0.5
    densities = context.rng.choice(_LOGICAL_DENSITIES, context.per_case_shape)
    return context.rng.random(context.shape) < densities


def _generate_complex_numbers(context: DrawContext, distribution: Distribution) -> Array:
    """Return numbers with both parts from `distribution`, some with one part set to the origin."""
    values = combine_parts(distribution(context), distribution(context))
    half_density = context.rng.choice(_AXIS_DENSITIES, context.per_case_shape) / 2
    quantiles = context.rng.random(context.shape)
    values.imag[quantiles < half_density] = context.origin
    values.real[quantiles > 1 - half_density] = context.origin
    return values
