"""Fill in the path, the inputs and the scripts of the pairs that `init` adds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from octave_port.courses.input_specs import get_course_inputs
from octave_port.defaults import DEFAULT_TIMEOUT
from octave_port.errors import InputError
from octave_port.execution.capture.model import ScriptCapture
from octave_port.execution.pool import run_with_octave_sessions
from octave_port.execution.progress import ProgressCallback
from octave_port.generation.captured.discovery import discover_calls
from octave_port.generation.captured.helpers import has_only_builtin_handles
from octave_port.generation.captured.inference import infer_inputs_from_captures
from octave_port.generation.captured.selection import select_calls
from octave_port.project.config import INPUTS_PLACEHOLDER, Pair
from octave_port.project.helper_directories import HelperIndex
from octave_port.syntax.functions import OctaveFunction
from octave_port.syntax.linking.collection import read_m_file

# Each script in `calls_from` runs at every check of the pair.
MAX_SCRIPTS_PER_PAIR = 2


@dataclass
class PairingResult:
    """What one run of `init` did."""

    added_pairs: list[Pair] = field(default_factory=list)
    # For each reference that got no pair, the reason.
    unpaired_reasons: dict[Path, str] = field(default_factory=dict)
    # The `reference` of each pair whose names differ by a prefix or a suffix.
    affix_references: set[str] = field(default_factory=set)
    # By the `reference` of a pair, why its inputs were not inferred.
    unfinished_reasons: dict[str, str] = field(default_factory=dict)
    # For each script that may call a new reference, and whose calls were not used: the reason.
    skipped_scripts: dict[Path, str] = field(default_factory=dict)


@dataclass
class PairCompleter:
    """`format_paths` converts absolute paths to entries of the project's file."""

    helpers: HelperIndex
    shared_path: Sequence[Path]
    format_paths: Callable[[Sequence[Path]], list[str]]
    pairing: PairingResult

    def complete_pairs(
        self,
        pairs: Mapping[Path, Pair],
        scripts: Sequence[Path],
        root: Path,
        progress: ProgressCallback,
    ) -> None:
        """Complete `pairs`, by reference, with the calls that the `scripts` under `root` make."""
        signatures = {path: s for path in pairs if (s := self._read_signature(path))}
        targets = [path for path, signature in signatures.items() if signature.parameters]
        load_script = partial(self.helpers.load_function, search_path=self.shared_path)
        discovery = discover_calls(scripts, targets, root, load_script)
        self.pairing.skipped_scripts = discovery.skipped_reasons
        tasks = [
            partial(self._complete_pair, pairs[path], path, signature, discovery.captures)
            for path, signature in signatures.items()
        ]
        with run_with_octave_sessions(tasks) as results:
            for completed_count, _ in enumerate(results, 1):
                progress(completed_count, len(tasks))

    def _read_signature(self, reference: Path) -> OctaveFunction | None:
        """Return `reference` without its helpers, or note why it cannot be paired."""
        try:
            files = {reference.name: read_m_file(reference)}
            return OctaveFunction.from_files(reference.stem, files, allows_script=True)
        except InputError as error:
            self.pairing.unpaired_reasons[reference] = str(error)
            return None

    def _complete_pair(
        self,
        pair: Pair,
        reference: Path,
        signature: OctaveFunction,
        captures: Sequence[ScriptCapture],
    ) -> None:
        """Set the `path`, `inputs` and `calls_from` of `pair`, or note why that is not possible."""
        parameters, function = signature.parameters, None
        inputs = get_course_inputs(reference.stem, parameters) if parameters else ""
        try:
            function = self.helpers.load_function(reference, self.shared_path)
            pair.path = self.format_paths(function.search_path)
            if inputs is None:
                inputs = infer_inputs_from_captures(function, captures, DEFAULT_TIMEOUT)
        except Exception as error:
            self.pairing.unfinished_reasons[pair.reference] = str(error) or type(error).__name__
        if function and (callers := _select_callers(function, captures, inputs is not None)):
            pair.calls_from = self.format_paths([capture.path for capture in callers])
            directories = [d for capture in callers for d in capture.script.search_path]
            directories = [d for d in directories if d != function.directory]
            pair.path = list(dict.fromkeys([*pair.path, *self.format_paths(directories)]))
        elif inputs is None:
            inputs = f"{INPUTS_PLACEHOLDER}: {', '.join(parameters)}"
        pair.inputs = inputs or ""


def _select_callers(
    function: OctaveFunction, captures: Sequence[ScriptCapture], has_inputs: bool
) -> list[ScriptCapture]:
    """Return the scripts to name for `function`, those with the most distinct calls first.

    A named script runs outside the sandbox, so it must have passed the guards up to its last line.
    With `has_inputs`, a handle that needs a further function of the port would prevent the check.
    """
    counted_captures = []
    for capture in captures:
        samples = select_calls(function, [capture]).samples
        is_portable = not has_inputs or all(has_only_builtin_handles(s.case) for s in samples)
        if samples and is_portable and not capture.failure:
            counted_captures.append((len(samples), capture))
    counted_captures.sort(key=lambda pair: (-pair[0], pair[1].path))
    return [capture for _, capture in counted_captures[:MAX_SCRIPTS_PER_PAIR]]
