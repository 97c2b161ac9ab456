"""Classification of the first lines as titles, the header, or data rows that may have typos."""

import re
from collections.abc import Sequence

from octave_port.errors import InputError
from octave_port.runtime.load.grammar import (
    LETTER,
    MISSING_VALUE,
    WHITESPACE,
    find_valid_marks,
    format_excerpt,
    split_cells,
    unquote_cell,
)
from octave_port.runtime.load.layout.model import Line

_WIDE_WHITESPACE = "  "  # as a header's separator, it denotes a tab or at least two spaces
# One cell on its own may be a title, as "2024" is.
_MIN_UNAMBIGUOUS_CELL_COUNT = 2
# Two words before a year are a title, as in "House prices 2024"; one may be a mistyped value.
_MIN_DATED_TITLE_CELL_COUNT = 3
_MISTYPED_LEADING_DIGIT = re.compile(r"[lO](?:[.,]\d|\d{3})")  # for a leading 1 or 0
_DIGIT = re.compile(r"\d")
_YEAR = re.compile(r"\(?(?:19|20)\d\d\)?")
_DATE = re.compile(r'"?(?:\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{2,4})(?:[ T][\d:]+)?[\s,;"]*')
_HORIZONTAL_RULE = re.compile(r"[\s,;|:+]*+(?:[-=_*~`]{3,}+[\s,;|:+]*+)++")


def is_decoration(line: str) -> bool:
    """Return whether `line` is a horizontal rule or only a date, which may precede a table."""
    return bool(_HORIZONTAL_RULE.fullmatch(line) or _DATE.fullmatch(line))


def find_header(
    preamble: Sequence[Line], first_row: str, column_count: int, separator: str
) -> Line | None:
    """Return the header among the lines in `preamble`, or None. The others must be titles."""
    headers = [
        line for line in preamble if _is_header(line.text, first_row, column_count, separator)
    ]
    if not headers:
        return None
    header, last_line = headers[-1], preamble[-1]
    if header != last_line:
        if separator == WHITESPACE and len(split_cells(last_line.text, WHITESPACE)) > column_count:
            return None  # prose, and the earlier line has one word per column by coincidence
        raise InputError(
            f"line {last_line.number}, column 1: {format_excerpt(last_line.text)} stands between "
            "the header and the numbers. If it is a title or a note, put # in front of it"
        )
    if len(headers) > 1 and headers[-2].number == header.number - 1:
        previous_text = headers[-2].text
        header_separator = _detect_header_separator(previous_text, column_count, separator)
        if header_separator != WHITESPACE and not _is_prose(
            previous_text, first_row + header.text, separator
        ):
            raise InputError(
                f"line {header.number}, column 1: this line and the one above both look like the "
                "header. Put # in front of the one that does not hold the column names"
            )
    return header


def split_header(line: str, column_count: int, separator: str) -> list[str]:
    """Return the cells of `line`, read as a header whose names may contain spaces."""
    header_separator = _detect_header_separator(line, column_count, separator)
    if header_separator == _WIDE_WHITESPACE:
        return re.split(r"[ \t]{2,}|\t", line.strip())
    return split_cells(line, header_separator)


def find_first_row(lines: Sequence[Line], column_count: int, separator: str) -> int | None:
    """Return the index in `lines` of the first data row, or None.

    A row with a typo counts as data, so that the typo is reported.
    """
    # Lines such as "2024" and "Rows,47", which are titles only if a header follows.
    candidate_indices: list[int] = []
    for index, (_, line) in enumerate(lines):
        cells = _drop_empty_cells(split_cells(line, separator))
        word_count = sum(map(_is_word, cells))
        value_cells = [cell for cell in cells if _is_value(cell)]
        if not LETTER.search(line) and len(cells) < min(column_count, _MIN_UNAMBIGUOUS_CELL_COUNT):
            candidate_indices.append(index)
        elif _is_name_list(split_header(line, column_count, separator), column_count, separator):
            candidate_indices.clear()
        elif not word_count or len(value_cells) > word_count:
            return min(candidate_indices, default=index)
        elif _is_possible_row(cells, value_cells, column_count, separator):
            candidate_indices.append(index)
    return min(candidate_indices, default=None)


def _detect_header_separator(line: str, column_count: int, separator: str) -> str:
    """Return `separator`, or `_WIDE_WHITESPACE` if single spaces in `line` are inside names."""
    if separator != WHITESPACE:
        return separator
    text = line.strip()
    is_wide = "\t" in text or len(re.split(" {2,}", text)) == column_count > 1
    return _WIDE_WHITESPACE if is_wide else WHITESPACE


def _is_possible_row(
    cells: list[str], value_cells: list[str], column_count: int, separator: str
) -> bool:
    """Return whether `cells` fill the columns, lack at most one value, or delimit a number."""
    if not value_cells:
        return False
    numbers = (cell for cell in value_cells if find_valid_marks(cell, separator))
    if separator != WHITESPACE and not all(_YEAR.fullmatch(unquote_cell(cell)) for cell in numbers):
        return True
    is_sentence = (
        separator == WHITESPACE and len(cells) >= _MIN_DATED_TITLE_CELL_COUNT and _is_word(cells[0])
    )
    if is_sentence and len(value_cells) == 1 and _YEAR.fullmatch(value_cells[0]):
        return False
    return len(cells) == column_count or len(value_cells) >= column_count - 1


def _is_header(line: str, first_row: str, column_count: int, separator: str) -> bool:
    """Return whether `line` names columns. A wrong number of names is reported later."""
    cells = split_header(line, column_count, separator)
    if _is_name_list(cells, column_count, separator):
        return True
    has_phrases = _is_prose(line, first_row, separator) and any(" " in cell for cell in cells)
    if has_phrases or _detect_header_separator(line, column_count, separator) == WHITESPACE:
        return False
    name_count = max(_MIN_UNAMBIGUOUS_CELL_COUNT, len(_drop_empty_cells(cells)))
    return _is_name_list(cells, name_count, separator)


def _is_name_list(cells: list[str], name_count: int, separator: str) -> bool:
    """Return whether `name_count` of `cells` are non-empty, none numeric and mostly words."""
    names = _drop_empty_cells(cells)
    if len(names) != name_count or any(find_valid_marks(name, separator) for name in names):
        return False
    mistyped_count = sum(bool(_DIGIT.search(name)) for name in names if _is_value(name))
    return sum(map(_is_word, names)) > mistyped_count


def _is_prose(line: str, row: str, separator: str) -> bool:
    """Return whether the separators in `line` are punctuation, as in "House prices, Portland".

    They are if each is followed by a space, and none in the table's `row` is.
    """
    cells = _drop_empty_cells(split_cells(line, separator))
    return (
        separator in ",;"
        and line.count(separator + " ") == len(cells) - 1
        and separator + " " not in row
    )


def _drop_empty_cells(cells: list[str]) -> list[str]:
    return [cell for cell in cells if unquote_cell(cell)]


def _is_word(cell: str) -> bool:
    """Return True for "x1" and "2nd floor", and False for "21O4", "O.5", "3 br" and "NaN"."""
    text = unquote_cell(cell)
    if MISSING_VALUE.fullmatch(text) or _MISTYPED_LEADING_DIGIT.match(text):
        return False
    return bool(LETTER.match(text)) or len(LETTER.findall(text)) > len(_DIGIT.findall(text))


def _is_value(cell: str) -> bool:
    """Return whether `cell` is a number, a mistyped number, or a marker of a missing one."""
    return not _is_word(cell) and bool(
        _DIGIT.search(cell) or MISSING_VALUE.fullmatch(unquote_cell(cell))
    )
