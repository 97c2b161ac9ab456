"""Read the series of each plotting method of Matplotlib's `Axes`, from its arguments and result."""

import sys
from collections.abc import Callable
from functools import partial

import numpy as np

from . import artists
from .artists import Data, Drawing, MethodCall, format_color, read_line, to_doubles, track_artists
from .grid_calls import GRID_READERS
from .scene import Plot
from .series import Kind, Style


def _mark_implicit_x(drawing: Drawing) -> None:
    x = drawing.plot.data["x"]
    if np.array_equal(x, np.arange(x.size)):
        drawing.plot.implicit |= {"x"}


def _is_categorical(call: MethodCall, is_horizontal: bool = False) -> bool:
    axis = call.axes.yaxis if is_horizontal else call.axes.xaxis
    return type(axis.get_units()).__name__ == "UnitData"


def _read_lines(call: MethodCall) -> list[Drawing]:
    drawings = list(map(read_line, call.result))
    # A `y` with no `x` makes a run of arrays of odd length.
    runs = "".join(" " if isinstance(item, str) else "a" for item in call.arguments).split()
    if _is_categorical(call) or (call.axes.name != "3d" and any(len(run) % 2 for run in runs)):
        for drawing in drawings:
            _mark_implicit_x(drawing)
    return drawings


def _read_constant_line(kind: Kind, name: str, call: MethodCall) -> list[Drawing]:
    line = call.result

    def read_data() -> Data:
        return {name: to_doubles(getattr(line, f"get_{name}data")(False))[:1]}

    return [track_artists(kind, [line], read_data, artists.read_line_style(line))]


def _read_scatter(call: MethodCall) -> list[Drawing]:
    markers = call.result

    def read_data() -> Data:
        if hasattr(markers, "_offsets3d"):
            data = dict(zip("xyz", map(to_doubles, markers._offsets3d), strict=True))
        else:
            data = artists.read_points(markers.get_offsets())
        return (
            data if markers.get_array() is None else data | {"c": to_doubles(markers.get_array())}
        )

    marker = call.keywords.get("marker")
    color = format_color(markers._facecolors) or format_color(markers._edgecolors)
    style = Style(color, "", marker if isinstance(marker, str) else "o")
    return [track_artists(Kind.SCATTER, [markers], read_data, style)]


def _read_stem(call: MethodCall) -> list[Drawing]:
    drawing = read_line(call.result.markerline, Kind.STEM)
    if sum(not isinstance(item, str) for item in call.arguments) == 1:
        _mark_implicit_x(drawing)
    return [drawing]


def _read_stairs(call: MethodCall) -> list[Drawing]:
    def read_data() -> Data:
        values, edges, _ = call.result.get_data()
        return {"x": to_doubles(edges), "y": to_doubles(values)}

    style = Style(format_color(call.result.get_edgecolor()))
    drawing = track_artists(Kind.STAIRS, [call.result], read_data, style)
    if call.get_argument(1, "edges") is None:
        _mark_implicit_x(drawing)
    return [drawing]


def _read_bars(call: MethodCall) -> list[Drawing]:
    if not call.result.patches:
        return []
    is_horizontal = call.result.orientation == "horizontal"
    drawing = artists.read_bars(call.result.patches, is_horizontal)
    drawing.plot.style = drawing.plot.style._replace(label=call.result.get_label() or "")
    if _is_categorical(call, is_horizontal):
        drawing.plot.implicit |= {"x"}
    return [drawing]


def _read_histogram(call: MethodCall) -> list[Drawing]:
    heights, edges, containers = call.result
    heights, edges = np.atleast_2d(to_doubles(heights)), to_doubles(edges)
    values = call.get_argument(0, "x")
    if len(heights) == 1:
        values, containers = [values], [containers]
    elif hasattr(values, "shape"):
        values = np.asarray(values).T
    drawings = []
    for column, counts, patches in zip(values, heights, containers, strict=True):
        samples = np.sort(to_doubles(column), axis=None)
        data = {"x": (edges[:-1] + edges[1:]) / 2, "y": counts, "edges": edges}
        # With weights, the samples may only be one point in each bin.
        if call.get_argument(4, "weights") is None or samples.size > edges.size:
            data["samples"] = samples[~np.isnan(samples)]
        implicit = frozenset({"offset"} if len(heights) > 1 else ())
        style = Style(format_color(patches[0].get_facecolor()))
        drawings.append(Drawing(Plot(Kind.HISTOGRAM, data, implicit, style), patches[:1]))
    return drawings


def _read_errorbars(call: MethodCall) -> list[Drawing]:
    line, _, bars = call.result
    data = {"x": to_doubles(call.get_argument(0, "x")), "y": to_doubles(call.get_argument(1, "y"))}
    for index, keyword, names in ((2, "yerr", ("lower", "upper")), (3, "xerr", ("left", "right"))):
        if (errors := call.get_argument(index, keyword)) is not None:
            data |= zip(
                names, np.broadcast_to(to_doubles(errors), (2, data["y"].size)), strict=True
            )
    style = artists.read_line_style(line) if line else Style(line_style="")
    style = style._replace(label=call.result.get_label() or "")
    return [Drawing(Plot(Kind.ERRORBAR, data, style=style), [line or bars[0]])]


def _read_area(call: MethodCall) -> list[Drawing]:
    if call.get_argument(3, "where") is not None:
        raise ValueError("an area with gaps is not modelled")
    x, first, second = np.broadcast_arrays(
        *(
            to_doubles(call.get_argument(i, name, 0)).ravel()
            for i, name in enumerate(("x", "y1", "y2"))
        )
    )
    if not x.size:
        return []
    top, base = (second, first) if np.ptp(first) == 0 and second.any() else (first, second)
    style = Style(format_color(call.result.get_facecolor()))
    return [Drawing(Plot(Kind.AREA, {"x": x, "y": top, "base": base}, style=style), [call.result])]


def _read_stacked_areas(call: MethodCall) -> list[Drawing]:
    x, layers = to_doubles(call.arguments[0]), to_doubles(np.vstack(call.arguments[1:]))
    return [
        Drawing(
            Plot(
                Kind.AREA, {"x": x, "y": y, "base": top - y}, style=Style(format_color(a.get_fc()))
            ),
            [a],
        )
        for y, top, a in zip(layers, layers.cumsum(axis=0), call.result, strict=True)
    ]


def _read_pie(call: MethodCall) -> list[Drawing]:
    values = to_doubles(call.get_argument(0, "x"))
    return [Drawing(Plot(Kind.PIE, {"y": values / values.sum()}), call.axes.patches[-1:])]


def _read_artist(call: MethodCall) -> list[Drawing]:
    """Return the series of an artist that the port created itself."""
    artist = call.arguments[0]
    patches = sys.modules["matplotlib.patches"]
    if isinstance(artist, sys.modules["matplotlib.lines"].Line2D):
        return [read_line(artist)]
    if isinstance(artist, sys.modules["matplotlib.collections"].LineCollection):
        return artists.read_segments(artist)
    if isinstance(artist, patches.Polygon | patches.Rectangle):
        return [artists.read_polygon(artist)]
    if isinstance(artist, patches.Patch | sys.modules["matplotlib.collections"].Collection):
        raise ValueError(f"a {type(artist).__name__} is not modelled")
    return []


def _reject_call(call: MethodCall) -> list[Drawing]:
    raise ValueError("the method is not modelled")


_UNMODELLED_METHODS = """
acorr angle_spectrum arrow axhspan axline axvspan bar3d barbs boxplot broken_barh bxp cohere csd
ecdf eventplot fill_betweenx grouped_bar hexbin hist2d magnitude_spectrum pcolorfast phase_spectrum
plot_trisurf psd specgram streamplot tricontour tricontourf tripcolor triplot violin violinplot
voxels xcorr"""
_ARTIST_METHODS = ("add_line", "add_patch", "add_collection", "add_collection3d", "add_artist")
# By the name of the method. A reader raises an exception for a form that is not modelled.
READERS: dict[str, Callable[[MethodCall], list[Drawing]]] = {
    **dict.fromkeys(_UNMODELLED_METHODS.split(), _reject_call),
    **dict.fromkeys(["plot", "plot3D", "step", "semilogx", "semilogy", "loglog"], _read_lines),
    **dict.fromkeys(["scatter", "scatter3D"], _read_scatter),
    **dict.fromkeys(["stem", "stem3D"], _read_stem),
    **dict.fromkeys(["bar", "barh"], _read_bars),
    **dict.fromkeys(["hlines", "vlines"], lambda call: artists.read_segments(call.result)),
    **dict.fromkeys(_ARTIST_METHODS, _read_artist),
    "axhline": partial(_read_constant_line, Kind.HORIZONTAL_LINE, "y"),
    "axvline": partial(_read_constant_line, Kind.VERTICAL_LINE, "x"),
    "fill": lambda call: list(map(artists.read_polygon, call.result)),
    "fill_between": _read_area,
    "stackplot": _read_stacked_areas,
    "stairs": _read_stairs,
    "hist": _read_histogram,
    "errorbar": _read_errorbars,
    "pie": _read_pie,
    **GRID_READERS,
}
