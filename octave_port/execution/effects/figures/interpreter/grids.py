"""Build the series of Octave's plotting calls whose data are matrices."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from octave_port.execution.drivers.figures.scene import Plot
from octave_port.execution.drivers.figures.series import (
    Kind,
    Style,
    build_arrows,
    build_sparsity_pattern,
    scale_colors,
)
from octave_port.execution.effects.figures.interpreter.arguments import (
    Arguments,
    count_from_one,
    parse_format,
    to_doubles,
)
from octave_port.execution.effects.figures.interpreter.series import Builder
from octave_port.values.model import Array, SparseMatrix


def _build_grid(kind: Kind, arrays: Sequence[Array], style: Style) -> Plot:
    """Return the series of `(z)` or `(x, y, z)`. Further arrays are ignored."""
    if len(arrays) >= 3 and arrays[0].size and arrays[1].size:
        x, y, z = to_doubles(arrays[0]), to_doubles(arrays[1]), scale_colors(arrays[2])
        return Plot(kind, {"x": x, "y": y, "z": z}, style=style)
    z = scale_colors(arrays[2 if len(arrays) >= 3 else 0])
    data = {"x": count_from_one(z.shape[1]), "y": count_from_one(len(z)), "z": z}
    return Plot(kind, data, frozenset("xy"), style)


def _build_image(arguments: Arguments) -> list[Plot]:
    return [_build_grid(Kind.IMAGE, arguments.arrays or [arguments.properties["cdata"]], Style())]


def _build_cells(arguments: Arguments) -> list[Plot]:
    (plot,) = _build_image(arguments)
    plot.implicit |= {"last cells"}
    return [plot]


def _build_surface(is_filled: bool, arguments: Arguments) -> list[Plot]:
    return [_build_grid(Kind.SURFACE, arguments.arrays, Style(is_filled=is_filled))]


def _build_contour(is_filled: bool, arguments: Arguments) -> list[Plot]:
    arrays = arguments.arrays
    style = parse_format(arguments.format_string, Style(is_filled=is_filled))
    plot = _build_grid(Kind.CONTOUR, arrays, style)
    levels = arrays[-1] if len(arrays) in (2, 4) else arguments.properties.get("levellist")
    # A scalar is a number of levels, which each library places in its own way.
    if levels is not None and levels.size > 1:
        plot.data["levels"] = np.unique(to_doubles(levels))
    return [plot]


def _build_quiver(dimensions: int, arguments: Arguments) -> list[Plot]:
    arrays = list(map(to_doubles, arguments.arrays))
    implicit = frozenset("xy" if len(arrays) < 2 * dimensions else "")
    if implicit:
        shape = arrays[0].shape
        arrays[:0] = count_from_one(shape[1]), count_from_one(shape[0])
    data = dict(zip("xyuv" if dimensions == 2 else "xyzuvw", arrays, strict=False))
    style = parse_format(arguments.format_string, Style())
    return [Plot(Kind.QUIVER, build_arrows(data), implicit, style)]


def _build_spy(arguments: Arguments) -> list[Plot]:
    matrix = arguments.positional[0]
    if not isinstance(matrix, SparseMatrix):
        matrix = SparseMatrix.from_dense(matrix)
    data = build_sparsity_pattern(matrix.rows, matrix.columns)
    return [Plot(Kind.SPY, data, style=Style(line_style="", marker="."))]


GRID_BUILDERS: dict[str, Builder] = {
    **dict.fromkeys(["image", "imagesc", "imshow"], _build_image),
    **dict.fromkeys(["surf", "surfc", "surfl", "surface"], partial(_build_surface, True)),
    **dict.fromkeys(["mesh", "meshc", "meshz", "waterfall"], partial(_build_surface, False)),
    **dict.fromkeys(["contour", "contour3"], partial(_build_contour, False)),
    "pcolor": _build_cells,
    "contourf": partial(_build_contour, True),
    "quiver": partial(_build_quiver, 2),
    "quiver3": partial(_build_quiver, 3),
    "spy": _build_spy,
}
