"""A piece of Python with the type of its value, and the conversions between forms."""

import keyword
from dataclasses import dataclass, replace
from enum import IntEnum

from octave_port.translate.analysis.sizes import ONE, Size, create_unknown
from octave_port.translate.analysis.types import (
    BOOL,
    BOOL_SCALAR,
    FLOAT,
    INT,
    MAX_LENGTH,
    NUMERIC_FORMS,
    Type,
    create_int_type,
)
from octave_port.translate.ir import UnsupportedError
from octave_port.translate.limits import MAX_EXPRESSION_CHARACTERS

# Python's precedence, loosest first.
Level = IntEnum("Level", "LAMBDA OR AND NOT COMPARISON BIT_OR BIT_AND SUM PRODUCT SIGN POWER ATOM")

_USED_BY_OUTPUT = "np rt range len bool int float print warnings ValueError"
_RESERVED = {*keyword.kwlist, *_USED_BY_OUTPUT.split()}


def python_name(name: str) -> str:
    """`lambda` becomes `lambda_`, and so `lambda_` has to become `lambda__`."""
    return f"{name}_" if name.rstrip("_") in _RESERVED else name


@dataclass(frozen=True)
class Code:
    text: str
    type: Type
    level: Level = Level.ATOM
    # The variables whose memory it may share.
    shares: frozenset[str] = frozenset()
    # For an int written `base + offset`, so that `i + 1` less one is `i`.
    parts: "tuple[Code, int] | None" = None

    def __post_init__(self) -> None:
        if len(self.text) > MAX_EXPRESSION_CHARACTERS:
            raise UnsupportedError("this expression is too long; split it into several statements")

    def __str__(self) -> str:
        return self.text

    def within(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"

    @property
    def atom(self) -> str:
        return self.within(Level.ATOM)

    @property
    def literal(self) -> int | None:
        return int(self.text) if self.text.removeprefix("-").isdecimal() else None

    def view(self, suffix: str, result: Type) -> "Code":
        return Code(self.atom + suffix, result, shares=self.shares)


@dataclass(frozen=True)
class Several:
    """A call that returns a tuple."""

    text: str
    types: tuple[Type, ...]
    shares: frozenset[str] = frozenset()


def constant(number: int) -> Code:
    return Code(
        str(number),
        create_int_type(Size.from_value(number)),
        Level.SIGN if number < 0 else Level.ATOM,
    )


def infix(left: Code, operator: str, right: Code, level: Level, result: Type) -> Code:
    # `**` groups to the right, and comparisons would chain.
    tight_left = level in (Level.POWER, Level.COMPARISON)
    right_level = Level.SIGN if level == Level.POWER else level + 1
    text = f"{left.within(level + tight_left)} {operator} {right.within(right_level)}"
    return Code(text, result, level)


def shifted(code: Code, by: int) -> Code:
    """An int plus a constant."""
    if code.literal is not None:
        return constant(code.literal + by)
    base, offset = code.parts or (code, 0)
    if (offset := offset + by) == 0:
        return base
    known = code.type
    result = replace(
        known, symbolic_bound=known.value + by, low=known.low + by, high=known.high + by
    )
    total = infix(base, "+" if offset > 0 else "-", constant(abs(offset)), Level.SUM, result)
    return replace(total, parts=(base, offset))


def numeric(code: Code) -> Code:
    if code.type.form not in NUMERIC_FORMS:
        what = "text" if code.type.form == "text" else "a function handle"
        raise UnsupportedError(f"using {what} (`{code.text[:40]}`) as a number is not supported")
    return code


def matrix(code: Code) -> Code:
    known = numeric(code).type
    if known.form == "matrix":
        return code
    result = known.as_matrix(*known.shape, has_vector_shape=known.has_vector_shape)
    return Code(f"rt.as_matrix({code})", result, shares=code.shares)


def number_if_single(code: Code) -> Code:
    if code.type.form in ("matrix", "number_or_matrix") and code.type.is_scalar:
        boxed = matrix(code)
        return Code(f"{boxed.atom}[0, 0]", boxed.type.as_element())
    return code


def not_bool(code: Code) -> Code:
    """NumPy adds booleans as `or`, refuses to negate them, and takes their `exp` in float16."""
    known = numeric(code).type
    if "bool" not in known.kinds:
        return code
    result = replace(known, kinds=known.kinds - BOOL - INT | FLOAT)
    if known.form == "number" and "complex" not in known.kinds:
        return Code(f"float({code})", replace(result, is_native=True))
    if known.form == "matrix" and "complex" not in known.kinds:
        return Code(f"{code.atom}.astype(float)", result)
    result = result.as_matrix(*known.shape, has_vector_shape=known.has_vector_shape)
    return Code(f"rt.double({code})", result, shares=code.shares)


def real(code: Code) -> Code:
    if "complex" not in numeric(code).type.kinds:
        return code
    result = replace(code.type, kinds=code.type.kinds - {"complex"})
    return Code(f"rt.real_only({code})", result, shares=code.shares)


def as_int(code: Code) -> Code | None:
    """The value as a Python int, if it is certainly one whole number."""
    code = number_if_single(numeric(code))
    known = code.type
    if known.is_int:
        return code
    if known.form != "number" or not known.is_integral:
        return None
    value = create_unknown(known.low, upper_bound=known.symbolic_bound)
    return Code(f"int({code})", create_int_type(value, known.low, min(known.high, MAX_LENGTH)))


def logical(code: Code) -> Code:
    known = numeric(code).type
    if known.kinds == BOOL:
        return code
    result = replace(known.with_elements(BOOL), is_native=known.is_native)
    if known.kinds <= INT | BOOL or (known.is_integral and known.form == "matrix"):
        return infix(code, "!=", constant(0), Level.COMPARISON, result)
    return Code(f"rt.logical({code})", result)


def condition(code: Code) -> Code:
    code = number_if_single(numeric(code))
    if code.type.form == "number" and code.type.kinds <= INT | BOOL:
        return logical(code)
    return Code(f"rt.truth({code})", BOOL_SCALAR)


def copied(code: Code) -> Code:
    if code.type.form not in ("matrix", "number_or_matrix"):
        return code
    boxed = matrix(code)
    return Code(f"{boxed.atom}.copy()", boxed.type)


def length_along(code: Code, axis: int) -> Code:
    if numeric(code).type.form == "number":
        return constant(1)
    return Code(f"{matrix(code).atom}.shape[{axis:d}]", create_int_type(code.type.shape[axis], 0))


def element_count(code: Code) -> Code:
    if numeric(code).type.form == "number":
        return constant(1)
    if code.type.columns == ONE:
        return Code(f"len({matrix(code)})", create_int_type(code.type.rows, 0))
    return Code(f"{matrix(code).atom}.size", create_int_type(code.type.count, 0))
