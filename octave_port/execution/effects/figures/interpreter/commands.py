"""Run each logged graphics call on the tree of objects."""

from collections.abc import Callable
from typing import Any

import numpy as np

from octave_port.execution.drivers.figures.scene import FULL_POSITION, compute_grid_position
from octave_port.execution.drivers.figures.series import Visibility
from octave_port.execution.effects.figures.interpreter import properties as setters
from octave_port.execution.effects.figures.interpreter.arguments import (
    format_color,
    format_label,
    parse_properties,
    to_doubles,
)
from octave_port.execution.effects.figures.interpreter.drawing import (
    DRAWING_NAMES,
    Call,
    draw_series,
)
from octave_port.execution.effects.figures.interpreter.objects import (
    AxesObject,
    FigureObject,
    LabelObject,
    ObjectTree,
    PlotObject,
)
from octave_port.values.model import FunctionHandle

# `tiledlayout('flow')` fits its grid to the window. This one keeps the order of the tiles.
_FLOW_LAYOUT = (4, 3)


def run_command(tree: ObjectTree, call: Call) -> None:
    """Apply `call`. Raises one of `ARGUMENT_ERRORS` for a form that is not modelled."""
    if call.name not in ("figure", "gcf", "allchild", "ancestor", "findall", "findobj", "gco"):
        tree.objects.update(dict.fromkeys(call.handles))
    if call.name in DRAWING_NAMES:
        draw_series(tree, _pop_axes(tree, call), call)
    elif call.name in setters.PROPERTY_COMMANDS:
        axes = _pop_axes(tree, call)
        setters.set_axes_properties(axes, {call.name: [*call.items, "on"][0]})
        if call.name in setters.LABEL_NAMES:
            tree.objects.update(dict.fromkeys(call.handles, LabelObject(axes.panel, call.name)))
    elif call.name in _COMMANDS:
        _COMMANDS[call.name](tree, call)


def _find_targets(tree: ObjectTree, call: Call, kind: type) -> list[Any]:
    """Return the objects of type `kind` whose handles are the first argument."""
    if not call.items or np.size(call.items[0]) > len(tree.objects) + len(tree.figures):
        return []
    return [target for target in tree.find_objects(call.items[0]) if isinstance(target, kind)]


def _pop_axes(tree: ObjectTree, call: Call) -> AxesObject:
    """Remove and return the axes that is the first argument, or else return the current one."""
    first = call.items[0] if call.items else None
    is_scalar = isinstance(first, np.ndarray) and first.size == 1
    targets: list[AxesObject] = _find_targets(tree, call, AxesObject) if is_scalar else []
    if not targets:
        return tree.get_current_axes()
    del call.items[0]
    axes = targets[0]
    # The two sides of `yyaxis` have one handle.
    return axes.twin if axes.twin and axes.figure.current_axes is axes.twin else axes


def _find_figures(tree: ObjectTree, call: Call) -> list[FigureObject]:
    """Return the figures that the first argument names, or else the current one."""
    return _find_targets(tree, call, FigureObject) or list(tree.figures.values())[-1:]


def _select_subplot(tree: ObjectTree, call: Call) -> None:
    numbers = [to_doubles(item).ravel() for item in call.items if isinstance(item, np.ndarray)]
    texts = [item.lower() for item in call.items if isinstance(item, str)]
    if texts and texts[0].isdigit():
        numbers = [np.array([float(texts[0])])]
    if targets := _find_targets(tree, call, AxesObject):
        tree.select_axes(targets[0])
    elif call.name != "subplot":
        position = parse_properties(call.items).get("position", np.array(FULL_POSITION))
        left, bottom, width, height = to_doubles(position).ravel().tolist()
        tree.add_axes(tree.select_figure(), (left, bottom, width, height))
    elif numbers[0].size == 4:
        tree.select_subplot(tuple(numbers[0].tolist()))
    else:
        if len(numbers) == 1:
            numbers = [np.array([int(digit)]) for digit in str(int(numbers[0][0]))]
        cells = [int(cell) - 1 for cell in numbers[2]]
        position = compute_grid_position(int(numbers[0][0]), int(numbers[1][0]), cells)
        tree.select_subplot(position, "replace" in texts)
    _bind_current_axes(tree, call)


def _bind_current_axes(tree: ObjectTree, call: Call) -> None:
    tree.objects.update(dict.fromkeys(call.handles, tree.get_current_axes()))


def _create_layout(tree: ObjectTree, call: Call) -> None:
    figure = tree.select_figure()
    tree.clear_figure(figure)
    sizes = [int(item.item()) for item in call.items if isinstance(item, np.ndarray)]
    figure.layout, figure.next_tile = (sizes[-2], sizes[-1]) if len(sizes) > 1 else None, 0


def _select_tile(tree: ObjectTree, call: Call) -> None:
    figure = tree.select_figure()
    row_count, column_count = figure.layout or _FLOW_LAYOUT
    first, height, width = figure.next_tile, 1, 1
    for item in call.items:
        if item.size == 2:
            height, width = map(int, item.ravel())
        elif item.item() > 0:
            first = int(item.item()) - 1
    figure.next_tile = max(figure.next_tile, first + width)
    cells = first, first + (height - 1) * column_count + width - 1
    tree.select_subplot(compute_grid_position(row_count, column_count, cells))
    _bind_current_axes(tree, call)


def _select_side(tree: ObjectTree, call: Call) -> None:
    axes = _pop_axes(tree, call)
    tree.select_axes(tree.get_side(axes, call.items[0] == "right"))


def _draw_both_sides(tree: ObjectTree, call: Call) -> None:
    left = tree.get_side(_pop_axes(tree, call), False)
    right = tree.get_side(left, True)
    # Each side has its own handle, so neither stands for the other as with `yyaxis`.
    tree.select_axes(left)
    names = [f.text[1:] if isinstance(f, FunctionHandle) else f for f in call.items[4:]] or ["plot"]
    for index, axes in enumerate((left, right)):
        items = call.items[2 * index : 2 * index + 2]
        draw_series(
            tree, axes, Call(names[-index], [call.handles[2 + index]], items, call.location)
        )
        tree.objects[call.handles[index]] = axes
    right.twin = None


def _set_hold(tree: ObjectTree, call: Call) -> None:
    axes = _pop_axes(tree, call)
    is_held = call.items[0].lower() != "off" if call.items else not axes.is_held
    for side in filter(None, (axes, axes.twin)):
        side.is_held = is_held


def _set_properties(tree: ObjectTree, call: Call) -> None:
    properties = parse_properties(call.items[1:])
    for target in tree.find_objects(call.items[0]):
        match target:
            case AxesObject():
                setters.set_axes_properties(target, properties)
            case PlotObject():
                setters.set_plot_properties(tree.scene, target, properties, call.location)
            case LabelObject() if "string" in properties:
                target.panel.labels[target.name] = format_label(properties["string"])
            case float() if properties.keys() & {"xdata", "ydata", "zdata", "xscale", "yscale"}:
                _abandon_current_figure(tree, call)
    for axes in tree.find_objects(properties.get("currentaxes")):
        tree.select_axes(axes)
    for figure in tree.find_objects(properties.get("currentfigure")):
        tree.select_figure(figure.number)


def _abandon_current_figure(tree: ObjectTree, call: Call) -> None:
    """Stop requiring the current figure's series, since `call` changes an unknown one of them."""
    for axes in tree.select_figure().all_axes:
        if axes.panel.live_plots:
            tree.scene.note_unmodelled(call.name, call.location)
            tree.clear_axes(axes, resets=False)


def _add_points(tree: ObjectTree, call: Call) -> None:
    (target,) = _find_targets(tree, call, PlotObject)
    properties = {f"{name}data": np.empty(0) for name in target.plot.data}
    for name, values in zip("xyz", call.items[1:], strict=False):
        properties[f"{name}data"] = np.append(target.plot.data.get(name, []), values)
    setters.set_plot_properties(tree.scene, target, properties, call.location)


def _delete_objects(tree: ObjectTree, call: Call) -> None:
    for target in tree.find_objects(call.items[0]):
        match target:
            case FigureObject():
                tree.close_figures([target], Visibility.SHOWN)
            case AxesObject():
                tree.delete_axes(target)
            case PlotObject():
                tree.scene.erase_plot(*target)
            case float() if target < 0:
                _abandon_current_figure(tree, call)


def _close_figures(tree: ObjectTree, call: Call) -> None:
    if any(isinstance(item, str) and item.lower() == "all" for item in call.items):
        figures = list(tree.figures.values())
    else:
        figures = (
            _find_targets(tree, call, FigureObject) if call.items else _find_figures(tree, call)
        )
    tree.close_figures(figures, Visibility.SHOWN)


def _clear_axes(tree: ObjectTree, call: Call) -> None:
    axes = _pop_axes(tree, call)
    tree.clear_axes(axes, resets=bool(call.items))
    axes.is_held &= not call.items


def _set_legend(tree: ObjectTree, call: Call) -> None:
    targets = _find_targets(tree, call, PlotObject)
    panel = targets[0].panel if targets else _pop_axes(tree, call).panel
    setters.set_legend(panel, targets, call.items)


def _set_axis(tree: ObjectTree, call: Call) -> None:
    axes = _pop_axes(tree, call)
    setters.set_axes_properties(axes, setters.parse_axis_arguments(call.items))


def _set_colormap(tree: ObjectTree, call: Call) -> None:
    colors = call.items[-1]
    if not isinstance(colors, str):
        # The colours of a ramp, of which the renderer interpolates a few.
        rows = colors[np.linspace(0, len(colors) - 1, min(len(colors), 16)).astype(int)]
        colors = " ".join(map(format_color, rows))
    tree.select_figure().colormap = colors


def _set_figure_title(tree: ObjectTree, call: Call) -> None:
    tree.select_figure().title = format_label(call.items[0])


def _show_all(visibility: Visibility) -> Callable[[ObjectTree, Call], None]:
    return lambda tree, _: tree.show_figures(list(tree.figures.values()), visibility)


_COMMANDS: dict[str, Callable[[ObjectTree, Call], object]] = {
    **dict.fromkeys(["subplot", "axes", "polaraxes"], _select_subplot),
    **dict.fromkeys(["addpoints", "clearpoints"], _add_points),
    **dict.fromkeys(["sgtitle", "suptitle"], _set_figure_title),
    **dict.fromkeys(["drawnow", "getframe", "refresh", "shg"], _show_all(Visibility.FRAME)),
    **dict.fromkeys(["pause", "waitforbuttonpress", "uiwait"], _show_all(Visibility.SHOWN)),
    **dict.fromkeys(
        ["print", "saveas", "savefig", "exportgraphics"],
        lambda tree, call: tree.show_figures(_find_figures(tree, call), Visibility.SHOWN),
    ),
    "clf": lambda tree, call: tree.clear_figure(
        [*_find_figures(tree, call), tree.select_figure()][0]
    ),
    "figure": lambda tree, call: tree.select_figure(int(call.handles[0])),
    "gcf": lambda tree, _: tree.select_figure(),
    "gca": _bind_current_axes,
    "tiledlayout": _create_layout,
    "nexttile": _select_tile,
    "yyaxis": _select_side,
    "plotyy": _draw_both_sides,
    "hold": _set_hold,
    "set": _set_properties,
    "delete": _delete_objects,
    "close": _close_figures,
    "cla": _clear_axes,
    "legend": _set_legend,
    "axis": _set_axis,
    "colormap": _set_colormap,
}
