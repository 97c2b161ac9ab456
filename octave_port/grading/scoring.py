"""Grade one submission, function by function."""

from collections.abc import Callable, Sequence

from octave_port.errors import OctaveMissingError
from octave_port.execution.drivers.python_driver import normalize_name
from octave_port.execution.sandbox.worker_factory import WorkerFactory
from octave_port.grading import limits
from octave_port.grading.attempts import Attempt
from octave_port.grading.discovery.candidates import Candidate
from octave_port.grading.discovery.finder import DefinitionFinder
from octave_port.grading.feedback import causes
from octave_port.grading.feedback.causes import GradingCause
from octave_port.grading.feedback.function_result import build_function_result
from octave_port.grading.invocation.convention_search import ConventionSearch
from octave_port.grading.invocation.forwarding import find_forwarding_targets, is_equivalent
from octave_port.grading.invocation.submission_runner import SubmissionRunner
from octave_port.grading.references.answer_key import AnswerKey, FunctionKey
from octave_port.grading.results import FunctionResult, SubmissionResult
from octave_port.grading.submissions.contents import SubmissionContents
from octave_port.grading.submissions.downloads import Submission

# The unreadable files, and the conflicting definitions past the limit, that a review shows.
MAX_LISTED_UNREADABLE_FILES = 5
MAX_LISTED_DEFINITIONS = 2


def grade_submission(
    submission: Submission,
    contents: SubmissionContents,
    answer_key: AnswerKey,
    worker_factory: WorkerFactory,
    timeout: float,
) -> SubmissionResult:
    """Return the result of each scored function of `answer_key` in `contents`."""
    with SubmissionRunner(worker_factory, timeout) as runner:
        grader = _SubmissionGrader(contents, answer_key, runner)
        functions = {name: grader.get_result(name) for name in answer_key.scored_names}
    return SubmissionResult(
        id=submission.id, platform_id=submission.platform_id, functions=functions
    )


def grade_function(
    name: str,
    contents: SubmissionContents,
    answer_key: AnswerKey,
    runner: SubmissionRunner,
    get_helper_result: Callable[[str], FunctionResult],
) -> FunctionResult:
    """Return the result of one function. `get_helper_result` grades the functions that it calls."""
    return _SubmissionGrader(contents, answer_key, runner, get_helper_result).get_result(name)


class _SubmissionGrader:
    def __init__(
        self,
        contents: SubmissionContents,
        answer_key: AnswerKey,
        runner: SubmissionRunner,
        get_helper_result: Callable[[str], FunctionResult] | None = None,
    ) -> None:
        self._get_helper_result = get_helper_result or self.get_result
        self._contents, self._answer_key = contents, answer_key
        self._search = ConventionSearch(runner, answer_key.references)
        self._finder = DefinitionFinder(contents, answer_key.functions)
        self._results: dict[str, FunctionResult] = {}

    def get_result(self, name: str) -> FunctionResult:
        """Return the result of the function `name`, which is graded on the first request."""
        if name not in self._results:
            key = self._answer_key.functions[name]
            try:
                self._results[name] = self._grade_function(key)
            except OctaveMissingError:
                raise
            except limits.SubmissionLimitError as error:
                self._results[name] = _build_review(key, causes.UNREADABLE_FILES, str(error))
            except Exception as error:  # one unusual submission must not stop the others
                detail = f"{type(error).__name__}: {error}"[
                    -limits.MAX_DISPLAYED_MESSAGE_CHARACTERS :
                ]
                self._results[name] = _build_review(key, causes.GRADER_FAILURE, detail)
        return self._results[name]

    def _grade_function(self, key: FunctionKey) -> FunctionResult:
        candidates = self._finder.find_candidates(key.rubric.name)
        result = self._grade_candidates(key, candidates) if candidates else self._grade_absence(key)
        if self._finder.read_errors and not _is_attempted(result):
            detail = "; ".join(self._finder.read_errors[:MAX_LISTED_UNREADABLE_FILES])
            return _build_review(key, causes.UNREADABLE_FILES, detail, candidates)
        return result

    def _grade_absence(self, key: FunctionKey) -> FunctionResult:
        """Return a review if the submission has a similar name, and otherwise `missing`."""
        name = key.rubric.name
        if nearest := self._finder.find_similar_name(name):
            detail = (
                f"No function {name} can be called from outside its file. The nearest is {nearest}."
            )
            return _build_review(key, causes.OTHER_NAME, detail)
        detail = f"No .m file, Python module or notebook defines {name}."
        return causes.NOT_SUBMITTED.build_result(key.rubric.max_score, detail)

    def _grade_candidates(self, key: FunctionKey, candidates: list[Candidate]) -> FunctionResult:
        """Return the result if all definitions score the same, and otherwise a review.

        A superseded definition counts only if it scores higher than the current ones.
        """
        current = [
            candidate for candidate in candidates if not candidate.is_superseded
        ] or candidates
        if len(current) > limits.MAX_CANDIDATES:
            detail = f"There are {len(current)} or more."
            listed = current[:MAX_LISTED_DEFINITIONS]
            return _build_review(key, causes.CONFLICTING_DEFINITIONS, detail, listed)
        graded = [(candidate, self._grade_candidate(key, candidate)) for candidate in current]
        best_score = max(result.score for _, result in graded)
        if any(result.status != "passed" for _, result in graded):
            for superseded in candidates[len(current) : limits.MAX_CANDIDATES]:
                if (result := self._grade_candidate(key, superseded)).score > best_score:
                    graded.append((superseded, result))
        results = [result for _, result in graded]
        if len({(result.score, result.status == "review") for result in results}) == 1:
            return max(results, key=lambda r: (r.status == "timeout", _is_attempted(r)))
        detail = "; ".join(f"{c.path}: {r.status}, {r.score:g} points" for c, r in graded)
        listed = [candidate for candidate, _ in graded]
        return _build_review(key, causes.CONFLICTING_DEFINITIONS, detail, listed)

    def _grade_candidate(self, key: FunctionKey, candidate: Candidate) -> FunctionResult:
        """Return the better result of `candidate`: as written, or with failing helpers stubbed."""
        failing_helpers = self._list_excusable_helpers(key.rubric.name, candidate)
        stubbed, stubbed_names = self._attempt_with_stubs(key, candidate, failing_helpers)
        if stubbed and (stubbed.has_passed or stubbed.aborted_outcome):
            attempt = stubbed
        else:
            attempt = self._search.find_best_attempt(candidate, key)
            if (
                stubbed
                and stubbed.plausibility.returned_fraction
                and stubbed.plausibility >= attempt.plausibility
            ):
                attempt = stubbed
        result = build_function_result(attempt, candidate, self._contents.data_file_names)
        if result.cause_id == causes.UNFINISHED.id:
            return result
        if attempt is stubbed:
            names = " and ".join(stubbed_names)
            result.excused_for = stubbed_names
            result.remarks.append(
                f"It calls {names}, which did not pass. It was marked as if {names} were right, "
                "so that the mistake is charged once."
            )
        elif failing_helpers and not attempt.has_passed:
            names = " and ".join(failing_helpers)
            result.remarks.append(f"It calls {names}, which did not pass. Put that right first.")
        return result

    def _attempt_with_stubs(
        self, key: FunctionKey, candidate: Candidate, helper_names: list[str]
    ) -> tuple[Attempt | None, list[str]]:
        """Stub each helper that the function does more than forward to, and return their names."""
        answer_key = self._answer_key
        stubbed_names = [
            name for name in helper_names if not is_equivalent(answer_key, key.rubric.name, name)
        ]
        while stubbed_names and answer_key.references:
            helper_keys = [answer_key.functions[name] for name in stubbed_names]
            attempt = self._search.find_best_attempt(candidate, key, helper_keys)
            if not (targets := find_forwarding_targets(attempt)):
                return attempt, stubbed_names
            stubbed_names = [name for name in stubbed_names if name not in targets]
        return None, []

    def _list_excusable_helpers(self, name: str, candidate: Candidate) -> list[str]:
        """Return the student's failing functions that `candidate` calls and may be excused for."""
        called_names = set(map(normalize_name, candidate.identifiers)) - {normalize_name(name)}
        return [
            helper_name
            for helper_name in self._answer_key.functions
            if normalize_name(helper_name) in called_names
            and not self._has_student_call(helper_name, name)
            and self._get_helper_result(helper_name).status != "passed"
            and self._can_stub_helper(name, helper_name)
        ]

    def _can_stub_helper(self, name: str, helper_name: str) -> bool:
        """Return False if the stub would do work for which the student is charged nowhere."""
        if self._has_reference_call(name, helper_name):
            return True
        if self._has_reference_call(helper_name, name):
            return False  # the stub's outputs would contain the result of `name`
        is_scored = helper_name in self._answer_key.scored_names
        return is_scored and _is_attempted(self._get_helper_result(helper_name))

    def _has_reference_call(self, caller: str, callee: str) -> bool:
        """Return whether that reference calls `callee`, or a function with the same parameters."""
        references, keys = self._answer_key.references, self._answer_key.functions
        return references is not None and any(
            name != caller
            and key.rubric.parameters == keys[callee].rubric.parameters
            and references.refers_to_function(caller, name)
            for name, key in keys.items()
        )

    def _has_student_call(self, caller: str, callee: str) -> bool:
        """Return whether any of the student's definitions of `caller` names `callee`."""
        return any(
            normalize_name(callee) in map(normalize_name, candidate.identifiers)
            for candidate in self._finder.find_candidates(caller)
        )


def _is_attempted(result: FunctionResult) -> bool:
    return result.status != "missing" and result.cause_id != causes.UNFINISHED.id


def _build_review(
    key: FunctionKey, cause: GradingCause, detail: str, candidates: Sequence[Candidate] = ()
) -> FunctionResult:
    """Return a result that a person has to decide, with the code of `candidates`."""
    result = cause.build_result(key.rubric.max_score, detail)
    result.code = [candidate.listings[0] for candidate in candidates if candidate.listings]
    return result
