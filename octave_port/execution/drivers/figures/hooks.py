"""Wrap Matplotlib's functions as the port imports them, so that they report to a `FigureHistory`.

The wrappers stay for the life of the process, and call the original while no history is active.
"""

import functools
import sys
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

from ..import_patches import Patches, patch_on_import
from .artists import MethodCall
from .calls import READERS
from .history import FigureHistory
from .series import Visibility

# It receives the history, the original and the original's arguments.
Handler = Callable[..., Any]

# The last is active.
active_histories: list[FigureHistory] = []
# The methods that change what an artist shows, by module and class.
_SETTERS = {
    "matplotlib.artist.Artist": "remove set_visible",
    "matplotlib.lines.Line2D": "set_xdata set_ydata",
    "matplotlib.image.AxesImage": "set_data set_extent",
    "matplotlib.collections.Collection": "set_offsets set_array",
    "matplotlib.collections.QuadMesh": "set_array",
    "matplotlib.patches.Rectangle": "set_height set_width set_x set_y set_xy",
    "matplotlib.patches.Polygon": "set_xy",
    "matplotlib.patches.StepPatch": "set_data",
    "matplotlib.quiver.Quiver": "set_UVC",
    "mpl_toolkits.mplot3d.art3d.Line3D": "set_data_3d set_3d_properties",
}


def _wrap(owner: Any, names: Iterable[str], handler: Handler) -> None:
    """Pass each call of the port to the functions `names` of `owner` through `handler`."""

    def build_wrapper(original: Any) -> Any:
        @functools.wraps(original)
        def call_handler(*arguments: Any, **keywords: Any) -> Any:
            if not active_histories or active_histories[-1].depth:
                return original(*arguments, **keywords)
            return handler(active_histories[-1], original, *arguments, **keywords)

        return call_handler

    for name in names:
        if hasattr(owner, name):
            setattr(owner, name, build_wrapper(getattr(owner, name)))


def _call_unrecorded(
    history: FigureHistory, original: Any, /, *arguments: Any, **keywords: Any
) -> Any:
    history.depth += 1
    try:
        return original(*arguments, **keywords)
    finally:
        history.depth -= 1


def _draw(
    name: str, history: FigureHistory, original: Any, axes: Any, /, *arguments: Any, **keywords: Any
) -> Any:
    result = _call_unrecorded(history, original, axes, *arguments, **keywords)
    _call_unrecorded(history, history.add_call, name, MethodCall(axes, arguments, keywords, result))
    return result


def _change(
    history: FigureHistory, original: Any, artist: Any, /, *rest: Any, **keywords: Any
) -> Any:
    history.mark_changed(artist)
    return original(artist, *rest, **keywords)


def _erase(list_axes: Callable[..., Iterable[Any]]) -> Handler:
    def erase_axes(
        history: FigureHistory, original: Any, /, *arguments: Any, **keywords: Any
    ) -> Any:
        history.erase_axes(list_axes(*arguments, *keywords.values()))
        return _call_unrecorded(history, original, *arguments, **keywords)

    return erase_axes


def _save(
    history: FigureHistory, original: Any, figure: Any, /, *rest: Any, **keywords: Any
) -> Any:
    # The file is rendered, since the port may read it back.
    history.show_figures(Visibility.SHOWN, figure)
    return _call_unrecorded(history, original, figure, *rest, **keywords)


def _render(history: FigureHistory, original: Any, canvas: Any, /) -> None:
    history.show_figures(Visibility.FRAME, canvas.figure)
    _call_unrecorded(history, original, canvas)


def _skip(visibility: Visibility | None = None, result: Any = None) -> Handler:
    """Return a handler that records a view of `visibility` instead of rendering or waiting."""

    def skip_call(history: FigureHistory, /, *_: Any, **__: Any) -> Any:
        if visibility is not None:
            history.show_figures(visibility)
        return result

    return skip_call


def _show(history: FigureHistory, _: Any, /, *arguments: Any, block: bool | None = None) -> None:
    """Act as `plt.show` with a window, which the user closes unless the call does not block."""
    pyplot = sys.modules["matplotlib.pyplot"]
    if block is False or (block is None and pyplot.isinteractive()):
        history.show_figures(Visibility.FRAME)
        return
    for animation in list(history.animations):
        history.play_animation(animation)
    history.show_figures(Visibility.SHOWN)
    pyplot.close("all")


def _close(history: FigureHistory, original: Any, /, *arguments: Any, **keywords: Any) -> None:
    list_managers = sys.modules["matplotlib._pylab_helpers"].Gcf.get_all_fig_managers
    figures = [manager.canvas.figure for manager in list_managers()]
    original(*arguments, **keywords)
    open_figures = {manager.canvas.figure for manager in list_managers()}
    for figure in figures:
        if figure not in open_figures:
            history.close_figure(figure)


def _add_figure(
    history: FigureHistory, original: Any, figure: Any, /, *rest: Any, **keywords: Any
) -> None:
    original(figure, *rest, **keywords)
    history.number_figure(figure)


def _add_animation(
    history: FigureHistory, original: Any, animation: Any, /, *rest: Any, **keywords: Any
) -> None:
    original(animation, *rest, **keywords)
    history.animations.append(animation)


def _play(history: FigureHistory, _: Any, animation: Any, /, *__: Any, **___: Any) -> str:
    history.play_animation(animation)
    history.show_figures(Visibility.SHOWN, animation._fig)
    return ""


def _find_class(path: str) -> Any:
    module_name, _, name = path.rpartition(".")
    return getattr(sys.modules.get(module_name), name, None)


def _wrap_figure(module: ModuleType) -> None:
    """Wrap the classes that `matplotlib.figure` imports, which include those of `mplot3d`."""
    axes_class = _find_class("matplotlib.axes.Axes")
    for owner in filter(None, (_find_class("mpl_toolkits.mplot3d.axes3d.Axes3D"), axes_class)):
        for name in READERS:
            _wrap(owner, [name], functools.partial(_draw, name))
        _wrap(owner, ["clear", "cla"], _erase(lambda axes: [axes]))
    for path, names in _SETTERS.items():
        _wrap(_find_class(path), names.split(), _change)
    _wrap(axes_class, ["clabel", "indicate_inset", "indicate_inset_zoom"], _call_unrecorded)
    _wrap(module.FigureBase, ["colorbar"], _call_unrecorded)
    _wrap(module.FigureBase, ["clear"], _erase(lambda figure, *_: figure.axes))
    _wrap(module.FigureBase, ["delaxes"], _erase(lambda _, axes: [axes]))
    _wrap(module.Figure, ["__init__"], _add_figure)
    _wrap(module.Figure, ["savefig"], _save)
    _wrap(module.Figure, ["tight_layout"], _skip())
    _wrap(module.Figure, ["show", "waitforbuttonpress"], _skip(Visibility.SHOWN, True))
    canvas_class = _find_class("matplotlib.backend_bases.FigureCanvasBase")
    _wrap(canvas_class, ["draw_idle"], _skip())
    _wrap(canvas_class, ["flush_events", "start_event_loop"], _skip(Visibility.FRAME))


def _wrap_pyplot(module: ModuleType) -> None:
    _wrap(module, ["show"], _show)
    _wrap(module, ["close"], _close)
    _wrap(module, ["pause", "draw"], _skip(Visibility.FRAME))


def _wrap_animation(module: ModuleType) -> None:
    _wrap(module.Animation, ["__init__"], _add_animation)
    _wrap(module.Animation, ["save", "to_jshtml", "to_html5_video"], _play)


_PATCHES: Patches = {
    # A backend with a window would need a screen.
    "matplotlib": lambda module: _wrap(module, ["use"], _skip()),
    "matplotlib.figure": _wrap_figure,
    "matplotlib.pyplot": _wrap_pyplot,
    "matplotlib.animation": _wrap_animation,
    "matplotlib.backends.backend_agg": lambda module: _wrap(
        module.FigureCanvasAgg, ["draw"], _render
    ),
}


@functools.cache
def install_hooks() -> None:
    """Wrap the modules of Matplotlib that are imported, and the others when they are."""
    patch_on_import(_PATCHES)
