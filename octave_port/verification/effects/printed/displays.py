"""Rewrite the displays of Octave, NumPy and SciPy so that only values remain, row by row.

The rules depend on the text alone, because a translated port prints exactly what Octave does.
"""

import re
from itertools import zip_longest

# A sparse matrix up to this size is read as dense, so that a port may print it either way.
MAX_DENSE_ELEMENTS = 10_000

# Digits that describe a value's type, size or position, and are not its content.
_METADATA = re.compile(
    r"""
      \x1b\[[0-9;]*[A-Za-z]                                         # terminal colours
    | (?<=\[\]|\{\})\(\d+(?:x\d+)+\) | (?<="")\(\d+x\d+\)           # [](0x3)
    | (?<=ans)\(:,:(?:,\d+)+\)(?=\ =)                               # ans(:,:,2) =
    | (?<=\ \ )\[\d+(?:,\d+)+\](?=\ =)                              # [1,2] = in a cell array
    | \b\d+(?:x\d+)+\ (?:struct\ array|Cell\ Array).*
    | containers\.Map\ object\ with\ properties:\s+Count\ +:\ \d+
    | \bnp\.\w+(?=\() | \bnp\.(?=True_|False_) | \bshape=\([\d,\ ]*\)(?=,\ dtype|\))
    | \bdtype[=:]\ ?[\w<>|'\[\]]+ | \bLength:\ \d+(?=,) | \[\d+\ rows\ x\ \d+\ columns\]
    | \bat\ 0x[0-9a-f]+ | \b0b(?=[01]+\b) | \b0x(?=[0-9a-fA-F]{2})   # addresses, base prefixes
    | \(op1\ is\ \d[\dx]*,\ op2\ is\ \d[\dx]*\)                     # in errors that a script caught
    | \([\d,_]+\):\ out\ of\ bound.* | \ dimensions\ mismatch\ \(\d[\dx]*\ vs\ \d[\dx]*\)
    """,
    re.VERBOSE,
)
_METADATA_HINT = re.compile(r"[\x1b\[{(]|dtype|x\d|0[bx]|containers|np\.")
_ANONYMOUS_FUNCTION = re.compile(r"(?:^|(?<== ))@\(.*", re.MULTILINE)
_COLUMN_HEADER = re.compile(r"^ *Columns? (\d+)(?: (?:through|and) \d+)?:\n\n?", re.MULTILINE)
_ROWS = re.compile(r"(?:(?! *Columns? \d) +[-\dIN][^=\n]*\n)*\n*")
_SCALE_FACTOR = re.compile(r"^ *1\.0+(e[-+]\d+) +\*\n\n?((?: +\S[^=\n]*\n)+)", re.MULTILINE)
_DECIMAL = re.compile(r"\d+\.\d+")
_OCTAVE_SPARSE = re.compile(
    r"Compressed Column Sparse \(rows = (\d+), cols = (\d+), nnz = .*\n*"
    r"((?: *\(\d+, \d+\) ->.*\n?)*)"
)
_SCIPY_SPARSE = re.compile(
    r"<[\w ]+ sparse \w+ of dtype .*\n\twith .* shape \((\d+), (\d+)\)>"
    r"(?:\n +Coords\tValues)?((?:\n +(?:\(\d+, \d+\)|:)\t.*)*)"
)
_SPARSE_ENTRY = re.compile(r"\((\d+), (\d+)\)(?: -> |\t)(.*)")
_PAGE = re.compile(r"^ *ans\(:,:((?:,\d+)+)\) =\s*?\n?((?: +[-\dIN][^=\n]*\n)+)\n*", re.MULTILINE)
_ENTRY = re.compile(r"\S+(?: [-+] +\S+i)?")


def normalize_display(text: str, *, interleaves_pages: bool = False) -> str:
    """Return the output `text` of one statement without headers, with each row on one line.

    With `interleaves_pages`, an N-d array is in NumPy's order, where the last index runs fastest.
    """
    if "Column" in text:
        text = _OCTAVE_SPARSE.sub(lambda match: _format_sparse(match, origin=1), text)
        text = _join_column_blocks(text)
    if " sparse " in text:
        text = _SCIPY_SPARSE.sub(lambda match: _format_sparse(match, origin=0), text)
    if "*\n" in text:
        text = _SCALE_FACTOR.sub(lambda match: _DECIMAL.sub(rf"\g<0>{match[1]}", match[2]), text)
    if interleaves_pages and has_pages(text):
        text = _interleave_pages(text)
    return _METADATA.sub("", text) if _METADATA_HINT.search(text) else text


def remove_function_text(text: str) -> str:
    """Return Octave's display `text` without the source of anonymous functions."""
    return _ANONYMOUS_FUNCTION.sub("", text) if "@(" in text else text


def has_pages(text: str) -> bool:
    """Return whether `text` has Octave's display of an array with more than two dimensions."""
    return "ans(:,:," in text


def _join_column_blocks(text: str) -> str:
    """Return `text` with the blocks under headers such as `Columns 1 through 8:` side by side."""
    parts: list[str] = []
    blocks: list[list[str]] = []
    offset = 0

    def flush_blocks() -> None:
        parts.extend("".join(row) + "\n" for row in zip_longest(*blocks, fillvalue=""))
        blocks.clear()

    for header in _COLUMN_HEADER.finditer(text):
        if header[1] == "1" or header.start() > offset:
            flush_blocks()
            parts.append(text[offset : header.start()])
        rows = _ROWS.match(text, header.end())
        assert rows is not None
        blocks.append(rows[0].rstrip("\n").split("\n"))
        offset = rows.end()
    flush_blocks()
    return "".join(parts) + text[offset:]


def _format_sparse(match: re.Match[str], origin: int) -> str:
    """Return a small sparse matrix as dense rows, and a large one as entries in row-major order."""
    row_count, column_count = int(match[1]), int(match[2])
    entries = {
        (int(row) - origin, int(column) - origin): value
        for row, column, value in _SPARSE_ENTRY.findall(match[3])
    }
    if origin == 0 and (":\t:" in match[3] or not match[3]):  # SciPy omitted entries
        return "[ ... ]\n" if match[3] or "with 0 stored" not in match[0] else _format_zeros(match)
    if row_count * column_count > MAX_DENSE_ELEMENTS:
        return "".join(f" {i + 1} {j + 1} {value}\n" for (i, j), value in sorted(entries.items()))
    return "".join(
        "".join(f"  {entries.get((i, j), 0)}" for j in range(column_count)) + "\n"
        for i in range(row_count)
    )


def _format_zeros(match: re.Match[str]) -> str:
    element_count = int(match[1]) * int(match[2])
    return "  0" * element_count + "\n" if element_count <= MAX_DENSE_ELEMENTS else ""


def _interleave_pages(text: str) -> str:
    matches = list(_PAGE.finditer(text))
    if not matches or len({match[1] for match in matches}) < len(matches):  # several arrays
        return text
    pages = sorted(matches, key=lambda match: tuple(map(int, match[1][1:].split(","))))
    fibers = zip_longest(*(_ENTRY.findall(page[2]) for page in pages), fillvalue="")
    rows = "".join("  " + "  ".join(fiber) + "\n" for fiber in fibers)
    return text[: matches[0].start()] + rows + text[matches[-1].end() :]
