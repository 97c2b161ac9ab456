"""A reference that runs in Octave on its cases, for a live check or for a recording."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain

from octave_port.errors import UncheckedError
from octave_port.execution.data_files import get_relative_name
from octave_port.execution.effects.draws.function_runs import (
    log_draws,
    names_generator,
    share_draws,
)
from octave_port.execution.installation import find_octave
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.execution.workers.steps import enter_step
from octave_port.generation.case_sources import CaseSource
from octave_port.recording.limits import MAX_RECORDING_BYTES
from octave_port.recording.model import Observation, Recording, ReferenceMetadata
from octave_port.recording.storage import create_size_limit_error
from octave_port.spec.compare_model import CompareSpec
from octave_port.spec.model import Sample
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.arguments import Case
from octave_port.values.traversal import count_elements
from octave_port.verification.batches import Batch, split_batches
from octave_port.verification.coverage.plans import LivePlan
from octave_port.verification.coverage.resource_limits import CaseExtent
from octave_port.verification.draws.function_check import record_draws
from octave_port.verification.handle_checks.sampling import HandleSample
from octave_port.verification.oracle import Oracle
from octave_port.verification.relaxations.relaxations import Relaxations
from octave_port.verification.requests.candidates import Port
from octave_port.verification.requests.case_options import CaseOptions, create_cases
from octave_port.verification.requests.case_seeding import seed_case_source
from octave_port.verification.requests.port_numbers import collect_port_numbers
from octave_port.verification.requests.varargout import expand_output_names, find_prefix_counts
from octave_port.verification.rounding.replay_measurement import ReplayMeasurement

# Enough to amortise a round trip, and few enough that a failing port stops the check early.
CASES_PER_BATCH = 2500
# The cases on which outputs are counted, besides the fixed calls.
PILOT_CASE_COUNT = 100
_BYTES_PER_DOUBLE = 8


@dataclass(frozen=True)
class LiveReference:
    metadata: ReferenceMetadata
    oracle: Oracle
    case_source: CaseSource
    options: CaseOptions
    relaxations: Relaxations
    # The fixed calls, and the first other samples if their types or output counts are undeclared.
    pilot_samples: Sequence[Sample]
    plan: LivePlan

    @property
    def pilot_cases(self) -> list[Case]:
        return [sample.case for sample in self.pilot_samples]

    def observe_leading_calls(self) -> Batch:
        """Return the fixed calls that precede the other cases, with their outcomes."""
        wait_for_observations = self.oracle.start_samples(self.case_source.leading_samples)
        return Batch.from_observations(wait_for_observations())

    def start_batches(self) -> Iterator[Batch]:
        """Yield each batch once it has started, with the rest of a finite domain last."""
        yield from self._start_samples(self.case_source.samples)
        yield from self._start_samples(self.plan.list_remaining_samples())

    def _start_samples(self, all_samples: Iterable[Sample]) -> Iterator[Batch]:
        """Yield `all_samples` in batches, each sorted so that a timeout has a small case."""
        pending = split_batches(all_samples, count_sample_elements, CASES_PER_BATCH)
        samples = next(pending, None)
        while samples:
            samples.sort(key=count_sample_elements)
            self.plan.add_batch(samples)
            batch = Batch(samples, self.oracle.start_samples(samples))
            samples = next(pending, None)  # generated while Octave runs
            yield batch

    def record_cases(self, on_progress: Callable[[int, int], None]) -> Recording:
        """Return a recording of every case, with its rounding measured."""
        observations = self._observe_cases()
        if handle_cases := HandleSample(item.case for item in observations).cases:
            from octave_port.verification.handle_checks.validation import validate_recorded_handles

            function = self.oracle.runner.function
            validate_recorded_handles(function, handle_cases, self.options.timeout)
        self.measure_observations(observations, on_progress)
        extent = CaseExtent()
        extent.add_samples(observation.sample for observation in observations)
        with enter_step("recording targeted cases"):
            (targeted, reference_limit), limit = extent.run_within_limits(
                self.plan.list_targeted_samples(), partial(self._record_samples, extent)
            )
        coverage = self.plan.summarize_coverage([o.sample for o in targeted], is_exact=True)
        prefix_counts = find_prefix_counts(self.oracle.runner, self.pilot_cases)
        return replace(
            self.build_recording([*observations, *targeted]),
            coverage=coverage.model_copy(update={"limit": limit or reference_limit}),
            metadata=replace(self.metadata, prefix_output_counts=prefix_counts),
            calls=self.options.calls or (),
            call_sources=self.case_source.call_sources,
        )

    def _record_samples(
        self, extent: CaseExtent, samples: Sequence[Sample]
    ) -> tuple[list[Observation], str | None]:
        """Return the measured observations within the reference's limits, and the first limit."""
        observed = self.oracle.start_samples(samples)()
        limits = [extent.describe_exhaustion("reference", o.sample, o.outcome) for o in observed]
        observations = [o for o, limit in zip(observed, limits, strict=True) if not limit]
        self.measure_observations(observations)
        return observations, next(filter(None, limits), None)

    def _observe_cases(self) -> list[Observation]:
        """Return the outcome of every case. Raise an error as soon as they cannot be recorded."""
        name = self.metadata.name
        observations = list(self.observe_leading_calls().wait_for_observations())
        element_count = 0
        for index, batch in enumerate(self.start_batches()):
            observed = batch.wait_for_observations()
            outcomes = [observation.outcome for observation in observed]
            element_count += sum(map(count_sample_elements, batch.samples))
            element_count += sum(count_elements(outcome.outputs) for outcome in outcomes)
            if _BYTES_PER_DOUBLE * element_count > MAX_RECORDING_BYTES:
                raise create_size_limit_error(name)
            if index == 0 and not any(outcome.outputs for outcome in outcomes):
                raise UncheckedError(
                    f"{name} raised an error on every case, so look at the inputs: "
                    f"{outcomes[0].message}"
                )
            observations += observed
        return observations

    @cached_property
    def _measurement(self) -> ReplayMeasurement:
        return ReplayMeasurement(self.oracle)

    def measure_observations(
        self,
        observations: Sequence[Observation],
        on_progress: Callable[[int, int], None] = lambda done_count, count: None,
    ) -> None:
        """Add the measurements that a replay needs to each of `observations`."""
        for done_count in self._measurement.measure_observations(observations):
            on_progress(done_count, len(observations))
        if self.metadata.shares_draws:
            record_draws(self.oracle.runner, observations)

    def build_recording(self, observations: Sequence[Observation]) -> Recording:
        input_spec, runner = self.case_source.input_spec, self.oracle.runner
        function = runner.function
        return Recording(
            self.metadata,
            function.fingerprint,
            input_spec.text if input_spec else None,
            self.options.seed,
            observations,
            self.case_source.is_fixed,
            runner.data_files,
            has_inferred_inputs=self.options.has_inferred_inputs,
            search_path=list_relative_path(function),
        )


def list_relative_path(function: OctaveFunction) -> tuple[str, ...]:
    """Return the search path of `function` as a recording stores it."""
    assert function.directory
    return tuple(get_relative_name(path, function.directory) for path in function.search_path)


@contextmanager
def open_live_reference(
    function: OctaveFunction,
    options: CaseOptions,
    compare_spec: CompareSpec | None,
    port: Port | None,
) -> Iterator[LiveReference]:
    """Yield `function` as a reference. A batch that is still running on exit is abandoned."""
    function, case_source = create_cases(function, options)
    pilot_samples, spec = case_source.leading_samples, case_source.input_spec
    has_varargout = function.outputs[-1] == "varargout"
    # Other cases are first drawn by the check, so that the port's process starts meanwhile.
    if has_varargout or not spec or spec.has_expressions or case_source.is_fixed:
        case_source, pilot_samples = _split_pilot_samples(case_source)
    with OctaveRunner(function, timeout=options.timeout) as runner:
        metadata = build_metadata(function, case_source)
        if names_generator(function):
            share_draws(runner)
            metadata = replace(metadata, shares_draws=True)
            case_source = seed_case_source(case_source, partial(log_draws, runner), options)
        if has_varargout:
            pilot_cases = [sample.case for sample in pilot_samples]
            metadata = replace(metadata, outputs=expand_output_names(runner, pilot_cases))
        relaxations = Relaxations(compare_spec, metadata)
        oracle = Oracle(runner, case_source.input_spec, relaxations)
        collect_numbers = partial(collect_port_numbers, port, function.name, function.search_path)
        plan = LivePlan(oracle, case_source, options.seed, collect_numbers)
        yield LiveReference(
            metadata, oracle, case_source, options, relaxations, pilot_samples, plan
        )


def _split_pilot_samples(case_source: CaseSource) -> tuple[CaseSource, list[Sample]]:
    """Return a source of the same samples, and its fixed calls and first samples."""
    samples: Iterable[Sample] = case_source.samples
    first_samples = next(split_batches(samples, count_sample_elements, PILOT_CASE_COUNT), [])
    if isinstance(samples, Iterator):
        samples = chain(first_samples, samples)
    return replace(case_source, samples=samples), [*case_source.leading_samples, *first_samples]


def build_metadata(function: OctaveFunction, source: CaseSource) -> ReferenceMetadata:
    """Return the metadata for the cases of `source`, noting what is not checked."""
    names, notes = source.argument_names, list(source.notes)
    if omitted := [name for name in function.parameters[len(names) :] if name != "varargin"]:
        notes.append(f"Not checked: calls that pass {', '.join(omitted)}.")
    if function.has_persistent_state:
        notes.append("Not checked: state kept between calls. Octave's is cleared before each one.")
    version = find_octave().version
    return ReferenceMetadata(function.name, names, function.outputs, version, tuple(notes))


def count_sample_elements(sample: Sample) -> int:
    return count_elements(sample.case)
