"""Each mirror beside its original, which Octave times itself, so that no start-up is counted."""

import subprocess
import sys
import tempfile
import timeit
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import savemat
from scipy.linalg import blas

import octave_port
from benchmarks.timing import Row, measure_min_time
from octave_port.execution.installation import find_octave
from octave_port.resources import DATA_DIRECTORY, REFERENCE_DIRECTORY
from octave_port.runtime.load import read_table

# On both sides, calls are timed in rounds and the best round is kept. Short rounds let some of
# them pass undisturbed.
ROUND_SECONDS = 0.002
TOTAL_SECONDS = 0.15
MIN_ROUNDS = 3
# A call that takes this long is timed once.
LONG_SECONDS = 1.0
SHAPES = [(47, 3), (500, 20), (100_000, 20), (1_000_000, 2), (500, 500), (20, 1_000)]

OCTAVE_TIMER = """
warning('off', 'all'); addpath({originals}); load({arguments});
tic; {call}; best = toc;
started = tic; done = 0;
while best < {long_seconds} && (done < {min_rounds} || toc(started) < {total_seconds})
  calls = ceil({round_seconds} / best);
  tic; for k = 1:calls, {call}; end; best = min(best, toc / calls);
  done += 1;
end
printf('%.9g', best);
"""


def measure_octave_time(
    name: str, arguments: tuple[Any, ...], directory: Path = REFERENCE_DIRECTORY
) -> float:
    """Integer arrays need `double` before Octave can multiply them, and that is counted."""
    named = {
        f"a{i}": value if np.ndim(value) else float(value) for i, value in enumerate(arguments)
    }
    argv = [
        f"double({key})" if np.ndim(value) and value.dtype.kind == "i" else key
        for key, value in named.items()
    ]
    with tempfile.TemporaryDirectory() as scratch:
        saved = Path(scratch, "arguments.mat")
        savemat(saved, named)
        code = OCTAVE_TIMER.format(
            originals=quote_path(directory),
            arguments=quote_path(saved),
            call=f"{name}({', '.join(argv)})",
            round_seconds=ROUND_SECONDS,
            total_seconds=TOTAL_SECONDS,
            min_rounds=MIN_ROUNDS,
            long_seconds=LONG_SECONDS,
        )
        return float(find_octave().run_command("--eval", code))


def quote_path(path: Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"


def measure_python_time(function: Callable[..., object], arguments: tuple[Any, ...]) -> float:
    timer = timeit.Timer(lambda: function(*arguments))
    with warnings.catch_warnings(action="ignore"):
        best = timer.timeit(1)
        end, done = timeit.default_timer() + TOTAL_SECONDS, 0
        while best < LONG_SECONDS and (done < MIN_ROUNDS or timeit.default_timer() < end):
            calls = int(ROUND_SECONDS / best) + 1
            best = min(best, timer.timeit(calls) / calls)
            done += 1
    return best


def compare_with_octave(
    name: str, job: str, arguments: tuple[Any, ...], floor: float = 1, goal: float | None = None
) -> Row:
    seconds = measure_python_time(getattr(octave_port, name), arguments)
    return Row(
        f"`{name}`, {job}", seconds, "Octave", measure_octave_time(name, arguments), floor, goal
    )


def create_problem(m: int, n: int) -> tuple[Any, Any, Any]:
    random = np.random.default_rng(m + n)
    X = random.normal(size=(m, n))
    return X, X @ random.normal(size=(n, 1)) + random.normal(size=(m, 1)), np.zeros((n, 1))


def descend_with_numpy(X: Any, y: Any, theta: Any, alpha: float, num_iters: int) -> tuple[Any, Any]:
    J_history = np.zeros(num_iters)
    for step in range(num_iters):
        theta = theta - alpha / len(y) * (X.T @ (X @ theta - y))
        J_history[step] = np.sum((X @ theta - y) ** 2) / (2 * len(y))
    return theta, J_history


def generate_headline_rows() -> Iterator[Row]:
    houses = read_table(DATA_DIRECTORY / "houses.txt").values
    features, mu, sigma = octave_port.featureNormalize(houses[:, :2])
    course = np.column_stack([np.ones(len(houses)), features]), houses[:, 2:], np.zeros((3, 1))
    name = "gradientDescentMulti"
    yield compare_with_octave(name, "47 x 3, 8,500 steps", (*course, 0.01, 8500), 5, 10)
    yield compare_with_octave(
        name, "47 x 3, 100,000 steps, settling", (*course, 0.01, 100_000), 5, 10
    )
    yield compare_with_octave(
        name, "47 x 3, 100,000 steps, moving", (*course, 1e-5, 100_000), 5, 10
    )
    yield compare_with_octave("gradientDescent", "47 x 3, 1,500 steps", (*course, 0.01, 1500))
    yield compare_with_octave(
        "gradientDescent", "47 x 3, 1,500 steps, diverging", (*course, 3.0, 1500)
    )
    for m, n in [(1, 1), (97, 2), (1_000, 1), (1_000, 16)]:
        yield compare_with_octave(
            "gradientDescent", f"{m:,} x {n}, 200 steps", (*create_problem(m, n), 1e-3, 200)
        )
    yield compare_with_octave("estimate", "2 features", (houses[:1, :2], course[2], mu, sigma))

    tall = (*create_problem(100_000, 20), 0.01, 400)
    row = compare_with_octave(name, "100,000 x 20, 400 steps", tall, 100, 400)
    yield row
    yield Row(
        row.job,
        row.seconds,
        "a plain NumPy loop",
        measure_python_time(descend_with_numpy, tall),
        10,
    )
    yield compare_with_octave(
        "featureNormalize", "1,000,000 x 10", create_problem(1_000_000, 10)[:1], 3
    )


def generate_memory_bound_rows() -> Iterator[Row]:
    """These must be twice as fast as Octave, or else within 1.3x of their bare BLAS calls."""
    X, y, theta = create_problem(1_000_000, 10)
    X = np.asfortranarray(X)

    def bare_cost() -> object:
        residual = blas.daxpy(y[:, 0], blas.dgemv(1.0, X, theta), a=-1.0)
        return blas.ddot(residual, residual)

    def bare_products() -> object:
        return blas.dsyrk(1.0, X, trans=True), blas.dgemv(1.0, X, y, trans=True)

    for name, arguments, bare in [
        ("computeCostMulti", (X, y, theta), bare_cost),
        ("normalEqn", (X, y), bare_products),
    ]:
        row = compare_with_octave(name, "1,000,000 x 10", arguments, goal=2)
        yield row
        floor = None if row.ratio >= 2 else 1 / 1.3
        yield Row(row.job, row.seconds, "its bare BLAS calls", measure_python_time(bare, ()), floor)


def list_calls(X: Any, y: Any, theta: Any) -> Iterator[tuple[str, str, tuple[Any, ...]]]:
    yield "computeCostMulti", "", (X, y, theta)
    yield "normalEqn", "", (X, y)
    yield "featureNormalize", "", (X,)
    for name in ["gradientDescent", "gradientDescentMulti"]:
        yield name, ", 1 step", (X, y, theta, 0.001, 1)
        yield name, ", 30 steps", (X, y, theta, 0.001, 30)


def generate_shape_rows() -> Iterator[Row]:
    """One row for each call, showing the slower of C and Fortran order."""
    for m, n in SHAPES:
        for name, steps, (X, *rest) in list_calls(*create_problem(m, n)):
            mirror = getattr(octave_port, name)
            seconds = max(measure_python_time(mirror, (X.copy(order), *rest)) for order in "CF")
            job = f"`{name}`, {m:,} x {n:,}{steps}, slower order"
            yield Row(job, seconds, "Octave", measure_octave_time(name, (X, *rest)), 1)


def generate_container_rows() -> Iterator[Row]:
    X, y, theta = create_problem(10_000, 10)
    for name, steps, (_, *rest) in list_calls(X, y, theta):
        job = f"10,000 x 10{steps}"
        yield compare_with_octave(name, f"{job}, integers", (np.rint(4 * X).astype(int), *rest))
        # Octave has no lists, and reading one is most of the work.
        seconds = measure_python_time(getattr(octave_port, name), (X.tolist(), *rest))
        baseline = measure_python_time(np.array, (X.tolist(),)) + measure_octave_time(
            name, (X, *rest)
        )
        yield Row(f"`{name}`, {job}, lists", seconds, "`np.array`, then Octave", baseline)


def generate_process_rows() -> Iterator[Row]:
    def python(*argv: str, directory: Path | None = None) -> float:
        command = [sys.executable, *argv]
        return measure_min_time(
            lambda: subprocess.run(command, cwd=directory, capture_output=True, check=True), 5
        )

    for name, needs in [("featureNormalize", "numpy"), ("normalEqn", "scipy.linalg")]:
        seconds = python("-c", f"from octave_port import {name}")
        yield Row(
            f"import `{name}`", seconds, f"`import {needs}`", python("-c", f"import {needs}"), 0.8
        )

    # Octave may have no graphics, so the baseline is the least that drawing one plot costs.
    one_plot = "import scipy.linalg, matplotlib.pyplot as p; p.plot([1, 2]); p.savefig('a.png')"
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        baseline = python("-c", one_plot, directory=directory)
        for script in ["ex1_multi", "linearRegression"]:
            seconds = python("-m", "octave_port", "run", script, directory=directory)
            yield Row(
                f"`octave-port run {script}`", seconds, "imports and one small plot", baseline
            )


def generate_rows() -> Iterator[Row]:
    yield from generate_headline_rows()
    yield from generate_memory_bound_rows()
    yield from generate_shape_rows()
    yield from generate_container_rows()
    yield from generate_process_rows()
