"""Inference of the decimal mark: whether 1,234 and 1.234 are fractions or thousands.

The evidence is the entire file, not a sample.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from octave_port.errors import InputError
from octave_port.runtime.load.formats.blocks import Block
from octave_port.runtime.load.grammar import (
    MAX_CACHED_CELLS,
    WHITESPACE,
    find_valid_marks,
    format_excerpt,
    get_other_mark,
    is_blank_or_comment,
    mask_digits,
    split_cells,
    strip_trailing_comment,
    unquote_cell,
)
from octave_port.runtime.load.layout.model import Layout


class Cell(NamedTuple):
    """The text of a cell, and its location as a message prints it."""

    location: str
    text: str


class DecimalFormat(NamedTuple):
    """A decimal mark, and the cell that proves it, if there is one."""

    mark: str
    evidence: Cell | None = None


def assign_decimal_marks(
    blocks: Iterator[Block], layout: Layout
) -> Iterator[tuple[Block, DecimalFormat]]:
    """Yield each of `blocks` with its decimal format. Ambiguous blocks are buffered meanwhile."""
    detector = _DecimalMarkDetector(layout)
    pending_blocks: deque[Block] = deque()
    decimal_format = None
    for block in blocks:
        pending_blocks.append(block)
        decimal_format = decimal_format or detector.scan_block(block)
        while pending_blocks and (decimal_format or not detector.ambiguous_cells):
            yield pending_blocks.popleft(), decimal_format or DecimalFormat(".")
    while pending_blocks:
        decimal_format = decimal_format or detector.infer_from_conventions(pending_blocks)
        yield pending_blocks.popleft(), decimal_format


def build_ambiguity_error(cell: Cell) -> InputError:
    """Return the error for a `cell` whose mark could be a decimal mark or a thousands mark."""
    text = unquote_cell(cell.text)
    return InputError(
        f"{cell.location}: {format_excerpt(text)} is ambiguous: it could be "
        f"{re.sub('[.,]', '', text)} or a number with three decimals. Save the file without "
        f"thousands separators, or, if these are decimals, write this one as {text}0"
    )


@dataclass
class _DecimalMarkDetector:
    """Indirect evidence, collected until one cell determines the decimal mark."""

    layout: Layout
    # By mark: the first cell like 1.234 and the first like 1,234.
    ambiguous_cells: dict[str, Cell] = field(default_factory=dict)
    scanned_masks: set[str] = field(default_factory=set)
    has_unquoted_comma: bool = False
    has_unquoted_number_without_comma: bool = False
    columns_with_marks: set[int] = field(default_factory=set)
    columns_with_hundreds: set[int] = field(default_factory=set)

    def scan_block(self, block: Block) -> DecimalFormat | None:
        """Return the format as soon as a cell is a number under only one mark, otherwise None."""
        text, separator = block.text, self.layout.separator
        has_comma = "," in text and (separator != "," or '"' in text)
        if not has_comma and "." not in text and not self.ambiguous_cells:
            return None
        lines = zip(block.enumerate_lines(), mask_digits(text), strict=True)
        for (line_number, line), mask in lines:
            if mask in self.scanned_masks or is_blank_or_comment(line):
                continue
            if len(self.scanned_masks) * self.layout.column_count < MAX_CACHED_CELLS:
                self.scanned_masks.add(mask)
            for index, cell in enumerate(split_cells(strip_trailing_comment(line), separator)):
                marks = find_valid_marks(cell, separator)
                if len(marks) == 1:
                    location = self.layout.format_location(line_number, index)
                    return DecimalFormat(marks, Cell(location, cell))
                if marks:
                    self._record_cell(cell, line_number, index)
        # A file that Octave would load is not buffered to its end.
        if self._is_octave_compatible() and not self._find_thousands_columns():
            return DecimalFormat(".")
        return None

    def infer_from_conventions(self, blocks: Iterable[Block]) -> DecimalFormat:
        """Return the format that programs writing such files use; raise if they disagree."""
        separator = self.layout.separator
        mark, *other_marks = self.ambiguous_cells
        if not other_marks and not self._is_octave_compatible() and self._has_thousands(blocks):
            return DecimalFormat(get_other_mark(mark))
        if "," in self.ambiguous_cells:
            # A spreadsheet whose decimal mark is the point quotes the cells that contain a comma.
            is_comma_quoted = (
                self.has_unquoted_number_without_comma
                and not self.has_unquoted_comma
                and separator != ";"
            )
            if separator != "," and not is_comma_quoted:
                raise build_ambiguity_error(self.ambiguous_cells[","])
        elif separator == ";" or self._find_thousands_columns():
            raise build_ambiguity_error(self.ambiguous_cells["."])
        return DecimalFormat(".")

    def _record_cell(self, cell: str, line_number: int, index: int) -> None:
        """Add the evidence of `cell`, which is a number under both marks."""
        mark = "." if "." in cell else "," if "," in cell else None
        if mark and mark not in self.ambiguous_cells:
            self.ambiguous_cells[mark] = Cell(self.layout.format_location(line_number, index), cell)
        if not cell.startswith('"'):
            self.has_unquoted_comma |= mark == ","
            self.has_unquoted_number_without_comma |= mark != ","
        if mark:
            self.columns_with_marks.add(index)
        elif re.fullmatch(r"[-+]?[0-9]{3}", unquote_cell(cell)):
            self.columns_with_hundreds.add(index)

    def _find_thousands_columns(self) -> set[int]:
        """Return the columns with both 852 and 2.104, where three decimals would give 852.000."""
        return self.columns_with_marks & self.columns_with_hundreds

    def _has_thousands(self, blocks: Iterable[Block]) -> bool:
        """Return whether a column with 852 also has 1.600, which as a fraction would be 1.6."""
        columns, separator = self._find_thousands_columns(), self.layout.separator
        return bool(columns) and any(
            index in columns and re.search(r"[.,][0-9]{2}0$", unquote_cell(cell))
            for block in blocks
            for _, line in block.enumerate_lines()
            if not is_blank_or_comment(line)
            for index, cell in enumerate(split_cells(strip_trailing_comment(line), separator))
        )

    def _is_octave_compatible(self) -> bool:
        """Return whether the separator and the marks are those that Octave's `load` reads."""
        return self.layout.separator in (",", WHITESPACE) and list(self.ambiguous_cells) == ["."]
