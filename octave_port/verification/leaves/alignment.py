"""Give two outcomes corresponding leaves, under the relaxations of `--compare`."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from octave_port.execution.calls import Outcome
from octave_port.values.arguments import Case
from octave_port.values.comparands import (
    IGNORED_LEAF,
    PYTHON_NONE,
    UNPAIRED_OUTPUT,
    Comparand,
    is_python_none,
)
from octave_port.values.model import CellArray, SparseMatrix, Struct, Value
from octave_port.values.traversal import ValuePath, list_numeric_arrays
from octave_port.verification.comparison import compute_magnitude, has_same_bits, measure_error
from octave_port.verification.leaves.call_forms import CallHistory
from octave_port.verification.leaves.flattening import Node, build_node, list_nodes
from octave_port.verification.leaves.matching import Matcher
from octave_port.verification.leaves.sparse import is_compressed
from octave_port.verification.relaxations.relaxations import Relaxations


@dataclass(frozen=True, slots=True)
class FlatOutcome(Outcome):
    """An outcome whose `comparands` are the leaves at `nodes`. `outputs` stay as returned."""

    # The reference's nodes, in the order of the leaves.
    nodes: Sequence[Node] = ()
    # The leaves before any relaxation.
    original_leaves: Sequence[Comparand] = ()
    # Whether it matches only through a relaxation, or with some calls left unchecked.
    is_relaxed: bool = False
    # The largest relative error that a `within` clause accepted.
    accepted_error: float = 0.0
    unchecked_calls: Sequence[str] = ()
    # The values whose leaves are compressed, so that a report can locate an entry.
    sparse_matrices: dict[ValuePath, SparseMatrix] = field(default_factory=dict)

    @classmethod
    def from_leaves(
        cls, outcome: Outcome, nodes: Sequence[Node], leaves: Sequence[Comparand]
    ) -> "FlatOutcome":
        """Return a copy of `outcome`, which returned, that has `leaves`."""
        return cls(
            outcome.status,
            outcome.outputs,
            warning=outcome.warning,
            mutated_indices=outcome.mutated_indices,
            language=outcome.language,
            leaves=tuple(leaves),
            nodes=nodes,
            original_leaves=leaves,
        )


class LeafAligner:
    """Flattens and aligns the outcomes of one function. Numeric outcomes are their own leaves."""

    def __init__(self, output_names: Sequence[str], relaxations: Relaxations | None) -> None:
        self.relaxations = relaxations
        self.call_history = CallHistory()
        self._output_paths = [ValuePath(name) for name in output_names if name != "varargout"]

    def convert_cases(self, cases: Sequence[Case]) -> Sequence[Case]:
        """Return `cases` as the port receives them."""
        return list(map(self.relaxations.convert_case, cases)) if self.relaxations else cases

    def list_paths(self, expected: Outcome) -> Sequence[ValuePath]:
        """Return the path of each leaf of the flattened `expected`, or one if it has no leaf."""
        if isinstance(expected, FlatOutcome):
            return [node.path for node in expected.nodes]
        return self._list_output_paths(max(len(expected.outputs), 1))

    def _list_output_paths(self, count: int) -> list[ValuePath]:
        paths = self._output_paths
        while len(paths) < count:
            index = sum(path.root.startswith("varargout{") for path in paths)
            paths.append(ValuePath(f"varargout{{{index + 1}}}"))
        return paths[:count]

    def flatten_outcome(self, outcome: Outcome, *, keeps_ignored: bool = False) -> Outcome:
        """Return the reference's `outcome` with its leaves as comparands.

        With `keeps_ignored`, ignored leaves keep their values, so that they can be measured.
        """
        if not outcome.outputs or (outcome.is_numeric and not self.relaxations):
            return outcome
        flat = self._build_flat_outcome(outcome)
        if keeps_ignored or not self.relaxations:
            return flat
        is_ignored = self.relaxations.is_ignored
        leaves = (IGNORED_LEAF if is_ignored(node.path) else node.leaf for node in flat.nodes)
        return replace(flat, leaves=tuple(leaves))

    def _build_flat_outcome(self, outcome: Outcome) -> FlatOutcome:
        paths = self._list_output_paths(len(outcome.outputs))
        nodes = list_nodes(list(map(build_node, outcome.outputs, paths)))
        return FlatOutcome.from_leaves(outcome, nodes, [node.leaf for node in nodes])

    def align_outcome(
        self, expected: Outcome, actual: Outcome, case: Case, *, is_port: bool
    ) -> Outcome:
        """Return `actual` with one comparand for each leaf of the flattened `expected`.

        `actual` is the port's outcome on `case` or near it, or else the reference's.
        """
        if not (expected.outputs and actual.outputs):
            return actual
        if not isinstance(expected, FlatOutcome):
            if actual.is_numeric:
                return actual
            expected = self._build_flat_outcome(expected)
        relaxations = self.relaxations if is_port and self.relaxations else None
        matcher = Matcher(
            case,
            actual.language == "python",
            relaxations.is_ignored if relaxations else lambda path: False,
            relaxations.requires_class if relaxations else lambda path: False,
            self.call_history if is_port else None,
        )
        leaves = self._match_outputs(matcher, expected, actual, is_port)
        aligned = FlatOutcome.from_leaves(actual, expected.nodes, leaves)
        aligned.sparse_matrices.update(matcher.sparse_matrices)
        if self.relaxations:
            aligned = _relax_outcome(self.relaxations, expected, aligned, case, is_port)
        if matcher.unchecked_calls:
            return replace(aligned, is_relaxed=True, unchecked_calls=matcher.unchecked_calls)
        return aligned

    def _match_outputs(
        self, matcher: Matcher, expected: FlatOutcome, actual: Outcome, is_port: bool
    ) -> list[Comparand]:
        leaf_count, max_count = len(expected.nodes), len(expected.outputs)
        min_count = self.relaxations.min_output_count if is_port and self.relaxations else None
        min_count = max_count if min_count is None else min(min_count, max_count)
        outputs = actual.outputs
        if matcher.is_python and max_count == 1:
            outputs = _regroup_tuple(expected.nodes[0], outputs)
        if not min_count <= len(outputs) <= max_count:
            is_none = any(map(is_python_none, outputs))
            return [PYTHON_NONE if is_none else UNPAIRED_OUTPUT] * leaf_count
        leaves: list[Comparand] = []
        for output in outputs:
            leaves += matcher.match_value(expected.nodes[len(leaves)], output)
        return leaves + [IGNORED_LEAF] * (leaf_count - len(leaves))


def _regroup_tuple(root: Node, outputs: tuple[Value, ...]) -> tuple[Value, ...]:
    """Return the port's `outputs` for the only output `root`, which a tuple may stand for."""
    is_sequence = isinstance(root.value, CellArray | Struct)
    if is_sequence and len(outputs) > 1 and not root.path.root.startswith("varargout"):
        return (CellArray((len(outputs),), outputs, "tuple"),)
    (first, *others) = outputs
    is_tuple = isinstance(first, CellArray) and first.python_type == "tuple" and not others
    if is_tuple and not is_sequence and isinstance(first, CellArray) and len(first.items) == 1:
        return first.items
    return outputs


def _relax_outcome(
    relaxations: Relaxations, expected: FlatOutcome, actual: FlatOutcome, case: Case, is_port: bool
) -> FlatOutcome:
    """Return `actual` with its leaves moved as close to `expected` as `relaxations` allow."""
    nodes, leaves = expected.nodes, list(actual.comparands)
    indices = [i for i, n in enumerate(nodes) if not (n.children or is_compressed(n.value))]
    transformed = relaxations.transform_leaves(
        [nodes[index].path for index in indices],
        [nodes[index].leaf for index in indices],
        [leaves[index] for index in indices],
        is_port=is_port,
        has_complex_argument=any(map(np.iscomplexobj, list_numeric_arrays(case))),
    )
    for index, leaf in zip(indices, transformed, strict=True):
        leaves[index] = leaf
    accepted_error = 0.0
    for index, (node, expected_leaf) in enumerate(zip(nodes, expected.comparands, strict=True)):
        if expected_leaf is IGNORED_LEAF:
            leaves[index] = IGNORED_LEAF if leaves[index] is not UNPAIRED_OUTPUT else leaves[index]
        elif is_port and isinstance(expected_leaf, np.ndarray):
            tolerance = relaxations.get_tolerance(node.path, expected_leaf)
            if tolerance and (error := measure_error(expected_leaf, leaves[index])) <= tolerance:
                magnitude = compute_magnitude(expected_leaf) or 1
                leaves[index] = expected_leaf
                accepted_error = max(accepted_error, error / magnitude)
    is_relaxed = is_port and not all(
        map(has_same_bits, expected.original_leaves, actual.original_leaves)
    )
    return replace(
        actual, leaves=tuple(leaves), is_relaxed=is_relaxed, accepted_error=accepted_error
    )
