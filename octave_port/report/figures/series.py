"""Draw one captured series in a Matplotlib axes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from octave_port.execution.drivers.figures.series import GRID_KINDS, Kind
from octave_port.execution.effects.figures.model import Series
from octave_port.values.model import Array

# Larger data are thinned evenly, since an image of 640 x 480 pixels shows no more.
MAX_DRAWN_POINTS = 20_000
MAX_DRAWN_BARS = 400
MAX_DRAWN_GRID_SIZE = 300
MAX_DRAWN_LEVELS = 60


def is_three_dimensional(series: Series) -> bool:
    return series.kind is Kind.SURFACE or (series.kind not in GRID_KINDS and "z" in series.data)


def draw_series(axes: Any, series: Series, colormap: Any, group: tuple[int, int]) -> Any:
    """Draw `series` and return its artist. `group` is its index and count among grouped bars."""
    if series.kind in GRID_KINDS:
        return _draw_grid(axes, series, colormap)
    is_bar = series.kind in (Kind.BAR, Kind.HORIZONTAL_BAR, Kind.HISTOGRAM, Kind.PIE)
    size = max(series.data[name].size for name in "xy" if name in series.data)
    step = -(-size // (MAX_DRAWN_BARS if is_bar else MAX_DRAWN_POINTS))
    data = {name: values[::step] for name, values in series.data.items()}
    if is_bar and series.kind is not Kind.PIE:
        return _draw_bars(axes, series, data, group)
    coordinates = [data[name] for name in "xyz" if name in data]
    color = series.style.color or None
    line = {"color": color, "linestyle": series.style.line_style, "marker": series.style.marker}
    line |= {"linewidth": 1.2, "markersize": 5}  # type: ignore[dict-item]
    drawers: dict[Kind, Callable[[], Any]] = {
        Kind.SCATTER: lambda: axes.scatter(
            *coordinates,
            s=20,
            marker=series.style.marker or "o",
            **({"c": data["c"], "cmap": colormap} if "c" in data else {"color": color}),
        ),
        Kind.STEM: lambda: _draw_stems(axes, coordinates, color),
        Kind.STAIRS: lambda: axes.step(
            data["x"],
            np.pad(data["y"], (0, data["x"].size - data["y"].size), "edge"),
            where="post",
            **line,
        )[0],
        Kind.AREA: lambda: axes.fill_between(
            data["x"], data["y"] + data.get("base", 0), data.get("base", 0), color=color
        ),
        Kind.ERRORBAR: lambda: axes.errorbar(
            *coordinates,
            np.abs([data["lower"], data["upper"]]) if "lower" in data else None,
            np.abs([data["left"], data["right"]]) if "left" in data else None,
            **line,
        ),
        Kind.HORIZONTAL_LINE: lambda: axes.axhline(data["y"][0], **line),
        Kind.VERTICAL_LINE: lambda: axes.axvline(data["x"][0], **line),
        Kind.QUIVER: lambda: axes.quiver(
            *coordinates, *(data[name] for name in "uvw" if name in data), color=color
        ),
        Kind.PIE: lambda: axes.pie(data["y"])[0][0],
    }
    if series.kind is Kind.POLYGON and "z" not in data:
        return axes.fill(*coordinates, facecolor=color, edgecolor="black", linewidth=0.5)[0]
    return drawers.get(series.kind, lambda: axes.plot(*coordinates, **line)[0])()


def _draw_stems(axes: Any, coordinates: list[Array], color: str | None) -> Any:
    stems = axes.stem(*coordinates, basefmt="k-")
    for artist in (stems.markerline, stems.stemlines):
        artist.set(color=color or "C0", linewidth=1)
    return stems


def _draw_bars(axes: Any, series: Series, data: dict[str, Array], group: tuple[int, int]) -> Any:
    x, (index, count) = data["x"], group
    width: Array | float
    if "edges" in data and data["edges"].size == x.size + 1:
        width = np.diff(data["edges"]) / count
    elif "width" in data:
        width = data["width"]
    else:
        width = 0.8 * (np.diff(np.unique(x)).min() if np.ptp(x) else 1) / count
    draw = axes.barh if series.kind is Kind.HORIZONTAL_BAR else axes.bar
    return draw(
        x + (index - (count - 1) / 2) * width,
        data["y"],
        width,
        data.get("base"),
        color=series.style.color or None,
        edgecolor="black",
        linewidth=0.4,
    )


def _draw_grid(axes: Any, series: Series, colormap: Any) -> Any:
    x, y, z = (series.data[name] for name in "xyz")
    rows, columns = (slice(None, None, -(-size // MAX_DRAWN_GRID_SIZE)) for size in z.shape[:2])
    if series.kind is Kind.IMAGE and x.ndim == 1:
        left, right = _compute_extent(x, z.shape[1])
        bottom, top = _compute_extent(y, len(z))
        pixels = z[rows, columns].clip(0, 1) if z.ndim == 3 else z[rows, columns]
        options = {"origin": "lower", "aspect": "auto", "interpolation": "nearest"}
        return axes.imshow(pixels, colormap, extent=(left, right, bottom, top), **options)
    x, y = np.meshgrid(x, y) if x.ndim == 1 else (x, y)
    grid = [values[rows, columns] for values in (x, y, z)]
    if series.kind is Kind.IMAGE:
        return axes.pcolormesh(*grid, cmap=colormap)
    if series.kind is Kind.SURFACE and series.style.is_filled:
        return axes.plot_surface(*grid, cmap=colormap)
    if series.kind is Kind.SURFACE:
        return axes.plot_wireframe(*grid, linewidth=0.5)
    levels = series.data["levels"][:MAX_DRAWN_LEVELS] if "levels" in series.data else None
    draw = axes.contourf if series.style.is_filled else axes.contour
    colors = {"colors": series.style.color} if series.style.color else {"cmap": colormap}
    return draw(*grid, levels=levels, **colors)


def _compute_extent(positions: Array, pixel_count: int) -> tuple[float, float]:
    """Return the outer edges of the pixels, of which `positions` has the centres or the edges."""
    first, last = positions[[0, -1]]
    if positions.size == pixel_count + 1:
        return first, last
    margin = (last - first) / (pixel_count - 1) / 2 if pixel_count > 1 else 0.5
    return first - margin, last + margin
