"""Scan text that has no grammar: a piece of code in a string, or words that may name files."""

import re

from octave_port.syntax.lexing.literals import NUMBER_PATTERN
from octave_port.syntax.lexing.tokens import OPERATOR_PATTERN, Token, TokenKind
from octave_port.syntax.source import encode_source

_WORD = re.compile(r"[A-Za-z_]\w*")
_DOTTED_NAME = re.compile(rf"(?<!\w){_WORD.pattern}\.(?:{_WORD.pattern}\.)*\w*")
_LEXEME = re.compile(rf"({_WORD.pattern})|({NUMBER_PATTERN})|({OPERATOR_PATTERN}|[][(){{}}])")
_LEXEME_KINDS: tuple[TokenKind, ...] = ("name", "number", "operator")
# Part of the definition of a stored fingerprint. It also pairs a transpose with the next quote,
# which string tokens would not.
_FORMAT1_FILE_NAME = re.compile(r"""['"]([^'"\\\r\n\0]+)['"]|\bload\s+([\w./]+)""")


def is_word(text: str) -> bool:
    """Return whether `text` has the form of an identifier, allowing non-ASCII letters in it."""
    return _WORD.fullmatch(text) is not None


def list_words(text: str) -> list[str]:
    """Return each substring of `text` that has the form of an identifier."""
    return _WORD.findall(text)


def list_dotted_names(text: str) -> list[str]:
    """Return each chain of identifiers with dots in `text`. It may end with a dot."""
    return _DOTTED_NAME.findall(text)


def scan_fragment(text: str) -> list[Token]:
    """Return the names, numbers and operators in `text`.

    `text` may be incomplete, or a format string, so neither a quote nor `%` hides what follows it.
    """
    return [
        Token(_LEXEME_KINDS[(match.lastindex or 1) - 1], match[0], *match.span())
        for match in _LEXEME.finditer(text)
    ]


def find_format1_file_names(comment_free_text: str) -> set[str]:
    """Return each text between two quotes, and each first argument of the `load` command."""
    text = encode_source(comment_free_text).decode(errors="replace")
    return {quoted or word for quoted, word in _FORMAT1_FILE_NAME.findall(text)}
