"""Find the statement of the user's code that is running."""

import ast
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any, TypeAlias

from ..python_loader import LIBRARY_PREFIXES
from .messages import Site
from .source_index import SourceFile

# `octave_port` has the run-time library that translated ports print through.
_LIBRARY_DIRECTORIES = {"site-packages", "dist-packages", "octave_port"}

# The full name of a statement's file, and its site.
Origin: TypeAlias = tuple[str, Site | None]


def call_user_code(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call `function`. The frames outside this call are ignored: in a fork, some are the user's."""
    return function(*arguments)


def iterate_frames(frame: FrameType | None) -> Iterator[FrameType]:
    """Yield `frame` and its callers, up to `call_user_code`."""
    while frame and frame.f_code is not call_user_code.__code__:
        yield frame
        frame = frame.f_back


@cache
def _is_library_file(file: str) -> bool:
    return file.startswith(LIBRARY_PREFIXES) or bool(_LIBRARY_DIRECTORIES & {*Path(file).parts})


class Locator:
    """Maps frames to sites, and file names to their parsed sources."""

    def __init__(self) -> None:
        self._sources: dict[str, SourceFile] = {}
        # The port's own file or cells, which are the user's in any directory.
        self.port_files: set[str] = set()

    def add_source(self, file: str, tree: ast.Module, line_offset: int = 0) -> SourceFile:
        """Register and return the source of the port's code that is compiled under `file`."""
        self.port_files.add(file)
        self._sources[file] = SourceFile(Path(file).name, tree, line_offset)
        return self._sources[file]

    def read_source(self, file: str) -> SourceFile:
        """Return the source of `file`, which is empty if the file cannot be read."""
        if file not in self._sources:
            try:
                tree = ast.parse(Path(file).read_bytes())
            except (OSError, SyntaxError, ValueError):
                tree = ast.Module([], [])
            self._sources[file] = SourceFile(Path(file).name, tree)
        return self._sources[file]

    def count_min_decimals(self, file: str) -> int:
        """Return the fewest decimals to which `file`, or the port's own code, rounds a number."""
        sources = map(self.read_source, {file, *self.port_files})
        return min(source.precision.min_decimals for source in sources)

    def is_user_frame(self, frame: FrameType) -> bool:
        return self._is_user_file(frame.f_code.co_filename)

    def _is_user_file(self, file: str) -> bool:
        return file in self.port_files or not _is_library_file(file)

    def get_location(self) -> Site | None:
        """Return the site of the running statement, or None outside the user's code."""
        return self.locate_frame(sys._getframe(1))[1]

    def locate_frame(self, frame: FrameType) -> Origin:
        """Return the statement of the user's code that `frame` runs or was called from."""
        return self._build_origin((caller, caller.f_lineno) for caller in iterate_frames(frame))

    def locate_error(self, error: BaseException) -> Site | None:
        """Return the site of the statement that raised `error`."""
        return self._build_origin(list(traceback.walk_tb(error.__traceback__))[::-1])[1]

    def _build_origin(self, entries: Iterable[tuple[FrameType, int]]) -> Origin:
        """Return the origin for `entries`: frames with their lines, the innermost first."""
        lines = [
            (file, line or 1)
            for frame, line in entries
            if self._is_user_file(file := frame.f_code.co_filename)
        ]
        if not lines:
            return "", None
        (file, line), (outer_file, outer_line) = lines[0], lines[-1]
        source = self._sources.get(outer_file)
        script_line = outer_line + (source.line_offset if source else 0)
        return file, (_get_base_name(file), line, script_line)

    def is_importing_library(self) -> bool:
        """Return whether the caller is a library that is being imported, or the import system."""
        for frame in iterate_frames(sys._getframe(1)):
            if frame.f_code.co_filename.startswith("<frozen importlib"):
                return True
            if self.is_user_frame(frame):
                break
        return False


@cache
def _get_base_name(file: str) -> str:
    return Path(file).name
