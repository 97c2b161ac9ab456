"""Find the number of outputs, or the vector convention, with which a function scores best."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from octave_port.execution.calls import Outcome
from octave_port.grading.attempts import Attempt, check_cases, run_attempt
from octave_port.grading.discovery.candidates import Candidate
from octave_port.grading.discovery.octave_code import OctaveCandidate
from octave_port.grading.invocation.helper_stubs import run_with_helper_stubs
from octave_port.grading.invocation.submission_runner import Invocation, SubmissionRunner
from octave_port.grading.loader.conventions import VectorConvention
from octave_port.grading.references.answer_key import FunctionKey
from octave_port.grading.references.reference_runner import ReferenceRunner
from octave_port.values.arguments import Case

# There can be dozens of conventions, so each runs this many cases, and only the best few run all.
PILOT_CASE_COUNT = 6
MAX_FULL_RUNS = 3


def has_unset_output(outcome: Outcome, candidate: Candidate) -> bool:
    """Return whether Octave's error is only that the function left an output without a value."""
    if not isinstance(candidate, OctaveCandidate):
        return False
    names = "|".join(candidate.function.outputs)
    return bool(re.search(rf"^'({names})' undefined|undefined in return list", outcome.message))


class ConventionSearch:
    """Runs the functions of one submission, starting each with the last convention that passed."""

    def __init__(self, runner: SubmissionRunner, references: ReferenceRunner | None) -> None:
        self._runner, self._references = runner, references
        self._last_convention: VectorConvention | None = None

    def find_best_attempt(
        self, candidate: Candidate, key: FunctionKey, stubbed_helpers: Sequence[FunctionKey] = ()
    ) -> Attempt:
        """Return the best attempt of `candidate`, with `stubbed_helpers` replaced by references."""
        invocation = Invocation(candidate, key, len(key.rubric.points), stubbed_helpers)
        try:
            if isinstance(candidate, OctaveCandidate):
                return self._search_output_counts(invocation, candidate)
            return self._search_conventions(invocation, key)
        finally:
            if candidate.may_change_interpreter:
                self._runner.reset_workers()

    def _run_cases(self, invocation: Invocation, cases: Sequence[Case]) -> list[Outcome]:
        if invocation.helpers and self._references:
            return run_with_helper_stubs(self._runner, self._references, invocation, cases)
        return self._runner.run_cases(invocation, cases)

    def _search_output_counts(self, invocation: Invocation, candidate: OctaveCandidate) -> Attempt:
        """Request fewer outputs if it sets fewer, so that those still earn their points."""
        declared_outputs = candidate.function.outputs
        nargout = invocation.nargout
        if "varargout" not in declared_outputs:
            nargout = max(min(nargout, len(declared_outputs)), 1)
        while True:
            run_cases = partial(self._run_cases, replace(invocation, nargout=nargout))
            attempt = run_attempt(invocation.function_key, "octave", run_cases)
            if nargout == 1 or not all(has_unset_output(o, candidate) for o in attempt.outcomes):
                return attempt
            nargout -= 1

    def _search_conventions(self, invocation: Invocation, key: FunctionKey) -> Attempt:
        """Run every case in the likeliest convention, and try the others only if that fails."""
        conventions = key.conventions

        def run_conventions(indices: Sequence[int], case_count: int) -> list[Attempt]:
            """Return an attempt on the first cases for each convention, all from one batch."""

            def run_cases(cases: Sequence[Case]) -> list[Outcome]:
                tagged = [(*case, indices[n // case_count]) for n, case in enumerate(cases)]
                return self._run_cases(invocation, tagged)

            observations = list(key.observations[:case_count]) * len(indices)
            results = check_cases(key, "python", run_cases, observations)
            starts = range(0, len(results), case_count)
            return [Attempt(key, "python", results[n : n + case_count]) for n in starts]

        last = self._last_convention
        first_index = conventions.index(last) if last in conventions else 0
        (first,) = run_conventions([first_index], len(key.cases))
        attempts = {first_index: first}
        if not first.has_passed and not first.aborted_outcome:
            indices = [index for index in range(len(conventions)) if index != first_index]
            pilots = dict(zip(indices, run_conventions(indices, PILOT_CASE_COUNT), strict=True))
            first_rank = _rank_attempt(replace(first, results=first.results[:PILOT_CASE_COUNT]))
            ranks = {index: _rank_attempt(pilot) for index, pilot in pilots.items()}
            for index in sorted(indices, key=ranks.__getitem__, reverse=True)[:MAX_FULL_RUNS]:
                if ranks[index] > first_rank or pilots[index].has_passed:
                    (attempts[index],) = run_conventions([index], len(key.cases))
                    if attempts[index].has_passed or not pilots[index].has_passed:
                        break
        best_index = max(attempts, key=lambda index: _rank_attempt(attempts[index]))
        if attempts[best_index].has_passed and sum(key.is_vector) > 1:
            self._last_convention = conventions[best_index]
        return attempts[best_index]


def _rank_attempt(attempt: Attempt) -> tuple[float, ...]:
    """Return a key that prefers points, then a recognised bug, then plausibility."""
    return attempt.score, attempt.has_passed or bool(attempt.known_bugs), *attempt.plausibility
