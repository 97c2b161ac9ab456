"""One requested check, live or replayed, with its saved counterexamples."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Literal

from octave_port.errors import InputError, UncheckedError
from octave_port.execution.effects.draws.function_runs import share_draws
from octave_port.execution.python_runner import PythonRunner
from octave_port.execution.runner import Runner
from octave_port.execution.workers.steps import enter_step
from octave_port.generation.case_sources import find_vector_indices
from octave_port.generation.targeted.number_cases import select_port_numbers
from octave_port.recording.model import Observation, Recording, ReferenceMetadata
from octave_port.recording.staleness import is_same_reference
from octave_port.spec.compare_model import CompareSpec
from octave_port.spec.model import InputSpec
from octave_port.spec.parser import parse_input_spec
from octave_port.syntax.functions import OctaveFunction
from octave_port.verification.batches import Batch
from octave_port.verification.check import Check
from octave_port.verification.coverage.plans import RecordedPlan
from octave_port.verification.handle_checks.sampling import HandleSample
from octave_port.verification.relaxations.relaxations import Relaxations
from octave_port.verification.requests.candidates import Port, open_candidate
from octave_port.verification.requests.counterexample_store import (
    get_default_store_path,
    is_saved_case,
    load_counterexamples,
    save_counterexample,
)
from octave_port.verification.requests.live_reference import LiveReference
from octave_port.verification.requests.port_numbers import collect_port_numbers
from octave_port.verification.requests.varargout import (
    allow_variable_outputs,
    has_optional_outputs,
    limit_to_port_outputs,
    truncate_observations,
)
from octave_port.verification.verdict import Verdict

_UNTRACKED_FILES_NOTE = (
    "Not checked: changes to data files with computed names or binary content, since the "
    "recording does not list the files that were read. Run `octave-port record` again."
)


@dataclass
class CheckRequest:
    reference_path: str | PathLike[str] | None
    port: Port
    timeout: float
    has_flat_vectors: bool
    compare_spec: CompareSpec | None
    # The file of saved counterexamples: None for one in the user's cache, False for no file.
    store_path: str | PathLike[str] | Literal[False] | None
    # Set when the check starts, so that an unchecked verdict can still describe the reference.
    metadata: ReferenceMetadata | None = None

    def check_live(self, live: LiveReference, on_progress: Callable[[int, int], None]) -> Verdict:
        """Return the verdict against `live`, and save a new counterexample."""
        case_source, oracle, metadata = live.case_source, live.oracle, live.metadata
        store_path = self._resolve_store_path(case_source.input_spec)
        samples = [saved.sample for saved in self._load_saved(store_path, case_source.input_spec)]
        vector_indices = find_vector_indices(
            case_source.input_spec,
            live.pilot_samples if case_source.input_spec else case_source.samples,
        )
        case_count = case_source.count + len(case_source.leading_samples)
        with self._open_candidate(metadata, vector_indices, oracle.runner.function) as candidate:
            if has_optional_outputs(metadata.outputs):
                expected = oracle.runner.run_cases(live.pilot_cases)
                cases = list(map(live.relaxations.convert_case, live.pilot_cases))
                metadata = limit_to_port_outputs(metadata, expected, candidate, cases)
                allow_variable_outputs(oracle.runner, metadata.outputs)
            check = Check(metadata, candidate, oracle, vector_indices, live.relaxations, live.plan)
            saved = oracle.start_samples(samples)()
            handle_sample = HandleSample([*live.pilot_cases, *(item.case for item in saved)])
            verdict = check.run_batches(
                handle_sample.observe_batches(live.start_batches()),
                Batch.from_observations(saved),
                has_fixed_cases=case_source.is_fixed,
                on_progress=lambda done_count: on_progress(done_count, max(done_count, case_count)),
                leading_calls=live.observe_leading_calls(),
            )
            function = oracle.runner.function
            self._validate_handles(candidate, function, handle_sample, live.relaxations, verdict)
        _note_saved_expression_values(verdict, case_source.input_spec, saved, store_path)
        if store_path and (counterexample := _get_storable_counterexample(verdict)):
            # The verdict is settled, even if the reference exceeds a limit here.
            with suppress(UncheckedError), enter_step("saving the counterexample"):
                live.measure_observations([counterexample, *saved])
                save_counterexample(store_path, live.build_recording([]), saved, counterexample)
        verdict.seed = live.options.seed
        return verdict

    def check_recording(self, function: OctaveFunction | None, recording: Recording) -> Verdict:
        """Return the verdict against `recording`, and save a new counterexample."""
        input_spec = parse_input_spec(recording.inputs) if recording.inputs else None
        store_path = self._resolve_store_path(input_spec)
        is_current = partial(is_same_reference, function, recording)
        saved = self._load_saved(store_path, input_spec, is_current)
        metadata, observations = recording.metadata, recording.observations
        if function and function.uses_files and recording.data_files is None:
            metadata = replace(metadata, notes=(*metadata.notes, _UNTRACKED_FILES_NOTE))
        relaxations = Relaxations(self.compare_spec, metadata)
        call_count = recording.leading_count
        coverage = recording.coverage
        targeted_index = max(len(observations) - (coverage.targeted_count if coverage else 0), 0)
        vector_indices = find_vector_indices(input_spec, [o.sample for o in observations])
        with self._open_candidate(metadata, vector_indices, function) as candidate:
            if has_optional_outputs(metadata.outputs):
                expected = [observation.outcome for observation in observations]
                cases = [relaxations.convert_case(o.case) for o in observations]
                metadata = limit_to_port_outputs(metadata, expected, candidate, cases)
                observations, saved = (
                    truncate_observations(o, metadata) for o in (observations, saved)
                )
            plan = RecordedPlan(coverage, observations[targeted_index:]) if coverage else None
            check = Check(metadata, candidate, None, vector_indices, relaxations, plan)
            verdict = check.run_batches(
                [Batch.from_observations(observations[call_count:targeted_index])],
                Batch.from_observations(saved),
                has_fixed_cases=recording.has_fixed_cases,
                leading_calls=Batch.from_observations(observations[:call_count]),
            )
            handle_sample = HandleSample(item.case for item in (*observations, *saved))
            self._validate_handles(candidate, None, handle_sample, relaxations, verdict)
        _note_saved_expression_values(verdict, input_spec, saved, store_path)
        if (
            store_path
            and (counterexample := _get_storable_counterexample(verdict))
            # Cases saved for an earlier reference stay in the file: a live check can run them.
            and (saved or not self._load_saved(store_path, input_spec))
        ):
            template = replace(recording, calls=(), coverage=None, call_sources=())
            save_counterexample(store_path, template, saved, counterexample)
        if verdict.coverage and coverage and coverage.numbers is not None:
            search_path = function.search_path if function else ()
            numbers = collect_port_numbers(self.port, metadata.name, search_path)
            verdict.coverage.untried_numbers = select_port_numbers(numbers, coverage.numbers)
        verdict.seed = recording.seed
        verdict.inferred_inputs = recording.inputs if recording.has_inferred_inputs else None
        return verdict

    def _validate_handles(
        self,
        candidate: Runner,
        function: OctaveFunction | None,
        sample: HandleSample,
        relaxations: Relaxations,
        verdict: Verdict,
    ) -> None:
        """Raise UncheckedError if a callable is at fault. A replay has no `function`."""
        if not sample.cases:
            return
        from octave_port.verification.handle_checks.validation import validate_handles

        result, convert_case = verdict.counterexample, relaxations.convert_case
        counterexample = convert_case(result.observation.case) if result else None
        cases = list(map(convert_case, sample.cases))
        validate_handles(candidate, function, cases, counterexample, self.timeout)

    def _open_candidate(
        self,
        metadata: ReferenceMetadata,
        vector_indices: tuple[int, ...],
        function: OctaveFunction | None,
    ) -> Runner:
        self.metadata = metadata
        flat_indices = vector_indices if self.has_flat_vectors else ()
        search_path = function.search_path if function else ()
        candidate = open_candidate(self.port, metadata, flat_indices, self.timeout, search_path)
        if isinstance(candidate, PythonRunner):
            candidate.flattens_nested_vectors = self.has_flat_vectors
            candidate.argument_counts.add(len(metadata.parameters))
        if metadata.shares_draws:
            share_draws(candidate)
        allow_variable_outputs(candidate, metadata.outputs)
        return candidate

    def _resolve_store_path(self, input_spec: InputSpec | None) -> Path | None:
        """Return the file of saved counterexamples. Only cases from an InputSpec are saved."""
        if self.store_path is None and self.reference_path and input_spec:
            return get_default_store_path(Path(self.reference_path), input_spec)
        return Path(self.store_path) if self.store_path and input_spec else None

    def _load_saved(
        self,
        store_path: Path | None,
        input_spec: InputSpec | None,
        is_current: Callable[[Recording], bool] = lambda recording: True,
    ) -> list[Observation]:
        """Return the saved counterexamples. A damaged file is an error unless it is the cache."""
        if not (store_path and input_spec):
            return []
        try:
            return load_counterexamples(store_path, input_spec, is_current)
        except InputError:
            if self.store_path:
                raise
            return []


def _note_saved_expression_values(
    verdict: Verdict,
    input_spec: InputSpec | None,
    saved: Sequence[Observation],
    store_path: Path | None,
) -> None:
    """Add a note if only `saved` cases differ and they hold the values of expressions.

    Those depend on helpers and data files, so the inputs line may no longer generate them.
    """
    result = verdict.counterexample
    if not (result and input_spec and input_spec.has_expressions):
        return
    if verdict.differing <= len(saved) and is_saved_case(result.case, saved):
        verdict.notes.append(
            f"The counterexample is from an earlier check, and its expressions were not evaluated "
            f"again. If their helpers or data files have changed since, delete {store_path}."
        )


def _get_storable_counterexample(verdict: Verdict) -> Observation | None:
    """Return the counterexample's observation, unless rerunning it would time out or crash.

    A fixed call has no sizes, and is not saved: it may lie outside the inputs line.
    """
    result = verdict.counterexample
    if result and result.actual.status in ("returned", "error") and result.sample.sizes is not None:
        return result.observation
    return None
