"""The seeds of cases, and which effects still count when draws cannot be aligned."""

import numpy as np
import pytest

from octave_port import record, verify

pytestmark = pytest.mark.usefixtures("octave")

TRANSPOSED_DRAW = """import numpy as np
x = np.random.rand(3, 2).T
print(x)
np.savetxt("x.txt", x.ravel("F"))
"""
# Each has an effect whose line precedes that of the draw on which it depends.
EARLIER_LINES = {
    "variable": "x = zeros(2, 3);\neval('x = rand(2, 3);');",
    "file": "file = fopen('x.txt', 'w');\nfprintf(file, '%f\\n', rand(2, 3));",
    "loop": "for k = 1:2\nif k == 2, disp(y), end\nif k == 1, y = rand(2, 3); end\nend",
}


@pytest.mark.parametrize("kind", EARLIER_LINES)
def test_effect_of_a_misaligned_draw_is_no_difference(write, kind):
    verdict = verify(write("lesson.m", EARLIER_LINES[kind]), write("port.py", TRANSPOSED_DRAW))
    assert "cannot be aligned" in verdict.reason


def test_number_printed_before_a_misaligned_draw_differs(write):
    port = write("port.py", f"print(5)\n{TRANSPOSED_DRAW}")
    assert verify(write("lesson.m", "disp(4)\nx = rand(2, 3)"), port).verdict == "differs"


@pytest.mark.parametrize("is_replay", [False, True])
def test_each_case_has_its_own_seed(write, tmp_path, is_replay):
    reference = write("toss.m", "function toss(n)\ndisp(n + (rand < 0.3))\nend")
    inputs, options = "n in int 1..3", {"cases": 60}
    if is_replay:
        record(reference, inputs, out=tmp_path / "toss.rec", **options)
        options = {"replay": tmp_path / "toss.rec"}
    assert verify(
        reference, lambda n: print(n + (np.random.rand() < 0.3)), inputs, **options
    ).passed
    verdict = verify(reference, lambda n: print(n + (np.random.rand() < 0.4)), inputs, **options)
    assert 0 < verdict.differing < 20


def test_square_cases_of_a_transposed_draw_are_no_difference(write):
    reference = write("show.m", "function show(m, n)\ndisp(rand(m, n))\nend")
    inputs = "m in int 2..4, n in int 2..4"
    verdict = verify(reference, lambda m, n: print(np.random.rand(int(n), int(m)).T), inputs)
    assert "cannot be aligned" in verdict.reason
