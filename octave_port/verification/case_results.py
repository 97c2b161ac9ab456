"""The result of comparing the candidate with the reference on one case."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from octave_port.execution.calls import Outcome
from octave_port.recording.model import Observation
from octave_port.spec.model import Sample
from octave_port.values.arguments import Case
from octave_port.values.model import Array
from octave_port.verification.mismatches import Mismatch


class CaseStatus(IntEnum):
    """Ordered by severity, so a case has the largest status of its outputs."""

    # The candidate stopped on an earlier case of the batch, so this one is no evidence.
    SKIPPED = -1
    IDENTICAL = 0
    AGREES = 1
    INCONCLUSIVE = 2
    UNCOMPARED = 3
    # Past every tolerance that has been measured so far, but not confirmed.
    SUSPECT = 4
    DIFFERS = 5


PASSING_STATUSES = (CaseStatus.IDENTICAL, CaseStatus.AGREES)


class PortTolerance(NamedTuple):
    """The absolute error of each entry of a leaf that the candidate's own rounding explains."""

    pass_tolerance: Array
    inconclusive_tolerance: Array


@dataclass(slots=True)
class CaseResult:
    """The engine sets `mismatches`, and a tolerance policy the fields after it."""

    observation: Observation
    # Its comparands correspond to those of `expected`. Its outputs are as the port returned them.
    actual: Outcome
    mismatches: Sequence[Mismatch] = ()
    status: CaseStatus = CaseStatus.IDENTICAL
    # The mismatches that are not within tolerance.
    failures: Sequence[Mismatch] = ()
    # The leaf that decided the status.
    leaf_index: int = 0
    # The largest error of an output relative to its magnitude, if the policy measures it.
    relative_error: float = 0.0
    # Whether the reference's deciding leaf jumps when the inputs move in their last digits.
    is_on_tie: bool = False
    # The index of the entry that differs, if it is too small to be the leaf's largest error.
    small_entry: tuple[int, ...] | None = None
    # By leaf index, if the candidate's own rounding was measured.
    port_tolerances: Mapping[int, PortTolerance] | None = None
    # The reference's outcome with its leaves as comparands, if the policy compares leaves.
    flat_expected: Outcome | None = None

    @property
    def sample(self) -> Sample:
        return self.observation.sample

    @property
    def case(self) -> Case:
        return self.observation.case

    @property
    def expected(self) -> Outcome:
        return self.flat_expected or self.observation.outcome

    @property
    def deciding_mismatch(self) -> Mismatch | None:
        """Return the mismatch at `leaf_index`, or None if only a modified input differs."""
        return next((m for m in self.failures if m.leaf_index == self.leaf_index), None)

    @property
    def has_passed(self) -> bool:
        return self.status in PASSING_STATUSES

    @property
    def has_failed(self) -> bool:
        """Return whether it differs, or is suspected to. An inconclusive case has not failed."""
        return self.status >= CaseStatus.SUSPECT

    def has_passed_output(self, output_index: int) -> bool:
        return all(mismatch.output_index != output_index for mismatch in self.failures)
