"""The position of the table within a file's lines and cells."""

from dataclasses import dataclass
from typing import NamedTuple

from octave_port.runtime.load.error_values import build_error_value_error, find_error_value
from octave_port.runtime.load.grammar import split_cells


class Line(NamedTuple):
    """A line of the file. `number` counts from 1."""

    number: int
    text: str


@dataclass(frozen=True)
class Layout:
    """The separator, the columns and the first data line of a table."""

    separator: str
    column_offset: int  # the number of empty columns to the left of the table
    column_count: int
    names: tuple[str, ...] | None
    first_row_line_number: int

    def format_location(self, line_number: int, cell_index: int) -> str:
        """Return the line, the column and any column name of a cell, for a message."""
        location = f"line {line_number}, column {cell_index + 1}"
        column = cell_index - self.column_offset
        if self.names and 0 <= column < self.column_count:
            return f"{location} ({self.names[column]})"
        return location

    def reject_error_value(self, line_number: int, text: str) -> None:
        """Raise an `InputError` if `text` contains a spreadsheet's error value."""
        index = find_error_value(text, self.separator, self.column_offset + self.column_count)
        if index is not None:
            cell = split_cells(text, self.separator)[index]
            raise build_error_value_error(self.format_location(line_number, index), cell)
