"""The clauses that could explain a set of differing outputs, from the narrowest to the widest.

Each needs evidence that the outputs are of its kind, and includes the outputs that have to move
with them, so that no proposal excuses a factor that was flipped or sorted without the other.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from octave_port.values.model import Array
from octave_port.verification.relaxations.indices import is_integer_valued
from octave_port.verification.relaxations.leaves import has_unit_columns


class Proposal(NamedTuple):
    """Clauses to add, with the identifier and the text of the cause that they stand for."""

    id: str
    symptom: str
    clauses: tuple[str, ...]
    # Whether it flips only unit vectors, whose sign is seldom defined.
    is_for_unit_vectors: bool = False


def is_index_data(arrays: Sequence[Array]) -> bool:
    """Return whether `arrays` have entries, and all are integers from 1, or 0 for none."""
    return any(array.size for array in arrays) and all(
        is_integer_valued(array) and (array >= 0).all() for array in arrays
    )


def propose_clauses(names: Sequence[str], arrays: Mapping[str, list[Array]]) -> Iterator[Proposal]:
    """Yield proposals for the differing `names`. `arrays` has the reference's leaves by name."""

    def join_names(selected: Sequence[str]) -> str:
        ordered = [name for name in arrays if name in selected]
        return " ".join(dict.fromkeys([*ordered, *selected]))

    bases = [name for name, values in arrays.items() if _is_basis(values)]
    factors = [name for name, values in arrays.items() if _is_triangular(values)]
    matrices = [name for name in names if name in bases or _is_matrix(arrays.get(name, ()))]
    partners = [
        name
        for name, values in arrays.items()
        if any(_shares_length(values, arrays.get(other, ())) for other in names)
    ]
    order = f"{join_names([*names, *partners])} up to order"
    if len(matrices) == len(names):
        sign = f"{join_names([*names, *bases, *factors])} up to sign"
        symptom = "It differs only in the sign or phase of columns."
        yield Proposal("column_signs", symptom, (sign,), set(names) <= {*bases, *factors})
    yield Proposal("other_order", "The values are right, but in another order.", (order,))
    if indices := [name for name in names if is_index_data(arrays.get(name, ()))]:
        symptom = "The values are 0-based indices, in another order."
        yield Proposal("zero_based_order", symptom, (f"{join_names(indices)} from 0", order))
    if any(name in bases for name in names):
        symptom = "It differs only in the order of columns and in their sign or phase."
        yield Proposal(
            "column_signs_and_order", symptom, (f"{join_names(bases)} up to sign", order)
        )
    if (
        len(names) == 1
        and names[0] in bases
        and {*partners} <= {*names}
        and _is_tall(arrays[names[0]])
    ):
        symptom = "Its columns are another basis of the same space."
        yield Proposal("other_basis", symptom, (f"{join_names(names)} up to span",))


def _is_matrix(arrays: Sequence[Array]) -> bool:
    return any(array.ndim == 2 and min(array.shape) > 1 for array in arrays)


def _is_tall(arrays: Sequence[Array]) -> bool:
    """Return whether some matrix spans a proper subspace, so that its span says something."""
    return any(array.ndim == 2 and 0 < array.shape[1] < len(array) for array in arrays)


def _is_basis(arrays: Sequence[Array]) -> bool:
    """Return whether all of `arrays` have unit columns, unlike signs or permutation matrices."""
    return (
        not all(map(is_integer_valued, arrays))
        and any(array.size > 1 for array in arrays)
        and all(array.ndim == 2 and has_unit_columns(array) for array in arrays)
    )


def _is_triangular(arrays: Sequence[Array]) -> bool:
    """Return whether all of `arrays` are upper triangular, and not all diagonal."""
    return (
        all(array.ndim == 2 and not np.tril(array, -1).any() for array in arrays)
        and _is_matrix(arrays)
        and any(np.triu(array, 1).any() for array in arrays)
    )


def _shares_length(arrays: Sequence[Array], others: Sequence[Array]) -> bool:
    """Return whether each of `arrays` has a dimension of the corresponding one of `others`."""
    if len(arrays) != len(others):
        return False
    pairs = [(a.shape, b.shape) for a, b in zip(arrays, others, strict=True) if b.size > 1]
    return bool(pairs) and all(set(first) & set(second) - {1} for first, second in pairs)
