"""`fit`, against least residual_squares in exact arithmetic."""

import json
import re
from contextlib import contextmanager
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import octave_port
from octave_port.cli.main import main
from octave_port.errors import InputError
from octave_port.fitting import plot
from octave_port.fitting.fit import fit
from octave_port.resources import DATA_DIRECTORY

HOUSES = DATA_DIRECTORY / "houses.txt"
VALUES = np.loadtxt(HOUSES, delimiter=",")
AREA, BEDS, PRICE = VALUES.T
NOISE = np.random.default_rng(0).normal(size=(4, len(VALUES)))
YEAR = np.arange(1975.0, 1975 + len(VALUES))


def solve_exactly(values, row):
    """Return the coefficients, cost, R² and prediction, computed in rational arithmetic."""
    data = np.array([[Fraction(1), *map(Fraction, line)] for line in values.tolist()])
    X, y = data[:, :-1], data[:, -1]
    system = X.T @ data
    for pivot in range(len(system)):
        leading = system[pivot] / system[pivot, pivot]
        system = system - np.outer(system[:, pivot], leading)
        system[pivot] = leading
    theta = system[:, -1]
    residual_squares, total_squares = sum((X @ theta - y) ** 2), sum((y - y.mean()) ** 2)
    statistics = (
        residual_squares / (2 * len(y)),
        1 - residual_squares / total_squares,
        theta @ [1, *map(Fraction, row)],
    )
    return [float(value) for value in (*theta, *statistics)]


def list_statistics(result):
    return [*result.coefficients, result.cost, result.r_squared, result.prediction]


@pytest.fixture
def run_fit(capsys):
    def run(*argv):
        return main(["fit", *map(str, argv)]), *capsys.readouterr()

    return run


@pytest.fixture
def named_file(tmp_path):
    path = tmp_path / "header.csv"
    path.write_text("Fläche,beds,price\n" + HOUSES.read_text(), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("columns", "tolerance"),
    [
        pytest.param([AREA, BEDS, PRICE], 1e-13, id="houses"),
        pytest.param([AREA * 1e12, BEDS * 1e-12, PRICE], 1e-13, id="scales"),
        pytest.param([AREA * 1e200, BEDS * 1e-200, PRICE], 1e-13, id="residual_squares overflow"),
        pytest.param([1.7e12 + AREA, BEDS, PRICE], 1e-12, id="timestamps"),
        pytest.param([AREA, BEDS, PRICE + 1e15], 1e-12, id="offset target"),
        pytest.param([YEAR, YEAR**2, YEAR**3, PRICE], 1e-9, id="cubic in the year"),
        pytest.param([AREA, AREA + 1e-2 * NOISE[0], PRICE], 1e-9, id="nearly collinear"),
        pytest.param([AREA, BEDS, AREA + BEDS + 1e-4 * NOISE[0], PRICE], 1e-7, id="very nearly"),
    ],
)
def test_fit_matches_exact_least_squares(columns, tolerance):
    values = np.column_stack(columns)
    row = values[3, :-1]
    assert list_statistics(fit(values, predict=row)) == pytest.approx(
        solve_exactly(values, row), tolerance, abs=0
    )


def test_nearly_collinear_data_are_solved_accurately_or_rejected():
    outcomes = set()
    for residual_scale in np.logspace(-16, -3, 27):
        for offset in 0, 1e7:
            values = NOISE.T + offset
            values[:, 2] = values[:, 0] - 2 * values[:, 1] + residual_scale * NOISE[2]
            try:
                result = fit(values)
            except InputError as error:
                assert "column 3 is collinear with column 1, column 2" in str(error)
                outcomes.add("rejected")
            else:
                assert result.coefficients == pytest.approx(
                    solve_exactly(values, [0] * 3)[:4], 1e-5
                )
                outcomes.add("solved")
    assert outcomes == {"solved", "rejected"}


def test_fit_of_many_rows_matches_lstsq():
    rng = np.random.default_rng(1)
    X = rng.normal(size=(30_000, 6)) @ rng.normal(size=(6, 6)) + 3
    y = X @ np.arange(1, 7) + 5 + rng.normal(size=len(X))
    result = fit(np.column_stack([X, y]), method="both")
    expected = np.linalg.lstsq(np.column_stack([np.ones(len(X)), X]), y)[0]
    assert result.coefficients == pytest.approx(expected, 1e-10)
    assert result.descent.converged
    assert result.descent.J_history[-1] == pytest.approx(result.cost, 1e-10)


def test_square_system_is_solved_exactly():
    result = fit([[1, 5], [3, 9]], method="descent", predict=2)
    assert list_statistics(result) == pytest.approx([3, 2, 0, 1, 7])


def test_prediction_matches_course_value(course_data):
    result = octave_port.fit(course_data / "ex1data2.txt", predict=[1650, 3])
    assert f"{result.prediction:.6f}" == "293081.464335"


@pytest.mark.parametrize("settings", [{}, {"alpha": 0.01, "iters": 30_000}])
def test_descent_matches_exact_least_squares(settings):
    result = fit(HOUSES, predict=[1650, 3], method="descent", **settings)
    assert list_statistics(result) == pytest.approx(solve_exactly(VALUES, [1650, 3]), 1e-10)


def test_cost_history_equals_descent_on_unreduced_data():
    X = np.column_stack([np.ones(len(VALUES)), octave_port.featureNormalize(VALUES[:, :2])[0]])
    _, expected = octave_port.gradientDescentMulti(X, PRICE, [PRICE.mean(), 0, 0], 0.1, 50)
    history = fit(HOUSES, method="both", alpha=0.1, iters=50).descent.J_history
    assert history == pytest.approx(expected, 1e-12)


def test_unconverged_descent_is_not_returned_and_suggested_iters_converge():
    both = fit(HOUSES, method="both", alpha=0.01, iters=50)
    assert not both.descent.converged
    assert both.coefficients == fit(HOUSES).coefficients
    with pytest.raises(InputError, match="not converged after 50 steps") as exception_info:
        fit(HOUSES, method="descent", alpha=0.01, iters=50)
    iters = int(re.search(r"--iters (\d+)", str(exception_info.value))[1])
    assert fit(HOUSES, method="descent", alpha=0.01, iters=iters).descent.converged


@pytest.mark.parametrize("noise", [0.1, 0])
def test_convergence_requires_small_slope_to_be_accurate(noise):
    large, small = 1e6 * NOISE[0], NOISE[1]
    values = np.column_stack([large, small, large + small + 5 + noise * NOISE[2]])
    converged_count = 0
    for iters in range(100, 700, 25):
        result = fit(values, method="both", alpha=0.1, iters=iters, predict=[0, 1])
        if result.descent.converged:
            converged_count += 1
            descent_result = fit(values, method="descent", alpha=0.1, iters=iters, predict=[0, 1])
            assert list_statistics(descent_result) == pytest.approx(
                list_statistics(result), rel=2e-6, abs=1e-9
            )
    assert 0 < converged_count < 24


@pytest.mark.parametrize("target", ["Fläche", " FLA\u0308CHE", "1", 1])
def test_target_is_selected_by_name_or_number(named_file, target):
    result = fit(named_file, target=target, predict=[3, 3e5])
    assert (result.target, result.features) == ("Fläche", ("beds", "price"))
    assert list_statistics(result) == pytest.approx(
        solve_exactly(VALUES[:, [1, 2, 0]], [3, 3e5]), 1e-12
    )


def test_data_frame_matches_file_and_is_not_modified(named_file):
    frame = pd.read_csv(named_file).astype(float)
    assert fit(frame) == fit(named_file)
    assert np.array_equal(frame, VALUES)


def create_frame(**columns):
    return pd.DataFrame({**columns, "price": PRICE})


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        (create_frame(a=AREA, b=0.1), {}, r"column 2 \(b\) is constant.*Remove"),
        (create_frame(a=0.0, b=AREA), {}, r"column 1 \(a\) is constant"),
        (create_frame(a=AREA * 0.1 / AREA), {}, r"column 1 \(a\) is constant"),
        (create_frame(a=AREA, b=1.0), {"target": "b"}, "nothing to predict"),
        (
            create_frame(a=AREA, b=BEDS, c=AREA),
            {},
            r"\(c\) is collinear with column 1 \(a\):.*Remove",
        ),
        (
            create_frame(a=BEDS > 3, b=BEDS <= 3).astype(int),
            {"method": "descent"},
            r"\(b\) is collinear",
        ),
        (create_frame(a=AREA / 7, b=AREA / 7 + 1e12), {}, r"\(b\) is collinear"),
        (create_frame(a=AREA, A=BEDS), {"target": "a "}, "both have that name"),
        (create_frame(a=np.where(BEDS == 4, np.nan, 1)), {}, "nan in row 3, column 1"),
        (VALUES[:2], {}, "too few rows.*Add rows"),
        (PRICE, {}, "at least two columns"),
        ([["a", "b"]], {}, "real numbers"),
        (VALUES * [1, 1, 1e200], {}, "the cost is beyond.*column 3"),
        (VALUES * [1e250, 1, 1e-100], {}, "coefficient of column 1 is beyond"),
        (VALUES, {"predict": [1e308, 1]}, "the prediction is beyond"),
        (VALUES, {"predict": [1650]}, "one value for each of column 1, column 2: 2, not 1"),
        (VALUES, {"predict": [[1650, 3]] * 2}, "--predict takes one row, not 2 x 2"),
        (VALUES, {"plot": "fit.pgf"}, "cannot save a plot as .pgf"),
        (VALUES, {"predict": [1650, np.nan]}, "--predict needs finite"),
        (VALUES, {"target": 0}, "from 1 to 3"),
        (VALUES, {"method": "svd"}, "--method"),
        (VALUES, {"alpha": -1}, "--alpha"),
        (VALUES, {"iters": 0}, "--iters"),
        (VALUES, {"iters": 10**12}, "--iters.*limit"),
        (VALUES, {"method": "both", "alpha": 1.5, "iters": 1}, "--alpha 1.5 is too large.*Try"),
        (VALUES, {"method": "descent", "alpha": 1e-320, "iters": 9}, "would with --alpha"),
    ],
)
def test_invalid_input_is_rejected_with_cause(data, settings, message):
    with pytest.raises(InputError, match=message):
        fit(data, **settings)


def test_command_prints_named_coefficients(run_fit, named_file):
    code, out, _ = run_fit(named_file, "--predict", 1650, 3, "--method", "both")
    assert code == 0
    patterns = [rf"(\S+)  {name}" for name in ("intercept", "Fläche", "beds")]
    patterns += [rf"{name}: +(\S+)" for name in ("Cost J", "R²", "Prediction")]
    printed = [float(re.search(pattern, out)[1]) for pattern in patterns]
    assert printed == pytest.approx(solve_exactly(VALUES, [1650, 3]), 1e-6)
    assert "The two methods agree" in out


def test_command_reports_unconverged_descent(run_fit):
    code, out, _ = run_fit(HOUSES, "--method", "both", "--iters", 3)
    assert (code, "has not converged" in out, "intercept" in out) == (0, True, True)
    code, out, err = run_fit(HOUSES, "--method", "descent", "--iters", 3, "--json")
    assert (code, out, "has not converged" in err) == (2, "", True)


def test_command_accepts_negative_exponent_values_and_prints_json(cli, named_file):
    completed = cli("fit", named_file, "--predict", "-1.65e3", "-.5E-1", "--json")
    report = json.loads(completed.stdout)
    assert (completed.returncode, report["rows"], report["features"]) == (0, 47, ["Fläche", "beds"])
    actual = [*report["coefficients"], report["cost"], report["r_squared"], report["prediction"]]
    assert actual == pytest.approx(solve_exactly(VALUES, [-1650, -0.05]), 1e-12)


def test_plot_shows_cost_history_and_actual_against_predicted(run_fit, tmp_path, monkeypatch):
    saved_figures, save = [], plot.save_figure
    monkeypatch.setattr(
        plot, "save_figure", lambda *args: (saved_figures.append(args[0]), save(*args))
    )
    assert run_fit(HOUSES, "--plot", tmp_path / "fit.png")[0] == 0
    assert (tmp_path / "fit.png").read_bytes().startswith(b"\x89PNG")
    costs, points = (axes.lines[0].get_xydata() for axes in saved_figures[0].axes)
    intercept, *slopes, cost = solve_exactly(VALUES, [0, 0])[:4]
    assert costs[0, 1] > costs[-1, 1] == pytest.approx(cost)
    assert points == pytest.approx(np.column_stack([intercept + VALUES[:, :2] @ slopes, PRICE]))


def test_plot_does_not_overwrite_data_file(tmp_path):
    (path := tmp_path / "houses").write_text(HOUSES.read_text())
    with pytest.raises(InputError, match="overwrite the data"):
        fit(path, plot=path)
    assert path.read_text() == HOUSES.read_text()


def test_long_descent_reports_progress(monkeypatch):
    reports = []

    @contextmanager
    def record_progress(label):
        yield lambda completed, total: reports.append((completed, total))

    monkeypatch.setattr("octave_port.fitting.fit.show_progress", record_progress)
    fit(VALUES, method="descent", iters=50_000)
    assert len(reports) > 2 and reports == sorted(set(reports)) and reports[-1][1] == 50_000
