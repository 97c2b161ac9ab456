"""Step through tokens, and build the syntax errors that refer to them."""

from octave_port.syntax.lexing.tokens import Token
from octave_port.syntax.source import ErrorKind, LineIndex, OctaveSyntaxError

COMMENT_KINDS = frozenset({"comment", "block_comment", "continuation"})
# Keeps a message on one line when the token is a long string.
_MAX_QUOTED_CHARACTERS = 40


class TokenCursor:
    """A position in the tokens of `text` that are not comments."""

    def __init__(self, text: str, tokens: list[Token]) -> None:
        self.text = text
        self.lines = LineIndex(text)
        self.tokens = [token for token in tokens if token.kind not in COMMENT_KINDS]
        self.comments = [token for token in tokens if token.kind in COMMENT_KINDS]
        self.index = 0
        self.token = self.tokens[0]
        self.symbol = self.token.symbol
        # The end offset of the last consumed token.
        self.end = 0

    def advance(self) -> Token:
        """Consume and return the current token, which must not be the end of the file."""
        consumed = self.token
        self.index += 1
        self.token = token = self.tokens[self.index]
        self.symbol, self.end = token.symbol, consumed.end
        return consumed

    def peek_token(self) -> Token:
        """Return the token after the current one, which must not be the end of the file."""
        return self.tokens[self.index + 1]

    def accept_symbol(self, symbol: str) -> bool:
        """Consume the current token if it is `symbol`, and return whether it was."""
        if self.symbol != symbol:
            return False
        self.advance()
        return True

    def expect_symbol(self, symbol: str) -> None:
        """Consume `symbol`, or raise a syntax error."""
        if self.symbol != symbol:
            raise self.build_token_error(f"`{symbol}`")
        self.advance()

    def expect_name(self) -> str:
        """Consume and return an identifier, or raise a syntax error."""
        if self.token.kind not in ("name", "field"):
            raise self.build_token_error("a name")
        return self.advance().text

    def expect_qualified_name(self) -> str:
        """Consume and return identifiers joined by dots, or raise a syntax error."""
        parts = [self.expect_name()]
        while self.symbol == "." and self.peek_token().kind == "field":
            self.advance()
            parts.append(self.advance().text)
        return ".".join(parts)

    def build_error(self, kind: ErrorKind, reason: str, offset: int) -> OctaveSyntaxError:
        """Return a syntax error at `offset`."""
        return OctaveSyntaxError(kind, reason, offset, self.lines.get_line(offset))

    def build_token_error(
        self, expected: str = "", kind: ErrorKind = ErrorKind.UNEXPECTED_TOKEN
    ) -> OctaveSyntaxError:
        """Return the error for finding the current token instead of `expected`."""
        token = self.token
        if token.kind == "invalid":
            return self.build_lexical_error(token)
        if token.kind == "end_of_file":
            actual = "the end of the file"
        elif token.kind == "newline":
            has_comment = self.text[self.end : token.start].lstrip().startswith(("%", "#"))
            actual = "a comment" if has_comment else "the end of the line"
        else:
            text = token.symbol if token.kind == "separator" else token.text
            actual = f"`{text[:_MAX_QUOTED_CHARACTERS]}`"
        problem = f"expected {expected} but found" if expected else "did not expect"
        return self.build_error(kind, f"syntax error: {problem} {actual}", token.start)

    def build_lexical_error(self, token: Token) -> OctaveSyntaxError:
        """Return the error for the invalid `token`."""
        if token.text[0] in "'\"":
            kind, reason = ErrorKind.UNCLOSED_STRING, "this text has no closing quote"
        elif token.text in ")]}":
            kind, reason = ErrorKind.UNMATCHED_BRACKET, f"this `{token.text}` closes nothing"
        else:
            # An undecodable byte is shown as U+FFFD.
            character = token.text.encode(errors="surrogatepass").decode(errors="replace")[0]
            kind, reason = ErrorKind.INVALID_CHARACTER, f"the character {character!r} is not Octave"
        return self.build_error(kind, reason, token.start)
