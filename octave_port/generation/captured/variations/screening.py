"""Run the reference under a limit on its statements, to find the cases that are valid for it."""

from collections.abc import Hashable, Sequence

from octave_port.execution.octave_runner import OctaveRunner
from octave_port.generation.inference.candidates.slots import create_slots
from octave_port.generation.inference.evidence.descriptions import list_comment_lines
from octave_port.generation.inference.evidence.usage import get_main_module
from octave_port.generation.inference.trials.harness import HarnessRunner
from octave_port.generation.inference.trials.results import Flaw, TrialResult
from octave_port.generation.inference.trials.session import TrialSession
from octave_port.values.arguments import Case
from octave_port.values.codec import encode_values

# The statements of one call: about 1.5 s. A slower captured call is checked, but not varied.
MAX_STEPS_PER_CALL = 100_000
# The statements of all calls of one search: about 15 s.
MAX_TOTAL_STEPS = 1_000_000
# A variation may take this many times the statements of the slowest captured call, or the minimum.
_STEP_GROWTH, _MIN_STEPS_PER_CALL = 4, 5000
_SKIPPED = TrialResult(Flaw.SKIPPED)


class Screen:
    """Runs the function of `harness`. `slots` has the evidence of its code about each argument."""

    def __init__(self, harness: HarnessRunner, timeout: float) -> None:
        self.function, self._timeout = harness.function, timeout
        comment_lines = list_comment_lines(get_main_module(self.function))
        self.slots = create_slots(self.function, comment_lines) if self.function.parameters else []
        self._session = TrialSession(harness, self.slots, numeric_only=False)
        self._max_steps = MAX_STEPS_PER_CALL
        self.total_steps = 0

    @property
    def is_exhausted(self) -> bool:
        return self.total_steps > MAX_TOTAL_STEPS or self._session.is_exhausted

    def calibrate_limit(self, results: Sequence[TrialResult]) -> None:
        """Limit later calls by the statements in the `results` of the captured calls."""
        step_count = max((r.step_count for r in results if r.has_returned), default=0)
        self._max_steps = min(_STEP_GROWTH * step_count + _MIN_STEPS_PER_CALL, MAX_STEPS_PER_CALL)

    def run_cases(
        self, cases: Sequence[Case], max_steps: float = MAX_TOTAL_STEPS
    ) -> list[TrialResult]:
        """Return the result of each of `cases`. Those after about `max_steps` are skipped."""
        results = [_SKIPPED] * len(cases)
        pending, last_step = list(range(len(cases))), self.total_steps + max_steps
        while pending and not self.is_exhausted and self.total_steps < last_step:
            job_results = self._session.run_arguments([cases[i] for i in pending], self._max_steps)
            for index, result in zip(pending, job_results, strict=True):
                results[index] = result
                self.total_steps += result.step_count
            pending = [index for index in pending if results[index].flaws == Flaw.SKIPPED]
        return results

    def compute_output_keys(self, cases: Sequence[Case]) -> list[Hashable | None]:
        """Return for each of `cases` a key of the reference's outputs, or None if it fails."""
        is_repeatable = self.function.outputs and not self.function.uses_random_numbers
        results = self.run_cases(cases, MAX_TOTAL_STEPS / 4) if is_repeatable else []
        indices = [index for index, result in enumerate(results) if result.has_returned]
        with OctaveRunner(self.function, timeout=self._timeout) as runner:
            runner.samples_functions = False
            outcomes = runner.run_cases([cases[index] for index in indices])
        keys = {
            i: encode_values(o.outputs) for i, o in zip(indices, outcomes, strict=True) if o.outputs
        }
        return [keys.get(index) for index in range(len(cases))]
