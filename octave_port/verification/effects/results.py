"""The findings on one run of both sides, and on all the runs of a check."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from octave_port.execution.effects.model import Effects
from octave_port.spec.model import Sample
from octave_port.verification.effects.findings import EffectKind, Finding, Status

# A function has this many kinds of remark at most, however many cases repeat them.
MAX_REMARKS = 200


@dataclass(frozen=True)
class RunResult:
    """One case on both sides. A script has one, with no arguments."""

    sample: Sample
    expected: Effects
    actual: Effects
    # In the order of the reference's lines.
    findings: Sequence[Finding]
    # Why the differences after some draw of random numbers are no evidence about the port.
    misalignment: str | None = None
    # Whether it mismatched until the reference's rounding was measured.
    has_excused_entries: bool = False

    @property
    def differences(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.status is Status.DIFFERS]

    @property
    def is_suspect(self) -> bool:
        """Return whether a measurement of the reference's rounding may change the findings."""
        return bool(self.differences or self.misalignment)

    @property
    def is_compared(self) -> bool:
        """Return whether any effect was compared with a conclusion."""
        return any(map(is_conclusive, self.findings))

    @property
    def is_identical(self) -> bool:
        """Return whether all that was compared has the same bits, and no number was excused."""
        return not self.has_excused_entries and all(
            finding.status is Status.IDENTICAL for finding in filter(is_conclusive, self.findings)
        )


def is_conclusive(finding: Finding) -> bool:
    return finding.count > 0 and finding.status not in (Status.NOTE, Status.NOT_COMPARED)


@dataclass
class EffectSummary:
    """`Verdict.effects`."""

    is_script: bool
    # The counterexample, or else the first run in which anything was compared.
    shown_run: RunResult | None = None
    # The numbers, series, files and variables that were compared, over all runs.
    compared_counts: Counter[EffectKind] = field(default_factory=Counter)
    # What was not compared, and the differences that are notes, by name and status.
    remarks: dict[tuple[str, Status], Finding] = field(default_factory=dict)

    @property
    def differences(self) -> list[Finding]:
        """Return those of the counterexample. The first is the first divergence."""
        return self.shown_run.differences if self.shown_run else []

    def list_remarks(self, status: Status) -> list[Finding]:
        return [finding for finding in self.remarks.values() if finding.status is status]

    def add_run(self, run: RunResult) -> None:
        if not self.shown_run or (run.is_compared and not self.shown_run.is_compared):
            self.shown_run = run
        for finding in run.findings:
            if is_conclusive(finding):
                self.compared_counts[finding.kind] += finding.count
            elif finding.message and (self.is_script or len(self.remarks) < MAX_REMARKS):
                name = f"{finding.name} {finding.message}" if self.is_script else finding.name
                self.remarks.setdefault((name, finding.status), finding)
