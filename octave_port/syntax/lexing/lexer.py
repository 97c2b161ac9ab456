"""Split source text into tokens. The meaning of a quote or a space depends on its context."""

import re
from typing import Literal

from octave_port.syntax.lexing.commands import is_command, scan_word
from octave_port.syntax.lexing.comments import find_next_line, scan_comment, scan_continuation
from octave_port.syntax.lexing.keywords import CONTEXTUAL_KEYWORDS, KeywordContext
from octave_port.syntax.lexing.literals import NUMBER_PATTERN, scan_string
from octave_port.syntax.lexing.tokens import (
    CLOSING_KEYWORDS,
    JUMP_KEYWORDS,
    OPERATOR_PATTERN,
    RESERVED_KEYWORDS,
    STANDARD_SPELLINGS,
    Token,
    TokenKind,
)

_BracketRole = Literal["literal", "parameters", "other"]
_LEXEME = re.compile(
    r"[ \t\f]*+(?:(?P<name>[A-Za-z_][A-Za-z0-9_]*)|(?P<newline>\r\n?|\n)|(?P<open>[(\[{])"
    r"|(?P<close>[)\]}])|(?P<comment>[%#])|(?P<continuation>\.\.\.|\\(?=[ \t]*+[\r\n%#]))"
    rf"|(?P<number>{NUMBER_PATTERN})|(?P<operator>{OPERATOR_PATTERN})"
    r"""|(?P<quote>['"])|(?P<invalid>.)|(?P<end_of_file>\Z))"""
)
# In a literal, these start an element if a space precedes them: `[a -b]`, but `[a - b]`.
_ELEMENT_START = re.compile(
    r"""[A-Za-z0-9_'"(\[{@?]|\.[0-9]|[~!](?!=)|(?>\+\+|--|[-+])(?![ \t=])"""
)
_WORD_DELIMITERS = frozenset({"\n", "\r", "\r\n", "%", "#", "...", ",", ";"})
_CLOSING_BRACKETS = {"(": ")", "[": "]", "{": "}"}
# Keywords that a statement can follow without a separator.
_STATEMENT_PREFIXES = {
    *("catch", "do", "else", "otherwise", "try", "unwind_protect", "unwind_protect_cleanup"),
    *CLOSING_KEYWORDS,
    *JUMP_KEYWORDS,
}


class _Bracket:
    """An opening bracket that is not closed yet."""

    __slots__ = ("closing_text", "is_inside_index", "role", "start", "whitespace_separates")

    def __init__(self, role: _BracketRole, text: str, start: int, is_inside_index: bool) -> None:
        self.role, self.closing_text, self.start = role, _CLOSING_BRACKETS[text], start
        self.is_inside_index = is_inside_index
        self.whitespace_separates = role == "literal"

    def start_element(self) -> None:
        self.whitespace_separates = self.role == "literal"


def tokenize(text: str, *, close_brackets: bool = True) -> list[Token]:
    """Return the tokens of `text`, including comments; the last is `end_of_file`. Never raises.

    With `close_brackets`, a bracket that is never closed ends with its line, so that the
    following lines are read as statements. This has no effect on valid source.
    """
    return _Lexer(text, close_brackets).scan_tokens()


class _Lexer:
    def __init__(self, text: str, close_brackets: bool) -> None:
        self.text = text
        self.close_brackets = close_brackets
        self.offset = self.continuation_end = 0
        self.tokens: list[Token] = []
        self.keywords = KeywordContext()
        self.brackets: list[_Bracket] = []
        self.unclosed_offsets: set[int] = set()
        # The lexer never backtracks over text before this offset again, so time stays linear.
        self.backtrack_floor = 0
        # The last token that is neither a comment nor a continuation.
        self.previous = Token("newline", "", 0, 0, "\n")
        self.start_statement()

    def start_statement(self) -> None:
        self.brackets.clear()
        self.is_statement_start = True
        self.is_after_value = self.is_in_command = False

    def scan_tokens(self) -> list[Token]:
        """Return all tokens. Each handler consumes one lexeme, or backtracks."""
        text, match_lexeme = self.text, _LEXEME.match
        handlers = {
            "name": self.scan_name,
            "newline": self.scan_newline,
            "open": self.scan_opening_bracket,
            "close": self.scan_closing_bracket,
            "comment": self.scan_comment,
            "continuation": self.scan_continuation,
            "number": self.scan_number,
            "operator": self.scan_operator,
            "quote": self.scan_quote,
            "invalid": self.scan_invalid_character,
        }
        while match := match_lexeme(text, self.offset):
            group = match.lastgroup or ""
            start, lexeme = match.start(group), match[group]
            if group == "end_of_file":
                if self.brackets and self.abandon_brackets(start):
                    continue
                break
            if self.is_in_command and lexeme not in _WORD_DELIMITERS:
                self.add_scanned_value(scan_word(text, start))
                continue
            if (
                self.brackets
                and self.is_after_value
                and self.brackets[-1].whitespace_separates
                and start > self.previous.end
                and _ELEMENT_START.match(text, start)
            ):
                self.add_token("separator", "", start, ",")
            handlers[group](lexeme, start)
        self.tokens.append(Token("end_of_file", "", len(text), len(text)))
        return self.tokens

    def add_token(
        self, kind: TokenKind, text: str, start: int, symbol: str = "", is_value: bool = False
    ) -> None:
        self.offset = end = start + len(text)
        self.previous = token = Token(kind, text, start, end, symbol)
        self.tokens.append(token)
        self.is_after_value, self.is_statement_start = is_value, False

    def add_scanned_value(self, token: Token) -> None:
        self.tokens.append(token)
        self.previous, self.offset = token, token.end
        self.is_after_value, self.is_statement_start = True, False
        if token.kind == "invalid":
            # An unclosed string has consumed the closing brackets on its line.
            self.brackets.clear()

    def abandon_brackets(self, offset: int) -> bool:
        """If `close_brackets`, discard the open brackets, which cannot extend past `offset`.

        Return True after backtracking to the outermost one, to rescan with them marked unclosed.
        """
        if not self.close_brackets:
            # They stay open, so that the `)` of `f(a; b)` is not reported instead of the `;`.
            return False
        outermost_start = self.brackets[0].start
        if outermost_start < self.backtrack_floor:
            self.brackets.clear()
            return False
        self.unclosed_offsets.update(bracket.start for bracket in self.brackets)
        self.backtrack_floor = offset
        while self.tokens[-1].start > outermost_start:
            self.tokens.pop()
        del self.brackets[1:]
        self.previous = self.tokens[-1]
        self.offset = self.continuation_end = self.previous.end
        self.is_after_value = False
        self.brackets[0].start_element()
        return True

    def scan_name(self, name: str, start: int) -> None:
        end = start + len(name)
        if self.previous.symbol == ".":
            self.add_token("field", name, start, is_value=True)
        elif name in RESERVED_KEYWORDS:
            self.scan_keyword(name, start)
        elif not self.is_statement_start or self.keywords.is_in_validation_block:
            # Octave reads the quote in `if (x) disp 'a'` as a string, not as a transpose.
            expects_string = self.is_after_value and self.text.startswith(" '", end)
            self.add_token("name", name, start, "", not expects_string)
        elif name in CONTEXTUAL_KEYWORDS and self.keywords.is_keyword(name, self.text, end):
            self.scan_keyword(name, start)
        else:
            self.add_token("name", name, start, is_value=True)
            self.keywords.allows_arguments_block = False
            self.is_in_command = is_command(name, self.text, end)

    def scan_keyword(self, keyword: str, start: int) -> None:
        if keyword == "end":
            if self.brackets and self.brackets[-1].is_inside_index:
                self.add_token("end_index", keyword, start, is_value=True)
                return
            if self.keywords.allows_arguments_block and self.previous.symbol == "=":
                # A class overloads `end` with `function n = end(...)`.
                self.add_token("name", keyword, start, is_value=True)
                return
        if self.brackets and self.abandon_brackets(start):
            return
        self.add_token("keyword", keyword, start, keyword)
        self.keywords.record_keyword(keyword)
        self.is_statement_start = keyword in _STATEMENT_PREFIXES

    def scan_newline(self, text: str, start: int) -> None:
        if not self.brackets or self.brackets[-1].start in self.unclosed_offsets:
            self.add_token("newline", text, start, "\n")
            self.start_statement()
        elif self.brackets[-1].closing_text == ")":
            self.offset = start + len(text)
        else:
            self.add_token("separator", text, start, ";")
            self.brackets[-1].start_element()

    def scan_opening_bracket(self, text: str, start: int) -> None:
        is_index = self.is_after_value and text != "["
        role: _BracketRole = "other"
        if text == "(" and self.previous.symbol == "@":
            role = "parameters"
        elif text != "(" and not is_index:
            role = "literal"
        is_inside_index = is_index or bool(self.brackets and self.brackets[-1].is_inside_index)
        self.brackets.append(_Bracket(role, text, start, is_inside_index))
        self.add_token("operator", text, start, text)

    def scan_closing_bracket(self, text: str, start: int) -> None:
        if not self.brackets or self.brackets[-1].closing_text != text:
            self.add_token("invalid", text, start, is_value=True)
            self.brackets.clear()
            return
        ends_parameters = self.brackets.pop().role == "parameters"
        self.add_token("operator", text, start, text, not ends_parameters)
        if ends_parameters and self.brackets:
            # Spaces do not end the body of an anonymous function: `{@(x) x +1}` has one element.
            self.brackets[-1].whitespace_separates = False

    def scan_comment(self, _marker: str, start: int) -> None:
        token = scan_comment(self.text, start)
        self.tokens.append(token)
        self.offset = token.end
        if self.continuation_end > self.previous.end:
            # A line that has only a comment does not end a continued statement.
            self.offset = find_next_line(self.text, token.end)

    def scan_continuation(self, marker: str, start: int) -> None:
        self.tokens.append(scan_continuation(self.text, start, marker))
        self.offset = self.continuation_end = self.tokens[-1].end

    def scan_number(self, text: str, start: int) -> None:
        self.add_token("number", text, start, "", True)

    def scan_operator(self, text: str, start: int) -> None:
        ends_brackets = text == ";" and self.brackets and self.brackets[-1].role != "literal"
        if ends_brackets and self.abandon_brackets(start):
            return
        is_value = text == ".'" or (self.is_after_value and text in ("++", "--"))
        self.add_token("operator", text, start, STANDARD_SPELLINGS.get(text, text), is_value)
        if text in (",", ";"):
            if self.brackets:
                self.brackets[-1].start_element()
            else:
                self.start_statement()

    def scan_quote(self, quote: str, start: int) -> None:
        if quote == "'" and self.is_after_value:
            self.add_token("operator", quote, start, quote, is_value=True)
        else:
            self.add_scanned_value(scan_string(self.text, start))

    def scan_invalid_character(self, character: str, start: int) -> None:
        self.add_token("invalid", character, start)
