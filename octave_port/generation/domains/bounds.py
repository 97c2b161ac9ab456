"""Derive an interval for each size and scalar of an input spec from its ranges and constraints."""

import math
from collections.abc import Iterator, Mapping
from itertools import product
from typing import TypeAlias

from octave_port.spec.model import Expression, InputSpec, evaluate_expression

Interval: TypeAlias = tuple[float, float]

_UNBOUNDED = (-math.inf, math.inf)
_MIRRORED_OPERATORS = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "==": "=="}


def compute_intervals(spec: InputSpec) -> dict[str, Interval]:
    """Return, by name, a closed interval that contains every allowed value of a size or scalar."""
    may_be_empty = any(
        "empty" in parameter.modifiers or (parameter.kind == "size" and parameter.lower_bound == 0)
        for parameter in spec.all_parameters
    )
    # A product of sizes bounds each factor only if the others are at least 1.
    intervals = dict.fromkeys(spec.size_names, (0.0 if may_be_empty else 1.0, math.inf))
    comparisons = [comparison for comparison in spec.constraints if isinstance(comparison, tuple)]
    for parameter in spec.all_parameters:
        if not parameter.dimensions:
            intervals.setdefault(parameter.name, (0, 1) if parameter.kind == "bool" else _UNBOUNDED)
            comparisons.append((">=", parameter.name, parameter.lower_bound))
            comparisons.append(("<=", parameter.name, parameter.upper_bound))
    for _ in list(intervals):  # a chain such as `a < b, b < c` takes one pass for each name
        for symbol, left, right in comparisons:
            if symbol not in _MIRRORED_OPERATORS:
                continue
            for operator, side, other in (
                (symbol, left, right),
                (_MIRRORED_OPERATORS[symbol], right, left),
            ):
                low, high = _evaluate_interval(other, intervals)
                limit = (
                    -math.inf if "<" in operator else low,
                    math.inf if ">" in operator else high,
                )
                for name, (low, high) in _solve_names(side, limit, intervals):
                    intervals[name] = max(intervals[name][0], low), min(intervals[name][1], high)
    return intervals


def _solve_names(
    expression: Expression, limit: Interval, intervals: Mapping[str, Interval]
) -> Iterator[tuple[str, Interval]]:
    """Yield names in `expression`, each with the interval that keeps `expression` in `limit`."""
    if isinstance(expression, str):
        yield expression, limit
    elif isinstance(expression, tuple) and expression[0] in "+-*":
        symbol, left, right = expression
        left_interval, right_interval = (_evaluate_interval(e, intervals) for e in (left, right))
        inverse = {"+": "-", "-": "+", "*": "/"}[symbol]
        yield from _solve_names(left, _combine_intervals(inverse, limit, right_interval), intervals)
        operands = (left_interval, limit) if symbol == "-" else (limit, left_interval)
        right_limit = _combine_intervals("-" if symbol == "-" else inverse, *operands)
        yield from _solve_names(right, right_limit, intervals)


def _evaluate_interval(expression: Expression, intervals: Mapping[str, Interval]) -> Interval:
    if isinstance(expression, str):
        return intervals[expression]
    if isinstance(expression, tuple):
        symbol, left, right = expression
        return _combine_intervals(
            symbol, *(_evaluate_interval(e, intervals) for e in (left, right))
        )
    return expression, expression


def _combine_intervals(symbol: str, left: Interval, right: Interval) -> Interval:
    """Return an interval that contains the result of the arithmetic operator `symbol`."""
    if (symbol == "/" and right[0] <= 0 <= right[1]) or (symbol == "^" and left[0] < 0):
        return _UNBOUNDED
    corners = [float(evaluate_expression((symbol, *pair), {})) for pair in product(left, right)]
    # A corner such as 0 * Inf is NaN, and the adjacent corners have its limits.
    numbers = [corner for corner in corners if not math.isnan(corner)] or _UNBOUNDED
    return min(numbers), max(numbers)
