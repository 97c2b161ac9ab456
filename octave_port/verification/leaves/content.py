"""How much the agreement on one flattened outcome shows."""

from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np

from octave_port.execution.calls import Outcome
from octave_port.values.comparands import IGNORED_LEAF, Comparand, ExactLeaf
from octave_port.values.model import Array
from octave_port.values.traversal import CallStep
from octave_port.verification.comparison import has_finite_outputs, is_finite
from octave_port.verification.leaves.alignment import FlatOutcome


def is_conclusive(expected: Outcome) -> bool:
    """Return whether it has numbers or text, and most numeric leaves of each output are finite.

    A returned function needs only one finite call, since a probe may be outside its domain.
    """
    leaves = expected.comparands
    if not any(map(_has_content, leaves)):
        return False
    if has_finite_outputs(expected):
        return True
    if not isinstance(expected, FlatOutcome):
        return False
    finite_counts: Counter[str] = Counter()
    nonfinite_counts: Counter[str] = Counter()
    for node, leaf in zip(expected.nodes, leaves, strict=True):
        if isinstance(leaf, np.ndarray) and leaf.size:
            is_call = any(isinstance(step, CallStep) for step in node.path.steps)
            if is_finite(leaf):
                finite_counts[node.path.root] += 1
            else:
                nonfinite_counts[node.path.root] += not is_call
    return all(finite_counts[root] > count for root, count in nonfinite_counts.items())


def _has_content(leaf: Comparand) -> bool:
    if isinstance(leaf, np.ndarray):
        return leaf.size > 0
    return isinstance(leaf, ExactLeaf) and leaf.has_content


def list_compared_leaves(expected: Outcome) -> Sequence[Comparand]:
    """Return the leaves that are not ignored, without those of containers that have contents."""
    if not isinstance(expected, FlatOutcome):
        return expected.comparands
    pairs = zip(expected.nodes, expected.comparands, strict=True)
    return [leaf for node, leaf in pairs if not (node.children or leaf is IGNORED_LEAF)]


def is_empty_result(expected: Outcome) -> bool:
    """Return whether it has an empty string or container, and no numbers or text."""
    leaves = list_compared_leaves(expected)
    has_exact_leaf = any(isinstance(leaf, ExactLeaf) for leaf in leaves)
    return has_exact_leaf and not any(map(_has_content, leaves))


def build_outputs_key(expected: Outcome) -> Hashable:
    """Return a key that is equal for outcomes with the same leaves."""
    return tuple(
        _build_array_key(leaf) if isinstance(leaf, np.ndarray) else leaf
        for leaf in expected.comparands
    )


def _build_array_key(array: Array) -> bytes:
    """Return the bytes of `array` without the signs of zeros and NaNs, which compare as equal."""
    if array.dtype.kind in "fc":
        array = np.where(np.isnan(array), np.nan, array + 0.0)
    return array.tobytes()
