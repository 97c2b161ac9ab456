import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from octave_port.cli.main import main
from octave_port.errors import OctaveMissingError

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session", autouse=True)
def _isolate_cache(tmp_path_factory):
    """Give the tests a cache directory that is separate from the user's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def missing():
    """Call with a reason when a program is absent: a skip on a laptop, a failure in CI."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="session")
def octave(missing):
    """The real Octave under test."""
    from octave_port.execution.installation import find_octave

    try:
        return find_octave()
    except OctaveMissingError as error:
        missing(str(error))


@pytest.fixture(scope="session")
def course_data():
    """Return the directory of the course's data files, which the repository cannot ship."""
    directory = ROOT.parent / "shared" / "data"
    if not directory.is_dir():
        pytest.skip("the course's data files are not beside this checkout")
    return directory


@pytest.fixture
def cli(tmp_path):
    """Run the real command in a new process, by default in `tmp_path`."""

    def run(*arguments, cwd=tmp_path, env=None, timeout=170):
        return subprocess.run(
            [sys.executable, "-P", "-m", "octave_port", *map(str, arguments)],
            cwd=cwd,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=timeout,
        )

    return run


@pytest.fixture
def write(tmp_path):
    """Write a file under `tmp_path`, and return its path."""

    def write_file(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write_file


@pytest.fixture
def function(write, octave):
    """Write `y = f(x)` with this body."""
    return lambda body, name="f.m": write(name, f"function y = f(x)\n{body}\nend\n")


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run a command in this process, in `tmp_path`: its exit code, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        code = main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        return code, json.loads(out) if "--json" in arguments and out else out, err

    return run
