"""How far the effects of one case vary between runs of the reference."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum

from octave_port.values.model import Array


class MeasurementLevel(IntEnum):
    """The runs of the reference that have been made. Each level includes the earlier ones."""

    # One with another clock and other figure properties, if the reference reads any.
    INVENTED_VALUES = 0
    # The first few with perturbed operations.
    OPERATIONS = 1
    # Enough of those to say that an effect differs.
    CONFIRMED = 2


RECORDING_LEVEL = MeasurementLevel.CONFIRMED


class VariationCause(IntEnum):
    """Why an effect is not the same in each run. A larger value takes precedence."""

    NONE = 0
    ROUNDING = 1
    INVENTED_VALUE = 2
    # Such as the output of a shell command.
    ENVIRONMENT = 3


@dataclass(frozen=True, slots=True)
class LeafVariation:
    """How one leaf varies. Each array has the shape of the leaf, or is 0-d and holds for all."""

    # The largest move of each entry in a perturbed run, rounded up to a power of two. It is Inf if
    # a run lacked the entry or changed whether it is finite.
    moves: Array
    # The move that the entry might have had, to judge by its neighbours.
    assumed_moves: Array
    # Whether a perturbed run negated the entry. `moves` then has the move of its magnitude.
    sign_flips: Array
    # The `VariationCause` by which the entry changes in a run that is not perturbed, as uint8.
    causes: Array
    # Why a run lacked the leaf, or gave it another shape.
    instability: VariationCause = VariationCause.NONE


@dataclass(frozen=True)
class RunTotals:
    """The totals of the perturbed runs of one case."""

    started_count: int = 0
    # Of the runs with random errors that ended as the reference does.
    completed_count: int = 0
    # Of the most expensive run, in perturbed operators.
    run_work: int = 0
    # The most loop iterations and calls in one run, and the most of those that were not perturbed.
    iteration_count: int = 0
    skipped_count: int = 0
    # The most terms that a sum may have, in an array or over iterations.
    term_count: int = 0
    # The iterations of long loops that have a condition, in the first run that had any.
    loop_exits: tuple[int, ...] = ()
    # If a perturbed run has missed the exit of a loop: the iterations at which later runs leave it.
    max_iterations: int = 0
    # Whether noise has made an index fractional, so that later runs round near an integer.
    keeps_integers: bool = False
    is_inexact: bool = False
    has_saturated: bool = False
    # Whether rounding decides if the reference raises an error.
    may_raise: bool = False


@dataclass(frozen=True)
class EffectTolerances:
    """The measurements of one case, from which a `Judge` derives the tolerance of each entry."""

    level: MeasurementLevel
    # By the key of the leaf. A leaf that is the same in every run is omitted.
    leaves: Mapping[str, LeafVariation] = field(default_factory=dict)
    # The largest magnitude among the accurate entries of all leaves.
    scale: float = 0.0
    totals: RunTotals = RunTotals()
