"""The hooks and the temporary copy in which a process runs its port."""

import os
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from ..figures.hooks import install_hooks
from .console import Console
from .files.hooks import FileHooks
from .files.imports import StagingFinder, replace_functions
from .files.staging import StagedTree
from .files.workspace import Access, Workspace
from .locator import Locator
from .messages import EffectOptions
from .printing import configure_printing
from .progress import start_line_sampler
from .source_index import SourceFile


def _skip_sleep(seconds: float, /, sleep: Callable[[float], None] = time.sleep) -> None:
    """`time.sleep`, which only lets other threads run."""
    sleep(min(seconds, 0))


@contextmanager
def _limit_file_size(max_bytes: int) -> Iterator[None]:
    """Make a write past `max_bytes` fail, so that an endless loop does not fill the disk."""
    if sys.platform == "win32":
        yield
        return
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    if not 0 <= limits[0] <= max_bytes:
        resource.setrlimit(resource.RLIMIT_FSIZE, (max_bytes, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


class Environment:
    """Takes over the files and the standard streams of this process, for the rest of its life."""

    def __init__(self, options: EffectOptions, scratch: Path) -> None:
        scratch = scratch.resolve()
        (scratch / "tmp").mkdir()
        tempfile.tempdir = os.environ["TMPDIR"] = str(scratch / "tmp")
        self.locator = Locator()
        if options.is_script:
            start_line_sampler(self.locator, Path(options.progress_path))
        self.console = Console(self.locator, options.stdin, scratch / "stdout")
        self.tree = StagedTree(
            str(scratch / "work"), options.directory, options.data_directory, options.max_file_bytes
        )
        self.workspace = Workspace(self.tree, str(scratch), self.locator)
        sys.path.append(self.tree.to_staged(str(Path.cwd())))
        os.chdir(self.tree.start)
        wrappers = FileHooks(self.workspace, self.console.note_process_start).install()
        replace_functions({**wrappers, time.sleep: _skip_sleep})
        sys.meta_path.insert(0, StagingFinder(self.workspace))
        configure_printing()
        install_hooks()
        self._options = options

    def keep_changes(self) -> None:
        """Make the files that a module wrote as it loaded part of the state before each case."""
        with self.workspace.suspend():
            self.tree.keep_changes()

    @contextmanager
    def isolate_case(self, sources: Iterable[SourceFile]) -> Iterator[None]:
        """Run one case, which starts from the same files, streams and options as the others."""
        self.workspace.begin_case()
        self.console.begin_case()
        self._stage_named_files(sources)
        variables = dict(os.environ)
        try:
            with (
                np.printoptions(),
                np.errstate(),
                warnings.catch_warnings(action="ignore", category=ResourceWarning),
                _limit_file_size(self._options.max_file_bytes),
            ):
                yield
        finally:
            if os.environ != variables:
                os.environ.clear()
                os.environ.update(variables)

    def _stage_named_files(self, sources: Iterable[SourceFile]) -> None:
        """Copy the files that `sources` or the reference name, since C code opens them unseen."""
        # A name with a directory may be an output, whose directory the port is going to make.
        accesses = {
            name: Access.READ_OWN if "/" in name else Access.READ
            for source in sources
            for name in source.file_names
        } | dict.fromkeys(self._options.data_names, Access.READ)
        for name, access in accesses.items():
            with suppress(OSError, ValueError):
                self.workspace.prepare_path(name, access)
