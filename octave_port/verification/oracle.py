"""Run the live reference on cases, and reject outcomes that are no evidence about it."""

import operator
import re
from collections.abc import Callable, Sequence

from octave_port.errors import UncheckedError
from octave_port.execution.calls import Outcome
from octave_port.execution.missing_dependencies import describe_missing_dependency
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.recording.model import Observation
from octave_port.spec.model import InputSpec, Sample
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.arguments import Case
from octave_port.values.formatting import format_call
from octave_port.verification.comparison import compute_base_tolerance, measure_output_errors
from octave_port.verification.leaves.alignment import LeafAligner
from octave_port.verification.relaxations.relaxations import Relaxations

_UNREADABLE_FILE_ERROR = re.compile(r"^(parse|syntax) error|^\w+: unable to (find|open) file")


class Oracle:
    def __init__(
        self,
        runner: OctaveRunner,
        input_spec: InputSpec | None,
        relaxations: Relaxations | None = None,
    ) -> None:
        self.runner, self.input_spec = runner, input_spec
        # An engine replaces it with its own.
        self.aligner = LeafAligner(runner.function.outputs, relaxations)
        self._has_returned = False

    @property
    def relaxations(self) -> Relaxations | None:
        return self.aligner.relaxations

    @relaxations.setter
    def relaxations(self, relaxations: Relaxations | None) -> None:
        self.aligner.relaxations = relaxations

    def start_samples(self, samples: Sequence[Sample]) -> Callable[[], list[Observation]]:
        """Start the reference on `samples`, and return a function that waits for the outcomes."""
        cases = [sample.case for sample in samples]
        wait_for_outcomes = self.runner.start_cases(cases)

        def collect_observations() -> list[Observation]:
            outcomes = wait_for_outcomes()
            self._validate_completion(cases, outcomes)
            self._validate_dependencies(outcomes)
            if self.runner.function.uses_random_numbers and not self._has_returned:
                self._validate_determinism(cases, outcomes)
            self._has_returned |= any(outcome.outputs for outcome in outcomes)
            return list(map(Observation, samples, outcomes))

        return collect_observations

    def run_cases(self, cases: Sequence[Case]) -> list[Outcome]:
        """Return the outcomes of `cases`. Raise UncheckedError for a timeout or a crash."""
        outcomes = self.runner.run_cases(cases)
        self._validate_completion(cases, outcomes)
        return outcomes

    def _validate_completion(self, cases: Sequence[Case], outcomes: list[Outcome]) -> None:
        """Raise UncheckedError if the reference timed out or crashed on one of `cases`."""
        for case, outcome in zip(cases, outcomes, strict=True):
            if outcome.status in ("timeout", "crashed"):
                call = format_call(self.runner.function.name, case)
                reason = f"The reference {outcome.message} on {call}."
                if outcome.status == "timeout":
                    reason += " If it is only slow, raise --timeout."
                raise UncheckedError(reason)

    def _validate_determinism(self, cases: list[Case], outcomes: list[Outcome]) -> None:
        """Raise UncheckedError unless a second run of `cases` gives `outcomes`.

        The last digits may change, as they do if `eps * randn` is added to avoid dividing by zero.
        """
        repeats = self.run_cases(cases)
        for original, repeat in zip(
            map(self.aligner.flatten_outcome, outcomes), repeats, strict=True
        ):
            aligned = self.aligner.align_outcome(original, repeat, (), is_port=False)
            errors = measure_output_errors(original, aligned)
            tolerances = list(map(compute_base_tolerance, original.comparands)) or [0.0]
            if any(map(operator.gt, errors, tolerances)):
                raise UncheckedError(
                    "The reference draws random numbers that cannot be shared, so it has no one "
                    "answer to compare with. Pass them in as an argument."
                )

    def _validate_dependencies(self, outcomes: list[Outcome]) -> None:
        """Raise UncheckedError for a missing function or file, whose error is no valid outcome."""
        for kind, message in {(o.error_kind, o.message) for o in outcomes if o.message}:
            if reason := describe_missing_input(self.runner.function, kind, message):
                raise UncheckedError(reason)


def describe_missing_input(function: OctaveFunction, error_kind: str, message: str) -> str | None:
    """Return which function or file `function` lacks, if its error shows that, or else None."""
    if reason := describe_missing_dependency(message):
        return reason
    name = re.search(r"'(\w+)'", message)
    is_undefined = error_kind == "Octave:undefined-function"
    if is_undefined and not (name and function.has_variable(name[1])):
        return (
            f"The reference uses something that Octave lacks: {message}. "
            "A helper goes beside it, in private/, or in a directory that --path names."
        )
    if _UNREADABLE_FILE_ERROR.search(message) and not function.raises_message(message):
        return f"The reference needs a file that it cannot read: {message}"
    return None
