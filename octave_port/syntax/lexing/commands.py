"""Recognise command syntax, as in `hold on`, and split its arguments into words."""

import re

from octave_port.syntax.lexing.literals import scan_string
from octave_port.syntax.lexing.tokens import OPERATOR_PATTERN, Token

# Octave never reads these constants as commands, so `pi -1` is a subtraction.
_CONSTANT_NAMES = frozenset({"e", "pi", "I", "i", "Inf", "inf", "J", "j", "NaN", "nan"})
_ARGUMENT_START = re.compile(
    r"(?:[ \t]|\.\.\.[^\r\n]*+(?:\r\n?|\n)?)++"
    r"(?![\r\n%#,;()\[\]{}]|\Z|=(?!=)|\\(?!=)|\.')"
    # An operator that is followed by a space is binary: `a - b`, but the command `a -b`.
    rf"(?:[@?]|\.[ \t]|(?!(?>{OPERATOR_PATTERN})[ \t]))"
)
_WORD_PART = re.compile(r"""[^ \t\r\n%#,;.'"()\[\]{}]+|\.(?!\.\.)|[ \t,'"()\[\]{}]""")


def is_command(name: str, text: str, offset: int) -> bool:
    """Return whether `name`, which starts a statement and ends at `offset`, is a command."""
    return name not in _CONSTANT_NAMES and _ARGUMENT_START.match(text, offset) is not None


def scan_word(text: str, start: int) -> Token:
    """Return the command argument at `start`, or the invalid token of an unclosed string in it.

    Inside brackets, spaces, commas and quotes are ordinary characters of the word.
    """
    parts = []
    offset, bracket_depth = start, 0
    while match := _WORD_PART.match(text, offset):
        part = match[0]
        if not bracket_depth and part in " \t,":
            break
        if not bracket_depth and part in "'\"":
            string = scan_string(text, offset)
            if string.kind == "invalid":
                return string
            parts.append(string.value)
            offset = string.end
            continue
        if part in "([{":
            bracket_depth += 1
        elif part in ")]}":
            bracket_depth -= 1
        parts.append(part)
        offset = match.end()
    return Token("word", text[start:offset], start, offset, "", "".join(parts))
