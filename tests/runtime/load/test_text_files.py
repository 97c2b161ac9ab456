"""Variants of text files: each gives the expected table, or an error with its location."""

import os
import threading
import tracemalloc

import numpy as np
import pytest

from octave_port.errors import InputError
from octave_port.runtime.load import limits, read_table
from octave_port.runtime.load.formats import blocks

HOUSES = [[2104, 3, 399900.5], [852, 2, -17.25]]
ROWS = "2104,3,399900.5\n852,2,-17.25\n"
SPACED, TABBED = ROWS.replace(",", " "), ROWS.replace(",", "\t")
NAMES = ("area", "beds", "price")
HEADER = "area,beds,price\n"


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        SPACED,
        TABBED,
        ROWS.replace(",", ";"),
        ROWS.replace(",", "|"),
        ROWS.replace(",", ", "),
        ROWS.replace(",", " ,"),
        ROWS.replace(",", ",\t"),
        ROWS.replace(",", "\t\t"),
        ROWS.replace("\n", "\r\n"),
        ROWS.replace("\n", "\r"),
        ROWS.replace("\n", ",\n"),
        TABBED.replace("\n", "\t\n"),
        ROWS.replace("\n", "\n\n \t\n,,\n"),
        ROWS.replace("-", "−"),
        ROWS.rstrip(),
        "\ufeff" + ROWS,
        "  2104   3 399900.5\n   852\t2   -17.25\n",
        "2104\t3\t399900.5\n852\t\t2\t-17.25\n",
        ",2104,3,399900.5\n,852,2,-17.25\n",
        "2.104e3,+3,3.999005E+05\n852.,2.0,-1725e-2\n",
        "2104;3;399900,5\n852;2;-17,25\n",
        "2104\t3\t399900,5\n852\t2\t-17,25\n",
        "2104 3 399900,5\n852 2 -17,25\n",
        '2104,3,"399900,5"\n852,2,"-17,25"\n',
        '"2104","3","399900.5"\n"852","2","-17.25"\n',
        '"2,104",3,"399,900.5"\n852,2,-17.25\n',
        '"2.104",3,"399.900,5"\n852,2,"-17,25"\n',
        "2.104;3;399.900,5\n852;2;-17,25\n",
        "2,104\t3\t399,900.5\n852\t2\t-17.25\n",
        "2 104;3;399 900,5\n852;2;-17,25\n",
        "2 104\t3\t399 900,5\n852\t2\t-17,25\n",
        "2\u202f104;3;399\u00a0900,5\n852;2;-17,25\n",
        "2'104;3;399'900.5\n852;2;-17.25\n",
        '% 1,5; "\n2104,3,399900.5\n  # 1,2,3\n#4,5,6\n852,2,-17.25\n########\n',
        "2104 3 399900.5 % the first of the houses\n852 2 -17.25  # sold, 2019\n",
        "House prices\n\n" + ROWS,
        "House prices, Portland\n" + ROWS,
        "Houses sold, 2024\n2024-05-01\n-----\n" + ROWS,
        '"2024-05-01 12:00:00","",""\n' + ROWS,
        "House prices,,\n,,\n" + ROWS,
        "House prices 2024\n" + SPACED,
        "square feet bedrooms price\n" + SPACED,
        "sep=;\n" + ROWS.replace(",", ";"),
    ],
)
def test_file_without_header_is_read(read_content, text):
    table = read_content(text)
    assert (table.values.tolist(), table.names) == (HOUSES, None)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (HEADER + ROWS, NAMES),
        ("area, beds ,price,\n\n" + ROWS, NAMES),
        ("Houses\nRows,2\nExported,2024-05-01\n2024\n\n" + HEADER + ROWS, NAMES),
        ("House prices, Portland, Oregon\n" + HEADER + ROWS, NAMES),
        ("Portland house prices\narea beds price\n---- ---- -----\n" + SPACED, NAMES),
        (",,,\n,area,beds,price\n,2104,3,399900.5\n,852,2,-17.25\n", NAMES),
        ("floor area  beds  sale price\n" + SPACED, ("floor area", "beds", "sale price")),
        ("floor area\tbeds\tprice, $\n" + TABBED, ("floor area", "beds", "price, $")),
        ('"area, ft²","""beds""",price\n' + ROWS, ("area, ft²", '"beds"', "price")),
        ('"area\n(ft)","bed\nrooms",price\n' + ROWS, ("area (ft)", "bed rooms", "price")),
        ("面積,寝室,2019年の価格\n" + ROWS, ("面積", "寝室", "2019年の価格")),
        ("क्षेत्रफल,غرف,Цена\n" + ROWS, ("क्षेत्रफल", "غرف", "Цена")),
        ("x1,x10,e2\n" + ROWS, ("x1", "x10", "e2")),
        ("Na,inf,growth % pa\n" + ROWS, ("Na", "inf", "growth % pa")),
        ("area\x1b[2J,beds,price\n" + ROWS, ("area [2J", "beds", "price")),
    ],
)
def test_header_names_are_read(read_content, text, names):
    table = read_content(text)
    assert (table.values.tolist(), table.names) == (HOUSES, names)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
def test_unicode_encodings_are_decoded(read_content, encoding):
    table = read_content(("\ufeffGröße\tZimmer\tЦена\n" + TABBED).replace("\n", "\r\n"), encoding)
    assert (table.values.tolist(), table.names) == (HOUSES, ("Größe", "Zimmer", "Цена"))


@pytest.mark.parametrize(
    ("header", "encoding"),
    [("Größe,Zimmer,€", "cp1252"), ("площадь,комнаты,цена", "cp1251"), ("面積,寝室,価格", "cp932")],
)
def test_legacy_code_page_preserves_values(read_content, header, encoding):
    assert read_content(f"{header}\n{ROWS}", encoding).values.tolist() == HOUSES


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1,234\n5,678\n", [[1, 234], [5, 678]]),
        ("1.234,5.678\n", [[1.234, 5.678]]),
        ("1.234 5.678\n", [[1.234, 5.678]]),
        ("1.234\t5.678\n", [[1.234, 5.678]]),
        ('"1,234","5,678"\n', [[1234, 5678]]),
        ('"1,234"\t3\n', [[1234, 3]]),
        ("1,234;0,567\n", [[1.234, 0.567]]),
        ('"1,234","0,567"\n', [[1.234, 0.567]]),
        ("1,234;1234,567\n", [[1.234, 1234.567]]),
        ("1,234;1,234,567\n", [[1234, 1234567]]),
        ("1.234;1.234.567\n", [[1234, 1234567]]),
        ("1.234;0.5\n", [[1.234, 0.5]]),
        ('"1,200",1\n950.5,2\n', [[1200, 1], [950.5, 2]]),
        ("a\tb\n1 234\t5\n", [[1234, 5]]),
        ("a,b\n1,000\n", [[1, 0]]),
        ("1.600;3\n852;2\n", [[1600, 3], [852, 2]]),
        ("852\t2\n2.104\t3\n1.600\t3\n", [[852, 2], [2104, 3], [1600, 3]]),
        ('"1,600";"3"\n"852";"2"\n', [[1600, 3], [852, 2]]),
        ("1,600 369,000\n852 179,900\n", [[1600, 369000], [852, 179900]]),
        ("3 369,05\n2 179,5\n", [[3, 369.05], [2, 179.5]]),
        ("2020,01,5\n2020,12,7\n", [[2020, 1, 5], [2020, 12, 7]]),
        ("6,05,1.5\n7,50,2\n", [[6, 5, 1.5], [7, 50, 2]]),
        ("25,170,65\n31,182,80\n", [[25, 170, 65], [31, 182, 80]]),
        ("25, 170, 65\n31, 182, 80\n", [[25, 170, 65], [31, 182, 80]]),
        ("House prices\n1 5 7\n2 6 9\n", [[1, 5, 7], [2, 6, 9]]),
        ("0,1\n1,3\n2,5\n", [[0, 1], [1, 3], [2, 5]]),
        ("0,1\n0.5,1.6\n", [[0, 1], [0.5, 1.6]]),
    ],
)
def test_decimal_mark_is_inferred_from_evidence(read_content, text, values):
    assert read_content(text).values.tolist() == values


@pytest.mark.parametrize(
    ("text", "location"),
    [
        ("1,234;5\n2,345;6\n", "line 1, column 1"),
        ("# 0,5\n5;1.234\n", "line 2, column 2"),
        ("5\t1,234\n", "line 1, column 2"),
        ('"5"\t"1,234"\n', "line 1, column 2"),
        ("2.104\t3\n852\t2\n", "line 1, column 1"),
        ("852,3\n2.104,2\n", "line 2, column 1"),
        ("6,11;1\n17.592;2\n8,5;3\n", "line 2, column 1"),
        ("2,104,3,399,900\n2,400,3,369,000\n", "line 2, column 4"),
        ("33,333;1,250\n100;2,500\n", "line 1, column 1"),
        ("1.600,3\n852,2\n", "line 1, column 1"),
        ("6,11,17,59\n5,53,9,04\n", "line 2, column 3"),
        ("6,1,17,5\n-0,5,9,4\n", "line 2, column 1"),
        ("6,11, 17,59\n5,53, 9,13\n", "line 1, column 1"),
        ("".join(f"1{i},{i},5,{9 - i}\n" for i in range(10)), "line 1, column 1"),
        ('"x" "y"\n"1" 5 7\n"2" 6 9\n', "line 1, column 1"),
        ("   x  y\n0  5  7\n1  6  9\n", "line 1, column 1"),
        ("852 100\t3\n921 200\t4\n", "line 1, column 1"),
        ("0,1,2\n" + ROWS, "line 1, column 1"),
    ],
)
def test_ambiguous_file_is_rejected(read_content, text, location):
    with pytest.raises(InputError, match=f"{location}: .*ambiguous"):
        read_content(text)


@pytest.mark.parametrize(("last", "first"), [("0,5", 1.234), ("0.5", 1234)])
def test_last_block_determines_decimal_mark_of_first(read_content, monkeypatch, last, first):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 50)
    values = read_content("1,234;1\n" * 200 + f"7;{last}\n").values
    assert values.tolist() == [[first, 1]] * 200 + [[7, 0.5]]


@pytest.mark.parametrize("header", ["", HEADER], ids=["bare", "header"])
@pytest.mark.parametrize("before", [0, 1, 40])
@pytest.mark.parametrize(
    ("row", "column", "cause"),
    [
        ("21O4,3,5", 1, "'21O4' is not a number"),
        ("l104,3,5", 1, "not a number"),
        ("l104;3;5", 1, "not a number"),
        ("O.5,l.5,O.7", 1, "not a number"),
        ("2104,\u00a03,5", 2, "xa03' is not a number"),
        ("big,three,5", 1, "not a number"),
        ("2104 ft,3 br,$5", 1, "not a number"),
        ("big,3", 1, "not a number"),
        ("TRUE,FALSE,TRUE", 1, "not a number"),
        ("2104x3,5", 1, "not a number"),
        ("2104;3;5", 1, "not a number"),
        ("2104,3,not known", 3, "not a number"),
        ("2104,3,5%", 3, "not a number"),
        ("2104,3,5 %", 3, "not a number"),
        ("2104,3,1_000", 3, "not a number"),
        ("2104,3,5 000", 3, "not a number"),
        ('2104,"3"4,5', 2, "not a number"),
        ('2104,"3,5', 2, "not a number"),
        ("2104,NaN,5", 2, "'NaN' is not a number"),
        ("2104,-Inf,5", 2, "not a number"),
        ("NA,NA,NA", 1, "not a number"),
        ("?,?,?", 1, "not a number"),
        ("#N/A,3,5", 1, "not a number"),
        ("#DIV/0!,3,5", 1, "not a number"),
        ("#####,3,5", 1, "not a number"),
        ("2104,1e999,5", 2, "too large"),
        (",3,5", 1, "empty"),
        ("2104,,5", 2, "empty"),
        ("2104,3,", 3, "empty"),
        ("2104,3", 3, "short"),
        ("2104", 2, "short"),
        ("2104,3,5,6", 4, "outside the table's 3 columns"),
    ],
)
def test_invalid_row_is_reported_at_any_line(read_content, header, before, row, column, cause):
    line = bool(header) + before + 1
    with pytest.raises(InputError, match=rf"data.txt: line {line}, column {column}\b.*{cause}"):
        read_content(header + "1.5,2,3\n" * before + f"{row}\n" + ROWS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no numbers"),
        ("# nothing\n\n", "no numbers"),
        (HEADER, "no rows of numbers"),
        ("city,price\nSalem,5\nBend,6\n", r"line 2, column 1 \(city\): 'Salem'"),
        ("2104 3 not known\n" + SPACED, "line 1, column 3"),
        ("area beds price\n2104 sq ft 3 5\n" + SPACED, "line 2, column 2"),
        ("2019 not known\n2020 5\n2021 6\n", "line 1, column 2"),
        ("1\t\t3\n\t5\t6\n", "line 1, column 2: the cell is empty"),
        ("a\tb\tc\n1\t\t3\n4\t\t6\n", r"line 2, column 2 \(b\): the cell is empty"),
        ("1;2 %;3\n4;5 %;6\n", "line 1, column 2"),
        ("1 2 #N/A\n4 5 #N/A\n", "line 1, column 3"),
        (HEADER + "two,three,many\n" + ROWS, "line 2, column 1: .* both look like the header"),
        (HEADER + "unknown\n" + ROWS, "line 2, column 1: .* between the header"),
        (HEADER + "1,2\n3,4\n", r"line 2, column 3 \(price\): the row is short"),
        ("x,y\n6,11,17,59\n", "line 1, column 3: the header has no name"),
        (",x,y\n0,1.5,2\n1,2.5,3\n", "line 1, column 1: the header has no name"),
        ("area,2019,2020\n" + ROWS, "line 1, column 1: .* put # in front"),
        ("1,5;2\n3;4.5\n", "line 2, column 2: .*decimal comma, like '1,5' at line 1, column 1"),
        (ROWS + "Total,5,6\n", "line 3, column 1"),
        (b"MATLAB 5.0 MAT-file\0\1IM", "neither text nor"),
    ],
)
def test_malformed_file_is_rejected_with_cause(read_content, text, message):
    with pytest.raises(InputError, match=message):
        read_content(text)


def test_missing_file_and_directory_are_rejected(tmp_path):
    for path in tmp_path / "none.txt", tmp_path:
        with pytest.raises(InputError, match=path.name):
            read_table(path)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_named_pipe_is_read(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=[ROWS], daemon=True).start()
    assert read_table(pipe, progress=lambda *_: None).values.tolist() == HOUSES


@pytest.mark.parametrize(
    "text",
    [
        "1," * limits.MAX_COLUMNS + "1\n",
        ROWS + "1" * (2 * limits.MAX_LINE_CHARACTERS),
        "Notes\n" * (limits.MAX_TITLE_LINES + 1) + ROWS,
    ],
    ids=["columns", "line", "titles"],
)
def test_file_over_layout_limit_is_rejected(read_content, text):
    with pytest.raises(InputError, match="limit of"):
        read_content(text)


def test_file_over_size_limit_is_rejected(read_content, tmp_path, monkeypatch):
    with (tmp_path / "huge.txt").open("wb") as sparse:
        sparse.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 2 GiB"):
        read_table(tmp_path / "huge.txt")
    monkeypatch.setattr(limits, "MAX_VALUES", 5)
    with pytest.raises(InputError, match="limit of 5 values"):
        read_content(ROWS)


@pytest.mark.parametrize("row", ["1234.56789012," * 4 + "-1.5\n", '"1.234,56789";' * 5 + "\r\n"])
def test_peak_memory_is_under_three_times_array_size(tmp_path, monkeypatch, row):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 10_000)
    (path := tmp_path / "tall.csv").write_text(row * 10_000)
    reports = []
    tracemalloc.start()
    values = read_table(path, progress=lambda done, total: reports.append(done / total)).values
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert values.shape == (10_000, 5)
    assert peak < 3 * values.nbytes
    assert np.all(np.diff(reports) >= 0) and reports[0] < 0.1 and reports[-1] == 1
