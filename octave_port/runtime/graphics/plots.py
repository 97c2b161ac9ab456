"""Creating and saving figures, and the convergence plot of the scripts and `fit`."""

import io
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from octave_port.errors import InputError
from octave_port.outputs import OutputFile
from octave_port.runtime.core.arguments import Matrix

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def create_figure(width: float = 6.4, height: float = 4.8) -> "Figure":
    """Return a figure that needs no display. `width` and `height` are in inches."""
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")


def draw_convergence(axes: "Axes", J_history: Matrix) -> None:
    """Plot `J_history`, the cost after each step, on `axes`."""
    style = "o" if J_history.size == 1 else "-"
    axes.plot(np.arange(1, J_history.size + 1), J_history.ravel(), style, linewidth=2)
    axes.locator_params("x", integer=True, min_n_ticks=1)
    axes.set(xlabel="Number of iterations", ylabel="Cost J")


def validate_plot_path(path: Path) -> None:
    """Raise the error that `save_figure` would for `path`, if it does not depend on the figure."""
    # Format 1 wrote no checksum. Only its PNG files are reproducible, so only they can be compared.
    OutputFile(path, _get_image_format(path), accepts_format_1=_is_matplotlib_png).validate()


def save_figure(figure: "Figure", path: Path) -> None:
    """Write `figure` in the format of the extension of `path`, or as PNG if it has none."""
    image_format, buffer = _get_image_format(path), io.BytesIO()
    figure.savefig(buffer, format=image_format)
    image = buffer.getvalue()
    OutputFile(path, image_format, accepts_format_1=lambda content: content == image).write(image)


def _get_image_format(path: Path) -> str:
    extension = path.suffix.lstrip(".").lower() or "png"
    if extension not in ("png", "jpg", "jpeg", "svg", "pdf"):
        raise InputError(
            f"{path}: cannot save a plot as .{extension}; use .png, .jpg, .svg or .pdf"
        )
    return "jpeg" if extension == "jpg" else extension


def _is_matplotlib_png(content: bytes) -> bool:
    return b"tEXtSoftware\0Matplotlib" in content
