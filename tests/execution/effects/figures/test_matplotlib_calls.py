"""The recorder inside a port's own process."""

import pytest

from octave_port.execution.drivers.figures.series import Kind, Visibility
from octave_port.execution.effects.model import RunOptions
from octave_port.execution.effects.python.runner import PythonEffectRunner, PythonScript


@pytest.fixture
def run_port(write):
    def run(text):
        script = PythonScript(write("port.py", text))
        with PythonEffectRunner(script, RunOptions(), data_directory=None) as runner:
            (effects,) = runner.run_cases([()])
        assert effects.outcome.status == "returned", effects.outcome.message
        return effects

    return run


def test_matplotlib_is_not_imported_for_a_port_without_figures(run_port):
    assert not run_port("import sys\nassert 'matplotlib' not in sys.modules").axes


def test_calls_that_need_a_window_return_and_a_changed_line_has_its_statement(run_port):
    effects = run_port(
        "import matplotlib; matplotlib.use('TkAgg')\n"
        "from matplotlib.pyplot import *\n"
        "ion(); line, = plot([1, 2]); pause(1000)\n"
        "line.set_ydata([3, 4]); waitforbuttonpress()\n"
        "line.remove(); boxplot([1, 2, 3])\n"
    )
    assert [(s.kind, s.location.line, s.visibility) for s in effects.axes[0].series] == [
        (Kind.LINE, 3, Visibility.FRAME),
        (Kind.LINE, 4, Visibility.SHOWN),
        (Kind.OTHER, 5, Visibility.FINAL),
    ]
    assert effects.notes == ("The plot of Matplotlib's boxplot at port.py line 5 is not compared.",)
