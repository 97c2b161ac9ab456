"""Build the printed effects of a run from text, and compare two of them."""

from collections.abc import Sequence

import numpy as np

from octave_port.execution.calls import Outcome
from octave_port.execution.effects.locations import Location
from octave_port.execution.effects.model import Effects, PrintedText
from octave_port.recording.effects.tolerances import LeafVariation, VariationCause
from octave_port.verification.effects.findings import Finding, Status
from octave_port.verification.effects.judge import Judge
from octave_port.verification.effects.printed.comparison import compare_printed

Statement = str | PrintedText | list["str | PrintedText"]


def printf(template: str, *values: object, **fields: object) -> PrintedText:
    """Return the output of a statement whose only literal is `template`."""
    return PrintedText(template % values + "\n", None, (template + "\n",))._replace(**fields)


def display(text: str) -> PrintedText:
    return PrintedText(text + "\n", None, is_display=True)


def build_effects(statements: Statement | Sequence[Statement], language: str) -> Effects:
    """Return effects with one line for each of `statements`. A list in them is a loop."""
    file = "port.py" if language == "python" else "lesson.m"
    printed = []
    for line, statement in enumerate(statements if type(statements) is tuple else [statements], 1):
        for chunk in statement if isinstance(statement, list) else [statement]:
            chunk = PrintedText(chunk + "\n", None) if isinstance(chunk, str) else chunk
            printed.append(chunk._replace(location=Location(file, line, line)))
    return Effects(Outcome("returned", language=language), printed=tuple(printed))


def compare_outputs(expected, actual, judge: Judge | None = None) -> list[Finding]:
    effects = build_effects(expected, "octave"), build_effects(actual, "python")
    return compare_printed(*effects, judge or Judge())


def get_status(findings: Sequence[Finding]) -> Status:
    return max((finding.status for finding in findings), default=Status.IDENTICAL)


def count_numbers(findings: Sequence[Finding], *statuses: Status) -> int:
    return sum(finding.count for finding in findings if finding.status in statuses)


def vary(move=0.0, cause=VariationCause.NONE, instability=VariationCause.NONE, size=1):
    return LeafVariation(
        np.full(size, move),
        np.zeros(size),
        np.zeros(size, bool),
        causes=np.full(size, cause, np.uint8),
        instability=instability,
    )
