"""Align the kinds of series whose coordinates the two libraries store in different forms."""

from collections.abc import Iterator

import numpy as np

from octave_port.execution.drivers.figures.series import GRID_KINDS, Kind
from octave_port.execution.effects.figures.model import Series
from octave_port.values.model import Array
from octave_port.verification.effects.figures.alignment import (
    ALIGNMENT_ERROR,
    Alignment,
    align_points,
    describe_index_base,
    order_points,
)
from octave_port.verification.effects.figures.histograms import align_histogram

# With fewer points, a port's curve says too little about the function of `fplot`.
MIN_FUNCTION_POINTS = 5
_CONSTANT_COORDINATES = {Kind.HORIZONTAL_LINE: "y", Kind.VERTICAL_LINE: "x"}


def get_family(kind: Kind) -> Kind:
    """Return the kind that stands for all those which can be compared with `kind`."""
    if kind in GRID_KINDS:
        return Kind.IMAGE
    return kind if kind in (Kind.PIE, Kind.QUIVER, Kind.OTHER) else Kind.LINE


def list_alignments(expected: Series, actual: Series, is_flipped: bool) -> Iterator[Alignment]:
    """Yield the alignments of two series of one family, the most direct first.

    `is_flipped` says that the y axes of the two point in opposite directions.
    """
    if expected.kind in GRID_KINDS:
        yield from _align_grids(expected, actual, is_flipped)
    elif expected.kind in _CONSTANT_COORDINATES or actual.kind in _CONSTANT_COORDINATES:
        yield _align_constant_line(expected, actual)
    elif expected.kind is Kind.FUNCTION and _is_curve(actual):
        yield _align_function(expected, actual)
    elif Kind.HISTOGRAM in (expected.kind, actual.kind):
        yield align_histogram(expected, actual)
    elif expected.kind is Kind.POLYGON:
        yield from _align_polygon(expected, actual)
    else:
        yield from align_points(expected, actual)


def _is_curve(series: Series) -> bool:
    return series.data["x"].size == series.data["y"].size >= MIN_FUNCTION_POINTS


def _align_constant_line(expected: Series, actual: Series) -> Alignment:
    """Align `yline` or `axhline` with a line of any extent, and likewise a vertical one."""
    name = _CONSTANT_COORDINATES.get(expected.kind) or _CONSTANT_COORDINATES[actual.kind]
    expected_values, actual_values = expected.data[name], actual.data.get(name, np.empty(0))
    for series in (expected, actual):
        if series.kind not in _CONSTANT_COORDINATES and series.data[name].size < 2:
            return Alignment({name: np.empty(0)})
    if not actual_values.size:
        return Alignment({name: actual_values})
    farthest = actual_values[np.argmax(np.abs(actual_values - expected_values[0]))]
    return Alignment({name: np.full(expected_values.shape, farthest)})


def _align_function(expected: Series, actual: Series) -> Alignment:
    """Add to the nearest sample of `fplot` the distance of each of the port's points from it."""
    grid, curve = expected.data["x"], expected.data["y"]
    x, y = actual.data["x"], actual.data["y"]
    is_inside = (x >= grid[0]) & (x <= grid[-1])
    # Eight times the error of linear interpolation, from the second differences around a sample.
    differences = np.pad(np.abs(np.diff(curve, 2)), 2, mode="edge")
    bounds = np.lib.stride_tricks.sliding_window_view(differences, 3).max(axis=1)
    nearest = np.rint(np.interp(x[is_inside], grid, np.arange(grid.size))).astype(int)
    distances = y[is_inside] - np.interp(x[is_inside], grid, curve)
    distances[~np.isfinite(bounds[nearest])] = 0
    order = np.argsort(np.abs(distances))
    aligned_y, aligned_x = curve.copy(), grid.copy()
    aligned_y[nearest[order]] += distances[order]
    aligned_x[[0, -1]] = x.min(), x.max()
    # `np.arange` stops one step short of the limit.
    step = np.ptp(x) / (x.size - 1) * (1 + ALIGNMENT_ERROR)
    resolutions = {"y": np.nan_to_num(bounds, posinf=0), "x": step}
    return Alignment({"y": aligned_y, "x": aligned_x}, resolutions)


def _align_polygon(expected: Series, actual: Series) -> Iterator[Alignment]:
    """Align outlines with or without a closing vertex, and the outlines of `fill_between`."""
    names = [name for name in "yxz" if name in expected.data]
    data = {name: actual.data.get(name, np.empty(0)) for name in names}
    outlines = [data, {name: values[:-1] for name, values in data.items()}]
    if actual.kind is not Kind.POLYGON:
        del outlines[1]
    if actual.kind is Kind.AREA and "base" in actual.data:
        x, y, base = (actual.data[name] for name in ("x", "y", "base"))
        outlines.append({"y": np.r_[y, base[::-1]], "x": np.r_[x, x[::-1]]})
        outlines.append({"y": np.r_[base[0], y, base[-1]], "x": np.r_[x[0], x, x[-1]]})
    outlines.sort(key=lambda outline: abs(outline["x"].size - expected.data["x"].size))
    for outline in outlines:
        yield Alignment(outline)
        # A rectangle starts at any corner.
        is_any_order = actual.kind is Kind.AREA or outline["x"].size <= 4
        if is_any_order and (indices := order_points(expected.data, outline)) is not None:
            yield Alignment({name: values[indices] for name, values in outline.items()})


def _align_grids(expected: Series, actual: Series, is_flipped: bool) -> Iterator[Alignment]:
    x, y, z = (actual.data[name] for name in "xyz")
    full_z = expected.data["z"]
    if "last cells" in expected.implicit and z.shape == (len(full_z) - 1, full_z.shape[1] - 1):
        z = np.block([[z, full_z[:-1, -1:]], [full_z[-1:]]])
    variants = [(x, y, z)]
    if x.ndim == 2:
        variants.append((x.T, y.T, z.T))
    for grid_x, grid_y, grid_z in variants:
        yield _align_grid(expected, actual, {"z": grid_z, "x": grid_x, "y": grid_y})
    # The rows are in the other order, and the picture is the same.
    if is_flipped ^ _is_decreasing(y) ^ _is_decreasing(expected.data["y"]):
        yield _align_grid(expected, actual, {"z": z[::-1], "x": x, "y": y[::-1]})


def _is_decreasing(values: Array) -> bool:
    return bool(values.flat[0] > values.flat[-1])


def _align_grid(expected: Series, actual: Series, arrays: dict[str, Array]) -> Alignment:
    resolutions: dict[str, Array | float] = {}
    note = ""
    for axis, name in enumerate("yx"):
        values = expected.data[name]
        if (index_note := describe_index_base(expected, actual, name)) is not None:
            del arrays[name]
            note = index_note
        elif Kind.IMAGE not in (expected.kind, actual.kind):
            continue
        elif name in expected.implicit | actual.implicit:
            del arrays[name]
            note = "only one side gives its coordinates"
        elif values.ndim == arrays[name].ndim == 1:
            # One side may give the centres of the pixels, and the other their edges.
            pixel_count = expected.data["z"].shape[axis]
            resolutions[name] = float(np.ptp(values)) / max(pixel_count - 1, 1) / 2 * 1.01
            if values.size != arrays[name].size:
                ends = arrays[name][[0, -1]]
                arrays[name] = values.copy()
                arrays[name][[0, -1]] = ends
    if "levels" in expected.data and "levels" in actual.data:
        arrays["levels"] = actual.data["levels"]
    elif "levels" in expected.data:
        note = "the port leaves the levels to Matplotlib"
    return Alignment(arrays, resolutions, note)
