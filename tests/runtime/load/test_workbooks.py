"""One-sheet .xlsx files."""

import datetime
import io
import re
import zipfile

import openpyxl
import pytest

from octave_port.errors import InputError
from octave_port.runtime.load import limits

ROWS = [[2104, 1.234, 0.1 + 0.7], [852, 5.678, -1.5e-300]]


def create_workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def edit_workbook(book, pattern, replacement):
    """Return the workbook with its sheet as another program would have written it."""
    with zipfile.ZipFile(io.BytesIO(book)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(pattern, replacement, old.read(name)))
    assert out.getvalue().count(replacement)
    return out.getvalue()


def test_title_margin_and_empty_sheet_are_skipped(read_content):
    rows = [["Houses; 2024"], [], ["área", "a;b", 'sale\n"price"'], ROWS[0], ["# note"], ROWS[1]]
    table = read_content(create_workbook([], [[None, *row] for row in rows]))
    assert (table.values.tolist(), table.names) == (ROWS, ("área", "a;b", 'sale "price"'))


def test_stored_numbers_are_never_ambiguous(read_content):
    assert read_content(create_workbook([[1.234, 852], [5.678, 3]])).values.tolist() == [
        [1.234, 852],
        [5.678, 3],
    ]


def test_numbers_stored_as_text_are_parsed(read_content):
    assert read_content(create_workbook([["1,5", 2.5], ["3", "4,25"]])).values.tolist() == [
        [1.5, 2.5],
        [3, 4.25],
    ]
    with pytest.raises(InputError, match=r"line 1, column 2: '1,234' is ambiguous"):
        read_content(create_workbook([[0.5, "1,234"]]))


def test_formulas_are_replaced_by_cached_results(read_content):
    book = create_workbook([[1, 2], [3, "=3+4"], [5, 6], [8, 9], ["=3+4", 0]])
    book = edit_workbook(book, rb"<v ?/>|<v></v>", b"<v>7</v>")
    assert read_content(book).values.tolist() == [[1, 2], [3, 7], [5, 6], [8, 9], [7, 0]]


def test_rows_past_the_declared_size_are_read(read_content):
    book = edit_workbook(
        create_workbook(ROWS), rb'<dimension ref="\w+:\w+"', b'<dimension ref="A1:A1"'
    )
    assert read_content(book).values.tolist() == ROWS


@pytest.mark.parametrize("value", [None, "n/a", "#N/A", True, datetime.date(2024, 5, 1), "=B1"])
@pytest.mark.parametrize("line", [1, 3])
def test_non_numeric_cell_is_rejected(read_content, value, line):
    rows = [*ROWS[: line - 1], [value, 2, 3], *ROWS]
    with pytest.raises(InputError, match=f"line {line}, column 1"):
        read_content(create_workbook(rows))


def test_first_row_of_unevaluated_formulas_is_not_header(read_content):
    with pytest.raises(InputError, match="line 1, column 1"):
        read_content(create_workbook([["=SUM(A2:A3)"] * 3, *ROWS]))


def test_second_nonempty_sheet_is_rejected(read_content):
    with pytest.raises(InputError, match="'Sheet' and 'Sheet1' both"):
        read_content(create_workbook(ROWS, ROWS))


def test_corrupted_workbook_is_rejected(read_content):
    book = create_workbook(ROWS)
    for corrupted in book[:-99], edit_workbook(book, b"</sheetData>", b"</oops>"):
        with pytest.raises(InputError, match="not a readable"):
            read_content(corrupted)


@pytest.mark.parametrize("limit", ["MAX_WORKBOOK_BYTES", "MAX_WORKBOOK_CELLS"])
def test_workbook_over_limit_is_rejected(read_content, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(InputError, match="over the limit"):
        read_content(create_workbook(ROWS))
