"""The types of a diagnosis: a rule that recognises a bug, and the cause that it reports."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

import numpy as np

from octave_port.verification.case_results import CaseResult
from octave_port.verification.diagnosis.corroboration import Condition, has_varied_outputs
from octave_port.verification.diagnosis.evidence import Evidence

# The fraction of the distinct failures that a rule has to fit. A bug seldom shows on all of them,
# since some cases overflow, are degenerate or have a second bug.
MOST = 0.75


class Cause(NamedTuple):
    # Stable across releases. Code tests this, never the text.
    id: str
    text: str


@dataclass(frozen=True)
class DiagnosisRule:
    """`predicate` tests one failure, on every output that differs."""

    id: str
    text: str
    predicate: Callable[[Evidence], object]
    _: KW_ONLY
    min_fraction: float = MOST
    # The failures that fit have to meet all of these together.
    conditions: tuple[Condition, ...] = (has_varied_outputs,)
    # The bug would show on most cases, so it cannot be the cause of a rare failure.
    is_widespread: bool = False
    # The failures have to lie on a discontinuity, as a test or `boundary_proof` shows.
    claims_boundary: bool = False
    boundary_proof: Condition = lambda support: False
    # The text describes the result in general, so `verify` qualifies it if many cases pass.
    is_general: bool = False
    # Other explanations of the symptom, which `verify` adds to the text.
    alternatives: str = ""
    numpy_advice: str = ""
    # The advice is omitted unless this holds on every failure that fits.
    advice_predicate: Callable[[Evidence], bool] | None = None

    def matches_result(self, result: CaseResult) -> bool:
        """Return whether the one failure `result` has the symptom of this rule."""
        with np.errstate(all="ignore"):
            return bool(self.predicate(Evidence(result)))

    def build_cause(self, language: str) -> Cause:
        """Return the cause, with the advice if the candidate's `language` is Python."""
        if language == "Python" and self.numpy_advice:
            return Cause(self.id, f"{self.text} {self.numpy_advice}")
        return Cause(self.id, self.text)
