"""The scripts' data file: an example on each row, with its label last."""

import warnings
from pathlib import Path

import numpy as np

from octave_port.errors import InputError
from octave_port.runtime.core.arguments import Matrix
from octave_port.runtime.load import read_table


def load_examples(path: str | Path) -> tuple[Matrix, tuple[str, ...] | None]:
    """Return the table at `path`, and its header's names if any.

    A warning of each constant feature is attributed to the caller of the script.
    """
    table = read_table(Path(path))
    data = table.values
    if min(data.shape) < 2:
        raise InputError(
            f"{path} holds a table of {data.shape[0]} x {data.shape[1]}. It needs at least 2 rows "
            "and 2 columns: an example on each row, with its label last."
        )
    X = data[:, :-1]
    for column in np.flatnonzero((X[0] == X).all(axis=0)) + 1:
        message = f"column {column} is constant, so these results mean nothing; remove it"
        warnings.warn(message, RuntimeWarning, stacklevel=3)
    return data, table.names


def validate_house_columns(data: Matrix, path: str | Path) -> None:
    """Raise an `InputError` unless `data`, read from `path`, has the columns of `ex1_multi`."""
    if data.shape[1] != 3:
        raise InputError(
            f"{path} has {data.shape[1]} columns, and ex1_multi needs 3: square feet, bedrooms and "
            "price. linearRegression takes any number."
        )
