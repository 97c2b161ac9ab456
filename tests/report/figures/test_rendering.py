import io

import numpy as np
from matplotlib.image import imread

from octave_port.execution.drivers.figures.scene import Flag
from octave_port.execution.drivers.figures.series import Kind, Style, Visibility
from octave_port.execution.effects.figures.model import Axes, Series
from octave_port.report.figures import rendering
from octave_port.report.figures.rendering import render_figures

POINTS = {"x": np.array([1.0, 2, 3]), "y": np.array([1.0, 30, 20])}


def find_color(image, color):
    """Return the mask of the pixels of the PNG `image` that have the RGB `color`."""
    return (imread(io.BytesIO(image))[..., :3] == color).all(axis=-1)


def test_subplots_have_their_positions_and_colours_and_labels_stay_text():
    label = r"$\undefined{ $ <b>"
    all_axes = [
        Axes(
            1,
            (Series(Kind.LINE, POINTS, style=Style(color, marker="o", label=label)),),
            (0, bottom, 1, 0.5),
            {"title": label},
            flags=frozenset({Flag.LEGEND, Flag.LOG_Y}),
        )
        for color, bottom in (("#ff0000", 0.5), ("#0000ff", 0))
    ]
    (image,) = render_figures(all_axes)
    red_rows, blue_rows = (find_color(image, c).nonzero()[0] for c in ((1, 0, 0), (0, 0, 1)))
    assert red_rows.max() < blue_rows.min()


def test_series_that_cannot_be_drawn_leaves_the_others():
    broken = Series(Kind.LINE, POINTS | {"x": np.zeros(2)})
    bars = Series(Kind.BAR, POINTS, style=Style("#00ff00"))
    (image,) = render_figures([Axes(1, (broken, bars))])
    assert find_color(image, (0, 1, 0)).any()


def test_only_shown_figures_within_the_limit_are_rendered(monkeypatch):
    monkeypatch.setattr(rendering, "MAX_RENDERED_FIGURES", 2)
    assert not render_figures([Axes(1, (Series(Kind.LINE, POINTS, visibility=Visibility.FRAME),))])
    assert len(render_figures([Axes(n, (Series(Kind.LINE, POINTS),)) for n in range(5)])) == 2
