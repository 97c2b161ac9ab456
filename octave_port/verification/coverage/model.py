"""What the cases of a check covered."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from octave_port.recording.coverage import RecordedBranches, RecordedGap
from octave_port.spec.model import Sample
from octave_port.values.model import CellArray, Struct


@dataclass
class Coverage:
    """`Verdict.coverage`."""

    # The greatest length of an argument's dimension, and the greatest value of each size name,
    # over the cases whose outputs were compared with a conclusion.
    largest_size: int = 0
    largest_sizes: dict[str, int] = field(default_factory=dict)
    # None if they were not measured.
    branches: RecordedBranches | None = None
    # Whether every case that the inputs line allows was run.
    is_exhaustive: bool = False
    # The cases that ran after the random ones. The verdict counts them only if one differs.
    targeted_cases: int = 0
    targeted_identical: int = 0
    targeted_inconclusive: int = 0
    # Why some large cases were dropped.
    limit: str | None = None
    # For a replay: the numbers in the port that the recording did not try.
    untried_numbers: tuple[float, ...] = ()

    @property
    def branch_share(self) -> float | None:
        """Return the reached fraction of the branches: 1 if there are none, None if unmeasured."""
        if not (branches := self.branches) or (
            branches.unmeasured_files and not branches.branch_count
        ):
            return None
        return (
            branches.reached_branch_count / branches.branch_count if branches.branch_count else 1.0
        )

    @property
    def unreached(self) -> tuple[RecordedGap, ...]:
        return self.branches.unreached if self.branches else ()

    @property
    def unreached_lines(self) -> list[int]:
        """Return the lines of `unreached`, which has their files."""
        return sorted({gap.line for gap in self.unreached})

    def add_sample(self, sample: Sample) -> None:
        self.largest_size = max(self.largest_size, measure_largest_size(sample))
        for name, size in (sample.sizes or {}).items():
            self.largest_sizes[name] = max(self.largest_sizes.get(name, 0), size)


def measure_largest_size(sample: Sample) -> int:
    """Return the greatest size or length of a dimension in `sample`. A scalar has length 1."""
    lengths = chain.from_iterable(map(iterate_lengths, sample.case))
    return max([1, *lengths, *(sample.sizes or {}).values()])


def iterate_lengths(value: object) -> Iterator[int]:
    """Yield the dimensions of `value`, and then those of the contents of a cell or struct."""
    yield from getattr(value, "shape", ())
    if isinstance(value, CellArray | Struct):
        items = value.items if isinstance(value, CellArray) else chain(*value.fields.values())
        for item in items:
            yield from iterate_lengths(item)


def describe_gap(gap: RecordedGap) -> str:
    return f"{gap.file} line {gap.line}: {gap.description}"
