"""Run an Octave function."""

import contextlib
import math
import os
import shlex
import threading
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from octave_port.defaults import DEFAULT_TIMEOUT
from octave_port.errors import OctaveMissingError
from octave_port.execution.calls import Outcome
from octave_port.execution.data_files import DataFile, read_included_files
from octave_port.execution.drivers import oct2py_host
from octave_port.execution.entry import build_entry_file
from octave_port.execution.installation import OctaveInstallation, find_octave
from octave_port.execution.interception.defaults import DEFAULT_SHADOWS
from octave_port.execution.interception.files import FILE_SHADOWS, FileInterception
from octave_port.execution.interception.shadows import Shadows, build_octave_files, select_shadows
from octave_port.execution.linked_files import (
    build_package_files,
    compute_class_fingerprint,
    move_class_files,
    rename_entry,
)
from octave_port.execution.runner import Runner
from octave_port.execution.workers.processes import ChildProcess, spawn_process
from octave_port.execution.workers.requests import Replay
from octave_port.execution.workers.worker import Timeouts, Worker
from octave_port.execution.workers.worker_code import build_python_command, list_worker_directories
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.arguments import Case

# One for a reference and one for a second `.m` file, so that a check restarts neither.
MAX_CLASS_SESSIONS = 2

# The installation, the process ID and the class fingerprint.
_SessionKey = tuple[OctaveInstallation, int, str | None]

_thread_state = threading.local()


def build_octave_command(octave: OctaveInstallation, code_root: Path) -> list[str]:
    """Return the command that runs the driver under `code_root` without oct2py, as in a sandbox."""
    options = ["--norc", "--quiet", "--no-history", "--no-window-system", "--no-line-editing"]
    for directory in list_worker_directories(code_root):
        options += ["--path", directory]
    return [str(octave.executable), *options, "--eval", "octave_port_driver"]


def _start_oct2py(octave: OctaveInstallation, scratch: Path) -> ChildProcess:
    work_directory = scratch / "work"
    environment = {
        **{key: value for key, value in os.environ.items() if not key.startswith("OCT2PY_")},
        **octave.environment,
        "OCTAVE_EXECUTABLE": shlex.quote(str(octave.executable)),
        "OCTAVE_PATH": os.pathsep.join(list_worker_directories()),
        "OCTAVE_CLI_OPTIONS": "--no-history",
        "OCT2PY_LOAD_OCTAVERC": "false",
        "OCT2PY_BACKEND": "disable",
        "OCT2PY_TEMP_DIR": str(work_directory),
        "TMPDIR": str(work_directory),
    }
    return spawn_process(build_python_command(oct2py_host), scratch, environment, work_directory)


def get_thread_sessions() -> dict[_SessionKey, Worker]:
    """Return this thread's sessions, from the least to the most recently requested."""
    sessions: dict[_SessionKey, Worker] = vars(_thread_state).setdefault("workers", {})
    return sessions


def get_shared_session(class_fingerprint: str | None = None) -> Worker:
    """Return this thread's oct2py session. It starts on first use and ends with the thread.

    Each `class_fingerprint` has its own, since Octave never reloads the definition of a class.
    """
    octave, sessions = find_octave(), get_thread_sessions()
    key = octave, os.getpid(), class_fingerprint
    sessions[key] = session = sessions.pop(key, None) or Worker(partial(_start_oct2py, octave))
    for old_key in [key for key in sessions if key[-1]][:-MAX_CLASS_SESSIONS]:
        # Its process ends when the last runner that uses it is collected.
        del sessions[old_key]
    return session


def start_shared_session() -> None:
    """Start this thread's session ahead of its first use, if Octave is installed."""
    with contextlib.suppress(OctaveMissingError):
        get_shared_session().warm_up()


class OctaveRunner(Runner):
    """Runs `function` with `shadows`, in `worker` or else in this thread's shared session."""

    language_name = "Octave"
    _language_id = "octave"
    _surrounding_code = ("", "")
    _seeding_code = ""

    def __init__(
        self,
        function: OctaveFunction,
        *,
        timeout: float = DEFAULT_TIMEOUT,
        batch_timeout: float = math.inf,
        nargout: int | None = None,
        worker: Worker | None = None,
        shadows: Shadows = DEFAULT_SHADOWS,
    ) -> None:
        super().__init__(
            worker or get_shared_session(compute_class_fingerprint(function)),
            f"{function.name}.m",
            nargout or len(function.outputs) or 1,
            Timeouts(timeout, batch_timeout),
            select_shadows(shadows, function.possible_identifiers),
        )
        self.function = function
        self._is_void = not (nargout or function.outputs)
        self._file_interception: FileInterception | None = None
        if function.directory and function.uses_files:
            self._file_interception = FileInterception(function, function.directory)
            self._shadows = {**FILE_SHADOWS, **self._shadows}

    @property
    def data_files(self) -> tuple[DataFile, ...] | None:
        """Return the files outside the fingerprint that the calls so far depend on.

        It is None if the function uses no files.
        """
        included_files = read_included_files(self.function)
        if not self._file_interception:
            return included_files or None
        return (*self._file_interception.data_files, *included_files)

    def add_seeding(self, shadows: Shadows, code: str) -> None:
        """Add `shadows`, and run `code` before each call with the seed of its case in `seed__`."""
        self._shadows = {**shadows, **self._shadows}
        self._seeding_code = f"seed__ = varargin{{end}}; varargin(end) = [];\n{code}\n"

    def start_cases(
        self, cases: Sequence[Case], replays: Sequence[Replay] = ()
    ) -> Callable[[], list[Outcome]]:
        wait_for_outcomes = super().start_cases(cases, replays)

        def collect_outcomes() -> list[Outcome]:
            outcomes = wait_for_outcomes()
            if self._file_interception:
                self._file_interception.read_log()
            return outcomes

        return collect_outcomes

    def build_job_files(self, job_number: int) -> Mapping[str, bytes]:
        function = rename_entry(self.function)
        prologue, epilogue = self._surrounding_code
        surrounding_code = self._seeding_code + prologue, epilogue
        return {
            **build_package_files(function, job_number),
            **build_entry_file(
                function, job_number, self.output_counts, surrounding_code, self._is_void
            ),
            **(self._file_interception.build_job_files() if self._file_interception else {}),
            **move_class_files(function, build_octave_files(function.files, self._shadows)),
        }
