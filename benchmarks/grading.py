"""Grading beside one batched `octave-cli` run for each student, in sequence, with no sandbox.

`python -m benchmarks.grading 200 2000` prints the time and memory for classes of those sizes.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import psutil

from benchmarks.batched_octave import run_batch
from benchmarks.timing import Row, measure_min_time
from octave_port.grading.integrations.key_file import read_key_file

EXAMPLES = Path(__file__).parent.parent / "examples" / "class" / "submissions"
BASELINE = "batched Octave, scaled from 1 student"
OCTAVE_CORRECT, MODULE, WRONG_HELPER, NOTEBOOK, MISTAKES, REVIEW = sorted(EXAMPLES.iterdir())
# About as many wrong functions, and as much Python, as public solutions to the exercise have.
MIXED = [*[OCTAVE_CORRECT] * 10, *[MODULE] * 3, NOTEBOOK, WRONG_HELPER, MISTAKES]


def create_class(directory: Path, count: int, kinds: Sequence[Path]) -> Path:
    for number in range(count):
        kind, submission_directory = kinds[number % len(kinds)], directory / f"student-{number:04}"
        submission_directory.mkdir(parents=True)
        for file in kind.iterdir() if kind.is_dir() else [kind]:
            shutil.copy(file, submission_directory)
    return directory


def pack_canvas_download(directory: Path) -> Path:
    with zipfile.ZipFile(directory.with_suffix(".zip"), "w", zipfile.ZIP_DEFLATED) as archive:
        for upload, file in enumerate(sorted(directory.glob("*/*"))):
            archive.write(file, f"student_{file.parent.name[-4:]}_{upload}_{file.name}")
    return directory.with_suffix(".zip")


def measure_grading(submissions: Path, output_directory: Path, count: int) -> tuple[float, int]:
    """The seconds and peak megabytes of the whole command, from starting to the last page."""
    command = [
        sys.executable,
        "-m",
        "octave_port",
        "grade",
        str(submissions),
        "--out",
        str(output_directory),
    ]
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
    seconds = time.perf_counter() - start
    graded = json.loads((output_directory / "results.json").read_text())["submissions"]
    assert process.returncode == 0 and len(graded) == count
    assert all(submission["score"] and not submission["needs_review"] for submission in graded)
    return seconds, peak // 2**20


def time_baseline(output_directory: Path) -> float:
    """One student's seconds, on the cases that the run into `out` recorded."""
    key = read_key_file(next(output_directory.glob(".kept/*.key")))

    def grade_student() -> None:
        outputs = run_batch(
            OCTAVE_CORRECT, {name: function_key.cases for name, function_key in key.items()}
        )
        for name, function_key in key.items():
            for actual, observation in zip(outputs[name], function_key.observations, strict=True):
                assert all(map(np.allclose, actual, observation.outcome.outputs))

    return measure_min_time(grade_student)


def format_job(job: str, count: int, seconds: float, megabytes: int) -> str:
    return (
        f"grade {count:,} submissions, {job} ({60 * count / seconds:.0f} a minute, {megabytes} MB)"
    )


def generate_rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        root, baseline_seconds = Path(name), 0.0
        for job, count, kinds in [
            ("Octave, all right", 100, [OCTAVE_CORRECT]),
            ("Python modules, one mistake each", 60, [MODULE]),
            ("notebooks, two mistakes each", 60, [NOTEBOOK]),
            ("Octave, three mistakes each", 60, [MISTAKES]),
        ]:
            output_directory = root / f"{job} graded"
            seconds, megabytes = measure_grading(
                create_class(root / job, count, kinds), output_directory, count
            )
            baseline_seconds = baseline_seconds or time_baseline(output_directory)
            yield Row(
                format_job(job, count, seconds, megabytes),
                seconds,
                BASELINE,
                baseline_seconds * count,
                goal=2,
            )
        for count in (20, 200):
            download = pack_canvas_download(create_class(root / str(count), count, MIXED))
            output_directory = root / f"{count} graded"
            seconds, megabytes = measure_grading(download, output_directory, count)
            job = format_job("a mixed Canvas download", count, seconds, megabytes)
            yield Row(job, seconds, BASELINE, baseline_seconds * count, goal=2)
        again, _ = measure_grading(download, output_directory, count)
        yield Row(f"grade those {count} again, unchanged", again, "the first run", seconds)


if __name__ == "__main__":
    for size in map(int, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as directory:
            download = pack_canvas_download(create_class(Path(directory, "class"), size, MIXED))
            elapsed_seconds, memory = measure_grading(download, Path(directory, "graded"), size)
        job = format_job("a mixed Canvas download", size, elapsed_seconds, memory)
        print(f"{job}: {elapsed_seconds:.1f} s")
