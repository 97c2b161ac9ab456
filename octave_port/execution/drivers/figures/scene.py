"""The history of a run's figures: what was drawn, and whether it was seen before it was erased."""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto

import numpy as np

from ....values.model import Array, Value
from .series import Kind, Style, Visibility, encode_axes, normalize_data

# The limits hold a recording to about 100 MB, and its comparison to a few seconds.
# Of the series that were shown:
MAX_SHOWN_SERIES = 5000
MAX_SHOWN_VALUES = 10_000_000
# Of frames and overwritten series. The earliest are retained.
MAX_FRAME_SERIES = 2000
MAX_FRAME_VALUES = 2_000_000
# A report lists every note.
MAX_NOTES = 20

SourceLocation = tuple[str, int, int]
# Left, bottom, width and height, as fractions of the figure and without margins.
Position = tuple[float, float, float, float]
FULL_POSITION: Position = (0.0, 0.0, 1.0, 1.0)


class Flag(StrEnum):
    """A property of an axes that is on or off."""

    LOG_X = auto()
    LOG_Y = auto()
    LOG_Z = auto()
    POLAR = auto()
    REVERSED_Y = auto()
    RIGHT_SIDE = auto()
    EQUAL_ASPECT = auto()
    HIDDEN_AXIS = auto()
    GRID = auto()
    LEGEND = auto()
    COLORBAR = auto()
    # Frames that follow this axes are past the limits.
    OMITS_FRAMES = auto()


LOG_FLAGS = {"x": Flag.LOG_X, "y": Flag.LOG_Y, "z": Flag.LOG_Z}


@dataclass(eq=False)
class Plot:
    """One series while it is drawn. `Series` describes the attributes."""

    kind: Kind
    data: dict[str, Array]
    implicit: frozenset[str] = frozenset()
    style: Style = field(default_factory=Style)
    location: SourceLocation | None = None
    visibility: Visibility = Visibility.OVERWRITTEN
    view: int = 0
    order: int = 0


@dataclass(eq=False)
class Panel:
    """One axes, from its creation until it is cleared. `Axes` describes the attributes."""

    figure_number: int
    position: Position = FULL_POSITION
    labels: dict[str, str] = field(default_factory=dict)
    limits: dict[str, tuple[float, float]] = field(default_factory=dict)
    flags: set[Flag] = field(default_factory=set)
    colormap: str = ""
    is_truncated: bool = False
    # Those that are erased, and those that are still drawn, as an ordered set.
    series: list[Plot] = field(default_factory=list)
    live_plots: dict[Plot, None] = field(default_factory=dict)
    # The time of the latest view of each visibility.
    views: dict[Visibility, int] = field(default_factory=dict)


def compute_grid_position(row_count: int, column_count: int, cells: Iterable[int]) -> Position:
    """Return the position of the subplot that spans `cells`, which count along rows from 0."""
    rows, columns = zip(*(divmod(cell, column_count) for cell in cells), strict=True)
    return (
        min(columns) / column_count,
        1 - (max(rows) + 1) / row_count,
        (max(columns) - min(columns) + 1) / column_count,
        (max(rows) - min(rows) + 1) / row_count,
    )


class Scene:
    """Collects each series as it is erased. A view costs constant time for each panel."""

    def __init__(self) -> None:
        self._clock = itertools.count(1)
        self._panels: dict[Panel, None] = {}
        self._notes: dict[str, None] = {}
        # The series and values that may still be retained, by whether they were shown.
        self._budgets = {
            True: (MAX_SHOWN_SERIES, MAX_SHOWN_VALUES),
            False: (MAX_FRAME_SERIES, MAX_FRAME_VALUES),
        }

    def add_note(self, note: str) -> None:
        if len(self._notes) < MAX_NOTES:
            self._notes[note] = None

    def note_unmodelled(self, name: str, location: SourceLocation | None) -> None:
        """Add the note that the call of `name` at `location` draws something that is not read."""
        suffix = f" at {location[0]} line {location[1]}" if location else ""
        self.add_note(f"The plot of {name}{suffix} is not compared.")

    def add_plot(self, panel: Panel, plot: Plot, location: SourceLocation | None) -> None:
        plot.location, plot.order = location, next(self._clock)
        panel.live_plots[plot] = None

    def show_panels(self, panels: Iterable[Panel], visibility: Visibility) -> None:
        """Record that what `panels` now hold is on the screen."""
        time = next(self._clock)
        for panel in panels:
            panel.views[visibility] = time

    def update_plot(
        self, panel: Panel, plot: Plot, data: Mapping[str, Array], location: SourceLocation | None
    ) -> None:
        """Give `plot` new `data`. Its former state is retained if a view had it."""
        if plot in panel.live_plots and max(panel.views.values(), default=0) > plot.order:
            self._retain_plot(panel, replace(plot))
        plot.data, plot.location, plot.order = dict(data), location, next(self._clock)

    def erase_plot(self, panel: Panel, plot: Plot) -> None:
        if plot in panel.live_plots:
            del panel.live_plots[plot]
            self._retain_plot(panel, replace(plot))

    def erase_panel(self, panel: Panel) -> None:
        for plot in list(panel.live_plots):
            self.erase_plot(panel, plot)

    def encode(self, has_invented_values: bool = False) -> Value:
        """Return the erased series, for `decode_figures`."""
        for panel in self._panels:
            panel.series.sort(key=lambda plot: plot.order)
        return encode_axes(self._panels, list(self._notes), has_invented_values)

    def _retain_plot(self, panel: Panel, plot: Plot) -> None:
        if _is_placeholder(plot):
            return
        for visibility, time in sorted(panel.views.items()):
            if time > plot.order:
                plot.visibility, plot.view = visibility, time
        is_shown = plot.visibility >= Visibility.SHOWN
        series_budget, value_budget = self._budgets[is_shown]
        plot.data = normalize_data(plot.kind, plot.data)
        value_count = sum(values.size for values in plot.data.values())
        if series_budget and value_count <= value_budget:
            self._budgets[is_shown] = series_budget - 1, value_budget - value_count
            panel.series.append(plot)
            self._panels[panel] = None
        elif is_shown:
            panel.is_truncated = True
            self._panels[panel] = None
            self.add_note(
                f"Series past the limit of {MAX_SHOWN_SERIES} series or {MAX_SHOWN_VALUES} values"
                " are not compared."
            )
        else:
            self._budgets[False] = 0, 0
            if self._panels:
                next(reversed(self._panels)).flags.add(Flag.OMITS_FRAMES)
            self.add_note(
                f"Frames past the limit of {MAX_FRAME_SERIES} series or {MAX_FRAME_VALUES} values"
                " are not compared."
            )


def _is_placeholder(plot: Plot) -> bool:
    """Return whether `plot` is empty or one NaN, as is drawn for a legend or to be filled later."""
    coordinates = [plot.data[name] for name in "xyz" if name in plot.data]
    return any(values.size <= 1 and np.isnan(values).all() for values in coordinates)
