"""The public `verify` and `record`, which the commands and the pytest plugin also call."""

import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from octave_port.courses.input_specs import get_course_inputs
from octave_port.defaults import (
    DEFAULT_CASE_COUNT,
    DEFAULT_SCRIPT_TIMEOUT,
    DEFAULT_SEED,
    DEFAULT_TIMEOUT,
)
from octave_port.errors import InputError, OctaveMissingError, UncheckedError
from octave_port.execution.limits import MAX_STDIN_BYTES
from octave_port.execution.workers.replies import LoadError
from octave_port.execution.workers.worker import WorkerError
from octave_port.generation.case_sources import Inputs
from octave_port.recording.effects.model import EffectRecording
from octave_port.recording.model import Recording
from octave_port.recording.storage import save_recording, validate_recording_path
from octave_port.spec.compare import parse_compare_spec
from octave_port.spec.compare_model import CompareSpec
from octave_port.syntax.functions import OctaveFunction
from octave_port.verification.requests.candidates import Port
from octave_port.verification.requests.case_options import CaseOptions
from octave_port.verification.requests.check_request import CheckRequest
from octave_port.verification.requests.live_reference import open_live_reference
from octave_port.verification.requests.recorded_reference import load_current_recording
from octave_port.verification.verdict import Verdict

if TYPE_CHECKING:
    from octave_port.verification.scripts.requests import EffectRequest

ProgressCallback = Callable[[int, int], None]
FilePath = str | PathLike[str]


def verify(
    reference: FilePath | None,
    port: Port,
    inputs: Inputs = None,
    *,
    calls: str | Sequence[str] | None = None,
    calls_from: FilePath | Sequence[FilePath] | None = None,
    compare: str | Sequence[str] | None = None,
    path: FilePath | Sequence[FilePath] = (),
    cases: int | Sequence[Any] = DEFAULT_CASE_COUNT,
    seed: int = DEFAULT_SEED,
    timeout: float | None = None,
    stdin: FilePath | None = None,
    vectors: Literal["2d", "flat"] = "2d",
    replay: FilePath | None = None,
    counterexamples: FilePath | Literal[False] | None = None,
    progress: ProgressCallback = lambda done, total: None,
) -> Verdict:
    """Run the `.m` file `reference` and `port` on the same inputs, and return the verdict.

    `port` is a function, `PORT.py`, `PORT.py:name`, a notebook or a second `.m` file. `inputs` is
    the one-line form, or Hypothesis strategies; by default it is inferred. `cases` is how many to
    generate, or a list of fixed ones. `calls` are fixed calls in Octave syntax, `compare` says
    which answers are equivalent, and `path` has the directories of the reference's other helpers.
    `calls_from` has scripts whose calls of the reference are checked, with variations of them.
    A script takes no inputs, and the file `stdin` answers its questions.
    `timeout` is in seconds, for one call or one script; a script's default is longer.
    With `replay`, a recording replaces Octave, and `reference` may be None.
    `counterexamples` is the file in which failing cases are saved; False saves none.
    """
    if vectors not in ("2d", "flat"):
        raise InputError(f"vectors is '2d' or 'flat', not {vectors!r}")
    if not isinstance(reference, str | PathLike | None) or not (
        callable(port) or isinstance(port, str | PathLike)
    ):
        raise InputError("give the path of the .m file first, then the port: a function or a path")
    if replay is not None and not (isinstance(inputs, str | None) and isinstance(cases, int)):
        raise InputError("a replay has the cases that were recorded: give no strategies or cases")
    if reference is None and replay is None:
        raise InputError("give a reference .m file, or a recording to replay")
    search_path, compare = _convert_paths("path", path), join_compare_clauses(compare)
    options = _create_case_options(inputs, cases, calls, seed, timeout, stdin, calls_from)
    compare_spec = _parse_compare_option(compare)
    function = None
    if reference is not None:
        function = OctaveFunction.from_path(Path(reference), search_path, allows_script=True)
        _validate_options(function, options)
    request = CheckRequest(
        reference, port, options.timeout, vectors == "flat", compare_spec, counterexamples
    )
    try:
        if replay is not None:
            recording, function = load_current_recording(Path(replay), function, options)
            verdict = (
                request.check_recording(function, recording)
                if isinstance(recording, Recording)
                else _create_effect_request(function, request, options).check_recording(recording)
            )
        else:
            assert function
            options = _add_default_inputs(function, options)
            if function.outputs:
                with open_live_reference(function, options, compare_spec, port) as live:
                    verdict = request.check_live(live, progress)
            else:
                verdict = _create_effect_request(function, request, options).check_live(progress)
    except (UncheckedError, LoadError, WorkerError, OctaveMissingError) as error:
        verdict = Verdict.from_error(function.name if function else "", error, is_live=not replay)
        verdict.metadata, verdict.seed = request.metadata or verdict.metadata, seed
    if options.has_inferred_inputs and isinstance(options.inputs, str):
        verdict.inferred_inputs = inputs = options.inputs
    if not callable(port) and isinstance(inputs, str | None) and isinstance(cases, int):
        command_options = {
            "inputs": inputs or None,
            "call": options.calls,
            "calls-from": options.calls_from,
            "compare": compare or None,
            "path": search_path,
            "replay": replay,
            "cases": None if replay or cases == DEFAULT_CASE_COUNT else cases,
            "seed": None if replay else seed,
            "timeout": timeout,
            "stdin": stdin,
            "vectors": None if vectors == "2d" else vectors,
        }
        verdict.command = format_verify_command(filter(None, [reference, port]), command_options)
    return verdict


def _create_effect_request(
    function: OctaveFunction | None, request: CheckRequest, options: CaseOptions
) -> "EffectRequest":
    from octave_port.verification.scripts.requests import EffectRequest  # only a script needs it

    return EffectRequest(
        function, request.port, options, request.has_flat_vectors, request.compare_spec
    )


def format_verify_command(arguments: Iterable[object], options: Mapping[str, object]) -> str:
    """Return the shell command of `verify` with `arguments` and the `options` that are not None.

    An option is repeated for each item of a list or tuple.
    """
    argv = ["octave-port", "verify", *arguments]
    for name, value in options.items():
        for item in value if isinstance(value, list | tuple) else [value]:
            if str(item).startswith("-"):  # as a separate argument, it would be read as an option
                argv.append(f"--{name}={item}")
            elif item is not None:
                argv += [f"--{name}", item]
    return shlex.join(map(str, argv))


def record(
    reference: FilePath,
    inputs: Inputs = None,
    *,
    out: FilePath,
    port: Port | None = None,
    calls: str | Sequence[str] | None = None,
    calls_from: FilePath | Sequence[FilePath] | None = None,
    compare: str | Sequence[str] | None = None,
    path: FilePath | Sequence[FilePath] = (),
    cases: int | Sequence[Any] = DEFAULT_CASE_COUNT,
    seed: int = DEFAULT_SEED,
    timeout: float | None = None,
    stdin: FilePath | None = None,
    progress: ProgressCallback = lambda done, total: None,
) -> Recording | EffectRecording:
    """Save cases and what real Octave does on them to the file `out`, for `verify(replay=...)`.

    The other arguments are those of `verify`. With `compare`, an equivalent answer of the
    reference on a nearby case does not count as its rounding error. With `port`, the numbers in
    it are tried, as in a live check. It is not run.
    """
    validate_recording_path(Path(out))
    options = _create_case_options(inputs, cases, calls, seed, timeout, stdin, calls_from)
    compare_spec = _parse_compare_option(join_compare_clauses(compare))
    search_path = _convert_paths("path", path)
    function = OctaveFunction.from_path(Path(reference), search_path, allows_script=True)
    _validate_options(function, options)
    options = _add_default_inputs(function, options)
    recording: Recording | EffectRecording
    if function.outputs:
        with open_live_reference(function, options, compare_spec, port) as live:
            recording = live.record_cases(progress)
    else:
        from octave_port.verification.scripts.requests import record_effects

        recording = record_effects(function, options, port, progress)
    save_recording(recording, Path(out))
    return recording


def _create_case_options(
    inputs: Inputs,
    cases: int | Sequence[Any],
    calls: str | Sequence[str] | None,
    seed: int,
    timeout: float | None,
    stdin: FilePath | None,
    calls_from: FilePath | Sequence[FilePath] | None,
) -> CaseOptions:
    """Return the arguments of `verify` that choose cases. A blank `inputs` counts as absent."""
    if not (timeout is None or (isinstance(timeout, int | float) and timeout > 0)):
        raise InputError(f"timeout is a number of seconds above 0, not {timeout!r}")
    if isinstance(inputs, str) and not inputs.strip():
        inputs = None
    call_texts = None if calls is None else _convert_to_tuple("calls", calls, (str,))
    return CaseOptions(
        inputs,
        cases,
        call_texts,
        seed,
        timeout or DEFAULT_TIMEOUT,
        script_timeout=timeout or DEFAULT_SCRIPT_TIMEOUT,
        stdin=None if stdin is None else _read_answers(Path(stdin)),
        calls_from=None if calls_from is None else _convert_paths("calls_from", calls_from),
    )


def _read_answers(path: Path) -> str:
    """Return the text of the file `stdin`."""
    if not path.is_file():
        raise InputError(f"{path}: no such file; stdin names a file with one answer on each line")
    if path.stat().st_size > MAX_STDIN_BYTES:
        raise InputError(f"{path} is past the limit of {MAX_STDIN_BYTES:,} bytes for stdin")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it with that encoding") from None


def _validate_options(function: OctaveFunction, options: CaseOptions) -> None:
    """Raise InputError for an option that does not apply to the kind of `function`."""
    if function.is_script and (options.has_stated_cases or options.calls_from):
        raise InputError(f"{function.name}.m is a script, so it takes no inputs, calls or cases")
    if function.outputs and options.stdin is not None and not options.calls_from:
        raise InputError(f"stdin answers a script, and {function.name}.m returns outputs")


def _convert_paths(name: str, value: FilePath | Sequence[FilePath]) -> tuple[Path, ...]:
    return tuple(map(Path, _convert_to_tuple(name, value, (str, PathLike))))


def _convert_to_tuple(name: str, value: Any, item_types: tuple[type, ...]) -> tuple[Any, ...]:
    """Return the items of the argument `name`, whose `value` is a list or a single item."""
    items = tuple(value) if isinstance(value, list | tuple) else (value,)
    if not all(isinstance(item, item_types) for item in items):
        raise InputError(f"{name} is a string or a list of strings, not {value!r:.60}")
    return items


def join_compare_clauses(compare: str | Sequence[str] | None) -> str:
    """Return the argument `compare`, a line or a list of clauses, as one line."""
    return "" if compare is None else ", ".join(_convert_to_tuple("compare", compare, (str,)))


def _parse_compare_option(compare: str) -> CompareSpec | None:
    return parse_compare_spec(compare) if compare else None


def _add_default_inputs(function: OctaveFunction, options: CaseOptions) -> CaseOptions:
    """Return `options` with the course's inputs line or an inferred one, if it has no cases."""
    if not (function.outputs or function.parameters):
        return options
    if options.has_stated_cases or options.calls_from:
        return options
    if course_inputs := get_course_inputs(function.name, function.parameters):
        return replace(options, inputs=course_inputs)
    from octave_port.generation.inference.search import infer_inputs  # takes 30 ms

    inputs = infer_inputs(function, options.timeout)
    return replace(options, inputs=inputs, has_inferred_inputs=bool(inputs))
