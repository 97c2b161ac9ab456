"""Compare text files by their numbers, whatever the separator, header and number format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from octave_port.execution.effects.model import PrintedText
from octave_port.values.model import Array
from octave_port.verification.effects.findings import Status
from octave_port.verification.effects.judge import Judge
from octave_port.verification.effects.printed.pairs import HALF_UNIT
from octave_port.verification.effects.printed.tokenizer import tokenize_output
from octave_port.verification.effects.printed.tokens import IN_NAME, Tokens, share_precision
from octave_port.verification.effects.stored.causes import find_array_cause
from octave_port.verification.effects.stored.results import Result, judge_array, merge_results

# A column of this many numbers with the same decimals has a fixed format, such as `%.1f`.
MIN_FIXED_COLUMN_LENGTH = 3

# Letters that are not an exponent, an imaginary unit, a month or a word with a value.
_WORD = re.compile(
    r"^[ \t]*[#%]|(?<![\w.-])(?!(?:inf|nan|na|true|false)[ij]?\b)[^\W\d].*",
    re.IGNORECASE | re.MULTILINE,
)
_COMMENT = re.compile(r"^[ \t]*[#%].*", re.MULTILINE)
# pandas writes NaN as an empty field.
_EMPTY_FIELD = re.compile(r"(?<=,)(?=,)")


class Numbers(NamedTuple):
    values: Array
    units: Array
    # The line of each, from 1.
    line_numbers: Array

    def select(self, index: Array | slice) -> "Numbers":
        return Numbers(*(array[index] for array in self))


@dataclass(frozen=True)
class Table:
    """The numbers of a text file. They are 2-D if every line of the body has as many."""

    header: Numbers
    body: Numbers
    # The count of numbers on each line of the body that has any, or None if one also has words.
    row_lengths: Array | None


def parse_table(text: str, *, is_python: bool, drops_comments: bool) -> Table:
    """Return the numbers of `text`. Its header is the comments and all above the first row."""
    text = _EMPTY_FIELD.sub("NaN", _COMMENT.sub("", text) if drops_comments else text)
    text = "\n".join(text.splitlines())
    tokens = tokenize_output([PrintedText(text, None)], is_python=is_python)
    newlines = [match.start() for match in re.finditer("\n", tokens.text)]

    def locate_lines(offsets: list[int]) -> Array:
        return np.searchsorted(newlines, offsets) + 1

    lines = locate_lines(tokens.starts)
    indices = np.flatnonzero(np.array(tokens.flags, int) & IN_NAME == 0)
    has_words = np.isin(
        lines[indices], locate_lines([m.start() for m in _WORD.finditer(tokens.text)])
    )
    is_header = np.isin(
        lines[indices], locate_lines([m.start() for m in _COMMENT.finditer(tokens.text)])
    )
    if not has_words.all():
        is_header[: has_words.argmin()] = True
    header, body = indices[is_header], indices[~is_header]
    row_lengths = np.unique(lines[body], return_counts=True)[1]
    if len(set(row_lengths.tolist())) == 1:
        body = body.reshape(len(row_lengths), -1)
        for column in body.T if len(body) > 1 else body:
            _refine_precision(tokens, column.tolist())
    numbers = Numbers(np.array(tokens.values), np.array(tokens.units), lines)
    is_prose = has_words[~is_header].any() or not body.size
    return Table(numbers.select(header), numbers.select(body), None if is_prose else row_lengths)


def _refine_precision(tokens: Tokens, indices: list[int]) -> None:
    """Set the units of one column by its other numbers, since its format is not known."""
    fractions = {tokens.get_spelling(i).partition(".")[2] for i in indices}
    lengths = set(map(len, fractions))
    is_fixed = len(lengths) == 1 < len(fractions) and all(map(str.isdigit, fractions))
    if is_fixed and len(indices) >= MIN_FIXED_COLUMN_LENGTH:
        unit = 10.0 ** -lengths.pop()
        for index in indices:
            tokens.units[index] = unit
    else:
        share_precision(tokens, indices)


def list_table_leaves(key: str, table: Table) -> Iterator[tuple[str, Array]]:
    yield f"{key}:header", table.header.values
    yield f"{key}:body", table.body.values


def compare_tables(key: str, expected: Table, actual: Table, judge: Judge) -> Result:
    """Return the result of two files, of which the reference's has numbers."""
    is_report = expected.row_lengths is None or actual.row_lengths is None
    if is_report and (result := _compare_in_order(key, expected, actual, judge)):
        return result
    body = _drop_default_header(expected.body, actual.body)
    results = []
    if body.values.shape[::-1] == expected.body.values.shape != body.values.shape and (
        1 in body.values.shape
    ):
        # `np.savetxt` writes a 1-D array as a column.
        body = Numbers(*(array.T for array in body))
        results.append(Result(Status.NOTE, "one side writes a row, and the other a column"))
    is_same_layout = body.values.shape == expected.body.values.shape and (
        body.values.ndim == 2 or np.array_equal(expected.row_lengths, actual.row_lengths)  # type: ignore[arg-type]
    )
    if not expected.body.values.size:
        return _report_layout(f"{key}:header", expected.header, _merge_numbers(actual), judge)
    if not is_same_layout:
        return _report_layout(f"{key}:body", expected.body, body, judge)
    results.append(_judge_numbers(f"{key}:body", expected.body, body, judge))
    if expected.header.values.size == actual.header.values.size:
        results.append(_judge_numbers(f"{key}:header", expected.header, actual.header, judge))
    elif expected.header.values.size:
        results.append(
            Result(Status.NOTE, "its rows agree, and the numbers in its header are not compared")
        )
    return merge_results(results)


def _merge_numbers(table: Table) -> Numbers:
    return Numbers(*map(np.append, table.header, table.body))


def _compare_in_order(key: str, expected: Table, actual: Table, judge: Judge) -> Result | None:
    """Return the result of two reports that have as many numbers, wherever their lines break."""
    merged = _merge_numbers(actual)
    header_size, shape = expected.header.values.size, expected.body.values.shape
    if merged.values.size == header_size + expected.body.values.size:
        header, body = merged.select(slice(header_size)), merged.select(slice(header_size, None))
        return merge_results(
            [
                _judge_numbers(f"{key}:header", expected.header, header, judge),
                _judge_numbers(
                    f"{key}:body", expected.body, Numbers(*(a.reshape(shape) for a in body)), judge
                ),
            ]
        )
    return None


def _drop_default_header(expected: Numbers, actual: Numbers) -> Numbers:
    """Return `actual` without the column labels 0, 1, 2 that pandas writes by default."""
    values = actual.values
    has_extra_row = values.ndim == 2 and len(values) == len(expected.values) + 1
    is_header = has_extra_row and np.array_equal(values[0], np.arange(values.shape[1]))
    # A single 0 above one column may as well be a further entry.
    return actual.select(slice(1, None)) if is_header and values.shape[1] > 1 else actual


def _judge_numbers(key: str, expected: Numbers, actual: Numbers, judge: Judge) -> Result:
    def name_entry(index: tuple[int, ...]) -> str:
        line_number = expected.line_numbers[index]
        is_earlier = (
            expected.line_numbers.ravel()[: np.ravel_multi_index(index, expected.values.shape)]
            == line_number
        )
        return f"number {is_earlier.sum() + 1} of line {line_number}"

    resolution = HALF_UNIT * np.maximum(expected.units, actual.units)
    result = judge_array(judge, key, expected.values, actual.values, name_entry, resolution)
    if result.status is Status.DIFFERS:
        return result._replace(cause=find_array_cause(expected.values, actual.values))
    return result._replace(relative_error=0.0)  # the error of printing is not one of the port


def _report_layout(key: str, expected: Numbers, actual: Numbers, judge: Judge) -> Result:
    if reason := judge.describe_instability(key):
        return Result(Status.NOT_COMPARED, reason)
    texts = [
        f"{len(values)} row(s) of {values.shape[1]} number(s)"
        if values.ndim == 2
        else f"{values.size} numbers on {len(set(line_numbers.tolist()))} lines"
        for values, _, line_numbers in (expected, actual)
    ]
    cause = None
    if actual.values.shape == expected.values.shape[::-1]:
        transposed = Numbers(*(array.T for array in actual))
        resolution = np.maximum(expected.units, transposed.units)
        if (
            expected.values.ndim == 2
            and np.isclose(expected.values, transposed.values, 1e-9, resolution).all()
        ):
            cause = "It is transposed."
    return Result(
        Status.DIFFERS, f"it has {texts[0]} in Octave and {texts[1]} in the port", cause=cause
    )
