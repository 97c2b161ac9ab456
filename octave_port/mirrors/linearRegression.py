"""The mirror of the script `linearRegression.m`."""

from pathlib import Path

import numpy as np

from octave_port.mirrors._scripts.training_data import load_examples
from octave_port.mirrors.estimate import estimate
from octave_port.mirrors.featureNormalize import featureNormalize
from octave_port.mirrors.gradientDescent import gradientDescent
from octave_port.mirrors.normalEqn import normalEqn
from octave_port.mirrors.regression.prediction_row import PredictionRow, convert_prediction_row
from octave_port.resources import DATA_DIRECTORY
from octave_port.runtime.graphics.plots import draw_convergence
from octave_port.runtime.graphics.screen import Screen
from octave_port.runtime.library.text import fprintf, sprintf


def linearRegression(
    data_file: str | Path | None = None,
    predict: PredictionRow | None = None,
    *,
    out: str | Path = ".",
) -> Screen:
    """Fit a file's last column to its other columns, in two ways. The plot goes to `out`."""
    data, names = load_examples(data_file or DATA_DIRECTORY / "one_feature.txt")
    y = data[:, -1:]
    m = len(y)
    X, mu, sigma = featureNormalize(data[:, :-1])
    X = np.hstack([np.ones((m, 1)), X])
    # Before any output, so that an invalid row prints nothing.
    example = mu if predict is None else convert_prediction_row(predict, names, range(mu.size))

    with Screen(out, "linearRegression", ["convergence"]) as screen:
        # Gradient descent
        theta, J_history = gradientDescent(X, y, np.zeros((X.shape[1], 1)), 0.1, 50)

        with screen.figure("convergence") as axes:
            draw_convergence(axes, J_history)

        fprintf("Theta from gradient descent:\n")
        fprintf("  %f\n", theta)

        # The normal equation, on the same normalised features
        theta_normal = normalEqn(X, y)

        fprintf("Theta from the normal equation:\n")
        fprintf("  %f\n", theta_normal)

        # An estimate under each theta
        fprintf("Estimate at%s\n", sprintf(" %g", example))
        fprintf("  by gradient descent: %f\n", estimate(example, theta, mu, sigma))
        fprintf("  by the normal equation: %f\n", estimate(example, theta_normal, mu, sigma))
    return screen
