"""The entry at which a leaf differs, as a path into the reference's outputs."""

import numpy as np

from octave_port.values.model import SparseMatrix
from octave_port.values.traversal import IndexStep, ValuePath
from octave_port.verification.case_results import CaseResult
from octave_port.verification.comparison import align_shape
from octave_port.verification.leaves.alignment import FlatOutcome
from octave_port.verification.leaves.sparse import is_compressed, locate_compressed_entry
from octave_port.verification.mismatches import (
    Mismatch,
    MismatchKind,
    locate_largest_error,
)


def locate_difference(result: CaseResult) -> ValuePath | None:
    """Return the path of the deciding mismatch, or None if no output has one to compare."""
    mismatch = result.deciding_mismatch
    if mismatch is None or mismatch.kind in (MismatchKind.ERROR, MismatchKind.OUTPUT_COUNT):
        return None
    if mismatch.kind is MismatchKind.VALUE and isinstance(mismatch.expected, np.ndarray):
        return locate_entry(result, mismatch)[1]
    return mismatch.path


def locate_entry(result: CaseResult, mismatch: Mismatch) -> tuple[tuple[int, ...], ValuePath]:
    """Return the subscripts and the path of the entry that decides a numeric `mismatch`."""
    expected, actual = mismatch.expected, mismatch.actual
    assert isinstance(expected, np.ndarray) and isinstance(actual, np.ndarray)
    aligned = align_shape(expected, actual)
    assert aligned is not None
    if result.small_entry and mismatch.leaf_index == result.leaf_index:
        index = result.small_entry
    else:
        index = locate_largest_error(expected, aligned)
    if sparse_pair := get_sparse_pair(result, mismatch.leaf_index):
        subscripts = locate_compressed_entry(*sparse_pair, index[0])
        return index, mismatch.path.add_step(IndexStep(subscripts))
    return index, mismatch.path.add_step(IndexStep(index)) if expected.size > 1 else mismatch.path


def get_sparse_pair(
    result: CaseResult, leaf_index: int
) -> tuple[SparseMatrix, SparseMatrix] | None:
    """Return the expected and actual matrices of a leaf that holds only their stored entries."""
    actual = result.actual
    if isinstance(actual, FlatOutcome):
        node = actual.nodes[leaf_index]
        if isinstance(node.value, SparseMatrix) and is_compressed(node.value):
            return node.value, actual.sparse_matrices.get(node.path, node.value)
    return None
