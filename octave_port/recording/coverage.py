"""What a recording stores about the strength of its cases. Field names are stored keys."""

from typing import Literal

from pydantic import BaseModel, NonNegativeInt


class RecordedGap(BaseModel, extra="forbid", frozen=True):
    """A branch, or a side of a condition, that no case reached."""

    file: str
    line: NonNegativeInt
    description: str
    kind: Literal["branch", "condition"]


class RecordedBranches(BaseModel, extra="forbid", frozen=True):
    reached_branch_count: NonNegativeInt
    branch_count: NonNegativeInt
    # Each condition has two sides.
    reached_side_count: NonNegativeInt
    side_count: NonNegativeInt
    unreached: tuple[RecordedGap, ...] = ()
    unmeasured_files: tuple[str, ...] = ()
    # Whether a case that was not traced may have reached some of `unreached`.
    is_sampled: bool = False


class RecordedCoverage(BaseModel, extra="forbid", frozen=True):
    """The header key `coverage` of format 2. A live check derives the same facts."""

    # None if the reference could not be traced.
    branches: RecordedBranches | None = None
    # Whether the cases are all that the inputs line allows.
    is_exhaustive: bool = False
    # The number of trailing cases that are targeted, and not random.
    targeted_count: NonNegativeInt = 0
    # The numbers that were tried as thresholds. None if the cases do not depend on any.
    numbers: tuple[float, ...] | None = None
    # Why some large cases were dropped.
    limit: str | None = None
