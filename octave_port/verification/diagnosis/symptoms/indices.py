"""Symptoms of outputs that are indices, and the evidence that they are."""

import re

import numpy as np

from octave_port.values.model import Array
from octave_port.verification.diagnosis.evidence import Evidence, is_close, is_integer

_INDEX_PAST_END = re.compile(r"index (\d+) is out of bounds for (?:axis \d+ with )?size \1\b")


def is_shifted_by(offset: int, evidence: Evidence) -> bool:
    """Return whether each differing output has integers, and `offset` is added to all of them."""
    return evidence.fits_every_output(
        lambda expected, actual: is_integer(expected) and is_close(expected + offset, actual)
    )


def is_in_index_range(evidence: Evidence, indices: Array) -> bool:
    """Return whether `indices` are integers from 0 to the length of an input.

    Several indices may also extend to their own count, or to an integer argument.
    """
    bounds = [1, *evidence.input_lengths]
    if indices.size > 1:
        scalars = (array.item() for array in evidence.inputs if array.size == 1)
        bounds += [indices.size, *(value for value in scalars if isinstance(value, int))]
    is_real = indices.dtype.kind != "c"
    return (
        is_real and is_integer(indices) and bool(((indices >= 0) & (indices <= max(bounds))).all())
    )


def has_outputs_in_index_range(evidence: Evidence) -> bool:
    return evidence.fits_every_output(lambda expected, _: is_in_index_range(evidence, expected))


def selects_notable_entry(evidence: Evidence) -> bool:
    """Return whether each differing output indexes an input's entry, as a count seldom would.

    That entry is an extreme, or equals another output or an argument.
    """
    outputs = [leaf for leaf in evidence.result.expected.comparands if isinstance(leaf, np.ndarray)]

    def is_notable(expected: Array, _: Array) -> bool:
        scalars = [
            a.item() for a in (*evidence.inputs, *outputs) if a.size == 1 and a is not expected
        ]
        index = int(expected.item().real) - 1
        return any(
            values[index] in (*scalars, values.max(), values.min())
            or abs(values[index]) == abs(values).max()
            for values in (array.ravel("F") for array in evidence.inputs)
            if 0 <= index < values.size and values.size > 1
        )

    return evidence.fits_every_output(
        lambda expected, actual: expected.size == 1 and is_notable(expected, actual)
    )


def find_overrun_size(evidence: Evidence) -> int:
    """Return the size of the axis if NumPy's IndexError names an index equal to it, or else 0."""
    match = _INDEX_PAST_END.search(evidence.error_text)
    return int(match[1]) if match else 0


def has_later_index(evidence: Evidence) -> bool:
    """Return whether the outputs could be indices, and the first that differs is too large."""
    return evidence.fits_every_entry(
        lambda expected, actual: (
            is_in_index_range(evidence, np.append(expected, actual))
            and expected.min() > 0
            and expected[0] < actual[0]
        )
    )


def indexes_equal_entries(evidence: Evidence) -> bool:
    """Return whether the expected and actual indices select equal entries or rows of an input."""

    def selects_equal_items(items: Array, expected: Array, actual: Array) -> bool:
        indices = np.array([expected, actual]).astype(int) - 1
        is_valid = indices.min() >= 0 and indices.max() < len(items)
        return bool(is_valid and np.array_equal(*items[indices]))

    arrays = [array for array in evidence.inputs if array.size > 1]
    return evidence.fits_every_entry(
        lambda expected, actual: any(
            selects_equal_items(items, expected, actual)
            for array in arrays
            for items in (array.ravel("F"), array)
        )
    )
