"""The results of grading, from which every page, sheet and JSON file is rendered.

The field names are keys of results.json and of the result cache.
"""

from typing import Literal, TypeAlias

from pydantic import BaseModel

FORMAT = 1
Status: TypeAlias = Literal["passed", "failed", "error", "timeout", "missing", "review"]
Language: TypeAlias = Literal["octave", "python"]


class OutputComparison(BaseModel):
    """One output of the example, as text."""

    name: str
    expected: str
    got: str
    agrees: bool


class Example(BaseModel):
    """The smallest input that shows the failure, or a small one if there is none."""

    inputs: dict[str, str]
    outputs: list[OutputComparison]


class Curve(BaseModel):
    """An output to plot step by step. None stands for a value that is not finite."""

    name: str
    expected: list[float | None]
    got: list[float | None]


class CodeListing(BaseModel):
    path: str
    language: Language
    text: str


class FunctionResult(BaseModel):
    status: Status
    # The same words for the same mistake, so that mistakes can be counted.
    cause: str | None = None
    # The stable identifier of `cause`, which code tests instead of the text.
    cause_id: str | None = None
    # What is particular to this student, such as the error's own message.
    detail: str | None = None
    hint: str | None = None
    remarks: list[str] = []
    score: float = 0
    max_score: float = 0
    cases: int = 0
    failed_cases: int = 0
    # The student's own wrong functions that this one calls, and is not charged for.
    excused_for: list[str] = []
    example: Example | None = None
    curve: Curve | None = None
    code: list[CodeListing] = []


class SubmissionResult(BaseModel):
    id: str
    platform_id: str | None = None
    functions: dict[str, FunctionResult]

    @property
    def score(self) -> float:
        return round(sum(function.score for function in self.functions.values()), 6)

    @property
    def max_score(self) -> float:
        return round(sum(function.max_score for function in self.functions.values()), 6)

    @property
    def needs_review(self) -> bool:
        return any(function.status == "review" for function in self.functions.values())
