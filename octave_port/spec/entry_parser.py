"""Parse one entry of an inputs line, such as `I[m,n] in uint8 0..9` or `f = @(t) 2 * t`.

entry      = name ["?"] (expression | [dimensions ["?"]] ["in" domain] ["with" modifier...])
expression = "=" octave | "in" "{" octave {"," octave} "}"
domain     = "bool" | "text" | ["int" | integer_class | ["complex"] ["single"]] [range]
"""

import math
import re
from dataclasses import replace
from typing import NoReturn

from octave_port.errors import InputError
from octave_port.spec.grammar import BaseParser, Token
from octave_port.spec.limits import (
    MAX_DECLARED_DIMENSIONS,
    MAX_INPUTS_NESTING,
    MAX_INTEGER_BOUND,
    MAX_REAL_BOUND,
    MAX_SINGLE_BOUND,
)
from octave_port.spec.model import (
    INTEGER_CLASS_BOUNDS,
    MODIFIERS,
    Expression,
    Parameter,
    ParameterKind,
    evaluate_expression,
    list_names,
)
from octave_port.spec.modifiers import find_modifier_conflict
from octave_port.spec.octave_text import DelimiterError, scan_expression

_TOKEN_PATTERN = re.compile(
    r"(?P<number>(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:[eE][-+]?\d+)?)|(?P<name>[A-Za-z_]\w*)"
    r"|(?P<symbol>\.\.|[<>=!~]=|&&|\S)",
    re.ASCII,
)
_EXPECTED_DOMAIN = (
    "expected a range such as 0..1 or int 1..5, bool, text, complex, a class such as uint8, "
    "or {choices}"
)


def create_inputs_error(text: str, offset: int, problem: str) -> InputError:
    """Return an error for `problem` that points at `offset` in the inputs line `text`."""
    return InputError(f"in the inputs, {problem}:\n  {text}\n  {' ' * offset}^")


class EntryParser(BaseParser):
    """Parses the entries of the inputs line `text`, whose whitespace is normalised."""

    def __init__(self, text: str) -> None:
        super().__init__(text, _TOKEN_PATTERN)
        # Every name that arithmetic has used, in order.
        self.references: list[Token] = []
        # Every name that an Octave expression may read.
        self.expression_names: set[str] = set()

    def raise_error(self, problem: str, token: Token | None = None) -> NoReturn:
        raise create_inputs_error(self.text, (token or self.current).column, problem) from None

    @property
    def next_token(self) -> Token:
        """The token after `current`, or the end."""
        return self.tokens[min(self.index + 1, len(self.tokens) - 1)]

    def is_at_given_clause(self) -> bool:
        """Return whether `current` is the keyword `given`, and not a size or an argument."""
        is_before_name = self.next_token.kind == "name"
        is_before_keyword = self.next_token.text.lower() in ("in", "with", "where")
        return self.current.text.lower() == "given" and is_before_name and not is_before_keyword

    def parse_entry(self) -> Parameter:
        """Parse one argument, or one entry of the `given` clause."""
        name = self.parse_name()
        is_optional = bool(self.accept_token("?"))
        dimensions_token, dimensions = self.current, self.parse_dimensions()
        is_optional = is_optional or bool(self.accept_token("?"))
        parameter = Parameter(name, dimensions=dimensions, is_optional=is_optional)
        has_domain = self.accept_token("in")
        if self.current.text == ("{" if has_domain else "="):
            if dimensions:
                problem = f"an expression determines the shape of {name}, so it takes no sizes"
                self.raise_error(problem, dimensions_token)
            return self.parse_octave_expressions(parameter)
        if has_domain:
            parameter = self.parse_domain(parameter)
        if parameter.kind == "text" and dimensions and (len(dimensions), dimensions[0]) != (2, 1):
            self.raise_error(f"text is one row, as in {name} or {name}[1,n]", dimensions_token)
        return self.parse_modifiers(parameter)

    def parse_octave_expressions(self, parameter: Parameter) -> Parameter:
        """Parse `= expression` or `{choices}`, and return `parameter` with them."""
        opening_token = self.current
        is_choice = opening_token.text == "{"
        by_offset: dict[int, str] = {}
        while not by_offset or (is_choice and self.current.text in (",", ";")):
            if by_offset and self.next_token.text == "}":
                self.index += 1
                break
            offset = self.next_token.column
            by_offset[offset] = self.parse_octave_expression(is_choice)
        if is_choice and not self.accept_token("}"):
            self.raise_error("this { is not closed", opening_token)
        if self.current.text.lower() == "with":
            self.raise_error("`with` is for generated values, not for an expression")
        return replace(
            parameter,
            kind="expression",
            expressions=tuple(by_offset.values()),
            expression_offsets=tuple(by_offset),
        )

    def parse_octave_expression(self, is_choice: bool) -> str:
        """Consume the delimiter `current` and the expression after it, and return its text."""
        self.index += 1
        try:
            expression = scan_expression(self.text, self.current.column, is_choice=is_choice)
        except DelimiterError as error:
            raise create_inputs_error(self.text, error.offset, error.problem) from None
        if not expression.text:
            self.raise_error("expected an Octave expression")
        while self.current.column < expression.end:
            self.index += 1
        self.expression_names |= expression.names
        return expression.text.rstrip()

    def parse_domain(self, parameter: Parameter) -> Parameter:
        """Parse what follows `in`, and return `parameter` with that kind, class and range."""
        start = self.current
        if self.accept_token("bool"):
            return replace(parameter, kind="bool")
        if self.next_token.text not in ("+", "-") and self.accept_type_word("text"):
            return replace(parameter, kind="text")
        kind, class_name = self.parse_numeric_type()
        parameter = replace(parameter, kind=kind, class_name=class_name)
        is_at_end = self.current.text.lower() in ("", ",", "where", "with")
        if self.current is not start and (is_at_end or self.is_at_given_clause()):
            return parameter
        limit = MAX_SINGLE_BOUND if class_name == "single" else MAX_REAL_BOUND
        start = self.current
        lower_bound, upper_bound = self.parse_range(MAX_INTEGER_BOUND if kind == "int" else limit)
        parameter = replace(parameter, lower_bound=lower_bound, upper_bound=upper_bound)
        is_constant = isinstance(lower_bound, float) and isinstance(upper_bound, float)
        if class_name in INTEGER_CLASS_BOUNDS and is_constant and not parameter.allows_sizes({}):
            self.raise_error(f"the range has no value of class {class_name}", start)
        return parameter

    def parse_numeric_type(self) -> tuple[ParameterKind, str]:
        """Parse any words before a range, and return the kind and the class name."""
        if self.accept_token("int"):
            return "int", "double"
        if class_name := self.accept_type_word(*INTEGER_CLASS_BOUNDS):
            return "int", class_name
        single = self.accept_type_word("single")
        is_complex = self.accept_type_word("complex")
        single = single or self.accept_type_word("single")
        return "complex" if is_complex else "real", single or "double"

    def accept_type_word(self, *words: str) -> str:
        """Act as `accept_token`, unless the token is a size of that name that starts a range."""
        if self.next_token.text in ("..", "*", "/", "^"):
            return ""
        # `single -1..1` subtracts from a size only if the line has that name outside a domain too.
        if self.next_token.text in ("+", "-") and any(
            token.text == self.current.text
            and previous.text.lower() not in ("in", "complex", "single")
            and previous.text not in ("'", '"', "@")
            and following.text != "("
            for previous, token, following in zip(
                [self.tokens[-1], *self.tokens], self.tokens, self.tokens[1:], strict=False
            )
        ):
            return ""
        return self.accept_token(*words)

    def parse_range(self, limit: float) -> tuple[Expression, Expression]:
        """Parse the two bounds of a range. `limit` is the largest magnitude of a finite one."""
        start = self.current
        lower_bound = -math.inf if self.accept_sequence("-", "inf") else self.parse_sum()
        self.expect_token("..", _EXPECTED_DOMAIN)
        if self.current.text.startswith("."):
            self.raise_error("a range has two dots, and a fraction after them its 0, as in 0..0.5")
        upper_bound = math.inf if self.accept_token("inf") else self.parse_sum()
        for bound, open_end in [(lower_bound, -math.inf), (upper_bound, math.inf)]:
            if isinstance(bound, float) and bound != open_end and not abs(bound) <= limit:
                self.raise_error(f"a bound is past the limit of {limit:.3g}", start)
        if (
            isinstance(lower_bound, float)
            and isinstance(upper_bound, float)
            and lower_bound > upper_bound
        ):
            self.raise_error("the range is empty: put its low end first", start)
        return lower_bound, upper_bound

    def accept_sequence(self, *texts: str) -> bool:
        """Consume the next tokens if they are `texts` in order, and return whether they are."""
        end_index = self.index + len(texts)
        if tuple(token.text.lower() for token in self.tokens[self.index : end_index]) != texts:
            return False
        self.index = end_index
        return True

    def parse_modifiers(self, parameter: Parameter) -> Parameter:
        """Parse any `with` clause, and return `parameter` with its words."""
        if not self.accept_token("with"):
            return parameter
        while not parameter.modifiers or self.current.text.lower() in MODIFIERS:
            token, modifier = self.current, self.accept_token(*MODIFIERS)
            if not modifier:
                self.raise_error(f"expected one of {', '.join(MODIFIERS)}")
            if problem := find_modifier_conflict(parameter, modifier):
                self.raise_error(problem, token)
            parameter = replace(parameter, modifiers=parameter.modifiers | {modifier})
        return parameter

    def parse_dimension(self) -> Expression:
        start, dimension = self.current, self.parse_sum()
        if isinstance(dimension, float) and not (dimension >= 1 and dimension.is_integer()):
            self.raise_error("a size is a whole number from 1 up", start)
        return dimension

    def validate_dimension_count(self, dimension_count: int) -> None:
        if not 2 <= dimension_count <= MAX_DECLARED_DIMENSIONS:
            self.raise_error(
                f"an array has 2 to {MAX_DECLARED_DIMENSIONS} sizes: [m,1] is a column, [1,n] a row"
            )

    def parse_atom(self) -> Expression:
        token = self.current
        if self.accept_token("("):
            self.increase_depth()
            inner = self.parse_sum()
            self.expect_token(")", "expected )")
            return inner
        if token.text.lower() == "inf":
            self.raise_error("inf is only for an open end, as in 0..inf or -inf..0")
        if token.kind not in ("number", "name"):
            self.raise_error("expected a number or a size")
        self.index += 1
        if token.kind == "number":
            return float(token.text)
        if token.text == "pi":
            return math.pi
        self.references.append(token)
        return token.text

    def build_operation(self, symbol: str, left: Expression, right: Expression) -> Expression:
        """Return the operation, folded to a number if it has no names."""
        operation = symbol, left, right
        return operation if list_names(operation) else float(evaluate_expression(operation, {}))

    def increase_depth(self) -> None:
        super().increase_depth()
        if self.depth > MAX_INPUTS_NESTING:
            self.raise_error(f"the arithmetic nests deeper than the limit of {MAX_INPUTS_NESTING}")
