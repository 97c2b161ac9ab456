"""Detection of the character that separates the cells."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from operator import contains

from octave_port.runtime.load.grammar import WHITESPACE, find_valid_marks, split_cells, unquote_cell

# Rarest first, which is the order that breaks ties.
_SEPARATORS = ";|\t,"
# "1," and ",5" are numbers too, but their comma is more probably the separator.
_EDGE_COMMA_SCORE = 0.9
_DIGIT = re.compile(r"[0-9]")
_NON_EXPONENT_LETTER = re.compile(r"[^\W\d_eE]")


def is_numeric(line: str) -> bool:
    """Return whether `line` has digits and no words, under any separator."""
    return bool(_DIGIT.search(line)) and not _NON_EXPONENT_LETTER.search(line)


def detect_separator(line_counts: Counter[str]) -> str:
    """Return the separator under which the most cells of the lines in `line_counts` are numbers."""
    rows = list(filter(is_numeric, line_counts)) or list(filter(_DIGIT.search, line_counts))

    def sum_over_rows(metric: Callable[[str, str], float], separator: str) -> float:
        return sum(line_counts[row] * metric(row, separator) for row in rows)

    half_row_count = sum(line_counts[row] for row in rows) / 2
    candidates = [
        separator
        for separator in _SEPARATORS
        if sum_over_rows(contains, separator) >= half_row_count > 0
    ]
    if "\t" in candidates and _has_alignment_tabs(rows):
        candidates.remove("\t")
    return max([*candidates, WHITESPACE], key=partial(sum_over_rows, _score_row))


def _score_row(row: str, separator: str) -> float:
    """Return the weighted fraction of the non-empty cells of `row` that are numbers."""
    cells = [cell for cell in split_cells(row, separator) if unquote_cell(cell)]
    numbers = [cell for cell in cells if find_valid_marks(cell, separator)]
    return sum(1 if cell == cell.strip(",") else _EDGE_COMMA_SCORE for cell in numbers) / len(cells)


def _has_alignment_tabs(rows: list[str]) -> bool:
    """Return whether runs of tabs in `rows` align the columns, rather than enclose empty cells.

    A table with empty cells has the same number of tabs in each row, at varying positions.
    """
    if not any("\t\t" in row.strip() for row in rows):
        return False
    empty_cell_patterns = {tuple(not cell for cell in split_cells(row, "\t")) for row in rows}
    return len(empty_cell_patterns) == 1 or len(set(map(len, empty_cell_patterns))) > 1
