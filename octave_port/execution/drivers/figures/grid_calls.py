"""Read the series of the plotting methods of Matplotlib whose data are matrices."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from . import artists
from .artists import Data, Drawing, MethodCall, format_color, to_doubles, track_artists
from .scene import Plot
from .series import Kind, Style, build_arrows, build_sparsity_pattern, scale_colors


def _read_image(call: MethodCall) -> list[Drawing]:
    image = call.result

    def read_data() -> Data:
        pixels = image.get_array()
        z = scale_colors(np.asarray(pixels)) if pixels.ndim == 3 else to_doubles(pixels)
        left, right, bottom, top = image.get_extent()
        rows = (top, bottom) if image.origin == "upper" else (bottom, top)
        x, y = (
            np.linspace(*ends, 2 * count + 1)[1::2]
            for ends, count in (((left, right), z.shape[1]), (rows, len(z)))
        )
        return {"x": x, "y": y, "z": z}

    drawing = track_artists(Kind.IMAGE, [image], read_data, Style())
    if call.keywords.get("extent") is None:
        drawing.plot.implicit = frozenset("xy")
    return [drawing]


def _build_grid(kind: Kind, arrays: tuple[Any, ...], style: Style) -> Plot:
    """Return the series of `(z)` or `(x, y, z)`."""
    if len(arrays) >= 3:
        return Plot(kind, dict(zip("xyz", map(to_doubles, arrays), strict=False)), style=style)
    z = to_doubles(arrays[0])
    data = {"x": np.arange(float(z.shape[1])), "y": np.arange(float(len(z))), "z": z}
    return Plot(kind, data, frozenset("xy"), style)


def _read_mesh(call: MethodCall) -> list[Drawing]:
    plot = _build_grid(Kind.IMAGE, call.arguments, Style())
    shape = plot.data["z"].shape
    return [
        Drawing(
            plot, [call.result], lambda: {"z": to_doubles(call.result.get_array()).reshape(shape)}
        )
    ]


def _read_contour(call: MethodCall) -> list[Drawing]:
    plot = _build_grid(Kind.CONTOUR, call.arguments, Style(is_filled=call.result.filled))
    levels = call.arguments[-1] if len(call.arguments) in (2, 4) else call.keywords.get("levels")
    if levels is not None and np.ndim(levels):
        plot.data["levels"] = np.unique(to_doubles(levels))
    return [Drawing(plot, [call.result])]


def _read_surface(is_filled: bool, call: MethodCall) -> list[Drawing]:
    arrays = np.broadcast_arrays(*(call.get_argument(i, name) for i, name in enumerate("XYZ")))
    plot = _build_grid(Kind.SURFACE, tuple(arrays), Style(is_filled=is_filled))
    return [Drawing(plot, [call.result])]


def _read_quiver(call: MethodCall) -> list[Drawing]:
    arrows = call.result
    if call.axes.name == "3d":
        data = build_arrows(dict(zip("xyzuvw", map(to_doubles, call.arguments), strict=False)))
        return [Drawing(Plot(Kind.QUIVER, data), [arrows])]

    def read_data() -> Data:
        u, v = (np.where(arrows.Umask, np.nan, values) for values in (arrows.U, arrows.V))
        return build_arrows(artists.read_points(arrows.get_offsets()) | {"u": u, "v": v})

    drawing = track_artists(Kind.QUIVER, [arrows], read_data, Style(format_color(arrows.get_fc())))
    drawing.plot.implicit = frozenset("xy" if len(call.arguments) < 4 else "")
    return [drawing]


def _read_spy(call: MethodCall) -> list[Drawing]:
    matrix, precision = call.get_argument(0, "Z"), call.get_argument(1, "precision", 0)
    magnitudes = abs(matrix) if hasattr(matrix, "tocoo") else np.abs(matrix)
    data = build_sparsity_pattern(*(magnitudes > precision).nonzero())
    return [Drawing(Plot(Kind.SPY, data, style=Style(line_style="", marker=".")), [call.result])]


GRID_READERS: dict[str, Callable[[MethodCall], list[Drawing]]] = {
    **dict.fromkeys(["imshow", "matshow"], _read_image),
    **dict.fromkeys(["pcolor", "pcolormesh"], _read_mesh),
    **dict.fromkeys(["contour", "contourf", "contour3D", "contourf3D"], _read_contour),
    **dict.fromkeys(["quiver", "quiver3D"], _read_quiver),
    "plot_surface": partial(_read_surface, True),
    "plot_wireframe": partial(_read_surface, False),
    "spy": _read_spy,
}
