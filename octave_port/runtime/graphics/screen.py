"""Octave's `figure` and `pause` for a script."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Self

from octave_port.errors import InputError
from octave_port.runtime.graphics.plots import save_figure, validate_plot_path

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Screen:
    """Saves each figure as a PNG, and shows it if there is a display.

    `figures` maps each file written to its Matplotlib figure. The paths of `figure_names` are
    validated on entry, before the script prints anything.
    """

    def __init__(
        self, output_directory: str | Path, script_name: str, figure_names: Sequence[str]
    ) -> None:
        self.figures: dict[Path, Figure] = {}
        self._output_directory, self._script_name = Path(output_directory), script_name
        self._figure_names = figure_names
        self._is_interactive = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
        self._has_windows = False

    def __enter__(self) -> Self:
        if self._output_directory.is_file():
            raise InputError(f"{self._output_directory} is a file, not a folder to save plots in")
        for name in self._figure_names:
            validate_plot_path(self._get_figure_path(name))
        self._output_directory.mkdir(parents=True, exist_ok=True)
        return self

    def __exit__(self, error_type: type[BaseException] | None, *exception_details: object) -> None:
        from matplotlib import pyplot

        if self._has_windows and error_type is None:
            self.pause("Press Enter to close the plots.")
        for figure in self.figures.values():
            pyplot.close(figure)

    @contextmanager
    def figure(self, name: str, projection: str | None = None) -> Iterator["Axes"]:
        """Yield the axes of a new figure, then save it under `name` and show it if possible."""
        from matplotlib import pyplot

        path = self._get_figure_path(name)
        figure = self.figures[path] = pyplot.figure(layout="constrained")
        yield figure.add_subplot(projection=projection)
        save_figure(figure, path)
        if figure.canvas.required_interactive_framework:
            self._has_windows = True
            figure.show()
            figure.canvas.flush_events()

    def _get_figure_path(self, name: str) -> Path:
        return self._output_directory / f"{self._script_name}_{name}.png"

    def pause(self, prompt: str = "Press Enter to go on.") -> None:
        """Wait for Enter, only at a terminal. Matplotlib's windows respond during `input`."""
        if self._is_interactive:
            try:
                input(prompt + "\n")
            except EOFError:
                self._is_interactive = False
