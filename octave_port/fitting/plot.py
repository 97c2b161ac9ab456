"""The plot of a fit: the convergence of the descent, and actual against predicted values."""

from pathlib import Path

from octave_port.fitting.result import Descent
from octave_port.runtime.core.arguments import Matrix
from octave_port.runtime.graphics.plots import create_figure, draw_convergence, save_figure

# More points are rasterised, so that an SVG or PDF of a million rows stays small.
_MAX_VECTOR_POINTS = 2_000


def save_fit_plot(path: Path, descent: Descent, actual: Matrix, predicted: Matrix) -> None:
    """Save the cost history of `descent`, and `actual` against `predicted`, to `path`."""
    figure = create_figure(11, 4.8)
    cost_axes, scatter_axes = figure.add_subplot(1, 2, 1), figure.add_subplot(1, 2, 2)
    draw_convergence(cost_axes, descent.J_history)
    status = "converged" if descent.converged else "not converged"
    cost_axes.set_title(f"Gradient descent, alpha {descent.alpha:g}: {status}")

    is_dense = len(actual) > _MAX_VECTOR_POINTS
    scatter_axes.plot(predicted, actual, "o", markersize=1 if is_dense else 4, rasterized=is_dense)
    limits = predicted.min(), predicted.max()
    scatter_axes.plot(limits, limits, color="gray", linestyle="--", label="Perfect prediction")
    scatter_axes.locator_params("x", nbins=5)
    scatter_axes.legend(loc="upper left")
    scatter_axes.set(title="Actual against predicted", xlabel="Predicted", ylabel="Actual")
    save_figure(figure, path)
