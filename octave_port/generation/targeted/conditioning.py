"""Generate matrices with chosen condition numbers, where rank cutoffs and normal equations fail."""

import math
from collections.abc import Iterator, Sequence
from itertools import cycle

import numpy as np

from octave_port.generation.kinds.classes import clamp_values, create_argument
from octave_port.generation.structures.groups import ORTHOGONAL_STRUCTURES, SYMMETRIC_STRUCTURES
from octave_port.generation.structures.validation import (
    get_epsilon,
    has_structure,
    restore_structure,
)
from octave_port.generation.targeted.drawing import SampleDrawer
from octave_port.spec.model import Parameter, Sample, Sizes
from octave_port.values.model import Array

# The powers of ten for doubles. The largest leaves about two correct digits in a solution.
CONDITION_EXPONENTS = (2, 3.5, 5, 6.5, 7.5, 9, 10.5, 11.5, 13, 14)
# The largest condition number relative to what the class or the structure allows, as an exponent.
_MAX_PRECISION_FRACTION = 0.9
# Bounds the cases of a function with many matrix arguments.
_MAX_MATRIX_PARAMETERS = 3
# The leading entries of the shuffled size pool that are searched for shapes of at least 2 x 2.
_MAX_SIZE_CANDIDATES = 200
# Sorting would destroy the spectrum, and an orthogonal matrix has only one.
_EXCLUDED_STRUCTURES = ORTHOGONAL_STRUCTURES | {"sorted"}


def generate_conditioned_samples(
    drawer: SampleDrawer, size_pool: Sequence[Sizes]
) -> Iterator[Sample]:
    """Yield, for each matrix parameter, a sample for each of CONDITION_EXPONENTS that fits it."""
    matrices = [
        (index, parameter)
        for index, parameter in enumerate(drawer.spec.all_parameters)
        if parameter.kind in ("real", "complex") and len(parameter.dimensions) == 2
        if 1 not in parameter.dimensions and not parameter.modifiers & _EXCLUDED_STRUCTURES
    ]
    for index, parameter in matrices[:_MAX_MATRIX_PARAMETERS]:
        # The largest quarter is omitted, since a condition number needs no large matrix.
        choices = drawer.rng.integers(math.ceil(0.75 * len(size_pool)), size=_MAX_SIZE_CANDIDATES)
        candidates = (size_pool[choice] for choice in choices)
        usable = (sizes for sizes in candidates if min(parameter.evaluate_shape(sizes)) > 1)
        for exponent, sizes, is_graded in zip(CONDITION_EXPONENTS, usable, cycle((True, False))):
            condition = 10 ** (exponent * _compute_exponent_scale(parameter))
            matrix = _generate_matrix(parameter, sizes, condition, is_graded, drawer.rng)
            if has_structure(parameter, matrix):
                overrides = {index: create_argument(parameter, matrix)}
                if sample := drawer.draw_sample(sizes, overrides=overrides):
                    yield sample


def _compute_exponent_scale(parameter: Parameter) -> float:
    """Return the factor on CONDITION_EXPONENTS. A definite or nonsingular matrix has half."""
    digit_count = -_MAX_PRECISION_FRACTION * math.log10(get_epsilon(parameter))
    scale = min(digit_count / max(CONDITION_EXPONENTS), 1)
    return scale / 2 if parameter.modifiers & {"spd", "nonsingular"} else scale


def _generate_matrix(
    parameter: Parameter, sizes: Sizes, condition: float, is_graded: bool, rng: np.random.Generator
) -> Array:
    """Return a matrix in the range of `parameter`, with the condition number `condition`.

    Its singular values form a geometric series if `is_graded`; otherwise only the last is small.
    """
    row_count, column_count = parameter.evaluate_shape(sizes)
    low, high = parameter.evaluate_bounds(sizes)
    rank = min(row_count, column_count)
    spectrum = np.geomspace(1, 1 / condition, rank)
    if not is_graded:
        spectrum[1:-1] = rng.uniform(0.2, 1, rank - 2)
    is_centred = low < 0 < high and "ones" not in parameter.modifiers
    left = _generate_basis(row_count, rank, is_centred, rng)
    is_symmetric = parameter.modifiers & SYMMETRIC_STRUCTURES
    right = left if is_symmetric else _generate_basis(column_count, rank, is_centred, rng)
    if is_centred:
        matrix = (left * spectrum) @ right.T
        matrix *= min(1, min(-low, high) / np.abs(matrix).max())
    else:
        # The leading singular vectors are constant, so the other terms vary a constant matrix.
        centre = 1.0 if "ones" in parameter.modifiers else _choose_centre(low, high)
        radius = min(centre - low, high - centre, abs(centre))
        leading_value = centre * math.sqrt(row_count * column_count)
        spectrum = np.minimum(abs(leading_value) * spectrum, max(radius, 0))
        if "ones" in parameter.modifiers:
            right[0, 1:] = 0
        matrix = centre + (left[:, 1:] * spectrum[1:]) @ right[:, 1:].T
    dtype = complex if parameter.kind == "complex" else float
    matrix = clamp_values(parameter, restore_structure(parameter, matrix).astype(dtype), low, high)
    if "ones" in parameter.modifiers:
        matrix[:, 0] = 1
    return matrix


def _choose_centre(low: float, high: float) -> float:
    """Return a number inside a range that has one sign, at most 1 from its bound nearest to 0."""
    offset = min((high - low) / 2, 1)
    return low + offset if low >= 0 else high - offset


def _generate_basis(length: int, count: int, is_centred: bool, rng: np.random.Generator) -> Array:
    """Return `count` orthonormal columns. The first is constant unless `is_centred`."""
    columns = rng.normal(size=(length, count))
    if not is_centred:
        columns[:, 0] = 1
    return np.asarray(np.linalg.qr(columns)[0])
