"""Recognise and produce short numbers: those at which a tie is decisive, and not rounding error."""

from collections.abc import Callable

import numpy as np

from octave_port.values.model import Array

# A short number is an integer, or a multiple of the inverse of this: 2^10 * 5^4.
_DENOMINATOR = 640_000
MAX_SHORT_MAGNITUDE = 1e7
# Arithmetic on multiples of the inverse of this is exact.
BINARY_DENOMINATOR = 1024
# The grids to which a number is snapped, from the simplest.
_GRID_DENOMINATORS = (1, 2, 4, 8, 10, 16, 64, 100, BINARY_DENOMINATOR, 10_000, _DENOMINATOR)
# A range that has no multiple of the step after this many halvings has no short number.
_MAX_HALVINGS = 24


def is_short(values: Array | float) -> Array:
    """Return, for each of `values`, whether it is short. Inf is, and NaN is not."""
    is_on_grid = np.rint(values * _DENOMINATOR) / _DENOMINATOR == values
    is_fraction = is_on_grid & (np.abs(values) < MAX_SHORT_MAGNITUDE)
    return np.asarray(is_fraction | (np.rint(values) == values))


def snap_number(value: float, tolerance: float) -> float | None:
    """Return the simplest short number within `tolerance` of `value`, or None if there is none."""
    if abs(value) >= MAX_SHORT_MAGNITUDE:
        return float(round(value)) if abs(round(value) - value) <= tolerance else None
    for denominator in _GRID_DENOMINATORS:
        snapped = round(value * denominator) / denominator
        if abs(snapped - value) <= tolerance:
            return snapped
    return None


def _round_in_range(values: Array, steps: Array | float, low: float, high: float) -> Array:
    """Return `values` rounded to `steps`, each halved until the result is in `low..high`."""
    result, is_pending = values.copy(), np.isfinite(values)
    for halving_count in range(_MAX_HALVINGS):
        step = steps / 2**halving_count
        nearest = np.rint(values / step) * step
        rounded = nearest + step * (nearest < low) - step * (nearest > high)
        is_found = is_pending & (low <= rounded) & (rounded <= high)
        result[is_found] = rounded[is_found]
        if not (is_pending := is_pending & ~is_found).any():
            break
    return result


def _find_leading_unit(values: Array, base: float, low: float, high: float) -> Array:
    """Return the power of `base` of each leading digit, but no less than a coarse fraction."""
    min_unit = 2.0 ** np.floor(np.log2(min(high - low, 1) or 1) - 2)
    units = base ** np.floor(np.log2(np.abs(values)) / np.log2(base))
    return np.asarray(np.where(units >= 1, units, min_unit))


def _round_long_values(values: Array, low: float, high: float) -> Array:
    """Round only the values that are long, and by little, so that most branches stay the same."""
    steps = np.minimum(_find_leading_unit(values, 2, low, high) / 4, 1)
    return np.where(is_short(values), values, _round_in_range(values, steps, low, high))


def _round_to_one_digit(values: Array, low: float, high: float) -> Array:
    """A decimal fraction of such a number, as in a percentage, is often an integer."""
    return _round_in_range(values, _find_leading_unit(values, 10, low, high), low, high)


def _round_to_powers_of_ten(values: Array, low: float, high: float) -> Array:
    """Any percentage of 100 is an integer."""
    powers = np.sign(values) * 10 ** np.ceil(np.log10(np.maximum(np.abs(values), 1)))
    return _round_to_one_digit(
        np.where(np.isfinite(values), powers.clip(low, high), values), low, high
    )


def _round_to_powers_of_two(values: Array, low: float, high: float) -> Array:
    """A quotient by such a number is short."""
    return _round_in_range(values, _find_leading_unit(values, 2, low, high), low, high)


def _zero_trailing_values(values: Array, low: float, high: float) -> Array:
    """The norm of such an array is linear in its first element."""
    result = _round_long_values(values, low, high)
    result.flat[1:] = np.clip(0, low, high)
    return result


def _round_to_integers(values: Array, low: float, high: float) -> Array:
    return _round_in_range(values, 1.0, low, high)


# Each maps real values and their bounds to short values. Each suits other expressions.
SHORTENERS: tuple[Callable[[Array, float, float], Array], ...] = (
    _round_long_values,
    _round_to_powers_of_two,
    _round_to_one_digit,
    _zero_trailing_values,
    _round_to_powers_of_ten,
    _round_to_integers,
    _round_long_values,
)
