"""The verdict on a script with results that rounding decides, live and in a replay."""

import pytest

from octave_port import record, verify

pytestmark = pytest.mark.usefixtures("octave")

LESSON = """r = 3.9; N = 200; x = 0.2;
for k = 1:N
  x = r * x * (1 - x);
  %s
end
fprintf('After %%d steps: %%.6f\\n', N, x);
"""
PORT = """r, N, x = 3.9, 200, 0.2
for k in range(1, N + 1):
    x = %s
    if k == 5:
        early = x
print(f"After {N} steps: {x:.6f}")
"""


@pytest.mark.parametrize(
    ("statement", "expected"), [("", "unchecked"), ("if k == 5, early = x; end", "equal")]
)
def test_pass_needs_a_result_besides_the_parameters(write, tmp_path, statement, expected):
    reference, recording = write("lesson.m", LESSON % statement), tmp_path / "lesson.rec"
    reordered = write("reordered.py", PORT % "r * (x - x * x)")
    literal = write("literal.py", PORT % "r * x * (1 - x)")
    record(reference, out=recording)
    for replay in (None, recording):
        assert verify(reference, reordered, replay=replay).verdict == expected
        verdict = verify(reference, literal, replay=replay)
        assert (verdict.verdict, verdict.effects.compared_counts["printed"]) == ("identical", 2)


def test_sign_that_rounding_decides_is_not_compared_in_print_or_in_a_variable(write, tmp_path):
    code = """[V, D] = eig(toeplitz([2 -1 0 0 0 0]) / 0.3);
        fprintf('%.6f\\n', V);"""
    reference, recording = write("lesson.m", code), tmp_path / "lesson.rec"
    negated = write("negated.m", code.replace("fprintf", "V = -V; fprintf"))
    scaled = write("scaled.m", code.replace("fprintf('%.6f\\n', V", "fprintf('%.6f\\n', -V / 2"))
    record(reference, out=recording)
    for replay in (None, recording):
        assert verify(reference, negated, replay=replay).verdict == "equal"
    assert verify(reference, scaled, replay=recording).verdict == "differs"
