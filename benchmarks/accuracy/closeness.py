"""Compare outputs with fixed tolerances, independently of the verdict engine."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import orth
from scipy.sparse import issparse

from octave_port.spec.compare_model import Clause

# A faithful port is within this share of an array's largest entry: half of a double's digits
# may be lost on an ill-conditioned witness.
FAITHFUL_RELATIVE_TOLERANCE = 1e-7
# The rounding error that terms near 1 leave in a result that should be 0.
ZERO_TOLERANCE = 1e-13
# A faulty port is off by more than this share of an entry, however small that entry is,
FAULTY_RELATIVE_ERROR = 1e-10
# and by this multiple of the faithful port's error there, so that rounding does not explain it.
FAULTY_ERROR_RATIO = 100


class StructureMismatchError(Exception):
    """A status, type, shape, field or text differs."""


@dataclass(frozen=True)
class LeafError:
    """For each entry of the array at `path`: the expected magnitude, and the port's error."""

    path: str
    magnitudes: np.ndarray
    errors: np.ndarray

    @property
    def is_close(self) -> bool:
        tolerance = FAITHFUL_RELATIVE_TOLERANCE * self.magnitudes.max(initial=0) + ZERO_TOLERANCE
        return bool(np.all(self.errors <= tolerance))

    def exceeds_rounding(self, faithful: "LeafError") -> bool:
        """Return whether an entry's error is significant, given that of the `faithful` port."""
        floor = np.where(self.magnitudes, FAULTY_RELATIVE_ERROR * self.magnitudes, ZERO_TOLERANCE)
        return bool(np.any(self.errors > np.maximum(floor, FAULTY_ERROR_RATIO * faithful.errors)))


def select_clauses(clauses: Sequence[Clause], path: str) -> dict[str, Clause]:
    """Return, by form, the clauses that name `path` or a container of it."""
    return {
        clause.form: clause
        for clause in clauses
        for target in clause.targets
        if f"{path}.".startswith((f"{target.path}.", f"{target.path}{{"))
    }


def measure_errors(
    expected: Any, actual: Any, path: str, clauses: Sequence[Clause]
) -> Iterator[LeafError]:
    """Yield the errors of each array in `actual`, or raise StructureMismatchError."""
    forms = select_clauses(clauses, path)
    if "ignored" in forms:
        return
    if isinstance(expected, dict):
        if not isinstance(actual, dict) or actual.keys() != expected.keys():
            raise StructureMismatchError(f"{path} does not have the fields {list(expected)}")
        for key, item in expected.items():
            yield from measure_errors(item, actual[key], f"{path}.{key}", clauses)
    elif isinstance(expected, list):
        if not isinstance(actual, list | np.ndarray) or len(actual) != len(expected):
            raise StructureMismatchError(f"{path} does not have {len(expected)} items")
        for index, item in enumerate(expected):
            yield from measure_errors(item, actual[index], f"{path}{{{index + 1}}}", clauses)
    elif isinstance(expected, str) or isinstance(actual, str):
        if type(expected) is not type(actual) or expected != actual:
            raise StructureMismatchError(f"{path} is {actual!r}; expected {expected!r}")
    else:
        yield _measure_array(*_align_arrays(expected, actual, path), path, forms)


def _align_arrays(expected: Any, actual: Any, path: str) -> tuple[np.ndarray, np.ndarray]:
    """Return both as arrays of one shape. A 1-D array matches a row or a column."""
    try:
        expected, actual = (
            np.asarray(value.toarray() if issparse(value) else value, complex)
            for value in (expected, actual)
        )
    except (TypeError, ValueError) as error:
        raise StructureMismatchError(f"{path} is not a numeric array") from error
    is_vector = actual.ndim < 2 and expected.size in expected.shape
    if actual.shape != expected.shape and not (
        actual.size == expected.size and (actual.size <= 1 or is_vector)
    ):
        raise StructureMismatchError(f"{path} has shape {actual.shape}; expected {expected.shape}")
    return np.atleast_2d(expected, actual.reshape(expected.shape))


def _normalize_array(array: np.ndarray, forms: dict[str, Clause]) -> np.ndarray:
    """Return an invariant of `array` under the equivalences in `forms`."""
    if "span" in forms and array.size:
        basis = orth(array)
        return basis @ basis.conj().T
    if "sign" in forms:
        array = np.abs(array)
    return np.sort(array, axis=None) if "order" in forms else array


def _measure_array(
    expected: np.ndarray, actual: np.ndarray, path: str, forms: dict[str, Clause]
) -> LeafError:
    actual = _normalize_array(actual + ("from 0" in forms), forms)
    expected = _normalize_array(expected, forms)
    with np.errstate(invalid="ignore"):
        errors = np.nan_to_num(np.abs(actual - expected), nan=np.inf, posinf=np.inf)
    errors[(actual == expected) | (np.isnan(actual) & np.isnan(expected))] = 0
    magnitudes = np.where(np.isfinite(expected), np.abs(expected), 0)
    if clause := forms.get("within"):
        scale = 1 if clause.is_absolute else magnitudes.max(initial=0)
        errors[errors <= clause.tolerance * scale] = 0
    return LeafError(path, magnitudes, errors)
