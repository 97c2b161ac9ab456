"""Truncated lists of names, for messages."""

from collections.abc import Sequence

# About one line of a terminal.
MAX_LISTED_NAMES = 12


def format_names(names: Sequence[str], max_count: int = MAX_LISTED_NAMES) -> str:
    """Return the first `max_count` of `names` joined by commas, and the count of the others."""
    suffix = f" and {len(names) - max_count} more" if len(names) > max_count else ""
    return ", ".join(names[:max_count]) + suffix
