"""Rejection of headerless files that parse as a table but have a second interpretation."""

import re
from collections.abc import Sequence
from itertools import pairwise
from operator import contains

from octave_port.errors import InputError
from octave_port.runtime.load.grammar import (
    WHITESPACE,
    find_valid_marks,
    format_excerpt,
    split_cells,
    unquote_cell,
)
from octave_port.runtime.load.layout.model import Line

_ADVICE = "Add a header line that names the columns"
_SPLIT_THOUSANDS = re.compile(r"[-+]?[0-9]{1,3}[, ][0-9]{3}(?:[.,][0-9]+)?")
_SPLIT_DECIMAL = re.compile(r"[-+]?[0-9]+,[0-9]+")
_DAY_OR_MONTH = re.compile(r"0[1-9]|[12][0-9]|3[01]")
# Tenths take nearly all ten digits within the sample; a rating or a count rarely does.
_MIN_DISTINCT_TENTHS = 8
# A single column of digits is common in valid data, so tenths need two pairs of columns.
_MIN_TENTHS_COLUMN_COUNT = 4


def reject_ambiguous_table(preamble: Sequence[Line], lines: Sequence[Line], separator: str) -> None:
    """Raise an `InputError` if the data `lines`, which follow `preamble`, are ambiguous."""
    rows = [split_cells(line.text, separator) for line in lines]
    if separator in (",", WHITESPACE):
        _reject_split_numbers(lines, rows, separator)
    if separator == "\t":
        _reject_mixed_whitespace(lines, rows)
    if separator == WHITESPACE and preamble:
        _reject_row_indices(preamble[-1], rows)
    _reject_column_indices(lines[0].number, rows)


def _reject_split_numbers(lines: Sequence[Line], rows: list[list[str]], separator: str) -> None:
    """Raise if two columns may be one: unquoted, 369,000 parses as 369 and 000, 6,05 as 6 and 05.

    Integers are not written 000, 05 or -0, nor with a space after only some of the commas.
    """
    texts = [line.text for line in lines]
    columns = list(zip(*rows, strict=False))
    has_points = "." in "".join(texts)
    is_suspect = separator == "," and (
        all(", " in text.rstrip() for text in texts) or _has_tenths(columns)
    )
    for index, (left, right) in enumerate(pairwise(columns)):
        evidence_rows = [
            row for row, cell in enumerate(right) if cell[:1] == "0" and cell[1:2].isdigit()
        ]
        evidence_rows += [row for row, cell in enumerate(left) if cell == "-0"]
        if not (evidence_rows or is_suspect):
            continue
        joined_cells = list(map(separator.join, zip(left, right, strict=True)))
        if separator == "," and not all(map(contains, texts, joined_cells)):
            continue
        is_decimal = not has_points and all(map(_SPLIT_DECIMAL.fullmatch, joined_cells))
        is_date = not is_suspect and all(map(_DAY_OR_MONTH.fullmatch, right))
        if (is_decimal and not is_date) or all(map(_SPLIT_THOUSANDS.fullmatch, joined_cells)):
            row = min(evidence_rows, default=0)
            raise InputError(
                f"line {lines[row].number}, column {index + 1}: it is ambiguous whether "
                f"{format_excerpt(joined_cells[row])} is one number or two. If one, separate the "
                "cells with semicolons; if two, add a header line"
            )


def _has_tenths(columns: list[tuple[str, ...]]) -> bool:
    """Return whether every second one of `columns`, but not all, has nearly all ten digits."""
    is_digit_column = [
        len(set(column)) >= _MIN_DISTINCT_TENTHS and max(map(len, column)) == 1
        for column in columns
    ]
    is_paired = len(columns) >= _MIN_TENTHS_COLUMN_COUNT and len(columns) % 2 == 0
    return is_paired and all(is_digit_column[1::2]) and not all(is_digit_column)


def _reject_mixed_whitespace(lines: Sequence[Line], rows: list[list[str]]) -> None:
    """Raise if every row has equally many spaces, which may be separators or thousands marks."""
    indices = [index for index, cell in enumerate(rows[0]) if " " in cell and '"' not in cell]
    if indices and len({len(split_cells(line.text, WHITESPACE)) for line in lines}) == 1:
        cell = rows[0][indices[0]]
        if find_valid_marks(cell, "\t"):
            raise InputError(
                f"line {lines[0].number}, column {indices[0] + 1}: it is ambiguous whether "
                f"{format_excerpt(cell)} is one number or several. {_ADVICE}"
            )


def _reject_row_indices(title: Line, rows: list[list[str]]) -> None:
    """Raise if `title` may be a header of R or pandas, which leave the row numbers unnamed."""
    if title.text[0] not in '" ' or len(split_cells(title.text, WHITESPACE)) != len(rows[0]) - 1:
        return
    first_column = [unquote_cell(row[0]) for row in rows]
    if any(first_column == [str(start + row) for row in range(len(rows))] for start in (0, 1)):
        raise InputError(
            f"line {title.number}, column 1: it is ambiguous whether this is a title, or a header "
            "over numbered rows. Put # in front of it, or delete the column of row numbers"
        )


def _reject_column_indices(line_number: int, rows: list[list[str]]) -> None:
    """Raise if the first of `rows` is pandas's default header 0, 1, 2 and unlike the others."""
    first_row = list(map(unquote_cell, rows[0]))
    if len(first_row) <= 1 or first_row != [str(index) for index in range(len(first_row))]:
        return
    other_rows = [list(map(unquote_cell, row)) for row in rows[1:]]
    if any(all(re.fullmatch("-?[0-9]{1,2}", cell) for cell in row) for row in other_rows):
        return
    try:
        first_column = [float(row[0].replace(",", ".")) for row in (first_row, *other_rows)]
    except ValueError:
        return
    if first_column != sorted(first_column):  # an increasing series may start at 0
        raise InputError(
            f"line {line_number}, column 1: it is ambiguous whether 0, 1, ... numbers the columns "
            f"or is a row of data. {_ADVICE}, in its place or above it"
        )
