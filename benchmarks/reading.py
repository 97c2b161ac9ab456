"""Reading data files and fitting them, beside Octave's `load` of the same numbers.

Octave cannot read the messy forms, so their baseline is its time on the clean file.
"""

import io
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl

from benchmarks.mirrors import quote_path
from benchmarks.timing import Row, measure_command_time, measure_min_time
from octave_port import fit
from octave_port.execution.installation import find_octave
from octave_port.resources import DATA_DIRECTORY, REFERENCE_DIRECTORY
from octave_port.runtime.load import read_table

HEADER = "a,b,c,d,price\n"
EUROPEAN = str.maketrans(",.", ";,")
LOAD = "d = load(file);"
SOLVE = "theta = normalEqn([ones(rows(d), 1) featureNormalize(d(:, 1:end-1))], d(:, end));"


def build_octave_code(path: Path, code: str) -> str:
    return f"addpath({quote_path(REFERENCE_DIRECTORY)}); file = {quote_path(path)}; {code}"


def measure_octave_times(path: Path, repeats: int) -> list[float]:
    """The best seconds to load, and to load and solve, without Octave's start."""
    timed = f"tic; {LOAD} t(i, 1) = toc; {SOLVE} t(i, 2) = toc;"
    code = f"for i = 1:{repeats}, {timed} end; printf('%g ', min(t, [], 1))"
    return [
        float(word)
        for word in find_octave().run_command("--eval", build_octave_code(path, code)).split()
    ]


def generate_clean_text(rows: int, columns: int) -> str:
    values = np.random.default_rng(0).normal(size=(rows, columns)) * 1000
    np.savetxt(text := io.StringIO(), values, fmt="%.4f", delimiter=",")
    return text.getvalue()


def generate_file_variants(clean: Path) -> Iterator[tuple[str, bytes]]:
    text = clean.read_text()
    yield "title, header and CRLF", f"Sales\n\n{HEADER}{text}".replace("\n", "\r\n").encode()
    yield "semicolons and decimal commas", (HEADER + text).translate(EUROPEAN).encode()
    yield "Unicode text", (HEADER + text).replace(",", "\t").encode("utf-16")
    yield "trailing separators", text.replace("\n", ",\n").encode()
    form = ",".join(['"{:,.4f}"'] * 5) + "\n"
    rows = np.loadtxt(clean, delimiter=",").tolist()
    yield "quoted thousands", "".join(form.format(*row) for row in rows).encode()


def generate_table_rows(
    path: Path, size: str, repeats: int, floor: float | None = None
) -> list[Row]:
    load, solve = measure_octave_times(path, repeats)
    octave_command = partial(
        find_octave().run_command, "--eval", build_octave_code(path, LOAD + SOLVE)
    )
    read_time, fit_time = (
        measure_min_time(partial(job, path), repeats + 1) for job in (read_table, fit)
    )
    return [
        Row(f"read {size}", read_time, "Octave's load", load, floor),
        Row(f"`fit()` {size}", fit_time, "load and normalEqn", solve),
        Row(
            f"`octave-port fit` {size}",
            measure_command_time(["octave_port", "fit", path], path.parent, repeats=2),
            "the same, with Octave's start",
            measure_min_time(octave_command, min(repeats, 2)),
        ),
    ]


def build_workbook_row(directory: Path) -> Row:
    (clean := directory / "sheet.txt").write_text(generate_clean_text(20_000, 5))
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in np.loadtxt(clean, delimiter=",").tolist():
        sheet.append(row)
    book.save(path := directory / "sheet.xlsx")
    bare = measure_min_time(
        lambda: list(openpyxl.load_workbook(path, read_only=True).active.values), 2
    )
    return Row(
        "read 20,000 x 5 .xlsx", measure_min_time(partial(read_table, path), 2), "openpyxl", bare
    )


def generate_rows() -> Iterator[Row]:
    yield from generate_table_rows(DATA_DIRECTORY / "houses.txt", "47 x 3", repeats=20)
    with tempfile.TemporaryDirectory() as directory:
        clean, messy = Path(directory, "clean.txt"), Path(directory, "messy.csv")
        for shape in (10_000, 5), (2_000, 500):
            clean.write_text(generate_clean_text(*shape))
            yield from generate_table_rows(clean, "{:,} x {:,}".format(*shape), repeats=2)
        clean.write_text(generate_clean_text(1_000_000, 5))
        tall = generate_table_rows(clean, "1,000,000 x 5", repeats=1, floor=5)
        yield from tall
        for form, content in generate_file_variants(clean):
            messy.write_bytes(content)
            seconds = measure_min_time(partial(read_table, messy), 2)
            yield Row(
                f"read it with {form}", seconds, "Octave's load, clean", tall[0].baseline_seconds
            )
        yield build_workbook_row(Path(directory))
