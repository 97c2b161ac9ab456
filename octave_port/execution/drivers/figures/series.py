"""The kinds of series, their coordinates, and their encoding, for both languages."""

import json
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum, StrEnum, auto
from typing import Any, NamedTuple

import numpy as np

from ....values.model import Array, CellArray, CharArray, Value

# Characters of a title, label or legend entry. More would not fit in a figure.
MAX_LABEL_LENGTH = 200


class Kind(StrEnum):
    """The comments give the coordinates, with optional ones in brackets."""

    LINE = auto()  # x, y, [z]; markers alone if it has no line style
    SCATTER = auto()  # x, y, [z], [c]
    STEM = auto()  # x, y, [z]
    STAIRS = auto()  # x, y; x may have one more entry
    AREA = auto()  # x, y, [base]
    ERRORBAR = auto()  # x, y, [lower, upper], [left, right]
    FUNCTION = auto()  # x, y, on a fine uniform grid
    BAR = auto()  # x (centres), y, [base], [width]
    HORIZONTAL_BAR = "horizontal bar"  # as BAR: x is the position and y the length
    HISTOGRAM = auto()  # x (centres), y, edges, [samples]
    HORIZONTAL_LINE = "horizontal line"  # y
    VERTICAL_LINE = "vertical line"  # x
    POLYGON = auto()  # x, y, [z]
    QUIVER = auto()  # x, y, u, v, [z, w]
    PIE = auto()  # y (fractions)
    SPY = "sparsity pattern"  # x (columns), y (rows), from 1
    IMAGE = auto()  # x, y, z; z may have a third dimension of colours from 0 to 1
    CONTOUR = auto()  # x, y, z, [levels]
    SURFACE = auto()  # x, y, z
    OTHER = "plot"  # none: it is not modelled


GRID_KINDS = frozenset({Kind.IMAGE, Kind.CONTOUR, Kind.SURFACE})


class Visibility(IntEnum):
    """The most durable way in which a series was on the screen."""

    OVERWRITTEN = 0
    # In a frame of an animation.
    FRAME = 1
    # When the script waited, or saved or closed the figure.
    SHOWN = 2
    FINAL = 3


class Style(NamedTuple):
    """How a series is drawn, in Matplotlib's notation. Empty text means none, or the default."""

    color: str = ""
    line_style: str = "-"
    marker: str = ""
    label: str = ""
    # Of a contour or a surface.
    is_filled: bool = False


def collapse_grid(x: Array, y: Array, z: Array) -> tuple[Array, Array, Array]:
    """Return a grid from `meshgrid` or `ndgrid` as vectors, with a row of `z` for each `y`."""
    if x.ndim == y.ndim == z.ndim == 2 and x.size and y.size:
        for grid_x, grid_y, grid_z in ((x, y, z), (x.T, y.T, z.T)):
            if (grid_x == grid_x[:1]).all() and (grid_y == grid_y[:, :1]).all():
                return grid_x[0], grid_y[:, 0], grid_z
    return x, y, z


def normalize_data(kind: Kind, data: Mapping[str, Array]) -> dict[str, Array]:
    """Return `data` with every coordinate as a vector, except those that a grid needs."""
    if kind not in GRID_KINDS:
        return {name: values.ravel() for name, values in data.items()}
    x, y, z = collapse_grid(data["x"], data["y"], data["z"])
    if x.shape != z.shape or y.shape != z.shape or min(z.shape, default=1) == 1:
        x, y = (values.ravel() if values.size in values.shape else values for values in (x, y))
    return {**data, "x": x, "y": y, "z": z}


def scale_colors(pixels: Array) -> Array:
    """Return `pixels` as doubles. Those of a colour image go from 0 to 1, and have no opacity."""
    if pixels.ndim != 3:
        return np.array(pixels, float)
    full_scale = {"u": 65535 if pixels.itemsize == 2 else 255, "i": 255}.get(pixels.dtype.kind, 1)
    return np.asarray(pixels[..., :3] / full_scale, float)


def build_arrows(data: Mapping[str, Array]) -> dict[str, Array]:
    """Return an entry of each coordinate for each arrow. `x` and `y` may be the axes of a grid."""
    x, y, u = data["x"], data["y"], data["u"]
    if x.size != u.size == x.size * y.size:
        x, y = np.meshgrid(x, y)
    arrays = np.broadcast_arrays(*(array.ravel() for array in {**data, "x": x, "y": y}.values()))
    return dict(zip(data, arrays, strict=True))


def build_sparsity_pattern(rows: Array, columns: Array) -> dict[str, Array]:
    """Return the coordinates of the entries at these indices from 0, in column-major order."""
    order = np.lexsort((rows, columns))
    return {"x": columns[order] + 1.0, "y": rows[order] + 1.0}


def encode_axes(all_axes: Iterable[Any], notes: Sequence[str], has_invented_values: bool) -> Value:
    """Return a cell array of a JSON description and the arrays that it refers to by index.

    Each of `all_axes` is a `Panel`, or an `Axes`, which has the same attributes.
    """
    arrays: list[Array] = []

    def describe_series(series: Any) -> dict[str, Any]:
        indices = {name: len(arrays) + offset for offset, name in enumerate(series.data)}
        arrays.extend(np.asarray(values, float) for values in series.data.values())
        names = ("kind", "location", "style", "visibility", "view", "order")
        fields = {name: getattr(series, name) for name in names}
        return {**fields, "data": indices, "implicit": sorted(series.implicit)}

    def describe_axes(axes: Any) -> dict[str, Any]:
        names = ("figure_number", "position", "colormap", "is_truncated")
        return {
            **{name: getattr(axes, name) for name in names},
            "series": [describe_series(series) for series in axes.series],
            "labels": dict(axes.labels),
            "limits": dict(axes.limits),
            "flags": sorted(axes.flags),
        }

    description = {
        "axes": [describe_axes(axes) for axes in all_axes],
        "notes": list(notes),
        "has_invented_values": has_invented_values,
    }
    return CellArray((1, len(arrays) + 1), (CharArray.from_text(json.dumps(description)), *arrays))
