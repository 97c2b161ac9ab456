"""The location and cause of the first error in a line that is not a valid row."""

from octave_port.errors import InputError
from octave_port.runtime.load.decimal_mark import DecimalFormat
from octave_port.runtime.load.grammar import (
    WHITESPACE,
    find_valid_marks,
    format_excerpt,
    is_empty,
    split_cells,
    unquote_cell,
)
from octave_port.runtime.load.layout.model import Layout

_MARK_NAMES = {".": "point", ",": "comma"}


def build_row_error(
    line_number: int, line: str, layout: Layout, decimal_format: DecimalFormat
) -> InputError:
    """Return the error for the first invalid or missing cell of `line`."""
    separator, end_index = layout.separator, layout.column_offset + layout.column_count
    cells = split_cells(line, separator)
    if separator == WHITESPACE and len(cells) < end_index and "\t" in line:
        cells = max(cells, split_cells(line, "\t")[:end_index], key=len)  # locates the empty cell
    for index, cell in enumerate(cells):
        location = layout.format_location(line_number, index)
        if not layout.column_offset <= index < end_index:
            if not is_empty(cell):
                return InputError(
                    f"{location}: {format_excerpt(cell)} is outside the table's "
                    f"{layout.column_count} columns"
                )
        elif not unquote_cell(cell):
            return InputError(f"{location}: the cell is empty. Fill it in or delete the row")
        elif not (marks := find_valid_marks(cell, separator)):
            is_first_line = line_number == layout.first_row_line_number and not layout.names
            advice = _suggest_correction(cell, is_first_line)
            text = unquote_cell(cell) if cell.isprintable() else cell  # shows invisible characters
            return InputError(f"{location}: {format_excerpt(text)} is not a number. {advice}")
        elif decimal_format.mark not in marks:
            return InputError(
                f"{location}: {format_excerpt(unquote_cell(cell))} is not a number with a decimal "
                f"{_MARK_NAMES[decimal_format.mark]}, like {_describe_evidence(decimal_format)}. "
                "Use one decimal mark throughout"
            )
    return InputError(
        f"{layout.format_location(line_number, len(cells))}: the row is short; it ends after "
        f"{max(0, len(cells) - layout.column_offset)} of the table's {layout.column_count} columns"
    )


def _describe_evidence(decimal_format: DecimalFormat) -> str:
    if cell := decimal_format.evidence:
        return f"{format_excerpt(unquote_cell(cell.text))} at {cell.location}"
    return "the rest"


def _suggest_correction(cell: str, is_first_line: bool) -> str:
    """Return the advice for a non-numeric `cell`. The first line may be an undetected title."""
    if "\ufffd" in cell:
        return "Save the file as UTF-8"
    if is_first_line:
        return "Correct it; or, if the line is a title or a header, put # in front of the line"
    return "Correct it, or delete its row or column"
