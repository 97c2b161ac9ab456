"""A spreadsheet's error value stops the reading in any language, and comments stay comments."""

import io

import openpyxl
import pytest

from octave_port.errors import InputError
from octave_port.runtime.load.formats import blocks

ERROR_VALUES = [
    *["#N/A", "#NV", "#N/D", "#I/T", "#Н/Д", "#Δ/Υ", "#YOK", "#HIÁNYZIK", "#NENÍ_K_DISPOZICI"],
    *["#DIV/0!", "#ΔΙΑΙΡ./0!", "#¡VALOR!", "#¿NOMBRE?", "#名称?", "#ERROR!", "#GETTING_DATA"],
    *["#####", "#Name?", "Err:502", "Fehler:502", "Ошибка:511"],
]
HEADER = ["area", "beds", "price"]
ROWS = [[2104, 3, 399], [852, 2, 179], [1534, 4, 314]]


def format_rows(rows, separator):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def format_workbook(rows):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    workbook.save(buffer := io.BytesIO())
    return buffer.getvalue()


def replace_cells(value, row_indices, column_indices):
    rows = [list(row) for row in ROWS]
    for row_index in row_indices:
        for column_index in column_indices:
            rows[row_index][column_index] = value
    return rows


@pytest.mark.parametrize("separator", [",", ", ", ";", "\t", " ", "|"])
@pytest.mark.parametrize("header", [[], [HEADER]], ids=["no header", "header"])
def test_error_value_is_reported_at_its_cell(read_content, separator, header):
    for value in ERROR_VALUES:
        for row_index in range(3):
            for column_indices in [0], [1], [2], [0, 1, 2]:
                rows = header + replace_cells(value, [row_index], column_indices)
                location = f"line {len(header) + row_index + 1}, column {column_indices[0] + 1}"
                with pytest.raises(InputError, match=rf"{location}\b.*error value"):
                    read_content(format_rows(rows, separator))


@pytest.mark.parametrize("separator", [",", ", ", ";", "\t", " "])
@pytest.mark.parametrize("header", [[], [HEADER]], ids=["no header", "header"])
@pytest.mark.parametrize("column_index", range(3))
def test_column_of_error_values_is_not_dropped(read_content, separator, header, column_index):
    for value in ERROR_VALUES:
        rows = header + replace_cells(value, range(3), [column_index])
        with pytest.raises(InputError, match=rf"line {len(header) + 1}, column {column_index + 1}"):
            read_content(format_rows(rows, separator))


@pytest.mark.parametrize("value", ["#N/A", "#YOK", "#Н/Д", "Err:502"])
@pytest.mark.parametrize(("row_index", "column_index"), [(0, 0), (0, 2), (2, 0), (2, 2)])
def test_error_value_in_workbook_is_reported(read_content, value, row_index, column_index):
    rows = replace_cells(value, [row_index], [column_index])
    with pytest.raises(InputError, match=f"line {row_index + 1}, column {column_index + 1}"):
        read_content(format_workbook(rows))


@pytest.mark.parametrize(
    ("value", "encoding"), [("#Н/Д", "cp1251"), ("#HIÁNYZIK", "cp1250"), ("#¡VALOR!", "cp1252")]
)
def test_error_value_in_legacy_code_page_is_reported(read_content, value, encoding):
    with pytest.raises(InputError, match="line 2, column 1"):
        read_content(f"1;2\n{value};7\n3;4\n", encoding)


@pytest.mark.parametrize(
    ("text", "location"),
    [
        ('"#YOK","7"\n"1","2"\n', "line 1, column 1"),
        (";#YOK;7\n;1;2\n", "line 1, column 2"),
        ("1;2\n#YOK;\n", "line 2, column 1"),
        ("1;2\n#Н/Д\n", "line 2, column 1"),
        ("1\n#YOK\n2\n", "line 2, column 1"),
        ("1,2\n#N/A Invalid Security,7\n", "line 2, column 1"),
        ("Err :502;Err :502\n1;2\n", "line 1, column 1"),
        ("area,#REF!\n1,2\n", "line 1, column 2"),
        ("1 2\n3 4 #REF!\n", "line 2, column 3"),
    ],
)
def test_error_value_in_irregular_row_is_reported(read_content, text, location):
    with pytest.raises(InputError, match=f"{location}.*error value"):
        read_content(text)


def test_error_value_in_block_before_first_row_is_reported(read_content, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 1)
    with pytest.raises(InputError, match="line 1, column 1"):
        read_content("#YOK;7\n" * 50 + "1;2\n")


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
def test_comments_are_skipped(read_content, separator):
    comments = [
        *["#TODO", "#NOTE: 3 rows", "#NOTE row 5", "#VERSION 2", "#WARNING! Do not edit", "#注释"],
        *["# #N/A", "#N/A means missing", "#why?", "########", "### Section 2", "#внимание!"],
        *[
            separator.join(cells)
            for cells in [
                ["#area", "beds", "price"],
                ["#ID", "X", "Y"],
                ["#面積", "寝室", "価格"],
                ["#area", "2019", "2020"],
                ["# AREA", "2019", "2020"],
                ["#4", "#N/A", "6"],
                ["#ROWS", "47"],
            ]
        ],
    ]
    for comment in comments:
        for row_index in 0, 1, 3:
            rows = [*ROWS[:row_index], [comment], *ROWS[row_index:]]
            assert read_content(format_rows(rows, separator)).values.tolist() == ROWS, comment


@pytest.mark.parametrize("separator", [",", "\t", " "])
@pytest.mark.parametrize("comment", [" #TODO", "\t#TODO", " # was #N/A", " % not #REF!"])
def test_comment_after_row_is_skipped(read_content, separator, comment):
    text = format_rows(ROWS, separator).replace("\n", comment + "\n", 1)
    assert read_content(text).values.tolist() == ROWS


def test_titles_and_names_that_resemble_error_values_are_accepted(read_content):
    table = read_content("Rows: 512,,\nprice,#BEDS,#BATHS\n" + format_rows(ROWS, ","))
    assert (table.values.tolist(), table.names) == (ROWS, ("price", "#BEDS", "#BATHS"))
