"""An .xlsx sheet as lines of text, so that the same rules find its title, header and errors."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from functools import cache
from itertools import count, islice
from typing import Any

from openpyxl import load_workbook

from octave_port.errors import InputError
from octave_port.runtime.load import limits
from octave_port.runtime.load.formats.blocks import Block

SEPARATOR = ";"
_BLOCK_LINES = 1_000  # openpyxl is slow, so progress is reported after few lines
_MAX_CELL_LENGTH = 200  # one stored string can fill any number of cells


def read_workbook_blocks(file: io.BufferedReader) -> Iterator[Block]:
    """Yield the rows of the workbook in `file` as blocks of cells joined by `SEPARATOR`."""
    lines = _read_single_sheet(file)
    for first_line_number in count(1, _BLOCK_LINES):
        try:
            with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
                block_lines = list(islice(lines, _BLOCK_LINES))
        except (InputError, MemoryError):
            raise
        except Exception as error:  # openpyxl propagates whatever a damaged part raises
            raise InputError(
                f"this is not a readable .xlsx workbook ({error}). Save it again as .xlsx or CSV"
            ) from None
        if not block_lines:
            return
        yield Block(first_line_number, "\n".join(block_lines))


def _read_single_sheet(file: io.BufferedReader) -> Iterator[str]:
    """Yield the lines of the one non-empty sheet, or raise an `InputError` if there are more."""
    if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > limits.MAX_WORKBOOK_BYTES:
        raise InputError(
            f"the workbook is over the limit of {limits.MAX_WORKBOOK_BYTES // 2**20} MiB "
            "unzipped. Save it as CSV"
        )
    worksheets = load_workbook(file, read_only=True, keep_links=False).worksheets
    sheets = [
        sheet
        for sheet in worksheets
        if any(row.count(None) < len(row) for row in _iterate_rows(sheet))
    ]
    if len(sheets) > 1:
        raise InputError(
            f"the sheets {sheets[0].title!r} and {sheets[1].title!r} both hold something. "
            "Save the one to read as a workbook of its own, or as CSV"
        )
    if sheets:
        yield from _format_lines(file, sheets[0])


def _iterate_rows(sheet: Any) -> Iterator[tuple[object, ...]]:
    """Yield the cell values of each row of `sheet`, up to `MAX_WORKBOOK_CELLS` cells."""
    sheet.reset_dimensions()  # some programs declare too few rows, and the rest would be lost
    cell_count = 0
    for row in sheet.iter_rows(values_only=True):
        cell_count += len(row) or 1
        if cell_count > limits.MAX_WORKBOOK_CELLS:
            raise InputError(
                f"the sheet is over the limit of {limits.MAX_WORKBOOK_CELLS:,} cells. "
                "Save it as CSV"
            )
        yield row


def _format_lines(file: io.BufferedReader, sheet: Any) -> Iterator[str]:
    """Yield each row of `sheet` as a line.

    A formula is replaced by its cached result. Without one it stays text, and so is reported.
    """

    @cache
    def open_cached_rows() -> Iterator[tuple[object, ...]]:
        workbook = load_workbook(file, read_only=True, keep_links=False, data_only=True)
        return _iterate_rows(workbook[sheet.title])

    skipped_row_count = 0
    for row in _iterate_rows(sheet):
        if any(map(_is_formula, row)):
            cached_row = next(islice(open_cached_rows(), skipped_row_count, None))
            row = tuple(
                value if cached is None else cached
                for value, cached in zip(row, cached_row, strict=True)
            )
            skipped_row_count = 0
        else:
            skipped_row_count += 1
        yield SEPARATOR.join(map(_format_cell, row))


def _is_formula(value: object) -> bool:
    return value.startswith("=") if isinstance(value, str) else hasattr(value, "ref")


def _format_cell(value: object) -> str:
    """Return `value` as a cell: a number without a decimal mark, or quoted text."""
    if value is None:
        return ""
    if type(value) in (int, float):
        # 1.234 becomes 1234e-3: a stored number is no evidence of the decimal mark in text cells.
        digits, _, exponent = repr(value).partition("e")
        integer_part, _, fraction = digits.partition(".")
        return (
            f"{integer_part}{fraction}e{int(exponent or 0) - len(fraction)}"
            if fraction
            else repr(value)
        )
    text = str(value)
    text = text[:_MAX_CELL_LENGTH] + "..." if len(text) > _MAX_CELL_LENGTH else text
    text = " ".join(text.split()).replace('"', '""')
    return f'"{text}"'
