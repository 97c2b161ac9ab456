"""Translate a file or a directory tree, write the result, and verify it."""

import sys
import tempfile
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any

from octave_port.errors import InputError
from octave_port.execution.pool import run_with_octave_sessions
from octave_port.files import lock_directory
from octave_port.translate.directory_job import DirectoryJob
from octave_port.translate.output.destination import Destination
from octave_port.translate.output.manifest import MANIFEST_NAME
from octave_port.translate.results import TranslationResult
from octave_port.translate.source_directory import list_source_directories

# File descriptors for everything but the locks: the workers, their scratch files and imports.
RESERVED_DESCRIPTORS = 256


def translate_path(
    source: Path,
    output_directory: Path,
    inputs: str | None = None,
    *,
    progress: Callable[[int, int], None] = lambda done, total: None,
    **settings: Any,
) -> list[TranslationResult]:
    """Translate `source` into `output_directory`, and return a result for each `.m` file.

    `settings` are `cases`, `seed` and `timeout`. Each subdirectory of `source` has its own
    subdirectory of `output_directory`.
    """
    factories: dict[Path, Callable[[], DirectoryJob]] = {}
    if source.is_dir():
        if inputs is not None:
            raise InputError("--inputs describes one function: give it with a .m file")
        for directory in list_source_directories(source):
            target = output_directory / directory.relative_to(source)
            factories[target] = partial(DirectoryJob, directory, None, {}, target, settings)
    elif source.suffix != ".m" or not source.is_file():
        raise InputError(f"{source} is neither a .m file nor a folder")
    else:
        inputs_by_name = {} if inputs is None else {source.stem: inputs}
        factories[output_directory] = partial(
            DirectoryJob, source.parent, [source.stem], inputs_by_name, output_directory, settings
        )
    with ExitStack() as stack:
        jobs = _create_locked_jobs(factories, stack)
        for job in jobs:
            job.write_modules()
        scratch_name = stack.enter_context(tempfile.TemporaryDirectory(prefix="octave-port-"))
        _run_checks(jobs, Path(scratch_name), progress)
        for job in jobs:
            job.save_results()
    return [result for job in jobs for _, result in sorted(job.results.items())]


def _create_locked_jobs(
    factories: Mapping[Path, Callable[[], DirectoryJob]], stack: ExitStack
) -> list[DirectoryJob]:
    """Plan each output directory's job, and hold its lock in `stack` if it may write there.

    The lock covers the checks too: another run would replace the modules that they import.
    Locks are taken in path order, so that two runs cannot deadlock.
    """
    _raise_descriptor_limit(len(factories) + RESERVED_DESCRIPTORS)
    jobs: dict[Path, DirectoryJob] = {}
    directories_by_target: dict[Path, Path] = {}
    for directory in factories:
        if (other := directories_by_target.setdefault(directory.resolve(), directory)) != directory:
            raise InputError(f"{other} and {directory} are the same output directory")
    for _, directory in sorted(directories_by_target.items()):
        # A run with nothing to write does not create the directory, which the lock would.
        job = None if (directory / MANIFEST_NAME).exists() else factories[directory]()
        if job is None or job.plan.modules:
            stack.enter_context(lock_directory(directory))
            if job is None or not _is_current(job.destination):
                job = factories[directory]()
        jobs[directory] = job
    return [jobs[directory] for directory in factories]


def _is_current(destination: Destination) -> bool:
    """Return whether the manifest and the pairs on disk still equal those of `destination`."""
    current = Destination(destination.path)
    return (current.manifest, current.pairs) == (destination.manifest, destination.pairs)


def _raise_descriptor_limit(descriptor_count: int) -> None:
    """Raise the soft limit on open files, which can be as low as 256, to `descriptor_count`."""
    if sys.platform != "win32":
        import resource

        soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft_limit < descriptor_count:
            with suppress(ValueError):  # above the hard limit
                resource.setrlimit(resource.RLIMIT_NOFILE, (descriptor_count, hard_limit))


def _run_checks(
    jobs: list[DirectoryJob], scratch_directory: Path, progress: Callable[[int, int], None]
) -> None:
    """Check the functions of all `jobs` in parallel, and pass each result to its job."""
    tasks = [(job, name) for job in jobs for name in job.plan.inputs_by_name]
    # Loops are slow in Octave, and the slowest should not start last.
    tasks.sort(key=lambda task: task[0].estimate_cost(task[1]), reverse=True)
    checks = [
        job.create_check(name, scratch_directory / str(index))
        for index, (job, name) in enumerate(tasks)
    ]
    progress(0, len(tasks))
    with run_with_octave_sessions(checks) as finished:
        for done_count, (index, check_result) in enumerate(finished, start=1):
            job, name = tasks[index]
            job.apply_check_result(name, check_result)
            progress(done_count, len(tasks))
