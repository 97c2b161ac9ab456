"""Derive, from the operands in a corpus, each boundary and the entries at and near it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from octave_port.generation.guidance.search.corpus import OperandTable
from octave_port.generation.guidance.search.short_numbers import is_short
from octave_port.syntax.instrumentation.sites import Site
from octave_port.values.model import Array

# The site index, and the threshold if the site has several.
TargetKey: TypeAlias = tuple[int, float | None]

# Relative distances that expose a threshold that is wrong in about its fourth or its ninth digit.
_REAL_OFFSETS = (2**-12, -(2**-12), 2**-30, -(2**-30))
_INTEGER_OFFSETS = (1.0, -1.0)
# A distance within this factor of an offset serves the same purpose.
_OFFSET_SLACK = 8
# An operand with at most this many values, and far fewer than the other, is a table of thresholds.
_MAX_THRESHOLDS = 24
# Each threshold of a table occurs in at least this many entries.
_MIN_ENTRIES_PER_THRESHOLD = 2
# Fewer entries may have the same difference by chance.
_MIN_ENTRIES_FOR_CONSTANT = 8


@dataclass(frozen=True)
class Target:
    """The equality of the operands of one site, at `threshold` if one of them is a constant."""

    key: TargetKey
    threshold: float | None
    table: OperandTable
    # Whether all operands of the site so far are integers.
    is_integer: bool
    site: Site

    @property
    def is_exit(self) -> bool:
        """Whether the operands are the iteration in which a loop ended, and its length."""
        return self.site.kind == "exit"

    @property
    def site_index(self) -> int:
        return self.key[0]

    @property
    def has_short_threshold(self) -> bool:
        """False for a tolerance such as 1e-10, which only an input can equal decisively."""
        return self.threshold is None or bool(is_short(self.threshold))

    @cached_property
    def differences(self) -> Array:
        return np.asarray(self.table.left - self.table.right)

    @cached_property
    def tie_indices(self) -> Array:
        """The indices of the entries with a decisive tie."""
        return np.unique(self.table.entry_indices[(self.differences == 0) & self.table.is_decisive])

    @cached_property
    def neighbour_indices(self) -> dict[float, Array]:
        """By offset, the indices of the entries whose operands differ by about that much."""
        entry_indices = self.table.entry_indices
        if self.is_integer:
            return {n: np.unique(entry_indices[self.differences == n]) for n in _INTEGER_OFFSETS}
        scales = np.minimum(np.abs(self.table.left), np.abs(self.table.right))
        ratios = self.differences / np.where(scales > 0, scales, 1)
        return {
            offset: np.unique(
                entry_indices[np.abs(np.log2(ratios / offset)) <= np.log2(_OFFSET_SLACK)]
            )
            for offset in _REAL_OFFSETS
        }

    @property
    def missing_offsets(self) -> list[float]:
        return [offset for offset, indices in self.neighbour_indices.items() if not indices.size]

    @cached_property
    def nearest_indices(self) -> Array:
        """The indices of the entries that evaluate it, from the nearest, and then the newest."""
        order = np.lexsort([-self.table.entry_indices, np.abs(self.differences)])
        ordered = self.table.entry_indices[order]
        return np.asarray(ordered[np.sort(np.unique(ordered, return_index=True)[1])])

    @property
    def is_iterated(self) -> bool:
        """Whether a typical call evaluates it several times, in a loop or on an array."""
        return self.differences.size > 2 * self.nearest_indices.size

    @property
    def has_long_operands(self) -> bool:
        """Whether one operand is never a nonzero short number, like a tolerance."""
        return any(
            not (is_short(side) & (side != 0)).any() and side.any()
            for side in (self.table.left, self.table.right)
        )

    @property
    def min_distance(self) -> float:
        return float(np.abs(self.differences).min())

    @property
    def is_constant(self) -> bool:
        """Whether the operands differ by the same amount in every evaluation."""
        is_uniform = (self.differences == self.differences[0]).all()
        return bool(is_uniform and self.nearest_indices.size >= _MIN_ENTRIES_FOR_CONSTANT)


def derive_targets(site_index: int, site: Site, table: OperandTable) -> Iterator[Target]:
    """Yield the target of a site, or one for each threshold if it compares with a table of them."""
    if not table.left.size:
        return
    is_integer = bool((table.left % 1 == 0).all() and (table.right % 1 == 0).all())
    right_values, left_values = np.unique(table.right), np.unique(table.left)
    column, thresholds = table.right, right_values
    if left_values.size < right_values.size:
        column, thresholds = table.left, left_values
    max_count = min(_MAX_THRESHOLDS, max(left_values.size, right_values.size) // 3)
    max_count = min(max_count, np.unique(table.entry_indices).size // _MIN_ENTRIES_PER_THRESHOLD)
    if thresholds.size == 1:
        yield Target((site_index, None), thresholds.item(), table, is_integer, site)
    elif site.kind == "exit" or thresholds.size > max_count:
        yield Target((site_index, None), None, table, is_integer, site)
    else:
        for threshold in thresholds.tolist():
            is_selected = column == threshold
            rows = OperandTable(*(values[is_selected] for values in table))
            yield Target((site_index, threshold), threshold, rows, is_integer, site)
