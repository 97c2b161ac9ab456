"""Detection of a file's `Layout` from a sample of its first lines."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from octave_port.errors import InputError
from octave_port.runtime.load import limits
from octave_port.runtime.load.error_values import may_contain_error_value
from octave_port.runtime.load.formats.blocks import Block
from octave_port.runtime.load.grammar import (
    is_blank_or_comment,
    is_empty,
    mask_digits,
    split_cells,
    strip_trailing_comment,
    unquote_cell,
)
from octave_port.runtime.load.layout.ambiguity import reject_ambiguous_table
from octave_port.runtime.load.layout.header import (
    find_first_row,
    find_header,
    is_decoration,
    split_header,
)
from octave_port.runtime.load.layout.model import Layout, Line
from octave_port.runtime.load.layout.separator import detect_separator, is_numeric

# Enough numeric rows to outvote the titles and a few mistyped rows.
_SAMPLE_ROW_COUNT = 30
# Wide rows are slow to classify, so the sample ends at this size once a majority is possible.
_SAMPLE_CHARACTERS = 50_000
_MIN_SAMPLE_ROW_COUNT = 3
# A line of one cell, such as "#TODO", is a comment and not a complete row.
_MIN_ERROR_ROW_CELL_COUNT = 2
_UNCLOSED_QUOTE = re.compile(r'(?:^|[,;\t])"[^"]*$')


class _Sample(NamedTuple):
    """The beginning of a file."""

    lines: list[Line]  # neither blank nor comments
    possible_error_lines: list[Line]  # comments that may be rows with an error value
    blocks: list[Block]  # those that contain `lines`


def detect_layout(blocks: Iterator[Block], separator: str | None) -> tuple[Layout, Iterator[Block]]:
    """Return the layout, and `blocks` from the first data row on.

    The separator is detected if `separator` is None.
    """
    sample = _read_sample(blocks)
    lines = _join_wrapped_lines([line for line in sample.lines if not is_decoration(line.text)])
    texts = [strip_trailing_comment(line.text) for line in lines]
    if not any(map(is_numeric, texts)):
        _reject_error_column(sample.possible_error_lines, separator)
    if not lines:
        raise InputError("there are no numbers in this file")
    mask_counts = Counter(mask_digits("\n".join(texts)))
    separator = separator or detect_separator(mask_counts)
    column_offset, column_count = _find_modal_span(mask_counts, separator)
    if column_count > limits.MAX_COLUMNS:
        raise InputError(f"{column_count:,} columns are over the limit of {limits.MAX_COLUMNS:,}")
    first_row_index = _require_first_row(lines, column_count, separator)
    layout = Layout(separator, column_offset, column_count, None, lines[first_row_index].number)
    layout = _apply_header(layout, lines[:first_row_index], lines[first_row_index:])
    for line in sample.possible_error_lines:
        if line.number < layout.first_row_line_number:
            layout.reject_error_value(*line)
    sampled_blocks = (block.slice_from(layout.first_row_line_number) for block in sample.blocks)
    return layout, chain(sampled_blocks, blocks)


def _require_first_row(lines: list[Line], column_count: int, separator: str) -> int:
    """Return the index in `lines` of the first data row, or raise an `InputError`."""
    index = find_first_row(lines, column_count, separator)
    if index is not None and index <= limits.MAX_TITLE_LINES:
        return index
    if len(lines) <= limits.MAX_TITLE_LINES:
        raise InputError("there are no rows of numbers in this file")
    raise InputError(
        f"no row of numbers comes within the limit of {limits.MAX_TITLE_LINES} title lines"
    )


def _apply_header(layout: Layout, preamble: list[Line], data_lines: list[Line]) -> Layout:
    """Return `layout` with the columns of the header in `preamble`, if there is one.

    Without a header, raise an `InputError` if `data_lines` have more than one interpretation.
    """
    separator = layout.separator
    for line in preamble:
        layout.reject_error_value(*line)
    rows = [Line(number, strip_trailing_comment(text)) for number, text in data_lines]
    header = find_header(preamble, rows[0].text, layout.column_count, separator)
    if header is None:
        if all(row != line for row, line in zip(rows, data_lines, strict=True)):
            _reject_error_column(data_lines, separator)
        reject_ambiguous_table(preamble, rows, separator)
        return layout
    cells = split_header(header.text, layout.column_count, separator)
    column_offset = min(layout.column_offset, _measure_span(cells)[0])
    names = _parse_names(header.number, cells, column_offset, layout.column_count)
    return replace(layout, column_offset=column_offset, column_count=len(names), names=names)


def _reject_error_column(lines: list[Line], separator: str | None) -> None:
    """Raise an `InputError` at the first error value in `lines`, counting cells line by line.

    A column that consists of error values leaves no intact row to take the column count from.
    """
    for number, text in lines:
        line_separator = separator or detect_separator(Counter([text]))
        column_count = max(_MIN_ERROR_ROW_CELL_COUNT, len(split_cells(text, line_separator)))
        Layout(line_separator, 0, column_count, None, number).reject_error_value(number, text)


def _read_sample(blocks: Iterator[Block]) -> _Sample:
    """Consume `blocks` until there are enough lines to detect the layout, and return those."""
    lines: list[Line] = []
    possible_error_lines: dict[str, Line] = {}  # the first with each mask, which bounds the memory
    sampled_blocks: list[Block] = []
    row_count = character_count = 0
    for block in blocks:
        for number, text in block.enumerate_lines():
            if is_blank_or_comment(text):
                if may_contain_error_value(text):
                    possible_error_lines.setdefault(mask_digits(text)[0], Line(number, text))
                continue
            if not sampled_blocks or sampled_blocks[-1] is not block:
                sampled_blocks.append(block)
            lines.append(Line(number, text))
            row_count += is_numeric(text)
            character_count += len(text)
            if (
                row_count == _SAMPLE_ROW_COUNT
                or (row_count >= _MIN_SAMPLE_ROW_COUNT and character_count > _SAMPLE_CHARACTERS)
                or character_count > limits.MAX_LINE_CHARACTERS
                or len(lines) > limits.MAX_TITLE_LINES + _SAMPLE_ROW_COUNT
            ):
                return _Sample(lines, list(possible_error_lines.values()), sampled_blocks)
    return _Sample(lines, list(possible_error_lines.values()), sampled_blocks)


def _join_wrapped_lines(lines: list[Line]) -> list[Line]:
    """Return `lines` with quoted line breaks joined, as a spreadsheet saves a wrapped name."""
    joined_lines: list[Line] = []
    for line in lines:
        previous = joined_lines[-1].text if joined_lines else ""
        is_wrapped = (
            previous.count('"') % 2 and '"' in line.text and _UNCLOSED_QUOTE.search(previous)
        )
        if is_wrapped and not is_numeric(previous):
            joined_lines[-1] = Line(joined_lines[-1].number, f"{previous} {line.text}")
        else:
            joined_lines.append(line)
    return joined_lines


def _measure_span(cells: list[str]) -> tuple[int, int]:
    """Return the offset and length of the range from the first to the last non-empty cell."""
    indices = [index for index, cell in enumerate(cells) if not is_empty(cell)] or [0]
    return indices[0], indices[-1] - indices[0] + 1


def _find_modal_span(mask_counts: Counter[str], separator: str) -> tuple[int, int]:
    """Return the most frequent column offset and column count. The wider span wins a tie."""
    span_counts: Counter[tuple[int, int]] = Counter()
    for row in list(filter(is_numeric, mask_counts)) or list(mask_counts)[-_SAMPLE_ROW_COUNT:]:
        span_counts[_measure_span(split_cells(row, separator))] += mask_counts[row]
    return max(span_counts, key=lambda span: (span_counts[span], span[1]))


def _parse_names(
    line_number: int, cells: list[str], column_offset: int, column_count: int
) -> tuple[str, ...]:
    """Return one name per column. Extra names are included, so the rows are reported as short."""
    end_index = max(column_offset + column_count, sum(_measure_span(cells)))
    names = [_normalize_name(cell) for cell in cells[column_offset:end_index]]
    names += [""] * (column_count - len(names))
    if "" in names:
        raise InputError(
            f"line {line_number}, column {column_offset + names.index('') + 1}: the header has no "
            f"name here, and the rows have {column_count} values. Name the column, or delete it "
            "if it only numbers the rows; quote numbers that hold the separator; or put # in "
            "front of a title"
        )
    return tuple(names)


def _normalize_name(cell: str) -> str:
    """Return the text of `cell` with each run of whitespace or control characters as one space."""
    text = "".join(char if char.isprintable() else " " for char in unquote_cell(cell))
    return " ".join(text.split())
