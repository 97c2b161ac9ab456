"""The cases of `--calls-from`: the calls that named scripts make, and variations of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from octave_port.errors import InputError, UncheckedError
from octave_port.execution.capture.model import ScriptCapture
from octave_port.execution.capture.runner import capture_calls
from octave_port.execution.data_files import get_relative_name, read_data_file
from octave_port.execution.effects.model import RunOptions
from octave_port.execution.workers.steps import enter_step
from octave_port.generation.captured.helpers import include_handle_helpers
from octave_port.generation.captured.safety import describe_forbidden_call
from octave_port.generation.captured.selection import get_function_path, select_calls
from octave_port.generation.captured.variations.domains import convert_real_scalars, find_domains
from octave_port.generation.captured.variations.invariants import describe_invariants
from octave_port.generation.captured.variations.screening import MAX_TOTAL_STEPS, Screen
from octave_port.generation.captured.variations.search import find_variations
from octave_port.generation.inference.safety import validate_side_effects
from octave_port.generation.inference.trials.harness import HarnessRunner
from octave_port.generation.inference.trials.results import Flaw, TrialResult
from octave_port.name_lists import format_names
from octave_port.recording.model import CallSource
from octave_port.recording.staleness import compute_stdin_digest
from octave_port.spec.model import Sample
from octave_port.syntax.functions import OctaveFunction
from octave_port.syntax.linking.load_path import split_package

# Each one runs at every check.
MAX_SCRIPTS = 20


@dataclass(frozen=True)
class CapturedCases:
    # The reference, with the helpers of the handles in the cases.
    function: OctaveFunction
    calls: Sequence[Sample]
    variations: Sequence[Sample]
    # Sentences on where the calls came from, and on what was left out.
    notes: tuple[str, ...]
    sources: tuple[CallSource, ...]


def capture_cases(
    function: OctaveFunction,
    scripts: Sequence[Path],
    options: RunOptions,
    variation_count: int,
    call_timeout: float,
) -> CapturedCases:
    """Run `scripts`, and return their calls of `function` with up to `variation_count` variations.

    Raise UncheckedError if a script never calls it, or if no call can be checked.
    """
    if len(scripts) > MAX_SCRIPTS:
        raise InputError(f"calls_from has {len(scripts)} scripts; the limit is {MAX_SCRIPTS}")
    paths = {path.parent.resolve() / path.name: path for path in scripts}.values()
    captures = [_run_named_script(function, path, options) for path in paths]
    selection = select_calls(function, captures)
    notes = [
        f"{capture.path.name} {capture.failure}, so only its earlier calls were captured."
        for capture in captures
        if capture.failure
    ]
    notes += selection.notes
    for capture in captures:
        cases = [
            s.case for s in selection.samples if s.origin and s.origin.script == capture.path.name
        ]
        function = include_handle_helpers(function, capture.script, cases)
    with HarnessRunner(function, call_timeout) as harness, enter_step("varying captured calls"):
        screen = Screen(harness, call_timeout)
        calls, variations = _vary_calls(
            selection.samples, screen, variation_count, options.seed, notes
        )
    if not calls:
        raise UncheckedError(
            f"No captured call of {function.name} can be checked. {' '.join(notes)}"
        )
    summary = (
        f"Captured: {len(calls)} distinct of {selection.total_count:,} call(s), from "
        f"{_describe_origins(calls)}, and {len(variations)} variation(s) of them."
    )
    checked_cases = [sample.case for sample in (*calls, *variations)]
    if variations and (note := describe_invariants(checked_cases, function.parameters)):
        notes.append(note)
    sources = tuple(_describe_source(function, capture, options) for capture in captures)
    return CapturedCases(function, calls, variations, (summary, *notes), sources)


def _run_named_script(function: OctaveFunction, path: Path, options: RunOptions) -> ScriptCapture:
    """Return the run of the script at `path`, with the directories of `function` on its path."""
    function_path = get_function_path(function)
    search_path = [split_package(function_path.parent)[0], *function.search_path]
    script = OctaveFunction.from_path(path, search_path, allows_script=True)
    if not script.is_script and script.parameters:
        raise InputError(f"calls_from takes a script, but {path} is a function with arguments")
    try:
        script = script.include_names([function.qualified_name])
        # `init` names no script whose source has a forbidden call, so the user named such a one.
        allows_commands = bool(describe_forbidden_call(script))
        capture = capture_calls(script, [function_path], options, allows_commands=allows_commands)
    except UncheckedError as error:
        raise UncheckedError(f"No calls were captured from {path.name}: {error}.") from None
    if function_path not in capture.logs:
        failure = f": it {capture.failure}" if capture.failure else ""
        raise UncheckedError(f"{path.name} never calls {function.name}{failure}.")
    return capture


def _vary_calls(
    samples: Sequence[Sample], screen: Screen, count: int, seed: int, notes: list[str]
) -> tuple[list[Sample], list[Sample]]:
    """Return those of `samples` that can be repeated outside their script, and their variations."""
    function = screen.function
    try:
        validate_side_effects(function)
    except UncheckedError:
        notes.append("The calls were not varied, because the reference may act outside Octave.")
        return list(samples), []
    results = screen.run_cases([sample.case for sample in samples], MAX_TOTAL_STEPS / 4)
    screen.calibrate_limit(results)
    pairs = list(zip(samples, results, strict=True))
    if failures := [result for result in results if _is_accidental_error(function, result)]:
        notes.append(
            f"Not checked: {len(failures)} captured call(s) on which {function.name} fails "
            f"with: {failures[0].message}."
        )
        pairs = [pair for pair in pairs if not _is_accidental_error(function, pair[1])]
    valid_cases = [sample.case for sample, result in pairs if result.has_returned]
    domains = find_domains([sample.case for sample, _ in pairs], valid_cases, screen)
    pairs = [(replace(s, case=convert_real_scalars(s.case, domains)), r) for s, r in pairs]
    bases = [(sample, result) for sample, result in pairs if result.has_returned]
    if not bases and any(Flaw.UNFINISHED in result.flaws for result in results):
        notes.append("The calls were not varied, because each runs too many statements.")
    return [sample for sample, _ in pairs], find_variations(bases, domains, screen, count, seed)


def _is_accidental_error(function: OctaveFunction, result: TrialResult) -> bool:
    """Return whether `result` is an error that the code of `function` does not raise on purpose."""
    return Flaw.ERROR in result.flaws and not function.raises_message(result.message)


def _describe_origins(calls: Sequence[Sample]) -> str:
    lines_by_script: dict[str, set[int]] = defaultdict(set)
    for origin in filter(None, (sample.origin for sample in calls)):
        lines_by_script[origin.script].add(origin.line)
    return " and ".join(
        f"{script} line{'s' * (len(lines) > 1)} {format_names(list(map(str, sorted(lines))))}"
        for script, lines in lines_by_script.items()
    )


def _describe_source(
    function: OctaveFunction, capture: ScriptCapture, options: RunOptions
) -> CallSource:
    """Return the files on which the calls in `capture` depend, relative to `function`."""
    directory, linkage = get_function_path(function).parent, capture.script.linkage
    assert linkage
    paths = dict.fromkeys([capture.path, *linkage.locations.values()])
    files = [read_data_file(directory, get_relative_name(p, directory), "lines") for p in paths]
    for data_file in capture.data_files:
        name = data_file.name
        if not Path(name).is_absolute():
            name = get_relative_name(capture.path.parent / name, directory)
        files.append(read_data_file(directory, name, data_file.access))
    return CallSource(files[0].name, tuple(files), compute_stdin_digest(options.stdin))
