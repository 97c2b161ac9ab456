"""Values as text: as an Octave expression, or as a grid of aligned numbers."""

import math
from collections.abc import Iterable
from itertools import chain

import numpy as np

from .arguments import Argument, Case
from .comparands import Comparand, is_python_none
from .conversion import has_inexact_integer
from .model import (
    CLASS_NAMES,
    Array,
    CellArray,
    CharArray,
    FunctionHandle,
    Opaque,
    SampledFunction,
    Shape,
    SparseMatrix,
    Struct,
    Value,
    get_class_name,
)

# A value with more elements would not fit in a few lines, so it is summarised.
MAX_LITERAL_ELEMENTS = 60
_SUMMARY_ELEMENTS = 4
# One digit more than grading's tolerance resolves, so that a failing difference is visible.
_GRID_DIGITS = 9
# A type name comes from the code under test, so its length is limited.
_MAX_TYPE_NAME_LENGTH = 60
# Text and containers are shown in full up to about ten lines, so that a call can be repeated.
MAX_LITERAL_CHARACTERS = 800
# Significant digits: the default, one intermediate step, and enough to distinguish any doubles.
SHORT_DIGITS = 6
_MEDIUM_DIGITS = 12
_ROUND_TRIP_DIGITS = 17
_ESCAPE_SEQUENCES = {"\n": r"\n", "\t": r"\t", "\r": r"\r", '"': r"\"", "\\": r"\\"}


def format_number(value: complex, digits: int | None = None) -> str:
    """Return `value` to `digits` digits, or by default as the shortest text that reads back."""
    if isinstance(value, complex):
        sign = "-" if value.imag < 0 else "+"
        return f"{format_number(value.real, digits)}{sign}{format_number(abs(value.imag), digits)}i"
    text = repr(float(value)).removesuffix(".0") if digits is None else f"{value:.{digits}g}"
    return text.replace("nan", "NaN").replace("inf", "Inf")


def choose_digit_count(expected: complex, actual: complex) -> int:
    """Return the smallest precision that shows `expected` and `actual` differ, with one spare."""
    for digits in (SHORT_DIGITS, _MEDIUM_DIGITS):
        if format_number(expected, digits - 1) != format_number(actual, digits - 1):
            return digits
    return _ROUND_TRIP_DIGITS


def format_shape(shape: Shape) -> str:
    """Return a shape such as `3x2`, or words for a Python shape that Octave does not have."""
    if len(shape) > 1:
        return "x".join(map(str, shape))
    return f"1-D of {shape[0]}" if shape else "scalar"


def format_value(value: Argument | Value, digits: int | None = None) -> str:
    """Return an Octave expression for `value`, or a summary in parentheses if it is large.

    A handle is only its text: `format_captured_variables` gives the rest.
    """
    match value:
        case Opaque():
            return f"({escape_text(value.class_name[:_MAX_TYPE_NAME_LENGTH])})"
        case FunctionHandle() | SampledFunction():
            return escape_text(value.text[:MAX_LITERAL_CHARACTERS])
        case CharArray():
            text = _format_characters(value)
        case SparseMatrix():
            text = _format_sparse(value, digits)
        case CellArray() | Struct():
            text = _format_container(value, digits)
        case _:
            return _format_array(np.asarray(value), digits)
    if text and len(text) <= MAX_LITERAL_CHARACTERS:
        return text
    return f"({describe_value(value)})"


def describe_value(value: Value) -> str:
    """Return the size and class of an Octave value, as in `2x3 sparse double`."""
    if isinstance(value, Opaque | FunctionHandle | SampledFunction):
        return escape_text(get_class_name(value))
    words = [format_shape(value.shape)]
    if isinstance(value, SparseMatrix):
        words.append("sparse")
    numbers = value.data if isinstance(value, SparseMatrix) else value
    if isinstance(numbers, np.ndarray) and numbers.dtype.kind == "c":
        words.append("complex")
    return " ".join([*words, get_class_name(value)])


def escape_text(text: str) -> str:
    """Return `text` with an escape sequence for each character that is not printable."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def quote_text(text: bytes) -> str:
    """Return an Octave string of the bytes `text`, double-quoted if it needs escape sequences."""
    decoded = text.decode(errors="surrogateescape")
    if decoded.isprintable():
        return "'" + decoded.replace("'", "''") + "'"
    return '"' + "".join(map(_escape_character, decoded)) + '"'


def _escape_character(char: str) -> str:
    if char in _ESCAPE_SEQUENCES:
        return _ESCAPE_SEQUENCES[char]
    if char.isprintable():
        return char
    return "".join(f"\\{byte:03o}" for byte in char.encode(errors="surrogateescape"))


def _format_characters(value: CharArray) -> str | None:
    codes = value.codes
    if codes.size > MAX_LITERAL_CHARACTERS or (
        codes.ndim == 2 and len(codes) > MAX_LITERAL_ELEMENTS
    ):
        return None
    if not codes.size:
        return "''" if value.shape == (0, 0) else f"char({_format_empty('zeros', value.shape)})"
    if value.is_text or codes.ndim > 2:
        text = quote_text(codes.tobytes("F"))
        return text if value.is_text else _format_reshape(text, value.shape)
    return f"[{'; '.join(quote_text(row.tobytes()) for row in codes)}]"


def _format_sparse(matrix: SparseMatrix, digits: int | None) -> str | None:
    if matrix.data.size > MAX_LITERAL_ELEMENTS:
        return None
    if not matrix.data.size:
        text = _format_empty("sparse", matrix.shape)
        return f"logical({text})" if matrix.data.dtype == bool else text
    parts = (matrix.rows + 1.0, matrix.columns + 1.0, matrix.data, *matrix.shape)
    return f"sparse({', '.join(format_value(part, digits) for part in parts)})"


def _format_container(container: CellArray | Struct, digits: int | None) -> str | None:
    shape = container.shape
    if math.prod(shape) > MAX_LITERAL_ELEMENTS:
        return None
    if isinstance(container, CellArray):
        return _format_cells(container.items, shape, digits)
    if len(container.fields) > MAX_LITERAL_ELEMENTS:
        return None
    if not container.fields and not container.is_scalar:
        return f"repmat(struct(), {', '.join(map(str, shape))})"
    fields = []
    for name, items in container.fields.items():
        # struct() takes a cell array for the values of its elements.
        is_bare = container.is_scalar and not isinstance(items[0], CellArray)
        text = format_value(items[0], digits) if is_bare else _format_cells(items, shape, digits)
        fields.append(f"{quote_text(name.encode())}, {text}")
    return f"struct({', '.join(fields)})"


def _format_cells(items: tuple[Value, ...], shape: Shape, digits: int | None) -> str:
    """Return the cell literal of the column-major `items`."""
    if not items:
        return _format_empty("cell", shape) if any(shape) else "{}"
    # Inside braces, the body of a handle would end at its first space.
    texts = [
        f"({text})" if isinstance(item, FunctionHandle) and " " in text else text
        for item in items
        for text in [format_value(item, digits)]
    ]
    row_count = shape[0] if len(shape) == 2 else 1
    text = "{" + "; ".join(", ".join(texts[row::row_count]) for row in range(row_count)) + "}"
    return _format_reshape(text, shape) if len(shape) > 2 else text


def _format_empty(function_name: str, shape: Shape) -> str:
    return f"{function_name}({', '.join(map(str, shape))})"


def _format_reshape(text: str, shape: Shape) -> str:
    return f"reshape({text}, {', '.join(map(str, shape))})"


def _format_array(array: Array, digits: int | None) -> str:
    # A 0-d int64 array is a Python int, which is a double in Octave.
    is_python_int = array.ndim == 0 and array.dtype == np.int64
    class_name = "double" if is_python_int else CLASS_NAMES.get(array.dtype, "double")
    is_usual_class = class_name in ("double", "logical")
    if array.size > MAX_LITERAL_ELEMENTS:
        numbers = ", ".join(_format_entries(array.ravel("F")[:_SUMMARY_ELEMENTS], digits))
        suffix = "" if is_usual_class else f" {class_name}"
        return f"({format_shape(array.shape)}{suffix}: {numbers}, ...)"
    if array.size == 0:
        text = _format_empty("zeros", array.shape)
        return text if is_usual_class else f"{class_name}({text})"
    entries = _format_entries(array.ravel("F"), digits)
    if not is_usual_class and array.dtype.kind in "iu" and has_inexact_integer(array):
        # A literal in a double matrix would be rounded.
        entries, class_name = [f"{class_name}({entry})" for entry in entries], "double"
    row_count = len(array) if 0 < array.ndim <= 2 else 1
    text = "; ".join(", ".join(entries[row::row_count]) for row in range(row_count))
    text = text if array.size == 1 else f"[{text}]"
    text = _format_reshape(text, array.shape) if array.ndim > 2 else text
    return text if class_name == "double" else f"{class_name}({text})"


def _format_entries(entries: Array, digits: int | None) -> list[str]:
    if entries.dtype.kind in "iu":
        return list(map(str, entries.tolist()))
    if entries.dtype == np.float32 and digits is None:  # the shortest text that reads back
        return [format_number(float(str(entry))) for entry in entries]
    return [format_number(number, digits) for number in entries.tolist()]


def format_captured_variables(values: Iterable[Argument]) -> list[str]:
    """Return the assignments that the handles in `values` need, in an order that Octave can run."""
    assignments = []
    for value in values:
        if isinstance(value, CellArray):
            assignments += format_captured_variables(value.items)
        elif isinstance(value, Struct):
            assignments += format_captured_variables(chain.from_iterable(value.fields.values()))
        elif isinstance(value, FunctionHandle):
            variables = value.captured_variables
            assignments += format_captured_variables(variables.values())
            assignments += [f"{name} = {format_value(item)}" for name, item in variables.items()]
    return list(dict.fromkeys(assignments))


def format_call(name: str, case: Case) -> str:
    """Return the Octave call of the function `name` on `case`."""
    call = f"{name}({', '.join(map(format_value, case))})"
    assignments = format_captured_variables(case)
    return f"{call} with {', '.join(assignments)}" if assignments else call


def format_grid(value: Argument | Comparand | None, max_rows: int, max_columns: int) -> str:
    """Return the top left corner of `value` in right-aligned columns, or a description of it."""
    if value is None or is_python_none(value):
        return "nothing"
    if isinstance(value, Opaque):
        return f"a {value.class_name[:_MAX_TYPE_NAME_LENGTH]}, not numbers"
    array = np.atleast_2d(np.asarray(value))
    shape = " x ".join(map(str, array.shape))
    if not array.size or array.ndim > 2:
        return f"an array of {shape}"
    corner = array[:max_rows, :max_columns]
    # Adding 0 turns -0 into 0, and a logical into a number.
    cells = [[f"{number + 0:.{_GRID_DIGITS}g}" for number in row] for row in corner.tolist()]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["  ".join(map(str.rjust, row, widths)) for row in cells]
    if corner.shape != array.shape:
        lines.append(f"(part of {shape})")
    return "\n".join(lines)
