"""Set up both sides of a script's check or recording from the options of `verify`."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial

from octave_port.errors import InputError
from octave_port.execution.data_files import DataFile
from octave_port.execution.effects.draws.function_runs import names_generator, share_draws
from octave_port.execution.effects.draws.model import Draw
from octave_port.execution.effects.model import RunOptions
from octave_port.execution.effects.octave.runner import OctaveEffectRunner
from octave_port.execution.effects.python.definitions import has_function
from octave_port.execution.effects.python.runner import PythonEffectRunner, PythonScript
from octave_port.execution.interception.defaults import DEFAULT_SHADOWS
from octave_port.execution.interception.plot_stubs import build_plot_stubs
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.execution.progress import ProgressCallback
from octave_port.execution.python_runner import PythonFunction
from octave_port.generation.case_sources import find_vector_indices
from octave_port.recording.effects.model import EffectObservation, EffectRecording
from octave_port.recording.effects.tolerances import RECORDING_LEVEL, MeasurementLevel
from octave_port.spec.compare_model import CompareSpec
from octave_port.spec.parser import parse_input_spec
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.arguments import Case
from octave_port.verification.coverage.plans import LivePlan
from octave_port.verification.coverage.resource_limits import CaseExtent
from octave_port.verification.oracle import Oracle
from octave_port.verification.relaxations.descriptions import describe_clause
from octave_port.verification.requests.candidates import Port, parse_port
from octave_port.verification.requests.case_options import CaseOptions, create_cases
from octave_port.verification.requests.case_seeding import seed_case_source
from octave_port.verification.requests.live_reference import build_metadata, list_relative_path
from octave_port.verification.requests.port_numbers import collect_port_numbers
from octave_port.verification.scripts.check import EffectCandidate, EffectCheck
from octave_port.verification.scripts.references import (
    EffectReference,
    LiveEffects,
    RecordedEffects,
)
from octave_port.verification.verdict import Verdict


@contextmanager
def open_live_effects(
    function: OctaveFunction, options: CaseOptions, port: Port | None
) -> Iterator[LiveEffects]:
    """Yield `function`, a script or a function with no outputs, as a reference."""
    function, source = create_cases(function, options)
    run_options = _create_run_options(options, source.argument_names)
    with ExitStack() as stack:
        runner, plan = stack.enter_context(OctaveEffectRunner(function, run_options)), None
        if source.argument_names:
            # The search for cases needs only branches, so its runner discards every effect.
            shadows = {**build_plot_stubs(0), **DEFAULT_SHADOWS}
            tracer = OctaveRunner(function, timeout=options.timeout, shadows=shadows)
            if names_generator(function):
                share_draws(tracer)
                source = seed_case_source(source, partial(_log_draws, runner), options)
            oracle = Oracle(stack.enter_context(tracer), source.input_spec)
            numbers = partial(collect_port_numbers, port, function.name, function.search_path)
            plan = LivePlan(oracle, source, options.seed, numbers)
        metadata = build_metadata(function, source)
        if not source.argument_names:  # state between calls concerns only repeated calls
            metadata = replace(metadata, notes=source.notes)
        yield LiveEffects(function, metadata, runner, source, plan)


def _log_draws(runner: OctaveEffectRunner, cases: Sequence[Case]) -> list[tuple[Draw, ...]]:
    return [effects.draws for effects in runner.run_cases(cases)]


def _create_run_options(options: CaseOptions, parameters: Sequence[str]) -> RunOptions:
    """Return the options of a run. With no `parameters`, a function is timed as a script."""
    timeout = options.timeout if parameters else options.script_timeout
    return RunOptions(options.seed, timeout, options.stdin)


def record_effects(
    function: OctaveFunction, options: CaseOptions, port: Port | None, on_progress: ProgressCallback
) -> EffectRecording:
    """Return a recording of every case of `function`, with its rounding measured."""
    with open_live_effects(function, options, port) as live:
        return _record_cases(live, options, on_progress)


def _record_cases(
    live: LiveEffects, options: CaseOptions, on_progress: ProgressCallback
) -> EffectRecording:
    source, function = live.case_source, live.function
    # Hundreds of cases could not each afford the runs that confirm a difference.
    level = RECORDING_LEVEL if live.has_fixed_cases else MeasurementLevel.OPERATIONS
    observations: list[EffectObservation] = []
    for batch in live.start_batches():
        observations += live.measure_observations(batch.wait_for_observations(), level)
        on_progress(len(observations), max(len(observations), source.count))
    extent = CaseExtent()
    extent.add_samples(observation.sample for observation in observations)
    targeted, _ = extent.run_within_limits(
        live.list_targeted_samples(),
        lambda samples: live.start_batch(samples).wait_for_observations(),
    )
    return EffectRecording(
        live.metadata,
        function.fingerprint,
        options.seed,
        [*observations, *(live.measure_observations(targeted, level) if targeted else ())],
        is_script=function.is_script,
        data_files=live.runner.runner.data_files,
        search_path=list_relative_path(function),
        stdin=options.stdin,
        inputs=source.input_spec.text if source.input_spec else None,
        calls=options.calls or (),
        call_sources=source.call_sources,
        has_inferred_inputs=options.has_inferred_inputs,
        has_fixed_cases=live.has_fixed_cases,
        coverage=live.summarize_coverage([observation.sample for observation in targeted]),
    )


@dataclass
class EffectRequest:
    """One requested check. `function` is None for a replay without the reference."""

    function: OctaveFunction | None
    port: Port
    options: CaseOptions
    has_flat_vectors: bool
    compare_spec: CompareSpec | None

    def check_live(self, on_progress: ProgressCallback) -> Verdict:
        assert self.function
        options = self.options
        with open_live_effects(self.function, options, self.port) as live:
            source = live.case_source
            samples = source.leading_samples if source.input_spec else source.samples
            return self._check_reference(
                live,
                _create_run_options(options, source.argument_names),
                find_vector_indices(source.input_spec, samples),
                lambda count: on_progress(count, max(count, source.count)),
            )

    def check_recording(self, recording: EffectRecording) -> Verdict:
        options = replace(self.options, seed=recording.seed, stdin=recording.stdin)
        input_spec = parse_input_spec(recording.inputs) if recording.inputs else None
        verdict = self._check_reference(
            RecordedEffects(recording),
            _create_run_options(options, recording.metadata.parameters),
            find_vector_indices(input_spec, [o.sample for o in recording.observations]),
            lambda count: None,
            recording.data_files or (),
        )
        verdict.inferred_inputs = recording.inputs if recording.has_inferred_inputs else None
        return verdict

    def _check_reference(
        self,
        reference: EffectReference,
        run_options: RunOptions,
        vector_indices: Sequence[int],
        on_progress: Callable[[int], None],
        data_files: Sequence[DataFile] = (),
    ) -> Verdict:
        if self.compare_spec and not reference.is_script:
            raise InputError(
                f"--compare applies to outputs and to a script's variables, and "
                f"{reference.metadata.name} has neither"
            )
        flat_indices = vector_indices if self.has_flat_vectors else ()
        with self._open_candidate(reference, run_options, flat_indices, data_files) as candidate:
            verdict = Verdict(
                reference.metadata,
                language=candidate.language_name,
                is_live=isinstance(reference, LiveEffects),
                notes=list(reference.metadata.notes),
                seed=run_options.seed,
            )
            if self.compare_spec:
                verdict.relaxations = list(map(describe_clause, self.compare_spec.clauses))
            check = EffectCheck(reference, candidate, self.compare_spec, verdict)
            return check.run_batches(on_progress)

    def _open_candidate(
        self,
        reference: EffectReference,
        run_options: RunOptions,
        flat_indices: Sequence[int],
        data_files: Sequence[DataFile],
    ) -> AbstractContextManager[EffectCandidate]:
        function, port, metadata = self.function, self.port, reference.metadata
        create_runner = partial(
            PythonEffectRunner,
            options=run_options,
            data_directory=function.directory if function else None,
            data_files=data_files,
            flat_indices=flat_indices,
        )
        if callable(port):
            return create_runner(port)
        path, name = parse_port(os.fspath(port))
        if path.suffix == ".m":
            search_path = function.search_path if function else ()
            octave_port = OctaveFunction.from_path(path, search_path, allows_script=True)
            if octave_port.is_script and metadata.parameters:
                raise InputError(f"{port} is a script, and {metadata.name}.m takes arguments")
            return OctaveEffectRunner(octave_port, run_options)
        if path.suffix not in (".py", ".ipynb"):
            raise InputError(f"{port}: the port is PORT.py, PORT.py:name, a notebook or a .m file")
        if not path.is_file():
            raise InputError(f"{path}: no such file")
        if (
            name
            or metadata.parameters
            or has_function(path, metadata.name, is_unused=reference.is_script)
        ):
            if path.suffix == ".ipynb":
                raise InputError(f"{port}: the port of a function with arguments is a .py file")
            return create_runner(PythonFunction(path.resolve(), name or metadata.name))
        return create_runner(PythonScript(path))
