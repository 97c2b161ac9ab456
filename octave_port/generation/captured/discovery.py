"""Capture calls from the scripts of a directory, which the user did not name."""

import time
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from octave_port.errors import OctavePortError
from octave_port.execution.capture.guards import Confinement, is_submission_tool
from octave_port.execution.capture.model import ScriptCapture
from octave_port.execution.capture.runner import capture_calls
from octave_port.execution.capture.sandbox import create_script_sandbox
from octave_port.execution.effects.model import RunOptions
from octave_port.generation.captured.safety import describe_forbidden_call, find_unproven_function
from octave_port.syntax.functions import OctaveFunction

# The budget of one search, in seconds: for each script, and for all of them. Nine in ten course
# scripts that finish do so in less.
MAX_SCRIPT_SECONDS, MAX_TOTAL_SECONDS = 10.0, 120.0


@dataclass
class Discovery:
    captures: list[ScriptCapture] = field(default_factory=list)
    # For each script that names one of the functions, and whose calls are not used: the reason.
    skipped_reasons: dict[Path, str] = field(default_factory=dict)


def describe_skipped_script(name: str, reason: str) -> str:
    return f"Skipped {name} when capturing calls: {reason}."


def load_script(path: Path, search_path: Sequence[Path] = ()) -> OctaveFunction:
    return OctaveFunction.from_path(path, search_path, allows_script=True)


def discover_calls(
    script_paths: Iterable[Path],
    function_paths: Collection[Path],
    root: Path,
    load: Callable[[Path], OctaveFunction] = load_script,
) -> Discovery:
    """Run once each script that may call one of `function_paths`, if it can do no harm.

    A script may write only to its copy of the directory `root`. `load` adds its helpers.
    """
    discovery, scripts, targets = Discovery(), {}, {}
    requested_paths = {path.parent.resolve() / path.name for path in function_paths}
    for path in script_paths if requested_paths else ():
        if is_submission_tool(path):
            discovery.skipped_reasons[path] = "it may upload your work"
            continue
        try:
            scripts[path] = script = load(path)
        except (OctavePortError, OSError) as error:
            discovery.skipped_reasons[path] = str(error)
            continue
        assert script.linkage
        if linked_paths := requested_paths.intersection(script.linkage.locations.values()):
            targets[path] = linked_paths
    deadline, called_paths = time.monotonic() + MAX_TOTAL_SECONDS, set[Path]()
    while targets:
        # The script with the most functions that have no call yet runs first.
        path = max(targets, key=lambda candidate: len(targets[candidate] - called_paths))
        linked_paths = targets.pop(path)
        try:
            if time.monotonic() > deadline:
                raise OctavePortError(f"the {MAX_TOTAL_SECONDS:g} s for all scripts were used up")
            capture = _run_script(scripts[path], sorted(linked_paths), root.resolve())
            if capture.failure and not capture.logs:
                raise OctavePortError(f"it {capture.failure}")
        except OctavePortError as error:
            discovery.skipped_reasons[path] = str(error)
        else:
            discovery.captures.append(capture)
            called_paths.update(capture.logs)
    return discovery


def _run_script(script: OctaveFunction, targets: Sequence[Path], root: Path) -> ScriptCapture:
    """Return the run of `script` under the guards. Raise OctavePortError if it may do harm."""
    if reason := describe_forbidden_call(script):
        raise OctavePortError(reason)
    sandbox = create_script_sandbox([root, *script.search_path])
    unproven_name = find_unproven_function(script)
    if unproven_name and not sandbox:
        raise OctavePortError(f"it calls `{unproven_name}`, which is safe only in bubblewrap")
    confinement = Confinement(root, sandbox, detects_bypass=bool(unproven_name))
    return capture_calls(script, targets, RunOptions(timeout=MAX_SCRIPT_SECONDS), confinement)
