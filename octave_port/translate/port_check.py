"""Verify a written translation against Octave, record it, and measure its line coverage."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from timeit import timeit

from octave_port.errors import OctavePortError, UncheckedError
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.execution.python_runner import PythonFunction, PythonRunner
from octave_port.execution.workers.steps import enter_step
from octave_port.generation.case_sources import create_case_source
from octave_port.project.config import Pair, Project
from octave_port.syntax.functions import OctaveFunction
from octave_port.translate.line_coverage import create_tracer, has_branches, has_loops
from octave_port.values.arguments import Case
from octave_port.values.model import Opaque
from octave_port.values.traversal import count_elements
from octave_port.verification.batches import split_batches
from octave_port.verification.conclusion.agreement import MIN_CONCLUSIVE_CASES
from octave_port.verification.requests.candidates import parse_port
from octave_port.verification.requests.live_reference import CASES_PER_BATCH
from octave_port.verification.verdict import Verdict

# A reference that needs longer than this for the default case count gets `REDUCED_CASE_COUNT`.
MAX_REFERENCE_SECONDS = 4.0
REDUCED_CASE_COUNT = 100
# A retry aims well above the count that a verdict needs, since the conclusive share is an estimate.
RETRY_CONCLUSIVE_COUNT = 2 * MIN_CONCLUSIVE_CASES
# Bounds the time of a retry when few cases are conclusive.
MAX_CASE_COUNT = 5_000
# Above this share of errors the inputs do not describe the function, so no more cases are tried.
# They are slow too: for each index error, Octave rescans its load path, which takes about 7 ms.
MAX_ERROR_SHARE = 0.95
# A recording runs each case dozens of times, so it holds only what a replay needs, plus 40%.
RECORDED_CONCLUSIVE_COUNT = 1.4 * MIN_CONCLUSIVE_CASES
# Enough cases to estimate the time of one, at little cost.
_PILOT_CASE_COUNT = 16
# Case counts appear in headers and in the project file, so they are rounded up to a multiple.
_CASE_COUNT_STEP = 10
# Tracing each line slows a call by up to about this factor.
_TRACING_SLOWDOWN = 10


def _generate_cases(project: Project, pair: Pair) -> Iterator[Case]:
    """Return the generated cases of `pair`."""
    function = OctaveFunction.from_path(project.path.parent / pair.reference)
    return (
        sample.case
        for sample in create_case_source(function, pair.inputs, pair.cases, pair.seed).samples
    )


@dataclass(frozen=True)
class CheckResult:
    """The verdict, coverage and recording of one translated function."""

    # Its `cases` is the count that the verdict is based on.
    pair: Pair
    verdict: Verdict
    # For each file, the lines that were run.
    reached_lines: list[set[int]]
    # A new recording, outside the output directory. None if none is needed or possible.
    recording_path: Path | None


def check_port(
    project: Project, pair: Pair, files: Sequence[Path], scratch_directory: Path
) -> CheckResult:
    """Return the result of checking `pair`. `files` are its port and the port's helpers.

    A new recording is written to `scratch_directory`.
    """
    texts = {file: file.read_text(encoding="utf-8", errors="replace") for file in files}
    is_count_automatic = "cases" not in pair.model_fields_set
    may_be_slow = is_count_automatic and any(map(has_loops, texts.values()))
    pair, verdict = _verify_pair(
        project, pair, can_reduce_count=may_be_slow, can_raise_count=is_count_automatic
    )
    reached_lines: list[set[int]] = [set() for _ in files]
    if verdict.passed:
        try:
            _trace_lines(project, pair, texts, reached_lines)
        except UncheckedError as error:
            verdict.notes.append(f"Statements not yet traced count as unreached: {error}")
    recording_path = None
    if pair.inputs and verdict.verdict != "unchecked":
        try:
            recording_path = _record_cases(project, pair, verdict, scratch_directory)
        except OctavePortError as error:
            verdict.notes.append(f"No recording was made: {error}")
    return CheckResult(pair, verdict, reached_lines, recording_path)


def _verify_pair(
    project: Project, pair: Pair, *, can_reduce_count: bool, can_raise_count: bool
) -> tuple[Pair, Verdict]:
    """Return `pair` with its final case count, and its verdict.

    `can_reduce_count` applies if Octave is slow, and `can_raise_count` if too few cases are
    conclusive.
    """
    try:
        if can_reduce_count and pair.inputs:
            pair = pair.model_copy(update={"cases": _choose_case_count(project, pair)})
    except OctavePortError as error:
        return pair, Verdict.from_error(pair.name, error, is_live=True)
    verdict = project.verify_pair(pair, replay=False)
    if (
        can_raise_count
        and verdict.verdict == "unchecked"
        and 0 < verdict.conclusive < MIN_CONCLUSIVE_CASES
    ):
        if verdict.errors > MAX_ERROR_SHARE * verdict.cases:
            verdict.reason = (
                f"Both sides raised an error on {verdict.errors} of {verdict.cases} cases. "
                "Give inputs that the function accepts; the translator takes only numbers."
            )
            return pair, verdict
        case_count = min(_estimate_case_count(RETRY_CONCLUSIVE_COUNT, verdict), MAX_CASE_COUNT)
        return _verify_pair(
            project,
            pair.model_copy(update={"cases": case_count}),
            can_reduce_count=False,
            can_raise_count=False,
        )
    return pair, verdict


def _estimate_case_count(conclusive_count: float, verdict: Verdict) -> int:
    """Return the case count that gives `conclusive_count` at the rate in `verdict`."""
    case_count = conclusive_count * verdict.cases / max(verdict.conclusive, 1)
    return _CASE_COUNT_STEP * math.ceil(case_count / _CASE_COUNT_STEP)


@enter_step("timing a pilot run")
def _choose_case_count(project: Project, pair: Pair) -> int:
    """Return `pair.cases`, or `REDUCED_CASE_COUNT` if a pilot run shows that Octave is slow."""
    cases = list(_generate_cases(project, pair.model_copy(update={"cases": _PILOT_CASE_COUNT})))
    function = OctaveFunction.from_path(project.path.parent / pair.reference)
    with OctaveRunner(function, timeout=pair.timeout) as runner:
        if runner.run_cases(cases[:1])[0].status == "timeout":
            return pair.cases
        seconds = [
            timeit(partial(runner.run_cases, batch), number=1) for batch in (cases[:1], cases)
        ]
    # The difference leaves out the round trip, which on a busy machine is most of the time.
    seconds_per_case = (seconds[1] - seconds[0]) / (len(cases) - 1)
    return (
        pair.cases if seconds_per_case * pair.cases <= MAX_REFERENCE_SECONDS else REDUCED_CASE_COUNT
    )


def _record_cases(project: Project, pair: Pair, verdict: Verdict, directory: Path) -> Path | None:
    """Record enough cases in `directory` for a replay to pass, and return the recording's path.

    Return None if the project's recording is still valid.
    """
    path = None
    case_count = _estimate_case_count(RECORDED_CONCLUSIVE_COUNT, verdict)
    while project.verify_pair(pair, replay=True).verdict == "unchecked":
        path = directory.resolve() / f"{case_count}.rec"
        pair = pair.model_copy(update={"recording": str(path)})
        project.record_pair(pair, lambda done, total: None, cases=min(case_count, pair.cases))
        if case_count >= pair.cases:
            break
        case_count *= 2
    return path


@enter_step("tracing")
def _trace_lines(
    project: Project, pair: Pair, files: Mapping[Path, str], reached_lines: Sequence[set[int]]
) -> None:
    """Add the lines that the cases run to `reached_lines`, which has one set per file."""
    if not any(map(has_branches, files.values())):
        for lines, text in zip(reached_lines, files.values(), strict=True):
            lines.update(range(text.count("\n") + 2))
        return
    paths = [str(file.resolve()) for file in files]
    name = parse_port(pair.port)[1] or pair.name
    entry = (
        f"from {create_tracer.__module__} import {create_tracer.__name__}\n"
        f"call = {create_tracer.__name__}({paths!r}, {name!r})"
    )
    entry_name = f"traced_{pair.name}.py"
    function = PythonFunction(Path(entry_name), "call", {entry_name: entry.encode()})
    batches = split_batches(_generate_cases(project, pair), count_elements, CASES_PER_BATCH)
    with PythonRunner(function, nargout=1, timeout=_TRACING_SLOWDOWN * pair.timeout) as runner:
        runner.step_call_timeout = pair.timeout
        for outcome in chain.from_iterable(map(runner.run_cases, batches)):
            for pairs in outcome.comparands:
                for file_index, line in [] if isinstance(pairs, Opaque) else pairs.reshape(-1, 2):
                    reached_lines[int(file_index)].add(int(line))
