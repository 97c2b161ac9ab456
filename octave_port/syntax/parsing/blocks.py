"""Parse statement lists with their comments, and recover from syntax errors in them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Literal

from octave_port.syntax import nodes
from octave_port.syntax.lexing.tokens import BLOCK_TERMINATORS, END_KEYWORDS, Token
from octave_port.syntax.nodes import Expression, Statement
from octave_port.syntax.parsing.expressions import ExpressionParser
from octave_port.syntax.source import ErrorKind, OctaveSyntaxError

# A level takes up to 8 of Python's 1,000 stack frames, in addition to those of brackets.
MAX_BLOCK_DEPTH = 40

_SEPARATORS = frozenset({",", ";", "\n"})
_STATEMENT_TERMINATORS = _SEPARATORS | BLOCK_TERMINATORS
_COMMENT_KINDS: dict[str, Literal["line", "block", "continuation"]] = {
    "comment": "line",
    "block_comment": "block",
    "continuation": "continuation",
}


class BlockParser(ExpressionParser, ABC):
    """The grammar of statement lists. If `is_tolerant`, errors become nodes and are not raised."""

    def __init__(self, text: str, tokens: list[Token], *, is_tolerant: bool) -> None:
        super().__init__(text, tokens)
        self.is_tolerant = is_tolerant
        self.errors: list[OctaveSyntaxError] = []
        self.block_depth = 0
        self._comment_index = 0

    @abstractmethod
    def parse_statement(self) -> Statement:
        """Return the statement at the current token. The caller sets its span."""

    def parse_statements(
        self, parse_item: Callable[[], Statement] | None = None
    ) -> list[Statement]:
        """Return the statements before the next `function`, block terminator or end of file."""
        body: list[Statement] = []
        while True:
            token = self.token
            has_comments = self._collect_comments(body)
            if self.symbol in _SEPARATORS:
                if token.kind == "newline" and not has_comments and self._is_line_start():
                    body.append(nodes.BlankLine(start=self.end, end=token.start))
                self.advance()
                continue
            if self.symbol in BLOCK_TERMINATORS or self.symbol == "function":
                return body
            if token.kind == "end_of_file":
                return body
            first_index, block_depth = self.index, self.block_depth
            try:
                statement = (parse_item or self.parse_statement)()
            except OctaveSyntaxError as error:
                self.block_depth = block_depth
                body.append(self.skip_statement(error, first_index))
                continue
            statement.start, statement.end = token.start, self.end
            body.append(statement)
            if not (parse_item or self.is_statement_end()):
                # Only a block gets here: other statements check their own end.
                body.append(self.skip_statement(self.build_token_error(), self.index))

    def is_statement_end(self) -> bool:
        """Return whether the current token can follow a statement."""
        if self.symbol in _STATEMENT_TERMINATORS or self.token.kind == "end_of_file":
            return True
        # After a missing `end`, the block has consumed the separator.
        return self.symbol == "function" and self.tokens[self.index - 1].symbol in _SEPARATORS

    def expect_statement_end(self) -> None:
        """Raise a syntax error unless the current token can follow a statement."""
        if not self.is_statement_end():
            raise self.build_token_error()

    def _is_line_start(self) -> bool:
        return self.index == 0 or self.tokens[self.index - 1].kind == "newline"

    def _collect_comments(self, body: list[Statement]) -> bool:
        """Append the comments before the current token to `body`; return whether there were any."""
        first_index = self._comment_index
        while self._comment_index < len(self.comments):
            token = self.comments[self._comment_index]
            if token.start > self.token.start:
                break
            self._comment_index += 1
            kind = _COMMENT_KINDS[token.kind]
            comment = nodes.Comment(token.value, kind, start=token.start, end=token.end)
            if token.start < self.end:
                comment.position = "inner"
            elif not self._is_line_start():
                comment.position = "trailing"
            if kind == "continuation":
                comment.end = token.start + len(token.text.rstrip("\r\n"))
            if kind != "continuation" or token.value.strip():
                body.append(comment)
        return self._comment_index > first_index

    def check_block_depth(self, depth: int) -> None:
        """Raise a syntax error if `depth` exceeds `MAX_BLOCK_DEPTH`."""
        if depth > MAX_BLOCK_DEPTH:
            reason = f"blocks nest more than {MAX_BLOCK_DEPTH} deep"
            raise self.build_error(ErrorKind.BLOCK_DEPTH, reason, self.token.start)

    def close_block(self, opening: Token, body: list[Statement]) -> None:
        """Consume the `end` of the block that `opening` starts, or report it missing in `body`."""
        if self.symbol in ("end", END_KEYWORDS[opening.symbol]):
            self.advance()
            return
        line = self.lines.get_line(opening.start)
        expected = f"the `end` of the `{opening.symbol}` on line {line}"
        body.append(self.report_omission(self.build_token_error(expected, ErrorKind.MISSING_END)))

    def record_error(self, error: OctaveSyntaxError) -> None:
        """Add `error` to `errors` if the parser is tolerant, and raise it otherwise."""
        if not self.is_tolerant:
            raise error
        self.errors.append(error.with_traceback(None))
        self.bracket_depth = 0

    def report_omission(self, error: OctaveSyntaxError) -> nodes.InvalidStatement:
        """Record `error` and return an empty error node before the current token."""
        self.record_error(error)
        # The enclosing blocks extend to here, so that they include any comments.
        self.end = self.token.start
        return nodes.InvalidStatement(error, [], start=self.end, end=self.end)

    def skip_statement(self, error: OctaveSyntaxError, first_index: int) -> nodes.InvalidStatement:
        """Record `error` and return an error node for the statement from token `first_index`."""
        self.record_error(error)
        if self.index == first_index:
            self.advance()
        tokens = self._skip_tokens(first_index)
        return nodes.InvalidStatement(error, tokens, start=tokens[0].start, end=self.end)

    def skip_header(self, error: OctaveSyntaxError, first_index: int) -> nodes.InvalidExpression:
        """Record `error` and return an error node for the block header from token `first_index`."""
        self.record_error(error)
        tokens = self._skip_tokens(first_index)
        start = tokens[0].start if tokens else self.end
        return nodes.InvalidExpression(error, tokens, start=start, end=self.end)

    def _skip_tokens(self, first_index: int) -> list[Token]:
        """Skip to a line ending, a `function` or a separator before a keyword.

        Return the tokens from `first_index` to there.
        """
        while not (
            self.token.kind in ("newline", "end_of_file")
            or self.symbol == "function"
            or (self.symbol in _SEPARATORS and self.peek_token().kind == "keyword")
        ):
            self.advance()
        return self.tokens[first_index : self.index]

    def parse_header_expression(self) -> Expression:
        """Return the expression after a keyword such as `if`, or an error node for it."""
        first_index = self.index
        try:
            return self.parse_expression()
        except OctaveSyntaxError as error:
            return self.skip_header(error, first_index)
