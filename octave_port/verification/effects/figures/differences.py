"""Describe how one coordinate of a series differs."""

import numpy as np

from octave_port.values.formatting import format_number
from octave_port.values.model import Array


def describe_difference(
    name: str, expected: Array, actual: Array, is_different: Array | None
) -> tuple[str, str | None]:
    """Return a message and a likely cause. `is_different` is None if the shapes differ."""
    cause = _find_cause(expected, actual)
    if is_different is None:
        return _describe_shapes(name, expected, actual), cause
    return _describe_entry(name, expected, actual, is_different), cause


def _describe_shapes(name: str, expected: Array, actual: Array) -> str:
    if not actual.size:
        return f"the port's has no {name} of that form"
    if expected.ndim == actual.ndim == 1:
        return f"{name} has length {expected.size} in Octave and {actual.size} in the port"
    expected_text, actual_text = ("x".join(map(str, array.shape)) for array in (expected, actual))
    return f"{name} is {expected_text} in Octave and {actual_text} in the port"


def _describe_entry(name: str, expected: Array, actual: Array, is_different: Array) -> str:
    """Describe the first entry that differs, in column-major order and with indices from 1."""
    index = np.unravel_index(np.argmax(is_different.ravel("F")), expected.shape, order="F")
    for digits in (6, None):
        expected_text, actual_text = (format_number(a[index], digits) for a in (expected, actual))
        if expected_text != actual_text:
            break
    subscripts = ",".join(str(subscript + 1) for subscript in index)
    return f"{name}({subscripts}) is {expected_text} in Octave and {actual_text} in the port"


def _find_cause(expected: Array, actual: Array) -> str | None:
    def is_close(first: Array, second: Array) -> bool:
        return first.shape == second.shape and np.allclose(first, second, atol=0, equal_nan=True)

    if is_close(expected, actual) or not actual.size:
        return None
    if expected.ndim == 2 and is_close(expected, actual.T):
        return "The port's matrix is transposed."
    if is_close(expected, actual[::-1]):
        return "The port's entries are in reverse order."
    if expected.ndim == 1 and is_close(expected[: actual.size], actual):
        return "The port's series stops early."
    if expected.ndim == 1 and is_close(expected - 1, actual):
        return "The port's values are less by 1, as indices from 0 are."
    return None
