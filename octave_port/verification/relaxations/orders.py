"""`up to order`: one permutation of the elements, rows, columns or items of a group of leaves."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Literal, TypeAlias

import numpy as np

from octave_port.spec.compare_model import Axis, Target
from octave_port.values.comparands import Comparand
from octave_port.values.model import Array
from octave_port.values.traversal import IndexStep
from octave_port.verification.relaxations.assignment import (
    Features,
    find_permutation,
    measure_distance,
)
from octave_port.verification.relaxations.leaves import (
    Leaf,
    align_matrices,
    has_unit_columns,
    scale_pair,
)
from octave_port.verification.relaxations.signs import SignLayout

# The feature of NaN, and the distance between different texts: beyond any scaled number.
DISTINCT_FEATURE = 5.0
# Each square matrix doubles the combinations of axes. All columns and all rows are always tried.
MAX_AXIS_COMBINATIONS = 16
# The items of a container are padded to one length, and this many doubles take 128 MB.
MAX_PADDED_ELEMENTS = 2**24

_Layout: TypeAlias = Literal["row", "column", "diagonal"]


@dataclass(frozen=True)
class _Ordering:
    """One way to see a value as a sequence of items. `permute` returns leaves by position."""

    features: Features
    permute: Callable[[Array], Mapping[int, Comparand]]
    # Items with the same `sign_group` share one sign.
    sign_group: int | None = None


def align_order(
    leaves: Sequence[Leaf],
    axis: Axis | None,
    signs: Mapping[int, tuple[int, SignLayout]],
    expected: Sequence[Comparand],
    actual: list[Comparand],
) -> None:
    """Replace `leaves` in `actual` by their joint permutation that is nearest to `expected`.

    `signs` has the sign group and layout of each position that is also compared up to sign.
    Nothing moves unless all the leaves can, with one number of items.
    """
    containers: dict[Target, list[Leaf]] = defaultdict(list)
    matrices = {}
    for leaf in leaves:
        if leaf.steps and isinstance(leaf.steps[0], IndexStep):
            containers[leaf.target].append(leaf)
        elif pair := align_matrices(expected[leaf.position], actual[leaf.position]):
            matrices[leaf] = pair
        else:
            return
    has_vectors = any(
        _is_basis(pair[0]) or (leaf.position in signs and min(pair[0].shape) > 1)
        for leaf, pair in matrices.items()
    )
    options = [_order_items(items, expected, actual) for items in containers.values()]
    for leaf, pair in matrices.items():
        sign = signs.get(leaf.position)
        leaf_axis = "row" if leaf.target.is_transposed else axis
        layouts = _select_layouts(pair[0], leaf_axis, sign and sign[1], has_vectors)
        options.append(
            [o for layout in layouts for o in _order_matrix(leaf.position, *pair, layout, sign)]
        )
    candidates = []
    for orderings in _combine_orderings(options):
        blocks = _merge_sign_groups(orderings)
        permutation = find_permutation(blocks)
        candidates.append((measure_distance(blocks, permutation), permutation, orderings))
    if candidates:
        _, permutation, orderings = min(candidates, key=lambda candidate: candidate[0])
        for ordering in orderings:
            for position, value in ordering.permute(permutation).items():
                actual[position] = value


def _is_basis(matrix: Array) -> bool:
    """Return whether `matrix` is square with computed unit columns, as eigenvectors are."""
    is_square = len(matrix) == matrix.shape[1] > 1
    return is_square and has_unit_columns(matrix) and not np.isin(matrix, (-1, 0, 1)).all()


def _select_layouts(
    matrix: Array, axis: Axis | None, sign_layout: SignLayout | None, has_vectors: bool
) -> list[_Layout]:
    """Return what may be permuted in `matrix`. `has_vectors` means its group has eigenvectors."""
    row_count, column_count = matrix.shape
    if min(matrix.shape) <= 1:
        return ["row", "column"]
    if sign_layout in ("row", "column"):
        return ["row" if sign_layout == "row" else "column"]
    is_diagonal = row_count == column_count and (
        np.count_nonzero(matrix) == np.count_nonzero(matrix.diagonal())
    )
    axes: list[_Layout] = [axis] if axis else ["column", "row"]
    if is_diagonal:
        return ["diagonal"] if has_vectors else ["diagonal", *axes]
    return ["column"] if not axis and _is_basis(matrix) else axes


def _order_matrix(
    position: int,
    expected: Array,
    actual: Array,
    layout: _Layout,
    sign: tuple[int, SignLayout] | None,
) -> list[_Ordering]:
    """Return the ordering of `actual` by `layout`, and of `-actual` if it has one free sign."""

    def permute(permutation: Array) -> dict[int, Comparand]:
        rows = actual if layout == "column" else actual[permutation]
        return {position: rows if layout == "row" else rows[:, permutation]}

    def extract_items(matrix: Array) -> Array:
        if layout == "diagonal":
            return matrix.diagonal()[:, None]
        return matrix.conj() if layout == "row" else matrix.T

    is_signed = sign is not None and sign[1] == layout
    first, second = map(
        extract_items, scale_pair(expected, actual, 0 if is_signed else DISTINCT_FEATURE)
    )
    if sign and is_signed:
        return [_Ordering(Features(first, second, True), permute, sign[0])]
    variants = [second, np.where(second == DISTINCT_FEATURE, second, -second)] if sign else [second]
    return [_Ordering(Features(first, variant), permute) for variant in variants]


def _order_items(
    leaves: Sequence[Leaf], expected: Sequence[Comparand], actual: Sequence[Comparand]
) -> list[_Ordering]:
    """Return the ordering of a cell or struct vector, or none unless its items have one layout."""
    items_by_step: dict[object, list[Leaf]] = defaultdict(list)
    for leaf in leaves:
        if not (isinstance(step := leaf.steps[0], IndexStep) and len(step.subscripts) == 1):
            return []
        items_by_step[step].append(leaf)
    items = list(items_by_step.values())
    if len({tuple(leaf.steps[1:] for leaf in item) for item in items}) > 1:
        return []
    positions = np.array([[leaf.position for leaf in item] for item in items])
    blocks = []
    for field_positions in positions.T:
        values = [side[position] for side in (expected, actual) for position in field_positions]
        numbers = [v.ravel("F") if isinstance(v, np.ndarray) else np.zeros(0) for v in values]
        width = max(map(len, numbers))
        if width * len(values) > MAX_PADDED_ELEMENTS:
            return []
        padded = np.array([np.pad(row, (0, width - len(row))) for row in numbers])
        first, second = np.split(padded, 2)
        identifiers: dict[Hashable, int] = {}
        kinds = [identifiers.setdefault(_get_kind(value), len(identifiers)) for value in values]
        blocks.append(np.vstack(scale_pair(first, second, DISTINCT_FEATURE)))
        blocks.append(DISTINCT_FEATURE * np.array(kinds)[:, None])
    original = list(actual)

    def permute(permutation: Array) -> dict[int, Comparand]:
        moves = zip(positions.flat, positions[permutation].flat, strict=True)
        return {int(destination): original[source] for destination, source in moves}

    first, second = np.split(np.hstack(blocks), 2)
    return [_Ordering(Features(first, second), permute)]


def _get_kind(value: Comparand) -> Hashable:
    """Return what two matching leaves share exactly: a text, or a shape without its 1s."""
    if isinstance(value, np.ndarray):
        return tuple(size for size in value.shape if size != 1) if value.size else (0,)
    return value


def _combine_orderings(options: Sequence[Sequence[_Ordering]]) -> list[tuple[_Ordering, ...]]:
    """Return the choices of one ordering from each of `options` that have one item count."""
    combinations: list[tuple[_Ordering, ...]] = []
    for item_count in sorted({len(ordering.features.expected) for ordering in options[0]} - {0, 1}):
        fitting = [
            [ordering for ordering in option if len(ordering.features.expected) == item_count]
            for option in options
        ]
        if all(fitting):
            combinations += islice(product(*fitting), MAX_AXIS_COMBINATIONS - 1)
            if np.prod(list(map(len, fitting)), dtype=float) >= MAX_AXIS_COMBINATIONS:
                combinations.append(tuple(option[-1] for option in fitting))
    return combinations


def _merge_sign_groups(orderings: Sequence[_Ordering]) -> list[Features]:
    """Return the features of `orderings`, with one block for all that share their signs."""
    groups: dict[int | None, list[Features]] = defaultdict(list)
    for ordering in orderings:
        groups[ordering.sign_group].append(ordering.features)
    return [
        Features(
            np.hstack([block.expected for block in blocks]),
            np.hstack([block.actual for block in blocks]),
            blocks[0].is_signed,
        )
        for blocks in groups.values()
    ]
