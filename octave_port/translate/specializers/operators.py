"""Octave's operators, each in the plainest NumPy form that the operands' shapes make safe."""

import math
from dataclasses import replace

from octave_port.translate.analysis.sizes import ZERO, broadcast_sizes, create_unknown, join_sizes
from octave_port.translate.analysis.types import (
    BOOL,
    BOOL_SCALAR,
    COMPLEX,
    FLOAT,
    INT,
    MAX_LENGTH,
    Form,
    Type,
    create_int_type,
)
from octave_port.translate.specializers.code import (
    Code,
    Level,
    condition,
    constant,
    infix,
    logical,
    matrix,
    not_bool,
    number_if_single,
    numeric,
    real,
    shifted,
)

AS_ROW, AS_COLUMN = ".reshape(1, -1)", ".reshape(-1, 1)"
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
# A product of two lengths stays an int. One of three could wrap round in NumPy, so it is a float.
_LARGEST_INT = 256 * MAX_LENGTH**2
_MOST_TERMS = 32


def unary(operator: str, operand: Code) -> Code:
    known = numeric(operand).type
    if operator in ("'", ".'"):
        return transpose(operand, conjugate=operator == "'")
    if operator == "!":
        return _negation(operand)
    operand = not_bool(operand)
    if operator == "+":
        return operand
    if operand.literal:
        return constant(-operand.literal)
    known = operand.type
    symbolic_bound = known.value * -1 if known.is_int else None
    result = replace(known, low=-known.high, high=-known.low, symbolic_bound=symbolic_bound)
    return Code(f"-{operand.within(Level.POWER)}", result, Level.SIGN)


def transpose(operand: Code, *, conjugate: bool = False) -> Code:
    if conjugate and "complex" in operand.type.kinds:
        operand = Code(f"np.conj({operand})", operand.type)
    if operand.type.is_scalar:
        return operand
    known = (operand := matrix(operand)).type
    result = replace(known, rows=known.columns, columns=known.rows)
    if operand.level == Level.ATOM and operand.text.endswith(AS_ROW):
        return replace(operand, text=operand.text.removesuffix(AS_ROW) + AS_COLUMN, type=result)
    return operand.view(".T", result)


def _negation(operand: Code) -> Code:
    known = (operand := number_if_single(operand)).type
    if known.kinds != BOOL and (known.is_int or (known.is_integral and known.form == "matrix")):
        return binary("==", operand, constant(0))
    if known.form == "number":
        return Code(f"not {logical(operand).within(Level.NOT)}", BOOL_SCALAR, Level.NOT)
    flags = logical(matrix(operand))
    return Code(f"~{flags.within(Level.SIGN)}", flags.type, Level.SIGN)


def binary(operator: str, a: Code, b: Code) -> Code:
    a, b = numeric(a), numeric(b)
    if operator in ("&&", "||"):
        word, level = ("and", Level.AND) if operator == "&&" else ("or", Level.OR)
        return infix(condition(a), word, condition(b), level, BOOL_SCALAR)
    if operator in ("&", "|"):
        level = Level.BIT_AND if operator == "&" else Level.BIT_OR
        return infix(logical(a), operator, logical(b), level, _flags(a, b))
    if operator in COMPARISONS:
        if operator not in ("==", "!="):
            a, b = real(a), real(b)
        if a.parts and b.literal is not None:
            base, offset = a.parts
            a, b = base, constant(b.literal - offset)
        return infix(a, operator, b, Level.COMPARISON, _flags(a, b))
    if operator == ".\\" or (operator == "\\" and a.type.is_scalar):
        return binary("./", b, a)
    if operator == ".^" or (operator == "^" and a.type.is_scalar and b.type.is_scalar):
        return _power(a, b)
    if operator == "*" and not (a.type.is_scalar or b.type.is_scalar):
        return _matrix_product(a, b)
    if operator in ("^", "\\") or (operator == "/" and not b.type.is_scalar):
        return _matrix_operation(operator, a, b)
    return _arithmetic(operator[-1], *_not_both_whole_kinds(a, b))


def outline(a: Type, b: Type) -> Type:
    """The form and size of an elementwise result."""
    forms = {a.form, b.form}
    form: Form = (
        "matrix"
        if "matrix" in forms
        else "number_or_matrix"
        if "number_or_matrix" in forms
        else "number"
    )
    has_vector_shape = (
        (a.is_vector and b.is_scalar)
        or (a.is_scalar and b.is_vector)
        or (a.is_vector and a.shape == b.shape)
    )
    return Type(
        form,
        broadcast_sizes(a.rows, b.rows),
        broadcast_sizes(a.columns, b.columns),
        has_vector_shape=has_vector_shape,
    )


def _flags(a: Code, b: Code) -> Type:
    return replace(
        outline(a.type, b.type).with_elements(BOOL), is_native=a.type.is_native and b.type.is_native
    )


def _not_both_whole_kinds(a: Code, b: Code) -> tuple[Code, Code]:
    """Booleans may meet floats, but with ints or booleans they would not give floats."""

    def adapt(this: Code, other: Code) -> Code:
        if this.literal is not None and "bool" in other.type.kinds:
            return Code(f"{this}.0", replace(this.type, kinds=FLOAT), this.level)
        safe = other.type.kinds <= COMPLEX or other.literal is not None
        return this if safe else not_bool(this)

    a = adapt(a, b)
    return a, adapt(b, a)


def _arithmetic(operator: str, a: Code, b: Code) -> Code:
    x, y = a.type, b.type
    low, high = _bounds(operator, x, y)
    if operator == "*" and a.text == b.text:
        low = max(low, 0)
    level = Level.SUM if operator in "+-" else Level.PRODUCT
    is_native = x.is_native and y.is_native
    # Two numbers that both grow in a loop can double at each turn. A counter cannot.
    multiplies = operator == "*" or not (_is_bounded(x) or _is_bounded(y))
    if x.is_int and y.is_int and operator != "/" and (level == Level.PRODUCT or not multiplies):
        if level == Level.SUM and b.literal is not None:
            return shifted(a, b.literal if operator == "+" else -b.literal)
        if operator == "+" and a.literal is not None:
            return shifted(b, a.literal)
        if level == Level.SUM and a.parts:
            return shifted(_arithmetic(operator, a.parts[0], b), a.parts[1])
        terms = len(x.value.terms) * len(y.value.terms)
        if level == Level.SUM or max(-low, high) < _LARGEST_INT:
            combine = {"+": x.value.__add__, "-": x.value.__sub__, "*": x.value.__mul__}[operator]
            value = combine(y.value) if terms <= _MOST_TERMS else create_unknown(low)
            return infix(
                a,
                operator,
                b,
                level,
                replace(create_int_type(value, low, high), is_native=is_native),
            )
    shape = outline(x, y)
    kinds = COMPLEX if "complex" in x.kinds | y.kinds else FLOAT
    if "int" in x.kinds & y.kinds and operator != "/":
        if multiplies and x.form == "number" and "complex" not in x.kinds:
            a = Code(f"float({a})", x)
        elif multiplies:
            a = infix(Code("1.0", x), "*", a, Level.PRODUCT, x)
        else:
            kinds |= INT
    result = shape.with_elements(
        kinds, low, high, is_integral=x.is_integral and y.is_integral and operator != "/"
    )
    if operator == "/" and is_native and y.low <= 0 <= y.high:
        return Code(f"np.divide({a}, {b})", result)
    return infix(a, operator, b, level, replace(result, is_native=is_native))


def _is_bounded(known: Type) -> bool:
    return max(-known.low, known.high) < _LARGEST_INT


def _bounds(operator: str, x: Type, y: Type) -> tuple[float, float]:
    if operator == "+":
        corners = [x.low + y.low, x.high + y.high]
    elif operator == "-":
        corners = [x.low - y.high, x.high - y.low]
    elif operator == "*":
        corners = [p * q if p and q else 0 for p in (x.low, x.high) for q in (y.low, y.high)]
    elif x.low >= 0 and y.low >= 0:
        corners = [0, x.high / y.low if y.low else math.inf]
    else:
        return -math.inf, math.inf
    if any(math.isnan(corner) for corner in corners):
        return -math.inf, math.inf
    return float(min(corners)), float(max(corners))


def _power(base: Code, exponent: Code) -> Code:
    base, exponent = not_bool(base), not_bool(exponent)
    x, p = base.type, exponent.type
    shape = outline(x, p)
    if "complex" in x.kinds | p.kinds or not (x.low >= 0 or p.is_integral):
        return Code(f"rt.power({base}, {exponent})", shape.with_elements(COMPLEX))
    n = exponent.literal
    low = 0 if x.low >= 0 or (n is not None and n % 2 == 0) else -math.inf
    result = shape.with_elements(
        FLOAT, low, is_integral=x.is_integral and p.is_integral and p.low >= 0
    )
    largest = max(-x.low, x.high, 1)
    if x.is_int and n is not None and n >= 0 and n * math.log2(largest) < 63:
        exact = create_int_type(create_unknown(max(low, -(largest**n))), high=largest**n)
        return infix(base, "**", exponent, Level.POWER, replace(exact, is_native=x.is_native))
    # Python's own numbers raise on overflow, and NumPy's ints on a negative exponent.
    if all(each.is_native or "int" in each.kinds for each in (x, p)):
        return Code(f"np.float_power({base}, {exponent})", result)
    return infix(base, "**", exponent, Level.POWER, result)


def _matrix_product(a: Code, b: Code) -> Code:
    x, y = a.type, b.type
    low = 0 if (x.low >= 0 and y.low >= 0) or _transposes(a, b) else -math.inf
    # `*` scales when either side turns out to be 1 x 1, where `@` would fail.
    if x.columns == y.rows or (x.is_nonscalar and y.is_nonscalar):
        a, b = matrix(a), matrix(b)
        a = not_bool(a) if "bool" in y.kinds else a
        kinds = COMPLEX if "complex" in x.kinds | y.kinds else FLOAT
        result = Type("matrix", x.rows, y.columns).with_elements(
            kinds, low, is_integral=x.is_integral and y.is_integral
        )
        return infix(a, "@", b, Level.PRODUCT, result)
    rows = x.rows if x.is_nonscalar else join_sizes(x.rows, y.rows)
    columns = y.columns if y.is_nonscalar else join_sizes(x.columns, y.columns)
    return Code(f"rt.mtimes({a}, {b})", Type("matrix", rows, columns, low=low))


def _transposes(a: Code, b: Code) -> bool:
    """`d' * d` for a vector, a sum of squares."""
    mirrored = f"{a.atom}.T" == b.text or f"{b.atom}.T" == a.text
    return mirrored and Type("matrix", a.type.rows, b.type.columns).is_scalar


def _matrix_operation(operator: str, a: Code, b: Code) -> Code:
    x, y = a.type, b.type
    rows, columns = create_unknown(), create_unknown()
    if operator == "^":
        rows, columns = x.shape if ZERO not in x.shape else (rows, columns)
    elif operator == "\\" and (x.is_nonscalar or x.rows == y.rows):
        rows, columns = x.columns, y.columns
    elif operator == "/" and (y.is_nonscalar or x.columns == y.columns):
        rows, columns = x.rows, y.rows
    name = {"^": "mpower", "\\": "mldivide", "/": "mrdivide"}[operator]
    complex_ = "complex" in x.kinds | y.kinds or (operator == "^" and not y.is_integral)
    result = Type("matrix", rows, columns, COMPLEX if complex_ else FLOAT)
    return Code(f"rt.{name}({a}, {b})", result)
