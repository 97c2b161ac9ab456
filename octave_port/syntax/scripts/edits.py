"""Edit source text in place, so that every statement stays on its line."""

import re
from collections.abc import Iterable
from typing import NamedTuple


class Edit(NamedTuple):
    """Replaces the text from the offset `start` up to `end`."""

    start: int
    end: int
    replacement: str


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Return `text` after `edits`, which must not overlap. Those at one offset keep their order."""
    fragments, offset = [], 0
    for start, end, replacement in sorted(edits, key=lambda edit: edit.start):
        fragments += [text[offset:start], replacement]
        offset = end
    return "".join([*fragments, text[offset:]])


def extract_line_endings(text: str) -> str:
    """Return a line feed for each line ending in `text`."""
    return "\n" * len(re.findall(r"\r\n?|\n", text))
