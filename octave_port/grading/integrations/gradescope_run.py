"""Grade one submission inside Gradescope's container, within its time and memory limits.

Gradescope gives 0 points to a run that reaches its time limit, whatever `results.json` holds, so
the run ends before that. Each function is graded in a supervised process, for a share of the time.
"""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from octave_port.errors import InputError
from octave_port.execution.sandbox.backends import UnprivilegedUserSandbox
from octave_port.execution.sandbox.supervisor import MemoryLimitError, run_supervised
from octave_port.execution.sandbox.worker_factory import open_worker_factory
from octave_port.grading import limits
from octave_port.grading.assignment import load_assignment
from octave_port.grading.feedback import causes
from octave_port.grading.feedback.causes import GradingCause
from octave_port.grading.integrations.gradescope_export import ASSIGNMENT_FILE_NAME, KEY_FILE_NAME
from octave_port.grading.integrations.key_file import read_key_file
from octave_port.grading.invocation.submission_runner import SubmissionRunner
from octave_port.grading.references.answer_key import AnswerKey
from octave_port.grading.references.reference_runner import open_references
from octave_port.grading.results import FunctionResult, SubmissionResult
from octave_port.grading.scoring import grade_function
from octave_port.grading.submissions.downloads import create_single_submission

# The rest of the time limit is for starting up, cleaning up and Gradescope's steps.
_USABLE_TIME_FRACTION = 0.9
# The first pass is short, so that fast functions are graded before slow ones use up the time.
_FIRST_PASS_FRACTION = 0.25
# A retry starts from the first case, so it needs this many times the time that was too short.
_MIN_RETRY_RATIO = 1.25


@dataclass(frozen=True)
class RunLimits:
    """The timeout of one call of a submitted function, and the container's time and memory."""

    call_seconds: float
    total_seconds: float
    memory_bytes: int


class _UngradedHelper(BaseException):
    """Unwinds `grade_function`, which would report an `Exception` as the function's result."""


def grade_within_limits(
    root: Path,
    requested_names: Sequence[str] | None,
    run_limits: RunLimits,
    save_result: Callable[[SubmissionResult], None],
) -> None:
    """Grade `root`/submission with the assignment in `root`/source.

    `save_result` receives the points so far: at the start, and after each function.
    """
    _restrict_to_superuser(root)
    _AutograderRun(root, requested_names, run_limits, save_result).grade_functions()


def _restrict_to_superuser(root: Path) -> None:
    """Deny other users access to the references, the results and the student's metadata."""
    if os.geteuid() != 0:
        raise InputError("the autograder has to start as root, to run submissions as another user")
    (root / "results").mkdir(exist_ok=True)
    for directory in (root, root / "source", root / "results"):
        directory.chmod(0o700)


class _AutograderRun:
    """Divides the remaining time among the functions, and holds their latest results."""

    def __init__(
        self,
        root: Path,
        requested_names: Sequence[str] | None,
        run_limits: RunLimits,
        save_result: Callable[[SubmissionResult], None],
    ) -> None:
        self._deadline = time.monotonic() + _USABLE_TIME_FRACTION * run_limits.total_seconds
        self._root, self._limits, self._save_result = root, run_limits, save_result
        self._assignment = load_assignment(root / "source" / ASSIGNMENT_FILE_NAME, requested_names)
        self._results = {
            name: self._build_result(name, causes.AUTOGRADER_STOPPED)
            for name in self._assignment.tasks
        }
        # For each function that was started: the time limit of its latest attempt.
        self._allowed_seconds: dict[str, float] = {}
        self._save_current_results()
        self._expected_outputs = read_key_file(root / "source" / KEY_FILE_NAME)

    def grade_functions(self) -> None:
        """Grade each scored function once, then retry those that need more time while it lasts."""
        names = self._assignment.scored_names
        first_pass_seconds = _FIRST_PASS_FRACTION * self._get_remaining_seconds() / len(names)
        for name in names:
            if name not in self._allowed_seconds:
                self._grade_with_helpers(name, first_pass_seconds)
        has_retried = True
        while has_retried:
            has_retried = False
            timed_out_names = [
                name
                for name in names
                if self._results[name].cause_id == causes.AUTOGRADER_TIME_LIMIT.id
            ]
            for index, name in enumerate(timed_out_names):
                seconds = self._get_remaining_seconds() / (len(timed_out_names) - index)
                if seconds > _MIN_RETRY_RATIO * self._allowed_seconds[name]:
                    self._grade_with_helpers(name, seconds)
                    has_retried = True

    def _get_remaining_seconds(self) -> float:
        return self._deadline - time.monotonic()

    def _grade_with_helpers(self, name: str, seconds: float) -> None:
        """Grade the function `name` for up to `seconds`, and save its result.

        A helper is graded first and separately, so that its time and memory are charged to it.
        """
        self._allowed_seconds[name] = seconds
        while isinstance(reply := self._grade_supervised(name, seconds), str):
            self._grade_with_helpers(reply, seconds)
        self._results[name] = reply
        self._save_current_results()

    def _grade_supervised(self, name: str, seconds: float) -> FunctionResult | str:
        """Return the reply of `_grade_in_child`, or a result that says why there is none."""
        deadline = min(time.monotonic() + seconds, self._deadline)
        task = partial(self._grade_in_child, name)
        try:
            return run_supervised(task, deadline, self._limits.memory_bytes)
        except TimeoutError:
            detail = f"It was stopped after {seconds:.3g} s, its share of the time."
            return self._build_result(name, causes.AUTOGRADER_TIME_LIMIT, detail)
        except MemoryLimitError as error:
            detail = f"The autograder has {self._limits.memory_bytes // limits.MB} MB in all."
            if error.is_other_user:
                return self._build_result(name, causes.OUT_OF_MEMORY, detail)
            return self._build_result(name, causes.GRADER_FAILURE, detail)
        except OSError as error:
            detail = f"{type(error).__name__}: {error}"
            return self._build_result(name, causes.GRADER_FAILURE, detail)

    def _grade_in_child(self, name: str) -> FunctionResult | str:
        """Return the function's result, or the name of a helper that has to be graded first."""
        contents = create_single_submission(self._root / "submission").read_contents()
        with (
            open_references(self._assignment) as references,
            open_worker_factory(
                UnprivilegedUserSandbox(self._limits.memory_bytes)
            ) as worker_factory,
            SubmissionRunner(worker_factory, self._limits.call_seconds) as runner,
        ):
            key = AnswerKey(self._expected_outputs, self._assignment.scored_names, references)
            try:
                return grade_function(name, contents, key, runner, self._get_helper_result)
            except _UngradedHelper as helper_name:
                return str(helper_name)

    def _get_helper_result(self, name: str) -> FunctionResult:
        if name not in self._allowed_seconds:
            raise _UngradedHelper(name)
        return self._results[name]

    def _build_result(
        self, name: str, cause: GradingCause, detail: str | None = None
    ) -> FunctionResult:
        """Return a result with no points for the function `name`."""
        return cause.build_result(self._assignment.tasks[name].rubric.max_score, detail)

    def _save_current_results(self) -> None:
        functions = {name: self._results[name] for name in self._assignment.scored_names}
        self._save_result(SubmissionResult(id="submission", functions=functions))
