"""Scan line comments, block comments and continuations."""

import re

from octave_port.syntax.lexing.tokens import Token

_REST_OF_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n)?")
_BLOCK_MARKER = re.compile(r"(?<=[\r\n])[ \t]*+[%#]([{}])[ \t]*+(?![^\r\n])")


def scan_comment(text: str, start: int) -> Token:
    """Return the comment whose marker is at `start`, without its final line ending.

    Block comments nest, and an unclosed one extends to the end of `text`. Unlike MATLAB, Octave
    also opens one with a `%{` that follows code on its line.
    """
    line = _match_line(text, start + 1)
    content = line[1]
    if content.rstrip(" \t") != "{":
        return Token("comment", text[start] + content, start, line.end(1), "", content)
    depth, content_end, end = 1, len(text), len(text)
    for marker in _BLOCK_MARKER.finditer(text, line.end()):
        depth += 1 if marker[1] == "{" else -1
        if not depth:
            content_end, end = marker.span()
            break
    content = text[line.end() : content_end].replace("\r\n", "\n").replace("\r", "\n")
    if content and not content.endswith("\n"):
        content += "\n"
    # Close the inner blocks of an unclosed comment, so that its content is balanced.
    content += "".join("%}\n" for _ in range(1, depth))
    return Token("block_comment", text[start:end], start, end, "", content)


def scan_continuation(text: str, start: int, marker: str) -> Token:
    """Return the continuation whose `marker` is at `start`, with its line ending."""
    line = _match_line(text, start + len(marker))
    return Token("continuation", marker + line[0], start, line.end(), "", line[1])


def find_next_line(text: str, offset: int) -> int:
    """Return the offset of the line after the one that contains `offset`."""
    return _match_line(text, offset).end()


def _match_line(text: str, offset: int) -> re.Match[str]:
    match = _REST_OF_LINE.match(text, offset)
    assert match
    return match
