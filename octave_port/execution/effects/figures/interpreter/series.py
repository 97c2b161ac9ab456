"""Build the series of Octave's plotting calls whose data are vectors.

A builder raises ValueError, or another of `ARGUMENT_ERRORS`, for a form that is not modelled.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from octave_port.execution.drivers.figures.scene import Plot
from octave_port.execution.drivers.figures.series import Kind, Style
from octave_port.execution.effects.figures.interpreter.arguments import (
    Arguments,
    count_from_one,
    format_color,
    is_vector,
    parse_format,
    to_doubles,
)
from octave_port.values.model import Array

ARGUMENT_ERRORS = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError)
Builder = Callable[[Arguments], list[Plot]]
_IMPLICIT_X = frozenset("x")


def split_columns(arrays: Sequence[Array]) -> list[tuple[Array, ...]]:
    """Return the coordinates of each series: a column of each matrix, with all of each vector.

    As in `plot`, a matrix whose columns do not have the length of a vector is read by rows.
    """
    if any(not array.size for array in arrays):
        return [tuple(np.empty(0) for _ in arrays)]
    length = max((array.size for array in arrays if is_vector(array)), default=1)
    matrices = [
        array.reshape(-1, 1)
        if is_vector(array)
        else (array.T if length > 1 and len(array) != length else array).squeeze()
        for array in map(to_doubles, arrays)
    ]
    return list(zip(*(matrix.T for matrix in np.broadcast_arrays(*matrices)), strict=True))


def _build_plots(kind: Kind, arrays: Sequence[Array], style: Style) -> list[Plot]:
    """Return the series of `(y)`, `(x, y)` or `(x, y, z)`."""
    if len(arrays) == 1:
        return [
            Plot(kind, {"x": count_from_one(y.size), "y": y}, _IMPLICIT_X, style)
            for (y,) in split_columns(arrays)
        ]
    return [
        Plot(kind, dict(zip("xyz", columns, strict=False)), style=style)
        for columns in split_columns(arrays)
    ]


def _split_groups(items: Sequence[Any], size: int) -> Iterator[tuple[list[Array], str]]:
    """Yield each run of at most `size` arrays, with the format string that follows it."""
    group: list[Array] = []
    for item in items:
        if group and (isinstance(item, str) or len(group) == size):
            yield group, item if isinstance(item, str) else ""
            group = []
        if not isinstance(item, str):
            group.append(item)
    if group:
        yield group, ""


def build_lines(arguments: Arguments, kind: Kind = Kind.LINE, dimensions: int = 2) -> list[Plot]:
    plots = []
    for group, format_string in _split_groups(arguments.positional, dimensions):
        if len(group) < dimensions and np.iscomplexobj(group[-1]):
            group[-1:] = group[-1].real, group[-1].imag
        plots += _build_plots(kind, group, parse_format(format_string, Style()))
    return plots


def _build_function(arguments: Arguments) -> list[Plot]:
    x, y = arguments.arrays
    return _build_plots(Kind.FUNCTION, [x, y], parse_format(arguments.format_string, Style()))


def _build_primitive_line(arguments: Arguments) -> list[Plot]:
    properties = arguments.properties
    arrays = arguments.arrays or [
        properties[name] for name in ("xdata", "ydata", "zdata") if name in properties
    ]
    return _build_plots(Kind.LINE, arrays or [np.empty(0), np.empty(0)], Style())


def _build_simple(kind: Kind, default: Style, arguments: Arguments) -> list[Plot]:
    return _build_plots(kind, arguments.arrays, parse_format(arguments.format_string, default))


def _build_scatter(dimensions: int, arguments: Arguments) -> list[Plot]:
    arrays = arguments.arrays
    style = parse_format(arguments.format_string, Style(marker="o"))._replace(line_style="")
    data = {name: to_doubles(arrays[i]).ravel("F") for i, name in enumerate("xyz"[:dimensions])}
    for colors in arrays[dimensions + 1 : dimensions + 2]:
        if colors.size == data["x"].size > 1 and colors.shape != (1, 3):
            data["c"] = to_doubles(colors).ravel("F")
        else:
            style = style._replace(color=format_color(colors))
    return [Plot(Kind.SCATTER, data, style=style)]


def _stack_plots(plots: list[Plot]) -> None:
    base: Array | float = 0.0
    for below, plot in pairwise(plots):
        plot.data["base"] = base = base + below.data["y"]


def _build_bars(kind: Kind, arguments: Arguments) -> list[Plot]:
    arrays = arguments.arrays[:2]
    if len(arrays) == 2 and arrays[1].size == 1 < arrays[0].size:
        del arrays[1]  # the width
    plots = _build_plots(kind, arrays, parse_format(arguments.format_string, Style()))
    if arguments.keywords & {"stacked", "stack"}:
        _stack_plots(plots)
    elif len(plots) > 1:
        for plot in plots:
            plot.implicit |= {"offset"}
    return plots


def _build_area(arguments: Arguments) -> list[Plot]:
    arrays = [array for array in arguments.arrays if array.size != 1]
    plots = _build_plots(Kind.AREA, arrays, Style())
    _stack_plots(plots)
    return plots


def _build_polygons(dimensions: int, arguments: Arguments) -> list[Plot]:
    items, plots = arguments.positional, []
    if not items:
        raise ValueError("a patch that is given by its properties is not modelled")
    for start in range(0, len(items), dimensions + 1):
        style = Style(format_color(items[min(start + dimensions, len(items) - 1)]))
        plots += _build_plots(Kind.POLYGON, items[start : start + dimensions], style)
    return plots


def _build_patch(arguments: Arguments) -> list[Plot]:
    return _build_polygons(3 if len(arguments.positional) == 4 else 2, arguments)


def _build_errorbars(arguments: Arguments) -> list[Plot]:
    arrays, format_string = arguments.arrays, arguments.format_string
    is_horizontal = ">" in format_string or "horizontal" in arguments.properties
    implicit = _IMPLICIT_X if len(arrays) == 2 else frozenset()
    if implicit:
        arrays.insert(0, count_from_one(arrays[0].size if is_vector(arrays[0]) else len(arrays[0])))
    if ("~>" in format_string or "#" in format_string) or len(arrays) not in (3, 4):
        raise ValueError("error bars in both directions are not modelled")
    names = ("x", "y", "left", "right") if is_horizontal else ("x", "y", "lower", "upper")
    style = parse_format(format_string.replace(">", ""), Style())
    return [
        Plot(Kind.ERRORBAR, dict(zip(names, columns, strict=True)), implicit, style)
        for columns in split_columns([*arrays[:3], arrays[-1]])
    ]


def _build_constant_lines(kind: Kind, name: str, arguments: Arguments) -> list[Plot]:
    style = parse_format(arguments.format_string, Style("#262626"))
    values = to_doubles(arguments.arrays[0]).reshape(-1, 1)
    return [Plot(kind, {name: value}, style=style) for value in values]


def _build_pie(arguments: Arguments) -> list[Plot]:
    values = to_doubles(arguments.arrays[0])
    return [Plot(Kind.PIE, {"y": values / values.sum()})]


SERIES_BUILDERS: dict[str, Builder] = {
    **dict.fromkeys(["plot", "semilogx", "semilogy", "loglog", "polar", "polarplot"], build_lines),
    **dict.fromkeys(["fplot", "ezplot"], _build_function),
    **dict.fromkeys(["line", "animatedline"], _build_primitive_line),
    **dict.fromkeys(["stem", "stem3"], partial(_build_simple, Kind.STEM, Style(marker="o"))),
    **dict.fromkeys(["pie", "pie3"], _build_pie),
    **dict.fromkeys(["errorbar", "semilogxerr", "semilogyerr", "loglogerr"], _build_errorbars),
    "comet": lambda arguments: _build_plots(Kind.LINE, arguments.arrays[:2], Style()),
    "comet3": lambda arguments: _build_plots(Kind.LINE, arguments.arrays[:3], Style()),
    "plot3": partial(build_lines, dimensions=3),
    "stairs": partial(_build_simple, Kind.STAIRS, Style()),
    "scatter": partial(_build_scatter, 2),
    "scatter3": partial(_build_scatter, 3),
    "bar": partial(_build_bars, Kind.BAR),
    "barh": partial(_build_bars, Kind.HORIZONTAL_BAR),
    "area": _build_area,
    "fill": partial(_build_polygons, 2),
    "fill3": partial(_build_polygons, 3),
    "patch": _build_patch,
    "xline": partial(_build_constant_lines, Kind.VERTICAL_LINE, "x"),
    "yline": partial(_build_constant_lines, Kind.HORIZONTAL_LINE, "y"),
}
