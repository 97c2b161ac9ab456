"""Sparse matrices as leaves. A large one is compared by its stored entries, never made dense."""

import math

import numpy as np

from octave_port.values.model import Array, SparseMatrix

# A batch holds thousands of outcomes, so each dense copy is kept below 100 kB.
MAX_DENSE_LEAF_ELEMENTS = 10_000


def is_compressed(value: object) -> bool:
    """Return whether `value` is a sparse matrix whose leaf comes from `compress_entries`."""
    return isinstance(value, SparseMatrix) and math.prod(value.shape) > MAX_DENSE_LEAF_ELEMENTS


def make_dense(matrix: SparseMatrix) -> Array:
    """Return `matrix` as an array of real or complex doubles."""
    dense = np.zeros(matrix.shape, np.result_type(matrix.data, float))
    dense[matrix.rows, matrix.columns] = matrix.data
    return dense


def compress_entries(pattern: SparseMatrix, matrix: SparseMatrix) -> Array:
    """Return a column of the entries of `matrix` where `pattern` stores one, and its largest other.

    The largest difference between two such columns is that between `pattern` and `matrix`.
    """
    indices, is_shared = _match_entries(pattern, matrix)
    column = np.zeros((pattern.data.size + 1, 1), np.result_type(matrix.data, float))
    column[indices[is_shared], 0] = matrix.data[is_shared]
    if not is_shared.all():
        column[-1] = matrix.data[_find_largest_unshared(matrix, is_shared)]
    return column


def locate_compressed_entry(
    pattern: SparseMatrix, matrix: SparseMatrix, index: int
) -> tuple[int, int]:
    """Return the row and column of entry `index` of `compress_entries(pattern, matrix)`."""
    source = pattern
    if index == pattern.data.size:
        source, index = matrix, _find_largest_unshared(matrix, _match_entries(pattern, matrix)[1])
    return int(source.rows[index]), int(source.columns[index])


def _match_entries(pattern: SparseMatrix, matrix: SparseMatrix) -> tuple[Array, Array]:
    """Return, for each entry of `matrix`, its index in `pattern` and whether it is stored there."""
    pattern_offsets, offsets = (m.columns * m.shape[0] + m.rows for m in (pattern, matrix))
    indices = np.searchsorted(pattern_offsets, offsets)
    return indices, np.append(pattern_offsets, -1)[indices] == offsets


def _find_largest_unshared(matrix: SparseMatrix, is_shared: Array) -> int:
    """Return the index of the largest entry outside `is_shared`. NaN counts as the largest."""
    return int(np.where(is_shared, -1, np.abs(matrix.data)).argmax())
