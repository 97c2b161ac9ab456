"""The reader of data files.

A file is processed in blocks of lines from `formats`. `layout` detects the separator and the
header, `decimal_mark` decides what 1,234 means, and `rows` validates and converts the data lines.
"""

import io
import os
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from octave_port.errors import InputError
from octave_port.runtime.load import limits
from octave_port.runtime.load.decimal_mark import assign_decimal_marks
from octave_port.runtime.load.formats.blocks import Block, read_text_blocks
from octave_port.runtime.load.formats.octave_text import read_text_table
from octave_port.runtime.load.layout.detection import detect_layout
from octave_port.runtime.load.rows import read_rows
from octave_port.runtime.load.table import Table

_ZIP_SIGNATURE = b"PK\x03\x04"
_BYTES_PER_VALUE = np.dtype(np.float64).itemsize


def read_table(
    path: str | os.PathLike[str], *, progress: Callable[[int, int], None] | None = None
) -> Table:
    """Return the table in the file at `path`, or raise an `InputError` with the line and column.

    `progress` is called once per block with the number of bytes read and the file size.
    """
    try:
        with Path(path).open("rb") as file:
            return _read_file(file, progress)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _read_file(file: io.BufferedReader, progress: Callable[[int, int], None] | None) -> Table:
    """Return the table in `file`, which is a workbook if it has the zip signature."""
    file_size = os.fstat(file.fileno()).st_size
    if file_size > limits.MAX_FILE_BYTES:
        raise InputError(f"the file is over the limit of {limits.MAX_FILE_BYTES // 2**30} GiB")

    def report_progress(blocks: Iterator[Block]) -> Iterator[Block]:
        for block in blocks:
            if progress and file.seekable():
                progress(file.tell(), file_size)
            yield block

    if file.peek(len(_ZIP_SIGNATURE)).startswith(_ZIP_SIGNATURE):
        from octave_port.runtime.load.formats.workbook import SEPARATOR, read_workbook_blocks

        return _parse_blocks(report_progress(read_workbook_blocks(file)), SEPARATOR)
    return read_text_table(report_progress(read_text_blocks(file)), _parse_blocks)


def _parse_blocks(blocks: Iterator[Block], separator: str | None = None) -> Table:
    """Return the table in `blocks`. The separator is detected if `separator` is None."""
    layout, data_blocks = detect_layout(blocks, separator)
    buffer = bytearray()  # grows in place; concatenating arrays would need twice the memory
    for values in read_rows(assign_decimal_marks(data_blocks, layout), layout):
        buffer += values.tobytes()
        if len(buffer) > _BYTES_PER_VALUE * limits.MAX_VALUES:
            raise InputError(f"the file is over the limit of {limits.MAX_VALUES:,} values")
    return Table(np.frombuffer(buffer).reshape(-1, layout.column_count), layout.names)
