"""Checking a port, beside one batched Octave run on as many cases."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.batched_octave import check_cost
from benchmarks.timing import Row, measure_command_time, measure_min_time
from octave_port import verify
from octave_port.project.config import Pair, format_project

INPUTS = "X[m,n], y[m,1], theta[n,1]"
COST = "sum((X * theta - y) .^ 2) / (2 * length(y))"
PYTHON_COST = "np.sum((X @ theta - y) ** 2) / (2 * len(y))"
BASELINE = "one batched Octave run"
CHECKOUT = Path(__file__).parent.parent


class Workload:
    """A reference and a port in a directory of their own."""

    def __init__(self, directory: Path, octave: str, python: str) -> None:
        directory.mkdir()
        self.directory, self.reference, self.port = directory, directory / "f.m", directory / "f.py"
        self.reference.write_text(f"function J = f(X, y, theta)\n{octave}\nend\n")
        self.port.write_text(f"import numpy as np\ndef f(X, y, theta):\n    return {python}\n")

    def build_row(
        self, job: str, seconds: float, cases: int, goal: float | None = None, exit_code: int = 0
    ) -> Row:
        baseline = ["benchmarks.batched_octave", self.reference, self.port, cases]
        return Row(
            job, seconds, BASELINE, measure_command_time(baseline, CHECKOUT, exit_code), goal=goal
        )

    def measure_command(self, name: str, *options: object, exit_code: int = 0) -> float:
        """A new cache each time, so that no run is helped by an earlier one's counterexample."""
        argv = ["octave_port", name, self.reference, self.port, "--inputs", INPUTS, *options]
        times = []
        for _ in range(3):
            with tempfile.TemporaryDirectory() as cache:
                environment = {"XDG_CACHE_HOME": cache} if exit_code else {}
                times.append(
                    measure_command_time(argv, self.directory, exit_code, environment, repeats=1)
                )
        return min(times)


def generate_rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        cost = Workload(root / "cost", f"J = {COST};", PYTHON_COST)
        yield cost.build_row(
            "`verify`, 5,000 cases", cost.measure_command("verify", "--cases", 5000), 5000, 1
        )
        yield cost.build_row(
            "`verify`, 50,000 cases", cost.measure_command("verify", "--cases", 50_000), 50_000, 2
        )
        yield cost.build_row("`verify`, 500 cases", cost.measure_command("verify"), 500)

        def call_verify() -> None:
            assert verify(cost.reference, cost.port, INPUTS, cases=5000)

        yield Row(
            "`verify()` again in one process, 5,000 cases",
            measure_min_time(call_verify),
            f"{BASELINE}, in one process",
            measure_min_time(lambda: check_cost(cost.reference, cost.port, 5000)),
        )
        pair = Pair(reference="f.m", port="f.py", inputs=INPUTS, cases=5000)
        (cost.directory / "octave-port.toml").write_text(format_project([pair]))
        yield cost.build_row(
            "pytest plugin, 5,000 cases", measure_command_time(["pytest"], cost.directory), 5000
        )
        yield cost.build_row(
            "`record`, 500 cases", cost.measure_command("record", "--out", "r"), 500
        )
        yield cost.build_row(
            "`verify --replay`, 500 cases", cost.measure_command("verify", "--replay", "r"), 500
        )

        for job, octave, python, exit_code in [
            ("a wrong port, shrunk", f"J = {COST};", f"2 * {PYTHON_COST}", 1),
            (
                "a reference of 1 ms a call",
                f"t = tic; while toc(t) < 1e-3, end; J = {COST};",
                PYTHON_COST,
                0,
            ),
            (
                "outputs of 2,500 numbers",
                f"J = {COST} * ones(50);",
                f"np.full((50, 50), {PYTHON_COST})",
                0,
            ),
        ]:
            other = Workload(root / job, octave, python)
            seconds = other.measure_command("verify", "--cases", 5000, exit_code=exit_code)
            yield other.build_row(
                f"`verify`, 5,000 cases, {job}", seconds, 5000, exit_code=exit_code
            )
        seconds = measure_command_time(["octave_port", "verify", "--mirrors"], root)
        yield Row("`verify` of the seven mirrors", seconds, "the target", 10, 1)
