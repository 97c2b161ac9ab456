"""Find where the Octave expressions in an inputs line end, and normalise the line's whitespace.

This reads only brackets, strings and separators. `generation` parses the expressions themselves.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_LEXEME_PATTERN = re.compile(r"(?P<space>(?:\s|\.\.\.[^\r\n]*[\r\n])+)|(?P<word>\w+)|\S")
_STRING_PATTERNS = {
    "'": re.compile(r"'(?:[^'\r\n]|'')*+'"),
    '"': re.compile(r'"(?:[^"\\\r\n]|""|\\[^\r\n])*+"'),
}
_CONTINUATION_PATTERN = re.compile(r"\.\.\.[^\r\n]*(?:\r\n?|\n)")
_EXPRESSION_START_PATTERN = re.compile(r"[={]")
_CLOSING_BRACKETS = {"(": ")", "[": "]", "{": "}"}
# Each of these ends an expression if it follows a value, where Octave allows no name.
_KEYWORDS = ("given", "where", "with")


class DelimiterError(Exception):
    """Brackets or quotes that do not match, or a comment, at `offset`."""

    def __init__(self, problem: str, offset: int) -> None:
        super().__init__(problem, offset)
        self.problem, self.offset = problem, offset


class ScannedExpression(NamedTuple):
    """An expression with its whitespace normalised, and the offset of what ends it."""

    text: str
    end: int
    # Its words, other than field names and the names of handles. Some may be variables.
    names: frozenset[str]


class _OpenBracket(NamedTuple):
    offset: int
    # A matrix or cell literal, in which whitespace separates elements and a line break rows.
    is_literal: bool
    is_parameter_list: bool


def scan_expression(text: str, start: int, *, is_choice: bool = False) -> ScannedExpression:
    """Return the expression at offset `start` of `text`, or raise DelimiterError.

    It ends at a top-level comma or semicolon. A choice also ends at `}`, and another expression at
    a keyword of the inputs line.
    """
    brackets: list[_OpenBracket] = []
    pieces: list[str] = []
    names: set[str] = set()
    previous, follows_value, offset = "", False, start
    while match := _LEXEME_PATTERN.match(text, offset):
        lexeme = match[0]
        is_in_literal = brackets[-1].is_literal if brackets else is_choice
        if match.lastgroup == "space":
            has_line_break = bool({"\r", "\n"} & set(_CONTINUATION_PATTERN.sub("", lexeme)))
            if has_line_break and brackets and is_in_literal and previous not in ("[", "{", ";"):
                pieces.append(previous := ";")
                follows_value = False
            pieces.append(" ")
            offset = match.end()
            continue
        if not brackets and (
            lexeme in (",", ";")
            or (lexeme == "}" if is_choice else follows_value and lexeme.lower() in _KEYWORDS)
        ):
            break
        is_postfix = follows_value and not (is_in_literal and pieces[-1] == " ")
        is_value = True
        if lexeme == '"' or (lexeme == "'" and not is_postfix and pieces[-1:] != ["."]):
            if not (string := _STRING_PATTERNS[lexeme].match(text, offset)):
                raise DelimiterError("this string is not closed on its line", offset)
            lexeme = string[0]
        elif lexeme in _CLOSING_BRACKETS:
            is_literal = lexeme == "[" or (lexeme == "{" and not is_postfix)
            brackets.append(_OpenBracket(offset, is_literal, is_parameter_list=previous == "@"))
            is_value = False
        elif lexeme in _CLOSING_BRACKETS.values():
            if not brackets or _CLOSING_BRACKETS[text[brackets[-1].offset]] != lexeme:
                raise DelimiterError(f"this {lexeme} has no matching opening bracket", offset)
            is_value = not brackets.pop().is_parameter_list
        elif lexeme in ("%", "#"):
            raise DelimiterError("an expression cannot contain a comment", offset)
        elif match.lastgroup == "word":
            if pieces[-1:] not in (["."], ["@"]):
                names.add(lexeme)
        else:
            # A dot that follows digits can end a number, as in `2.`.
            is_value = lexeme == "'" or (lexeme == "." and previous.isdigit())
        pieces.append(lexeme)
        previous, follows_value, offset = lexeme, is_value, offset + len(lexeme)
    if brackets:
        bracket_offset = brackets[-1].offset
        raise DelimiterError(f"this {text[bracket_offset]} is not closed", bracket_offset)
    return ScannedExpression("".join(pieces), offset, frozenset(names))


def normalize_whitespace(text: str) -> str:
    """Return the inputs line `text` on one line, with each run of whitespace as one space.

    Strings are preserved, and a line break between the rows of a matrix becomes a semicolon.
    """
    return "".join(_normalize_segments(text)).strip()


def _normalize_segments(text: str) -> Iterator[str]:
    offset = 0
    try:
        while match := _EXPRESSION_START_PATTERN.search(text, offset):
            yield _collapse_whitespace(text[offset : match.end()])
            offset, is_choice = match.end(), match[0] == "{"
            while True:
                expression = scan_expression(text, offset, is_choice=is_choice)
                yield expression.text
                offset = expression.end
                if not (is_choice and text.startswith((",", ";"), offset)):
                    break
                yield text[offset]
                offset += 1
    except DelimiterError as error:
        # On one line, the quote of a later string would close an unclosed one.
        rest_of_line = re.split(r"[\r\n]", text[error.offset :], maxsplit=1)[0]
        if text[error.offset] in _STRING_PATTERNS:
            text = text[: error.offset] + rest_of_line
    yield _collapse_whitespace(text[offset:])


def _collapse_whitespace(text: str) -> str:
    return re.sub(r"\s+", " ", text)
