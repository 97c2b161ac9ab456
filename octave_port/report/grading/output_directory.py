"""Write the files of `grade` to its output directory, without overwriting a user's changes."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from octave_port.errors import InputError
from octave_port.files import lock_directory, validate_writable
from octave_port.grading.assignment import Assignment
from octave_port.grading.cache import CACHE_DIRECTORY_NAME, ResultCache
from octave_port.grading.class_statistics import ClassStatistics
from octave_port.grading.integrations.gradebook import Gradebook
from octave_port.grading.results import SubmissionResult
from octave_port.grading.run import GradingRun
from octave_port.outputs import OutputFile
from octave_port.report.grading.grades_csv import format_grades_csv, write_with_backup
from octave_port.report.grading.json_results import format_results_json
from octave_port.report.grading.pages import list_page_names, render_pages
from octave_port.report.grading.text import (
    abridge_names,
    format_class_summary,
    format_gradebook_summary,
)

_RESULTS_NAME = "results.json"
_GRADES_NAME = "grades.csv"
_GRADES_DIGEST_NAME = "grades.sha256"


class OutputDirectory:
    """Replaces only the files that `grade` wrote and that nobody has modified since."""

    def __init__(self, path: Path, grading_run: GradingRun, assignment: Assignment) -> None:
        self._path, self._grading_run, self._assignment = path, grading_run, assignment
        self._cache_directory = path / CACHE_DIRECTORY_NAME
        self._output_names = [_RESULTS_NAME, *list_page_names(grading_run.submission_ids)]

    @contextmanager
    def acquire_lock(self) -> Iterator[None]:
        """Lock the directory, and raise `InputError` if writing would overwrite a user's file."""
        if not self._cache_directory.exists():
            self._validate_replaceable()  # so that a rejected directory is left as it was
        self._cache_directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        with lock_directory(self._cache_directory):
            self._add_format_1_checksums()
            self._validate_replaceable()
            yield

    def write_outputs(self, gradebook: Gradebook | None) -> str:
        """Write every output, and return the summary for the instructor."""
        grading_run = self._grading_run
        statistics = ClassStatistics(grading_run)
        lines = [
            format_class_summary(statistics, grading_run.unchanged_count, grading_run.ignored_names)
        ]
        self._validate_replaceable()  # a file may have been edited during grading
        lines += self._move_stale_pages()
        for name, content in self._render_outputs(grading_run, statistics):
            self._create_output(name).write(content)
        if backup_path := write_with_backup(
            self._path / _GRADES_NAME,
            format_grades_csv(statistics),
            self._cache_directory / _GRADES_DIGEST_NAME,
        ):
            lines.append(f"grades.csv had been edited; that copy is now {backup_path}")
        if gradebook:
            update = gradebook.write_grades(
                statistics.submissions, self._path, grading_run.empty_ids
            )
            lines.append(format_gradebook_summary(update))
        return "\n".join([*lines, f"Open {self._path / 'index.html'}"])

    def _create_output(self, name: str, format_1_content: bytes | None = None) -> OutputFile:
        """Return the output `name`. Without a checksum, it has to equal `format_1_content`."""
        path = self._path / name
        return OutputFile(
            path,
            path.suffix.removeprefix("."),
            # A user's copy of a page under another name is then not a stale page.
            label=name.casefold(),
            accepts_format_1=lambda content: content.replace(b"\r\n", b"\n") == format_1_content,
        )

    def _render_outputs(
        self, results: Iterable[SubmissionResult], statistics: ClassStatistics
    ) -> Iterator[tuple[str, bytes]]:
        """Yield the name and content of each output that gets a checksum."""
        yield _RESULTS_NAME, format_results_json(results).encode()
        yield from render_pages(results, statistics, self._assignment)

    def _validate_replaceable(self) -> None:
        """Raise an error if an output is not writable, or if replacing it would lose data."""
        validate_writable(self._path / _GRADES_NAME)
        if names := self._list_user_modified_names():
            raise InputError(
                f"{self._path} has files that were edited or that grade did not write, and they "
                f"are not overwritten: {abridge_names(names)}. Move or delete them, or choose "
                "another --out"
            )

    def _list_user_modified_names(self) -> list[str]:
        """Return the output names whose file was edited, or was not written by `grade`."""
        return [
            name for name in self._output_names if not self._create_output(name).is_replaceable()
        ]

    def _add_format_1_checksums(self) -> None:
        """Add a checksum to each file that has none and equals what the cached results render.

        This precedes grading, which replaces those results.
        """
        if not self._list_user_modified_names():
            return
        cache = ResultCache(self._cache_directory)
        cached_ids = latest_ids = sorted(
            result.id
            for result in cache.read_all_results()
            if result.functions.keys() <= self._assignment.tasks.keys()
        )
        with suppress(OSError, ValueError, LookupError, TypeError):
            submissions = json.loads((self._path / _RESULTS_NAME).read_bytes())["submissions"]
            latest_ids = sorted({entry["id"] for entry in submissions}.intersection(cached_ids))
        # The cache also has the submissions of earlier runs, whose feedback pages remain.
        for submission_ids in {tuple(latest_ids), tuple(cached_ids)}:
            results = cache.select_results(submission_ids)
            for name, content in self._render_outputs(results, ClassStatistics(results)):
                output = self._create_output(name, content.replace(b"\r\n", b"\n"))
                if output.path.is_file() and not output.is_unmodified() and output.is_replaceable():
                    output.write(content)

    def _move_stale_pages(self) -> list[str]:
        """Move away the unmodified pages of submissions that are gone; return summary lines."""
        paths = [*self._path.glob("submissions-*.html"), *self._path.glob("feedback/*.html")]
        names = {path.relative_to(self._path).as_posix() for path in paths}
        stale_directory = self._cache_directory / "stale"
        moved_names, remaining_names = [], []
        for name in sorted(names.difference(self._output_names)):
            output = self._create_output(name)
            if output.is_unmodified() and not output.path.is_symlink():
                (stale_directory / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(output.path, stale_directory / name)
                moved_names.append(name)
            else:
                remaining_names.append(name)
        groups = {f"moved to {stale_directory}": moved_names, "left in place": remaining_names}
        return [
            f"Pages of no current submission, {action}: {abridge_names(group)}"
            for action, group in groups.items()
            if group
        ]
