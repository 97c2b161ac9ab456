"""The sandbox of a script that the user did not name."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from octave_port.errors import InputError
from octave_port.execution.installation import find_octave
from octave_port.execution.sandbox.backends import BubblewrapSandbox, build_bind_options

_SHELLS = ("sh", "bash", "dash")


class ScriptSandbox(BubblewrapSandbox):
    """Has no network and no shell. It can read `directories`, and write only to its own job."""

    def __init__(self, directories: Sequence[Path]) -> None:
        self._directories = directories
        super().__init__([find_octave().prefix], [])

    def _build_job_options(self, scratch: Path) -> list[str]:
        options = [o for path in self._directories for o in build_bind_options("--ro-bind", path)]
        shells = filter(None, (shutil.which(name, path="/bin:/usr/bin") for name in _SHELLS))
        for shell in sorted(set(map(os.path.realpath, shells))):
            options += ["--ro-bind", os.devnull, shell]
        # The job's directory holds the copies of the data files.
        return [*options, *build_bind_options("--bind", scratch / "jobs")]

    def _build_user_options(self, scratch: Path) -> list[str]:
        """Return no options: the script has to read files that only their owner may read."""
        return []


def create_script_sandbox(directories: Sequence[Path]) -> ScriptSandbox | None:
    """Return a sandbox that can read `directories`, or None if bubblewrap does not work here."""
    try:
        return ScriptSandbox(directories)
    except InputError:
        return None
