"""The findings on a script, or on a function that has no outputs, as text and as JSON."""

from collections.abc import Sequence
from typing import Any

from octave_port.execution.effects.locations import Location
from octave_port.values.formatting import escape_text
from octave_port.verification.effects.findings import EffectKind, Finding, Status
from octave_port.verification.effects.results import EffectSummary

# The further findings of a list are counted. The JSON has them all.
MAX_LISTED_FINDINGS = 8
# By kind: the JSON key, and the singular and plural of what is counted.
_COUNTED_KINDS = {
    EffectKind.PRINTED: ("printed_numbers", "printed number", "printed numbers"),
    EffectKind.FIGURE: ("series", "plotted series", "plotted series"),
    EffectKind.FILE: ("files", "written file", "written files"),
    EffectKind.VARIABLE: ("variables", "variable", "variables"),
}


def format_finding(finding: Finding) -> str:
    """Return the effect, its line in each file that has one, and what was found."""
    locations = filter(None, (finding.reference_location, finding.port_location))
    location_text = ", ".join(f"{location.file}:{location.line}" for location in locations)
    name = f"{finding.name} ({location_text})" if location_text else finding.name
    return escape_text(f"{name}: {finding.message.removesuffix('.')}.")


def format_differences(effects: EffectSummary) -> list[str]:
    """Return the first divergence with its cause, and then the other differences."""
    first, *others = effects.differences
    lines = [f"First divergence: {format_finding(first)}"]
    if first.cause:
        lines.append(f"Likely cause: {escape_text(first.cause)}")
    return lines + _format_list("Also differs", others)


def format_effect_notes(effects: EffectSummary) -> list[str]:
    """Return what was compared, what was not, and the differences that are only notes."""
    counts = [
        f"{count:,} {singular if count == 1 else plural}"
        for kind, (_, singular, plural) in _COUNTED_KINDS.items()
        if (count := effects.compared_counts[kind])
    ]
    return [
        *([f"Compared: {', '.join(counts)}."] if counts else []),
        *_format_list("Not compared", effects.list_remarks(Status.NOT_COMPARED)),
        *_format_list("Note", effects.list_remarks(Status.NOTE)),
    ]


def _format_list(label: str, findings: Sequence[Finding]) -> list[str]:
    lines = [f"{label}: {format_finding(finding)}" for finding in findings[:MAX_LISTED_FINDINGS]]
    if omitted_count := len(findings) - len(lines):
        lines.append(f"{label}: {omitted_count:,} more, which --json lists.")
    return lines


def serialize_effects(effects: EffectSummary) -> dict[str, Any]:
    """Return the object under the key `effects`."""
    counts = effects.compared_counts
    return {
        "script": effects.is_script,
        "compared": {key: counts[kind] for kind, (key, _, _) in _COUNTED_KINDS.items()},
        "differences": list(map(_serialize_finding, effects.differences)),
        "not_compared": list(map(_serialize_finding, effects.list_remarks(Status.NOT_COMPARED))),
        "notes": list(map(_serialize_finding, effects.list_remarks(Status.NOTE))),
    }


def serialize_first_difference(finding: Finding) -> dict[str, Any]:
    """Return `finding` with the keys that `divergence` has for a function."""
    sides = {"reference": finding.reference_location, "port": finding.port_location}
    return {"variable": finding.name, "convention": None} | {
        side: {"variable": finding.name, "iteration": None, "value": None}
        | (_serialize_location(location) or {"file": None, "line": None})
        for side, location in sides.items()
    }


def _serialize_finding(finding: Finding) -> dict[str, Any]:
    return {
        "kind": finding.kind.value,
        "name": finding.name,
        "message": finding.message,
        "cause": finding.cause,
        "reference": _serialize_location(finding.reference_location),
        "port": _serialize_location(finding.port_location),
    }


def _serialize_location(location: Location | None) -> dict[str, Any] | None:
    return {"file": location.file, "line": location.line} if location else None
