"""Validation of blocks of data lines, and their conversion to matrices."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import compress, filterfalse

import numpy as np

from octave_port.errors import InputError
from octave_port.runtime.core.arguments import Matrix
from octave_port.runtime.load.decimal_mark import Cell, DecimalFormat, build_ambiguity_error
from octave_port.runtime.load.formats.blocks import Block
from octave_port.runtime.load.grammar import (
    GROUP_MARKS,
    MAX_CACHED_CELLS,
    UNICODE_MINUS,
    WHITESPACE,
    compile_number_pattern,
    find_valid_marks,
    format_excerpt,
    get_other_mark,
    get_padding,
    is_blank_or_comment,
    mask_digits,
    split_cells,
    strip_trailing_comment,
)
from octave_port.runtime.load.layout.model import Layout
from octave_port.runtime.load.row_errors import build_row_error

# The smallest number that is written with a thousands mark.
_MIN_GROUPED_VALUE = 1000
# A mistyped mark multiplies a value by 1000, which leaves a gap of more than this factor.
_OUTLIER_RATIO = 10


def read_rows(blocks: Iterable[tuple[Block, DecimalFormat]], layout: Layout) -> Iterator[Matrix]:
    """Yield the values of each of `blocks`, or raise an `InputError` at the first invalid cell."""
    valid_masks: dict[str, set[str]] = {".": set(), ",": set()}  # by decimal mark
    for block, decimal_format in blocks:
        mark = decimal_format.mark
        values = _parse_simple_text(block.text, layout, mark)
        if values is None:
            lines = _validate_lines(block, layout, decimal_format, valid_masks[mark])
            values = _parse_validated_lines(lines, block.first_line_number, layout, mark)
        yield values


def _parse_simple_text(text: str, layout: Layout, mark: str) -> Matrix | None:
    """Return the values in `text` without validating each line, or None if that is not safe.

    It is safe if `text` has so few kinds of character that NumPy's grammar equals `grammar`.
    """
    separator = layout.separator
    if layout.column_offset or (mark == "," and separator in (",", WHITESPACE)):
        return None
    allowed_characters = f"0123456789eE+-\n{mark}{separator}{get_padding(separator)}"
    if text.encode().translate(None, allowed_characters.encode()):
        return None
    text = text.replace(mark, ".").replace(separator + "\n", "\n")
    if not text.strip():
        return None
    try:
        values = _convert_lines(text.split("\n"), separator)
    except ValueError:
        return None
    return values if values.shape[1] == layout.column_count and np.isfinite(values).all() else None


def _validate_lines(
    block: Block, layout: Layout, decimal_format: DecimalFormat, valid_masks: set[str]
) -> list[str]:
    """Return the lines of `block`, each a row of numbers or empty, and update `valid_masks`."""
    is_row = _compile_row_pattern(
        layout.separator, decimal_format.mark, layout.column_offset, layout.column_count
    ).fullmatch
    lines, masks = block.text.split("\n"), mask_digits(block.text)
    new_masks = set(masks) - valid_masks
    non_row_masks = set(filterfalse(is_row, new_masks))
    if len(valid_masks) * layout.column_count < MAX_CACHED_CELLS:
        valid_masks |= new_masks - non_row_masks
    for offset in compress(range(len(lines)), map(non_row_masks.__contains__, masks)):
        line_number = block.first_line_number + offset
        layout.reject_error_value(line_number, lines[offset])
        if is_blank_or_comment(lines[offset]):
            lines[offset] = ""
        else:
            lines[offset] = line = strip_trailing_comment(lines[offset])
            if not is_row(line):
                raise build_row_error(line_number, line, layout, decimal_format)
    return lines


def _parse_validated_lines(
    lines: list[str], first_line_number: int, layout: Layout, mark: str
) -> Matrix:
    """Return the values in `lines`; raise if one overflows or probably has a mistyped mark."""
    if not any(lines):
        return np.empty((0, layout.column_count))
    text, separator, other_mark = "\n".join(lines), layout.separator, get_other_mark(mark)
    columns = range(layout.column_offset, layout.column_offset + layout.column_count)
    normalized_lines = _normalize_numbers(text, separator, mark).split("\n")
    values = _convert_lines(normalized_lines, separator, columns)

    def get_cell(row: int, column: int) -> Cell:
        offset, index = list(compress(range(len(lines)), lines))[row], columns[column]
        location = layout.format_location(first_line_number + offset, index)
        return Cell(location, split_cells(lines[offset], separator)[index])

    if not np.isfinite(values).all():
        cell = get_cell(*np.argwhere(np.isinf(values))[0])
        raise InputError(f"{cell.location}: {format_excerpt(cell.text)} is too large a number")
    if other_mark in text:
        for row, column in _find_integer_outliers(values):
            cell = get_cell(row, column)
            if other_mark in cell.text and len(find_valid_marks(cell.text, separator)) > 1:
                raise build_ambiguity_error(cell)
    return values


def _convert_lines(lines: list[str], separator: str, columns: range | None = None) -> Matrix:
    delimiter = None if separator == WHITESPACE else separator
    return np.loadtxt(lines, delimiter=delimiter, usecols=columns, comments=None, ndmin=2)


@lru_cache(maxsize=32)
def _compile_row_pattern(
    separator: str, mark: str, column_offset: int, column_count: int
) -> re.Pattern[str]:
    """Return the regular expression for `column_count` numbers after `column_offset` blanks."""
    number = compile_number_pattern(separator, mark).pattern
    padding = f"[{get_padding(separator)}]*+"
    if separator == WHITESPACE:
        return re.compile(rf"{padding}{number}(?:[ \t]++{number}){{{column_count - 1}}}{padding}")
    delimiter = re.escape(separator)
    cell, empty_cell = f"{padding}{number}{padding}", f'{padding}(?:""{padding})?+'
    return re.compile(
        rf"(?:{empty_cell}{delimiter}){{{column_offset}}}"
        rf"{cell}(?:{delimiter}{cell}){{{column_count - 1}}}"
        rf"(?:{delimiter}{empty_cell})*+"
    )


def _normalize_numbers(text: str, separator: str, mark: str) -> str:
    """Return the validated rows in `text` with decimal points and no quotes or thousands marks."""
    if mark == ",":
        text = text.replace(".", "")
    comma_replacement = "." if mark == "," else ""
    if separator == ",":
        parts = text.split('"')
        if len(parts) > 1:
            parts[1::2] = '"'.join(parts[1::2]).replace(",", comma_replacement).split('"')
        text = "".join(parts)
    else:
        text = text.replace('"', "").replace(",", comma_replacement)
    for group_mark in GROUP_MARKS if separator == WHITESPACE else GROUP_MARKS + " ":
        text = text.replace(group_mark, "")
    return text.replace(UNICODE_MINUS, "-")


def _find_integer_outliers(values: Matrix) -> list[tuple[int, int]]:
    """Return the index of the first large integer in each column of much smaller fractions.

    That is how 17.592 is parsed if it is typed by mistake among decimal commas.
    """
    magnitudes = np.abs(values)
    is_large, is_fraction = magnitudes >= _MIN_GROUPED_VALUE, magnitudes != np.floor(magnitudes)
    is_candidate = is_large.any(0) & is_fraction.any(0) & ~(is_large & is_fraction).any(0)
    outliers = []
    for column in np.flatnonzero(is_candidate):
        entries, large_rows = magnitudes[:, column], is_large[:, column]
        if entries[large_rows].min() > _OUTLIER_RATIO * entries[~large_rows].max():
            outliers.append((int(large_rows.argmax()), int(column)))
    return outliers
