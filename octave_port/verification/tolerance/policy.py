"""The interface between the engine and the rule that judges its mismatches."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from octave_port.verification.case_results import CaseResult
from octave_port.verification.leaves.alignment import LeafAligner


class TolerancePolicy(ABC):
    # Whether the outputs that a candidate returns are compared even if it omits later ones.
    allows_fewer_outputs = False
    # Whether outputs of every type are compared leaf by leaf, and not each as one array.
    compares_leaves = False

    def set_aligner(self, aligner: LeafAligner) -> None:  # noqa: B027
        """Use the engine's `aligner` for the further calls. By default there are none."""

    @abstractmethod
    def classify_case(self, result: CaseResult) -> None:
        """Set the status and the failures of `result`, which is not identical, with no calls."""

    def resolve_suspects(self, results: Sequence[CaseResult], *, is_strict: bool) -> None:  # noqa: B027
        """Make the further calls that decide the statuses in `results`. By default none is needed.

        With `is_strict`, each case has to hold by itself and is not excused by the others.
        """
