"""Rewrite the cells of a notebook as plain Python, with their line numbers."""

import re
import textwrap
from pathlib import Path

from octave_port.execution.drivers.scripts.messages import HELPER_NAME
from octave_port.execution.notebooks.magics import (
    FILE_MAGICS,
    NON_CODE_MAGICS,
    STRING_OR_COMMENT,
    find_cell_magic,
    split_arguments,
    strip_prefix_lines,
)
from octave_port.execution.notebooks.reading import OCTAVE_PROGRAM, parse_notebook
from octave_port.execution.workers.replies import LoadError

# JSON is parsed in memory at once. Nearly all of a large notebook is its stored images.
MAX_NOTEBOOK_BYTES = 200_000_000
# Skipping one of these changes no result, so it needs no note.
_DISPLAY_MAGICS = {
    *("aimport", "autoreload", "config", "load_ext", "matplotlib", "reload_ext", "xmode"),
    *(NON_CODE_MAGICS - {"script"}),
}
_MAGIC_LINE = re.compile(
    r"(?P<indent>[ \t]*+)(?P<target>\w[\w., ]*+=[ \t]*+)?"
    r"(?:%(?P<name>[A-Za-z]\w*+)|!|(?P<help>\?|[\w.]++\?\??[ \t]*$))"
    r"(?P<arguments>(?:\\\n|.)*+)",
    re.MULTILINE,
)
_TOKEN = re.compile(rf"{STRING_OR_COMMENT}|\\\n|[][(){{}}\n]")
_TIMER_OPTIONS = re.compile(r"(?:\s*+-(?:[nrp]\s*\d+|[tcqo]+)\b)*\s*")


def read_python_cells(path: Path) -> tuple[list[str], list[str]]:
    """Return the Python source of each code cell at `path`, and notes on the skipped magics."""
    try:
        if path.stat().st_size > MAX_NOTEBOOK_BYTES:
            raise ValueError(f"it is past the limit of {MAX_NOTEBOOK_BYTES:,} bytes")
        kernel, cells = parse_notebook(path.read_bytes())
        if OCTAVE_PROGRAM.search(kernel):
            raise ValueError(f"its kernel is {kernel}")
    except (OSError, ValueError) as error:
        raise LoadError("", f"it is not a readable Python notebook ({error})", path.name) from None
    sources, notes = [], []
    for number, cell in enumerate(cells, start=1):
        skipped: list[str] = []
        sources.append(_translate_cell(textwrap.dedent(cell), skipped))
        if skipped:
            notes.append(
                f"{path.name}, cell {number}: skipped {', '.join(dict.fromkeys(skipped))}."
            )
    return sources, notes


def _translate_cell(cell: str, skipped: list[str]) -> str:
    """Return `cell` as Python. Append to `skipped` each magic that it does not run."""
    magic, offset = find_cell_magic(cell)
    if not magic:
        return _translate_lines(strip_prefix_lines(cell, offset), skipped)
    arguments = split_arguments(magic["arguments"])
    operands = [argument for argument in arguments if not argument.startswith("-")]
    if magic["name"] in FILE_MAGICS and operands:
        mode = "a" if {"-a", "--append"} & {*arguments} else "w"
        return f"{HELPER_NAME}.write_file({operands[0]!r}, {mode!r}, {cell[magic.end() :]!r})"
    if magic["name"].lower() not in _DISPLAY_MAGICS:
        skipped.append(f"the cell magic %%{magic['name']}")
    return ""


def _translate_lines(cell: str, skipped: list[str]) -> str:
    """Return `cell` with Python in place of each logical line that is a magic."""
    parts, offset = [], 0
    while offset < len(cell):
        magic = _MAGIC_LINE.match(cell, offset)
        if not magic:
            start, offset = offset, _find_line_end(cell, offset)
            parts.append(cell[start:offset])
        elif magic["name"] in ("time", "timeit") and magic["arguments"].strip():
            options = _TIMER_OPTIONS.match(cell, magic.start("arguments"))
            assert options
            offset = _find_line_end(cell, options.end())
            parts += (magic["indent"], magic["target"] or "", cell[options.end() : offset])
        else:
            offset = magic.end()
            statement = _translate_magic(magic, skipped)
            parts += (magic["indent"], statement, "\n" * magic[0].count("\n"))
    return "".join(parts)


def _find_line_end(cell: str, offset: int) -> int:
    """Return the offset after the logical line that starts at `offset`."""
    depth = 0
    for token in _TOKEN.finditer(cell, offset):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if token[0] == "\n" and depth <= 0:
            return token.end()
    return len(cell)


def _translate_magic(magic: re.Match[str], skipped: list[str]) -> str:
    """Return the statement that replaces a line `magic`."""
    name, arguments = magic["name"], split_arguments(magic["arguments"])
    operands = [argument for argument in arguments if not argument.startswith("-")]
    if name == "pylab":
        return "import numpy, matplotlib, pylab; from pylab import *"
    if name == "cd" and operands:
        return f"{HELPER_NAME}.change_directory({' '.join(operands)!r})"
    if name == "run" and operands and not operands[0].endswith(".ipynb"):
        return f"{HELPER_NAME}.run_file({operands[0]!r}, globals())"
    if not magic["help"] and name not in _DISPLAY_MAGICS:
        skipped.append(f"the magic %{name}" if name else "a shell command")
    return f"{magic['target']}None" if magic["target"] else "pass"
