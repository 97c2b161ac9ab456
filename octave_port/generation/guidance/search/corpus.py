"""The traced samples of a search, with their operands grouped by site."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from octave_port.generation.guidance.search.short_numbers import is_short
from octave_port.generation.guidance.tracer import Trace
from octave_port.spec.model import Sample
from octave_port.values.model import Array


@dataclass(frozen=True, eq=False)
class Entry:
    """A sample whose call finished. The check runs it anyway if it `is_ordinary`."""

    sample: Sample
    trace: Trace
    is_ordinary: bool

    def get_operands(self, site_index: int) -> Array:
        """Return a row of left and right for each recorded evaluation of the site, in order."""
        operands = self.trace.operands
        return np.asarray(operands[operands[:, 0] == site_index, 1:])


class OperandTable(NamedTuple):
    """The finite operands of one site, with one element of each array for each evaluation."""

    entry_indices: Array
    left: Array
    right: Array
    # Whether equality would be decisive: each input is short, or is this operand itself.
    is_decisive: Array


class Corpus:
    def __init__(self, site_count: int) -> None:
        self.entries: list[Entry] = []
        # By entry, site and side.
        self.hits: Array = np.zeros((0, site_count, 2), bool)
        # The columns are the site index, and those of OperandTable.
        self._rows: Array = np.zeros((0, 5))

    def add_entries(self, entries: Sequence[Entry], inputs: Sequence[Sequence[Array]]) -> None:
        """Append `entries`. `inputs` has the generated values of each."""
        blocks = [self._rows]
        for entry, arrays in zip(entries, inputs, strict=True):
            operands = entry.trace.operands
            numbers = np.concatenate([array.ravel() for array in arrays])
            if numbers.dtype.kind == "c":
                numbers = numbers.view(float)
            long_numbers = numbers[~(is_short(numbers) | np.isnan(numbers))]
            block = np.empty((len(operands), 5))
            block[:, 0], block[:, 1] = operands[:, 0], len(self.entries)
            block[:, 2:4], block[:, 4] = operands[:, 1:], not long_numbers.size
            if long_numbers.size and (long_numbers == long_numbers[0]).all():
                block[:, 4] = operands[:, 1] == long_numbers[0]
            blocks.append(block)
            self.entries.append(entry)
        rows = np.concatenate(blocks)
        rows = rows[np.isfinite(rows[:, 2] - rows[:, 3])]
        self._rows = rows[np.argsort(rows[:, 0], kind="stable")]
        self.hits = np.concatenate([self.hits, *([entry.trace.hits] for entry in entries)])

    def get_operand_table(self, site_index: int) -> OperandTable:
        start, end = np.searchsorted(self._rows[:, 0], [site_index, site_index + 1])
        _, entry_indices, left, right, is_decisive = self._rows[start:end].T
        return OperandTable(entry_indices.astype(int), left, right, is_decisive > 0)
