"""Load a recording for a replay, unless its reference or its cases have changed since."""

from pathlib import Path

from octave_port.errors import UncheckedError
from octave_port.execution.data_files import get_relative_name
from octave_port.recording.effects.model import EffectRecording
from octave_port.recording.model import Observation, Recording
from octave_port.recording.staleness import (
    compute_stdin_digest,
    describe_call_source_change,
    describe_reference_change,
)
from octave_port.recording.storage import load_any_recording
from octave_port.spec.parser import parse_input_spec
from octave_port.syntax.functions import OctaveFunction
from octave_port.verification.leaves.flattening import count_leaves
from octave_port.verification.requests.case_options import CaseOptions


def load_current_recording(
    path: Path, function: OctaveFunction | None, options: CaseOptions
) -> tuple[Recording | EffectRecording, OctaveFunction | None]:
    """Return the recording at `path`, and `function` with its search path.

    Raises UncheckedError if the recording is stale. An option that is absent is as recorded.
    """
    recording = load_any_recording(path)
    change = None
    if function:
        function = _restore_search_path(function, recording)
        change = describe_reference_change(function, recording)
        if change and recording.metadata.name != function.name:
            raise UncheckedError(
                f"{path} is a recording of {recording.metadata.name}.m, not of {function.name}.m."
            )
        change = change or _describe_script_change(function, recording, options)
    if change := change or _describe_case_change(recording, options):
        raise UncheckedError(
            f"The recording {path} is stale: {change}. Run `octave-port record` again."
        )
    return recording, function


def _restore_search_path(
    function: OctaveFunction, recording: Recording | EffectRecording
) -> OctaveFunction:
    """Return `function` with those recorded directories that exist, unless it has its own."""
    if function.search_path or not (recording.search_path and function.directory):
        return function
    directories = [function.directory / name for name in recording.search_path]
    path = function.directory / f"{function.name}.m"
    return OctaveFunction.from_path(
        path, [d for d in directories if d.is_dir()], allows_script=True
    )


def _describe_script_change(
    function: OctaveFunction, recording: Recording | EffectRecording, options: CaseOptions
) -> str | None:
    """Return why the captured calls in `recording` may differ from those of `options`, or None."""
    directory, sources = function.directory, recording.call_sources
    assert directory
    if options.calls_from is not None:
        paths = dict.fromkeys(path.parent.resolve() / path.name for path in options.calls_from)
        if [get_relative_name(path, directory) for path in paths] != [s.script for s in sources]:
            return "its calls were captured from other scripts"
    digest = compute_stdin_digest(options.stdin)
    if digest and any(source.stdin_digest != digest for source in sources):
        return "the stdin file has changed"
    return describe_call_source_change(directory, sources)


def _describe_case_change(
    recording: Recording | EffectRecording, options: CaseOptions
) -> str | None:
    """Return why the cases of `recording` cannot be replayed with `options`, or None."""
    if isinstance(options.inputs, str) and not (
        recording.inputs
        and parse_input_spec(recording.inputs).is_equivalent_to(parse_input_spec(options.inputs))
    ):
        return "the inputs have changed"
    if options.calls not in (None, recording.calls):
        return "the calls have changed"
    if isinstance(recording, EffectRecording):
        return None if options.stdin in (None, recording.stdin) else "the stdin file has changed"
    if not all(map(_has_leaf_tolerances, recording.observations)):
        return "it has no tolerances for the contents of its outputs"
    return None


def _has_leaf_tolerances(observation: Observation) -> bool:
    """Return whether `observation` has a tolerance for each leaf of its outputs."""
    rounding = observation.rounding
    return bool(rounding and len(rounding.leaves) == max(count_leaves(observation.outcome), 1))
