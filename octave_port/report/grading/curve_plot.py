"""Lay out an expected and an actual curve for a small SVG plot.

Matplotlib would take longer to draw the plots than grading takes.
"""

from dataclasses import dataclass

from octave_port.grading.results import Curve

# The plot area in SVG coordinates, inside the axes that macros.html draws.
_LEFT, _RIGHT, _TOP, _BOTTOM = 58, 350, 12, 152


@dataclass(frozen=True)
class CurvePlot:
    """The (x, y) coordinates of both curves, and the labels of the axes."""

    expected_points: list[tuple[float, float]]
    actual_points: list[tuple[float, float]]
    min_label: str
    max_label: str
    step_count: int


def build_curve_plot(curve: Curve) -> CurvePlot:
    """Return both series of `curve` on one scale, without their non-finite values."""
    values = [value for value in curve.expected + curve.got if value is not None]
    min_value, max_value = min(values, default=0), max(values, default=0)
    value_range = max_value - min_value or 1
    step_count = max(len(curve.expected), len(curve.got))

    def scale_series(series: list[float | None]) -> list[tuple[float, float]]:
        return [
            (
                round(_LEFT + (_RIGHT - _LEFT) * index / max(step_count - 1, 1), 1),
                round(_BOTTOM - (_BOTTOM - _TOP) * (value - min_value) / value_range, 1),
            )
            for index, value in enumerate(series)
            if value is not None
        ]

    return CurvePlot(
        scale_series(curve.expected),
        scale_series(curve.got),
        f"{min_value:.3g}",
        f"{max_value:.3g}",
        step_count,
    )
