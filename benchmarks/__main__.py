"""Print the benchmark table in Markdown. Exits 1 if a ratio is under its floor."""

import argparse
import compileall
from importlib import import_module

from benchmarks.timing import Row
from octave_port.resources import PACKAGE_DIRECTORY

AREAS = ["mirrors", "reading", "checking", "recording", "grading", "translating", "startup"]


def format_target(row: Row, target: float | None) -> str:
    if target is None:
        return ""
    return f"{target:.3g}x " + ("met" if row.ratio >= target else "**missed**")


def format_seconds(value: float) -> str:
    return f"{value:.3g} s" if value >= 1 else f"{value * 1000:.3g} ms"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=" ".join(AREAS))
    areas = parser.parse_args().areas or AREAS
    if unknown := set(areas) - set(AREAS):
        parser.error(f"no such area: {', '.join(sorted(unknown))}")
    # pip compiles a package, but an editable install does not.
    compileall.compile_dir(PACKAGE_DIRECTORY, quiet=1)
    is_under_floor = False
    for area in areas:
        print(f"\n### {area.capitalize()}\n")
        print("| Job | Ours | Baseline | Its time | Ratio | Floor | Goal |\n" + "| --- " * 7 + "|")
        for row in import_module(f"benchmarks.{area}").generate_rows():
            cells = [
                row.job,
                format_seconds(row.seconds),
                row.baseline_name,
                format_seconds(row.baseline_seconds),
            ]
            cells += [
                f"{row.ratio:.3g}x",
                format_target(row, row.floor),
                format_target(row, row.goal),
            ]
            print(f"| {' | '.join(cells)} |", flush=True)
            is_under_floor |= row.ratio < (row.floor or 0)
    return int(is_under_floor)


raise SystemExit(main())
