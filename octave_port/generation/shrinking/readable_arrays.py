"""Propose readable arrays for the structures that simplifying single entries would break."""

import math
from collections.abc import Iterator
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from octave_port.generation.kinds.classes import combine_parts
from octave_port.generation.shrinking.arrays import simplify_parts
from octave_port.generation.structures.groups import (
    ORTHOGONAL_STRUCTURES,
    SPECTRAL_STRUCTURES,
    STRUCTURES,
)
from octave_port.spec.model import Parameter, Sizes
from octave_port.values.model import Array

# The largest magnitudes to which an array is scaled before it is rounded to integers.
_INTEGER_SCALES = (2, 4, 9, 99)
# The cosine and sine of a quarter turn, a half turn, the 3-4-5 triangle, and small angles.
_PLANE_ROTATIONS = (
    *((0, 1), (0, -1), (-1, 0), (0.6, 0.8), (-0.6, 0.8)),
    *((math.sqrt(1 - sine**2), sine) for sine in (1e-8, 1e-7, 1e-5, 1e-3)),
)
# Rotations are tried in the planes of this many leading axes.
_MAX_ROTATED_AXES = 3
# Rotations about no coordinate axis: a cyclic permutation, half turns, and one with no zero.
_SPATIAL_ROTATIONS = (
    ((0, 0, 1), (1, 0, 0), (0, 1, 0)),
    ((0, 1, 0), (1, 0, 0), (0, 0, -1)),
    ((-0.28, 0.96, 0), (0.96, 0.28, 0), (0, 0, -1)),
    ((-0.36, 0.48, 0.8), (0.48, -0.64, 0.6), (0.8, 0.6, 0)),
    ((0.168, -0.576, 0.8), (0.96, 0.28, 0), (-0.224, 0.768, 0.6)),
)


def propose_readable_arrays(parameter: Parameter, values: Array, sizes: Sizes) -> Iterator[Array]:
    """Yield arrays of short numbers to replace `values`. The caller checks their structure."""
    if not values.size:
        return
    if parameter.modifiers & STRUCTURES:
        matrices = _propose_matrices(parameter, np.atleast_2d(values), sizes)
        yield from (matrix.astype(values.dtype).reshape(values.shape) for matrix in matrices)
    if parameter.kind == "complex":
        zeros, ones = np.zeros(values.shape), np.ones(values.shape)
        for parts in ((values.real, zeros), (zeros, values.imag), (ones, zeros), (zeros, ones)):
            yield combine_parts(*parts)


def _propose_matrices(parameter: Parameter, values: Array, sizes: Sizes) -> Iterator[Array]:
    if parameter.modifiers & ORTHOGONAL_STRUCTURES:
        matrices = _propose_orthogonal_matrices(len(values))
        yield from (matrix[:, : values.shape[1]] for matrix in matrices)
        return
    if parameter.modifiers & (SPECTRAL_STRUCTURES | {"symmetric"}):
        identity = np.eye(len(values))
        diagonal = np.diag(np.arange(1.0, len(values) + 1))
        yield from (identity, identity[::-1], identity + 1, diagonal, diagonal + 1)
    if parameter.modifiers & {"distinct", "sorted"}:  # consecutive integers in the same order
        ranks = np.unique(values, return_inverse=True)[1].reshape(values.shape)
        low, high = parameter.evaluate_bounds(sizes)
        for start in (0, 1, -1 - ranks.max(), -(ranks.max() // 2)):
            yield ranks + max(min(start, high - ranks.max()), low)
    yield np.ones(values.shape)
    if 0 < (magnitude := np.abs(values).max()) < math.inf:
        yield from (simplify_parts(np.rint, values / magnitude * n) for n in _INTEGER_SCALES)


def _propose_orthogonal_matrices(size: int) -> Iterator[Array]:
    """Yield the identity, and then the identity with a small reflection or rotation in it."""

    def embed_block(block: ArrayLike, axes: tuple[int, ...]) -> Array:
        matrix = np.eye(size)
        matrix[np.ix_(axes, axes)] = np.asarray(block, float)
        return matrix

    yield np.eye(size)
    yield embed_block(-1, (0,))
    for plane in combinations(range(min(size, _MAX_ROTATED_AXES)), 2):
        yield embed_block([[0, 1], [1, 0]], plane)
        yield embed_block([[0.6, 0.8], [0.8, -0.6]], plane)
        for cosine, sine in _PLANE_ROTATIONS:
            yield embed_block([[cosine, -sine], [sine, cosine]], plane)
    if size >= 3:
        yield from (embed_block(rotation, (0, 1, 2)) for rotation in _SPATIAL_ROTATIONS)
