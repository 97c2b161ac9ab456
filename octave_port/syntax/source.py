"""Decode source files, and locate offsets and syntax errors in their text."""

import re
from bisect import bisect_right
from enum import Enum, auto
from functools import cached_property

from octave_port.errors import InputError


def decode_source(content: bytes) -> str:
    """Return `content` as text without a BOM. `encode_source` restores bytes that are not UTF-8."""
    return content.decode("utf-8-sig", "surrogateescape")


def encode_source(text: str) -> bytes:
    """Return the bytes of `text`, including the invalid ones that `decode_source` preserved."""
    return text.encode("utf-8", "surrogateescape")


def replace_invalid_bytes(text: str) -> str:
    """Return decoded `text` with U+FFFD for each sequence of its bytes that is not UTF-8."""
    return encode_source(text).decode(errors="replace")


def decode_printable_source(content: bytes) -> str:
    """Return `content` as text that can be written to a page or a Python module."""
    return replace_invalid_bytes(decode_source(content))


class LineIndex:
    """Map offsets in `text` to lines. Only CR, CRLF and LF end a line."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def line_starts(self) -> list[int]:
        """The offset of the first character of each line."""
        return [0, *(match.end() for match in re.finditer(r"\r\n?|\n", self._text))]

    def get_line(self, offset: int) -> int:
        """Return the 1-based number of the line that contains `offset`."""
        return bisect_right(self.line_starts, offset)

    def get_column(self, offset: int) -> int:
        """Return the number of characters before `offset` on its line."""
        return offset - self.line_starts[self.get_line(offset) - 1]


class ErrorKind(Enum):
    """The stable identifier of a syntax error."""

    UNEXPECTED_TOKEN = auto()
    INVALID_CHARACTER = auto()
    UNCLOSED_STRING = auto()
    UNMATCHED_BRACKET = auto()
    INVALID_TARGET = auto()
    MISSING_END = auto()
    INCONSISTENT_FUNCTION_ENDS = auto()
    BRACKET_DEPTH = auto()
    BLOCK_DEPTH = auto()


class OctaveSyntaxError(InputError):
    """Source that is invalid at `offset`, or that exceeds a nesting limit there."""

    def __init__(self, kind: ErrorKind, reason: str, offset: int, line: int) -> None:
        super().__init__(kind, reason, offset, line)
        self.kind, self.reason, self.offset, self.line = kind, reason, offset, line

    def __str__(self) -> str:
        return f"line {self.line}: {self.reason}"
