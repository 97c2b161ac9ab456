"""Express a port's series in the coordinates of the reference's, in each way that is faithful."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from octave_port.execution.drivers.figures.series import Kind
from octave_port.execution.effects.figures.model import Series
from octave_port.values.model import Array

# Of a value that the alignment itself computes, relative to the largest one.
ALIGNMENT_ERROR = 1e-9
BAR_KINDS = frozenset({Kind.BAR, Kind.HORIZONTAL_BAR, Kind.HISTOGRAM})
_INDEX_NOTE = "{name} counts from 1 in Octave and from 0 in the port"
_MISSING = np.empty(0)


class Alignment(NamedTuple):
    # The port's values, by the coordinate of the reference that each is compared with.
    arrays: Mapping[str, Array]
    # A further error that passes, by coordinate.
    resolutions: Mapping[str, Array | float] = {}
    # A difference that the alignment has accepted.
    note: str = ""


def is_unordered(series: Series) -> bool:
    """Return whether `series` looks the same in any order of its points."""
    if series.kind is Kind.LINE:
        return not series.style.line_style or series.data["y"].size == 1
    return series.kind in (Kind.SCATTER, Kind.STEM, Kind.QUIVER, Kind.BAR, Kind.HORIZONTAL_BAR)


def compute_slack(values: Array) -> float:
    return ALIGNMENT_ERROR * float(np.abs(values).max(initial=0, where=np.isfinite(values)))


def order_points(expected: Mapping[str, Array], actual: Mapping[str, Array]) -> Array | None:
    """Return the indices that give the points of `actual` the ranks of those of `expected`."""
    names = [name for name in "zyx" if name in expected and name in actual]
    if not names or len({side[name].size for side in (expected, actual) for name in names}) != 1:
        return None
    # Rounded, so that an error in the last digits does not decide a tie.
    steps = {name: compute_slack(expected[name]) or 1.0 for name in names}
    expected_order, actual_order = (
        np.lexsort([np.rint(side[name] / steps[name]) for name in names])
        for side in (expected, actual)
    )
    indices = np.empty_like(actual_order)
    indices[expected_order] = actual_order
    return indices


def describe_index_base(expected: Series, actual: Series, name: str) -> str | None:
    """Return a note, or empty text, if the coordinate `name` only counts entries on both sides."""
    if name in expected.implicit and name in actual.implicit:
        return ""
    expected_values, actual_values = expected.data[name], actual.data.get(name, _MISSING)
    if (
        (name in expected.implicit or name in actual.implicit)
        and np.array_equal(expected_values, np.arange(1, expected_values.size + 1))
        and actual_values.shape == expected_values.shape
        and np.allclose(actual_values, np.arange(actual_values.size), 0, ALIGNMENT_ERROR)
    ):
        return _INDEX_NOTE.format(name=name)
    return None


def align_points(expected: Series, actual: Series) -> Iterator[Alignment]:
    """Yield the alignments of two series whose coordinates are vectors."""
    names = [name for name in expected.data if name not in ("c", "edges", "samples")]
    if "z" in expected.data and "z" not in actual.data and not expected.data["z"].any():
        names.remove("z")
    # The ordinate comes first, since the first difference is the one reported.
    arrays = {name: actual.data.get(name, _MISSING) for name in sorted(names, key="x".__eq__)}
    resolutions: dict[str, Array | float] = {}
    note = ""
    if "base" in arrays and "base" not in actual.data:
        arrays["base"] = np.zeros_like(arrays["y"])
    if actual.kind in BAR_KINDS and "base" in actual.data and "base" not in arrays:
        arrays["y"] = arrays["y"] + actual.data["base"]  # only the port stacks its bars
    if actual.kind is Kind.STAIRS and arrays["x"].size == arrays["y"].size + 1:
        arrays |= _convert_step_edges(expected, actual)
    if actual.kind in BAR_KINDS and "x" in arrays:
        # Matplotlib stores the left edge and the width.
        resolutions["x"] = compute_slack(actual.data["x"])
    for name in arrays.keys() & {"x", "y"}:
        if (index_note := describe_index_base(expected, actual, name)) is not None:
            del arrays[name]
            note = index_note
    if "x" in arrays and "x" in expected.implicit & actual.implicit:
        del arrays["x"]
    if "x" in arrays and expected.kind in BAR_KINDS and _has_bar_offsets(expected, actual):
        del arrays["x"]
    if "c" in expected.data and "c" in actual.data:
        arrays["c"] = _rescale_colors(expected.data["c"], actual.data["c"])
        resolutions["c"] = compute_slack(expected.data["c"])
    yield Alignment(arrays, resolutions, note)

    if actual.kind is Kind.AREA and "base" in arrays and "base" in actual.data:
        # `fill_between` has two boundaries where `area` has a thickness.
        for top, base in ((arrays["y"], arrays["base"]), (arrays["base"], arrays["y"])):
            yield Alignment(arrays | {"y": top - base, "base": base}, {"y": compute_slack(top)})
    if "x" in arrays and arrays["x"].size > 1 and is_unordered(expected):
        indices = order_points(expected.data, arrays)
        if indices is not None and all(array.size == indices.size for array in arrays.values()):
            yield Alignment({name: array[indices] for name, array in arrays.items()}, resolutions)


def _convert_step_edges(expected: Series, actual: Series) -> dict[str, Array]:
    """Return the points of `plt.stairs`, which has an edge on each side of each value."""
    edges, values = actual.data["x"], actual.data["y"]
    if expected.kind in BAR_KINDS:
        return {"x": (edges[:-1] + edges[1:]) / 2}
    if expected.data["y"].size == edges.size:
        # The last value of `stairs` has no step.
        return {"y": np.append(values, expected.data["y"][-1])}
    return {"x": edges[:-1]}


def _has_bar_offsets(expected: Series, actual: Series) -> bool:
    """Return whether the port's bars are at categories, or shifted to stand beside others."""
    expected_x, actual_x = expected.data["x"], actual.data["x"]
    if actual.kind not in BAR_KINDS or actual_x.size != expected_x.size:
        return False
    if "x" in actual.implicit:
        return True
    if "offset" not in expected.implicit:
        return False
    for positions in (expected_x, np.arange(float(expected_x.size))):
        shifts = actual_x - positions
        spacing = np.abs(np.diff(positions)).min() if positions.size > 1 else 1.0
        if np.ptp(shifts) <= compute_slack(actual_x) and abs(shifts[0]) < spacing:
            return True
    return False


def _rescale_colors(expected: Array, actual: Array) -> Array:
    """Return `actual` in the range of `expected`, since a colour map spans either range."""
    if not (np.isfinite(expected).all() and np.isfinite(actual).all() and np.ptp(actual)):
        return actual
    rescaled: Array = expected.min() + (actual - actual.min()) * (np.ptp(expected) / np.ptp(actual))
    return rescaled
