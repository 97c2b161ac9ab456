"""Turn unstructured numbers into an array with the declared structure, range and class."""

import math
from dataclasses import replace

import numpy as np

from octave_port.generation.distributions import (
    DrawContext,
    generate_default_values,
    generate_small_integers,
)
from octave_port.generation.kinds.classes import clamp_values, convert_to_doubles
from octave_port.generation.kinds.numbers import generate_numbers
from octave_port.generation.structures.groups import ORTHOGONAL_STRUCTURES, SYMMETRIC_STRUCTURES
from octave_port.generation.structures.orthogonal import generate_orthogonal_matrix
from octave_port.generation.structures.validation import (
    has_structure,
    mirror_upper_triangle,
    restore_structure,
    select_free_entries,
)
from octave_port.spec.model import Parameter
from octave_port.values.model import Array

# The numbers of each attempt after the first. Small integers keep an exact case exact.
_RETRY_DISTRIBUTIONS = (*[generate_small_integers] * 2, *[generate_default_values] * 5)
# The fractions of the entries of a sparse matrix that are stored.
_SPARSE_DENSITIES = (0, 0.1, 0.2, 0.3, 0.3, 0.5, 0.5, 0.7, 1)
# How often the first pivot of a nonsingular matrix is 0, so that elimination has to swap rows.
_ZERO_PIVOT_PROBABILITY = 0.25
# The smallest eigenvalue that a shift gives, relative to the largest entry. Few are small.
_EIGENVALUE_MARGINS = (1, 0.5, 0.25, 0.125, 0.125, 2**-5, 2**-10)
# The factors on the off-diagonal entries that are tried until the diagonal fits in the range.
_OFF_DIAGONAL_FACTORS = (1, 2**-1, 2**-2, 2**-4, 2**-6, 0)


def construct_array(parameter: Parameter, values: Array, context: DrawContext) -> Array | None:
    """Return one argument's array, from `values` or else from new numbers. None if all fail."""
    context = replace(context, shape=(1, *values.shape))
    for distribution in (None, *_RETRY_DISTRIBUTIONS):
        if distribution:
            values = generate_numbers(parameter, context, distribution)[0]
        matrix = _impose_structure(parameter, np.atleast_2d(convert_to_doubles(values)), context)
        if has_structure(parameter, matrix):
            return matrix.reshape(np.shape(values))
    return None


def _impose_structure(parameter: Parameter, values: Array, context: DrawContext) -> Array:
    """Return `values` within range and class, and with the structure unless they conflict."""
    modifiers, rng, low, high = parameter.modifiers, context.rng, context.low, context.high
    values = clamp_values(parameter, values, low, high)
    if not values.size:
        return values
    if modifiers & ORTHOGONAL_STRUCTURES:
        matrix = generate_orthogonal_matrix(parameter, values.shape, rng)
        values = matrix.astype(values.dtype)
    else:
        if "sparse" in modifiers and "nonzero" not in modifiers:
            _drop_entries(parameter, values, context)
        if modifiers & SYMMETRIC_STRUCTURES:
            if parameter.kind == "complex":  # the conjugates have to be within the range too
                values.imag = values.imag.clip(-min(-low, high), min(-low, high))
            values = mirror_upper_triangle(values)
        may_need_pivoting = "nonsingular" in modifiers and len(values) > 1 and low <= 0 <= high
        if may_need_pivoting and rng.random() < _ZERO_PIVOT_PROBABILITY:
            values[0, 0] = 0
        if modifiers & {"distinct", "nonzero"}:
            _replace_excluded_entries(parameter, values, context)
        if "spd" in modifiers:
            values = _make_positive_definite(parameter, values, context)
    values = clamp_values(parameter, restore_structure(parameter, values), low, high)
    if "ones" in modifiers:
        values[:, :1] = 1
    return values


def _drop_entries(parameter: Parameter, values: Array, context: DrawContext) -> None:
    """Set random entries to 0. A nonsingular matrix keeps a nonzero in each row and column."""
    values[context.rng.random(values.shape) >= context.rng.choice(_SPARSE_DENSITIES)] = 0
    if "nonsingular" in parameter.modifiers:
        rows = np.arange(len(values))
        is_symmetric = parameter.modifiers & SYMMETRIC_STRUCTURES
        columns = rows if is_symmetric else context.rng.permutation(rows)
        grid = _list_grid_points(parameter, context, len(values))
        if grid.any():
            values[rows, columns] = context.rng.choice(grid[grid != 0], len(values))


def _replace_excluded_entries(parameter: Parameter, values: Array, context: DrawContext) -> None:
    """Replace the zeros that `nonzero` excludes, and the repeats that `distinct` excludes."""
    modifiers = parameter.modifiers
    is_free = select_free_entries(parameter, values) | ("nonzero" in modifiers and values == 0)
    entries = values[is_free]
    is_excluded = np.full(entries.size, "distinct" in modifiers)
    if "distinct" in modifiers:
        order = context.rng.permutation(entries.size)  # or the first entries would never change
        is_excluded[order[np.unique(entries[order], return_index=True)[1]]] = False
    grid = _list_grid_points(parameter, context, entries.size if "distinct" in modifiers else 1)
    if modifiers & {"nonzero", "sparse"}:
        is_excluded |= entries == 0
        grid = grid[grid != 0]
    if "distinct" in modifiers:
        grid = grid[~np.isin(grid, entries.real)]
    count, allows_repeats = int(is_excluded.sum()), "distinct" not in modifiers
    if grid.size >= (1 if allows_repeats else count):
        entries[is_excluded] = context.rng.choice(grid, count, replace=allows_repeats)
        values[is_free] = entries


def _list_grid_points(parameter: Parameter, context: DrawContext, count: int) -> Array:
    """Return more than `count` short numbers around the origin, or all that are in the range."""
    radius, width = count + 2, context.high - context.low
    step = 1.0
    if parameter.kind in ("real", "complex") and 0 < width < 2 * radius:
        step = 2.0 ** math.floor(math.log2(width / (2 * radius)))
    points = (np.rint(context.origin / step) + np.arange(-radius, radius + 1)) * step
    return np.asarray(points[(context.low <= points) & (points <= context.high)])


def _make_positive_definite(parameter: Parameter, values: Array, context: DrawContext) -> Array:
    """Return `values` with a larger diagonal, and smaller other entries if the range needs it."""
    low, high = context.low, context.high
    if not np.isfinite(values).all():
        return values
    # A power of two and its multiples, so that exact entries stay exact.
    scale = 2.0 ** math.floor(math.log2(np.abs(values).max() or min(abs(high), 1) or 1))
    margin = scale * context.rng.choice(_EIGENVALUE_MARGINS)
    if parameter.kind == "int":
        margin = max(margin, 1)
    origin = np.where(values == 0, 0, context.origin)
    for factor in _OFF_DIAGONAL_FACTORS:
        matrix = clamp_values(parameter, origin + factor * (values - origin), low, high)
        diagonal = np.abs(values.diagonal()).clip(low, high)
        np.fill_diagonal(matrix, diagonal)
        matrix = mirror_upper_triangle(matrix)
        shift = margin * max(math.ceil(1 - np.linalg.eigvalsh(matrix)[0] / margin), 0)
        np.fill_diagonal(matrix, np.minimum(diagonal + shift, high))
        if diagonal.max() + shift <= high:
            break
    return matrix
