"""A text file as blocks of complete lines, so that it is never in memory all at once."""

import io
import json
from collections.abc import Iterator
from typing import NamedTuple

from octave_port.errors import InputError
from octave_port.runtime.load import limits

# Large enough to amortize NumPy's per-call cost, and small beside the resulting array.
BLOCK_CHARACTERS = 250_000


class Block(NamedTuple):
    """Consecutive lines of a file. Line numbers count from 1."""

    first_line_number: int
    text: str

    def enumerate_lines(self) -> Iterator[tuple[int, str]]:
        """Return an iterator over the number and the text of each line."""
        return enumerate(self.text.split("\n"), self.first_line_number)

    def slice_from(self, line_number: int) -> "Block":
        """Return the part of the block that starts at `line_number`."""
        offset = max(0, line_number - self.first_line_number)
        remainder = self.text.split("\n", offset)[offset:]
        return Block(self.first_line_number + offset, "".join(remainder))


def read_text_blocks(file: io.BufferedReader) -> Iterator[Block]:
    """Yield the decoded text of `file` in blocks of about `BLOCK_CHARACTERS` characters."""
    # The byte-order mark selects UTF-8 or UTF-16. A legacy code page can corrupt only a name.
    encoding = json.detect_encoding(file.peek(4))
    first_line_number = 1
    with io.TextIOWrapper(file, encoding, errors="replace") as stream:
        while text := stream.read(BLOCK_CHARACTERS):
            text += stream.readline(limits.MAX_LINE_CHARACTERS + 1)
            if "\0" in text:
                raise InputError(
                    "this is neither text nor an .xlsx workbook. Save it as CSV or .xlsx; "
                    "from Octave or MATLAB, use save -ascii -double"
                )
            newline_count = text.count("\n")
            if len(text) - text.rfind("\n", 0, -1) - 1 > limits.MAX_LINE_CHARACTERS:
                last_line_number = first_line_number + text.count("\n", 0, -1)
                raise InputError(
                    f"line {last_line_number} is over the limit of "
                    f"{limits.MAX_LINE_CHARACTERS:,} characters"
                )
            yield Block(first_line_number, text)
            first_line_number += newline_count
