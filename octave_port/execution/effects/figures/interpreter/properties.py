"""Apply `set`, and the commands that abbreviate it, to an axes or a series."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from octave_port.execution.drivers.figures.scene import LOG_FLAGS, Flag, Panel, Scene
from octave_port.execution.drivers.figures.series import GRID_KINDS, Kind, scale_colors
from octave_port.execution.effects.figures.interpreter.arguments import (
    apply_style_properties,
    count_from_one,
    format_label,
    to_doubles,
)
from octave_port.execution.effects.figures.interpreter.objects import AxesObject, PlotObject
from octave_port.execution.effects.locations import Location
from octave_port.values.model import Array

LABEL_NAMES = ("title", "xlabel", "ylabel", "zlabel")
# The property and the value that turn each flag on.
_FLAG_PROPERTIES = {
    **{f"{name}scale": (flag, "log") for name, flag in LOG_FLAGS.items()},
    **{f"{name}axis.scale": (flag, "log") for name, flag in LOG_FLAGS.items()},
    "ydir": (Flag.REVERSED_Y, "reverse"),
    "grid": (Flag.GRID, "on"),
    "colorbar": (Flag.COLORBAR, "on"),
    "aspect": (Flag.EQUAL_ASPECT, "equal"),
    "visible": (Flag.HIDDEN_AXIS, "off"),
}
_AXIS_MODES = {
    "ij": {"ydir": "reverse"},
    "xy": {"ydir": "normal"},
    **{mode: {"aspect": "equal"} for mode in ("equal", "image")},
    **{mode: {"visible": mode} for mode in ("on", "off")},
}
_LEGEND_OPTIONS = ("location", "orientation", "fontsize", "interpreter", "numcolumns", "box")
_LEGEND_MODES = ("show", "boxon", "boxoff", "left", "right", "toggle")
# Commands that set the property of their own name.
PROPERTY_COMMANDS = frozenset(
    {*LABEL_NAMES, "grid", "colorbar", "xlim", "ylim", "zlim", "xscale", "yscale", "zscale"}
)


def set_axes_properties(axes: AxesObject, properties: Mapping[str, Any]) -> None:
    panel = axes.panel
    for name, value in properties.items():
        if name in _FLAG_PROPERTIES and isinstance(value, str):
            flag, active_value = _FLAG_PROPERTIES[name]
            (panel.flags.add if value.lower().startswith(active_value) else panel.flags.discard)(
                flag
            )
        elif name in ("xlim", "ylim", "zlim") and np.size(value) == 2:
            low, high = to_doubles(value).ravel().tolist()
            panel.limits[name[0]] = low, high
        elif name in LABEL_NAMES or name.removesuffix(".string") in LABEL_NAMES:
            panel.labels[name.removesuffix(".string")] = format_label(value)
        elif name == "nextplot":
            axes.is_held = value == "add"
            axes.keeps_properties = value == "replacechildren"


def parse_axis_arguments(items: Sequence[Any]) -> dict[str, Any]:
    """Return the properties that `axis` sets."""
    properties: dict[str, Any] = {}
    for item in items:
        if isinstance(item, str):
            properties |= _AXIS_MODES.get(item.lower(), {})
        elif isinstance(item, np.ndarray) and item.size % 2 == 0:
            properties |= zip(("xlim", "ylim", "zlim"), item.reshape(-1, 2), strict=False)
    return properties


def set_legend(panel: Panel, targets: Sequence[PlotObject], items: Sequence[Any]) -> None:
    """Give the labels in `items` to `targets`, or else to the series of `panel`, in order."""
    labels: list[str] = []
    for item in items:
        if isinstance(item, str) and item.lower() in _LEGEND_OPTIONS and labels:
            break
        if isinstance(item, str | list):
            labels += map(format_label, item if isinstance(item, list) else [item])
    if labels in (["off"], ["hide"]):
        panel.flags.discard(Flag.LEGEND)
        return
    panel.flags.add(Flag.LEGEND)
    if labels and labels[0].lower() not in (*_LEGEND_OPTIONS, *_LEGEND_MODES):
        plots = [target.plot for target in targets] or (
            plot for plot in panel.live_plots if plot.kind is not Kind.IMAGE
        )
        for plot, label in zip(plots, labels, strict=False):
            plot.style = plot.style._replace(label=label)


def set_plot_properties(
    scene: Scene, target: PlotObject, properties: Mapping[str, Any], location: Location | None
) -> None:
    panel, plot = target
    changes: dict[str, Array] = {}
    for name, value in properties.items():
        if name == "cdata" and plot.kind is Kind.IMAGE:
            changes["z"] = scale_colors(value.real)
        elif name in ("xdata", "ydata", "zdata", "udata", "vdata") and plot.kind is not Kind.OTHER:
            values = to_doubles(value)
            changes[name[0]] = values if plot.kind in GRID_KINDS else values.ravel()
    if changes:
        data = plot.data | changes
        if plot.kind not in GRID_KINDS:
            if "x" in plot.implicit - changes.keys():
                data["x"] = count_from_one(data["y"].size)
            if "z" in data and not data["z"].size:
                del data["z"]
        scene.update_plot(panel, plot, data, location)
        plot.implicit -= changes.keys()
    plot.style = apply_style_properties(plot.style, properties)
    visible = properties.get("visible")
    if isinstance(visible, str) and visible == "off":
        scene.erase_plot(panel, plot)
    elif isinstance(visible, str) and plot not in panel.live_plots:
        scene.add_plot(panel, plot, plot.location)
