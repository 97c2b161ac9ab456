"""Record what a port draws with Matplotlib."""

import sys
from collections.abc import Callable
from typing import Self

from ....values.model import Value
from .history import FigureHistory
from .hooks import active_histories, install_hooks
from .scene import SourceLocation
from .series import Visibility


class FigureRecorder:
    """A context manager for one case. It does not import Matplotlib.

    A name that was imported from `pyplot` before `install_hooks` keeps its original function.
    """

    def __init__(self, get_location: Callable[[], SourceLocation | None]) -> None:
        install_hooks()
        self._history = FigureHistory(get_location)

    def __enter__(self) -> Self:
        active_histories.append(self._history)
        return self

    def __exit__(self, *_: object) -> None:
        active_histories.remove(self._history)
        self._history.finish()
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")

    def show_figures(self) -> None:
        """Record that the open figures are seen, as when the port waits for input."""
        self._history.show_figures(Visibility.SHOWN)

    def collect_figures(self) -> Value:
        """End the recording, and return its figures for `decode_figures`."""
        self._history.finish()
        return self._history.scene.encode()
