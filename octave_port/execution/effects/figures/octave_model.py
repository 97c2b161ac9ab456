"""Interpret the log of Octave's graphics calls, which `octave_port_call_figure.m` writes."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from octave_port.execution.drivers.figures.scene import Scene
from octave_port.execution.drivers.figures.series import Visibility
from octave_port.execution.effects.figures.codec import decode_figures
from octave_port.execution.effects.figures.interpreter.arguments import convert_value
from octave_port.execution.effects.figures.interpreter.commands import run_command
from octave_port.execution.effects.figures.interpreter.drawing import Call
from octave_port.execution.effects.figures.interpreter.objects import ObjectTree
from octave_port.execution.effects.figures.interpreter.series import ARGUMENT_ERRORS
from octave_port.execution.effects.figures.model import FigureCapture
from octave_port.execution.effects.locations import Event


def build_figures(events: Iterable[Event]) -> FigureCapture:
    """Return what the calls on the channel "figure" of `events` draw."""
    calls = [_parse_event(event) for event in events if event.channel == "figure" and event.values]
    pause_counts = Counter(call.location for call in calls if call.name == "pause")
    scene = Scene()
    tree = ObjectTree(scene)
    last_visibility = Visibility.FINAL
    for call in calls:
        if call.name == "overflow":
            scene.add_note("The script makes too many graphics calls; the last are not compared.")
            last_visibility = Visibility.FRAME
            break
        if call.name == "pause" and call.items:
            if isinstance(call.items[0], str):
                continue
            # A repeated pause with a duration paces an animation.
            if pause_counts[call.location] > 1:
                call = call._replace(name="drawnow")
        try:
            with np.errstate(all="ignore"):
                run_command(tree, call)
        except ARGUMENT_ERRORS:
            scene.note_unmodelled(call.name, call.location)
    tree.close_figures(list(tree.figures.values()), last_visibility)
    return decode_figures(scene.encode(any(call.name == "invented" for call in calls)))


def _parse_event(event: Event) -> Call:
    name, *values = map(convert_value, event.values)
    handles = values[0].ravel().tolist() if values and isinstance(values[0], np.ndarray) else []
    return Call(str(name), handles, values[1:], event.location)
