"""Formatted text against real Octave."""

import numpy as np
import pytest

from octave_port import runtime as rt
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.syntax.functions import OctaveFunction

VALUES = [0.0, 3.0, -2.5, 1234.5678, 1e-3, np.inf, np.nan]


def evaluate_in_octave(call, values):
    source = f"function codes = f(x)\ncodes = double({call});\nend".encode()
    with OctaveRunner(OctaveFunction.from_files("f", {"f.m": source})) as runner:
        outcomes = runner.run_cases([(value,) for value in values])
    return ["".join(chr(int(code)) for code in outcome.outputs[0].flat) for outcome in outcomes]


@pytest.mark.parametrize("template", ["%f", "%8.2f|", "%d%%", "%g, %e;", "a %.0f b", "none"])
def test_sprintf_matches_octave(octave, template):
    values = [*VALUES[:3], *VALUES[4:], np.array([[1.0, 2], [3, 4]]), np.ones((1, 3))]
    expected = evaluate_in_octave(f"sprintf('{template}', x)", values)
    assert [rt.sprintf(template, value) for value in values] == expected


def test_num2str_matches_octave(octave):
    assert list(map(rt.num2str, VALUES)) == evaluate_in_octave("num2str(x)", VALUES)
