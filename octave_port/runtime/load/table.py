"""The content of a data file."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Table:
    """Finite numbers, one row per example, and the header's names if the file has one."""

    values: NDArray[np.float64]
    names: tuple[str, ...] | None
