"""Octave's figures, axes and handles, as far as they decide where a series is drawn."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from octave_port.execution.drivers.figures.scene import (
    FULL_POSITION,
    Flag,
    Panel,
    Plot,
    Position,
    Scene,
)
from octave_port.execution.drivers.figures.series import Visibility

# Subplots that only touch do not overlap, whatever the rounding of their positions.
_MIN_OVERLAP = 1e-6


@dataclass(eq=False)
class FigureObject:
    number: int
    all_axes: list["AxesObject"] = field(default_factory=list)
    current_axes: "AxesObject | None" = None
    # The rows and columns of `tiledlayout`, and the index of its next tile.
    layout: tuple[int, int] | None = None
    next_tile: int = 0
    title: str = ""
    colormap: str = ""


@dataclass(eq=False)
class AxesObject:
    figure: FigureObject
    panel: Panel
    is_held: bool = False
    # Whether a plot that replaces its series leaves its labels, limits and scales.
    keeps_properties: bool = False
    # The other side of `yyaxis`.
    twin: "AxesObject | None" = None
    color_index: int = 0


class PlotObject(NamedTuple):
    panel: Panel
    plot: Plot


class LabelObject(NamedTuple):
    panel: Panel
    name: str


class ObjectTree:
    """The open figures. What leaves them is handed to `scene`."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        # The last is current.
        self.figures: dict[int, FigureObject] = {}
        # By handle. None is an object that has no data, such as a text or a button.
        self.objects: dict[float, AxesObject | PlotObject | LabelObject | None] = {}

    def find_objects(self, handles: Any) -> list[Any]:
        """Return the object of each of `handles`; for one that is unknown, the handle itself."""
        if not isinstance(handles, np.ndarray):
            return []
        return [
            self.figures.get(handle) or self.objects.get(handle, handle)
            for handle in handles.ravel("F").tolist()
        ]

    def select_figure(self, number: int | None = None) -> FigureObject:
        """Make the figure `number` current, or else return the current one. Either may be new."""
        if number is None:
            number = next(reversed(self.figures), 1)
        self.figures[number] = self.figures.pop(number, FigureObject(number))
        return self.figures[number]

    def get_current_axes(self) -> AxesObject:
        figure = self.select_figure()
        return figure.current_axes or self.add_axes(figure, FULL_POSITION)

    def select_axes(self, axes: AxesObject) -> None:
        self.select_figure(axes.figure.number).current_axes = axes

    def add_axes(self, figure: FigureObject, position: Position) -> AxesObject:
        figure.current_axes = axes = AxesObject(figure, Panel(figure.number, position))
        figure.all_axes.append(axes)
        return axes

    def select_subplot(self, position: Position, replaces: bool = False) -> AxesObject:
        """Make the axes at `position` current. If it is new, delete those that it overlaps."""
        figure = self.select_figure()
        for axes in list(figure.all_axes):
            if axes.panel.position == position and not replaces:
                figure.current_axes = axes
                return axes
        for axes in list(figure.all_axes):
            if _has_overlap(axes.panel.position, position):
                self.delete_axes(axes)
        return self.add_axes(figure, position)

    def get_side(self, axes: AxesObject, is_right: bool) -> AxesObject:
        """Return the left or right side of `axes`, and create it if it is new."""
        if (Flag.RIGHT_SIDE in axes.panel.flags) == is_right:
            return axes
        if not axes.twin:
            axes.twin = self.add_axes(axes.figure, axes.panel.position)
            axes.twin.twin, axes.twin.is_held, axes.twin.color_index = axes, axes.is_held, 1
            axes.twin.panel.flags.add(Flag.RIGHT_SIDE)
        return axes.twin

    def clear_axes(self, axes: AxesObject, resets: bool = True) -> None:
        """Erase the series of `axes`, and if `resets` its labels, limits and scales too."""
        old = axes.panel
        old.colormap = axes.figure.colormap or old.colormap
        if axes.figure.title:
            old.labels["figure title"] = axes.figure.title
        self.scene.erase_panel(old)
        axes.panel = new = Panel(old.figure_number, old.position)
        new.flags = old.flags & {Flag.RIGHT_SIDE}
        if not resets:
            new.labels, new.limits, new.flags = dict(old.labels), dict(old.limits), set(old.flags)
        axes.color_index = int(Flag.RIGHT_SIDE in new.flags)

    def delete_axes(self, axes: AxesObject) -> None:
        self.clear_axes(axes)
        figure = axes.figure
        figure.all_axes = [other for other in figure.all_axes if other is not axes]
        if figure.current_axes is axes:
            figure.current_axes = figure.all_axes[-1] if figure.all_axes else None

    def clear_figure(self, figure: FigureObject) -> None:
        for axes in figure.all_axes:
            self.clear_axes(axes)
        figure.all_axes, figure.current_axes, figure.layout, figure.title = [], None, None, ""

    def show_figures(self, figures: list[FigureObject], visibility: Visibility) -> None:
        panels = (axes.panel for figure in figures for axes in figure.all_axes)
        self.scene.show_panels(panels, visibility)

    def close_figures(self, figures: list[FigureObject], visibility: Visibility) -> None:
        self.show_figures(figures, visibility)
        for figure in figures:
            self.clear_figure(figure)
            self.figures.pop(figure.number, None)


def _has_overlap(first: Position, second: Position) -> bool:
    return all(
        min(first[i] + first[i + 2], second[i] + second[i + 2]) - max(first[i], second[i])
        > _MIN_OVERLAP
        for i in (0, 1)
    )
