"""Find a function among `.m` files, with the helpers that it calls."""

import io
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from octave_port.execution.drivers.python_driver import normalize_name
from octave_port.execution.interception.plot_stubs import PLOT_FUNCTIONS
from octave_port.grading.discovery.candidates import (
    Candidate,
    build_listing,
    find_nearest_path,
    is_notebook,
)
from octave_port.grading.limits import SubmissionLimitError
from octave_port.syntax.analysis.definitions import find_handle_names, list_definitions
from octave_port.syntax.analysis.evaluation import list_executable_tokens
from octave_port.syntax.analysis.fragments import is_word
from octave_port.syntax.analysis.reachable_code import collect_identifiers
from octave_port.syntax.analysis.source_file import parse_content
from octave_port.syntax.functions import OctaveFunction
from octave_port.syntax.limits import MAX_HELPER_FILES

# Functions through which code can change the interpreter for later calls.
_STATE_CHANGING_FUNCTIONS = {
    *("addpath", "assignin", "autoload", "builtin", "cd", "chdir", "dup2", "eval", "evalc"),
    *("evalin", "feval", "fopen", "fork", "mlock", "path", "pkg", "popen", "restoredefaultpath"),
    *("rmpath", "run", "save", "setenv", "source", "str2func", "system", "unix"),
}


@dataclass(frozen=True, kw_only=True)
class OctaveCandidate(Candidate):
    """A candidate in Octave, with the files that run it."""

    function: OctaveFunction


@dataclass(frozen=True)
class _VirtualFile:
    """Text from `path` that Octave would run for `name`, if it were saved as NAME.m."""

    name: str
    path: PurePosixPath
    text: str

    @property
    def matches_file_name(self) -> bool:
        """Whether `path` is a file, not a notebook, that is named after it."""
        is_same_name = normalize_name(self.path.stem) == normalize_name(self.name)
        return is_same_name and not is_notebook(self.path)

    @cached_property
    def external_names(self) -> set[str]:
        """The names that its code uses and does not define as functions."""
        source = parse_content(self.text.encode())
        local_names = {normalize_name(function.name) for function in source.module.functions}
        names = collect_identifiers(list_executable_tokens([source]))
        return {name for name in names if normalize_name(name) not in local_names}


class OctaveIndex:
    """The Octave functions and scripts of one submission, by name."""

    def __init__(
        self, cells: Mapping[PurePosixPath, list[str]], assignment_names: set[str]
    ) -> None:
        """`assignment_names` holds the normalised names of the assignment's functions."""
        self._assignment_names = assignment_names
        self._texts: list[str] = []
        self._files: dict[str, list[_VirtualFile]] = defaultdict(list)
        for path, texts in cells.items():
            for text in texts:
                self._texts.append(io.StringIO(text, newline=None).read())
                for file in self._split_text(path, self._texts[-1]):
                    self._files[normalize_name(file.name)].append(file)

    @cached_property
    def defined_names(self) -> set[str]:
        """The names of the functions, scripts and function handles."""
        handle_names = {name for text in self._texts for name in find_handle_names(text)}
        return handle_names | {file.name for files in self._files.values() for file in files}

    def _split_text(self, path: PurePosixPath, text: str) -> Iterator[_VirtualFile]:
        """Yield a function file under its file name, or each function of a file of solutions."""
        definitions = list_definitions(text)
        names = [definition.name for definition in definitions]
        is_script = not (definitions and definitions[0].is_main)
        is_callable_file = not is_notebook(path) and is_word(path.stem)
        if is_script and normalize_name(path.stem) not in map(normalize_name, names):
            if is_callable_file:
                yield _VirtualFile(path.stem, path, text)
        elif not is_script and is_callable_file and self._is_called_by_file_name(path, names):
            names[0] = path.stem
        is_function_file = not is_script and not is_notebook(path)
        if is_function_file and self._assignment_names.isdisjoint(map(normalize_name, names[1:])):
            yield _VirtualFile(names[0], path, text)
            return
        for name, definition in zip(names, definitions, strict=True):
            yield _VirtualFile(name, path, definition.text)
            is_helper = normalize_name(definition.name) not in self._assignment_names
            if name != definition.name and is_helper:
                yield _VirtualFile(definition.name, path, definition.text)

    def _is_called_by_file_name(self, path: PurePosixPath, declared_names: list[str]) -> bool:
        """Return whether the stem of `path` replaces the first of `declared_names`."""
        stem, names = normalize_name(path.stem), list(map(normalize_name, declared_names))
        prefers_stem = stem in self._assignment_names or names[0] not in self._assignment_names
        return prefers_stem and stem not in names[1:]

    def iterate_candidates(self, function_name: str) -> Iterator[OctaveCandidate]:
        """Yield each definition of `function_name`, the last one of each path first."""
        files = self._files.get(normalize_name(function_name), [])
        has_named_file = any(file.matches_file_name for file in files)
        last_files = {file.path: file for file in files}
        for file in sorted(files, key=lambda file: file is not last_files[file.path]):
            is_redefined = is_notebook(file.path) and file is not last_files[file.path]
            is_superseded = is_redefined or (has_named_file and not file.matches_file_name)
            yield self._build_candidate(file, is_superseded)

    def _build_candidate(self, file: _VirtualFile, is_superseded: bool) -> OctaveCandidate:
        used_files = self._collect_used_files(file)
        contents = {f"{name}.m": used.text.encode() for name, used in used_files.items()}
        if parse_content(file.text.encode()).module.main_function:
            function = OctaveFunction.from_files(file.name, contents)
        else:
            function = OctaveFunction(file.name, (), (), contents)
        code = "\n".join(source.comment_free_text for source in function.sources.values())
        distinct_files = dict.fromkeys(used_files.values())
        return OctaveCandidate(
            path=file.path,
            name=file.name,
            parameters=None if "varargin" in function.parameters else function.parameters,
            normalized_code="\n".join(filter(None, map(str.strip, code.splitlines()))),
            identifiers=function.identifiers,
            listings=tuple(
                build_listing(used.path, "octave", used.text) for used in distinct_files
            ),
            is_superseded=is_superseded,
            may_change_interpreter=bool(function.identifiers & _STATE_CHANGING_FUNCTIONS),
            uses_plotting=bool(function.identifiers & PLOT_FUNCTIONS - {*function.parameters}),
            function=function,
        )

    def _collect_used_files(self, entry: _VirtualFile) -> dict[str, _VirtualFile]:
        """Return `entry` and, recursively, its helpers, by the name in each call."""
        used_files, pending = {entry.name: entry}, [entry]
        while pending:
            caller = pending.pop()
            for name in sorted(caller.external_names - used_files.keys()):
                if helper := self._resolve_call(name, caller):
                    used_files[name] = helper
                    pending.append(helper)
            if len(used_files) > MAX_HELPER_FILES:
                raise SubmissionLimitError(
                    f"{entry.name} uses over {MAX_HELPER_FILES} other functions"
                )
        return used_files

    def _resolve_call(self, name: str, caller: _VirtualFile) -> _VirtualFile | None:
        """Return the definition of `name` that is nearest to `caller`, or None.

        Another spelling of an assignment's function matches, as it does on Windows.
        """
        files = self._files.get(normalize_name(name), [])
        if normalize_name(name) not in self._assignment_names:
            files = [file for file in files if file.name == name]
        files = [f for f in files if f.matches_file_name or f.path == caller.path] or files
        if not files:
            return None
        path = find_nearest_path((file.path for file in files), caller.path)
        return next(file for file in reversed(files) if file.path == path)
