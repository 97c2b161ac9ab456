"""What the shadows return to a script, and what the model makes of their log."""

import numpy as np
import pytest

from octave_port.execution.drivers.figures.scene import Flag
from octave_port.execution.drivers.figures.series import Kind, Visibility
from octave_port.execution.effects.model import RunOptions
from octave_port.execution.effects.octave.runner import OctaveEffectRunner
from octave_port.syntax.functions import OctaveFunction


@pytest.fixture
def run_script(octave, write):
    def run(text, variant=0):
        script = OctaveFunction.from_path(write("lesson.m", text), allows_script=True)
        with OctaveEffectRunner(script, RunOptions(), variant=variant) as runner:
            (effects,) = runner.run_cases([()])
        assert effects.outcome.status == "returned", effects.outcome.message
        return effects

    return run


def test_computing_forms_return_real_values_and_draw_nothing(run_script):
    effects = run_script(
        "[n, c] = hist([1 2 2 4], 3); [xs, ys] = stairs([1 2]); p = size(peaks(4));"
    )
    assert effects.variables["n"].value.tolist() == [[3, 0, 1]]
    assert effects.variables["ys"].value.ravel().tolist() == [1, 1, 2]
    assert effects.variables["p"].value.tolist() == [[4, 4]]
    assert not effects.axes


def test_hist_is_modelled_with_the_counts_and_centres_that_octave_computes(run_script):
    arguments = ["s", "s, 4", "s, [0 1 5 6]", "s, 5, 1", "[2 2 2]"]
    lines = [f"figure; hist({a}); [n{i}, c{i}] = hist({a});" for i, a in enumerate(arguments)]
    effects = run_script("\n".join(["s = [0 1 1 2 3 3 5 7.5 10 NaN];", *lines]))
    for index, axes in enumerate(effects.axes):
        data = axes.series[0].data
        np.testing.assert_allclose(data["y"], effects.variables[f"n{index}"].value.ravel())
        np.testing.assert_allclose(data["x"], effects.variables[f"c{index}"].value.ravel())
    assert len(effects.axes) == len(arguments)


def test_properties_that_the_script_gave_are_read_back_and_not_invented(run_script):
    effects = run_script(
        "h = plot([4 5], 'UserData', 3); set(gca, 'userd', 7); clear all; hold on\n"
        "g = plot(1:2, [1 2; 3 4; 5 6], 'r', 1:3, 1:3, 'LineWidth', 2); k = line([0 1], [2 3]);\n"
        "values = [get(gca, 'UserData'), get(k, 'ydata'), numel(g), ishold, gcf];"
    )
    assert effects.variables["values"].value.tolist() == [[7, 2, 3, 4, 1, 1]]
    assert not effects.has_invented_values


def test_invented_limits_differ_between_the_variants(run_script):
    text = "plot(1:3); limits = [axis, xlim, ylim, diff(xlim), min(0, get(gca, 'ylim')(1))];"
    first, second = (run_script(text, variant) for variant in (0, 1))
    assert first.has_invented_values
    assert (first.variables["limits"].value != second.variables["limits"].value).all()


def test_each_series_has_its_statement_and_its_visibility(run_script):
    effects = run_script(
        "plot(1:2)\nplot(1:3); drawnow\nsemilogy(1:4); pause(2)\nplot(1:5); close\nplot(1:6)\n"
    )
    assert [
        (s.location.line, s.visibility, Flag.LOG_Y in a.flags)
        for a in effects.axes
        for s in a.series
    ] == [
        (1, Visibility.OVERWRITTEN, False),
        (2, Visibility.FRAME, False),
        (3, Visibility.SHOWN, True),
        (4, Visibility.SHOWN, False),
        (5, Visibility.FINAL, False),
    ]


def test_plot_that_is_not_modelled_is_a_note(run_script):
    effects = run_script("rose([1 2 3])\nfigure; ezplot(@(x, y) x.^2 + y.^2 - 1)\n")
    assert effects.notes == (
        "The plot of rose at lesson.m line 1 is not compared.",
        "The plot of ezplot at lesson.m line 2 is not compared.",
    )
    assert {series.kind for axes in effects.axes for series in axes.series} == {Kind.OTHER}
