"""What the string literals of a statement say about the numbers that it prints."""

import re
from functools import lru_cache
from typing import NamedTuple

from octave_port.execution.drivers.scripts.precision import UNROUNDED_DECIMALS

# The digits of `%g`, and of `%d` with an argument that is not an integer.
DEFAULT_PRECISION = 6
# Octave's display has at least this many, so an integer in it is one to that precision.
MIN_INTEGER_DIGITS = 5
# `num2str(x, 3)` is the shortest form that is common in Octave.
MIN_OCTAVE_DIGITS = 3
# Python's `3.0` is known to this many decimals, unless its statement has a shorter format.
MIN_ROUNDED_DECIMALS = 2
# pandas prints this many decimals and NumPy 8. Both drop trailing zeros.
MAX_REPR_DECIMALS = 6

_PRINTF_CONVERSION = (
    r"%(?:\(\w+\))?[-+0#]*(?:\d+|\*)?(?:\.(?P<precision>\d+|\*)?)?l?(?P<type>[diufFeEgGsrcxX])"
)
_CONVERSION = re.compile(_PRINTF_CONVERSION + r"|% \d*\.(?P<spaced>\d+)(?P<spaced_type>[feg])")
_FIELD = re.compile(r"\{[\w.\[\]]*(?:![rsa])?(?::([^{}]*(?:\{\w*\}[^{}]*)*))?\}")
_SPEC = re.compile(r"(?:.?[<>=^])?[-+ ]?#?\d*([,_])?(?:\.(\d*))?([dfFeEgG%])?")
_FRAGMENT_BOUNDARY = re.compile(r"\\[nrt]|[\n\r\t\0]")


class Wording(NamedTuple):
    """The fixed text and the number formats of one statement."""

    # The pieces of its literals between conversions and line breaks.
    fragments: tuple[str, ...] = ()
    # The decimals of each `%f` and `%e`, and the digits of each `%g`.
    fixed_decimals: frozenset[int] = frozenset()
    exponent_decimals: frozenset[int] = frozenset()
    general_digits: frozenset[int] = frozenset()
    # Whether a precision is computed, as in `%.*f`.
    has_variable_precision: bool = False
    groups_thousands: bool = False
    conversion_count: int = 0

    def has_dash(self, neighbourhood: str) -> bool:
        """Return whether the dash amid the three characters `neighbourhood` may be in a literal."""
        return any(text.endswith("-") or neighbourhood in text for text in self.fragments)


@lru_cache(maxsize=4096)
def parse_literals(literals: tuple[str, ...]) -> Wording:
    """Return the wording of a statement, whose `literals` may be templates of either language."""
    fragments: list[str] = []
    formats: list[tuple[str | None, str]] = []
    groups_thousands = False
    for literal in literals:
        literal = literal.replace("%%", "\1")
        for match in _CONVERSION.finditer(literal):
            precision = match["precision"] or match["spaced"]
            formats.append((precision, match["type"] or match["spaced_type"]))
        specs = _FIELD.findall(literal)
        # The format spec of an f-string is a literal of its own.
        is_spec = re.search(r"\.\d*[fFeEgG%]$|^\D?[<>^]?\d*\.\d$|[,_]d$|^[<>^]\d+,?$", literal)
        if literal in ("f", "e", "g", ",") or (is_spec and _SPEC.fullmatch(literal)):
            specs.append(literal)
            literal = "" if is_spec else literal
        for spec in specs:
            if parsed := _SPEC.fullmatch(re.sub(r"\{\w*\}", "", spec)):
                groups_thousands |= bool(parsed[1])
                precision = "*" if parsed[2] == "" else parsed[2]
                formats.append((precision, parsed[3] or ("g" if precision else "s")))
        if literal.endswith(".") and _SPEC.fullmatch(literal) and {"f", "e", "g"} & {*literals}:
            formats.append(("*", "f"))
        text = _FIELD.sub("\0", _CONVERSION.sub("\0", literal)).replace("\1", "%")
        fragments += filter(None, _FRAGMENT_BOUNDARY.split(text))
        if "\0" not in text and _FRAGMENT_BOUNDARY.search(text):  # a paragraph, with its numbers
            fragments.append(text.replace("\\n", "\n").replace("\\t", "\t"))

    def collect_precisions(types: str) -> frozenset[int]:
        return frozenset(
            int(precision or DEFAULT_PRECISION)
            for precision, conversion_type in formats
            if conversion_type in types and precision != "*"
        )

    return Wording(
        tuple(dict.fromkeys(fragments)),
        collect_precisions("fF%"),
        collect_precisions("eE"),
        collect_precisions("gG"),
        any(precision == "*" for precision, _ in formats),
        groups_thousands,
        len(formats),
    )


def remove_conversions(template: str) -> list[str]:
    """Return the lines of a printf `template`, with a space for each conversion."""
    return re.split(r"\\n|\n", _CONVERSION.sub(" ", template).replace("\\t", " "))


class NumberForm(NamedTuple):
    """How a number is written, which is all that its precision depends on."""

    # Significant digits before the point, or minus the zeros that follow it in a number below 1.
    integer_digits: int
    decimals: int
    has_point: bool
    has_exponent: bool
    is_zero: bool
    ends_with_zero: bool
    is_integer: bool


@lru_cache(maxsize=4096)
def count_known_decimals(
    form: NumberForm, wording: Wording, is_python: bool, min_decimals: int, is_display: bool
) -> float:
    """Return the decimals to which a mantissa is known. Trailing zeros may have been dropped."""
    decimals = form.decimals
    formats = wording.exponent_decimals if form.has_exponent else wording.fixed_decimals
    if decimals in formats or wording.has_variable_precision:
        return decimals
    if form.ends_with_zero and not (is_python and decimals == 1):
        return decimals
    if form.is_zero and not (form.has_point and is_python and min_decimals < UNROUNDED_DECIMALS):
        return float("inf")
    if wording.general_digits and not form.is_zero:
        return max(decimals, min(wording.general_digits) - form.integer_digits)
    if not form.has_point:
        return MIN_INTEGER_DIGITS - min(form.integer_digits, MIN_INTEGER_DIGITS)
    if form.has_exponent and form.integer_digits < 1 and not form.is_zero:  # a scale factor
        return decimals
    if not is_python:
        # A display of a matrix has common decimals, however few digits they leave a small entry.
        is_fixed = (
            decimals > 1 if is_display and not wording.fragments else decimals > MIN_OCTAVE_DIGITS
        )
        return decimals if is_fixed else max(decimals, MIN_OCTAVE_DIGITS - form.integer_digits)
    if form.is_integer:
        decimals = min([MIN_ROUNDED_DECIMALS, *formats])
    return max(decimals, min(min_decimals, MAX_REPR_DECIMALS))
