"""The mirror of the script `ex1_multi.m`."""

from pathlib import Path

import numpy as np

from octave_port.mirrors._scripts.price_plot import draw_prices
from octave_port.mirrors._scripts.training_data import load_examples, validate_house_columns
from octave_port.mirrors.estimate import estimate
from octave_port.mirrors.featureNormalize import featureNormalize
from octave_port.mirrors.gradientDescentMulti import gradientDescentMulti
from octave_port.mirrors.normalEqn import normalEqn
from octave_port.mirrors.regression.prediction_row import PredictionRow, convert_prediction_row
from octave_port.resources import DATA_DIRECTORY
from octave_port.runtime.graphics.plots import draw_convergence
from octave_port.runtime.graphics.screen import Screen
from octave_port.runtime.library.text import fprintf
from octave_port.runtime.linalg import mtimes


def ex1_multi(
    data_file: str | Path | None = None,
    predict: PredictionRow | None = None,
    *,
    out: str | Path = ".",
) -> Screen:
    """Price a house by gradient descent, then by the normal equation. Plots go to `out`."""
    # The data
    data_file = data_file or DATA_DIRECTORY / "houses.txt"
    data, names = load_examples(data_file)
    validate_house_columns(data, data_file)
    house = convert_prediction_row([1650, 3] if predict is None else predict, names, range(2))
    X = data[:, :2]
    y = data[:, 2:]
    m = len(y)

    with Screen(out, "ex1_multi", ["convergence", "prices"]) as screen:
        shown = min(10, m)
        fprintf("First %d examples:\n", shown)
        fprintf("  x = [%.0f %.0f], y = %.0f\n", data[:shown].T)

        screen.pause()

        # Gradient descent, on normalised features
        X_norm, mu, sigma = featureNormalize(X)
        X_norm = np.hstack([np.ones((m, 1)), X_norm])
        theta, J_history = gradientDescentMulti(X_norm, y, np.zeros((3, 1)), 0.01, 8500)

        with screen.figure("convergence") as axes:
            draw_convergence(axes, J_history)

        fprintf("Theta from gradient descent:\n")
        fprintf("  %f\n", theta)
        price = estimate(house, theta, mu, sigma)
        fprintf("Price of a %g sq-ft, %g-bedroom house by gradient descent: %f\n", house, price)

        with screen.figure("prices", projection="3d") as axes:
            draw_prices(axes, X, y, mtimes(X_norm, theta))

        screen.pause()

        # The normal equation, on raw features. The original rereads the same data with csvread.
        X = np.hstack([np.ones((m, 1)), data[:, :2]])
        theta = normalEqn(X, y)

        fprintf("Theta from the normal equation:\n")
        fprintf("  %f\n", theta)
        price = mtimes(np.hstack([[[1]], house]), theta)
        fprintf("Price of a %g sq-ft, %g-bedroom house by the normal equation: %f\n", house, price)
    return screen
