"""The limits of a scene, and its encoding."""

import json

import numpy as np
import pytest

from octave_port.execution.drivers.figures import scene as scene_module
from octave_port.execution.drivers.figures.scene import Flag, Panel, Plot, Scene
from octave_port.execution.drivers.figures.series import Kind, Style, Visibility
from octave_port.execution.effects.figures.codec import decode_figures, encode_figures
from octave_port.values.codec import decode_values, encode_values
from octave_port.values.model import CellArray, CharArray


def encode_lines(count, visibility):
    scene, panel = Scene(), Panel(1, labels={"title": "T"}, flags={Flag.LOG_X})
    for index in range(count):
        data = {"x": np.arange(2.0), "y": np.full(2, float(index))}
        scene.add_plot(panel, Plot(Kind.LINE, data, style=Style(label="é")), ("a.m", 2, 3))
    scene.show_panels([panel], visibility)
    scene.erase_panel(panel)
    return scene.encode()


def test_capture_survives_the_wire_format():
    capture = decode_figures(encode_lines(2, Visibility.SHOWN))
    (axes,) = decode_figures(decode_values(encode_values([encode_figures(capture)]))[0]).axes
    assert (axes.labels, axes.flags) == ({"title": "T"}, {Flag.LOG_X})
    last = axes.series[1]
    assert (last.data["y"].tolist(), last.style.label) == ([1, 1], "é")
    assert (last.location, last.visibility) == (("a.m", 2, 3), Visibility.SHOWN)


@pytest.mark.parametrize(
    ("limit", "visibility"),
    [("MAX_SHOWN_SERIES", Visibility.FINAL), ("MAX_FRAME_SERIES", Visibility.FRAME)],
)
def test_series_past_the_limit_are_a_note(monkeypatch, limit, visibility):
    monkeypatch.setattr(scene_module, limit, 3)
    (axes,), notes, _ = decode_figures(encode_lines(5, visibility))
    assert len(axes.series) == 3
    assert axes.is_truncated == (visibility is Visibility.FINAL)
    assert (Flag.OMITS_FRAMES in axes.flags) == (visibility is Visibility.FRAME)
    assert "past the limit of 3 series" in notes[0]


@pytest.mark.parametrize(
    "change", [{"kind": "cube"}, {"data": {"x": 0}}, {"data": {"x": 0, "y": 0}}, {"style": 1}]
)
def test_malformed_description_is_rejected(change):
    value = encode_lines(1, Visibility.FINAL)
    description = json.loads(value.items[0].text)
    description["axes"][0]["series"][0].update(change)
    text = CharArray.from_text(json.dumps(description))
    with pytest.raises(ValueError, match=r"cube|coordinates|invalid"):
        decode_figures(CellArray(value.shape, (text, *value.items[1:])))
