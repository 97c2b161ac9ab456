"""One line of the benchmark table, and the timers that produce it."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    """Our seconds beside a baseline's. `floor` and `goal` are ratios of baseline to ours."""

    job: str
    seconds: float
    baseline_name: str
    baseline_seconds: float
    floor: float | None = None
    goal: float | None = None

    @property
    def ratio(self) -> float:
        return self.baseline_seconds / self.seconds


def measure_min_time(job: Callable[[], object], repeats: int = 3) -> float:
    """Return the seconds of the fastest run, which other load on the machine affects least."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def measure_command_time(
    argv: Sequence[object],
    directory: Path,
    exit_code: int = 0,
    environment: Mapping[str, str] | None = None,
    repeats: int = 3,
) -> float:
    """The time of `python -m WORDS` in a new process, which has to exit with `code`."""

    def run() -> None:
        result = subprocess.run(
            [sys.executable, "-m", *map(str, argv)],
            cwd=directory,
            env={**os.environ, **(environment or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        assert result.returncode == exit_code, result

    return measure_min_time(run, repeats)
