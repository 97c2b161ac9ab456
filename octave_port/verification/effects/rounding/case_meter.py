"""Accumulate the further runs of one case into its measurement."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from octave_port.execution.effects.model import Effects
from octave_port.recording.effects.tolerances import (
    EffectTolerances,
    MeasurementLevel,
    RunTotals,
    VariationCause,
)
from octave_port.values.arguments import Case
from octave_port.values.model import Array
from octave_port.values.traversal import list_numeric_arrays
from octave_port.verification.effects.rounding.leaves import list_all_leaves
from octave_port.verification.effects.rounding.sampled_runs import SampledRun
from octave_port.verification.effects.tolerances.neighbours import assume_moves
from octave_port.verification.effects.tolerances.variations import (
    NO_VARIATION,
    add_variations,
    compute_magnitudes,
    find_accurate_entries,
)
from octave_port.verification.rounding.estimates import is_rejection
from octave_port.verification.rounding.perturbed_runs import RunSettings

# The work of starting a run, of capturing and comparing its effects, and of a shared random draw.
WORK_PER_RUN, WORK_PER_LEAF, WORK_PER_ENTRY = 150, 10, 1 / 500
WORK_PER_OUTPUT = WORK_PER_DRAW = 3


class CaseMeter:
    """Measures the case on which the reference had `effects`, starting from `earlier`."""

    def __init__(self, case: Case, effects: Effects, earlier: EffectTolerances | None) -> None:
        self.case, self.effects = case, effects
        self.totals = earlier.totals if earlier else RunTotals()
        self._variations = dict(earlier.leaves) if earlier else {}

    @cached_property
    def _leaves(self) -> dict[str, Array]:
        return list_all_leaves(self.effects)

    @cached_property
    def _overhead_work(self) -> int:
        """The work of a run that its operations do not account for."""
        return int(
            WORK_PER_RUN
            + WORK_PER_LEAF * len(self._leaves)
            + WORK_PER_ENTRY * sum(leaf.size for leaf in self._leaves.values())
            + WORK_PER_OUTPUT * len(self.effects.printed)
            + WORK_PER_DRAW * sum(draw.call_count for draw in self.effects.draws)
        )

    def add_unperturbed_run(self, effects: Effects, cause: VariationCause) -> None:
        """Attribute to `cause` each difference of `effects` from the original ones."""
        add_variations(self._variations, self._leaves, list_all_leaves(effects), cause)

    def add_perturbed_run(self, run: SampledRun, settings: RunSettings) -> None:
        """Add the moves and the counters of `run`, which was made with `settings`."""
        effects, original, totals = run.effects, self.effects, self.totals
        # The perturbed copy has other line numbers, so the location of an error says nothing.
        is_complete = (effects.outcome.status, effects.outcome.error_kind) == (
            original.outcome.status,
            original.outcome.error_kind,
        )
        # Noise that makes an index fractional, or a timeout, is no evidence about the reference.
        is_diverted = not is_complete and (
            is_rejection(effects.outcome) or effects.outcome.status == "returned"
        )
        has_bad_index = not (is_complete or is_diverted) and effects.outcome.status == "error"
        if not is_complete:
            # The other effects may not have had their final values.
            effects = Effects(effects.outcome, printed=effects.printed)
        add_variations(
            self._variations,
            self._leaves,
            list_all_leaves(effects),
            VariationCause.ROUNDING,
            is_partial=not is_complete,
        )
        self.totals = replace(
            totals,
            started_count=totals.started_count + 1,
            completed_count=totals.completed_count + (is_complete and not settings.is_snapping),
            run_work=max(totals.run_work, run.work + self._overhead_work),
            iteration_count=max(totals.iteration_count, run.iteration_count),
            skipped_count=max(totals.skipped_count, run.skipped_count),
            term_count=max(totals.term_count, run.term_count, run.iteration_count),
            loop_exits=totals.loop_exits or run.loop_exits,
            is_inexact=totals.is_inexact or run.is_inexact or not is_complete,
            has_saturated=totals.has_saturated or run.has_saturated,
            keeps_integers=totals.keeps_integers or has_bad_index,
            may_raise=totals.may_raise or is_diverted,
        )

    def build_tolerances(self, level: MeasurementLevel) -> EffectTolerances:
        """Return the measurement from all runs so far, which are those of `level`."""
        if level < MeasurementLevel.OPERATIONS:
            return EffectTolerances(level, self._variations)
        assume_moves(self._variations, self._leaves, is_sampled=self.totals.skipped_count > 0)
        return EffectTolerances(level, self._variations, self._measure_scale(), self.totals)

    def _measure_scale(self) -> float:
        """Return the largest magnitude in the arguments and the accurate entries of the leaves."""
        arguments = (np.asarray(array, complex) for array in list_numeric_arrays(self.case))
        scale = max((float(compute_magnitudes(a).max(initial=0)) for a in arguments), default=0.0)
        for key, leaf in self._leaves.items():
            is_accurate = find_accurate_entries(leaf, self._variations.get(key, NO_VARIATION))
            scale = float(compute_magnitudes(leaf).max(initial=scale, where=is_accurate))
        return scale
