"""Translate one directory: write its modules, collect their verdicts, and save the results."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from octave_port.defaults import CONFIG_NAME, DEFAULT_TIMEOUT
from octave_port.errors import InputError
from octave_port.generation.captured.discovery import describe_skipped_script, discover_calls
from octave_port.generation.case_sources import create_case_source
from octave_port.project.config import Pair, Project
from octave_port.syntax.functions import OctaveFunction
from octave_port.translate import line_coverage
from octave_port.translate.emitter.module import get_module_name
from octave_port.translate.inferred_inputs import infer_missing_inputs
from octave_port.translate.output import headers
from octave_port.translate.output.destination import Destination
from octave_port.translate.output.manifest import compute_source_digest
from octave_port.translate.planning import Plan, create_plan
from octave_port.translate.port_check import CheckResult, check_port
from octave_port.translate.results import TranslationResult, TranslationStatus
from octave_port.translate.source_directory import SourceDirectory, SourceFile
from octave_port.translate.specializers.code import python_name
from octave_port.verification.verdict import Verdict

_STATUSES: dict[str, TranslationStatus] = {"differs": "differs", "unchecked": "unchecked"}
_ENCODING_NOTE = (
    "Some of its comments or text are garbled. Save it as UTF-8 and translate it again."
)


class DirectoryJob:
    """The translation of one directory. A module's header says `NOT VERIFIED` until its check.

    Construction writes nothing. `selected_names` is None for every function in the directory.
    """

    def __init__(
        self,
        source_directory: Path,
        selected_names: Sequence[str] | None,
        inputs_by_name: Mapping[str, str],
        output_directory: Path,
        settings: Mapping[str, Any],
    ) -> None:
        self.directory, self.settings = SourceDirectory(source_directory), settings
        self.destination = Destination(output_directory)
        sources = self.directory.files
        self._translated_names = [
            name
            for name, source in sources.items()
            if self.destination.has_translation(_get_file_name(name), source.path)
        ]
        self._inferred_inputs: dict[str, str] = {}
        self._directory_notes: list[str] = []
        self.plan = self._create_plan(
            selected_names or list(sources), self._merge_inputs(inputs_by_name)
        )
        self.results = dict(self.plan.untranslated_results)
        self._files = {name: _get_file_name(name) for name in self.plan.modules}
        self._reached_lines: dict[str, set[int]] = defaultdict(set)
        self._check_results: dict[str, CheckResult] = {}
        self._initial_states: dict[str, tuple[object, ...]] = {}
        for name, file in self._files.items():
            self.destination.validate_source(file, sources[name].path)

    def _create_plan(self, names: Sequence[str], inputs_by_name: Mapping[str, str]) -> Plan:
        """Return the plan for `names`, with inferred inputs for the functions that need them."""
        plan = create_plan(self.directory, names, inputs_by_name, self._translated_names)
        paths_by_name = {
            name: result.source
            for name, result in plan.untranslated_results.items()
            if result.status == "needs inputs"
        }
        if not paths_by_name:
            return plan
        scripts = [source.path for source in self.directory.files.values() if source.is_script]
        discovery = discover_calls(scripts, paths_by_name.values(), self.directory.path)
        self._inferred_inputs, reasons = infer_missing_inputs(
            paths_by_name, discovery.captures, self.settings.get("timeout", DEFAULT_TIMEOUT)
        )
        plan = create_plan(
            self.directory,
            names,
            {**inputs_by_name, **self._inferred_inputs},
            self._translated_names,
        )
        for name in reasons.keys() & plan.untranslated_results.keys():
            plan.untranslated_results[name].notes.append(reasons[name])
        for path, reason in discovery.skipped_reasons.items():
            # With one selected function, a script has no result of its own.
            result = plan.untranslated_results.get(path.stem)
            notes = result.notes if result else self._directory_notes
            notes.append(describe_skipped_script(path.name, reason))
        return plan

    def _merge_inputs(self, inputs_by_name: Mapping[str, str]) -> dict[str, str]:
        """Return the inputs in the output directory's project, with `inputs_by_name` over them."""
        listed_inputs = {
            name: pair.inputs
            for name, source in self.directory.files.items()
            if (pair := self.destination.get_pair(source.path))
            and pair.inputs.strip()
            and not pair.is_unfinished
        }
        for name, inputs in inputs_by_name.items():
            is_changed = listed_inputs.get(name, inputs) != inputs
            if is_changed and self.destination.is_user_modified(CONFIG_NAME):
                raise InputError(
                    f"{self.destination.config} has other inputs for {name}, and you have edited "
                    "it: change them there and leave out --inputs"
                )
            if not self.directory.files[name].is_script:
                create_case_source(
                    OctaveFunction.from_path(self.directory.files[name].path), inputs, 1, 0
                )
        return listed_inputs | dict(inputs_by_name)

    def write_modules(self) -> None:
        """Write the planned modules, after rewriting every header that they invalidate."""
        for name, file in self._files.items():
            result = self.results[name] = TranslationResult(
                self.directory.files[name].path, "unchecked"
            )
            result.port, result.inputs = (
                self.destination.path / file,
                self.plan.inputs_by_name.get(name),
            )
            result.detail = "the check did not finish"
            if "\N{REPLACEMENT CHARACTER}" in self.plan.modules[name]:
                result.notes.append(_ENCODING_NOTE)
        if self._directory_notes:
            self.results[min(self.results)].notes += self._directory_notes
        self._invalidate_headers()
        if self._files:
            sources = {file: self.directory.files[name] for name, file in self._files.items()}
            self.destination.save_sources(sources)
            self._save_modules(self.plan.modules)
        self._initial_states = {name: self._read_state(name) for name in self._files}

    def _invalidate_headers(self) -> None:
        """Rewrite the headers that the plan invalidates, and add a note for each to a result."""
        new_bodies = {file: self.plan.modules[name] for name, file in self._files.items()}
        rejected_names = self.plan.rejected_names.intersection(self._translated_names)
        reasons = headers.invalidate_headers(
            self.destination, new_bodies, map(_get_file_name, sorted(rejected_names))
        )
        for name in rejected_names & self.results.keys():
            file = _get_file_name(name)
            self.results[name].notes.append(f"{file} is the translation of an earlier {name}.m.")
            reasons.pop(file, None)
        for file, reason in reasons.items():
            source_name = Path(self.destination.manifest.sources[file]).name
            self.results[min(self.results)].notes.append(
                f"{file}, translated from {source_name}, is now marked NOT VERIFIED: {reason}."
            )

    def _save_modules(self, bodies: Mapping[str, str]) -> None:
        """Write `bodies` under headers that state their results, except user-modified files."""
        texts = {}
        for name, body in bodies.items():
            result = self.results[name]
            is_verified = result.status == "verified"
            header = headers.format_header(name, result.detail, is_verified=is_verified)
            texts[self._files[name]] = headers.add_header(header, body)
        skipped_files = self.destination.write_files(texts)
        for name in bodies:
            self.results[name].is_user_modified = self._files[name] in skipped_files

    def _read_state(self, name: str) -> tuple[object, ...]:
        """Return a value that changes with any write to the function's `.m` file or module."""
        paths = self.directory.files[name].path, self.destination.path / self._files[name]
        return tuple(
            (path.stat().st_mtime_ns, path.read_bytes()) if path.is_file() else None
            for path in paths
        )

    def _has_changed(self, name: str) -> bool:
        source = self.directory.files[name]
        return (
            self._read_state(name) != self._initial_states[name]
            or not source.path.is_file()
            or compute_source_digest(SourceFile(source.path)) != compute_source_digest(source)
        )

    def estimate_cost(self, name: str) -> tuple[bool, bool]:
        """Return a sort key: a loop in fractional steps, then any loop."""
        text = self.plan.modules[name]
        return " in rt.colon(" in text, line_coverage.has_loops(text)

    def create_check(self, name: str, scratch_directory: Path) -> Callable[[], CheckResult]:
        """Return a task that checks the function `name` and writes only to `scratch_directory`."""
        result = self.results[name]
        file, function = self._files[name], python_name(name)
        listed_pair = self.destination.get_pair(result.source)
        fields = listed_pair.model_dump(exclude_defaults=True) if listed_pair else {}
        fields["reference"] = self.destination.get_relative_path(result.source)
        fields["inputs"] = result.inputs
        fields["port"] = file if file == f"{name}.py" else f"{file}:{function}"
        pair = Pair(**fields | dict(self.settings))
        paths = [
            self.destination.path / self._files[dependency]
            for dependency in self.plan.dependencies[name]
        ]
        project = Project(self.destination.config, [])
        return partial(check_port, project, pair, paths, scratch_directory)

    def apply_check_result(self, name: str, check_result: CheckResult) -> None:
        """Update the result of `name`, and the reached lines of its dependencies."""
        result, verdict = self.results[name], check_result.verdict
        result.verdict, result.status = verdict, _STATUSES.get(verdict.verdict, "verified")
        result.notes += verdict.notes
        verdict.inferred_inputs = self._inferred_inputs.get(name)
        result.detail = _describe_verdict(verdict)
        self._check_results[name] = check_result
        for dependency, lines in zip(
            self.plan.dependencies[name], check_result.reached_lines, strict=True
        ):
            self._reached_lines[dependency] |= lines

    def save_results(self) -> None:
        """Write the pairs, the recordings, and last the headers that say `verified`."""
        self.destination.save_pairs(
            check.pair for check in self._check_results.values() if check.pair.inputs
        )
        self._save_recordings()
        self._discard_outdated_verdicts()
        self._set_helper_results()
        bodies = dict(self.plan.modules)
        for name, body in self.plan.modules.items():
            result = self.results[name]
            if result.status == "verified" and not result.is_user_modified:
                text, result.unreached_lines = line_coverage.annotate_unreached(
                    headers.add_header("", body), self._reached_lines[name]
                )
                bodies[name] = headers.get_body(text)
            if result.unreached_lines:
                unreached_count = _format_count(len(result.unreached_lines), "marked statement")
                result.detail += f", except for {unreached_count}"
        self._save_modules(bodies)
        for name, file in self._files.items():
            result = self.results[name]
            if (
                result.is_user_modified
                and result.status != "verified"
                and headers.has_verified_header(headers.read_module(self.destination.path / file))
            ):
                result.notes.append(f"The first line of {file} no longer holds; remove it.")

    def _save_recordings(self) -> None:
        files, paths = {}, {}
        for name, check_result in self._check_results.items():
            if check_result.recording_path:
                files[name] = self.destination.get_recording_name(check_result.pair)
                paths[files[name]] = check_result.recording_path
        skipped_files = self.destination.write_files(paths)
        for name, file in files.items():
            if file in skipped_files:
                self.results[name].notes.append(
                    f"Kept {self.destination.path / file}, which translate did not write. "
                    "It does not replay this function: delete it and translate again."
                )

    def _discard_outdated_verdicts(self) -> None:
        """Reset to `unchecked` each function with a dependency that changed during the check."""
        changed_names = set(filter(self._has_changed, self._files))
        for name, dependencies in self.plan.dependencies.items():
            if changed := changed_names.intersection(dependencies):
                result = self.results[name]
                result.status, result.verdict = "unchecked", None
                result.detail = (
                    f"{min(changed)}.m or {self._files[min(changed)]} changed during the check; "
                    "translate it again"
                )

    def _set_helper_results(self) -> None:
        """Set the result of each function without inputs from those of its callers."""
        callers_by_name = defaultdict(list)
        for caller, dependencies in self.plan.dependencies.items():
            for name in dependencies:
                callers_by_name[name].append(caller)
        for name in self._files.keys() - self.plan.inputs_by_name.keys():
            result, callers = self.results[name], callers_by_name[name]
            failed = [caller for caller in callers if self.results[caller].status != "verified"]
            if failed:
                result.detail = (
                    f"it is checked only through {', '.join(failed)}, which did not verify"
                )
            elif not self._reached_lines[name]:
                result.detail = (
                    f"no case of {', '.join(callers)} calls it; give it inputs of its own"
                )
            else:
                result.status = "verified"
                result.detail = headers.CALLERS_PREFIX + ", ".join(callers)


def _describe_verdict(verdict: Verdict) -> str:
    """Return the one-line summary of `verdict` for the results table and the header."""
    octave = f"Octave {verdict.metadata.octave_version}"
    if verdict.passed:
        detail = f"{verdict.verdict} to {octave} on {_format_count(verdict.compared, 'case')}"
        if verdict.inconclusive:
            detail += f", {verdict.inconclusive} inconclusive"
    elif verdict.counterexample:
        case_count = verdict.cases_with_outputs
        detail = f"differs from {octave} on {verdict.differing} of {case_count} cases"
    else:
        return str(verdict.reason).splitlines()[0].rstrip(".")
    if verdict.errors:
        detail += f" (both raised an error on {verdict.errors} more)"
    return detail


def _get_file_name(name: str) -> str:
    return f"{get_module_name(name)}.py"


def _format_count(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
