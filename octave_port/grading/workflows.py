"""The entry points of the `grade`, `export practice` and `selfcheck` commands."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from octave_port.errors import InputError
from octave_port.execution.drivers.python_driver import normalize_name
from octave_port.execution.installation import find_octave
from octave_port.execution.sandbox.backends import BubblewrapSandbox, Sandbox, TrustedSandbox
from octave_port.execution.sandbox.worker_factory import open_worker_factory
from octave_port.grading.assignment import Assignment, select_function_names
from octave_port.grading.cache import CACHE_DIRECTORY_NAME, load_or_record_expected_outputs
from octave_port.grading.integrations.gradebook import Gradebook
from octave_port.grading.integrations.key_file import encode_key_file, read_key_file
from octave_port.grading.references.answer_key import AnswerKey
from octave_port.grading.references.recorder import record_functions
from octave_port.grading.references.reference_runner import open_references
from octave_port.grading.results import SubmissionResult
from octave_port.grading.run import GradingRun
from octave_port.grading.scoring import grade_submission
from octave_port.grading.submissions.downloads import (
    SubmissionSet,
    create_single_submission,
    open_submission_set,
)

# The largest byte count whose value is always a valid `seed` of an assignment.
_PRACTICE_SEED_BYTES = 7


def create_sandbox(
    submissions_path: Path, output_directory: Path, assignment: Assignment
) -> Sandbox:
    """Return a sandbox that hides the submissions, the outputs and the references."""
    reference_paths = [task.reference_path for task in assignment.tasks.values()]
    hidden_paths = [submissions_path, output_directory, *reference_paths]
    return BubblewrapSandbox([find_octave().prefix], hidden_paths)


@contextmanager
def open_grading_run(
    submissions_path: Path,
    output_directory: Path,
    assignment: Assignment,
    gradebook: Gradebook | None,
) -> Iterator[GradingRun]:
    """List and validate the submissions, and yield a run that has not started or written a file."""
    if submissions_path.resolve() == output_directory.resolve():
        raise InputError("--out has to be another directory than the submissions")
    user_ids = gradebook.roster.user_ids if gradebook else ()
    with open_submission_set(submissions_path, [output_directory], user_ids) as submission_set:
        _reject_single_submission(submissions_path, submission_set, assignment)
        if gradebook:
            gradebook.validate_platform(submission_set.submissions)
        yield GradingRun(submission_set, output_directory / CACHE_DIRECTORY_NAME)


def grade_class(
    grading_run: GradingRun,
    output_directory: Path,
    assignment: Assignment,
    sandbox: Sandbox,
    *,
    thread_count: int,
    timeout: float,
    on_progress: Callable[[int, int], None],
) -> None:
    """Grade the submissions of `grading_run` in `sandbox`, into the cache in `output_directory`."""
    with open_references(assignment) as references:
        expected_outputs = load_or_record_expected_outputs(
            assignment, references, output_directory / CACHE_DIRECTORY_NAME
        )
        key = AnswerKey(expected_outputs, assignment.scored_names, references)
        with open_worker_factory(sandbox) as worker_factory:
            grading_run.grade_submissions(
                key,
                worker_factory,
                thread_count=thread_count,
                timeout=timeout,
                on_progress=on_progress,
            )


def build_practice_zip(assignment: Assignment) -> bytes:
    """Return a key file for the scored functions, with other cases than the graded ones.

    The seed is a hash of the assignment's seed, so the two sets of cases are independent.
    """
    digest = hashlib.sha256(f"practice {assignment.seed}".encode()).digest()
    seed = int.from_bytes(digest[:_PRACTICE_SEED_BYTES])
    with open_references(assignment) as references:
        return encode_key_file(
            record_functions(assignment, assignment.scored_names, seed, references)
        )


def run_selfcheck(
    submission_path: Path,
    practice_path: Path,
    requested_names: Sequence[str] | None,
    timeout: float,
) -> SubmissionResult:
    """Return the result of one submission on the cases in `practice_path`, with no sandbox."""
    expected_outputs = read_key_file(practice_path)
    scored_names = select_function_names(list(expected_outputs), requested_names)
    key = AnswerKey(expected_outputs, scored_names)
    submission = create_single_submission(submission_path)
    with open_worker_factory(TrustedSandbox()) as worker_factory:
        contents = submission.read_contents()
        return grade_submission(submission, contents, key, worker_factory, timeout)


def _reject_single_submission(
    path: Path, submission_set: SubmissionSet, assignment: Assignment
) -> None:
    """Raise `InputError` if a submission has a function's name: `path` is then one student's."""
    function_names = set(map(normalize_name, assignment.tasks))
    for submission in submission_set.submissions:
        if normalize_name(submission.id) in function_names:
            raise InputError(
                f"{path} holds {submission.id} itself, so it looks like one student's work. "
                "Give the folder above it, with one subfolder, file or zip per student."
            )
