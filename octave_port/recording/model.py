"""What a recording holds: cases, the reference's outcomes on them, and its rounding error."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from octave_port.execution.calls import Outcome
from octave_port.execution.data_files import DataFile
from octave_port.execution.effects.draws.model import Draw
from octave_port.recording.coverage import RecordedCoverage
from octave_port.spec.model import Sample
from octave_port.values.arguments import Case
from octave_port.values.model import Array, Opaque, SampledFunction, Value

_PYTHON_DTYPES = frozenset(map(np.dtype, (np.float64, np.complex128, np.int64, np.bool_)))


class Depth(IntEnum):
    """What has been perturbed to measure rounding. Each depth includes the earlier ones."""

    INPUTS = 0
    # Every inexact operation, in a few runs.
    OPERATIONS = 1
    # In enough runs that a live check can say that a case differs.
    CONFIRMED = 2


@dataclass(frozen=True, slots=True)
class LeafTolerance:
    """How far rounding error can move one leaf of the reference's outputs, in absolute terms."""

    # The largest error that passes: for each entry, or one for all.
    pass_tolerance: Array | float = 0.0
    # The largest error of any entry that is inconclusive.
    inconclusive_tolerance: float = 0.0
    # Whether the leaf jumps when the inputs move in their last digits.
    is_on_tie: bool = False


@dataclass(frozen=True, slots=True)
class RoundingEstimate:
    """The tolerances of one case: one for each leaf, or one if the reference raised an error."""

    leaves: tuple[LeafTolerance, ...]
    depth: Depth
    # Whether rounding can make the reference raise an error, although it returned.
    may_raise: bool = False


@dataclass(slots=True)
class Observation:
    """One case with the reference's outcome.

    `rounding` costs more calls, so a live check measures it only on a mismatch.
    """

    sample: Sample
    outcome: Outcome
    rounding: RoundingEstimate | None = None
    # The log of the reference's random draws, if it has been taken.
    draws: tuple[Draw, ...] | None = None

    @property
    def case(self) -> Case:
        return self.sample.case


@dataclass(frozen=True)
class ReferenceMetadata:
    """The facts about the reference that a check needs, whether it is live or replayed."""

    name: str
    parameters: tuple[str, ...]
    outputs: tuple[str, ...]
    octave_version: str
    notes: tuple[str, ...] = ()
    # For a function with `varargout`: the values of `nargout` at which it gives the leading
    # outputs of a call that requests all of them.
    prefix_output_counts: tuple[int, ...] = ()
    # Whether both sides draw the shared random numbers of each case's seed.
    shares_draws: bool = False


@dataclass(frozen=True)
class CallSource:
    """A script of `--calls-from`. Its paths are relative to the directory of the reference."""

    script: str
    # The script itself, its helpers and its data files.
    files: tuple[DataFile, ...]
    # A SHA-256 of its answers to `input`, or None if it had none.
    stdin_digest: str | None = None


@dataclass(frozen=True)
class Recording:
    """The observations of one reference, each with its rounding measured."""

    metadata: ReferenceMetadata
    # A digest of the reference and its helpers. A recording does not hold their source.
    fingerprint: str
    # The inputs line, or None if the cases are fixed or come from Hypothesis strategies.
    inputs: str | None
    seed: int
    observations: Sequence[Observation]
    has_fixed_cases: bool = False
    # The files that the reference read; None if its file access was not intercepted.
    data_files: tuple[DataFile, ...] | None = None
    # The text of each `--call`. Their observations come first.
    calls: tuple[str, ...] = ()
    has_inferred_inputs: bool = False
    # The directories of `--path`, relative to the directory of the reference.
    search_path: tuple[str, ...] = ()
    # None if it was not measured.
    coverage: RecordedCoverage | None = None
    # The observations of their calls follow those of `calls`.
    call_sources: tuple[CallSource, ...] = ()

    @property
    def leading_count(self) -> int:
        """Return the number of fixed and captured calls that run before the other cases."""
        origins = enumerate((observation.sample.origin for observation in self.observations), 1)
        captured_ends = (end for end, origin in origins if origin and not origin.is_variation)
        return max(captured_ends, default=0 if self.has_fixed_cases else len(self.calls))


def restore_case(values: Sequence[Value]) -> Case:
    """Return the case that was stored as `values`, with Python scalars for their 0-d arrays.

    Raises ValueError for a value that cannot be an argument.
    """
    if any(isinstance(value, Opaque | SampledFunction) for value in values):
        raise ValueError("an argument has no content")
    return tuple(
        value.item()
        if isinstance(value, np.ndarray) and not value.ndim and value.dtype in _PYTHON_DTYPES
        else value
        for value in values
    )
