"""Square matrices with the exact structures that code tests for, which no slope leads to."""

from collections.abc import Iterator, Sequence

import numpy as np

from octave_port.generation.guidance.search.variants import InputSpace
from octave_port.spec.model import Sample
from octave_port.values.model import Array

# The smallest order at which the structures are all different.
_PREFERRED_ORDER = 3
# Bounds the proposals for a function with many matrix arguments.
_MAX_MATRIX_PARAMETERS = 3


def propose_special_matrices(
    space: InputSpace, samples: Sequence[Sample], rng: np.random.Generator
) -> Iterator[Sample | None]:
    """Yield variants of `samples` with each structure, in each parameter that is square in one."""
    indices = [
        index
        for index, parameter in enumerate(space.parameters)
        if parameter.kind in ("real", "int", "bool", "complex") and len(parameter.dimensions) == 2
        if 1 not in parameter.dimensions
    ]
    for index in indices[:_MAX_MATRIX_PARAMETERS]:
        shapes = [space.parameters[index].evaluate_shape(s.sizes or {}) for s in samples]
        candidates = [
            (row_count, sample)
            for sample, (row_count, column_count) in zip(samples, shapes, strict=True)
            if row_count == column_count > 1 and index in space.list_variable_indices(sample)
        ]
        if candidates:
            order, sample = min(candidates, key=lambda item: (item[0] < _PREFERRED_ORDER, item[0]))
            for matrix in _list_special_matrices(order, rng):
                yield space.replace_arrays(sample, {index: matrix})


def _list_special_matrices(order: int, rng: np.random.Generator) -> list[Array]:
    """Return matrices of short numbers, so that each has its structure without rounding error."""
    identity, dense = np.eye(order), rng.integers(1, 5, (order, order)).astype(float)
    cycle, upper = np.roll(identity, 1, axis=0), np.triu(dense, 1)
    adjacency = np.sign(cycle + cycle.T)
    return [
        np.zeros_like(dense),
        np.ones_like(dense),
        identity,
        -identity,
        cycle,
        identity[::-1],
        identity[[1, 0, *range(2, order)]],  # a reflection
        identity * dense,
        np.triu(dense),
        np.tril(dense),
        np.tril(np.triu(dense, -1), 1),  # tridiagonal
        upper,  # nilpotent
        upper - upper.T,
        upper + upper.T,
        adjacency,
        dense + dense.T + 8 * order * identity,  # diagonally dominant and positive definite
        np.outer(dense[0], dense[1]),  # rank 1
        (identity + 3 * cycle) / 4,  # doubly stochastic
    ]
