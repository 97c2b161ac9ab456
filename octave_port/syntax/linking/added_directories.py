"""Find the directories that code passes to `addpath`, where its text determines them."""

import os
from collections import Counter
from collections.abc import Iterator, Set
from pathlib import Path

from octave_port.errors import InputError
from octave_port.syntax import nodes
from octave_port.syntax.analysis.source_file import SourceFile, match_call
from octave_port.syntax.limits import MAX_PATH_DIRECTORIES
from octave_port.syntax.resolver import list_assigned_names

# Bounds the work on chains of variables. A real path expression has about ten nodes.
_MAX_EVALUATED_NODES = 200


class _UnknownValueError(Exception):
    """The value of an expression is known only at run time."""


def find_added_directories(
    file: SourceFile, path: Path, working_directory: Path | None
) -> Iterator[tuple[Path, bool] | None]:
    """Yield each directory that the `file` at `path` adds, and whether it goes at the path's end.

    Yield None for a call whose directories are computed at run time. `working_directory` is None
    if the code may change it.
    """
    if "addpath" not in file.names:
        return
    evaluator = _PathEvaluator(file, path, working_directory)
    for arguments in (arguments for name, arguments in file.calls if name == "addpath"):
        try:
            texts = [evaluator.evaluate_argument(argument) for argument in arguments]
            entries = os.pathsep.join(t for t in texts if not t.startswith("-")).split(os.pathsep)
            directories = [evaluator.resolve_directory(entry) for entry in entries if entry]
        except _UnknownValueError:
            yield None
        else:
            yield from ((directory, "-end" in texts) for directory in directories)


def evaluate_path_arguments(
    file: SourceFile, path: Path, working_directory: Path, function_names: Set[str]
) -> Iterator[Path | None]:
    """Yield the path that is the first argument of each call of `function_names` in `file`.

    `path` is the location of `file`. Yield None for an argument that is computed at run time.
    """
    if function_names.isdisjoint(file.names):
        return
    evaluator = _PathEvaluator(file, path, working_directory)
    for name, arguments in file.calls:
        if name in function_names and arguments:
            try:
                yield evaluator.resolve_directory(evaluator.evaluate_argument(arguments[0]))
            except _UnknownValueError:
                yield None


class _PathEvaluator:
    """Evaluate the string expressions from which code usually builds a path."""

    def __init__(self, file: SourceFile, path: Path, working_directory: Path | None) -> None:
        self._path, self._working_directory = path, working_directory
        self._node_count = 0
        self._assignment_counts: Counter[str] = Counter()
        self._values: dict[str, nodes.Expression] = {}
        for node in file.all_nodes:
            self._assignment_counts.update(name.name for name in list_assigned_names(node))
            match node:
                case nodes.Assignment(nodes.Name(name), "=", value) | nodes.MultipleAssignment(
                    [nodes.Name(name), *_], value
                ):
                    self._values[name] = value
                case nodes.Function(parameters=parameters):
                    self._assignment_counts.update(parameter.name for parameter in parameters)

    def evaluate_argument(self, node: nodes.Expression) -> str:
        """Return the text of `node`. Raise _UnknownValueError if it has none statically."""
        self._node_count = 0
        return self._evaluate(node)

    def resolve_directory(self, text: str) -> Path:
        """Return the absolute path that `text` names."""
        if "\0" in text or text.startswith("~"):
            raise _UnknownValueError
        if Path(text).is_absolute():
            return Path(os.path.realpath(text))
        if not self._working_directory:
            raise _UnknownValueError
        return Path(os.path.realpath(self._working_directory / text))

    def _evaluate(self, node: nodes.Expression) -> str:
        self._node_count += 1
        if self._node_count > _MAX_EVALUATED_NODES:
            raise _UnknownValueError
        match node:
            case nodes.String(text):
                return text
            case nodes.Matrix([row]):
                return "".join([self._evaluate(part) for part in row])
            case nodes.Name(name) if self._assignment_counts[name] == 1 and name in self._values:
                return self._evaluate(self._values[name])
            case nodes.Name(name):
                return self._evaluate_call(name, [])
        if not (call := match_call(node)):
            raise _UnknownValueError
        return self._evaluate_call(call.name, [self._evaluate(part) for part in call.arguments])

    def _evaluate_call(self, name: str, arguments: list[str]) -> str:
        match None if self._assignment_counts[name] else name, arguments:
            case "filesep", []:
                return "/"
            case "pathsep", []:
                return os.pathsep
            case "pwd", []:
                return str(self.resolve_directory("."))
            case "mfilename", ["fullpath"]:
                return str(self._path.with_suffix(""))
            case "mfilename", ["fullpathext"]:
                return str(self._path)
            case "fileparts", [text]:
                return os.path.dirname(text)  # noqa: PTH120 (pathlib drops a trailing separator)
            case "fullfile", _:
                return "/".join(filter(None, arguments))
            case "strcat" | "horzcat", _:
                return "".join(arguments)
            case "genpath", [text] if text:
                return os.pathsep.join(_list_subdirectories(self.resolve_directory(text)))
        raise _UnknownValueError


def _list_subdirectories(root: Path) -> list[str]:
    """Return what `genpath` does: `root` and its descendants, without special directories."""
    directories = []
    for parent, names, _ in os.walk(root, followlinks=True):
        names[:] = sorted(name for name in names if name != "private" and name[0] not in "@+")
        directories.append(parent)
        if len(directories) > MAX_PATH_DIRECTORIES:
            raise InputError(
                f"genpath of {root} has more than the limit of {MAX_PATH_DIRECTORIES} directories"
            )
    return directories
