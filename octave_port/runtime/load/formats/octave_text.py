"""The text format of Octave's `save`, in which comment lines declare the type and the size."""

import re
from collections.abc import Callable, Iterator
from itertools import chain

from octave_port.errors import InputError
from octave_port.runtime.load.formats.blocks import Block
from octave_port.runtime.load.table import Table

_VARIABLE = re.compile(
    r"^[#%] name: (?P<name>\w+)\n[#%] type: (?:global )?(?P<type>[\w ]+)\n"
    r"(?:[#%] rows: (?P<rows>\d{1,18})\n[#%] columns: (?P<columns>\d{1,18})\n"
    r"|[#%] ndims: \d+\n(?P<sizes>[ 0-9]{1,99})\n)?",
    re.MULTILINE | re.ASCII,
)
_NEXT_VARIABLE = re.compile(r"^[#%] type: ", re.MULTILINE)
_FULL_MATRIX_TYPE = re.compile(r"(?:(?:float|bool|u?int\d+) )?(?:matrix|scalar)")


def read_text_table(
    blocks: Iterator[Block], parse_blocks: Callable[[Iterator[Block]], Table]
) -> Table:
    """Return `parse_blocks(blocks)`, validated against the declaration if Octave saved the file."""
    first_block = next(blocks, Block(1, ""))
    variable = _VARIABLE.search(first_block.text) if " type: " in first_block.text else None
    if variable is None:
        return parse_blocks(chain([first_block], blocks))
    name = variable["name"]
    line_number = first_block.first_line_number + first_block.text.count("\n", 0, variable.start())
    sizes = variable["sizes"].split() if variable["sizes"] else variable.group("rows", "columns")
    if not _FULL_MATRIX_TYPE.fullmatch(variable["type"]) or len(sizes) != 2:
        raise InputError(
            f"line {line_number}: {name} is a {variable['type']}, not a full real matrix "
            "of two dimensions. Save one that is"
        )
    if re.search(r"^[^#%\s]", first_block.text[: variable.start()], re.MULTILINE):
        raise InputError(f"line {line_number}: a saved variable begins here, below other text")
    row_count, column_count = (int(size or 1) for size in sizes)
    data_block = first_block.slice_from(line_number + variable[0].count("\n"))
    values = parse_blocks(_reject_second_variable(chain([data_block], blocks), name)).values
    if variable["sizes"] and values.shape == (row_count * column_count, 1):
        values = values.reshape(column_count, row_count).T  # one value per line, column-major
    if values.shape != (row_count, column_count):
        raise InputError(
            f"line {line_number}: {name} should be {row_count} x {column_count}, "
            "but the file holds "
            f"{values.shape[0]} x {values.shape[1]}. It was cut short or edited; save it again"
        )
    return Table(values, None)


def _reject_second_variable(blocks: Iterator[Block], name: str) -> Iterator[Block]:
    """Yield `blocks`, and raise an `InputError` where a variable follows the one called `name`."""
    for block in blocks:
        if " type: " in block.text and (next_variable := _NEXT_VARIABLE.search(block.text)):
            line_number = (
                block.first_line_number + block.text.count("\n", 0, next_variable.start()) - 1
            )
            raise InputError(
                f"line {line_number}: another variable follows {name}. Save one matrix, "
                "with the label as its last column: data = [X y]; save data.txt data"
            )
        yield block
