"""What it costs to have octave-port around."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Row, measure_command_time


def generate_rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        for argv in (
            ["--help"],
            ["verify", "--help"],
            ["grade", "--help"],
            ["translate", "--help"],
        ):
            seconds = measure_command_time(["octave_port", *argv], directory)
            yield Row(f"`octave-port {' '.join(argv)}`", seconds, "the target", 0.2, 1)
        (directory / "test_other.py").write_text("def test_other():\n    assert 1 + 1 == 2\n")
        with_plugin, without = (
            measure_command_time(["pytest", *options], directory, repeats=10)
            for options in ([], ["-p", "no:octave_port"])
        )
        yield Row(
            "a pytest run with no pairs", with_plugin, "no plugin, plus 30 ms", without + 0.03, 1
        )
