"""Let an Octave function see the files around its original, and log which ones it uses.

Each file system built-in is shadowed by a function that first calls `octave_port_stage.m`.
Octave's library readers, such as `csvread` and `imread`, reach the disk through those built-ins.
"""

import glob
import json
import os
import tempfile
import weakref
from pathlib import Path
from typing import cast

from octave_port.errors import UncheckedError
from octave_port.execution.data_files import Access, DataFile, get_relative_name, read_data_file
from octave_port.execution.interception.shadows import Scope, Shadow, Shadows
from octave_port.execution.limits import MAX_DATA_FILE_BYTES, MAX_DATA_FILES
from octave_port.syntax.functions import OctaveFunction
from octave_port.syntax.linking.load_path import split_package

_FORWARD = Shadow.forward()
_FORWARD_IN_CALLER = Shadow.forward_in_caller()
_QUERY_IN_CALLER = Shadow.forward_in_caller(always_returns=True)
_FIRST_ARGUMENT = "varargin{1:min(1, end)}"
_FIRST_OPERAND = "name = varargin(find(~strncmp(varargin, '-', 1), 1));"
# By action of `octave_port_stage`: the built-ins whose first argument is the name.
_BUILT_INS_BY_ACTION = {
    "bytes": "audioread audioinfo rename __magick_read__ __magick_ping__ __magick_finfo__",
    "lines": "dlmread",
    "existence": "stat lstat cd chdir canonicalize_file_name file_in_loadpath unlink",
    "pattern": "glob __wglob__",
    "readdir": "readdir",
    "shell": "system popen popen2",
}
_ACTIONS_BY_PATH_FUNCTION = {
    "addpath": "add_to_path",
    "path": "add_to_path",
    "genpath": "generate_path",
    "rmpath": "to_original",
}
# The files that Octave may run from a directory on its path. The second also sees a subdirectory
# that `genpath` would add.
_FUNCTION_FILE_PATTERNS = ("*.m", "*/*.m", "[+@]*/*/*.m", "[+@]*/*/*/*.m")
_SHADOWS = {
    **{
        name: _FORWARD.prepend_code(f"octave_port_stage('{action}', {_FIRST_ARGUMENT});")
        for action, names in _BUILT_INS_BY_ACTION.items()
        for name in names.split()
    },
    **{
        name: _FORWARD.prepend_code(f"varargin = octave_port_stage('{action}', varargin{{:}});")
        for name, action in _ACTIONS_BY_PATH_FUNCTION.items()
    },
    "file_in_path": _FORWARD.prepend_code(
        "octave_port_stage('existence', varargin{2:min(2, end)});"
    ),
    "__which__": _FORWARD.prepend_code(
        """octave_port_stage('existence', varargin);
        octave_port_stage('lines', strcat(varargin, '.m'));"""
    ),
    "source": _FORWARD_IN_CALLER.prepend_code(f"octave_port_stage('lines', {_FIRST_ARGUMENT});"),
    "fopen": _FORWARD.prepend_code(
        f"""if nargin < 2 || ~strncmpi(varargin{{2}}, 'w', 1)
            octave_port_stage('bytes', {_FIRST_ARGUMENT});
        end
        octave_port_stage('write', {_FIRST_ARGUMENT});"""
    ),
    "save": _FORWARD_IN_CALLER.prepend_code(
        f"""{_FIRST_OPERAND}
        if any(strcmp(varargin, '-append')), octave_port_stage('lines', name); end
        octave_port_stage('write', name);"""
    ),
    "load": _FORWARD_IN_CALLER.prepend_code(
        f"""{_FIRST_OPERAND}
        if ~isempty(name), octave_port_stage('lines', name{{1}}, [name{{1}} '.mat']); end"""
    ),
    # A name that is not a variable may be a file, so it is staged and the query repeated.
    "exist": _QUERY_IN_CALLER.append_code(
        f"""if varargout{{1}} ~= 1 && ~(nargin > 1 && strcmp(varargin{{2}}, 'var'))
            octave_port_stage('existence', varargin{{1}});
            octave_port_stage('lines', [varargin{{1}} '.m']);
            {_QUERY_IN_CALLER.body}
        end"""
    ).only_if("nargin && iscellstr(varargin)", _FORWARD),
    "mfilename": _QUERY_IN_CALLER.append_code(
        "varargout = octave_port_stage('to_staged', varargout{1});"
    ),
}
# These are .oct files on the path, where `builtin` would find a global shadow before them.
_OCT_FILE_FUNCTIONS = ("audioread", "audioinfo")
FILE_SHADOWS: Shadows = {
    name: shadow.with_scope(Scope.UNLESS_DEFINED if name in _OCT_FILE_FUNCTIONS else Scope.GLOBAL)
    for name, shadow in _SHADOWS.items()
}
_LOGGED_FAILURES = {
    "shell": "runs the shell command {name!r}, and the files that a command uses cannot be tracked",
    "oversized": f"reads {{name}}, which is past the limit of {MAX_DATA_FILE_BYTES:,} bytes",
    "incomplete": "reads {name}, which could not be copied to the temporary directory",
}


def _strip_drive(path: Path) -> str:
    return path.as_posix().removeprefix(path.drive).rstrip("/")


def _has_class(directory: Path) -> bool:
    """Return whether `directory` has a class, whose files Octave runs from their originals."""
    return any(directory.glob("@*/"))


class FileInterception:
    """Collect, in `data_files`, what one function has read in all of its jobs."""

    def __init__(self, function: OctaveFunction, directory: Path, label: str = "") -> None:
        self._function, self._directory = function, directory
        self._label = label or f"{function.name}.m"
        # The directories that it named relative to itself in a call of a path function.
        self._relative_directories: set[Path] = set()
        self._log = tempfile.NamedTemporaryFile(prefix="octave-port-", buffering=0)  # noqa: SIM115
        weakref.finalize(self, self._log.close)
        self._data_files: dict[str, DataFile] = {}
        self._listed_directories: set[Path] = set()

    @property
    def data_files(self) -> tuple[DataFile, ...]:
        """Return the files in the log, in order of first access."""
        return tuple(dict.fromkeys(self._data_files.values()))

    def build_job_files(self) -> dict[str, bytes]:
        """Return the configuration that a job with FILE_SHADOWS needs, by its path in the job."""
        directory, linkage = self._directory, self._function.linkage
        locations = linkage.locations if linkage else {}
        package_parents = [split_package(directory)[0]] if self._function.package else []
        context = {
            "drive": directory.drive,
            "directory": _strip_drive(directory),
            "linked_names": list(locations),
            "locations": [_strip_drive(path.with_suffix("")) for path in locations.values()],
            "search_path": list(map(_strip_drive, [*package_parents, *self._function.search_path])),
            "log": self._log.name,
            "max_file_bytes": MAX_DATA_FILE_BYTES,
        }
        return {"data_files.json": os.fsencode(json.dumps(context, ensure_ascii=False))}

    def read_log(self) -> None:
        """Add the accesses since the last call. Raise UncheckedError if one cannot be served."""
        for entry in os.fsdecode(self._log.read()).split("\0")[:-1]:
            kind, location, name = entry.split(" ", 2)
            if kind in _LOGGED_FAILURES:
                raise self._build_error(_LOGGED_FAILURES[kind].format(name=name))
            if kind in ("add_to_path", "generate_path"):
                if location == "staged":
                    self._relative_directories.add(Path(name))
                if kind == "add_to_path":
                    self._read_added_directory(Path(name))
            elif entry not in self._data_files:
                is_relative = location == "staged" or self._is_in_relative_directory(Path(name))
                self._data_files[entry] = self._read_access(
                    name, cast(Access, kind), is_relative=is_relative
                )
            if len(self._data_files) > MAX_DATA_FILES:
                raise self._build_error(f"uses more than the limit of {MAX_DATA_FILES:,} files")

    def _read_added_directory(self, directory: Path) -> None:
        """Add the function files of `directory`, unless the fingerprint covers those it uses."""
        linkage = self._function.linkage
        is_searched = linkage and directory.resolve() in linkage.directories
        if directory in self._listed_directories or (is_searched and not _has_class(directory)):
            return
        self._listed_directories.add(directory)
        for path in linkage.locations.values() if linkage and not is_searched else ():
            if path.parent in self._function.search_path and (directory / path.name).is_file():
                raise self._build_error(
                    f"computes the directory {directory} for addpath, where {path.name} may hide "
                    f"{path}. Put that directory on the path too"
                )
        for pattern in _FUNCTION_FILE_PATTERNS:
            accesses: list[tuple[str, Access]] = [
                (f"{glob.escape(str(directory))}/{pattern}", "pattern"),
                *((str(path), "lines") for path in sorted(directory.glob(pattern))),
            ]
            for name, access in accesses[: MAX_DATA_FILES + 1]:
                self._data_files[f"{access} {name}"] = self._read_access(
                    name, access, is_relative=self._is_in_relative_directory(directory)
                )

    def _is_in_relative_directory(self, path: Path) -> bool:
        return not self._relative_directories.isdisjoint([path, *path.parents])

    def _read_access(self, name: str, access: Access, *, is_relative: bool) -> DataFile:
        """Return the state of the file in one log entry, under the name that a recording stores."""
        # `stat` and the `bytes` field of `dir` show a file's size as well as its existence.
        if access == "existence" and self._function.possible_identifiers & {
            "bytes",
            "stat",
            "lstat",
        }:
            access = "bytes"
        if is_relative:
            base = glob.escape(str(self._directory)) if access == "pattern" else self._directory
            name = get_relative_name(name or "/", base)
        data_file = read_data_file(self._directory, name, access)
        if data_file.digest is None and os.path.isfile(name):  # noqa: PTH113
            raise self._build_error(
                f"looks for {name}, which is in the working directory but not in "
                f"{self._directory}. Relative names are resolved in the directory of the .m file"
            )
        return data_file

    def _build_error(self, predicate: str) -> UncheckedError:
        return UncheckedError(f"{self._label} {predicate}.")
