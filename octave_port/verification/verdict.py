"""The result of a check, with the counts behind it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from octave_port.recording.model import ReferenceMetadata
from octave_port.spec.model import Sample
from octave_port.verification.case_results import CaseResult
from octave_port.verification.coverage.model import Coverage
from octave_port.verification.divergence.model import Divergence
from octave_port.verification.effects.results import EffectSummary

EXIT_CODES = {"identical": 0, "equal": 0, "differs": 1, "unchecked": 2}


@dataclass
class Verdict:
    """True if the port passed, so `assert verify(...)` works. Its fields include the JSON keys."""

    metadata: ReferenceMetadata
    verdict: Literal["identical", "equal", "differs", "unchecked"] = "unchecked"
    cases: int = 0
    # Cases on which both sides returned outputs that could be compared.
    compared: int = 0
    identical: int = 0
    inconclusive: int = 0
    differing: int = 0
    # Cases that agreed on finite outputs; and those on which both sides raised an error.
    conclusive: int = 0
    errors: int = 0
    # Inconclusive cases on which exactly one side raised an error.
    one_sided_errors: int = 0
    # Relative to the output's magnitude, over the cases that were not inconclusive.
    worst_error: float = 0.0
    counterexample: CaseResult | None = None
    cause: str | None = None
    # The stable identifier of `cause`.
    cause_id: str | None = None
    # The first variable that diverges on the counterexample.
    divergence: Divergence | None = None
    # Why it is unchecked.
    reason: str | None = None
    notes: list[str] = field(default_factory=list)
    # The inputs line, if it was inferred.
    inferred_inputs: str | None = None
    # A sentence for each clause of `--compare`.
    relaxations: list[str] = field(default_factory=list)
    # None if no case was run.
    coverage: Coverage | None = None
    # For a script or a function with no outputs, in place of `counterexample` and `divergence`.
    effects: EffectSummary | None = None
    language: str = "Python"
    is_live: bool = True
    seed: int | None = None
    # The command that repeats the check.
    command: str | None = None

    @classmethod
    def from_error(cls, name: str, reason: Exception, *, is_live: bool) -> "Verdict":
        """Return the verdict on the function `name`, whose check `reason` prevented."""
        return cls(ReferenceMetadata(name, (), (), ""), reason=str(reason), is_live=is_live)

    @property
    def name(self) -> str:
        return self.metadata.name

    @property
    def failing_sample(self) -> Sample | None:
        """Return the case on which the report shows a difference, if there is one."""
        if self.effects and self.effects.differences and self.effects.shown_run:
            return self.effects.shown_run.sample
        return self.counterexample.sample if self.counterexample else None

    @property
    def cases_with_outputs(self) -> int:
        """Return the number of cases on which at least one side returned."""
        return self.cases - self.errors

    @property
    def passed(self) -> bool:
        return EXIT_CODES[self.verdict] == 0

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        summary = f"<Verdict {self.name}: {self.verdict}, {self.compared} cases compared"
        return ". ".join(filter(None, [summary, self.reason or self.cause])) + ">"


@dataclass(frozen=True)
class Summary:
    """The verdicts of one run, and the scope of the functions that it checked."""

    scope: Literal["pair", "project", "mirrors"]
    title: str
    verdicts: Sequence[Verdict]
    notes: Sequence[str] = ()
    without_port: Sequence[Path] = ()

    @property
    def is_live(self) -> bool:
        return all(verdict.is_live for verdict in self.verdicts)

    @property
    def octave_version(self) -> str | None:
        versions = {verdict.metadata.octave_version for verdict in self.verdicts} - {""}
        return ", ".join(sorted(versions)) or None

    @property
    def exit_code(self) -> int:
        """Return 1 if any function differs, else 2 if any is unchecked or there is none, else 0."""
        codes = {EXIT_CODES[verdict.verdict] for verdict in self.verdicts}
        return 1 if 1 in codes else max(codes, default=2)
