"""The 3-D plot of `ex1_multi`."""

from typing import Any

from octave_port.runtime.core.arguments import Matrix


def draw_prices(axes: Any, X: Matrix, actual: Matrix, predicted: Matrix) -> None:
    """Plot both prices of each house over its features `X`. Matplotlib's 3-D `axes` are untyped."""
    for prices, marker, label in [(actual, "o", "Actual"), (predicted, "x", "Predicted")]:
        axes.plot(X[:, 0], X[:, 1], prices.ravel(), marker, label=label)
    axes.set(xlabel="Square feet", ylabel="Bedrooms")
    axes.locator_params(nbins=5)
    axes.locator_params("y", integer=True)
    axes.tick_params("z", pad=8)  # space for six digits
    axes.set_zlabel("Price", labelpad=18)
    axes.legend(loc="upper left")
