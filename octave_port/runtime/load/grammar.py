"""The grammar of a line of a data file: comments, cells and numbers."""

import re
from functools import cache

WHITESPACE = " "  # as a separator, it denotes any run of spaces and tabs
DECIMAL_MARKS = ".,"
GROUP_MARKS = "'’\u00a0\u202f\u2009"  # besides the space and the other decimal mark
UNICODE_MINUS = "−"
# Bounds the memory of the masked lines that a reader caches from block to block.
MAX_CACHED_CELLS = 200_000
# Text quoted from the file has to fit on one line of a message.
MAX_EXCERPT_LENGTH = 40

MISSING_VALUE = re.compile(
    r"[-+]?(?:nan|inf|infinity|n[/.]?a\.?|null|none|missing|true|false|#\S{2,}|=.+)", re.I
)
LETTER = re.compile(r"[^\W\d_]|\ufffd")  # a letter in a legacy code page is decoded as U+FFFD

# A spreadsheet's error value matches these too, so a line is dropped only after `error_values`.
_BLANK_OR_COMMENT = re.compile(r'(?:[\s,;|]|"")*+$|[\s,;]*+"?[%#]')
# It must start with a word: in "5 %;3" nothing may be removed.
_TRAILING_COMMENT = re.compile(r"(?<=\s)[%#]{1,3} *[^\W\d_].*")
_LEADING_ZERO = re.compile(rb"0(?<![0-9.]0)")
_DIGIT_MASK = bytes.maketrans(b"\x00023456789", b"0111111111")


def is_blank_or_comment(line: str) -> bool:
    """Return whether `line` is blank, contains only separators, or is a comment."""
    return _BLANK_OR_COMMENT.match(line) is not None


def strip_trailing_comment(line: str) -> str:
    """Return `line` without the comment that follows its cells, if any."""
    return _TRAILING_COMMENT.sub("", line)


def get_padding(separator: str) -> str:
    """Return the characters that may surround a cell."""
    return " " if separator == "\t" else " \t"


def split_cells(line: str, separator: str) -> list[str]:
    """Return the cells of `line`, with their quotes and without padding."""
    if separator == WHITESPACE:
        return re.findall(r'"(?:[^"]|"")*+"(?![^ \t])|[^ \t]+', line)
    padding, escaped = get_padding(separator), re.escape(separator)
    if '"' in line:
        cells = re.findall(
            rf'([{padding}]*+"(?:[^"]|"")*+"[{padding}]*+|[^{escaped}]*+){escaped}',
            line + separator,
        )
    else:
        cells = line.split(separator)
    return [cell.strip(padding) for cell in cells]


def unquote_cell(cell: str) -> str:
    """Return the text of `cell` without quotes and surrounding whitespace."""
    if len(cell) > 1 and cell[0] == cell[-1] == '"':
        return cell[1:-1].replace('""', '"').strip()
    return cell.strip()


def is_empty(cell: str) -> bool:
    """Return whether `cell` has no characters other than its quotes."""
    return cell in ("", '""')


def get_other_mark(decimal_mark: str) -> str:
    """Return the point for the comma, and the comma for the point."""
    return "," if decimal_mark == "." else "."


@cache
def compile_number_pattern(separator: str, decimal_mark: str) -> re.Pattern[str]:
    """Return the regular expression for a cell with one number, quoted or unquoted."""
    group_marks = get_other_mark(decimal_mark) + GROUP_MARKS + " "
    quoted_group_marks = group_marks.replace(" ", "") if separator == WHITESPACE else group_marks
    quoted = _build_number_regex(decimal_mark, quoted_group_marks, separator)
    if separator in (",", WHITESPACE):
        # Outside quotes these cannot also be part of a number: "1,2 345" is not 1 and 2345.
        decimal_mark = decimal_mark.replace(separator, "")
        group_marks = group_marks.replace(separator, "").replace(" ", "")
    unquoted = _build_number_regex(decimal_mark, group_marks, separator)
    return re.compile(rf'(?:{unquoted}|" *+{quoted} *+")')


def _build_number_regex(decimal_mark: str, group_marks: str, separator: str) -> str:
    """Return the regular expression for a number. An empty `decimal_mark` allows no fraction."""
    integer = (
        rf"(?:[0-9]++(?![{group_marks}][0-9])|[1-9][0-9]{{0,2}}+(?:[{group_marks}][0-9]{{3}})++)"
    )
    if not decimal_mark:
        mantissa = integer
    elif decimal_mark == "," and separator == WHITESPACE:
        mantissa = rf"{integer}(?:,[0-9]++)?+"  # in "1, 2" and "1 ,2" the comma is a separator
    else:
        mantissa = rf"(?:{integer}(?:[{decimal_mark}][0-9]*+)?+|[{decimal_mark}][0-9]++)"
    return rf"[-+{UNICODE_MINUS}]?+{mantissa}(?:[eE][-+]?+[0-9]++)?+"


def find_valid_marks(cell: str, separator: str) -> str:
    """Return the decimal marks under which `cell` is a number: none, one or both."""
    return "".join(
        mark for mark in DECIMAL_MARKS if compile_number_pattern(separator, mark).fullmatch(cell)
    )


def mask_digits(text: str) -> list[str]:
    """Return the lines of `text` with every digit except a leading zero replaced by 1.

    The grammar cannot distinguish a line from its masked form, and a million lines have few
    distinct masked forms, so each form is validated once.
    """
    return _LEADING_ZERO.sub(b"\0", text.encode()).translate(_DIGIT_MASK).decode().split("\n")


def format_excerpt(text: str) -> str:
    """Return `text` quoted, escaped and truncated for use in a message."""
    if len(text) > MAX_EXCERPT_LENGTH:
        text = text[: MAX_EXCERPT_LENGTH - len("...")] + "..."
    return repr(text)
