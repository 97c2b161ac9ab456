"""Run a Python port in a temporary copy of its directory, and return its effects."""

import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from octave_port.execution.calls import Outcome
from octave_port.execution.data_files import DataFile, get_relative_name
from octave_port.execution.drivers.scripts import driver
from octave_port.execution.drivers.scripts.messages import EffectOptions
from octave_port.execution.effects.locations import Location
from octave_port.execution.effects.model import Effects, RunOptions
from octave_port.execution.effects.progress_file import ProgressFile
from octave_port.execution.effects.python.cells import read_python_cells
from octave_port.execution.effects.python.decoding import decode_effects
from octave_port.execution.limits import MAX_DATA_FILE_BYTES
from octave_port.execution.python_runner import PythonFunction, PythonRunner
from octave_port.values.arguments import Case


@dataclass(frozen=True)
class PythonScript:
    """The `.py` file or the notebook at `path`, which runs as `__main__`."""

    path: Path


class _EffectJobRunner(PythonRunner):
    """Runs jobs whose outputs are encoded effects."""

    _driver = driver
    effect_options: EffectOptions

    def follow_progress(self, progress_file: ProgressFile) -> None:
        self._read_current_line = progress_file.read_line

    def close_process(self) -> None:
        """Terminate the worker's process, so that the next job shares no state with the last."""
        self._worker.close()

    def _build_job_options(self) -> dict[str, object]:
        return {**super()._build_job_options(), "effects": self.effect_options._asdict()}


class PythonEffectRunner:
    """Runs `port` once for each case. Raises LoadError for a syntax error or a missing module.

    A file that the port's directory lacks is read from `data_directory`. `data_files`, which are
    relative to that directory, are copied before the run, for readers that are not Python code.
    """

    language_name = PythonRunner.language_name

    def __init__(
        self,
        port: PythonScript | PythonFunction | Callable[..., Any],
        options: RunOptions,
        *,
        data_directory: Path | None,
        data_files: Sequence[DataFile] = (),
        flat_indices: Sequence[int] = (),
    ) -> None:
        self._is_script = isinstance(port, PythonScript)
        cells: list[str] | None = None
        self._notes: list[str] = []
        file_name = ""
        if isinstance(port, PythonScript):
            file_name = port.path.name
            if port.path.suffix == ".ipynb":
                cells, self._notes = read_python_cells(port.path)
            port = PythonFunction(port.path.resolve(), "__main__")
        data_directory = data_directory and data_directory.resolve()
        self._runner = _EffectJobRunner(
            port, nargout=0, flat_indices=flat_indices, timeout=options.timeout
        )
        self._progress_file = ProgressFile(partial(_locate_line, file_name, cells))
        self._runner.follow_progress(self._progress_file)
        self._runner.samples_functions, self._runner.sends_seeds = False, True
        self._runner.effect_options = EffectOptions(
            is_script=self._is_script,
            cells=cells,
            directory=str(_find_directory(port) or data_directory or Path.cwd()),
            data_directory=str(data_directory) if data_directory else None,
            data_names=[data_file.name for data_file in data_files if data_file.is_regular_file],
            max_file_bytes=MAX_DATA_FILE_BYTES,
            seed=options.seed,
            stdin=options.stdin,
            progress_path=self._progress_file.name,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._runner.__exit__(*error)

    def start_cases(self, cases: Sequence[Case]) -> Callable[[], list[Effects]]:
        """Submit `cases`, and return a function that waits for their effects."""
        self._progress_file.clear()
        wait_for_outcomes = self._runner.start_cases(cases)

        def collect_effects() -> list[Effects]:
            try:
                outcomes = wait_for_outcomes()
            finally:
                if self._is_script:
                    self._runner.close_process()
            return list(map(self._decode_outcome, outcomes))

        return collect_effects

    def run_cases(self, cases: Sequence[Case]) -> list[Effects]:
        """Run the port on each of `cases`, and return the effects. A script's cases are `[()]`."""
        return self.start_cases(cases)()

    def _decode_outcome(self, outcome: Outcome) -> Effects:
        effects = decode_effects(outcome)
        if outcome.status == "timeout":
            effects = replace(effects, error_location=self._progress_file.read_location())
        options = self._runner.effect_options
        if options.data_directory:
            files = {
                name: file._replace(
                    alias=get_relative_name(Path(options.directory, name), options.data_directory)
                )
                for name, file in effects.files.items()
            }
            effects = replace(effects, files=files)
        return replace(effects, notes=(*self._notes, *effects.notes))


def _locate_line(file_name: str, cells: list[str] | None, script_line: int) -> Location | None:
    """Return the location of `script_line`, which in a notebook runs through all `cells`."""
    if not script_line:
        return None
    line = script_line
    for number, cell in enumerate(cells or (), start=1):
        if line <= (line_count := cell.count("\n") + 1):
            return Location(f"{file_name}, cell {number}", line, script_line)
        line -= line_count
    return Location(file_name, line, script_line)


def _find_directory(port: PythonFunction | Callable[..., Any]) -> Path | None:
    """Return the directory of the source file of `port`, if it has one on disk."""
    if isinstance(port, PythonFunction):
        return port.path.parent if port.path.is_absolute() else None
    with suppress(TypeError):
        path = Path(inspect.getfile(inspect.unwrap(getattr(port, "func", port))))
        if path.is_file():
            return path.resolve().parent
    return None
