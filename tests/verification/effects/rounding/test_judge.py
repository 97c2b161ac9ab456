"""The status of each entry, given the leaves of further runs."""

import numpy as np
import pytest

from octave_port.recording.effects.tolerances import (
    EffectTolerances,
    MeasurementLevel,
    RunTotals,
    VariationCause,
)
from octave_port.verification.effects.findings import Status
from octave_port.verification.effects.judge import Judge
from octave_port.verification.effects.tolerances.neighbours import assume_moves
from octave_port.verification.effects.tolerances.variations import add_variations

IDENTICAL, AGREES = Status.IDENTICAL, Status.AGREES
NOT_COMPARED, DIFFERS = Status.NOT_COMPARED, Status.DIFFERS


def create_judge(leaf, runs, *, scale=1.0, cause=VariationCause.ROUNDING, **totals):
    """Return the judge of the leaf "x", which has the value `runs[i]` in run i, or lacks it."""
    leaves, variations = {"x": np.array(leaf)}, {}
    for run in runs:
        add_variations(variations, leaves, {} if run is None else {"x": np.array(run)}, cause)
    run_totals = RunTotals(**{"completed_count": 4, "is_inexact": True, **totals})
    assume_moves(variations, leaves, is_sampled=run_totals.skipped_count > 0)
    return Judge(None, EffectTolerances(MeasurementLevel.CONFIRMED, variations, scale, run_totals))


def list_statuses(leaf, runs, actual, resolution=0.0, **options):
    judge = create_judge(leaf, runs, **options)
    return judge.judge_entries("x", np.array(leaf), np.array(actual), resolution).statuses.tolist()


def test_unmeasured_judge_accepts_only_the_last_digits():
    expected = np.array([1.0, np.nan, 2.0, 3.0, 1e-19, np.inf])
    actual = np.array([1.0, np.nan, 2 + 4e-16, 3 + 1e-12, 0.0, 1.0])
    statuses = Judge().judge_entries("x", expected, actual).statuses
    assert statuses.tolist() == [IDENTICAL, IDENTICAL, AGREES, DIFFERS, DIFFERS, DIFFERS]


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.bool_])
def test_integers_are_exact(dtype):
    statuses = Judge().judge_entries("x", np.array([0, 1], dtype), np.array([1, 1], dtype)).statuses
    assert statuses.tolist() == [DIFFERS, IDENTICAL]


def test_large_number_excuses_no_error_in_small_ones():
    leaf = [2e30, 0.0, 0.25]
    runs = [[2e30 * (1 + 7e-15), 0.0, 0.25 + 2e-15]]
    assert list_statuses(leaf, runs, [2e30, 1e-6, 0.25001], scale=2e30)[1:] == [DIFFERS, DIFFERS]


def test_unrelated_entries_do_not_share_a_scale():
    expected, actual = np.array([1e6, 0.0]), np.array([1e6, 1e-10])
    assert Judge().judge_entries("x", expected, actual).statuses[1] == AGREES
    assert Judge().judge_entries("x", expected, actual, is_per_entry=True).statuses[1] == DIFFERS


@pytest.mark.parametrize(
    ("expected", "perturbed", "actual", "scale", "status"),
    [
        (0.0, 0.0, 2e-16, 1.0, NOT_COMPARED),
        (0.0, 0.0, 1e-9, 1.0, DIFFERS),
        (0.0, 0.0, 1.6e-19, 1e-18, DIFFERS),
        (0.5, 0.5, 0.5 + 1e-13, 1e3, NOT_COMPARED),
        (1e-19, 1e-19 * (1 + 7e-15), 0.0, 1.0, DIFFERS),
        (1e-16, 7e-15, 0.0, 1.0, AGREES),
        (1e-16, 7e-15, 1e-6, 1.0, DIFFERS),
        (5e16, 3e14, np.inf, 1.0, NOT_COMPARED),
    ],
)
def test_residuals(expected, perturbed, actual, scale, status):
    assert list_statuses([expected], [[perturbed]], [actual], scale=scale) == [status]


def test_residual_that_agrees_has_no_relative_error():
    judge = create_judge([1e-16], [[7e-15]])
    assert judge.judge_entries("x", np.array([1e-16]), np.array([5e-16])).relative_error == 0


def test_chaotic_entries_that_a_run_left_in_place_are_not_compared():
    rng = np.random.default_rng(0)
    leaf, run, actual = rng.integers(0, 2, (3, 400)).astype(float)
    run[:100] = actual[:100] = leaf[:100]
    actual[20] += 1
    statuses = np.array(list_statuses(leaf, [run], actual, completed_count=1))
    assert np.flatnonzero(statuses[: np.flatnonzero(run != leaf)[0]] == DIFFERS).tolist() == [20]
    assert DIFFERS not in statuses[110:]


def test_accurate_entries_after_noisy_ones_are_compared():
    leaf = np.array([0.7, 0.4, 0.9, 0.011, 0.12, 0.31])
    run = leaf + np.array([3, 2, 1, 1e-12, 1e-14, 1e-15])
    assert list_statuses(leaf, [run], 1.01 * leaf) == [NOT_COMPARED] * 3 + [DIFFERS] * 3


def test_entry_of_a_skipped_iteration_takes_the_noise_of_the_nearest():
    leaf = np.full(20, 3.123456789e-8)
    run = leaf + np.where(np.arange(20) % 19, 0, 1.3e-8)
    sampling = {"iteration_count": 20, "skipped_count": 18}
    assert DIFFERS not in list_statuses(leaf, [run], 1.3 * leaf, **sampling)
    assert DIFFERS in list_statuses(leaf, [run], 1.3 * leaf)


def test_change_of_a_last_printed_digit_does_not_excuse_other_digits():
    leaf, runs = [0.1234, 0.5678], [[0.1235, 0.5678]]
    sampling = {"iteration_count": 10**6, "skipped_count": 10**6 - 100}
    assert list_statuses(leaf, runs, [0.1244, 0.5688], 1e-4, **sampling) == [DIFFERS, DIFFERS]


def test_count_that_rounding_changes_is_not_compared():
    assert list_statuses([53.0], [[54.0]], [50.0], 0.5, scale=1e12) == [NOT_COMPARED]


def test_flipped_sign_excuses_only_that_sign():
    leaf = np.array([0.6, 0.8, 0.28])
    runs = [leaf * [-1, -1, 1] + 1e-15]
    assert list_statuses(leaf, runs, [-0.6, -0.81, -0.28]) == [NOT_COMPARED, DIFFERS, DIFFERS]


def test_shortened_leaf_is_unstable_and_keeps_its_leading_entries():
    leaf = np.array([1.5, 2.5, 3.5])
    judge = create_judge(leaf, [leaf[:2]])
    assert judge.describe_instability("x") == "rounding decides it"
    assert judge.describe_instability("y") is None
    assert judge.judge_entries("x", leaf, leaf + 1).statuses.tolist()[::2] == [
        DIFFERS,
        NOT_COMPARED,
    ]
    assert judge.judge_entries("x", leaf[:1], leaf[:1] + 1).statuses.tolist() == [DIFFERS]


def test_entry_that_depends_on_the_clock_is_not_compared_even_if_equal():
    leaf = np.array([1.5, 2.5])
    judge = create_judge(leaf, [[1.5, 9.0]], cause=VariationCause.INVENTED_VALUE)
    statuses, reason, _ = judge.judge_entries("x", leaf, leaf)
    assert statuses.tolist() == [IDENTICAL, NOT_COMPARED]
    assert "clock" in reason
    assert judge.describe_variation("x") == reason
    max_errors, is_arbitrary = judge.compute_max_errors("x", leaf)
    assert (np.isinf(max_errors).tolist(), is_arbitrary.tolist()) == ([False, True], [False, True])


@pytest.mark.parametrize(
    ("expected", "actual", "is_gross"),
    [(1.5, 1.6, True), (1.5, 1.5 + 1e-8, False), (3.0, 2, False)],
)
def test_gross_difference_is_a_large_error_in_a_continuous_value(expected, actual, is_gross):
    judge = create_judge([expected], [[expected]])
    assert judge.judge_entries("x", np.array([expected]), np.array([actual])).statuses == DIFFERS
    assert judge.has_gross_difference == is_gross
