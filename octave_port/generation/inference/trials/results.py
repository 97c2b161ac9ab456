"""The result of one trial call."""

from dataclasses import dataclass
from enum import Flag, auto


class Flaw(Flag):
    """Why a call does not show that its arguments are valid. The harness sets the first six."""

    ERROR = auto()
    WARNING = auto()
    NONFINITE = auto()
    COMPLEX = auto()
    EMPTY = auto()
    # It ran more statements than the limit, or past the timeout, or crashed Octave.
    UNFINISHED = auto()
    # It did not run, because a limit on the work of the search was reached.
    SKIPPED = auto()


NO_FLAWS = Flaw(0)
NOT_RETURNED = Flaw.ERROR | Flaw.UNFINISHED | Flaw.SKIPPED


@dataclass(frozen=True)
class TrialResult:
    flaws: Flaw
    # The error or the warning.
    message: str = ""
    # The name of the function that the error reports as undefined.
    missing_function: str = ""
    # The distinct statements that ran, and all that ran.
    statement_count: int = 0
    step_count: int = 0
    # The number of elements in the outputs.
    element_count: int = 0

    @property
    def is_clean(self) -> bool:
        return not self.flaws

    @property
    def has_returned(self) -> bool:
        return not self.flaws & NOT_RETURNED

    @property
    def progress(self) -> tuple[int, int]:
        """A key that is larger for a call that got further."""
        if self.has_returned:
            return 1 + self.is_clean, -self.flaws.value.bit_count()
        return 0, self.statement_count
