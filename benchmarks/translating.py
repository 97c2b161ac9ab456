"""The `translate` command, and what it writes beside Octave and beside NumPy written by hand."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import translating_by_hand
from benchmarks.mirrors import measure_octave_time, measure_python_time
from benchmarks.timing import Row, measure_command_time

COURSE = Path(__file__).parent / "course"
# Examples and features: the course's first data, its digits, and tall data.
SIZES = [(100, 3), (5_000, 400), (500_000, 10)]


def build_calls(m: int, n: int) -> dict[str, tuple[Any, ...]]:
    random = np.random.default_rng(m + n)

    def small(*shape: int) -> Any:
        return random.normal(size=shape) / n

    X, y, theta = random.normal(size=(m, n)), small(m, 1), small(n, 1)
    labels = (random.permutation(m) % 10 + 1.0).reshape(m, 1)
    return {
        "computeCost": (X, y, theta),
        "gradientDescent": (X, y, theta, 0.01, 30),
        "featureNormalize": (X,),
        "normalEqn": (X, y),
        "costFunctionReg": (theta, X, labels % 2, 1.0),
        "predictOneVsAll": (small(10, n + 1), X),
        "nnCostFunction": (small(25 * (n + 1) + 260, 1), n, 25, 10, X, labels, 1.0),
        "findClosestCentroids": (X, X[:10]),
        "computeCentroids": (X, labels, 10),
        "estimateGaussian": (X,),
        "cofiCostFunc": (small(10 * (m + n), 1), X, X > 1, n, m, 10, 1.5),
    }


def flatten_outputs(outputs: Any) -> Any:
    return np.hstack([np.ravel(x) for x in (outputs if type(outputs) is tuple else [outputs])])


def generate_runtime_rows(package: str) -> Iterator[Row]:
    for m, n in SIZES:
        for name, arguments in build_calls(m, n).items():
            translated = getattr(import_module(f"{package}.{name}"), name)
            by_hand = getattr(translating_by_hand, name)
            assert np.allclose(
                *(flatten_outputs(item(*arguments)) for item in (translated, by_hand))
            )
            job, seconds = (
                f"translated `{name}`, {m:,} x {n}",
                measure_python_time(translated, arguments),
            )
            yield Row(job, seconds, "Octave", measure_octave_time(name, arguments, COURSE), 1)
            yield Row(
                job, seconds, "NumPy by hand", measure_python_time(by_hand, arguments), 1 / 1.5
            )


def measure_translation_time(source: Path, out: Path, repeats: int) -> float:
    """Into a new folder each time, since a recording that is already there is kept."""
    times = []
    for _ in range(repeats):
        shutil.rmtree(out, ignore_errors=True)
        argv = ["octave_port", "translate", source, "--out", out]
        times.append(measure_command_time(argv, out.parent, repeats=1))
    return min(times)


def generate_rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        timed = partial(measure_translation_time, out=Path(scratch, "ported"))
        for name in ("computeCost", "nnCostFunction", "selectThreshold"):
            seconds = timed(COURSE / f"{name}.m", repeats=3)
            yield Row(f"`translate {name}.m`", seconds, "the target", 3, goal=1)
        # A course repeats functions from one exercise to the next, and has about this many.
        twice = Path(scratch, "course")
        for half in ("first", "second"):
            shutil.copytree(COURSE, twice / half)
        job = f"`translate` a course of {len(list(twice.rglob('*.m')))} functions"
        yield Row(job, timed(twice, repeats=1), "the target", 60, 1)
        sys.path.append(scratch)
        yield from generate_runtime_rows("ported.first")
        sys.path.remove(scratch)
