"""Propose clauses for a failed batch, and confirm one with the engine."""

import math
import shlex
from collections.abc import Iterator, Sequence
from itertools import islice

from octave_port.errors import InputError, UncheckedError
from octave_port.execution.workers.steps import enter_step
from octave_port.recording.model import Observation, ReferenceMetadata
from octave_port.spec.compare import parse_compare_spec
from octave_port.values.comparands import is_python_none
from octave_port.verification.batches import Batch
from octave_port.verification.case_results import CaseResult, CaseStatus
from octave_port.verification.diagnosis.causes import Cause
from octave_port.verification.diagnosis.corroboration import Support, has_varied_outputs
from octave_port.verification.diagnosis.evidence import Evidence
from octave_port.verification.diagnosis.sampling import sample_evenly, select_distinct
from octave_port.verification.engine import Engine
from octave_port.verification.relaxations.relaxations import Relaxations
from octave_port.verification.suggestions.plausibility import (
    find_index_arguments,
    is_within_input_lengths,
    may_be_unordered,
)
from octave_port.verification.suggestions.proposals import Proposal, is_index_data, propose_clauses
from octave_port.verification.suggestions.screening import (
    collect_arrays,
    find_differing_names,
    get_clause_name,
)
from octave_port.verification.tolerance.measured import MeasuredTolerance

# The failures on which a proposal is tried before the whole batch is.
PILOT_COUNT = 20
# Each confirmation calls the port on the pilot, and may call it on the whole batch.
MAX_CONFIRMATION_COUNT = 8
# More differing names than this are a bug, and a clause for them would be unreadable.
MAX_DIFFERING_NAMES = 8
# A clause explains nothing if it only makes the failures inconclusive.
MIN_PASSING_FRACTION = 0.5
# A larger relative tolerance would hide most bugs, so the user has to choose it.
MAX_SUGGESTED_TOLERANCE = 1e-3

# By the identifier of a diagnosis: the proposals that agree with it, and so are added to its text.
_COMPATIBLE_PROPOSALS = {
    "zero_based_indices": {"zero_based_output"},
    "count_or_index_too_low": {"zero_based_output"},
    "entries_one_too_low": {"zero_based_output"},
    "index_past_end": {"zero_based_argument"},
    "reordered_entries": {"other_order"},
    "negated": {"column_signs"},
    "output_count": {"omitted_output"},
    "small_error": {"small_error"},
}
# The diagnoses that only locate a difference. A confirmed proposal says more, and replaces them.
_LOCATING_CAUSE_IDS = ("first_entry", "last_entry")


class ClauseSuggester:
    def __init__(
        self, engine: Engine, policy: MeasuredTolerance, metadata: ReferenceMetadata
    ) -> None:
        self._engine, self._policy, self._metadata = engine, policy, metadata
        self._original = engine.relaxations

    @enter_step("trying --compare clauses")
    def extend_cause(self, results: Sequence[CaseResult], cause: Cause | None) -> Cause | None:
        """Return `cause`, or one that gives a clause under which none of `results` differs."""
        is_replaceable = cause is None or cause.id in _LOCATING_CAUSE_IDS
        compatible_ids = _COMPATIBLE_PROPOSALS.get(cause.id, set()) if cause else set()
        failures = [result for result in results if result.has_failed]
        if not (is_replaceable or compatible_ids) or any(
            r.actual.mutated_indices for r in failures
        ):
            return cause
        distinct = select_distinct(failures)
        # A rule has had its own test against chance.
        if not (cause or has_varied_outputs(Support(list(map(Evidence, distinct)), ()))):
            return cause
        pilot = sample_evenly(distinct, PILOT_COUNT)
        if cause and cause.id == "small_error":
            proposals = _propose_tolerance(failures)
        else:
            proposals = self._propose_equivalences(pilot)
        if cause and cause.id == "negated":
            proposals = (proposal for proposal in proposals if proposal.is_for_unit_vectors)
        try:
            for proposal in islice(proposals, MAX_CONFIRMATION_COUNT):
                relaxations = self._add_clauses(proposal.clauses)
                if relaxations and all(self._confirm(relaxations, r) for r in (pilot, results)):
                    option = shlex.join(["--compare", relaxations.compare_spec.text])
                    advice = f"If that is intended, add {option}"
                    if cause and proposal.id in compatible_ids:
                        return Cause(cause.id, f"{cause.text} {advice}")
                    return Cause(proposal.id, f"{proposal.symptom} {advice}")
        except UncheckedError:  # the verdict is settled, and only the suggestion is lost
            pass
        finally:
            self._engine.relaxations = self._original
        return cause

    def _add_clauses(self, clauses: Sequence[str]) -> Relaxations | None:
        """Return the user's clauses with `clauses`, or None if they contradict each other."""
        present = [self._original.compare_spec.text.rstrip(", ")] if self._original else []
        try:
            spec = parse_compare_spec(", ".join([*present, *clauses]))
            relaxations = Relaxations(spec, self._metadata)
        except InputError:
            return None
        relaxations.is_python_port = self._policy.candidate.language_name == "Python"
        return relaxations

    def _confirm(self, relaxations: Relaxations, results: Sequence[CaseResult]) -> bool:
        """Return whether the engine passes the cases of `results` under `relaxations`."""
        observations = [result.observation for result in results]
        if self._policy.oracle:  # their rounding was measured under other clauses
            observations = [Observation(o.sample, o.outcome) for o in observations]
        self._engine.relaxations = relaxations
        retried = self._engine.check_batch(Batch.from_observations(observations))
        if len(retried) < len(results) or any(r.status >= CaseStatus.UNCOMPARED for r in retried):
            return False
        pairs = zip(results, retried, strict=True)
        passes = [after.has_passed for before, after in pairs if before.has_failed]
        return sum(passes) >= MIN_PASSING_FRACTION * len(passes)

    def _find_differing_names(
        self, results: Sequence[CaseResult], clauses: Sequence[str]
    ) -> list[str] | None:
        """Return the names that differ after `clauses` are added, or None if they cannot be."""
        relaxations = self._add_clauses(clauses)
        return None if relaxations is None else find_differing_names(results, relaxations)

    def _propose_equivalences(self, pilot: Sequence[CaseResult]) -> Iterator[Proposal]:
        """Yield the proposals that pass the screening, and then those for index arguments."""
        returned = [r for r in pilot if r.expected.outputs and r.actual.outputs]
        arrays = collect_arrays(pilot, self._metadata.outputs)
        if len(returned) == len(pilot):
            yield from self._propose_for_outputs(returned)
        index_outputs = [name for name, values in arrays.items() if is_index_data(values)]
        arguments = find_index_arguments(pilot, self._metadata.parameters)
        selections = [[name] for name in arguments] + [list(arguments)] * (len(arguments) > 1)
        for outputs in [[], index_outputs] if index_outputs else [[]]:
            for names in selections:
                clause = f"{' '.join(dict.fromkeys([*names, *outputs]))} from 0"
                symptom = "It expects 0-based indices."
                if not any(map(arguments.get, names)):
                    symptom = (
                        f"It agrees if it gets {', '.join(names)} lowered by 1: "
                        "it expects 0-based indices, or is off by one."
                    )
                yield Proposal("zero_based_argument", symptom, (clause,))

    def _propose_for_outputs(self, results: Sequence[CaseResult]) -> Iterator[Proposal]:
        """Yield proposals that ignore omitted outputs, shift indices, and relax the other names."""
        parts = []
        if omitted := _find_omitted_outputs(results, self._metadata.outputs):
            symptom = f"It does not return {', '.join(omitted)}."
            parts.append(Proposal("omitted_output", symptom, (f"{' '.join(omitted)} ignored",)))
        clauses = [clause for part in parts for clause in part.clauses]
        names = self._find_differing_names(results, clauses)
        if names is None or len(names) > MAX_DIFFERING_NAMES:
            return
        arrays = collect_arrays(results, self._metadata.outputs)
        arrays = {name: values for name, values in arrays.items() if name not in omitted}
        indices = [
            name
            for name in names
            if is_index_data(arrays.get(name, ()))
            and is_within_input_lengths(results, name)
            and (rest := self._find_differing_names(results, [*clauses, f"{name} from 0"]))
            is not None
            and name not in rest
        ]
        if indices:
            symptom = f"The values of {', '.join(indices)} are 1 too low, as 0-based indices are."
            parts.append(Proposal("zero_based_output", symptom, (f"{' '.join(indices)} from 0",)))
        if remaining := [name for name in names if name not in indices]:
            for proposal in propose_clauses(remaining, arrays):
                merged = _merge_proposals([*parts, proposal])
                if _is_defined_order_relaxed(proposal, results):
                    continue
                if self._find_differing_names(results, merged.clauses) == []:
                    yield merged
        elif parts:
            yield _merge_proposals(parts)


def _is_defined_order_relaxed(proposal: Proposal, results: Sequence[CaseResult]) -> bool:
    """Return whether `proposal` would excuse entries that a bug has moved by their index."""
    return proposal.id in ("other_order", "zero_based_order") and not may_be_unordered(results)


def _merge_proposals(parts: Sequence[Proposal]) -> Proposal:
    """Return one proposal with the clauses of all `parts`, and the identifier of the first."""
    clauses = tuple(clause for part in parts for clause in part.clauses)
    return parts[0]._replace(symptom=" ".join(part.symptom for part in parts), clauses=clauses)


def _find_omitted_outputs(results: Sequence[CaseResult], output_names: Sequence[str]) -> list[str]:
    """Return the outputs that the reference returns, and the port never does except as None."""
    return [
        name
        for index, name in enumerate(output_names)
        if any(index < len(result.expected.outputs) for result in results)
        and all(all(map(is_python_none, r.actual.outputs[index : index + 1])) for r in results)
    ]


def _propose_tolerance(failures: Sequence[CaseResult]) -> Iterator[Proposal]:
    """Yield `within` with the power of 10 above the largest relative error in `failures`."""
    error = max(result.relative_error for result in failures)
    names = dict.fromkeys(get_clause_name(m.path) for result in failures for m in result.failures)
    if 0 < error < MAX_SUGGESTED_TOLERANCE:
        clause = f"{' '.join(names)} within 1e{math.floor(math.log10(error)) + 1}"
        yield Proposal("small_error", "The error is small.", (clause,))
