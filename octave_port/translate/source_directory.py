"""Find and parse the `.m` files of a directory, and identify those that are out of scope."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from octave_port.courses.submission_tool import SUBMIT_FUNCTION, SUBMIT_LIBRARY_DIRECTORY
from octave_port.errors import InputError
from octave_port.syntax import nodes
from octave_port.syntax.parser import parse_tolerant
from octave_port.syntax.resolver import Scope, resolve_names
from octave_port.syntax.source import decode_printable_source
from octave_port.translate import ir
from octave_port.translate.ir import UnsupportedError
from octave_port.translate.limits import MAX_FILE_BYTES, MAX_FILES
from octave_port.translate.lowering.functions import lower_functions
from octave_port.translate.lowering.rejections import has_lexical_error

# The built-in functions that put their caller out of scope, by reason.
_OUT_OF_SCOPE_NAMES = {
    "plotting": re.compile(
        r"plot3?|figure|subplot|scatter3?|hist|bar|contourf?|surf|mesh|imagesc|imshow|colormap"
        r"|[xyz]label|legend|semilog[xy]|loglog|drawnow|quiver|errorbar|stem|stairs"
    ),
    "file I/O": re.compile(
        r"load|save|f(open|close|read|write|getl|gets|scanf)|fileread|(csv|dlm|im|xls|url)(read|write)"
        r"|text(read|scan)|importdata|input|keyboard|addpath|system"
    ),
}


@dataclass(eq=False)
class SourceFile:
    """A `.m` file, which is read and parsed at most once."""

    path: Path

    @cached_property
    def text(self) -> str:
        """The text, truncated just past `MAX_FILE_BYTES`, with U+FFFD for invalid bytes."""
        with self.path.open("rb") as stream:
            return decode_printable_source(stream.read(MAX_FILE_BYTES + 1))

    @cached_property
    def _module(self) -> nodes.Module:
        return parse_tolerant(self.text)

    @cached_property
    def _scopes(self) -> dict[nodes.Module | nodes.Function, Scope]:
        return resolve_names(self._module)

    @property
    def is_script(self) -> bool:
        return self._module.main_function is None

    @cached_property
    def functions(self) -> list[ir.Function]:
        """The IR of each function. The main one is first, and is named after the file.

        Raise `UnsupportedError` if the file cannot be lowered.
        """
        try:
            if self.path.stat().st_size > MAX_FILE_BYTES:
                raise UnsupportedError(f"the file is larger than {MAX_FILE_BYTES:,} bytes")
            if not (self.path.stem.isascii() and self.path.stem.isidentifier()):
                raise UnsupportedError("Octave cannot call a file of this name; rename it")
            functions = lower_functions(self._module, self._scopes)
        except UnsupportedError as error:
            error.file = self.path.name
            raise
        functions[0].name = self.path.stem
        return functions

    @cached_property
    def called_names(self) -> list[str]:
        """The names that valid statements call and the file does not define, in source order."""
        if has_lexical_error(self._module):
            return []
        defined_names = {function.name for function in self._module.functions}
        references: list[nodes.Name | nodes.FunctionHandle] = []
        for scope in self._scopes.values():
            defined_names |= scope.variables
            references += [*scope.calls, *scope.handles]
        references.sort(key=lambda reference: reference.start)
        names = dict.fromkeys(reference.name for reference in references)
        return [name for name in names if name not in defined_names]


class SourceDirectory:
    """The `.m` files that a function in `path` can call, in `files` by function name."""

    def __init__(self, path: Path) -> None:
        self.path = path
        # A private function takes precedence, as in Octave.
        paths = [*_list_m_files(path), *_list_m_files(path / "private")]
        _validate_file_count(path, len(paths))
        self.files = {file_path.stem: SourceFile(file_path) for file_path in paths}

    def find_out_of_scope_reason(self, name: str) -> str | None:
        """Return why `name` is not a numeric function, such as a plot in a callee, or None."""
        if self.files[name].is_script:
            return "a script"
        if name == SUBMIT_FUNCTION:
            return "the course's submission tool"
        queue = [name]
        for caller in queue:
            for callee in self.files[caller].called_names:
                if callee in self.files:
                    if callee not in queue and not self.files[callee].is_script:
                        queue.append(callee)
                    continue
                for reason, pattern in _OUT_OF_SCOPE_NAMES.items():
                    if pattern.fullmatch(callee):
                        location = "" if caller == name else f" in {caller}.m"
                        return f"{reason} (`{callee}`{location})"
        return None


def list_source_directories(root: Path) -> list[Path]:
    """Return the directories under `root` that have `.m` files.

    Hidden and `private` directories are excluded, and so is the `lib` of a course's `submit.m`.
    """
    directories, file_count = [], 0
    for path, subdirectories, file_names in os.walk(root):
        excluded_names = ["private"]
        if f"{SUBMIT_FUNCTION}.m" in file_names:
            excluded_names.append(SUBMIT_LIBRARY_DIRECTORY)
        subdirectories[:] = sorted(
            name for name in subdirectories if name not in excluded_names and name[0] != "."
        )
        if paths := _list_m_files(Path(path)):
            directories.append(Path(path))
        file_count += len(paths)
        _validate_file_count(root, file_count)
    if not directories:
        raise InputError(f"{root} has no .m files")
    return directories


def _list_m_files(directory: Path) -> list[Path]:
    paths = directory.glob("*.m")
    return sorted(path for path in paths if not path.name.startswith(".") and path.is_file())


def _validate_file_count(directory: Path, file_count: int) -> None:
    if file_count > MAX_FILES:
        raise InputError(f"{directory} holds more than the limit of {MAX_FILES:,} .m files")
