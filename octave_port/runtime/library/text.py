"""Formatted text, for progress lines and error messages."""

import math
import re
from typing import Any

from octave_port.runtime.core.values import double

_FIELD_PATTERN = re.compile(r"(%[-+ 0#]*\d*(?:\.\d+)?)l?([diufeEgGsc])|%%")
# Octave's `num2str` shows four decimals of a number from 1 up, within the precision of a double.
_MIN_DIGITS, _MAX_DIGITS = 5, 16


def sprintf(template: str, *values: Any) -> str:
    """Return `template` filled in, and repeated until `values`, read column-major, run out."""
    items = [
        item
        for value in values
        for item in ([value] if isinstance(value, str) else double(value).T.flat)
    ]
    parts, consumed_count = [], 0
    while True:
        start, previous_count = 0, consumed_count
        for field in _FIELD_PATTERN.finditer(template):
            parts.append(template[start : field.start()])
            start = field.end()
            if field[0] == "%%":
                parts.append("%")
            elif consumed_count < len(items):
                parts.append(_format_field(field[1], field[2], items[consumed_count]))
                consumed_count += 1
            elif items:
                return "".join(parts)
        parts.append(template[start:])
        if consumed_count in (previous_count, len(items)):
            return "".join(parts)


def _format_field(flags: str, conversion: str, item: Any) -> str:
    """Return `item` formatted by the field of `flags` and `conversion`, such as `%8.2` and `f`."""
    if isinstance(item, str):
        return f"{flags}s" % item
    number = float(item.real)
    if not math.isfinite(number):
        name = "NaN" if math.isnan(number) else "Inf" if number > 0 else "-Inf"
        return f"{flags.partition('.')[0]}s" % name
    if conversion in "diusc" and number % 1 != 0:
        conversion = "g"
    return f"{flags}{conversion}" % (int(number) if conversion in "sc" else number)


def fprintf(template: str, *values: Any) -> None:
    """Print `sprintf(template, *values)` to standard output."""
    print(sprintf(template, *values), end="")


def num2str(value: Any, precision: Any = None) -> str:
    """Return `value` with Octave's digits. The elements of a matrix are two spaces apart."""
    if isinstance(value, str):
        return value
    if isinstance(precision, str):
        return sprintf(precision, value).strip()
    return "  ".join(_format_number(float(x), precision) for x in double(value).flat)


def _format_number(number: float, precision: float | None) -> str:
    if precision is None and (number % 1 == 0 or not math.isfinite(number)):
        return sprintf("%d", number)
    digits = precision or _count_default_digits(number)
    return sprintf(f"%.{int(digits)}g", number)


def _count_default_digits(number: float) -> int:
    """Return the number of significant digits that `num2str` shows of a fractional `number`."""
    exponent = math.floor(math.log10(abs(number)))
    return min(max(exponent, 0) + _MIN_DIGITS, _MAX_DIGITS)
