"""The example case and the curves that go with a function's result."""

import numpy as np

from octave_port.grading import limits
from octave_port.grading.attempts import Attempt
from octave_port.grading.results import Curve, Example, OutputComparison
from octave_port.values.arguments import Argument
from octave_port.values.comparands import Comparand
from octave_port.values.formatting import format_grid
from octave_port.values.model import Array
from octave_port.verification.case_results import CaseResult
from octave_port.verification.comparison import compute_magnitude

# Enough points to show the shape of a curve.
_MIN_CURVE_POINTS = 10
# The range of an axis with larger values would overflow.
_MAX_PLOTTED_MAGNITUDE = 1e300


def select_example(attempt: Attempt) -> CaseResult:
    """Return the smallest recorded case among those on which the most outputs are wrong."""

    def rank_case(pair: tuple[CaseResult, int]) -> tuple[bool, int, int]:
        result, element_count = pair
        return result.actual.status == "skipped", -len(result.failures), element_count

    return min(zip(attempt.results, attempt.key.element_counts, strict=False), key=rank_case)[0]


def build_example(attempt: Attempt, result: CaseResult) -> Example:
    """Return the arguments of `result` and the outputs of both sides, as text."""
    rubric, actual_outputs = attempt.key.rubric, dict(enumerate(result.actual.comparands))
    return Example(
        inputs=dict(zip(rubric.parameters, map(_format_cell, result.case), strict=True)),
        outputs=[
            OutputComparison(
                name=name,
                expected=_format_cell(result.expected.comparands[index]),
                got=_format_cell(actual_outputs.get(index)),
                agrees=result.has_passed_output(index),
            )
            for index, name in enumerate(rubric.points)
        ],
    )


def _format_cell(value: Argument | Comparand | None) -> str:
    return format_grid(value, limits.MAX_DISPLAYED_ROWS, limits.MAX_DISPLAYED_COLUMNS)


def build_curve(attempt: Attempt) -> Curve | None:
    """Return the curves with the largest relative error, among the cases with enough steps."""
    rubric = attempt.key.rubric
    if rubric.curve is None:
        return None
    index = list(rubric.points).index(rubric.curve)

    def rank_case(result: CaseResult) -> tuple[bool, int, float, int]:
        expected = np.asarray(result.expected.comparands[index])
        errors = [m.absolute_error for m in result.failures if m.output_index == index]
        relative_error = errors[0] / (compute_magnitude(expected) or 1) if errors else 0
        return bool(errors), min(expected.size, _MIN_CURVE_POINTS), relative_error, -expected.size

    plottable = [
        result
        for result in attempt.results
        if index < len(result.actual.comparands)
        and isinstance(result.actual.comparands[index], np.ndarray)
    ]
    if not plottable:
        return None
    result = max(plottable, key=rank_case)
    return Curve(
        name=rubric.curve,
        expected=_list_points(np.asarray(result.expected.comparands[index])),
        got=_list_points(np.asarray(result.actual.comparands[index])),
    )


def _list_points(values: Array) -> list[float | None]:
    numbers = map(float, values.real.flat[: limits.MAX_DISPLAYED_CURVE_POINTS])
    return [number if abs(number) < _MAX_PLOTTED_MAGNITUDE else None for number in numbers]
