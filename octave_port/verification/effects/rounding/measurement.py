"""Measure how the effects of the reference vary with its clock and its rounding errors."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from octave_port.execution.effects.model import Effects
from octave_port.execution.effects.octave.runner import OctaveEffectRunner
from octave_port.execution.workers.steps import enter_step
from octave_port.recording.effects.tolerances import (
    EffectTolerances,
    MeasurementLevel,
    RunTotals,
    VariationCause,
)
from octave_port.values.arguments import Case
from octave_port.verification.effects.rounding.case_meter import CaseMeter
from octave_port.verification.effects.rounding.sampled_runs import RunRequest, SampledRunner
from octave_port.verification.rounding.perturbed_runs import (
    CONFIRMING_RUNS,
    FIRST_RUNS,
    RunSettings,
)

# The runs for functions, with the snapping one early, because a long script gets only the first.
RUNS = (*FIRST_RUNS[:2], FIRST_RUNS[-1], *FIRST_RUNS[2:-1], *CONFIRMING_RUNS)
# A case has as many of FIRST_RUNS as fit this work, about 0.6 s, and at least one.
MAX_FIRST_WORK = 6_000
# The cases of one measurement share this work for the runs that confirm.
MAX_CONFIRMATION_WORK = 5_000
# However long the script is, a difference is confirmed by the opposite run and the snapping one.
MIN_CONFIRMED_RUN_COUNT = 3
# The runs of one job, whose effects are in memory together.
MAX_RUNS_PER_JOB = 200
# After this many runs that timed out or crashed, the others are not made.
MAX_ABORTED_COUNT = 2
# A loop with a condition that has skipped no iteration has had at most this many.
MIN_LOOP_LIMIT = 64
# Their results can change between runs, and no shadow replaces them.
_ENVIRONMENT_FUNCTIONS = frozenset(
    """dos getrusage memory mkstemp perl popen popen2 python shell_cmd system tempname unix urlread
    webread""".split()  # noqa: SIM905
)
_UNPERTURBED = RunSettings(0, 0)


@enter_step("measuring rounding")
def measure_effects(
    runner: OctaveEffectRunner,
    cases: Sequence[Case],
    effects: Sequence[Effects],
    *,
    level: MeasurementLevel,
    earlier: Sequence[EffectTolerances | None] | None = None,
) -> list[EffectTolerances]:
    """Return the measurement at `level` of each of `cases`, on which `runner` gave `effects`.

    With `earlier`, the result for those cases at a lower level, only the further runs are made.
    """
    previous = earlier or [None] * len(cases)
    meters = [CaseMeter(*row) for row in zip(cases, effects, previous, strict=True)]
    ended = [m for m in meters if m.effects.outcome.status in ("returned", "error")]
    measured = {meter for meter, tolerances in zip(meters, previous, strict=True) if tolerances}
    _add_unperturbed_runs(runner, [meter for meter in ended if meter not in measured])
    if level >= MeasurementLevel.OPERATIONS:
        scheduler = _RunScheduler(runner, ended)
        scheduler.add_runs(lambda _: 1)
        # A run that failed says little of the work, so the count is then taken after the second.
        scheduler.add_runs(lambda totals: 1 if totals.completed_count else 2)
        scheduler.add_runs(_count_first_runs)
        if level >= MeasurementLevel.CONFIRMED:
            scheduler.add_runs(lambda totals: _count_all_runs(totals, len(ended)))
    return [meter.build_tolerances(level) for meter in meters]


def _add_unperturbed_runs(runner: OctaveEffectRunner, meters: Sequence[CaseMeter]) -> None:
    """Run again the cases that may depend on the environment, a clock or a figure property."""
    if meters and not _ENVIRONMENT_FUNCTIONS.isdisjoint(runner.function.possible_identifiers):
        _repeat_cases(runner, meters, VariationCause.ENVIRONMENT)
    if invented := [meter for meter in meters if meter.effects.has_invented_values]:
        with runner.create_variant(1) as variant:
            _repeat_cases(variant, invented, VariationCause.INVENTED_VALUE)


def _repeat_cases(
    runner: OctaveEffectRunner, meters: Sequence[CaseMeter], cause: VariationCause
) -> None:
    for meter, effects in zip(meters, runner.run_cases([m.case for m in meters]), strict=True):
        meter.add_unperturbed_run(effects, cause)


def _is_exact(totals: RunTotals) -> bool:
    """Return whether every operation was exact, so that further runs would be the same."""
    return not (totals.is_inexact or totals.skipped_count)


def _count_first_runs(totals: RunTotals) -> int:
    """Return the number of runs of the level OPERATIONS, given the `totals` of the first."""
    if _is_exact(totals):
        return 1
    return max(min(MAX_FIRST_WORK // totals.run_work, len(FIRST_RUNS)), 1)


def _count_all_runs(totals: RunTotals, case_count: int) -> int:
    """Return the number of runs of the level CONFIRMED."""
    if _is_exact(totals):
        return 1
    further_count = MAX_CONFIRMATION_WORK // (case_count * totals.run_work)
    return max(_count_first_runs(totals) + further_count, MIN_CONFIRMED_RUN_COUNT)


class _RunScheduler:
    """Gives each of `meters` its next perturbed runs, in as few jobs as possible."""

    def __init__(self, runner: OctaveEffectRunner, meters: Sequence[CaseMeter]) -> None:
        self._runner, self._meters = runner, meters
        self._aborted_count = 0

    @cached_property
    def _sampled_runner(self) -> SampledRunner:
        return SampledRunner(self._runner)

    def add_runs(self, count_runs: Callable[[RunTotals], int]) -> None:
        """Run each case until it has had as many of RUNS as `count_runs` gives for its totals."""
        pending = [
            (meter, settings)
            for meter in self._meters
            if meter.totals.run_work or not meter.totals.started_count
            for settings in RUNS[meter.totals.started_count : count_runs(meter.totals)]
        ]
        while pending and self._aborted_count < MAX_ABORTED_COUNT:
            batch = pending[:MAX_RUNS_PER_JOB]
            runs = self._sampled_runner.run_requests(
                [RunRequest(m.case, settings, m.totals) for m, settings in batch]
            )
            if any(run.effects.outcome.status in ("timeout", "crashed") for run in runs):
                self._aborted_count += 1
                self._limit_loops()
                continue
            for (meter, settings), run in zip(batch, runs, strict=True):
                meter.add_perturbed_run(run, settings)
            del pending[:MAX_RUNS_PER_JOB]

    def _limit_loops(self) -> None:
        """Make later runs leave a loop at twice the iterations of the original's longest."""
        meters = [meter for meter in self._meters if not meter.totals.max_iterations]
        runs = self._sampled_runner.run_requests(
            [RunRequest(m.case, _UNPERTURBED, m.totals) for m in meters]
        )
        for meter, run in zip(meters, runs, strict=True):
            meter.totals = replace(
                meter.totals, max_iterations=2 * max((*run.loop_exits, MIN_LOOP_LIMIT))
            )
