"""The inputs and the differing outputs of one case result, in the form that rules test."""

import math
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import TypeAlias

import numpy as np

from octave_port.values.comparands import Comparand
from octave_port.values.model import Array
from octave_port.values.traversal import ValuePath
from octave_port.verification.case_results import CaseResult
from octave_port.verification.comparison import (
    align_shape,
    compute_base_tolerance,
    compute_magnitude,
    measure_error,
)
from octave_port.verification.leaves.alignment import FlatOutcome
from octave_port.verification.leaves.sparse import is_compressed
from octave_port.verification.mismatches import Mismatch

# Errors relative to an output's magnitude. Below the first, a difference is ordinary rounding.
ROUNDING_ERROR = 1e-13
# A hypothesis reproduces an output to this error, which allows for moderate cancellation.
HYPOTHESIS_TOLERANCE = 1e-9
# An added epsilon or a shortened constant stays below this error.
MAX_SMALL_ERROR = 1e-5

# Takes the expected and the actual array.
PairPredicate: TypeAlias = Callable[[Array, Array], object]


def is_close(expected: Comparand, actual: Comparand) -> bool:
    """Return whether `actual` equals `expected` to HYPOTHESIS_TOLERANCE."""
    tolerance = HYPOTHESIS_TOLERANCE * compute_magnitude(expected)
    return measure_error(expected, actual) <= max(tolerance, compute_base_tolerance(expected))


def is_integer(values: Array) -> bool:
    """Return whether no entry of `values` has a fraction."""
    return bool((values == np.round(values)).all())


def round_coarsely(values: Array) -> Array:
    """Return `values` with the digits of a float32, so that rounding makes no two distinct."""
    if values.dtype.kind == "c":
        values = np.array([values.real, values.imag])
    mantissas, exponents = np.frexp(values.astype(float))
    with np.errstate(over="ignore"):
        return np.asarray(np.ldexp(mantissas.astype(np.float32).astype(float), exponents))


def compute_relative_error(mismatch: Mismatch) -> float:
    """Return the error of `mismatch` over its expected magnitude, or Inf if that is 0."""
    magnitude = 0.0 if mismatch.expected is None else compute_magnitude(mismatch.expected)
    return mismatch.absolute_error / magnitude if magnitude else math.inf


class Evidence:
    """With `path`, only the leaf there counts as an output."""

    def __init__(self, result: CaseResult, path: ValuePath | None = None) -> None:
        self.result, self._path = result, path
        self.inputs = [
            np.asarray(argument)
            for argument in result.case
            if isinstance(argument, np.ndarray | float | int | complex)
        ]
        self.error_text = f"{result.actual.error_kind}: {result.actual.message}"

    @cached_property
    def mismatches(self) -> list[Mismatch]:
        """Return the failing leaves, without those whose error may be unmeasured rounding."""
        failures = [m for m in self.result.failures if self._path in (None, m.path)]
        errors = list(map(compute_relative_error, failures))
        if max(errors, default=0) < MAX_SMALL_ERROR:
            return failures
        pairs = zip(failures, errors, strict=True)
        return [mismatch for mismatch, error in pairs if not error < HYPOTHESIS_TOLERANCE]

    @cached_property
    def differing_outputs(self) -> list[tuple[Array, Array]]:
        """Return the expected and actual arrays of those `mismatches` that are dense numbers."""
        nodes = self.result.actual.nodes if isinstance(self.result.actual, FlatOutcome) else ()
        return [
            (mismatch.expected, mismatch.actual)
            for mismatch in self.mismatches
            if isinstance(mismatch.expected, np.ndarray)
            and isinstance(mismatch.actual, np.ndarray)
            and not (nodes and is_compressed(nodes[mismatch.leaf_index].value))
        ]

    @cached_property
    def differing_entries(self) -> list[tuple[Array, Array]]:
        """Return the entries that differ, of each real output in which they are all finite."""
        entries = []
        for expected, actual in self.differing_outputs:
            aligned = align_shape(expected, actual)
            if aligned is None or "c" in (expected.dtype.kind, aligned.dtype.kind):
                continue
            magnitude = compute_magnitude(expected)
            rounding = max(ROUNDING_ERROR * magnitude, compute_base_tolerance(expected))
            mask = ~np.isclose(expected, aligned, rtol=0, atol=rounding, equal_nan=True)
            if mask.any() and np.isfinite(expected[mask] - aligned[mask]).all():
                entries.append((expected[mask], aligned[mask]))
        return entries

    @cached_property
    def expected_key(self) -> Hashable:
        """Return a key that is equal for `mismatches` that expect the same values, to 7 digits."""
        leaves = (mismatch.expected for mismatch in self.mismatches)
        return tuple(
            round_coarsely(leaf).tobytes() if isinstance(leaf, np.ndarray) else leaf
            for leaf in leaves
        )

    @cached_property
    def input_lengths(self) -> set[int]:
        """Return the dimensions and the element counts above 1 of the arguments."""
        shapes = [getattr(argument, "shape", ()) for argument in self.result.case]
        return {length for shape in shapes for length in (*shape, math.prod(shape)) if length > 1}

    def fits_every_output(self, predicate: PairPredicate) -> bool:
        """Return whether all outputs that differ are numbers, and satisfy `predicate`."""
        return self._fits_every_pair(self.differing_outputs, predicate)

    def fits_every_entry(self, predicate: PairPredicate) -> bool:
        """Return whether `predicate` holds at every differing entry of every output."""
        return self._fits_every_pair(self.differing_entries, predicate)

    def _fits_every_pair(self, pairs: list[tuple[Array, Array]], predicate: PairPredicate) -> bool:
        return 0 < len(pairs) == len(self.mismatches) and all(
            np.asarray(predicate(*pair)).all() for pair in pairs
        )
