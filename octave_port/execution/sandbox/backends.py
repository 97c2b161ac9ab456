"""The three ways to start a student's code: in bubblewrap, as another user, or trusted."""

import contextlib
import os
import secrets
import shutil
import site
import subprocess
import sys
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from pathlib import Path

import numpy
import psutil

from octave_port.errors import InputError
from octave_port.execution.sandbox import limits
from octave_port.resources import PACKAGE_DIRECTORY, REFERENCE_DIRECTORY

_SANDBOX_ALTERNATIVES = """Students' code is not run without a sandbox. Either:
  - on Linux, install bubblewrap 0.7 or later, and allow user namespaces;
  - on macOS or Windows, grade inside Linux: a virtual machine, or WSL 2;
  - let Gradescope run it (octave-port export gradescope);
  - or, if you trust every submission with your files and network, pass --trusted."""
_SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"
_PROGRAM_PATHS = ("bin", "lib", "lib32", "lib64", "libexec", "share/octave", "pyvenv.cfg")
_SYSTEM_FILES = ("/etc/alternatives", "/etc/ld.so.cache")
_SINGLE_THREAD_VARIABLES = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"
)
# These choose a BLAS kernel that works on this processor, or let the interpreter start.
_INHERITED_VARIABLES = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "LD_LIBRARY_PATH", "OCTAVE_HOME")
# Above the IDs that ordinary accounts get, and inside the 65,536 that a container maps.
_USER_IDS = range(40_000, 60_000)
# An interpreter needs about a dozen descriptors.
_MAX_OPEN_FILES = 64
_SITE_PACKAGES = Path(numpy.__file__).parent.parent


class Sandbox(ABC):
    """A way to isolate a worker process from the machine."""

    @abstractmethod
    def wrap_command(
        self, command: list[str], scratch: Path, code_root: Path
    ) -> contextlib.AbstractContextManager[list[str]]:
        """Return a context that yields `command` in the sandbox, and lasts as long as its process.

        The process can use its `scratch` directory, and read the worker's code at `code_root`.
        """

    def build_environment(self, scratch: Path) -> dict[str, str]:
        """Return the environment of a process whose scratch directory is `scratch`."""
        return {
            **{name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ},
            **_SINGLE_THREAD_VARIABLES,
            **dict.fromkeys(["HOME", "TMPDIR"], str(scratch / "work")),
            "PATH": _SYSTEM_PATH,
            "LANG": "C.UTF-8",
            "PYTHONPATH": str(_SITE_PACKAGES),
        }


class TrustedSandbox(Sandbox):
    """No isolation: only the timeouts apply."""

    def build_environment(self, scratch: Path) -> dict[str, str]:
        return {**os.environ, **_SINGLE_THREAD_VARIABLES}

    @contextlib.contextmanager
    def wrap_command(
        self, command: list[str], scratch: Path, code_root: Path
    ) -> Iterator[list[str]]:
        yield command


class UnprivilegedUserSandbox(Sandbox):
    """For a container that is run as root: a user who owns nothing, under resource limits."""

    def __init__(self, container_bytes: int = limits.GRADESCOPE_MEMORY_MB * limits.MB) -> None:
        """Limit the heap of a process, so that an allocation fails before the container is full."""
        self._heap_bytes = max(
            container_bytes - limits.GRADER_RESERVED_BYTES, limits.MIN_HEAP_BYTES
        )

    @contextlib.contextmanager
    def wrap_command(
        self, command: list[str], scratch: Path, code_root: Path
    ) -> Iterator[list[str]]:
        used_ids = {process.info["uids"].real for process in psutil.process_iter(["uids"])}
        user = _assign_unused_user(scratch, used_ids=used_ids)
        try:
            yield [
                *_build_user_prefix(user),
                *_apply_resource_limits(command, f"--data={self._heap_bytes}"),
            ]
        finally:
            _kill_user_processes(user)


class BubblewrapSandbox(Sandbox):
    """New namespaces with only the interpreters, read-only, and a small scratch directory."""

    def __init__(self, prefixes: Iterable[Path], private_paths: Iterable[Path]) -> None:
        """Expose the programs installed at `prefixes`, but never `private_paths` inside them."""
        if sys.platform != "linux" or not (program := shutil.which("bwrap")):
            raise InputError(f"there is no bubblewrap on this machine. {_SANDBOX_ALTERNATIVES}")
        self._program = program
        python_prefixes = [
            sys.prefix,
            sys.base_prefix,
            str(Path(sys.executable).resolve().parent.parent),
        ]
        self._prefixes = list(
            dict.fromkeys([*map(Path, ["/usr", "/usr/local", "/", *python_prefixes]), *prefixes])
        )
        self._private_paths = [PACKAGE_DIRECTORY, REFERENCE_DIRECTORY, *private_paths]
        self._validate_installation()

    def _validate_installation(self) -> None:
        """Raise InputError if the sandbox cannot start: once, instead of for each submission."""
        with tempfile.TemporaryDirectory(prefix="octave-port-") as name:
            scratch = Path(name)
            for directory in ("jobs", "work"):
                (scratch / directory).mkdir()
            for file in ("progress", "reply"):
                (scratch / file).touch()
            python = [
                sys.executable,
                "-S",
                "-c",
                "import _thread; _thread.start_new_thread(int, ())",
            ]
            with self.wrap_command(python, scratch, scratch / "jobs") as command:
                environment = self.build_environment(scratch)
                result = subprocess.run(command, env=environment, capture_output=True, text=True)
        if result.returncode:
            reason = result.stderr.strip()
            raise InputError(f"bubblewrap does not work here ({reason}). {_SANDBOX_ALTERNATIVES}")

    @cached_property
    def mount_options(self) -> list[str]:
        """Return the bubblewrap options that mount the readable paths."""
        readable_paths = [prefix / name for prefix in self._prefixes for name in _PROGRAM_PATHS]
        readable_paths += map(Path, [*_SYSTEM_FILES, str(_SITE_PACKAGES), *site.getsitepackages()])
        # A virtual environment may reach its Python through a link that lies elsewhere.
        readable_paths.append(Path(getattr(sys, "_base_executable", sys.executable)))
        options = []
        for path in _filter_outermost_paths(readable_paths):
            if path.parent == Path("/") and path.is_symlink():
                options += ["--symlink", str(path.readlink()), str(path)]
            else:
                options += [
                    *build_bind_options("--ro-bind", path),
                    *self._build_mask_options(path),
                ]
        return options

    def _build_mask_options(self, mounted_path: Path) -> Iterator[str]:
        """Yield options that hide private paths, and copies of this package, in `mounted_path`."""
        real_path = mounted_path.resolve()
        copies = [
            *real_path.glob("python*/*-packages/octave_port*"),
            *real_path.glob("octave_port*"),
        ]
        hidden_paths = (path.resolve() for path in [*self._private_paths, *copies])
        for path in _filter_outermost_paths(
            path for path in hidden_paths if path.is_relative_to(real_path)
        ):
            target = str(mounted_path / path.relative_to(real_path))
            if path.is_dir():
                yield from ["--perms", "0000", "--tmpfs", target, "--remount-ro", target]
            else:
                yield from ["--ro-bind", os.devnull, target]

    @contextlib.contextmanager
    def wrap_command(
        self, command: list[str], scratch: Path, code_root: Path
    ) -> Iterator[list[str]]:
        options = [self._program, "--die-with-parent", "--cap-drop", "ALL", "--hostname", "sandbox"]
        options += [f"--unshare-{kind}" for kind in ("pid", "net", "ipc", "uts", "cgroup-try")]
        options += ["--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev", *self.mount_options]
        options += [*self._build_job_options(scratch), *build_bind_options("--ro-bind", code_root)]
        options += [
            *build_bind_options("--bind", scratch / "progress"),
            *build_bind_options("--bind", scratch / "reply"),
        ]
        work = str(scratch / "work")
        options += ["--perms", "0777", "--size", str(limits.MAX_SCRATCH_BYTES), "--tmpfs", work]
        options += ["--chdir", work, "--remount-ro", "/"]
        yield [*options, *self._build_user_options(scratch), *_apply_resource_limits(command)]

    def _build_job_options(self, scratch: Path) -> list[str]:
        """Return the options that mount the jobs in `scratch`."""
        return build_bind_options("--ro-bind", scratch / "jobs")

    def _build_user_options(self, scratch: Path) -> list[str]:
        """Return the last options, and the start of the command, that choose its user."""
        if os.geteuid():
            return []
        # The kernel does not hold root to a limit on processes, in any namespace.
        capabilities = ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
        return [*capabilities, *_build_user_prefix(_assign_unused_user(scratch))]


def _filter_outermost_paths(paths: Iterable[Path]) -> list[Path]:
    """Return those of `paths` that exist and are not inside another."""
    outermost_paths: list[Path] = []
    for path in sorted(filter(Path.exists, paths)):
        if not any(map(path.is_relative_to, outermost_paths)):
            outermost_paths.append(path)
    return outermost_paths


def build_bind_options(bind_option: str, path: Path) -> list[str]:
    """Return the options that mount `path`. With --dir, its ancestors are empty and searchable."""
    return ["--dir", str(path.parent), bind_option, str(path), str(path)]


def _find_tool(name: str) -> str:
    """Return the path of the util-linux program `name`. Raise InputError if it is missing."""
    if not (path := shutil.which(name, path=_SYSTEM_PATH)):
        raise InputError(f"the sandbox needs `{name}`, from util-linux. {_SANDBOX_ALTERNATIVES}")
    return path


def _apply_resource_limits(command: list[str], *extra_limits: str) -> list[str]:
    """Return `command` under prlimit, with the sandbox's limits and `extra_limits`."""
    options = [f"--as={limits.MAX_MEMORY_BYTES}", f"--nproc={limits.MAX_PROCESSES}", "--core=0"]
    options += extra_limits
    return [
        _find_tool("prlimit"),
        *options,
        f"--fsize={limits.MAX_SCRATCH_BYTES}",
        f"--nofile={_MAX_OPEN_FILES}",
        *command,
    ]


def _build_user_prefix(user: int) -> list[str]:
    """Return the start of a command that runs as `user`, with no way to gain privileges."""
    identity = [f"--reuid={user}", f"--regid={user}", "--clear-groups"]
    return [_find_tool("setpriv"), *identity, "--inh-caps=-all", "--no-new-privs"]


def _assign_unused_user(scratch: Path, used_ids: Container[int] = ()) -> int:
    """Return a user ID not in passwd or `used_ids`, and give it access to `scratch`."""
    import pwd

    while True:
        user = secrets.choice(_USER_IDS)
        try:
            pwd.getpwuid(user)
        except KeyError:
            if user not in used_ids:
                break
    for name in ("progress", "reply", "work"):
        os.chown(scratch / name, user, user)
    os.chown(scratch, 0, user)
    scratch.chmod(0o750)
    return user


def _kill_user_processes(user: int) -> None:
    """Kill all processes of `user`: without a PID namespace, nothing else identifies an orphan."""
    while processes := [
        process
        for process in psutil.process_iter(["uids", "status"])
        if process.info["uids"].real == user and process.info["status"] != psutil.STATUS_ZOMBIE
    ]:
        for process in processes:
            with contextlib.suppress(psutil.Error):
                process.kill()
