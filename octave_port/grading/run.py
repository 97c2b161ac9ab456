"""Grade a set of submissions in parallel, caching each result as soon as it is final."""

import hashlib
import threading
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from octave_port.execution.pool import run_in_pool
from octave_port.execution.sandbox.worker_factory import WorkerFactory
from octave_port.grading.cache import ResultCache
from octave_port.grading.feedback import causes
from octave_port.grading.references.answer_key import AnswerKey
from octave_port.grading.results import SubmissionResult
from octave_port.grading.scoring import grade_submission
from octave_port.grading.submissions.downloads import Submission, SubmissionSet

# These can disappear while the submission and the fingerprint stay the same.
_TRANSIENT_CAUSE_IDS = frozenset([causes.GRADER_FAILURE.id, causes.MISSING_MODULE.id])


class GradingRun:
    """After `grade_submissions`, iteration yields the results in the order of `submission_ids`."""

    def __init__(self, submission_set: SubmissionSet, cache_directory: Path) -> None:
        self._submissions, self._cache = submission_set.submissions, ResultCache(cache_directory)
        self.submission_ids = [submission.id for submission in self._submissions]
        self.ignored_names = submission_set.ignored_names
        # The number of submissions whose cached result is reused.
        self.unchanged_count = 0
        # The submissions that contain no file.
        self.empty_ids: set[str] = set()

    def __iter__(self) -> Iterator[SubmissionResult]:
        return iter(self._cache.select_results(self.submission_ids))

    def grade_submissions(
        self,
        key: AnswerKey,
        worker_factory: WorkerFactory,
        *,
        thread_count: int,
        timeout: float,
        on_progress: Callable[[int, int], None],
    ) -> None:
        """Grade each submission that has no reusable result in the cache.

        `timeout` is in seconds per call. A busy machine can cause a timeout, so a submission that
        has one is retried alone at the end. `on_progress` receives the finished and total counts.
        """
        settings = ascii((key.fingerprint, worker_factory.fingerprint, timeout))
        progress_lock = threading.Lock()
        finished_count = 0

        def update_result(submission: Submission, is_retry: bool = False) -> bool:
            """Return whether the cache holds the final result, as opposed to needing a retry."""
            nonlocal finished_count
            contents = submission.read_contents()
            if contents.is_empty:
                self.empty_ids.add(submission.id)
            fingerprint = hashlib.sha256(f"{settings}{contents.digest}".encode()).hexdigest()
            is_unchanged = self._has_reusable_result(submission.id, fingerprint)
            if not is_unchanged:
                result = grade_submission(submission, contents, key, worker_factory, timeout)
                if not is_retry and _has_timeout(result):
                    return False
                self._cache.save_result(result, fingerprint)
            with progress_lock:
                finished_count += 1
                if is_unchanged:
                    self.unchanged_count += 1
                on_progress(finished_count, len(self._submissions))
            return True

        on_progress(0, len(self._submissions))
        with run_in_pool(
            [partial(update_result, submission) for submission in self._submissions],
            thread_count=thread_count,
            interrupt_tasks=worker_factory.interrupt,
        ) as completions:
            retry_indices = sorted(index for index, is_final in completions if not is_final)
        for index in retry_indices:
            update_result(self._submissions[index], is_retry=True)

    def _has_reusable_result(self, submission_id: str, fingerprint: str) -> bool:
        result = self._cache.load_result(submission_id, fingerprint)
        return result is not None and _TRANSIENT_CAUSE_IDS.isdisjoint(
            function.cause_id for function in result.functions.values()
        )


def _has_timeout(result: SubmissionResult) -> bool:
    return any(function.status == "timeout" for function in result.functions.values())
