"""Regroup markers or bars that one side draws at once and the other in several calls."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from octave_port.execution.drivers.figures.series import Kind
from octave_port.values.model import Array
from octave_port.verification.effects.figures.alignment import is_unordered, order_points
from octave_port.verification.effects.figures.items import Item

POOLED_NOTE = "the port draws it with others as one series, whose colours are not compared"


def has_unchecked_classes(expected: Sequence[Item], actual: Item) -> bool:
    """Return whether `actual` joins the classes `expected`, with no number for each colour."""
    has_classes = len(expected) > 1 and any(item.series.data["y"].size > 1 for item in expected)
    return has_classes and "c" not in actual.series.data


def is_poolable(item: Item) -> bool:
    series = item.series
    return is_unordered(series) and len({values.size for values in series.data.values()}) == 1


def _concatenate_data(items: Sequence[Item]) -> dict[str, Array]:
    names = set.intersection(*(set(item.series.data) for item in items))
    return {name: np.concatenate([item.series.data[name] for item in items]) for name in names}


def regroup_points(expected: Sequence[Item], actual: Sequence[Item]) -> list[list[Item]]:
    """Return ways to divide the points of `actual` into a counterpart for each of `expected`.

    One side's groups must be parts of the other's. Otherwise a point that is in the wrong class
    would go unnoticed.
    """
    expected_sizes, actual_sizes = (
        [item.series.data["y"].size for item in side] for side in (expected, actual)
    )
    is_arrows = {item.series.kind is Kind.QUIVER for item in (*expected, *actual)}
    if (
        len(expected) == len(actual)
        or sum(expected_sizes) != sum(actual_sizes)
        or len(is_arrows) > 1
        or 1 not in (len(expected), len(actual), max(expected_sizes), max(actual_sizes))
    ):
        return []
    data = _concatenate_data(actual)
    sources = np.repeat(np.arange(len(actual)), actual_sizes)
    groupings = []
    for order in (np.arange(sources.size), order_points(_concatenate_data(expected), data)):
        if order is None:
            continue
        parts = np.split(order, np.cumsum(expected_sizes)[:-1])
        # Colours by class must be constant within each of the reference's series.
        has_classes = "c" in data and len(expected) > 1 and "c" not in expected[0].series.data
        if has_classes and any(np.ptp(data["c"][part]) for part in parts):
            continue
        groupings.append([_select_points(actual[sources[part[0]]], data, part) for part in parts])
    return groupings


def _select_points(source: Item, data: dict[str, Array], indices: Array) -> Item:
    selected = {name: values[indices] for name, values in data.items() if name != "c"}
    return replace(source, series=replace(source.series, data=selected))
