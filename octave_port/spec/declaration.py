"""The dialect of `@rt.inputs`, in which each string declares one argument.

Translated modules that users have stored contain it, so it cannot be narrowed. Unlike `--inputs`:

- the kinds are `int`, `bool` and `anything`, and either end of a range may be omitted;
- an array has two dimensions, each a polynomial with exact integer coefficients, of any length;
- `m?` is a size that may be 0, and no name is reserved, not even `pi` or `inf`.
"""

import re
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from octave_port.errors import InputError
from octave_port.spec.grammar import BaseParser, Token

if TYPE_CHECKING:
    from octave_port.spec.model import Expression

# The suffix of a size name that may be 0. It is part of the name in an `Expression`.
MAY_BE_ZERO_SUFFIX = "?"
_TOKEN_PATTERN = re.compile(r"(?P<number>\d+)|(?P<name>\w+\??)|(?P<symbol>\.\.|\S)")


class Declaration(NamedTuple):
    """One argument of a translated function, such as `y[m,1] in int 1..k`."""

    name: str
    # "real", "int", "bool" or "anything".
    kind: str = "real"
    # Empty for a scalar.
    dimensions: "tuple[Expression, ...]" = ()
    # None for an open end.
    lower_bound: int | None = None
    upper_bound: "Expression | None" = None


def parse_declaration(text: str) -> Declaration:
    """Return the declaration in `text`, one argument of `rt.inputs`, or raise an `InputError`."""
    return _DeclarationParser(text, _TOKEN_PATTERN).parse_entry()


class _DeclarationParser(BaseParser):
    def raise_error(self, problem: str, token: Token | None = None) -> NoReturn:
        # The translator writes these, so the message has no advice on their syntax.
        raise InputError(f"cannot read the declaration {self.text!r}")

    def parse_entry(self) -> Declaration:
        """Parse the entire text."""
        name, dimensions = self.parse_name(), self.parse_dimensions()
        if name.endswith(MAY_BE_ZERO_SUFFIX):
            self.raise_error("only a size may be marked as possibly 0")
        kind = "real"
        if self.accept_token("in"):
            kind = self.accept_token("int", "bool", "anything")
            if not kind:
                self.raise_error("expected int, bool or anything")
        bounds = self.parse_range() if kind != "real" and self.current.text else (None, None)
        if self.current.kind != "end":
            self.raise_error("expected the end")
        return Declaration(name, kind, dimensions, *bounds)

    def parse_range(self) -> tuple[int | None, "Expression | None"]:
        """Parse `1..n`, `1..` or `..n`, and return the lower and upper bounds."""
        lower_bound = None
        if not self.accept_token(".."):
            lower_bound = -self.parse_integer() if self.accept_token("-") else self.parse_integer()
            self.expect_token("..", "expected a range")
        return lower_bound, self.parse_sum() if self.current.text else None

    def parse_integer(self) -> int:
        """Parse an unsigned integer, exactly."""
        token = self.current
        if token.kind != "number":
            self.raise_error("expected an integer")
        self.index += 1
        return int(token.text)

    def parse_atom(self) -> "Expression":
        token = self.current
        if token.kind != "name":
            return self.parse_integer()
        self.index += 1
        return token.text

    def build_operation(self, symbol: str, left: "Expression", right: "Expression") -> "Expression":
        if symbol not in ("+", "-", "*"):
            self.raise_error("expected a polynomial")
        return symbol, left, right

    def validate_dimension_count(self, dimension_count: int) -> None:
        if dimension_count != 2:
            self.raise_error("expected two sizes")
