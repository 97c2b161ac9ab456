"""Recognise the IPython magics in a cell."""

import re
import textwrap

FILE_MAGICS = {"file", "writefile"}
# In an Octave kernel, any other line that starts with %% is a comment.
NON_CODE_MAGICS = {"dot", "html", "javascript", "js", "latex", "markdown", "script", "show", "svg"}
# Python text in which a `%` or a `!` starts no magic. The source need not be valid.
STRING_OR_COMMENT = (
    r"""(?P<text>(?P<triple>'{3}|"{3})(?:\\[\s\S]|(?!(?P=triple))[\s\S])*+(?P=triple)?"""
    r"""|'(?:\\[\s\S]|[^'\n])*+'?|"(?:\\[\s\S]|[^"\n])*+"?|\#.*)"""
)
# Colab allows comments, such as `#@title`, above a cell magic.
CELL_MAGIC = re.compile(r"(?:\s*+#.*+)*+\s*+%%(?P<name>\w+|!)(?P<arguments>.*)\n?")
_WRAPPER_MAGICS = {"capture", "debug", "prun", "time", "timeit"}
_ARGUMENT = re.compile(r""""([^"]*)"|'([^']*)'|(\S+)""")


def find_cell_magic(cell: str) -> tuple[re.Match[str] | None, int]:
    """Return the magic that decides the language of `cell`, if any, and the offset of its code.

    Only magics that run the rest of the cell as it is, such as `%%time`, precede that offset.
    """
    offset = 0
    while (magic := CELL_MAGIC.match(cell, offset)) and magic["name"] in _WRAPPER_MAGICS:
        offset = magic.end()
    return magic, offset


def split_arguments(argument_line: str) -> list[str]:
    """Return the arguments of a magic, without their quotes."""
    return ["".join(groups) for groups in _ARGUMENT.findall(argument_line)]


def strip_prefix_lines(cell: str, offset: int) -> str:
    """Return `cell` with the lines before `offset` emptied, which preserves line numbers."""
    return "\n" * cell.count("\n", 0, offset) + textwrap.dedent(cell[offset:])
