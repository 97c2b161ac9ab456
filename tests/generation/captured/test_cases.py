"""`calls_from`, from the script to the verdict."""

import numpy as np
import pytest

from octave_port import record, verify
from octave_port.execution.capture import limits
from octave_port.execution.effects.model import RunOptions
from octave_port.generation.captured.cases import capture_cases
from octave_port.syntax.functions import OctaveFunction

pytestmark = pytest.mark.usefixtures("octave")

STEP = """
function y = step(f, x, options)
  if nargin < 3, options = struct('h', 0.5, 'count', 1); end
  y = x;
  for k = 1:options.count
    y = y + options.h * f(y);
  end
end
"""
STEP_PORT = """
def step(f, x, options=None):
    options = options or {"h": 0.5, "count": 1}
    for _ in range(options["count"]):
        x = x + options["h"] * f(x)
    return x

def decay(x, rate):
    return -rate * x

def growth(x):
    return x / 3
"""
LESSON = """
clear all
function y = growth(x), y = x / 3; end
rate = input('rate? ');
a = step(@(x) decay(x, rate), load('start.txt'), struct('h', 0.1, 'count', 4))
b = step(@growth, 1.5)
"""


def capture(reference, *scripts, count=20):
    return capture_cases(OctaveFunction.from_path(reference), scripts, RunOptions(), count, 10)


def test_structs_handles_and_their_helpers_are_checked_recorded_and_replayed(write, command):
    write("step.m", STEP), write("port.py", STEP_PORT), write("answers.txt", "0.25")
    write("lessons/decay.m", "function y = decay(x, rate)\ny = -rate * x;\nend\n")
    lesson, data = write("lessons/one.m", LESSON), write("lessons/start.txt", "1.5\n-2\n")
    write("bad.py", STEP_PORT.replace('options["count"]', 'min(options["count"], 3)'))
    options = ["--calls-from", "lessons/one.m", "--stdin", "answers.txt", "--cases", "10"]
    code, out, _ = command("verify", "step.m", "bad.py", *options)
    assert code == 1
    assert "A real call from one.m line 4:" in out
    assert "--calls-from lessons/one.m" in out

    assert command("record", "step.m", "--out", "step.rec", *options)[0] == 0
    replay = ["verify", "step.m", "port.py", "--replay", "step.rec"]
    code, out, _ = command(*replay, *options[:4])
    assert code == 0
    assert "2 distinct of 2 call(s), from one.m lines 4, 5, and 10 variation(s)" in out
    _, report, _ = command("verify", "step.m", "bad.py", "--replay", "step.rec", "--json")
    origin = report["functions"][0]["counterexample"]["origin"]
    assert origin == {"script": "one.m", "line": 4, "is_variation": False}

    write("answers.txt", "0.5")
    assert "the stdin file has changed" in command(*replay, *options[:4])[1]
    assert "other scripts" in command(*replay, "--calls-from", "other.m")[1]
    data.write_text("7")
    assert "lessons/start.txt, which lessons/one.m uses, has changed" in command(*replay)[1]
    lesson.write_text("step(@sin, 1)")
    assert "lessons/one.m, from which its calls were captured, has" in command(*replay)[1]


def test_indirect_calls_are_sampled_over_the_run_up_to_an_error(write):
    reference = write(
        "f.m", "function y = f(x, ~, varargin)\nif x > 1e3, y = f(x / 1e3); else, y = x - 2; end"
    )
    write("helper.m", "function helper()\nfor k = 1:900, f(k); end\nend\n")
    code = "helper();\nfzero('f', [0 5]);\nfeval(char(102), 7e6, 1, 'a');\nerror('no more');"
    captured = capture(reference, write("lesson.m", code))
    cases = {n: [s.case for s in captured.calls if s.origin.line == n] for n in (1, 2, 3)}
    numbers = sorted(x for (x,) in cases[1])
    assert (numbers[0], numbers[-1], max(np.diff(numbers)) < 150) == (1, 900, True)
    assert len(numbers) <= limits.MAX_CALLS_PER_GROUP + 1
    assert (5,) in cases[2]
    assert [case[0] for case in cases[3] if len(case) == 3] == [7e6]
    assert (7000,) in cases[3]
    assert "lesson.m stopped at line 4 (no more), so only its earlier" in captured.notes[1]


def test_variations_keep_counts_and_vary_numbers_that_are_integers_by_chance(write):
    reference = write("f.m", "function y = f(x, n)\ny = sqrt(x) * sum(1:n);\nend\n")
    cases = [s.case for s in capture(reference, write("lesson.m", "f([4 9 1], 5)")).variations]
    assert len(cases) == 20
    assert all(x.min() >= 0 and type(n) is int for x, n in cases)
    assert any((x % 1).any() for x, _ in cases)


def test_variation_finds_a_bug_that_the_real_call_hides(write, function):
    reference, lesson = (
        function("y = max(x - sum(x) / numel(x), 0);"),
        write("lesson.m", "f([1.5 2 2.5])"),
    )
    verdict = verify(
        reference, lambda x: np.maximum(x - np.median(x), 0), calls_from=lesson, cases=20
    )
    assert verdict.verdict == "differs"
    assert verdict.counterexample.sample.origin.is_variation


def test_inconclusive_call_does_not_prevent_a_pass_and_inputs_add_cases(write, function):
    reference = function("y = (x + 1) - 1 - x;  y = sign(y) * (x < 1e-3) + x;")
    lesson = write("lesson.m", "f(1e-4); f(2.5);")

    def port(x):
        return x

    verdict = verify(reference, port, "x in 1..2", calls_from=[lesson], cases=60)
    assert (verdict.verdict, verdict.cases) == ("equal", 122)
    assert verdict.inconclusive


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("x = 1", "lesson.m never calls f."),
        ("y = input('?'); f(y)", "never calls f: it stopped at line 1"),
        ("global g; g = 2; f(1)", "global variable(s) g"),
    ],
)
def test_script_without_a_usable_call_is_unchecked(write, function, code, reason):
    verdict = verify(function("global g; y = g * x;"), abs, calls_from=write("lesson.m", code))
    assert verdict.verdict == "unchecked"
    assert reason in verdict.reason


def test_oversized_and_object_arguments_are_reported(write, function, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CAPTURED_ELEMENTS", 1000)
    lesson = write("lesson.m", "f(1:3)\nf({ones(40)})\nf(containers.Map())")
    captured = capture(function("y = numel(x);"), lesson)
    assert [sample.origin.line for sample in captured.calls] == [1]
    assert "past the limit" in captured.notes[1]
    assert "class containers.Map" in captured.notes[2]


def test_function_with_no_outputs_is_recorded_on_captured_calls(write, tmp_path):
    reference = write("show.m", "function show(name, x)\nprintf('%s %.3f\\n', name, x);\nend\n")
    lesson = write("lesson.m", "show('total', 2.5)")
    port = write("show.py", "def show(name, x):\n    print(f'{name} {x:.3f}')\n")
    record(reference, out=tmp_path / "show.rec", calls_from=lesson, cases=5)
    assert verify(reference, port, replay=tmp_path / "show.rec").cases == 6
    assert verify(reference, port, replay=tmp_path / "show.rec").passed
    lesson.write_text("show('sum', 1)")
    assert "stale" in verify(reference, port, replay=tmp_path / "show.rec").reason


def test_package_member_is_captured_with_a_handle_to_another(write):
    reference = write("+geometry/apply.m", "function y = apply(f, x)\ny = f(x);\nend\n")
    write("+geometry/area.m", "function y = area(r)\ny = pi * r^2;\nend\n")
    lesson = write("week 1's lesson.m", "geometry.apply(@(r) 2 * geometry.area(r), 1.5)")
    captured = capture(reference, lesson, count=3)
    assert [sample.case[0].text for sample in captured.calls] == ["@(r) 2 * geometry.area (r)"]
    assert len(captured.variations) == 3


def test_variations_keep_signs_and_the_length_of_a_packed_vector(write):
    body = "y = reshape(w(1:4), 2, 2) * w(end - 1:end) / mass + abs(shift);"
    reference = write("f.m", f"function y = f(w, mass, shift)\n{body}\nend\n")
    captured = capture(reference, write("lesson.m", "f(randn(8, 1), 2.5, 0.5)"), count=60)
    vectors, masses, shifts = zip(*(sample.case for sample in captured.variations), strict=True)
    assert {vector.shape for vector in vectors} == {(8, 1)}
    assert min(shifts) < 0 < min(masses)


def test_named_script_runs_a_command_only_if_its_source_has_the_call(write, function, tmp_path):
    reference, marker = function("y = 2 * x;"), tmp_path / "marker"
    command = f"'echo > {marker}'"
    code = f"f(1.5); save {marker}\nfeval(fliplr('metsys'), {command}); f(2.5);"
    captured = capture(reference, write("lesson.m", code))
    assert "stopped at line 2 (it calls `system`" in captured.notes[1]
    assert (len(captured.calls), marker.exists()) == (1, False)

    captured = capture(reference, write("lesson.m", f"f(1.5); system({command}); f(2.5);"))
    assert (len(captured.calls), marker.exists()) == (2, True)


def test_variations_change_options_and_a_length_that_the_reference_reads(write):
    body = """y = sum(x) / numel(x) + point(2) / length(point);
        if is_scaled, y = y * norm(A); end
        if strcmp(kind, 'square'), y = y^2; elseif strcmp(kind, 'cube'), y = y^3; end"""
    reference = write("f.m", f"function y = f(x, point, A, is_scaled, kind, c)\n{body}\nend\n")
    code = "f([0.5 1 2 2.5], 1.5:7.5, [2 1; 1 3], 1, 'square', {'a', 'b'})"
    captured = capture(reference, write("lesson.m", code), count=80)
    vectors, points, _, flags, kinds, _ = zip(*(s.case for s in captured.variations), strict=True)
    assert max(vector.size for vector in vectors) > 4
    assert max(point.size for point in points) == 7
    assert ({0, 1} <= set(flags), {kind.text for kind in kinds}) == (True, {"square", "cube"})
    assert "Not varied in those calls: the size of c, A;" in captured.notes[1]
    assert "the symmetry of A" in captured.notes[1]
