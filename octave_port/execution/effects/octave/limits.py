"""Limits on the effects of one Octave run. Together they fit in one reply."""

from typing import NamedTuple


class EffectLimits(NamedTuple):
    """The field names are those that the drivers in `drivers/effects` read."""

    # Each byte is a double in the reply, and each statement's text is an object in the parent.
    printed_bytes: int = 10_000_000
    printed_segments: int = 500_000
    # Calls of plotting functions, and the size of their arguments.
    event_count: int = 200_000
    event_bytes: int = 160_000_000
    file_count: int = 1_000
    # Past this total, a further file has no content.
    file_bytes: int = 16_000_000
    # Past this total, the largest variables are opaque. So is one with more nested values.
    variable_bytes: int = 80_000_000
    container_values: int = 100_000


_EXCESS_DESCRIPTIONS = {
    "printed_bytes": "prints more than the limit of {:,} bytes",
    "printed_segments": "prints more than the limit of {:,} times",
    "event_count": "makes more than the limit of {:,} calls of plotting functions",
    "event_bytes": "plots more than the limit of {:,} bytes of data",
    "file_count": "writes more than the limit of {:,} files",
}


def describe_excess(limits: EffectLimits, field_name: str) -> str:
    """Return the error message of a run that exceeded the limit with this `field_name`."""
    return "it " + _EXCESS_DESCRIPTIONS[field_name].format(getattr(limits, field_name))
