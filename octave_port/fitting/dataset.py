"""A table's columns divided into named features and a target."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from octave_port.errors import InputError
from octave_port.mirrors.regression.column_names import find_columns, get_default_name
from octave_port.name_lists import format_names
from octave_port.runtime.core.arguments import Matrix, convert_to_matrix
from octave_port.runtime.load import limits
from octave_port.runtime.load.table import Table

_MIN_COLUMN_COUNT = 2  # one feature and the target


@dataclass(frozen=True)
class Dataset:
    """One row per example. Every column except the target is a feature."""

    values: Matrix
    names: tuple[str, ...]
    target_index: int

    @property
    def feature_indices(self) -> list[int]:
        return [index for index in range(len(self.names)) if index != self.target_index]

    def format_column(self, index: int) -> str:
        """Return the number and any header name of the column at `index`, for a message."""
        name = self.names[index]
        return name if name == get_default_name(index) else f"column {index + 1} ({name})"


def convert_to_table(data: ArrayLike) -> Table:
    """Return the array or data frame `data` as a table, validated as a file is."""
    values = convert_to_matrix(data, "data")
    if values.shape[1] > limits.MAX_COLUMNS:
        raise InputError(f"data is over the limit of {limits.MAX_COLUMNS:,} columns")
    if not np.isfinite(values).all():
        row, column = np.argwhere(~np.isfinite(values))[0]
        raise InputError(
            f"data has {values[row, column]} in row {row + 1}, column {column + 1}. "
            "Correct it or drop the row"
        )
    names = getattr(data, "columns", None)
    return Table(values, None if names is None else tuple(map(str, names)))


def create_dataset(table: Table, target: str | int | None) -> Dataset:
    """Return `table` with the column `target` as its target; the default is the last column."""
    row_count, column_count = table.values.shape
    if column_count < _MIN_COLUMN_COUNT:
        raise InputError("a fit needs at least two columns: the features, and the target")
    if row_count < column_count:
        raise InputError(
            f"too few rows: {column_count} coefficients need at least {column_count}, and the "
            f"data have {row_count}. Add rows, or remove columns"
        )
    names = table.names or tuple(map(get_default_name, range(column_count)))
    target_index = column_count - 1 if target is None else _find_target_index(target, names)
    return Dataset(table.values, names, target_index)


def _find_target_index(target: str | int, names: tuple[str, ...]) -> int:
    """Return the index of `target`: an exact name, a name in any case, or a number from 1."""
    target_text = str(target)
    indices = find_columns(target, names) if isinstance(target, str) else []
    if len(indices) > 1:
        raise InputError(
            f"--target {target_text}: columns {indices[0] + 1} and {indices[1] + 1} both have that "
            "name. Give the column's number"
        )
    if indices:
        return indices[0]
    numbers = [str(index + 1) for index in range(len(names))]
    if target_text not in numbers:
        raise InputError(
            f"--target {target_text}: there is no such column. "
            f"Give a number from 1 to {len(names)}, or one of: {format_names(names)}"
        )
    return numbers.index(target_text)
