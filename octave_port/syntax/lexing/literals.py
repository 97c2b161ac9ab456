"""Convert between the source text of string and number literals and their values."""

import re

from octave_port.syntax.lexing.tokens import Token

NUMBER_PATTERN = (
    r"(?:0[xX][0-9a-fA-F][0-9a-fA-F_]*|0[bB][01][01_]*)(?:[su](?:8|16|32|64))?"
    # The dot of `1./x`, `1.'` and `1...` is not a decimal point.
    r"|(?:[0-9][0-9_]*(?:\.(?![*/\\^']|\.\.)(?:[0-9][0-9_]*)?)?|\.[0-9][0-9_]*)"
    r"(?:[eEdD][-+]?[0-9][0-9_]*)?[ijIJ]?"
)
_CONTINUATION = r"(?:\\|\.\.\.)[ \t]*+(?:\r\n?|\n)"
_STRING_PATTERNS = {
    "'": re.compile(r"'((?:[^'\r\n]++|'')*+)(')?"),
    '"': re.compile(rf'"((?:[^"\\.\r\n]++|""|{_CONTINUATION}|\\.|\.)*+)(")?'),
}
_BACKSLASH_ESCAPE = re.compile(r"\\(?:([0-7]{1,3})|x([0-9a-fA-F]+)|(.))")
_ESCAPE = re.compile(rf'""|{_CONTINUATION}|{_BACKSLASH_ESCAPE.pattern}')
_CONTROL_CHARACTERS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_ESCAPE_SEQUENCES = {
    **{character: f"\\{letter}" for letter, character in _CONTROL_CHARACTERS.items()},
    **{'"': '\\"', "\\": "\\\\"},
}
# The `surrogateescape` error handler represents byte B, from 0x80 up, as this code point plus B.
_SURROGATE_BASE = 0xDC00


def scan_string(text: str, start: int) -> Token:
    """Return the string token whose quote is at `start`, or an invalid token if it is unclosed."""
    quote = text[start]
    match = _STRING_PATTERNS[quote].match(text, start)
    assert match
    value = match[1].replace("''", "'") if quote == "'" else _ESCAPE.sub(_decode_escape, match[1])
    return Token("string" if match[2] else "invalid", match[0], start, match.end(), "", value)


def decode_escapes(template: str) -> str:
    """Return `template` with its backslash escapes decoded, as `printf` does in single quotes."""
    return _BACKSLASH_ESCAPE.sub(_decode_escape, template)


def _decode_escape(match: re.Match[str]) -> str:
    octal, hexadecimal, character = match.groups()
    if character:
        return _CONTROL_CHARACTERS.get(character, character)
    if octal or hexadecimal:
        byte = (int(octal, 8) if octal else int(hexadecimal, 16)) & 0xFF
        return bytes([byte]).decode("ascii", "surrogateescape")
    return '"' if match[0] == '""' else ""


def quote_string(value: str, quote: str) -> str:
    """Return a literal for `value`. It uses `quote`, unless a line ending requires escapes."""
    if quote == "'" and "\n" not in value and "\r" not in value:
        return "'" + value.replace("'", "''") + "'"
    return '"' + "".join(map(_encode_character, value)) + '"'


def _encode_character(character: str) -> str:
    if character in _ESCAPE_SEQUENCES:
        return _ESCAPE_SEQUENCES[character]
    code_point = ord(character)
    if character < " " or code_point & ~0xFF == _SURROGATE_BASE:
        return f"\\{code_point & 0xFF:03o}"
    return character


def evaluate_number(text: str) -> int | float | complex:
    """Return the value of the number literal `text`: an `int` only if it is hex or binary."""
    digits = text.replace("_", "").lower()
    if digits.startswith(("0x", "0b")):
        unsigned_digits, _, signed_width = digits.partition("u")[0].partition("s")
        value = int(unsigned_digits, 0)
        if signed_width and value >> (int(signed_width) - 1) == 1:
            return value - (1 << int(signed_width))
        return value
    magnitude = float(digits.rstrip("ij").replace("d", "e"))
    return complex(0, magnitude) if digits.endswith(("i", "j")) else magnitude
