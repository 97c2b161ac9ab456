"""Measurements of real scripts excuse what rounding or a clock decides, and no bug."""

import math

import numpy as np
import pytest

from octave_port.execution.effects.model import RunOptions
from octave_port.execution.effects.octave.runner import OctaveEffectRunner
from octave_port.recording.effects.tolerances import MeasurementLevel
from octave_port.syntax.functions import OctaveFunction
from octave_port.verification.effects.findings import Status
from octave_port.verification.effects.judge import Judge
from octave_port.verification.effects.rounding import sampled_runs
from octave_port.verification.effects.rounding.leaves import list_all_leaves
from octave_port.verification.effects.rounding.measurement import measure_effects

pytestmark = pytest.mark.usefixtures("octave")


def create_runner(directory, source):
    (directory / "lesson.m").write_text(source)
    function = OctaveFunction.from_path(directory / "lesson.m", allows_script=True)
    return OctaveEffectRunner(function, RunOptions())


class MeasuredScript:
    def __init__(self, directory, source, level=MeasurementLevel.OPERATIONS):
        with create_runner(directory, source) as runner:
            (effects,) = runner.run_cases([()])
            assert effects.outcome.status == "returned", effects.outcome.message
            (self.tolerances,) = measure_effects(runner, [()], [effects], level=level)
        self.judge, self.leaves = Judge(effects, self.tolerances), list_all_leaves(effects)
        self.totals = self.tolerances.totals

    def get_value(self, name):
        return self.leaves[f"variable:{name}"]

    def judge_variable(self, name, actual):
        expected = self.get_value(name)
        actual = np.reshape(actual, expected.shape)
        return self.judge.judge_entries(f"variable:{name}", expected, actual)

    def list_statuses(self, name, actual):
        return self.judge_variable(name, actual).statuses.ravel().tolist()


DEMONSTRATIONS = """clear all
f = @(x) exp(x);
for k = 1:16
  h = 10 ^ -k;
  errors(k) = abs((f(1 + h) - f(1)) / h - f(1));
end
I = 1 - exp(-1);
for n = 1:30
  I(n + 1) = 1 - n * I(n);
end
x = 0.3141;
for n = 1:120
  x(n + 1) = 3.9 * x(n) * (1 - x(n));
end
tail = erfc(6.5);
"""


@pytest.fixture(scope="module")
def demonstrations(tmp_path_factory, octave):
    return MeasuredScript(tmp_path_factory.mktemp("demonstrations"), DEMONSTRATIONS)


def test_error_curve_is_compared_where_it_is_accurate(demonstrations):
    steps = 10.0 ** -np.arange(1, 17)
    errors = np.abs(math.e * (np.exp(steps) - 1) / steps - math.e)
    assert Status.DIFFERS not in demonstrations.list_statuses("errors", errors)
    assert demonstrations.list_statuses("errors", 1.2 * errors)[:4] == [Status.DIFFERS] * 4


def test_unstable_recurrence_is_compared_until_it_loses_its_digits(demonstrations):
    integrals = [np.nextafter(1 - math.exp(-1), 1)]
    for n in range(1, 31):
        integrals.append(1 - n * integrals[-1])
    statuses = demonstrations.list_statuses("I", integrals)
    assert max(statuses[:8]) == Status.AGREES
    assert max(statuses) == min(statuses[18:]) == Status.NOT_COMPARED
    assert min(demonstrations.list_statuses("I", np.add(integrals, 1e-4))[:9]) == Status.DIFFERS


@pytest.mark.parametrize(("rate", "status"), [(3.9, Status.NOT_COMPARED), (3.9001, Status.DIFFERS)])
def test_chaotic_sequence_is_compared_before_its_onset(demonstrations, rate, status):
    values = [0.3141]
    for _ in range(120):
        values.append(rate * (values[-1] - values[-1] ** 2))
    assert max(demonstrations.list_statuses("x", values)) == status


def test_zero_for_an_accurate_tiny_number_differs(demonstrations):
    assert demonstrations.list_statuses("tail", 0.0) == [Status.DIFFERS]


def test_long_loops_are_sampled_and_keep_their_meaning(tmp_path):
    source = """1;
    function y = halve(x)
      persistent count = 0;
      count += 1;
      y = x / 2 + 0 * count;
    end
    function total = sum_until(f, limit)
      total = 0;
      for k = 1:1e6
        if k > limit, return; end
        total += f(k, 0);
      end
    end
    t = 0; step_count = 0; step = 1e-4 / 3;
    while step_count < 40000
      step_count += 1;
      if rem(step_count, 2), continue; end
      t = t + step;
    end
    total = sum_until(@(k, ~) halve(sqrt(k)), 3000);
    roots_sum = sum(arrayfun(@(k) sqrt(k) / 2, 1:3000));
    count = 0;
    do
      clear other
      count = count + 1;
    until count == 100
    residual = (sqrt(2) + 1e4) - 1e4 - sqrt(2);
    """
    script = MeasuredScript(tmp_path, source)
    assert script.totals.completed_count
    assert script.totals.skipped_count > 0.95 * script.totals.iteration_count > 40000
    total = math.fsum(math.sqrt(k) / 2 for k in range(1, 3001))
    for name, value in {"t": 2 / 3, "total": total, "roots_sum": total, "count": 100.0}.items():
        assert script.list_statuses(name, value)[0] <= Status.AGREES
        assert script.list_statuses(name, value * (1 + 1e-6)) == [Status.DIFFERS]
    assert script.list_statuses("residual", 0.0) == [Status.AGREES]


def test_loop_that_converges_to_the_last_digit_ends(tmp_path):
    source = """x = 1; previous = 0; count = 0;
    while x ~= previous
      previous = x; x = 0.97 * x + pi / 70; count = count + 1;
    end"""
    script = MeasuredScript(tmp_path, source, MeasurementLevel.CONFIRMED)
    assert not script.totals.max_iterations
    assert script.list_statuses("x", math.pi / 2.1) == [Status.AGREES]
    assert script.list_statuses("count", script.get_value("count") + 3) == [Status.NOT_COMPARED]


def test_loop_that_never_ends_when_perturbed_is_left(tmp_path, monkeypatch):
    monkeypatch.setattr(sampled_runs, "MIN_TIMEOUT_SECONDS", 3.0)
    monkeypatch.setattr(sampled_runs, "TIMEOUT_FACTOR", 1)
    source = """x = sqrt(2); target = x * 3;
    while x ~= target
      x = x * 3;
    end
    residual = (sqrt(2) + 1e9) - 1e9 - sqrt(2); area = pi * sqrt(3);"""
    script = MeasuredScript(tmp_path, source)
    assert script.totals.max_iterations
    assert script.list_statuses("residual", 0.0) != [Status.DIFFERS]
    assert script.list_statuses("area", 5.4414) == [Status.DIFFERS]


def test_size_that_noise_makes_fractional_does_not_end_the_measurement(tmp_path):
    source = """step = 1 / 4096; samples = zeros(1, 1 / step); samples(1 / step) = 1;
    residual = (sqrt(2) + 1e9) - 1e9 - sqrt(2);"""
    script = MeasuredScript(tmp_path, source)
    assert script.list_statuses("residual", 0.0) != [Status.DIFFERS]
    assert not script.judge.may_raise


def test_large_arrays_are_measured(tmp_path):
    source = """x = (1:90000) / 70001; identity = sin(x) .^ 2 + cos(x) .^ 2 - 1; total = sum(x);
    A = reshape(sin(x * 1e4), 300, 300); is_symmetric = issymmetric(A' * A + 1 / 3);"""
    script = MeasuredScript(tmp_path, source)
    assert max(script.list_statuses("identity", np.full(90000, 2e-16))) < Status.DIFFERS
    assert min(script.list_statuses("identity", np.full(90000, 1e-8))) == Status.DIFFERS
    assert script.list_statuses("total", 45000 * 90001 / 70001)[0] <= Status.AGREES
    assert script.judge.describe_variation("variable:is_symmetric") is None


def test_clock_and_shell_command_are_not_compared(tmp_path):
    source = """tic; y = 1.5; seconds = toc;
    [~, text] = system('echo $$'); process_id = str2double(text);"""
    script = MeasuredScript(tmp_path, source, MeasurementLevel.INVENTED_VALUES)
    assert "clock" in script.judge_variable("seconds", 7.0).reason
    assert "from one run" in script.judge_variable("process_id", 7.0).reason
    assert script.list_statuses("y", 7.0) == [Status.DIFFERS]
    assert not script.totals.started_count


def test_exact_script_needs_one_run(tmp_path):
    script = MeasuredScript(tmp_path, "y = round(5 / 2);", MeasurementLevel.CONFIRMED)
    assert script.totals.started_count == 1
    assert script.list_statuses("y", 2.0) == [Status.DIFFERS]


def test_later_level_gives_the_same_result_with_the_earlier_ones(tmp_path):
    source = "tic; step = 0.1; y = floor(0.3 / step); z = sqrt(2:9) .^ 2 - (2:9); toc"
    with create_runner(tmp_path, source) as runner:
        effects, earlier = runner.run_cases([()]), None
        for level in MeasurementLevel:
            earlier = measure_effects(runner, [()], effects, level=level, earlier=earlier)
        (direct,) = measure_effects(runner, [()], effects, level=MeasurementLevel.CONFIRMED)
    assert direct.totals.started_count > 5
    assert repr(earlier[0]) == repr(direct)
    assert Judge(effects[0], direct).describe_variation("variable:y") == "rounding decides it"


def test_each_case_of_a_function_has_its_own_measurement(tmp_path):
    source = """function lesson(x)
      printf('%.17g\\n', square_of_root() - x);
      function y = square_of_root()
        y = sqrt(x) ^ 2;
      end
    end"""
    cases = [(4.0,), (2.0,)]
    with create_runner(tmp_path, source) as runner:
        effects = runner.run_cases(cases)
        exact, inexact = measure_effects(runner, cases, effects, level=MeasurementLevel.OPERATIONS)
    assert inexact.totals.completed_count
    assert (len(exact.leaves), len(inexact.leaves)) == (0, 1)
