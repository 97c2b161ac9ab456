"""Precisions that a real run sets outside the literals of the statement that prints."""

from dataclasses import replace

import pytest

from octave_port.execution.effects.model import RunOptions
from octave_port.execution.effects.octave.runner import OctaveEffectRunner
from octave_port.execution.effects.python.runner import PythonEffectRunner, PythonScript
from octave_port.syntax.functions import OctaveFunction
from octave_port.verification.effects.findings import Status
from octave_port.verification.effects.judge import Judge
from octave_port.verification.effects.printed.comparison import compare_printed
from tests.verification.effects.printed.outputs import build_effects, display, get_status

# Each statement, and whether it may stand for 2.9600.
PORT_STATEMENTS = {
    "print(round(x, 1))": True,
    "print(round(x))": True,
    "print(np.round(x))": True,
    "print(np.array([x]).round(1))": True,
    "short = round(x, 1); print(short)": True,
    "text = f'{x:.0f}'; print(text)": True,
    "print(round(3.0, 4))": False,
    "print(int(x))": False,
    "print(3.0)": False,
}
OCTAVE_STATEMENTS = {
    "disp(num2str(x, 2))": True,
    "disp(mat2str(x, 1))": True,
    "text = sprintf('%.0f', x); disp(text)": True,
    "template = '%.1g\\n'; printf(template, x)": True,
    "disp(num2str(3))": False,
}


def split_output(effects):
    return [replace(effects, printed=(chunk,)) for chunk in effects.printed]


def is_accepted(expected, actual):
    return get_status(compare_printed(expected, actual, Judge())) <= Status.AGREES


def run_port(directory, *lines):
    (directory / "port.py").write_text("\n".join(["import numpy as np", "x = 2.96", *lines]))
    port = PythonScript(directory / "port.py")
    with PythonEffectRunner(port, RunOptions(), data_directory=None) as runner:
        return runner.run_cases([()])[0]


def test_rounding_in_the_port_sets_the_precision(tmp_path):
    expected = build_effects(display("2.9600"), "octave")
    outputs = split_output(run_port(tmp_path, *PORT_STATEMENTS))
    assert [is_accepted(expected, actual) for actual in outputs] == [*PORT_STATEMENTS.values()]


@pytest.mark.parametrize(("decimals", "is_expected"), [(1, True), (4, False)])
def test_print_options_set_the_precision(tmp_path, decimals, is_expected):
    actual = run_port(tmp_path, f"np.set_printoptions(precision={decimals})", "print(np.ones(1))")
    assert is_accepted(build_effects(display("1.0040"), "octave"), actual) is is_expected


def test_text_conversion_in_octave_sets_the_precision(octave, tmp_path):
    (tmp_path / "lesson.m").write_text("\n".join(["x = 2.96;", *OCTAVE_STATEMENTS]))
    script = OctaveFunction.from_path(tmp_path / "lesson.m", allows_script=True)
    with OctaveEffectRunner(script, RunOptions()) as runner:
        outputs = split_output(runner.run_cases([()])[0])
    actual = build_effects("2.96", "python")
    assert [is_accepted(expected, actual) for expected in outputs] == [*OCTAVE_STATEMENTS.values()]
