"""Measure how many functions of a corpus can be checked with inferred inputs alone.

Each function file is verified against a copy of itself, with no inputs line. It passes if the
check has at least 50 conclusive cases. Each directory argument is one repository, all of whose
directories form the search path:

    python scripts/measure_inference.py corpus/* --jobs 2 --half odd --details
"""

import argparse
import hashlib
import re
import shutil
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from octave_port import verify
from octave_port.defaults import DEFAULT_TIMEOUT
from octave_port.errors import OctavePortError
from octave_port.generation.inference.safety import validate_side_effects
from octave_port.generation.inference.search import infer_inputs
from octave_port.syntax.functions import OctaveFunction, filter_function_files
from octave_port.verification.check import MIN_CONCLUSIVE_CASES
from octave_port.verification.verdict import Verdict

INTERACTIVE_FUNCTIONS = {
    *("ginput", "input", "keyboard", "menu", "uicontrol", "uigetfile", "uimenu"),
    "waitforbuttonpress",
}
MISSING_FUNCTION_PATTERN = re.compile(r"which this Octave lacks|every case.*'\w+' undefined")


class Category(StrEnum):
    PASSED = "passed"
    NO_LINE = "failed: no line fits"
    UNSAFE = "failed: may have side effects"
    INCONCLUSIVE = "failed: too few conclusive cases"
    NO_OUTPUTS = "failed: no outputs"
    NO_PARAMETERS = "failed: no parameters"
    RANDOM = "failed: random numbers"
    SYNTAX_ERROR = "excluded: syntax error"
    MISSING_FUNCTION = "excluded: missing function"
    INTERACTIVE = "excluded: GUI or keyboard"


@dataclass(frozen=True)
class Task:
    """The function file at `relative_path` in `repository`."""

    repository: Path
    relative_path: Path
    search_path: tuple[Path, ...]


@dataclass(frozen=True)
class Measurement:
    task: Task
    category: Category
    # The inferred line, and the reason for a failure.
    line: str | None = None
    reason: str = ""
    inference_seconds: float | None = None


def measure_function(task: Task) -> Measurement:
    """Return the category of the function of `task`."""
    path = task.repository / task.relative_path
    line, seconds, reason = None, None, ""
    try:
        function = OctaveFunction.from_path(path, task.search_path)
    except OctavePortError as error:
        return Measurement(task, Category.SYNTAX_ERROR, reason=str(error))
    try:
        validate_side_effects(function)
        start_time = time.perf_counter()
        try:
            line = infer_inputs(function, DEFAULT_TIMEOUT)
        finally:
            seconds = time.perf_counter() - start_time if function.parameters else None
        if function.outputs:
            verdict = verify_copy(path, function, line)
            if verdict.conclusive >= MIN_CONCLUSIVE_CASES:
                return Measurement(task, Category.PASSED, line, verdict.verdict, seconds)
            reason = verdict.reason or verdict.verdict
    except OctavePortError as error:
        reason = str(error)
    return Measurement(task, classify_failure(function, line, reason), line, reason, seconds)


def verify_copy(path: Path, function: OctaveFunction, line: str) -> Verdict:
    """Return the verdict on a copy of `path`, in a copy of its directory with its helpers."""
    with tempfile.TemporaryDirectory() as directory:
        shutil.copytree(
            path.parent,
            directory,
            ignore=shutil.ignore_patterns(".git"),
            dirs_exist_ok=True,
            copy_function=shutil.copyfile,
        )
        Path(directory).chmod(0o700)  # `copytree` copies the mode of a read-only corpus
        for name, content in function.files.items():
            Path(directory, name).write_bytes(content)
        copy = Path(directory, path.name)
        return verify(path, copy, line or None, path=function.search_path, counterexamples=False)


def classify_failure(function: OctaveFunction, line: str | None, reason: str) -> Category:
    """Return why `function`, with the inferred `line` if any, did not pass."""
    called_names = {name for name in function.identifiers if not function.has_variable(name)}
    conditions = {
        Category.SYNTAX_ERROR: "syntax error" in reason or "parse error" in reason,
        Category.INTERACTIVE: bool(called_names & INTERACTIVE_FUNCTIONS),
        Category.MISSING_FUNCTION: bool(MISSING_FUNCTION_PATTERN.search(reason)),
        Category.NO_OUTPUTS: not function.outputs,
        Category.NO_PARAMETERS: not function.parameters,
        Category.RANDOM: function.uses_random_numbers,
        Category.UNSAFE: "and so may" in reason,
        Category.NO_LINE: line is None,
    }
    return next((key for key, holds in conditions.items() if holds), Category.INCONCLUSIVE)


def list_tasks(repository: Path, half: str | None) -> list[Task]:
    """Return a task for each function file of `repository` that is in `half`, if one is given."""
    paths = filter_function_files(repository.rglob("*.m"))
    directories = {path.parent for path in paths}
    search_path = tuple(
        directory
        for directory in sorted(directories)
        if not any(
            part == "private" or part[0] in "+@" for part in directory.relative_to(repository).parts
        )
    )
    return [
        Task(repository, path.relative_to(repository), search_path)
        for path in paths
        if half in (None, get_half(path.relative_to(repository.parent)))
    ]


def get_half(path: Path) -> str:
    """Return the parity of the first byte of the SHA-256 of `path`."""
    return ("even", "odd")[hashlib.sha256(path.as_posix().encode()).digest()[0] % 2]


def format_summary(measurements: Sequence[Measurement]) -> str:
    """Return the count of each category, the rates, and the time that inference took."""
    counts = Counter(measurement.category for measurement in measurements)
    lines = ["| Category | Functions | With a line |", "| --- | --- | --- |"]
    for category in Category:
        line_count = sum(bool(m.line) for m in measurements if m.category is category)
        lines.append(f"| {category} | {counts[category]} | {line_count} |")
    lines.append("")
    total = sum(count for category, count in counts.items() if not category.startswith("excluded"))
    passed = counts[Category.PASSED]
    lines.append(f"Passed {passed} of {total} that Octave can run: {passed / max(total, 1):.1%}")
    times = [m.inference_seconds for m in measurements if m.inference_seconds is not None]
    if len(times) > 1:
        lines.append(
            f"Inference took {statistics.median(times):.1f} s at the median, "
            f"{statistics.quantiles(times, n=10)[-1]:.1f} s at the 90th percentile "
            f"and {max(times):.1f} s at most"
        )
    return "\n".join(lines)


def format_details(measurement: Measurement) -> str:
    task, reason = measurement.task, measurement.reason.partition("\n")[0]
    fields = [f"{task.repository.name}/{task.relative_path}", measurement.category]
    fields += [f"{measurement.inference_seconds or 0:.1f} s", measurement.line or "", reason]
    return "\t".join(fields)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--half", choices=["even", "odd"], help="measure only this half")
    parser.add_argument("--jobs", type=int, default=1, help="the number of processes")
    parser.add_argument("--details", action="store_true", help="print a row for each function")
    arguments = parser.parse_args()
    measurements = []
    tasks = [
        task
        for path in arguments.repositories
        for task in list_tasks(path.resolve(), arguments.half)
    ]
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for measurement in pool.map(measure_function, tasks):
            measurements.append(measurement)
            if arguments.details or measurement.category.startswith("failed"):
                print(format_details(measurement), flush=True)
    print(format_summary(measurements))


if __name__ == "__main__":
    main()
