"""Follow Matplotlib's axes and artists through one run, and keep a `Scene` up to date with them."""

import itertools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from .artists import Drawing, MethodCall, describe_axes, read_position
from .calls import READERS
from .scene import Panel, Plot, Scene, SourceLocation
from .series import Kind, Visibility

# Of an animation with no end, as `FuncAnimation` has without `frames`.
MAX_ENDLESS_FRAMES = 100
# Of one whose frames come from a generator, which may have no end either.
MAX_GENERATED_FRAMES = 2000


@dataclass(eq=False)
class _TrackedAxes:
    panel: Panel
    drawings: list[Drawing] = field(default_factory=list)


class FigureHistory:
    """Receives the events of `hooks.py`."""

    def __init__(self, get_location: Callable[[], SourceLocation | None]) -> None:
        self.scene = Scene()
        # While it is positive, calls come from Matplotlib itself and are not series.
        self.depth = 0
        self.animations: list[Any] = []
        self._get_location = get_location
        self._axes: dict[Any, _TrackedAxes] = {}
        # Those whose figure is not closed, as an ordered set.
        self._open_axes: dict[Any, None] = {}
        self._figure_numbers: dict[Any, int] = {}
        self._drawings: dict[Any, list[tuple[Panel, Drawing]]] = {}
        # The statement that last changed each artist since the last view.
        self._changes: dict[Any, SourceLocation | None] = {}

    def add_call(self, name: str, call: MethodCall) -> None:
        """Add the series that the method `name` has drawn."""
        if hasattr(call.axes, "_colorbar"):
            return
        location = self._get_location()
        try:
            drawings = READERS[name](call)
        except Exception:  # the arguments are any objects that Matplotlib accepts
            self.scene.note_unmodelled(f"Matplotlib's {name}", location)
            drawings = [Drawing(Plot(Kind.OTHER, {}), [])]
        tracked = self._axes.get(call.axes) or self._track_axes(call.axes)
        self._open_axes[call.axes] = None
        for drawing in drawings:
            tracked.drawings.append(drawing)
            self.scene.add_plot(tracked.panel, drawing.plot, location)
            for artist in drawing.artists:
                self._drawings.setdefault(artist, []).append((tracked.panel, drawing))
                if not artist.get_visible():
                    self._changes[artist] = location
            if drawing.artists and getattr(drawing.artists[0], "cmap", None):
                tracked.panel.colormap = drawing.artists[0].cmap.name

    def number_figure(self, figure: Any) -> int:
        """Return the number of `figure`. Unlike those of `pyplot`, no number is used twice."""
        return self._figure_numbers.setdefault(figure, len(self._figure_numbers) + 1)

    def mark_changed(self, artist: Any) -> None:
        if artist in self._drawings:
            self._changes[artist] = self._get_location()

    def show_figures(self, visibility: Visibility, figure: Any = None) -> None:
        """Record a view of `figure`, or else of every open one."""
        self._apply_changes()
        all_axes = [a for a in figure.axes if a in self._axes] if figure else self._open_axes
        self.scene.show_panels((self._axes[axes].panel for axes in all_axes), visibility)

    def close_figure(self, figure: Any) -> None:
        """Record the last view of `figure`. A port may still draw in it and save it."""
        self.show_figures(Visibility.SHOWN, figure)
        for axes in figure.axes:
            self._open_axes.pop(axes, None)

    def erase_axes(self, all_axes: Iterable[Any]) -> None:
        """Hand over the series of `all_axes`, which are about to be cleared."""
        for axes in [axes for axes in all_axes if axes in self._axes]:
            self._apply_changes()
            tracked = self._axes.pop(axes)
            self._open_axes.pop(axes, None)
            describe_axes(axes, tracked.panel)
            _copy_labels(axes, tracked.drawings)
            self.scene.erase_panel(tracked.panel)
            for drawing in tracked.drawings:
                for artist in drawing.artists:
                    self._drawings.pop(artist, None)

    def play_animation(self, animation: Any) -> None:
        """Draw each frame of `animation` once, as its timer would, without rendering it."""
        self.animations = [other for other in self.animations if other is not animation]
        animation._init_draw()
        frames = animation.new_frame_seq()
        limit = MAX_ENDLESS_FRAMES if isinstance(frames, itertools.count) else MAX_GENERATED_FRAMES
        for frame in itertools.islice(frames, getattr(animation, "_save_count", None) or limit):
            animation._pre_draw(frame, False)
            animation._draw_frame(frame)
            self.show_figures(Visibility.FRAME, animation._fig)

    def finish(self) -> None:
        self.show_figures(Visibility.FINAL)
        self.erase_axes(list(self._axes))

    def _track_axes(self, axes: Any) -> _TrackedAxes:
        number = self.number_figure(axes.figure.figure)
        self._axes[axes] = tracked = _TrackedAxes(Panel(number, read_position(axes)))
        return tracked

    def _apply_changes(self) -> None:
        changes, self._changes = self._changes, {}
        updates = {
            drawing.plot: (panel, drawing, location)
            for artist, location in changes.items()
            for panel, drawing in self._drawings.get(artist, ())
        }
        for plot, (panel, drawing, location) in updates.items():
            artist = drawing.artists[0]
            if artist.axes is None or not artist.get_visible():
                self.scene.erase_plot(panel, plot)
                continue
            if plot not in panel.live_plots:
                self.scene.add_plot(panel, plot, plot.location)
            self._update_data(panel, drawing, location)

    def _update_data(self, panel: Panel, drawing: Drawing, location: SourceLocation | None) -> None:
        plot = drawing.plot
        try:
            data = plot.data | (drawing.read_data() if drawing.read_data else {})
        except Exception:  # as in `add_call`
            self.scene.note_unmodelled("Matplotlib's set_data", location)
            self.scene.erase_plot(panel, plot)
            return
        changed_names = {
            name
            for name, values in data.items()
            if name not in plot.data or values.tobytes() != plot.data[name].tobytes()
        }
        if changed_names:
            self.scene.update_plot(panel, plot, data, location)
            plot.implicit -= changed_names


def _copy_labels(axes: Any, drawings: list[Drawing]) -> None:
    """Give each series its legend entry. `legend(labels)` gives them in order of creation."""
    drawings = [drawing for drawing in drawings if drawing.artists and drawing.artists[0].axes]
    labels = [str(d.plot.style.label or d.artists[0].get_label() or "") for d in drawings]
    labels = ["" if label.startswith("_") else label for label in labels]
    if axes.get_legend() and not any(labels):
        labels = [text.get_text() for text in axes.get_legend().get_texts()]
    for drawing, label in zip(
        drawings, itertools.chain(labels, itertools.repeat("")), strict=False
    ):
        drawing.plot.style = drawing.plot.style._replace(label=label)
