"""Verdicts as text, for the terminal and for the HTML page."""

import math
import shlex

from octave_port.report.counterexample import format_output_rows
from octave_port.report.coverage_text import format_coverage
from octave_port.report.divergence import format_divergence
from octave_port.report.effects import format_differences, format_effect_notes
from octave_port.values.formatting import escape_text, format_captured_variables, format_value
from octave_port.verification.verdict import Summary, Verdict

# The first and the last column are text; the others are numbers.
COLUMN_TITLES = ("Function", "Compared", "Identical", "Inconclusive", "Worst error", "Verdict")
_VERDICT_COLORS = {"identical": "green", "equal": "green", "differs": "red", "unchecked": "yellow"}
# Wider outputs would wrap in a terminal, so they are printed one below the other.
_MAX_SIDE_BY_SIDE_WIDTH = 100
_SIDE_TITLE_WIDTH = len("Reference")
# Wide enough that the table is not truncated to the 80 columns assumed for a pipe.
_CONSOLE_WIDTH = 200


def print_summary(summary: Summary) -> None:
    """Print the table of verdicts, the report of each failure, and the notes."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for index, title in enumerate(COLUMN_TITLES):
        is_numeric = 0 < index < len(COLUMN_TITLES) - 1
        table.add_column(title, justify="right" if is_numeric else "left")
    for verdict in summary.verdicts:
        *cells, verdict_cell = format_table_row(verdict)
        table.add_row(*map(Text, cells), Text(verdict_cell, _VERDICT_COLORS[verdict.verdict]))
    print(format_summary_heading(summary), end="\n\n")
    Console(width=_CONSOLE_WIDTH).print(table)
    for verdict in summary.verdicts:
        if not verdict.passed:
            print(f"\n{format_failure(verdict)}")
    if notes := format_notes(summary):
        print("", *notes, sep="\n")


def format_summary_heading(summary: Summary) -> str:
    """Return the sentence that says what was checked, with which Octave and which seeds."""
    if not any(verdict.cases for verdict in summary.verdicts):
        return f"Could not check {summary.title}."
    seeds = sorted({verdict.seed for verdict in summary.verdicts if verdict.seed is not None})
    octave = f"Octave {summary.octave_version}"
    source = f"live {octave}" if summary.is_live else f"recordings of {octave}, not a live Octave"
    return f"Checked {summary.title} with {source}; seed {', '.join(map(str, seeds))}."


def format_table_row(verdict: Verdict) -> list[str]:
    """Return one cell of `verdict` for each of `COLUMN_TITLES`."""
    if not verdict.cases:
        max_error = "-"
    elif math.isfinite(verdict.worst_error):
        max_error = f"{verdict.worst_error:.2g}"
    else:
        max_error = "no match"
    counts = [verdict.compared, verdict.identical - verdict.errors, verdict.inconclusive]
    return [verdict.name, *map(str, counts), max_error, verdict.verdict]


def format_notes(summary: Summary) -> list[str]:
    """Return the notes that follow the table."""
    notes = []
    for verdict in summary.verdicts:
        # The report of a failure has its own options.
        lines = [*(format_check_settings(verdict) if verdict.passed else ()), *verdict.notes]
        if verdict.coverage and not verdict.differing:
            lines += format_coverage(verdict.coverage)
        if verdict.effects:
            lines += format_effect_notes(verdict.effects)
        notes += [f"{verdict.name}: {escape_lines(line)}" for line in lines]
    if any(
        verdict.inconclusive > verdict.one_sided_errors
        and not (verdict.differing or verdict.effects)
        for verdict in summary.verdicts
    ):
        notes.append(
            "Inconclusive: rounding alone can move the answer that far, "
            "so the case is neither a pass nor a failure."
        )
    if summary.without_port:
        notes.append(f"No port yet, so not checked: {', '.join(map(str, summary.without_port))}")
    return [*notes, *summary.notes]


def format_check_settings(verdict: Verdict) -> list[str]:
    """Return a line for the inferred inputs of `verdict`, and one for each relaxation."""
    lines = [f"Relaxed: {relaxation}" for relaxation in verdict.relaxations]
    if verdict.inferred_inputs is not None:
        quoted = shlex.quote(verdict.inferred_inputs)
        quoted = quoted if quoted.startswith("'") else f"'{quoted}'"
        lines.insert(0, f"Inferred: --inputs {quoted}")
    return lines


def escape_lines(text: str) -> str:
    """Return `text`, which may quote the code under test, with no control character but newline."""
    return "\n".join(map(escape_text, text.split("\n")))


def format_failure(verdict: Verdict) -> str:
    """Return the report of a `verdict` that did not pass: its counterexample, or its reason."""
    lines = [format_failure_heading(verdict)]
    if verdict.counterexample:
        lines += [f"  {line}" for line in format_arguments(verdict)]
        lines += _align_output_rows(get_output_titles(verdict), format_output_rows(verdict))
        if verdict.divergence:
            lines.append(f"First divergence: {format_divergence(verdict.divergence)}")
        if verdict.cause:
            lines.append(f"Likely cause: {verdict.cause}")
    elif verdict.effects and verdict.differing:
        lines += [f"  {line}" for line in format_arguments(verdict) if verdict.metadata.parameters]
        lines += format_differences(verdict.effects)
    if verdict.reason:
        lines.append(escape_lines(verdict.reason))
    lines += format_check_settings(verdict)
    if verdict.differing and verdict.command:
        lines.append(f"Again: {verdict.command}")
    return "\n".join(lines)


def format_failure_heading(verdict: Verdict) -> str:
    """Return the first line of the report of a `verdict` that did not pass."""
    if not (sample := verdict.failing_sample):
        return f"{verdict.name} was not checked."
    if verdict.effects and not verdict.metadata.parameters:
        return f"{verdict.name} differs."
    if verdict.counterexample and verdict.counterexample.actual.status in ("timeout", "crashed"):
        message = escape_text(verdict.counterexample.actual.message)
        return f"{verdict.name} differs: the port {message} on:"
    label = "Smallest" if verdict.is_live else "Smallest recorded"
    if origin := sample.origin:
        kind = "A variation of a call" if origin.is_variation else "A real call"
        label = f"{kind} from {escape_text(str(origin))}"
    count = str(verdict.differing)
    if verdict.inconclusive > verdict.differing:
        count = f"at least {count}"
    return f"{verdict.name} differs on {count} of {verdict.cases_with_outputs} cases. {label}:"


def format_arguments(verdict: Verdict) -> list[str]:
    """Return one assignment for each argument of the counterexample, after any that it captures."""
    assert verdict.failing_sample
    case = verdict.failing_sample.case
    lines = []
    for name, value in zip(verdict.metadata.parameters, case, strict=False):
        lines += [*format_captured_variables([value]), f"{name} = {format_value(value)}"]
    return list(dict.fromkeys(lines)) or ["(no arguments)"]


def get_output_titles(verdict: Verdict) -> tuple[str, str, str]:
    """Return the column titles for the rows of `format_output_rows`."""
    return ("", "Octave", "Python") if verdict.language == "Python" else ("", "Reference", "Port")


def _align_output_rows(titles: tuple[str, str, str], rows: list[tuple[str, str, str]]) -> list[str]:
    """Return `rows` as lines, with the expected and actual values side by side if they fit."""
    widths = [max(map(len, cells)) for cells in zip(titles, *rows, strict=True)]
    name_width, expected_width, _ = widths
    if sum(widths) <= _MAX_SIDE_BY_SIDE_WIDTH:
        return [
            f"  {name:{name_width}}   {expected:{expected_width}}   {actual}".rstrip()
            for name, expected, actual in [titles, *rows]
        ]
    _, expected_title, actual_title = titles
    lines = []
    for name, expected, actual in rows:
        if not (expected or actual):
            lines.append(f"  {name}")
            continue
        lines.append(f"  {name:{name_width}}   {expected_title:{_SIDE_TITLE_WIDTH}}  {expected}")
        lines.append(f"  {'':{name_width}}   {actual_title:{_SIDE_TITLE_WIDTH}}  {actual}")
    return lines
