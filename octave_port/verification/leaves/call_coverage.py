"""What the probe calls of returned functions leave unchecked, over all the cases of a check."""

from dataclasses import dataclass, field

import numpy as np

from octave_port.values.comparands import IGNORED_LEAF
from octave_port.values.model import SampledFunction
from octave_port.verification.leaves.alignment import FlatOutcome
from octave_port.verification.leaves.flattening import Node
from octave_port.verification.leaves.structure import list_leaves


@dataclass(slots=True)
class CallCoverage:
    unchecked_calls: set[str] = field(default_factory=set)
    # By path of a function with parameters: whether its result depended on them in some case.
    has_varied: dict[str, bool] = field(default_factory=dict)

    def add_outcome(self, actual: FlatOutcome) -> None:
        """Count the port's aligned outcome on one case."""
        self.unchecked_calls.update(actual.unchecked_calls)
        for node, leaf in zip(actual.nodes, actual.comparands, strict=True):
            if not isinstance(node.value, SampledFunction) or leaf is IGNORED_LEAF:
                continue
            if node.children and any(call.arguments for call in node.value.calls.values()):
                name = node.path.merge_indices()
                self.has_varied[name] = self.has_varied.get(name) or _has_varying_result(node)

    def list_notes(self) -> list[str]:
        """Return a note for each kind of call that no case compared."""
        return [f"Not checked: {subject}." for subject in sorted(self.unchecked_calls)] + [
            f"Not checked: how {name} depends on its arguments. In each case, the reference's "
            "function gave one value for all the probe arguments."
            for name, has_varied in self.has_varied.items()
            if not has_varied
        ]


def _has_varying_result(node: Node) -> bool:
    """Return whether the calls of the function at `node` give different texts or numbers."""
    results = set()
    for child in node.children:
        leaves = [
            np.unique(leaf + 0).tobytes() if isinstance(leaf, np.ndarray) else leaf  # -0 + 0 is 0
            for leaf in list_leaves(child)
        ]
        results.add(tuple(leaves))
    return len(results) > 1
