"""The rules that reject an outcome which was obtained with stubs."""

import numpy as np
import pytest

from octave_port.execution.calls import Outcome
from octave_port.grading.invocation.helper_stubs import is_gradable
from octave_port.grading.invocation.submission_runner import PLOT_DEPENDENT, mark_differences
from octave_port.values.model import CharArray, Opaque


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        (CharArray.from_text("a"), False),
        (Opaque("char"), False),
        (Opaque("str"), False),
        (np.ones((1, 1)), True),
    ],
)
def test_text_of_any_length_is_not_gradable_with_helper_stubs(output, expected):
    assert is_gradable(Outcome("returned", (np.ones((1, 1)), output)), 2) is expected


def test_shape_that_changes_with_plot_stubs_is_plot_dependent():
    outcome, repeat = (Outcome("returned", (np.zeros(shape),)) for shape in [(0, 0), (0, 1)])
    assert mark_differences(outcome, repeat, 1).outputs == (PLOT_DEPENDENT,)
    assert mark_differences(outcome, outcome, 1) is outcome
