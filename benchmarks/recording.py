"""`record` beside the live check of the same function, both through the command line."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.accuracy.pairs import load_pairs, resolve_set_path
from benchmarks.timing import Row, measure_command_time

JOBS = {"kmeans_steps": "k-means with loops", "normal_tail": "a function of two lines"}
# `record` may take 4 times as long as the live check.
MIN_RATIO = 1 / 4


def generate_rows() -> Iterator[Row]:
    pairs = {pair.name: pair for pair in load_pairs(resolve_set_path("development"))}
    for name, description in JOBS.items():
        pair = pairs[name]
        with tempfile.TemporaryDirectory() as directory_name:
            directory = Path(directory_name)
            (directory / "port.py").write_text(pair.python)
            arguments = [pair.write_reference(directory), "port.py", "--inputs", pair.inputs]
            arguments += ["--compare", pair.compare] if pair.compare else []
            seconds, live_seconds = (
                measure_command_time(["octave_port", command, *arguments, *options], directory)
                for command, *options in [("record", "--out", "out.rec"), ("verify",)]
            )
        yield Row(f"`record`, {description}", seconds, "the live check", live_seconds, MIN_RATIO)
