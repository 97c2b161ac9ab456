"""The leaves that stand for one node of the reference, and whether they have its structure."""

from collections.abc import Sequence

import numpy as np

from octave_port.values.comparands import ABSENT_LEAF, Comparand, IncompatibleLeaf
from octave_port.values.model import Value
from octave_port.verification.comparison import align_shape
from octave_port.verification.leaves.flattening import Node, list_nodes


def list_leaves(node: Node) -> list[Comparand]:
    """Return the reference's own leaves of `node` and its descendants."""
    return [descendant.leaf for descendant in list_nodes([node])]


def reject_value(node: Node, actual: Value | None, message: str = "") -> list[Comparand]:
    """Return the leaves for an `actual` that cannot stand for `node`, or None if there is none."""
    leaf = IncompatibleLeaf.from_values(node.value, actual, message=message)
    return [leaf, *[ABSENT_LEAF] * (node.leaf_count - 1)]


def has_same_structure(node: Node, leaves: Sequence[Comparand]) -> bool:
    """Return whether `leaves` have the types and shapes of those of `node`."""
    for expected, actual in zip(list_leaves(node), leaves, strict=True):
        if isinstance(actual, IncompatibleLeaf):
            return False
        if isinstance(expected, np.ndarray) and isinstance(actual, np.ndarray):  # noqa: SIM102
            if align_shape(expected, actual) is None:
                return False
    return True
