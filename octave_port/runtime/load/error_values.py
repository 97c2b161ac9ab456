"""Detection of a spreadsheet's error values, in any language, among comments and titles.

Most error values start with #, as a comment does. Some are unambiguous by their form: #REF!,
#NOM?, #N/D. Others, such as #YOK, have the form of #TODO, so the rest of the line decides: they
are error values where the line is otherwise a row of the table.
"""

import re

from octave_port.errors import InputError
from octave_port.runtime.load.grammar import (
    LETTER,
    MISSING_VALUE,
    WHITESPACE,
    find_valid_marks,
    format_excerpt,
    is_blank_or_comment,
    split_cells,
    strip_trailing_comment,
    unquote_cell,
)

_LETTER = f"(?:{LETTER.pattern})"
# A word that ends in ! or ?, or two letters around a slash.
_PUNCTUATED = re.compile(rf"#(?:[¡¿]?{_LETTER}[^\s,;|!?]*+[!?]|{_LETTER}/{_LETTER})(?![\w!?/])")
# No letter case is fixed here, since `re` has no class for the capitals of every script.
_HASH_WORD = re.compile(rf"#{_LETTER}[^\s\d,;|:=]++")
# LibreOffice's numbered errors start at 501. The word is translated: Err:502, Fehler:502.
_NUMBERED = re.compile(rf"{_LETTER}[^\s\d:：]*+\s?[:：](?P<space>\s?)5(?!00)[0-4]\d")
_OVERFLOW = re.compile(r"#{3,}")  # a number in too narrow a column
_PROSE = re.compile(rf" +{_LETTER}")
_CANDIDATE = re.compile(r"#[^\s\d]|[:：]\s?5")


def may_contain_error_value(line: str) -> bool:
    """Return whether `find_error_value` could match `line` under some layout: a fast filter."""
    return _CANDIDATE.search(line) is not None


def find_error_value(line: str, separator: str, column_count: int) -> int | None:
    """Return the index of the line's first cell that is an error value, or None.

    `column_count` is the number of cells in a row, with the empty ones left of the table.
    """
    if not may_contain_error_value(line):
        return None
    cells = split_cells(line, separator)
    texts = list(map(unquote_cell, cells))
    for index in range(_count_searched_cells(line, texts, separator)):
        text = " ".join(texts[index : index + 2]) if separator == WHITESPACE else texts[index]
        if _is_unambiguous_error(text) or _is_error_in_row(cells, index, separator, column_count):
            return index
    return None


def build_error_value_error(location: str, cell: str) -> InputError:
    """Return the error for the error value in `cell`, at `location`."""
    advice = "Correct it, or delete its row"
    if unquote_cell(cell).startswith("#"):
        advice += "; if it starts a comment, put a space after the #"
    return InputError(
        f"{location}: {format_excerpt(unquote_cell(cell))} is not a number, and has the form of a "
        f"spreadsheet's error value. {advice}"
    )


def _count_searched_cells(line: str, texts: list[str], separator: str) -> int:
    """Return the cell count up to the first cell of any comment, which may itself name an error."""
    if is_blank_or_comment(line):
        return next((index + 1 for index, text in enumerate(texts) if text), 0)
    cell_count = len(split_cells(strip_trailing_comment(line), separator))
    return min(len(texts), cell_count + 1 if separator == WHITESPACE else cell_count)


def _is_unambiguous_error(text: str) -> bool:
    """Return True for "#DIV/0!", and False for "#why?" and "#WARNING! Do not edit"."""
    match = _PUNCTUATED.match(text)
    return match is not None and _has_no_lowercase(match[0]) and not _PROSE.match(text, match.end())


def _is_error_in_row(cells: list[str], index: int, separator: str, column_count: int) -> bool:
    """Return whether `cells[index]` could be an error value, and the other cells complete a row."""
    text = unquote_cell(cells[index])
    numbered_match = _NUMBERED.fullmatch(text)
    is_plausible_alone = (_HASH_WORD.fullmatch(text) and _has_no_lowercase(text)) or (
        numbered_match and not numbered_match["space"]
    )
    if not (
        is_plausible_alone or numbered_match or _OVERFLOW.fullmatch(text) or _PUNCTUATED.match(text)
    ):
        return False
    other_cells = [cell for cell in cells[:index] + cells[index + 1 :] if unquote_cell(cell)]
    # Alone on a line, "#####" is a rule, "#why?" a comment and "Rows: 512" a title.
    if index >= column_count or not (other_cells or is_plausible_alone):
        return False
    number_count = sum(bool(find_valid_marks(cell, separator)) for cell in other_cells)
    word_count = len(other_cells) - number_count - sum(map(_is_missing_value, other_cells))
    if separator == WHITESPACE:
        return len(cells) == column_count and word_count == 0
    is_full_row = len(cells) >= column_count or _OVERFLOW.fullmatch(text) is not None
    return is_full_row and word_count <= number_count


def _is_missing_value(cell: str) -> bool:
    return bool(
        MISSING_VALUE.fullmatch(unquote_cell(cell)) or _NUMBERED.fullmatch(unquote_cell(cell))
    )


def _has_no_lowercase(text: str) -> bool:
    return not any(map(str.islower, text))
