"""Measure `verify` on the labelled scripts in `benchmarks/scripts/SET`. Exits 1 on a wrong verdict.

Each TOML table has a script, a faithful port and planted bugs. `--plain` only runs the faithful
pairs without octave-port and prints their output, which validates a label.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from benchmarks.accuracy.pairs import apply_replacement, read_toml
from octave_port.execution.installation import find_octave
from octave_port.execution.interception.plot_stubs import PLOT_FUNCTIONS

SETS_DIRECTORY = Path(__file__).parent / "scripts"
_STUB = "function varargout = {}(varargin)\nvarargout(1:nargout) = {{1}};\nend\n"
# Octave's own `menu` needs a dialog.
_MENU = "function choice = menu(varargin)\nchoice = input('');\nend\n"


class PlantedBug(BaseModel, extra="forbid"):
    replace: list[str]
    mistake: str
    is_only_in_plot: bool = False


class LabelledScript(BaseModel, extra="forbid"):
    octave: str
    python: str
    bugs: list[PlantedBug] = []
    stdin: str = ""
    compare: str = ""
    # Helpers and data, by relative path.
    files: dict[str, str] = {}

    def write_files(self, directory: Path, name: str) -> list[str]:
        """Write both sides into `directory`, and return the options of their check."""
        sources = {f"{name}.m": self.octave, "port.py": self.python, "answers.txt": self.stdin}
        for file_name, text in (sources | self.files).items():
            (directory / file_name).parent.mkdir(exist_ok=True)
            (directory / file_name).write_text(text)
        options = ["--stdin", "answers.txt"] if self.stdin else []
        return options + (["--compare", self.compare] if self.compare else [])


def run_command(argv: Sequence[object], directory: Path, stdin: str = "") -> tuple[str, float]:
    """Return the standard output of `argv`, with standard error if it fails, and its duration."""
    environment = {**os.environ, **find_octave().environment, "MPLBACKEND": "Agg"}
    start = time.perf_counter()
    process = subprocess.run(
        list(map(str, argv)),
        cwd=directory,
        env=environment,
        input=stdin,
        capture_output=True,
        text=True,
        check=False,
    )
    seconds = time.perf_counter() - start
    has_failed = process.returncode and "--json" not in argv
    return process.stdout + (f"FAILED: {process.stderr}" if has_failed else ""), seconds


def run_plainly(name: str, script: LabelledScript) -> list[tuple[str, float]]:
    """Return the output and the duration of each side alone. Octave's plots do nothing."""
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        script.write_files(directory, name)
        (directory / "stubs").mkdir()
        for stub_name in {*PLOT_FUNCTIONS, "pause", "hist"}:
            (directory / "stubs" / f"{stub_name}.m").write_text(_STUB.format(stub_name))
        (directory / "stubs" / "menu.m").write_text(_MENU)
        octave = [find_octave().executable, "--norc", "--quiet", "--path", "stubs", f"{name}.m"]
        commands = [octave, [sys.executable, "port.py"]]
        return [run_command(argv, directory, script.stdin) for argv in commands]


def verify_ports(
    name: str, script: LabelledScript, is_replay: bool
) -> list[tuple[dict[str, Any], float]]:
    """Return the JSON verdict and the duration for the faithful port, and then for each bug."""
    sources = [script.python, *(apply_replacement(script.python, b.replace) for b in script.bugs)]
    results = []
    with tempfile.TemporaryDirectory() as directory_name:
        directory, program = Path(directory_name), [sys.executable, "-m", "octave_port"]
        options = script.write_files(directory, name)
        if is_replay:
            run_command([*program, "record", f"{name}.m", "--out", "out.rec", *options], directory)
            options += ["--replay", "out.rec"]
        for source in sources:
            (directory / "port.py").write_text(source)
            argv = [*program, "verify", f"{name}.m", "port.py", "--json", *options]
            output, seconds = run_command(argv, directory)
            verdict = json.loads(output)["functions"][0] if output else {"verdict": "crashed"}
            results.append((verdict, seconds))
    return results


def report_verdicts(scripts: dict[str, LabelledScript], is_replay: bool) -> bool:
    """Print each wrong verdict and the totals. Return whether every verdict is right."""
    trivial_script = LabelledScript(octave="x = 1", python="print(1)")
    startup_seconds = min(
        verify_ports("trivial", trivial_script, is_replay)[0][1] for _ in range(3)
    )
    counts: Counter[str] = Counter()
    ratios = {}
    for name, script in scripts.items():
        (faithful, seconds), *faulty = verify_ports(name, script, is_replay)
        plain_seconds = sum(duration for _, duration in run_plainly(name, script))
        ratios[name] = (seconds - startup_seconds) / plain_seconds
        counts["passed"] += (has_passed := faithful["verdict"] in ("identical", "equal"))
        if not has_passed:
            details = faithful.get("reason") or faithful.get("effects", {}).get("differences")
            print(f"{name}, faithful: {faithful['verdict']}: {details!s:.600}", flush=True)
        for bug, (verdict, _) in zip(script.bugs, faulty, strict=True):
            is_caught = verdict["verdict"] == "differs"
            counts.update(bugs=1, caught=is_caught, plot_bugs=bug.is_only_in_plot)
            counts.update(caught_in_plot=is_caught and bug.is_only_in_plot)
            if not is_caught:
                print(f"{name}, faulty: {verdict['verdict']}: {bug.mistake}", flush=True)
    slowest = sorted(ratios, key=ratios.__getitem__)[-3:]
    print(f"Faithful ports that pass: {counts['passed']} of {len(scripts)}")
    print(f"Bugs caught: {counts['caught']} of {counts['bugs']}")
    print(f"Of those only in a plot: {counts['caught_in_plot']} of {counts['plot_bugs']}")
    print(
        f"Time past a start-up of {startup_seconds:.2g} s, over that of both sides: median "
        f"{statistics.median(ratios.values()):.2g}x; "
        + ", ".join(f"{name} {ratios[name]:.2g}x" for name in slowest)
    )
    return (counts["passed"], counts["caught"]) == (len(scripts), counts["bugs"])


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.script_ports", description=__doc__)
    parser.add_argument("set", metavar="SET", help="a set, or SET/SUBJECT")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="only these scripts")
    parser.add_argument("--replay", action="store_true", help="record, and check by replay")
    parser.add_argument("--faithful", action="store_true", help="omit the planted bugs")
    parser.add_argument("--plain", action="store_true", help="only print both sides' output")
    arguments = parser.parse_args()
    path = SETS_DIRECTORY / arguments.set
    scripts = {
        name: LabelledScript.model_validate(table | ({"bugs": []} if arguments.faithful else {}))
        for file in (sorted(path.glob("*.toml")) if path.is_dir() else [path.with_suffix(".toml")])
        for name, table in read_toml(file).items()
        if not arguments.only or name in arguments.only
    }
    if not arguments.plain:
        return int(not report_verdicts(scripts, arguments.replay))
    for name, script in scripts.items():
        for bug in script.bugs:
            apply_replacement(script.python, bug.replace)
        for side, (output, _) in zip(("Octave", "Python"), run_plainly(name, script), strict=True):
            print(f"== {name}, {side}\n{output:.2000}")
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
