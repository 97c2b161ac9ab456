"""Render captured figures as PNG images, alike for Octave and for the port."""

import io
import warnings
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from octave_port.execution.drivers.figures.scene import LOG_FLAGS, Flag, Position
from octave_port.execution.drivers.figures.series import Kind
from octave_port.execution.effects.figures.model import Axes, Series
from octave_port.report.figures.series import draw_series, is_three_dimensional

# A figure takes about 0.2 s, an axes 0.03 s and a series 1 ms, so each side takes seconds at most.
MAX_RENDERED_FIGURES = 12
MAX_RENDERED_AXES = 64
MAX_RENDERED_SERIES = 2000
MAX_LEGEND_ENTRIES = 12
# Cells along each side of the grid on which subplots are laid out.
_MAX_GRID_SIZE = 12
_STYLE = {"text.parse_math": False, "font.size": 9, "axes.titlesize": 10}
# What Matplotlib raises for data that it cannot draw, such as coordinates of unequal length.
_DRAWING_ERRORS = (ValueError, TypeError, LookupError, ArithmeticError, NotImplementedError)

# What one figure showed at one time.
Page = dict[Axes, list[Series]]


def render_figures(all_axes: Sequence[Axes]) -> list[bytes]:
    """Return a PNG image of each figure each time that it was shown, up to the limits."""
    pages: dict[tuple[int, int], Page] = defaultdict(lambda: defaultdict(list))
    for axes in all_axes:
        for series in axes.series:
            if series.is_shown and series.kind is not Kind.OTHER:
                pages[series.view, axes.figure_number][axes].append(series)
    images = []
    axes_budget, series_budget = MAX_RENDERED_AXES, MAX_RENDERED_SERIES
    for key in sorted(pages)[:MAX_RENDERED_FIGURES]:
        page = {}
        for axes, all_series in pages[key].items():
            if axes_budget and series_budget:
                page[axes] = all_series[:series_budget]
                axes_budget, series_budget = axes_budget - 1, series_budget - len(page[axes])
        if page:
            images.append(_render_page(page))
    return images


def _render_page(page: Page) -> bytes:
    from matplotlib import style
    from matplotlib.figure import Figure

    image = io.BytesIO()
    with style.context(["default", _STYLE]), warnings.catch_warnings(action="ignore"):
        figure = Figure(layout="constrained")
        try:
            _draw_page(figure, page)
            figure.savefig(image, format="png")
        except _DRAWING_ERRORS:
            figure, image = Figure(), io.BytesIO()
            figure.text(0.5, 0.5, "This figure cannot be drawn.", ha="center")
            figure.savefig(image, format="png")
    return image.getvalue()


def _draw_page(figure: Any, page: Page) -> None:
    row_count, column_count = (
        min(_MAX_GRID_SIZE, max(1, round(1 / max(min(a.position[i] for a in page), 1e-3))))
        for i in (3, 2)
    )
    grid = figure.add_gridspec(row_count, column_count)
    drawn_axes: dict[Position, Any] = {}
    for axes in sorted(page, key=lambda axes: Flag.RIGHT_SIDE in axes.flags):
        left, bottom, width, height = axes.position
        if Flag.RIGHT_SIDE in axes.flags and axes.position in drawn_axes:
            target = drawn_axes[axes.position].twinx()
        else:
            rows = _select_cells(1 - bottom - height, height, row_count)
            projection = "polar" if Flag.POLAR in axes.flags else None
            if any(map(is_three_dimensional, page[axes])):
                projection = "3d"
            cells = grid[rows, _select_cells(left, width, column_count)]
            target = drawn_axes[axes.position] = figure.add_subplot(cells, projection=projection)
        _draw_axes(target, axes, page[axes])
        if title := axes.labels.get("figure title"):
            figure.suptitle(title)


def _select_cells(start: float, length: float, cell_count: int) -> slice:
    first = min(max(round(start * cell_count), 0), cell_count - 1)
    return slice(first, max(round((start + length) * cell_count), first + 1))


def _find_colormap(description: str) -> Any:
    """Return the colour map with this name or these colours, or else the default."""
    from matplotlib import colormaps, colors

    if description.startswith("#") and all(map(colors.is_color_like, description.split())):
        return colors.LinearSegmentedColormap.from_list("captured", description.split())
    return colormaps.get(description, colormaps["viridis"])


def _draw_axes(target: Any, axes: Axes, all_series: list[Series]) -> None:
    colormap = _find_colormap(axes.colormap)
    grouped = [series for series in all_series if "offset" in series.implicit]
    artists = {}
    for series in all_series:
        group = (grouped.index(series), len(grouped)) if "offset" in series.implicit else (0, 1)
        with suppress(*_DRAWING_ERRORS):
            artists[series] = draw_series(target, series, colormap, group)
    target.set_title(axes.labels.get("title", ""))
    for name in "xyz" if target.name == "3d" else "xy":
        target.set(**{f"{name}label": axes.labels.get(f"{name}label", "")})
        if LOG_FLAGS[name] in axes.flags:
            _set_log_scale(target, name)
        if name in axes.limits:
            with suppress(ValueError):
                target.set(**{f"{name}lim": axes.limits[name]})
    if Flag.REVERSED_Y in axes.flags:
        target.yaxis.set_inverted(True)
    if (
        Flag.EQUAL_ASPECT in axes.flags
        and len(target.get_shared_x_axes().get_siblings(target)) == 1
    ):
        target.set_aspect("equal")
    if Flag.HIDDEN_AXIS in axes.flags:
        target.set_axis_off()
    if Flag.GRID in axes.flags:
        target.grid(True, alpha=0.4)
    entries = [(artist, series.style.label) for series, artist in artists.items()]
    entries = [entry for entry in entries if entry[1]][:MAX_LEGEND_ENTRIES]
    if Flag.LEGEND in axes.flags and entries:
        target.legend(*zip(*entries, strict=True), fontsize=8, loc="best")
    mappables = [artist for artist in artists.values() if getattr(artist, "cmap", None)]
    if Flag.COLORBAR in axes.flags and mappables:
        target.figure.colorbar(mappables[-1], ax=target)


def _set_log_scale(target: Any, name: str) -> None:
    """Make an axis logarithmic, with plain ticks, since no text is parsed as mathematics."""
    from matplotlib.ticker import LogFormatter

    target.set(**{f"{name}scale": "log"})
    axis = getattr(target, f"{name}axis")
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(LogFormatter(labelOnlyBase=False))
