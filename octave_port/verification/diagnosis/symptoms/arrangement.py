"""Symptoms in the order or the shape of outputs."""

from collections import Counter
from collections.abc import Iterator
from itertools import permutations

import numpy as np

from octave_port.values.comparands import ExactLeaf
from octave_port.values.model import Array
from octave_port.values.traversal import IndexStep
from octave_port.verification.comparison import align_shape
from octave_port.verification.diagnosis.evidence import Evidence, PairPredicate, is_close
from octave_port.verification.leaves.alignment import FlatOutcome
from octave_port.verification.mismatches import MismatchKind

# These bound the time of the searches over output orders and reshapes.
MAX_PERMUTED_OUTPUTS = 5
MAX_RESHAPE_ROWS = 50


def has_other_output_count(evidence: Evidence) -> bool:
    expected, actual = evidence.result.expected, evidence.result.actual
    if isinstance(actual, FlatOutcome):  # which may omit outputs that are ignored
        return any(m.kind is MismatchKind.OUTPUT_COUNT for m in evidence.result.mismatches)
    return actual.status == expected.status and len(actual.outputs) != len(expected.outputs)


def has_permuted_outputs(evidence: Evidence) -> bool:
    expected, actual = evidence.result.expected.comparands, evidence.result.actual.comparands
    if not 1 < len(expected) == len(actual) <= MAX_PERMUTED_OUTPUTS:
        return False
    is_nested = len(expected) != len(evidence.result.expected.outputs)
    if is_nested or all(map(is_close, expected, actual)):
        return False
    return any(all(map(is_close, expected, order)) for order in permutations(actual))


def _is_rearranged(evidence: Evidence, predicate: PairPredicate) -> bool:
    """Return `fits_every_output`, but not for nearly equal outputs, which fit any rearrangement."""
    return evidence.fits_every_output(
        lambda expected, actual: not is_close(expected, actual) and predicate(expected, actual)
    )


def is_transposed(evidence: Evidence) -> bool:
    return _is_rearranged(
        evidence, lambda expected, actual: actual.ndim == 2 and is_close(expected, actual.T)
    )


def is_row_major(evidence: Evidence) -> bool:
    return _is_rearranged(
        evidence,
        lambda expected, actual: any(
            is_close(variant, actual) for variant in _generate_row_major_variants(expected)
        ),
    )


def _generate_row_major_variants(expected: Array) -> Iterator[Array]:
    """Yield what `expected` becomes if one reshape or flatten runs in row-major order."""
    flat = expected.ravel("F")
    yield flat.reshape(expected.shape)
    for row_count in range(2, min(expected.size // 2, MAX_RESHAPE_ROWS) + 1):
        if expected.size % row_count == 0:
            yield flat.reshape((row_count, -1), order="F").reshape(expected.shape)
            yield flat.reshape((row_count, -1)).reshape(expected.shape, order="F")


def is_reordered(evidence: Evidence) -> bool:
    """Return whether each array has its expected entries, and the texts are the expected ones."""
    texts = [m for m in evidence.mismatches if isinstance(m.expected, ExactLeaf)]
    arrays = evidence.differing_outputs
    return (
        0 < len(arrays) == len(evidence.mismatches) - len(texts)
        and all(isinstance(mismatch.actual, ExactLeaf) for mismatch in texts)
        and Counter(m.expected for m in texts) == Counter(m.actual for m in texts)
        and all(
            (aligned := align_shape(expected, actual)) is None or not is_close(expected, aligned)
            for expected, actual in arrays
        )
        and all(is_close(np.sort(first, None), np.sort(second, None)) for first, second in arrays)
    )


def keeps_first_and_last_entries(evidence: Evidence) -> bool:
    """Return whether the ends of each output agree, as they do after any mixed-up reshape."""
    return evidence.fits_every_output(
        lambda expected, actual: (
            expected.size
            and actual.size
            and is_close(expected.ravel()[[0, -1]], actual.ravel()[[0, -1]])
        )
    )


def differs_only_at(index: int, evidence: Evidence) -> bool:
    """Return whether each differing output is a vector that agrees at every entry but `index`.

    The items of a container do not count: among many, one such vector occurs by chance.
    """
    steps = (step for mismatch in evidence.mismatches for step in mismatch.path.steps)
    if any(isinstance(step, IndexStep) for step in steps):
        return False
    # A scalar is a vector of length 1 only if no longer output differs.
    min_size = min(max((array.size for array, _ in evidence.differing_outputs), default=0), 2)

    def agrees_elsewhere(expected: Array, actual: Array) -> bool:
        aligned = align_shape(expected, actual)
        if aligned is None or expected.size < max(min_size, 1) or 1 not in expected.shape:
            return False
        return is_close(np.delete(expected, index), np.delete(aligned, index))

    return _is_rearranged(evidence, agrees_elsewhere)


def lacks_last_element(evidence: Evidence) -> bool:
    return evidence.fits_every_output(_is_shorter_by_one)


def has_extra_element(evidence: Evidence) -> bool:
    return evidence.fits_every_output(lambda expected, actual: _is_shorter_by_one(actual, expected))


def _is_shorter_by_one(longer: Array, shorter: Array) -> bool:
    """Return whether `shorter` is `longer` without its last entry, row or column."""
    if longer.ndim == shorter.ndim == 2 and min(longer.shape) > 1:
        return is_close(longer[:-1], shorter) or is_close(longer[:, :-1], shorter)
    return longer.size == shorter.size + 1 and is_close(longer.ravel()[:-1], shorter.ravel())


def is_broadcast(evidence: Evidence) -> bool:
    """Return whether each vector became a non-diagonal matrix with dimensions of inputs."""
    return evidence.fits_every_output(
        lambda expected, actual: (
            actual.ndim == 2
            and 1 in expected.shape
            and actual.size > expected.size
            and min(actual.shape) > 1
            and (actual.shape[0] == actual.shape[1] or expected.size in actual.shape)
            and {*actual.shape} <= {*evidence.input_lengths, expected.size}
            and not (
                expected.any() and np.count_nonzero(actual) == np.count_nonzero(actual.diagonal())
            )
        )
    )


def list_row_indices(evidence: Evidence) -> list[int]:
    """Return the indices of the arguments that have one row and several columns."""
    return [
        index
        for index, argument in enumerate(evidence.result.case)
        if isinstance(argument, np.ndarray) and argument.ndim == 2
        if len(argument) == 1 < argument.size
    ]


def has_unreduced_row(evidence: Evidence) -> bool:
    """Return whether Octave reduced a row to a scalar, and the candidate kept its length.

    An output with the shape of that row may differ too, since it can depend on the scalar.
    """
    lengths = {np.asarray(evidence.result.case[index]).size for index in list_row_indices(evidence)}
    return any(expected.size == 1 for expected, _ in evidence.differing_outputs) and (
        evidence.fits_every_output(
            lambda expected, actual: actual.size in lengths and expected.size in (1, actual.size)
        )
    )


def is_elementwise_product(evidence: Evidence) -> bool:
    """Return whether `*` on two inputs that suit `@` gave the output, or NumPy's error."""
    matrices = [array for array in evidence.inputs if array.ndim == 2]
    if "could not be broadcast" in evidence.error_text:
        return any(
            left.shape[1] == right.shape[0]
            and "shapes ({},{}) ({},{})".format(*left.shape, *right.shape) in evidence.error_text
            for left, right in permutations([*matrices, *(array.T for array in matrices)], 2)
        )
    return evidence.fits_every_output(
        lambda expected, actual: any(
            is_close(expected, left @ right) and is_close(left * right, actual)
            for left, right in permutations(matrices, 2)
            if left.shape[1] == right.shape[0]
            if all(m == n or 1 in (m, n) for m, n in zip(left.shape, right.shape, strict=True))
        )
    )
