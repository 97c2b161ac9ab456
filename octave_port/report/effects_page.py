"""The figures and the printed output of both sides, for the page of `verify --html`."""

from base64 import b64encode
from collections.abc import Container

from octave_port.execution.effects.locations import Location
from octave_port.execution.effects.model import Effects
from octave_port.report.figures.rendering import render_figures
from octave_port.report.verdict_text import escape_lines, get_output_titles
from octave_port.values.formatting import format_call
from octave_port.verification.effects.findings import EffectKind
from octave_port.verification.verdict import Verdict

# A browser becomes slow on more text than this for each side.
MAX_SHOWN_CHARACTERS = 200_000


def describe_run(verdict: Verdict) -> dict[str, object]:
    """Return the template's values for the run that `verdict` shows."""
    assert verdict.effects
    if not (run := verdict.effects.shown_run):
        return {"title": verdict.name, "sides": []}
    printed = [finding for finding in run.differences if finding.kind is EffectKind.PRINTED]
    _, expected_title, actual_title = get_output_titles(verdict)
    return {
        "title": format_call(verdict.name, run.sample.case) if run.sample.case else verdict.name,
        "sides": [
            _describe_side(expected_title, run.expected, {f.reference_location for f in printed}),
            _describe_side(actual_title, run.actual, {f.port_location for f in printed}),
        ],
    }


def _describe_side(
    title: str, effects: Effects, marked_locations: Container[Location | None]
) -> dict[str, object]:
    """Return one side, with a mark on the output of the statements at `marked_locations`."""
    output, remaining_count = [], MAX_SHOWN_CHARACTERS
    for printed in effects.printed:
        is_marked = bool(printed.location) and printed.location in marked_locations
        text = printed.text[:remaining_count].replace("\r\n", "\n").expandtabs()
        output.append((escape_lines(text), is_marked))
        if (remaining_count := remaining_count - len(printed.text)) < 0:
            output.append((f"\n(cut at {MAX_SHOWN_CHARACTERS:,} characters)", False))
            break
    images = [b64encode(image).decode() for image in render_figures(effects.axes)]
    return {
        "title": title,
        "figures": [f"data:image/png;base64,{image}" for image in images],
        "output": output,
    }
