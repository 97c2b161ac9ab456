"""Run a plotting call: prepare its axes as `newplot` does, and add its series."""

from typing import Any, NamedTuple

from octave_port.execution.drivers.figures.scene import Flag, Plot
from octave_port.execution.drivers.figures.series import GRID_KINDS, Kind
from octave_port.execution.effects.figures.interpreter.arguments import (
    apply_style_properties,
    parse_arguments,
)
from octave_port.execution.effects.figures.interpreter.grids import GRID_BUILDERS
from octave_port.execution.effects.figures.interpreter.histograms import HISTOGRAM_BUILDERS
from octave_port.execution.effects.figures.interpreter.objects import (
    AxesObject,
    ObjectTree,
    PlotObject,
)
from octave_port.execution.effects.figures.interpreter.series import (
    ARGUMENT_ERRORS,
    SERIES_BUILDERS,
)
from octave_port.execution.effects.locations import Location

_BUILDERS = SERIES_BUILDERS | HISTOGRAM_BUILDERS | GRID_BUILDERS
_UNMODELLED_NAMES = """
bar3 bar3h binscatter boxchart boxplot bubblechart compass copyobj cylinder ezcontour ezcontourf
ezmesh ezmeshc ezplot3 ezpolar ezsurf ezsurfc fcontour feather fimplicit fmesh fplot3 freqz fsurf
gplot gscatter heatmap histfit histogram2 lsline pareto peaks plotmatrix rectangle refcurve refline
ribbon rose scatterhist slice sphere stackedplot streamline tetramesh trimesh triplot trisurf
voronoi ellipsoid isosurface rgbplot sombrero streamribbon streamtube surfnorm"""
DRAWING_NAMES = frozenset({*_BUILDERS, *_UNMODELLED_NAMES.split()})
# These add to an axes whether or not it is held.
_PRIMITIVES = """
animatedline copyobj line lsline patch rectangle refcurve refline streamline surface xline yline"""
_PRIMITIVE_NAMES = frozenset(_PRIMITIVES.split())
_FLAGS = {
    **{name: {Flag.LOG_X} for name in ("semilogx", "semilogxerr")},
    **{name: {Flag.LOG_Y} for name in ("semilogy", "semilogyerr")},
    **{name: {Flag.LOG_X, Flag.LOG_Y} for name in ("loglog", "loglogerr")},
    **{name: {Flag.POLAR} for name in ("polar", "polarplot")},
    **{name: {Flag.REVERSED_Y} for name in ("image", "imagesc", "spy")},
    "imshow": {Flag.REVERSED_Y, Flag.EQUAL_ASPECT, Flag.HIDDEN_AXIS},
}
_COLOR_ORDER = ("#0072bd", "#d95319", "#edb120", "#7e2f8e", "#77ac30", "#4dbeee", "#a2142f")


class Call(NamedTuple):
    name: str
    # Those that it returned.
    handles: list[float]
    # Its arguments, from `convert_value`.
    items: list[Any]
    location: Location | None


def draw_series(tree: ObjectTree, axes: AxesObject, call: Call) -> None:
    """Add the series of `call` to `axes`, and bind the handles of `call` to them."""
    arguments = parse_arguments(call.items)
    for parent in tree.find_objects(arguments.properties.get("parent")):
        axes = parent if isinstance(parent, AxesObject) else axes
    if not axes.is_held and call.name not in _PRIMITIVE_NAMES:
        tree.clear_axes(axes, resets=not axes.keeps_properties)
    panel = axes.panel
    try:
        plots = _BUILDERS[call.name](arguments)
    except ARGUMENT_ERRORS:
        tree.scene.note_unmodelled(call.name, call.location)
        plots = [Plot(Kind.OTHER, {})]
    flags = _FLAGS.get(call.name, set())
    # An image leaves the direction of an axes that is held.
    panel.flags |= flags - {Flag.REVERSED_Y} if axes.is_held else flags
    if call.name == "imshow":
        panel.colormap = "gray"
    for plot in plots:
        plot.style = apply_style_properties(plot.style, arguments.properties)
        if not plot.style.color and plot.kind not in GRID_KINDS:
            plot.style = plot.style._replace(color=_COLOR_ORDER[axes.color_index])
            axes.color_index = (axes.color_index + 1) % len(_COLOR_ORDER)
        tree.scene.add_plot(panel, plot, call.location)
    for handle, plot in zip(call.handles, plots, strict=False):
        tree.objects[handle] = PlotObject(panel, plot)
