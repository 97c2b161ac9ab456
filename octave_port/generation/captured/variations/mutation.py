"""Draw one variation of a case: other numbers, and sometimes another option or size."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from octave_port.generation.captured.variations.arrays import Domain, vary_array
from octave_port.generation.captured.variations.positions import (
    Position,
    get_numbers,
    list_positioned_leaves,
    map_positioned_leaves,
    replace_numbers,
)
from octave_port.generation.captured.variations.properties import Property
from octave_port.generation.captured.variations.resizing import MIN_RESIZED_LENGTH, resize_axis
from octave_port.generation.kinds.leaves import Leaf
from octave_port.values.arguments import Case
from octave_port.values.model import CharArray, SparseMatrix
from octave_port.values.traversal import count_elements

# A variation is resized at least this often, and always once its case has this many numbers.
_MIN_RESIZED_SHARE, _LARGE_ELEMENTS = 0.3, 10_000
# The chance that a leaf changes. The low one keeps most relations between the arguments.
_CHANGE_PROBABILITIES = (0.35, 0.7, 1.0)
# The chance that a leaf which changes gets one of the options of its domain.
_OPTION_PROBABILITY = 0.4


def mutate_case(
    case: Case, domains: Mapping[Position, Domain], thresholds: Sequence[float], rng: Generator
) -> Case:
    """Return a variation of `case` within `domains`. It may equal `case`."""
    if rng.random() < max(_MIN_RESIZED_SHARE, count_elements(case) / _LARGE_ELEMENTS):
        case = resize_axis(case, domains, rng)
    sizes = _list_size_numbers(case, domains)
    probability = rng.choice(_CHANGE_PROBABILITIES)

    def vary_leaf(position: Position, leaf: Leaf) -> Leaf:
        if rng.random() > probability or not (domain := domains.get(position)):
            return leaf
        if domain.texts and isinstance(leaf, CharArray) and rng.random() < _OPTION_PROBABILITY:
            return CharArray.from_text(domain.texts[rng.integers(len(domain.texts))])
        if (numbers := get_numbers(leaf)) is None:
            return leaf
        if isinstance(leaf, SparseMatrix):
            return leaf if domain.is_integer else _scale_sparse_matrix(leaf, rng)
        if not numbers.ndim and np.asarray(leaf).dtype == bool:
            return replace_numbers(leaf, np.array(rng.integers(2)))
        if not numbers.ndim and domain.is_integer and numbers.item() in sizes:
            return leaf
        if domain.options and not numbers.ndim and rng.random() < _OPTION_PROBABILITY:
            return replace_numbers(leaf, np.array(rng.choice(domain.options)))
        return replace_numbers(leaf, vary_array(numbers, domain, thresholds, rng))

    with np.errstate(all="ignore"):
        return map_positioned_leaves(case, vary_leaf)


def _list_size_numbers(case: Case, domains: Mapping[Position, Domain]) -> set[float]:
    """Return the numbers that describe an array of `case`: its lengths, and its largest label."""
    sizes: set[float] = set()
    for position, leaf in list_positioned_leaves(case):
        for length in getattr(leaf, "shape", ()):
            sizes |= {length - 1, length, length + 1} if length >= MIN_RESIZED_LENGTH else {length}
        domain = domains.get(position)
        if domain and Property.CONSECUTIVE in domain.properties and isinstance(leaf, np.ndarray):
            sizes.add(float(leaf.real.max(initial=0)))
    return sizes - {0, 1}


def _scale_sparse_matrix(matrix: SparseMatrix, rng: Generator) -> SparseMatrix:
    """Return `matrix` with scaled rows and columns, which keeps its symmetry and definiteness."""
    indices, inverse = np.unique([matrix.rows, matrix.columns], return_inverse=True)
    scales = np.exp(0.2 * rng.standard_normal(indices.size))[inverse.reshape(2, -1)]
    return replace(matrix, data=matrix.data * (scales[0] * scales[1]))
