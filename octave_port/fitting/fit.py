"""Fit a linear model to a user's data."""

import math
import os
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from octave_port.errors import InputError
from octave_port.execution.progress import show_progress
from octave_port.fitting.dataset import convert_to_table, create_dataset
from octave_port.fitting.plot import save_fit_plot
from octave_port.fitting.problem import create_problem
from octave_port.fitting.result import Fit
from octave_port.fitting.solvers import run_gradient_descent, solve_normal_equation
from octave_port.mirrors.computeCostMulti import computeCostMulti
from octave_port.mirrors.regression.prediction_row import PredictionRow, convert_prediction_row
from octave_port.name_lists import format_names
from octave_port.runtime.core.arguments import convert_to_scalar, convert_to_step_count
from octave_port.runtime.graphics.plots import validate_plot_path
from octave_port.runtime.load import read_table
from octave_port.runtime.load.table import Table

METHODS = ("normal", "descent", "both")


def fit(
    data: str | os.PathLike[str] | ArrayLike,
    *,
    predict: PredictionRow | None = None,
    target: str | int | None = None,
    method: str = "normal",
    alpha: float | None = None,
    iters: int | None = None,
    plot: str | os.PathLike[str] | None = None,
) -> Fit:
    """Return the least-squares fit of the target to the other columns, or raise an `InputError`.

    `data` is a file, an array or a data frame. `target` is a column's name, or its number
    counted from 1; the default is the last. `predict` is one row of features, matched by name if
    it is a mapping, a named tuple, a Series or a data frame. `method` is "normal", "descent" or
    "both". `alpha` and `iters` are derived from the data by default. `plot` is the path of an image
    of the convergence and of actual against predicted values.
    """
    alpha, iters = _validate_settings(method, alpha, iters)
    if plot:
        if isinstance(data, str | os.PathLike) and Path(plot).resolve() == Path(data).resolve():
            raise InputError(f"--plot {plot} would overwrite the data. Name another file")
        validate_plot_path(Path(plot))
    table = _load_table(data)
    dataset = create_dataset(table, target)
    features = tuple(dataset.names[column] for column in dataset.feature_indices)
    row = (
        None
        if predict is None
        else convert_prediction_row(predict, table.names, dataset.feature_indices)
    )
    with np.errstate(all="ignore"), show_progress("Fitting") as progress:
        problem = create_problem(dataset)
        theta, descent = solve_normal_equation(problem), None
        # The plot and these settings apply to the descent, so any of them requests one.
        if method != "normal" or alpha or iters or plot:
            descent_theta, descent = run_gradient_descent(problem, theta, alpha, iters, progress)
            if method == "descent" and not descent.converged:
                raise InputError(
                    f"the descent has not converged after {descent.iters} steps with alpha "
                    f"{descent.alpha:g}; {descent.advice}. --method normal needs no settings"
                )
            if method == "descent":
                theta = descent_theta
        cost = np.asarray(computeCostMulti(problem.X, problem.y, theta))
        result = Fit(
            rows=len(problem.y),
            features=features,
            target=dataset.names[dataset.target_index],
            method=method,
            coefficients=tuple(problem.compute_coefficients(theta).tolist()),
            cost=float(problem.denormalize_cost(cost)),
            r_squared=max(0.0, float(1 - 2 * cost / np.var(problem.y))),
            prediction=None if row is None else problem.predict_target(row, theta),
            descent=descent,
        )
    _require_finite(result)
    if plot and descent:
        actual = dataset.values[:, dataset.target_index]
        predicted = problem.denormalize_target(problem.X @ theta).ravel()
        save_fit_plot(Path(plot), descent, actual, predicted)
    return result


def _validate_settings(
    method: str, alpha: float | None, iters: int | None
) -> tuple[float | None, int | None]:
    """Return `alpha` and `iters` as Python numbers, or raise an `InputError`."""
    if method not in METHODS:
        raise InputError(f"--method is {method!r}, but must be one of: {format_names(METHODS)}")
    if alpha is not None and not 0 < (alpha := convert_to_scalar(alpha, "--alpha")) < math.inf:
        raise InputError(f"--alpha is {alpha:g}, but must be a number above 0")
    if iters is not None and not (iters := convert_to_step_count(iters, "--iters")):
        raise InputError("--iters must be a whole number above 0")
    return alpha, iters


def _load_table(data: str | os.PathLike[str] | ArrayLike) -> Table:
    if not isinstance(data, str | os.PathLike):
        return convert_to_table(data)
    with show_progress("Reading") as progress:
        return read_table(data, progress=progress)


def _require_finite(result: Fit) -> None:
    """Raise an `InputError` that names what to rescale if a number in `result` is not finite."""
    quantities = [
        (f"the coefficient of {name}", value, name)
        for name, value in zip(result.features, result.coefficients[1:], strict=True)
    ]
    quantities += [
        ("the intercept", result.coefficients[0], result.target),
        ("the cost", result.cost, result.target),
        ("the prediction", result.prediction or 0.0, "the values after --predict"),
    ]
    for description, value, cause in quantities:
        if not math.isfinite(value):
            raise InputError(f"{description} is beyond what a double can hold. Rescale {cause}")
