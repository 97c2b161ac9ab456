"""Lookup of a table's columns by name."""

import unicodedata
from collections.abc import Sequence


def get_default_name(column_index: int) -> str:
    """Return the name of a column in a table with no header."""
    return f"column {column_index + 1}"


def find_columns(name: str, names: Sequence[str]) -> list[int]:
    """Return the indices of `name` in `names`, ignoring case and spacing if no match is exact."""
    if exact := [index for index, candidate in enumerate(names) if candidate == name]:
        return exact
    normalized = _normalize_name(name)
    return [
        index for index, candidate in enumerate(names) if _normalize_name(candidate) == normalized
    ]


def _normalize_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
