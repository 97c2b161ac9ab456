"""Read series and axes from Matplotlib's artists. Only a port's import makes Matplotlib present."""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ....values.model import Array
from .scene import LOG_FLAGS, Flag, Panel, Plot, Position, compute_grid_position
from .series import Kind, Style

Data = dict[str, Array]


class Drawing(NamedTuple):
    """A series, with the artists that draw it. The first has its label and its visibility."""

    plot: Plot
    artists: Sequence[Any]
    # Returns the coordinates that may have changed, after a call such as `set_data`.
    read_data: Callable[[], Data] | None = None


class MethodCall(NamedTuple):
    axes: Any
    arguments: tuple[Any, ...]
    keywords: Mapping[str, Any]
    result: Any

    def get_argument(self, index: int, name: str, default: Any = None) -> Any:
        value = self.arguments[index] if index < len(self.arguments) else self.keywords.get(name)
        if isinstance(value, str) and self.keywords.get("data") is not None:
            return self.keywords["data"][value]
        return default if value is None else value


def to_doubles(values: Any) -> Array:
    """Return a copy of `values` as real doubles, with NaN for each masked entry."""
    return np.ma.filled(np.ma.asarray(values).real.astype(float), np.nan)


def format_color(color: Any) -> str:
    colors = sys.modules["matplotlib.colors"].to_rgba_array(color)
    return str(sys.modules["matplotlib.colors"].to_hex(colors[0])) if len(colors) else ""


def track_artists(
    kind: Kind, artists: Sequence[Any], read_data: Callable[[], Data], style: Style
) -> Drawing:
    return Drawing(Plot(kind, read_data(), style=style), artists, read_data)


def read_points(points: Any) -> Data:
    """Return the coordinates of `points`, which has a row for each."""
    return dict(zip("xyz", to_doubles(points).T, strict=False))


def read_line_style(line: Any) -> Style:
    line_style, marker = (
        text if isinstance(text, str) and text.strip().lower() != "none" else ""
        for text in (line.get_linestyle(), line.get_marker())
    )
    return Style(format_color(line.get_color()), line_style.strip(), marker.strip())


def read_line(line: Any, kind: Kind = Kind.LINE) -> Drawing:
    def read_data() -> Data:
        if hasattr(line, "get_data_3d"):
            return dict(zip("xyz", map(to_doubles, line.get_data_3d()), strict=True))
        return {"x": to_doubles(line.get_xdata(False)), "y": to_doubles(line.get_ydata(False))}

    if line.get_drawstyle().startswith("steps"):
        kind = Kind.STAIRS
    return track_artists(kind, [line], read_data, read_line_style(line))


def read_segments(collection: Any) -> list[Drawing]:
    """Return a line for each segment of a `LineCollection`."""
    style = Style(format_color(collection.get_edgecolor()))
    segments = getattr(collection, "_segments3d", None)
    return [
        Drawing(Plot(Kind.LINE, read_points(segment), style=style), [collection])
        for segment in (collection.get_segments() if segments is None else segments)
    ]


def read_polygon(patch: Any) -> Drawing:
    def read_data() -> Data:
        return read_points(patch.get_patch_transform().transform(patch.get_path().vertices))

    return track_artists(Kind.POLYGON, [patch], read_data, Style(format_color(patch.get_fc())))


def read_bars(rectangles: Sequence[Any], is_horizontal: bool) -> Drawing:
    def read_data() -> Data:
        boxes = to_doubles(
            [(*bar.get_xy(), bar.get_width(), bar.get_height()) for bar in rectangles]
        )
        start, base, width, length = boxes.T[[1, 0, 3, 2]] if is_horizontal else boxes.T
        return {"x": start + width / 2, "y": length, "base": base, "width": width}

    kind = Kind.HORIZONTAL_BAR if is_horizontal else Kind.BAR
    return track_artists(kind, rectangles, read_data, Style(format_color(rectangles[0].get_fc())))


def read_position(axes: Any) -> Position:
    if specification := axes.get_subplotspec():
        row_count, column_count, *cells = specification.get_topmost_subplotspec().get_geometry()
        return compute_grid_position(int(row_count), int(column_count), map(int, cells))
    left, bottom, width, height = map(float, axes.get_position(original=True).bounds)
    return left, bottom, width, height


def describe_axes(axes: Any, panel: Panel) -> None:
    """Copy the labels, scales and limits of `axes` to `panel`."""
    panel.labels = {"title": axes.get_title(), "figure title": axes.figure.get_suptitle()}
    for name, flag in LOG_FLAGS.items():
        if hasattr(axes, f"get_{name}label"):
            panel.labels[f"{name}label"] = getattr(axes, f"get_{name}label")()
            if getattr(axes, f"get_{name}scale")() in ("log", "symlog"):
                panel.flags.add(flag)
            if not getattr(axes, f"get_autoscale{name}_on")() and axes.name != "polar":
                low, high = sorted(map(float, getattr(axes, f"get_{name}lim")()))
                panel.limits[name] = low, high
    conditions = {
        Flag.POLAR: axes.name == "polar",
        Flag.REVERSED_Y: axes.yaxis_inverted(),
        Flag.RIGHT_SIDE: axes.name == "rectilinear" and axes.yaxis.get_label_position() == "right",
        Flag.EQUAL_ASPECT: axes.get_aspect() == 1 and axes.name == "rectilinear",
        Flag.HIDDEN_AXIS: not axes.axison and axes.name != "3d",
        Flag.GRID: axes.xaxis.get_tick_params().get("gridOn"),
        Flag.LEGEND: axes.get_legend() or axes.figure.legends,
        Flag.COLORBAR: any(getattr(a, "colorbar", None) for a in (*axes.images, *axes.collections)),
    }
    panel.flags |= {flag for flag, condition in conditions.items() if condition}
