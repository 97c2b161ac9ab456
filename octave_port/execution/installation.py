"""Find the Octave installation on this machine."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from octave_port.errors import OctaveMissingError

_INSTALL_INSTRUCTIONS = """Install it with one of:
  sudo apt-get install octave            (Debian, Ubuntu)
  brew install octave                    (macOS)
  conda install -c conda-forge octave
or set OCTAVE_EXECUTABLE to its octave-cli program."""
# A query takes a fraction of a second, but a first start from a slow disk can take many.
_QUERY_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class OctaveInstallation:
    """An installation of GNU Octave, identified by its command-line `executable`."""

    executable: Path

    @property
    def prefix(self) -> Path:
        """Return the installation's root directory, which contains `bin`."""
        return self.executable.resolve().parent.parent

    @property
    def environment(self) -> dict[str, str]:
        """Return the variables to set: conda-forge's build cannot find its library otherwise."""
        return {"OCTAVE_HOME": str(self.prefix)} if (self.prefix / "conda-meta").is_dir() else {}

    @cached_property
    def version(self) -> str:
        """Return the version, such as `7.3.0`. Raise OctaveMissingError if it is not Octave."""
        match = re.search(r"Octave.*version (\d[\w.]*)", self.run_command("--version"))
        if not match:
            raise OctaveMissingError(
                f"{self.executable} is not GNU Octave. {_INSTALL_INSTRUCTIONS}"
            )
        return match[1]

    def run_command(self, *arguments: str) -> str:
        """Run Octave with the command-line `arguments`, and return its standard output."""
        try:
            return subprocess.run(
                [self.executable, "--norc", "--quiet", "--no-history", *arguments],
                env={**os.environ, **self.environment},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=_QUERY_TIMEOUT_SECONDS,
                check=True,
            ).stdout
        except (OSError, subprocess.SubprocessError) as error:
            raise OctaveMissingError(
                f"{self.executable} does not start ({error}). {_INSTALL_INSTRUCTIONS}"
            ) from None


# One instance for each executable, so that it is started only once to read its version.
_get_installation = cache(OctaveInstallation)


def find_octave() -> OctaveInstallation:
    """Return the Octave named by OCTAVE_EXECUTABLE, else the one on PATH or from `make`."""
    configured_name = os.environ.get("OCTAVE_EXECUTABLE")
    default_names = ["octave-cli", "octave", str(Path(sys.prefix, "octave", "bin", "octave-cli"))]
    for name in [configured_name] if configured_name else default_names:
        if executable := shutil.which(name):
            return _get_installation(Path(executable).absolute())
    location = f" at {configured_name}, which OCTAVE_EXECUTABLE names" if configured_name else ""
    raise OctaveMissingError(f"Octave was not found{location}. {_INSTALL_INSTRUCTIONS}")
