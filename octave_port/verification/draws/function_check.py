"""Decide whether the failures of a random function come from draws that cannot be aligned."""

import random
from collections.abc import Sequence

from octave_port.errors import UncheckedError
from octave_port.execution.effects.draws.function_runs import log_draws
from octave_port.execution.effects.draws.model import Draw
from octave_port.execution.runner import Runner
from octave_port.execution.seeds import get_seed
from octave_port.execution.workers.steps import enter_step
from octave_port.recording.model import Observation
from octave_port.values.codec import encode_values
from octave_port.values.traversal import CallStep
from octave_port.verification.case_results import CaseResult
from octave_port.verification.diagnosis.sampling import sample_evenly
from octave_port.verification.draws.misalignment import (
    describe_count_difference,
    find_draw_misalignment,
)
from octave_port.verification.draws.sequences import count_calls
from octave_port.verification.draws.targets import create_target_finder
from octave_port.verification.leaves.alignment import LeafAligner
from octave_port.verification.relaxations.relaxations import Relaxations

# The failures whose draws are compared.
MAX_LOGGED_FAILURES = 24
# On a square or tiny case, the draws of a faithful port can match those that they do not follow.
# A faulty port is misaligned by chance on fewer of its failures than this.
MIN_MISALIGNED_FRACTION = 0.25
# A recording has the logs of a random sample of its cases, with about this many entries in total.
MAX_RECORDED_ENTRIES = 20_000
_CASES_PER_STEP = 50
_HIDDEN_GENERATOR = Draw("unshared", "a generator that is not shared", "unshared", (), 1)
_RANDOM_HANDLE_REASON = (
    "The random numbers cannot be aligned: a returned function draws them when it is called."
)


def record_draws(runner: Runner, observations: Sequence[Observation]) -> None:
    """Set `draws` on as many of `observations` as MAX_RECORDED_ENTRIES allows."""
    pending = [observation for observation in observations if observation.draws is None]
    random.Random(0).shuffle(pending)
    entry_count, add_targets = 0, create_target_finder(runner)
    while pending and entry_count < MAX_RECORDED_ENTRIES:
        batch, pending = pending[:_CASES_PER_STEP], pending[_CASES_PER_STEP:]
        with enter_step(f"logging random draws, with {len(pending)} cases to follow"):
            logs = log_draws(runner, [observation.case for observation in batch])
        for observation, draws in zip(batch, logs, strict=True):
            observation.draws = draws and add_targets(draws)
            entry_count += len(draws or ())


class DrawCheck:
    """Compares the draws of `candidate` with those of `reference`, or else with recorded ones."""

    def __init__(
        self,
        reference: Runner | None,
        candidate: Runner,
        output_names: Sequence[str],
        relaxations: Relaxations | None,
    ) -> None:
        self._reference, self._candidate = reference, candidate
        self._output_names, self._aligner = output_names, LeafAligner(output_names, relaxations)

    @enter_step("comparing random draws")
    def validate_alignment(self, results: Sequence[CaseResult]) -> None:
        """Raise UncheckedError if a faithful port could have the failures among `results`."""
        failures = [result for result in results if result.has_failed]
        if any(r.actual.is_defect or r.actual.status in ("timeout", "crashed") for r in failures):
            return
        if not self._reference:
            logged = [r for r in results if r.observation.draws is not None]
            failures = [result for result in logged if result.has_failed] or logged
        failures = sample_evenly(failures, MAX_LOGGED_FAILURES)
        reasons = list(filter(None, map(self._find_reason, failures, self._log_port(failures))))
        if reasons and len(reasons) >= MIN_MISALIGNED_FRACTION * len(failures):
            raise UncheckedError(reasons[len(reasons) // 2])

    @enter_step("comparing the counterexample's draws")
    def describe_counterexample(self, result: CaseResult) -> str | None:
        """Return a note on the random numbers of `result`, if the reference drew any."""
        note = (
            f"In the counterexample both sides read the random numbers of case seed "
            f"{get_seed(result.case)}. The same check repeats them."
        )
        if result.actual.status in ("timeout", "crashed"):
            return note
        (actual,), expected = self._log_port([result]), result.observation.draws
        if expected and (difference := describe_count_difference(expected, actual)):
            note += f" {difference}"
        return None if expected == () else note

    def _log_port(self, results: Sequence[CaseResult]) -> list[tuple[Draw, ...]]:
        """Return the port's draws on `results`, whose observations gain the reference's."""
        if self._reference:
            record_draws(self._reference, [result.observation for result in results])
        cases = self._aligner.convert_cases([result.case for result in results])
        logs, add_targets = [], create_target_finder(self._candidate)
        for result, draws, repeat in zip(
            results,
            log_draws(self._candidate, cases),
            self._candidate.run_cases(cases),
            strict=True,
        ):
            is_repeatable = encode_values(repeat.outputs) == encode_values(result.actual.outputs)
            hidden = () if is_repeatable else (_HIDDEN_GENERATOR,)
            logs.append((*add_targets(draws or ()), *hidden))
        return logs

    def _find_reason(self, result: CaseResult, actual: Sequence[Draw]) -> str | None:
        """Return why the port's draws `actual` cannot be aligned on `result`, or None."""
        expected = result.observation.draws or ()
        outputs = (
            dict(zip(self._output_names, outcome.outputs, strict=False))
            for outcome in (result.observation.outcome, result.actual)
        )
        if misalignment := find_draw_misalignment(expected, actual, *outputs):
            return misalignment.reason
        steps = (step for mismatch in result.failures for step in mismatch.path.steps)
        is_in_call = any(isinstance(step, CallStep) for step in steps)
        # Only Python's log has the draws of a returned function.
        if is_in_call and count_calls(actual) - count_calls(expected):
            return _RANDOM_HANDLE_REASON
        return None
