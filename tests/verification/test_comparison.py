import math

import numpy as np
import pytest

from octave_port.execution.calls import Outcome
from octave_port.values.model import Opaque
from octave_port.verification.comparison import (
    PATTERN_ERROR,
    STRUCTURE_ERROR,
    is_identical,
    measure_error,
)

nan, inf = np.nan, np.inf


@pytest.mark.parametrize(
    ("expected", "actual", "error"),
    [
        ([[1, 2]], [1, 2], 0),
        ([[1], [2]], [1, 2.5], 0.5),
        ([[3]], 3, 0),
        (np.zeros((0, 3)), np.zeros(0), 0),
        ([[1], [2]], np.array([1, 2]).reshape(2, 1, 1), 0),
        ([[1, 2]], [[1], [2]], STRUCTURE_ERROR),
        ([[1, 2], [3, 4]], [1, 2, 3, 4], STRUCTURE_ERROR),
        ([[1, 1]], 1, STRUCTURE_ERROR),
        (np.zeros((0, 0)), 0, STRUCTURE_ERROR),
        ([[nan, inf, 1]], [nan, inf, 3], 2),
        ([[nan]], [1], PATTERN_ERROR),
        ([[1]], [nan], PATTERN_ERROR),
        ([[inf]], [-inf], PATTERN_ERROR),
        ([[inf]], [nan], PATTERN_ERROR),
        ([[1]], [1 + 2j], 2),
    ],
)
def test_measure_error(expected, actual, error):
    assert measure_error(np.array(expected) * 1.0, np.array(actual)) == error


def test_opaque_outputs_are_never_equal():
    cell = Opaque("cell")
    assert math.isnan(measure_error(cell, cell))
    assert not is_identical(Outcome("returned", (cell,)), Outcome("returned", (cell,)))


@pytest.mark.parametrize(
    ("expected", "actual", "is_expected"),
    [(nan, -nan, True), (0.0, -0.0, False), (1.0, np.nextafter(1, 2), False), (0.1, 0.1, True)],
)
def test_is_identical_compares_bits(expected, actual, is_expected):
    sides = (Outcome("returned", (np.array([[value]]),)) for value in (expected, actual))
    assert is_identical(*sides) is is_expected
