"""The cache in an output directory: the expected outputs, and each submission's latest result."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from octave_port.errors import InputError
from octave_port.files import write_atomic
from octave_port.grading.assignment import Assignment
from octave_port.grading.integrations.key_file import encode_key_file, read_key_file
from octave_port.grading.references.answer_key import FunctionKey
from octave_port.grading.references.recorder import record_functions
from octave_port.grading.references.reference_runner import ReferenceRunner
from octave_port.grading.results import SubmissionResult

CACHE_DIRECTORY_NAME = ".kept"
# Hexadecimal digits of a digest in a file name: 128 bits, so that no two names collide.
_FILE_STEM_LENGTH = 32


class _CacheEntry(BaseModel):
    """The stored form of a result. Its field names, and those of `result`, are the JSON keys."""

    # A digest of the submission, the expected outputs and the grader that produced `result`.
    fingerprint: str
    result: SubmissionResult


def _read_entry(path: Path) -> _CacheEntry:
    return _CacheEntry.model_validate_json(path.read_bytes())


@dataclass(frozen=True)
class _StoredResults:
    """Results that each iteration reads from disk one at a time, so that memory is constant."""

    paths: list[Path]

    def __iter__(self) -> Iterator[SubmissionResult]:
        return (_read_entry(path).result for path in self.paths)


@dataclass(frozen=True)
class ResultCache:
    """The latest result of each submission, as one JSON file each in `directory`."""

    directory: Path

    def load_result(self, submission_id: str, fingerprint: str) -> SubmissionResult | None:
        """Return the result that was saved with `fingerprint`, or None if there is none."""
        try:
            entry = _read_entry(self._get_path(submission_id))
        except (OSError, ValueError):
            return None
        return entry.result if entry.fingerprint == fingerprint else None

    def save_result(self, result: SubmissionResult, fingerprint: str) -> None:
        """Replace the entry for `result.id` atomically."""
        entry = _CacheEntry(fingerprint=fingerprint, result=result)
        write_atomic(self._get_path(result.id), entry.model_dump_json())

    def read_all_results(self) -> Iterator[SubmissionResult]:
        """Yield each readable result, whatever its fingerprint, in no particular order."""
        for path in self.directory.glob("*.json"):
            with suppress(OSError, ValueError):
                if self._get_path((result := _read_entry(path).result).id) == path:
                    yield result

    def select_results(self, submission_ids: Sequence[str]) -> Iterable[SubmissionResult]:
        """Return the results of `submission_ids`, in order, as a lazy and repeatable iterable."""
        return _StoredResults(list(map(self._get_path, submission_ids)))

    def _get_path(self, submission_id: str) -> Path:
        digest = hashlib.sha256(submission_id.encode()).hexdigest()
        return self.directory / f"{digest[:_FILE_STEM_LENGTH]}.json"


def load_or_record_expected_outputs(
    assignment: Assignment, references: ReferenceRunner, cache_directory: Path
) -> dict[str, FunctionKey]:
    """Return the cases and expected outputs of every function of `assignment`, by name.

    They are recorded once per `cache_directory`, so that a late submission gets the same cases.
    The rubrics always come from `assignment`, since its fingerprint does not cover them.
    """
    path = cache_directory / f"{assignment.fingerprint[:_FILE_STEM_LENGTH]}.key"
    # The fingerprint does not cover data files, so references that use any are run again.
    if not any(task.reference.uses_files for task in assignment.tasks.values()):
        with suppress(InputError, FileNotFoundError):
            cached_outputs = read_key_file(path)
            return {
                name: FunctionKey(task.rubric, cached_outputs[name].recording)
                for name, task in assignment.tasks.items()
            }
    expected_outputs = record_functions(
        assignment, list(assignment.tasks), assignment.seed, references
    )
    write_atomic(path, encode_key_file(expected_outputs))
    return expected_outputs
