"""Run a script once, and return the calls that it made to each of some functions."""

import json
import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from octave_port.errors import UncheckedError
from octave_port.execution.capture import limits
from octave_port.execution.capture.guards import (
    COMMAND_GUARD_SHADOWS,
    GUARD_SHADOWS,
    Confinement,
    disable_submission_tools,
)
from octave_port.execution.capture.instrumentation import insert_capture_statement
from octave_port.execution.capture.model import CallLog, CapturedCall, ScriptCapture
from octave_port.execution.effects.model import Effects, RunOptions
from octave_port.execution.effects.octave.limits import EffectLimits
from octave_port.execution.effects.octave.runner import OctaveEffectRunner
from octave_port.execution.effects.octave.wrapper import WRAPPER_NAME
from octave_port.execution.interception.shadows import Scope, Shadow, Shadows
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.execution.sandbox.worker_factory import open_worker_factory
from octave_port.execution.tracing import TracingRunner
from octave_port.execution.workers.replies import LoadError
from octave_port.execution.workers.steps import enter_step
from octave_port.execution.workers.worker import Worker
from octave_port.syntax.functions import OctaveFunction
from octave_port.syntax.scripts.program import MAIN_SCRIPT_NAME
from octave_port.values.model import CellArray, CharArray, FunctionHandle, Struct, Value

# Figures, files and variables are not needed, so they take no room in the reply.
_SHADOWS: Shadows = {"octave_port_log_event": Shadow("", Scope.GLOBAL)}
_EFFECT_LIMITS = EffectLimits(file_bytes=0, variable_bytes=0)
_STAGING_CONTEXT = "data_files.json"


class _CaptureRunner(TracingRunner):
    """Has the timeout of `original`. In a sandbox, the log of data files is out of reach."""

    def __init__(
        self,
        original: OctaveRunner,
        files: Mapping[str, bytes],
        code: tuple[str, str],
        is_sandboxed: bool,
    ) -> None:
        super().__init__(original, files, *code)
        self._timeouts, self._is_sandboxed = original._timeouts, is_sandboxed

    def build_job_files(self, job_number: int) -> Mapping[str, bytes]:
        files = dict(super().build_job_files(job_number))
        if self._is_sandboxed:
            context = json.loads(os.fsdecode(files[_STAGING_CONTEXT])) | {"log": os.devnull}
            files[_STAGING_CONTEXT] = os.fsencode(json.dumps(context, ensure_ascii=False))
        return files


def capture_calls(
    script: OctaveFunction,
    function_paths: Collection[Path],
    options: RunOptions,
    confinement: Confinement | None = None,
    *,
    allows_commands: bool = False,
) -> ScriptCapture:
    """Run `script`, and return its calls of the functions at the absolute `function_paths`.

    Raise UncheckedError, with a clause about "it", if the run ends without a reply or if the script
    tries to leave its `confinement`. Without `allows_commands`, the script stops where it would run
    a program or use the network.
    """
    assert script.linkage and script.directory
    targets = {name: p for name, p in script.linkage.locations.items() if p in function_paths}
    guards = GUARD_SHADOWS if confinement else COMMAND_GUARD_SHADOWS
    shadows = _SHADOWS if allows_commands else {**_SHADOWS, **guards}
    program = script if allows_commands else disable_submission_tools(script)
    with (
        _open_worker(confinement) as worker,
        OctaveEffectRunner(
            program, options, shadows=shadows, worker=worker, limits=_EFFECT_LIMITS
        ) as effect_runner,
        enter_step("capturing calls"),
    ):
        marked_files = effect_runner.runner.function.files
        files = {
            f"{name}.m": insert_capture_statement(marked_files[f"{name}.m"], number)
            for number, name in enumerate(targets, start=1)
        }
        code = _build_code(script, marked_files, options.timeout, confinement)
        with _CaptureRunner(effect_runner.runner, files, code, worker is not None) as runner:
            try:
                ((outcome, trace),) = runner.trace_cases([()])
            except LoadError as error:
                raise UncheckedError(f"it does not load ({error.message})") from None
        failure = _describe_failure(effect_runner.decode_outcome(outcome))
        data_files = effect_runner.runner.data_files or ()
    match trace:
        case [CellArray(items=tables), CharArray(text="")]:
            logs = _read_logs(tables, list(targets.values()), script.linkage.package_members)
            return ScriptCapture(
                script.directory / f"{script.name}.m", script, logs, failure, data_files
            )
        case [_, CharArray(text=reason)] if reason:
            raise UncheckedError(reason)
    raise UncheckedError(f"it {failure or 'made calls that are past the size limit of one reply'}")


@contextmanager
def _open_worker(confinement: Confinement | None) -> Iterator[Worker | None]:
    """Yield a new worker in the sandbox of `confinement`, or None for the shared session."""
    if not (confinement and confinement.sandbox):
        yield None
        return
    with (
        open_worker_factory(confinement.sandbox) as factory,
        factory.create_worker("octave") as worker,
    ):
        yield worker


def _build_code(
    script: OctaveFunction,
    file_names: Collection[str],
    timeout: float,
    confinement: Confinement | None,
) -> tuple[str, str]:
    """Return the statements that precede the run, and the expressions that follow it."""
    assert script.directory and script.linkage
    entry_name = MAIN_SCRIPT_NAME if script.is_script else script.linkage.entry_name
    setup_code = f"""octave_port_capture('begin', struct('entry', '{entry_name}', ...
        'elements', {limits.MAX_CAPTURED_ELEMENTS}, 'groups', {limits.MAX_GROUPS_PER_FUNCTION}, ...
        'calls', {limits.MAX_CALLS_PER_GROUP}, 'seconds', {limits.DEADLINE_FRACTION * timeout}));"""
    if not confinement:
        return setup_code, "octave_port_capture('end'), ''"
    depth = (
        len(script.directory.relative_to(confinement.root).parts)
        if script.directory.is_relative_to(confinement.root)
        else 0
    )
    setup_code += f"octave_port_guard('begin', {depth}, {int(confinement.detects_bypass)});"
    names = {name.removesuffix(".m") for name in file_names} - {WRAPPER_NAME}
    arguments = ", ".join(f"'{name}'" for name in ["end", *sorted(names)])
    return setup_code, f"octave_port_capture('end'), octave_port_guard({arguments})"


def _describe_failure(effects: Effects) -> str | None:
    outcome, location = effects.outcome, effects.error_location
    if outcome.status == "returned":
        return None
    if outcome.status != "error":
        return outcome.message
    message = outcome.message.partition("\n")[0]
    line = f" at line {location.script_line}" if location and location.script_line else ""
    return f"stopped{line} ({message})"


def _read_logs(
    tables: Sequence[Any], paths: Sequence[Path], package_members: Mapping[str, str]
) -> dict[Path, CallLog]:
    """Return the log of each of `paths` that was called, from `octave_port_capture('end')`."""
    group_table, group_numbers, calls = tables
    groups = group_table.astype(int).tolist()
    logs: dict[Path, CallLog] = {}
    for function_number, _, _, call_count, oversized_count in groups:
        log = logs.setdefault(paths[function_number - 1], CallLog())
        log.total_count += call_count
        log.oversized_count += oversized_count
    qualified_names = {linked: name for name, linked in package_members.items()}
    for group_number, call in zip(group_numbers.ravel(), calls.items, strict=True):
        function_number, _, line, _, _ = groups[int(group_number) - 1]
        arguments = tuple(_restore_names(item, qualified_names) for item in call.items)
        logs[paths[function_number - 1]].calls.append(CapturedCall(arguments, line))
    return logs


def _restore_names(value: Value, qualified_names: Mapping[str, str]) -> Value:
    """Return `value` with the `qualified_names` of package members in the text of its handles."""

    def restore_items(items: Collection[Value]) -> tuple[Value, ...]:
        return tuple(_restore_names(item, qualified_names) for item in items)

    match value:
        case FunctionHandle(text, variables) if qualified_names:
            text = re.sub(r"\w+", lambda word: qualified_names.get(word[0], word[0]), text)
            return FunctionHandle(
                text, dict(zip(variables, restore_items(variables.values()), strict=True))
            )
        case CellArray() if qualified_names:
            return replace(value, items=restore_items(value.items))
        case Struct() if qualified_names:
            return replace(value, fields={k: restore_items(v) for k, v in value.fields.items()})
    return value
