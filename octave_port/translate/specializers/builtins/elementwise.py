"""Constants, functions of each element, and the operators by name."""

import math
import sys
from dataclasses import replace

from octave_port.translate import ir
from octave_port.translate.analysis.sizes import create_unknown
from octave_port.translate.analysis.types import BOOL, COMPLEX, FLOAT, INT, Type, create_int_type
from octave_port.translate.specializers.builtins.call import Call, builtin
from octave_port.translate.specializers.code import (
    Code,
    Level,
    infix,
    logical,
    matrix,
    not_bool,
    numeric,
    real,
)
from octave_port.translate.specializers.literals import real_constant
from octave_port.translate.specializers.operators import binary, outline, unary

_INF = math.inf
_CONSTANTS = {
    "pi": ("np.pi", math.pi),
    "e": ("np.e", math.e),
    "eps": ("np.finfo(float).eps", sys.float_info.epsilon),
    "realmax": ("np.finfo(float).max", sys.float_info.max),
    "realmin": ("np.finfo(float).tiny", sys.float_info.min),
}
# NumPy's name, and the bounds of the result.
_SMOOTH = {
    "exp": ("exp", 0, _INF),
    "expm1": ("expm1", -1, _INF),
    "sin": ("sin", -1, 1),
    "cos": ("cos", -1, 1),
    "tan": ("tan", -_INF, _INF),
    "atan": ("arctan", -2, 2),
    "sinh": ("sinh", -_INF, _INF),
    "cosh": ("cosh", 1, _INF),
    "tanh": ("tanh", -1, 1),
}
_ROUNDING = {"floor": "np.floor", "ceil": "np.ceil", "fix": "np.trunc", "round": "rt.round"}
_OPERATORS = {
    "plus": "+",
    "minus": "-",
    "times": ".*",
    "rdivide": "./",
    "ldivide": ".\\",
    "power": ".^",
    "mtimes": "*",
    "mrdivide": "/",
    "mldivide": "\\",
    "mpower": "^",
    "eq": "==",
    "ne": "!=",
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
    "and": "&",
    "or": "|",
}
_UNARY = {"not": "!", "uminus": "-", "transpose": ".'", "ctranspose": "'"}
_BROADCASTING = {"max", "min", "mod", "rem", "atan2", "hypot", "xor"} | {
    name for name in _OPERATORS if name not in ("mtimes", "mrdivide", "mldivide", "mpower")
}


@builtin(" ".join(_CONSTANTS), 0)
def constant(call: Call) -> Code:
    return real_constant(*_CONSTANTS[call.name])


@builtin(" ".join(_SMOOTH))
def smooth(call: Call) -> Code:
    x = not_bool(call.arguments[0])
    name, low, high = _SMOOTH[call.name]
    kinds = COMPLEX if "complex" in x.type.kinds else FLOAT
    return Code(f"np.{name}({x})", x.type.with_elements(kinds, low, high))


@builtin("log log2 log10 sqrt")
def logarithm_or_root(call: Call) -> Code:
    x = not_bool(call.arguments[0])
    if x.type.low < 0:
        return Code(f"rt.{call.name}({x})", x.type.with_elements(COMPLEX))
    low = 0 if call.name == "sqrt" or x.type.low >= 1 else -_INF
    return Code(f"np.{call.name}({x})", x.type.with_elements(FLOAT, low))


@builtin("abs")
def absolute(call: Call) -> Code:
    known = (x := not_bool(call.arguments[0])).type
    kinds = known.kinds - {"complex"}
    result = known.with_elements(
        kinds, 0, max(-known.low, known.high), is_integral=known.is_integral
    )
    return Code(f"np.abs({x})", result)


@builtin("real imag conj")
def complex_part(call: Call) -> Code:
    x = not_bool(call.arguments[0])
    kinds = x.type.kinds if call.name == "conj" else x.type.kinds - {"complex"}
    result = replace(x.type.with_elements(kinds), is_native=x.type.is_native)
    return Code(f"np.{call.name}({x})", result, shares=x.shares)


@builtin(" ".join(_ROUNDING))
def rounding(call: Call) -> Code:
    known = (x := real(not_bool(call.arguments[0]))).type
    if known.is_int:
        return x
    low = math.floor(known.low) if math.isfinite(known.low) else known.low
    result = known.with_elements(known.kinds | FLOAT, low, known.high + 1, is_integral=True)
    return Code(f"{_ROUNDING[call.name]}({x})", result)


@builtin("sign")
def sign(call: Call) -> Code:
    x = real(not_bool(call.arguments[0]))
    return Code(
        f"np.sign({x})", x.type.with_elements(x.type.kinds, -1, 1, is_integral=x.type.is_integral)
    )


@builtin("isnan isinf isfinite")
def test(call: Call) -> Code:
    x = numeric(call.arguments[0])
    return Code(f"np.{call.name}({x})", x.type.with_elements(BOOL))


@builtin("double")
def double(call: Call) -> Code:
    return not_bool(call.arguments[0])


@builtin("logical")
def to_logical(call: Call) -> Code:
    return logical(call.arguments[0])


@builtin("mod rem", 2)
def remainder(call: Call) -> Code:
    a, b = (real(each) for each in call.arguments)
    x, y = a.type, b.type
    if x.is_int and y.is_int and y.low >= 1 and (call.name == "mod" or x.low >= 0):
        result = create_int_type(create_unknown(0, upper_bound=y.value - 1), high=y.high)
        return infix(a, "%", b, Level.PRODUCT, result)
    positive = y.low > 0 and (call.name == "mod" or x.low >= 0)
    whole = x.is_integral and y.is_integral and y.low > 0
    result = outline(x, y).with_elements(FLOAT, 0 if positive else -_INF, is_integral=whole)
    return Code(f"rt.{call.name}({a}, {b})", result)


@builtin("atan2 hypot", 2)
def of_two(call: Call) -> Code:
    a, b = (real(not_bool(each)) for each in call.arguments)
    name, low = ("hypot", 0) if call.name == "hypot" else ("arctan2", -4)
    return Code(f"np.{name}({a}, {b})", outline(a.type, b.type).with_elements(FLOAT, low))


def pairwise_extreme(call: Call) -> Code:
    """`max(a, b)`, which like `np.fmax` passes over NaN."""
    a, b = (real(not_bool(each)) for each in call.arguments)
    x, y = a.type, b.type
    choose = max if call.name == "max" else min
    # A NaN on one side lets the other side through, whatever the bounds.
    certain = x.is_integral and y.is_integral
    low = choose(x.low, y.low) if certain else min(x.low, y.low)
    if call.name == "max":
        low = max(
            [low, *(each.low for each in (x, y) if each.is_integral or each.low == each.high)]
        )
    shape: Type = outline(x, y)
    kinds = INT if x.is_int and y.is_int else (x.kinds & y.kinds) | FLOAT
    result = shape.with_elements(kinds, low, max(x.high, y.high), is_integral=certain)
    return Code(f"np.f{call.name}({a}, {b})", result)


@builtin("xor", 2)
def exclusive_or(call: Call) -> Code:
    a, b = (logical(each) for each in call.arguments)
    return binary("!=", a, b)


@builtin(" ".join(_OPERATORS), 2)
def named_operator(call: Call) -> Code:
    return binary(_OPERATORS[call.name], *call.arguments)


@builtin(" ".join(_UNARY))
def named_unary(call: Call) -> Code:
    return unary(_UNARY[call.name], call.arguments[0])


@builtin("bsxfun", 3)
def bsxfun(call: Call) -> Code:
    function, *operands = call.nodes
    name = function.name if isinstance(function, ir.Handle) else call.text_at(0)
    if name not in _BROADCASTING:
        raise call.refuse("with anything but a built-in elementwise function")
    return call.scope.value(ir.Apply(ir.Name(name), tuple(operands)))


@builtin("arrayfun", 2, 4)
def arrayfun(call: Call) -> Code:
    node, *operands = call.nodes
    arrays = [matrix(call.scope.value(operand)) for operand in operands]
    if isinstance(node, ir.Handle):
        names = tuple(f"x{place + 1}" for place in range(len(arrays)))
        node = ir.Lambda(names, ir.Apply(ir.Name(node.name), tuple(map(ir.Name, names))))
    if isinstance(node, ir.Lambda) and len(node.parameters) == len(arrays):
        function, element = call.scope.anonymous(node, [each.type.as_element() for each in arrays])
        kinds = element.kinds
    else:
        function, kinds = call.scope.value(node), BOOL | COMPLEX
    known = arrays[0].type
    # With no elements, there is nothing to make the result logical.
    kinds = kinds if known.is_nonempty else kinds | FLOAT
    result = Type("number", kinds=kinds).as_matrix(
        *known.shape, has_vector_shape=known.has_vector_shape
    )
    return Code(f"rt.arrayfun({function}, {', '.join(map(str, arrays))})", result)
