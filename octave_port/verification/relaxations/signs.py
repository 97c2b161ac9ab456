"""`up to sign`: one sign, or unit phase, for each column that the leaves of a group share."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np

from octave_port.values.comparands import Comparand
from octave_port.values.model import Array
from octave_port.verification.comparison import compute_base_tolerance
from octave_port.verification.relaxations.indices import is_integer_valued
from octave_port.verification.relaxations.leaves import (
    UNIT_NORM_TOLERANCE,
    Leaf,
    align_matrices,
    has_unit_columns,
    scale_pair,
    to_double,
)

# What takes one sign: each column, each row (with the conjugate phase), or a whole vector.
SignLayout: TypeAlias = Literal["column", "row", "vector"]


def select_layouts(
    leaves: Sequence[Leaf], expected: Sequence[Comparand]
) -> list[dict[int, SignLayout]]:
    """Return the ways to assign a layout to the position of each matrix in `leaves`.

    There is one, except for two factors that may be `Q R` as well as `U V`.
    """
    matrices = {
        leaf: matrix
        for leaf in leaves
        if isinstance(matrix := expected[leaf.position], np.ndarray) and matrix.ndim == 2
    }
    column_counts = {
        matrix.shape[not leaf.target.is_transposed]
        for leaf, matrix in matrices.items()
        if matrix.shape[leaf.target.is_transposed] > 1
    }
    layouts: dict[int, SignLayout] = {}
    for leaf, matrix in matrices.items():
        if leaf.target.is_transposed:
            layouts[leaf.position] = "row"
        elif len(matrix) == 1 and matrix.size not in column_counts:
            layouts[leaf.position] = "vector"
        else:
            layouts[leaf.position] = "column"
    if len(matrices) == 2 and "row" not in layouts.values():
        (first_leaf, first), (second_leaf, second) = matrices.items()
        if _is_qr_pair(first, second):
            qr_layouts: dict[int, SignLayout] = {
                first_leaf.position: "column",
                second_leaf.position: "row",
            }
            return [layouts, qr_layouts] if has_unit_columns(second) else [qr_layouts]
    return [layouts]


def _is_qr_pair(first: Array, second: Array) -> bool:
    """Return whether `first` has orthonormal columns, and `second` is a triangular right factor."""
    row_count, column_count = first.shape
    if column_count != len(second) or column_count > row_count or np.tril(second, -1).any():
        return False
    gram = to_double(first).conj().T @ first
    return bool((np.abs(gram - np.eye(column_count)) < UNIT_NORM_TOLERANCE).all())


def align_signs(
    leaves: Sequence[Leaf], expected: Sequence[Comparand], actual: list[Comparand], is_complex: bool
) -> None:
    """Replace `leaves` in `actual` by the choice of signs that is nearest to `expected`.

    With `is_complex`, a sign may be any unit phase.
    """
    pairs = {
        leaf.position: pair
        for leaf in leaves
        if (pair := align_matrices(expected[leaf.position], actual[leaf.position]))
    }
    rank = _find_svd_rank(pairs, expected)
    choices = [
        _apply_signs(pairs, layouts, rank, is_complex)
        for layouts in select_layouts(leaves, expected)
    ]

    def measure_distance(choice: dict[int, Array]) -> float:
        scaled = (scale_pair(pairs[index][0], matrix, 0) for index, matrix in choice.items())
        return sum(float(np.linalg.norm(first - second)) for first, second in scaled)

    nearest = min(choices, key=measure_distance) if len(choices) > 1 else choices[0]
    for position, matrix in nearest.items():
        actual[position] = matrix


def _find_svd_rank(
    pairs: dict[int, tuple[Array, Array]], expected: Sequence[Comparand]
) -> int | None:
    """Return the rank, if `pairs` are the two factors of an SVD whose values are in `expected`."""
    factors = [matrix for matrix, _ in pairs.values()]
    if len(factors) != 2 or not all(has_unit_columns(m) or has_unit_columns(m.T) for m in factors):
        return None
    ranks = []
    for position, leaf in enumerate(expected):
        if position in pairs or not (isinstance(leaf, np.ndarray) and leaf.dtype.kind == "f"):
            continue
        count = min(min(matrix.shape) for matrix in factors)
        values = leaf.ravel() if leaf.size == count or leaf.ndim != 2 else leaf.diagonal()
        is_diagonal = len(values) == count > 0 and np.count_nonzero(values) == np.count_nonzero(
            leaf
        )
        if is_diagonal and (np.diff(values, append=0) <= 0).all():
            ranks.append(int((values > compute_base_tolerance(values)).sum()))
    # Only a zero matrix has rank 0, and its factors are identities. Another 0 is a flag or a count.
    if not any(ranks) and not all(map(is_integer_valued, factors)):
        return None
    return max(ranks, default=None)


def compute_phases(inner_products: Array) -> Array:
    """Return the unit factors in the directions of `inner_products`, and 1 for a 0."""
    magnitudes = np.abs(inner_products)
    return np.where(magnitudes >= np.finfo(float).tiny, inner_products / magnitudes, 1)


def _apply_signs(
    pairs: dict[int, tuple[Array, Array]],
    layouts: dict[int, SignLayout],
    rank: int | None,
    is_complex: bool,
) -> dict[int, Array]:
    """Return, by position, the second matrix of each of `pairs` with the best shared signs.

    The columns from `rank` on have a singular value of 0, so each factor has its own signs there.
    """
    views = {
        position: [_view_columns(matrix, layouts[position]) for matrix in pair]
        for position, pair in pairs.items()
        if position in layouts
    }
    column_count = max((view[0].shape[1] for view in views.values()), default=0)
    inner_products = np.zeros(column_count, complex)
    terms = {}
    for position, (expected, actual) in views.items():
        scaled_expected, scaled_actual = scale_pair(expected, actual, 0)
        terms[position] = (scaled_actual.conj() * scaled_expected).sum(axis=0)
        inner_products[: expected.shape[1]] += terms[position]
    results = {}
    for position, (_, actual) in views.items():
        products = terms[position].astype(complex)
        products[:rank] = inner_products[: len(products)][:rank]
        factors = compute_phases(products if is_complex and products.imag.any() else products.real)
        if (factors != 1).any():
            actual = to_double(actual)
            actual = np.where(factors == 1, actual, actual * factors)
        is_row = layouts[position] == "row"
        results[position] = actual.conj().T if is_row else actual.reshape(pairs[position][0].shape)
    return results


def _view_columns(matrix: Array, layout: SignLayout) -> Array:
    """Return `matrix` with one column for each sign."""
    if layout == "row":
        return matrix.conj().T
    return matrix.reshape(-1, 1) if layout == "vector" else matrix
