"""Print an inputs line or a declaration as text that parses to an equal one."""

import math
import re

from octave_port.spec.declaration import Declaration
from octave_port.spec.model import COMPARISON_OPERATORS, MODIFIERS, Expression, InputSpec, Parameter

# Precedence levels, from the loosest binding to the tightest.
_COMPARISON, _SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(6)
_PRECEDENCE = {
    **dict.fromkeys(COMPARISON_OPERATORS, _COMPARISON),
    "+": _SUM,
    "-": _SUM,
    "*": _PRODUCT,
    "/": _PRODUCT,
    "^": _POWER,
}
# A size may have one of these names, which the parser reads as a keyword at the start of a range.
_LEADING_KEYWORD = re.compile(r"(bool|u?int\d*|text|complex|single|where|with)\b", re.IGNORECASE)


def format_input_spec(spec: InputSpec) -> str:
    """Return the canonical inputs line of `spec`, whatever its `text`.

    Parsing it gives `spec` again in every field but `text`, provided that the line is within the
    parser's limits on length and nesting, and no name in it is that of a class that it uses.
    """
    entries = ", ".join(map(format_parameter, spec.parameters))
    if spec.auxiliary_parameters:
        entries += f" given {', '.join(map(format_parameter, spec.auxiliary_parameters))}"
    if not spec.constraints:
        return entries
    return f"{entries} where {' and '.join(map(format_expression, spec.constraints))}"


def format_parameter(parameter: Parameter) -> str:
    """Return the entry of `parameter` in an inputs line, such as `y[m,1] in int 0..1`."""
    name = parameter.name + "?" * parameter.is_optional
    if len(parameter.expressions) == 1:
        return f"{name} = {parameter.expressions[0]}"
    if parameter.expressions:
        return f"{name} in {{{', '.join(parameter.expressions)}}}"
    words = [_format_name_and_dimensions(name, parameter.dimensions)]
    has_range = (parameter.lower_bound, parameter.upper_bound) != (-math.inf, math.inf)
    type_words = _list_type_words(parameter, has_range)
    if type_words or has_range:
        words += ["in", *type_words]
    if has_range:
        words.append(_format_range(parameter.lower_bound, parameter.upper_bound))
    if parameter.modifiers:
        words += ["with", *(modifier for modifier in MODIFIERS if modifier in parameter.modifiers)]
    return " ".join(words)


def _list_type_words(parameter: Parameter, has_range: bool) -> list[str]:
    """Return the words between `in` and the range of `parameter`."""
    class_words = [] if parameter.class_name == "double" else [parameter.class_name]
    match parameter.kind:
        case "real":
            return class_words
        case "int":
            return class_words or ["int"]
        case "size":
            return ["int"] if has_range or parameter.modifiers else []
    return [parameter.kind, *class_words]


def format_declaration(declaration: Declaration) -> str:
    """Return `declaration` as an argument of `rt.inputs`, such as `k in int 1..`."""
    text = _format_name_and_dimensions(declaration.name, declaration.dimensions)
    if declaration.kind != "real":
        text += f" in {declaration.kind}"
    bounds = declaration.lower_bound, declaration.upper_bound
    if bounds == (None, None):
        return text
    bound_texts = ("" if bound is None else format_expression(bound) for bound in bounds)
    return f"{text} {'..'.join(bound_texts)}"


def format_expression(expression: Expression) -> str:
    """Return `expression` with only the parentheses that its structure needs."""
    return _format_with_precedence(expression)[0]


def _format_name_and_dimensions(name: str, dimensions: tuple[Expression, ...]) -> str:
    return f"{name}[{','.join(map(format_expression, dimensions))}]" if dimensions else name


def _format_range(lower_bound: Expression, upper_bound: Expression) -> str:
    lower_text = "-inf" if lower_bound == -math.inf else format_expression(lower_bound)
    upper_text = "inf" if upper_bound == math.inf else format_expression(upper_bound)
    if _LEADING_KEYWORD.match(lower_text):
        lower_text = f"({lower_text})"
    return f"{lower_text}..{upper_text}"


def _format_with_precedence(expression: Expression) -> tuple[str, int]:
    """Return the text of `expression` and the precedence of its outermost operator."""
    if isinstance(expression, str):
        return expression, _ATOM
    if not isinstance(expression, tuple):
        return _format_number(expression)
    symbol, left, right = expression
    precedence = _PRECEDENCE[symbol]
    left_text, left_precedence = _format_with_precedence(left)
    right_text, right_precedence = _format_with_precedence(right)
    if precedence == _SUM and left == 0 and right_precedence >= _SIGNED:
        return symbol + right_text, _SIGNED
    # Every operator is left-associative.
    if left_precedence < precedence:
        left_text = f"({left_text})"
    if right_precedence <= precedence:
        right_text = f"({right_text})"
    separator = f" {symbol} " if precedence == _COMPARISON else symbol
    return left_text + separator + right_text, precedence


def _format_number(number: float) -> tuple[str, int]:
    """Return the shortest text that parses to `number`, and its precedence."""
    if math.isnan(number):
        return "0/0", _PRODUCT
    # `inf` is only for an open end, so infinity is written as a literal that overflows.
    magnitude = "1e999" if math.isinf(number) else repr(abs(number)).removesuffix(".0")
    if number < 0:
        return f"-{magnitude}", _SIGNED
    return ("pi" if number == math.pi else magnitude), _ATOM
