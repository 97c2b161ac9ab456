"""The tokens and productions of the inputs line, which its two dialects share.

    entry      = name ["[" sum {"," sum} "]"] ["in" domain]
    sum        = product {("+" | "-") product}
    product    = signed {("*" | "/") signed}
    signed     = ("+" | "-") signed | atom {"^" atom}

`parser.py` completes the grammar for `--inputs`, and `declaration.py` for `@rt.inputs`. Every
translated module imports this file, so it loads neither the model nor `values`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from re import Pattern
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from octave_port.spec.model import Expression


class Token:
    """A `kind` of number, name, symbol or end, with its text and its 0-based column."""

    __slots__ = ("column", "kind", "text")

    def __init__(self, kind: str, text: str, column: int) -> None:
        self.kind, self.text, self.column = kind, text, column


class BaseParser(ABC):
    """A recursive-descent parser of `text`. The groups of `token_pattern` name the token kinds."""

    def __init__(self, text: str, token_pattern: Pattern[str]) -> None:
        self.text = text
        self.tokens = [
            Token(str(match.lastgroup), match[0], match.start())
            for match in token_pattern.finditer(text)
        ]
        self.tokens.append(Token("end", "", len(text)))
        self.index = self.depth = 0

    @abstractmethod
    def raise_error(self, problem: str, token: Token | None = None) -> NoReturn:
        """Raise an `InputError` for `problem` at `token`, by default the current one."""

    @abstractmethod
    def parse_atom(self) -> "Expression":
        """Parse an operand that has no sign."""

    @abstractmethod
    def build_operation(self, symbol: str, left: "Expression", right: "Expression") -> "Expression":
        """Return the expression that applies the arithmetic operator `symbol`."""

    def increase_depth(self) -> None:
        """Count one more level of nesting in the current expression."""
        self.depth += 1

    @property
    def current(self) -> Token:
        """The next token to be consumed."""
        return self.tokens[self.index]

    def accept_token(self, *texts: str) -> str:
        """Consume the current token and return it in lower case if it is in `texts`; else ""."""
        text = self.tokens[self.index].text.lower()
        if text not in texts:
            return ""
        self.index += 1
        return text

    def expect_token(self, text: str, problem: str) -> None:
        """Consume the token `text`, or raise an error for `problem`."""
        if not self.accept_token(text):
            self.raise_error(problem)

    def parse_name(self) -> str:
        """Parse the name at the start of an entry."""
        name = self.current
        if name.kind != "name":
            self.raise_error("expected an argument's name, as in X[m,n] or alpha")
        self.index += 1
        if self.current.text == "(":
            self.raise_error(f"sizes go in square brackets, as in {name.text}[m,n]")
        return name.text

    def parse_dimensions(self) -> "tuple[Expression, ...]":
        """Parse any dimensions after a name, such as `[m,n]`. A scalar has none."""
        if not self.accept_token("["):
            return ()
        dimensions = [self.parse_dimension()]
        while self.accept_token(","):
            dimensions.append(self.parse_dimension())
        if self.current.text == "]":
            self.validate_dimension_count(len(dimensions))
        self.expect_token("]", "expected a comma or ]")
        return tuple(dimensions)

    def parse_dimension(self) -> "Expression":
        """Parse the length of one axis of an array."""
        return self.parse_sum()

    @abstractmethod
    def validate_dimension_count(self, dimension_count: int) -> None:
        """Raise an error if an array cannot have `dimension_count` dimensions."""

    def parse_sum(self) -> "Expression":
        """Parse an arithmetic expression."""
        return self._parse_chain(self._parse_product, "+", "-")

    def _parse_product(self) -> "Expression":
        return self._parse_chain(self._parse_signed, "*", "/")

    def _parse_signed(self) -> "Expression":
        """Parse a power with any signs before it. `-x` is represented as `0 - x`."""
        if sign := self.accept_token("-", "+"):
            self.increase_depth()
            return self.build_operation(sign, 0.0, self._parse_signed())
        return self._parse_chain(self.parse_atom, "^")

    def _parse_chain(
        self, parse_operand: "Callable[[], Expression]", *symbols: str
    ) -> "Expression":
        """Parse operands joined by the left-associative operators `symbols`."""
        outer_depth, left = self.depth, parse_operand()
        while symbol := self.accept_token(*symbols):
            self.increase_depth()
            left = self.build_operation(symbol, left, parse_operand())
        self.depth = outer_depth
        return left
