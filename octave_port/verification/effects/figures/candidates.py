"""Rank the port's series as counterparts of one of the reference's, without judging them."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from octave_port.execution.drivers.figures.series import GRID_KINDS, Kind
from octave_port.execution.effects.figures.model import Axes, Series
from octave_port.values.model import Array
from octave_port.verification.effects.figures.conversions import get_family
from octave_port.verification.effects.figures.items import Item

_KIND_CODES = {kind: code for code, kind in enumerate(Kind)}
# Summaries that are closer than this are tied, and the kind and then the order decide.
_TIE_DISTANCE = 1e-9


def _get_ordinate(series: Series) -> Array:
    name = "z" if series.kind in GRID_KINDS else "y" if "y" in series.data else "x"
    return series.data.get(name, np.empty(0))


def _summarize(values: Array) -> float:
    """Return a number that is the same for any order of `values`, and for repeats of a constant."""
    scaled = np.arcsinh(values[np.isfinite(values)])
    return float(scaled.mean() + scaled.std() / np.e) if scaled.size else 0.0


def _summarize_series(series: Series) -> tuple[float, float]:
    """Return summaries of the ordinate and of x. That of an x which is not given is NaN."""
    has_x = "x" in series.data and "x" not in series.implicit
    return _summarize(_get_ordinate(series)), _summarize(series.data["x"]) if has_x else np.nan


class CandidateIndex:
    """Properties of the port's series as arrays, so that a ranking is a few array operations."""

    def __init__(self, items: Sequence[Item]) -> None:
        self.items = items
        self._summarize_expected = cache(_summarize_series)
        self.axes_numbers: dict[Axes, int] = {}
        for item in items:
            self.axes_numbers.setdefault(item.axes, len(self.axes_numbers))
        all_series = [item.series for item in items]
        self.axes = np.array([self.axes_numbers[item.axes] for item in items], int)
        self.is_unused = np.ones(len(items), bool)
        self.is_shown = np.array([series.is_shown for series in all_series], bool)
        self._kinds = np.array([_KIND_CODES[series.kind] for series in all_series], int)
        self._families = np.array([_KIND_CODES[get_family(s.kind)] for s in all_series], int)
        self._sizes = np.array([_get_ordinate(series).size for series in all_series], int)
        self._summaries = np.array(list(map(_summarize_series, all_series))).reshape(-1, 2).T.copy()

    def has_kind(self, kind: Kind) -> Array:
        mask: Array = self._kinds == _KIND_CODES[kind]
        return mask

    def has_size_of(self, item: Item) -> Array:
        mask: Array = self._sizes == _get_ordinate(item.series).size
        return mask

    def rank_candidates(self, item: Item, rank: int, mask: Array, count: int) -> list[int]:
        """Return the `count` indices within `mask` that are the most like `item`.

        `rank` is the index of `item` among the reference's series.
        """
        series = item.series
        indices = np.flatnonzero(mask & (self._families == _KIND_CODES[get_family(series.kind)]))
        ordinate, x = self._summarize_expected(series)
        distances = np.abs(self._summaries[0, indices] - ordinate)
        # A wrong x only breaks ties, so that it does not hide the series whose y agrees.
        distances += 1e-3 * np.fmax(np.abs(self._summaries[1, indices] - x), 0)
        penalties = 2.0 * (self.is_shown[indices] != series.is_shown)
        penalties += self._kinds[indices] != _KIND_CODES[series.kind]
        penalties += np.abs(indices - rank) / (len(self.items) + rank)
        costs = np.maximum(distances, _TIE_DISTANCE) + _TIE_DISTANCE * penalties
        best = (
            np.argpartition(costs, count)[:count] if costs.size > count else np.arange(costs.size)
        )
        return list(indices[best[np.argsort(costs[best])]].tolist())
