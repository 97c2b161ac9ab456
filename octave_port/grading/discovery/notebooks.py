"""Extract the Octave and Python code of a Jupyter notebook, and the files that its cells write."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath, PureWindowsPath
from typing import NamedTuple

from octave_port.execution.notebooks.magics import (
    FILE_MAGICS,
    NON_CODE_MAGICS,
    find_cell_magic,
    split_arguments,
    strip_prefix_lines,
)
from octave_port.execution.notebooks.reading import OCTAVE_PROGRAM, parse_notebook
from octave_port.grading.discovery.candidates import Source
from octave_port.grading.discovery.python_statements import mask_strings_and_comments
from octave_port.grading.results import Language
from octave_port.grading.submissions.contents import escape_unprintable
from octave_port.syntax.analysis.definitions import find_header_name, has_definition

_LANGUAGE_BY_SUFFIX: dict[str, Language] = {".m": "octave", ".py": "python"}
_SHELL_MAGICS = {"!", "bash", "sh", "shell", "sx", "system"}
_PYTHON_PROGRAM = re.compile(r"python|pypy", re.IGNORECASE)
_OCTAVE_LINE_MAGIC = re.compile(r"^%(?:octave|matlab)[ \t]+(.*)", re.MULTILINE)
_PYTHON_DEFINITION = re.compile(r"^[ \t]*def[ \t]", re.MULTILINE)
_HERE_DOCUMENT = re.compile(
    r"""^(?P<command>[^\n<]*+<<-? *['"]?(?P<delimiter>\w++)[^\n]*+)\n"""
    r"(?P<body>.*?)(?:^\t*(?P=delimiter)$|\Z)",
    re.MULTILINE | re.DOTALL,
)
_CAT_TO_FILE = re.compile(r"""\s*cat\b[^>]*+(?P<redirect>>>?) *['"]?(?P<file>[^\s'"<]+)""")
_OCTAVE_COMMAND = re.compile(r"(?:^|[\s|/])(?:octave(?:-cli)?|matlab)(?![^\s<])")
# Selects, in a cell of any language, a Python signature or text that may be an Octave one. The
# first alternative consumes comments. In a string literal, a line may start after `\n`.
_SIGNATURE = re.compile(
    r"[#%].*|(?:\b|(?<=\\n))"
    r"(?:def[ \t]++(?P<python_name>\w++)[ \t]*\(|(?P<octave_text>function\b[^\n()]{0,300}+\())"
)


class Notebook(NamedTuple):
    """The code of a notebook, and of the files that its cells write."""

    sources: list[Source]
    # The functions whose signatures occur in its code cells, even in a string.
    signature_names: set[str]


def read_notebook(path: PurePosixPath, content: bytes) -> Notebook:
    """Return the code in `content`. Raise ValueError unless it is a notebook of format 3 or 4."""
    kernel, cells = parse_notebook(content)
    # Colab and VS Code label a notebook as Python by default, whatever its cells hold.
    is_python = _PYTHON_PROGRAM.search(kernel) and any(
        _PYTHON_DEFINITION.search(mask_strings_and_comments(cell)) for cell in cells
    )
    if not (is_python or OCTAVE_PROGRAM.search(kernel)):
        kernel = ""  # each cell's content decides its language
    reader = _CellReader(kernel)
    for cell in cells:
        reader.read_cell(cell)
    return Notebook(list(reader.build_sources(path)), reader.signature_names)


def _iterate_signature_names(cell: str) -> Iterator[str]:
    """Yield the name in each function signature in `cell`, even inside a string."""
    for python_name, octave_text in _SIGNATURE.findall(cell):
        if name := python_name or (octave_text and find_header_name(octave_text)):
            yield name


class _CellReader:
    """Sorts the code cells of one notebook by language. An empty `kernel` is an unknown one."""

    def __init__(self, kernel: str) -> None:
        self._kernel = kernel
        self.signature_names: set[str] = set()
        self._cells: dict[Language, list[str]] = defaultdict(list)
        # By file name, each version that was written, as the fragments that were appended.
        self._file_versions: dict[str, list[list[str]]] = defaultdict(list)

    def read_cell(self, cell: str) -> None:
        """Store the code of `cell` under the language that runs it."""
        cell = textwrap.dedent(cell)
        magic, offset = find_cell_magic(cell)
        if not magic or magic["name"].lower() not in NON_CODE_MAGICS:
            self.signature_names.update(_iterate_signature_names(cell))
        if magic and self._read_magic(magic["name"], magic["arguments"], cell[magic.end() :]):
            return
        cell = strip_prefix_lines(cell, offset)
        masked_cell = mask_strings_and_comments(cell)
        if OCTAVE_PROGRAM.search(self._kernel) or (
            not self._kernel and has_definition(masked_cell)
        ):
            self._cells["octave"].append(cell)
        elif not magic:
            self._cells["python"].append(cell)
            if _OCTAVE_LINE_MAGIC.search(masked_cell):
                self._cells["octave"] += _OCTAVE_LINE_MAGIC.findall(cell)

    def _read_magic(self, name: str, argument_line: str, body: str) -> bool:
        """Store the code in `body`, and return whether `name` is a recognised cell magic."""
        arguments = split_arguments(argument_line)
        operands = [argument for argument in arguments if not argument.startswith("-")]
        programs = [name]
        if name == "script":
            programs = [PureWindowsPath(operand).stem for operand in operands]
        if name in FILE_MAGICS and operands:
            self._write_file(operands[0], body, append=bool({"-a", "--append"} & {*arguments}))
        elif any(map(OCTAVE_PROGRAM.match, programs)):
            self._cells["octave"].append(body)
        elif any(map(_PYTHON_PROGRAM.match, programs)):
            self._cells["python"].append(f"\n{textwrap.dedent(body)}")
        elif _SHELL_MAGICS.intersection(programs):
            self._read_here_documents(body)
        else:
            return name.lower() in NON_CODE_MAGICS
        return True

    def _read_here_documents(self, script: str) -> None:
        """Store each here-document of the shell `script` that goes to Octave or to a file."""
        for document in _HERE_DOCUMENT.finditer(script):
            if _OCTAVE_COMMAND.search(document["command"]):
                self._cells["octave"].append(document["body"])
            elif cat := _CAT_TO_FILE.match(document["command"]):
                self._write_file(cat["file"], document["body"], append=cat["redirect"] == ">>")

    def _write_file(self, file_path: str, text: str, append: bool) -> None:
        versions = self._file_versions[escape_unprintable(PureWindowsPath(file_path).name)]
        if not (append and versions):
            versions.append([])
        versions[-1].append(text.removesuffix("\n"))

    def build_sources(self, path: PurePosixPath) -> Iterator[Source]:
        """Yield the stored code. A written file has a path below `path`, like a file in a zip."""
        for language, cells in self._cells.items():
            yield Source(path, language, cells)
        for name, versions in self._file_versions.items():
            if file_language := _LANGUAGE_BY_SUFFIX.get(PurePosixPath(name).suffix.lower()):
                *overwritten_texts, final_text = map("\n".join, versions)
                yield Source(path / name, file_language, [final_text])
                for number, text in enumerate(overwritten_texts, start=1):
                    version_path = path / f"version {number}" / name
                    yield Source(version_path, file_language, [text], is_superseded=True)
