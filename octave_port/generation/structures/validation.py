"""Recognise the declared structure of an array, and restore it after a change."""

import numpy as np

from octave_port.generation.structures.groups import (
    ORTHOGONAL_STRUCTURES,
    SPECTRAL_STRUCTURES,
    SYMMETRIC_STRUCTURES,
)
from octave_port.spec.model import Parameter
from octave_port.values.model import Array

# The largest entry of Q'Q - I, in units of eps: what a QR factorisation and a few ulps leave.
_ORTHOGONALITY_ULPS = 32


def get_epsilon(parameter: Parameter) -> float:
    """Return the machine epsilon of the class of `parameter`."""
    return float(np.finfo(np.float32 if parameter.class_name == "single" else np.float64).eps)


def has_structure(parameter: Parameter, values: Array) -> bool:
    """Return whether the dense array `values` has every structure that `parameter` declares."""
    modifiers, values = parameter.modifiers, np.atleast_2d(values)
    if "nonzero" in modifiers and not values.all():
        return False
    if "ones" in modifiers and not (values[:, :1] == 1).all():
        return False
    if modifiers & SYMMETRIC_STRUCTURES and not np.array_equal(values, values.conj().T, True):
        return False
    if "sorted" in modifiers and not np.array_equal(values, sort_values(parameter, values), True):
        return False
    if "distinct" in modifiers:
        entries = values[select_free_entries(parameter, values)]
        if np.unique(entries).size < entries.size:
            return False
    if not (modifiers & SPECTRAL_STRUCTURES and values.size):
        return True
    return bool(np.isfinite(values).all()) and _has_spectral_structure(parameter, values)


def _has_spectral_structure(parameter: Parameter, matrix: Array) -> bool:
    modifiers = parameter.modifiers
    if modifiers & ORTHOGONAL_STRUCTURES and not _is_orthogonal(parameter, matrix):
        return False
    if "rotation" in modifiers and np.linalg.det(matrix) < 0:
        return False
    if "spd" in modifiers:
        spectrum = np.linalg.eigvalsh(matrix)
    elif "nonsingular" in modifiers:
        spectrum = np.linalg.svd(matrix, compute_uv=False)
    else:
        return True
    # A solution then keeps half of its digits, and no factorisation fails by rounding.
    return bool(spectrum.min() > spectrum.max() * get_epsilon(parameter) ** 0.5)


def _is_orthogonal(parameter: Parameter, matrix: Array) -> bool:
    residual = matrix.conj().T @ matrix - np.eye(matrix.shape[1])
    return bool(np.abs(residual).max() <= _ORTHOGONALITY_ULPS * get_epsilon(parameter))


def select_free_entries(parameter: Parameter, values: Array) -> Array:
    """Return a mask of the entries that symmetry, `ones` and sparsity do not determine."""
    is_free = np.ones(values.shape, bool)
    if parameter.modifiers & SYMMETRIC_STRUCTURES:
        is_free = np.triu(is_free)
    if "ones" in parameter.modifiers:
        is_free[:, :1] = False
    if "sparse" in parameter.modifiers:
        is_free &= values != 0
    return is_free


def restore_structure(parameter: Parameter, values: Array) -> Array:
    """Return an array near `values` that is orthogonal, symmetric and sorted, as declared."""
    modifiers, matrix = parameter.modifiers, np.atleast_2d(values)
    if modifiers & ORTHOGONAL_STRUCTURES and matrix.size and np.isfinite(matrix).all():
        matrix = _orthonormalize_matrix(parameter, matrix)
    if modifiers & SYMMETRIC_STRUCTURES:
        matrix = mirror_upper_triangle(matrix)
    if "sorted" in modifiers:
        matrix = sort_values(parameter, matrix)
    return matrix.reshape(values.shape)


def mirror_upper_triangle(matrix: Array) -> Array:
    """Return the symmetric or Hermitian matrix with the upper triangle of `matrix`."""
    mirrored = np.where(np.tri(len(matrix), dtype=bool), matrix.conj().T, matrix)
    np.fill_diagonal(mirrored, matrix.diagonal().real)
    return mirrored + 0.0  # conjugation gives -0


def sort_values(parameter: Parameter, values: Array) -> Array:
    """Return a row, or each column, in ascending order with NaN last."""
    is_row = values.ndim == 2 and len(values) == 1 and "ones" not in parameter.modifiers
    return np.sort(values, axis=int(is_row))


def _orthonormalize_matrix(parameter: Parameter, matrix: Array) -> Array:
    """Return the nearest orthogonal matrix or rotation, and keep the zeros that it shares."""
    if not _is_orthogonal(parameter, matrix):
        left, _, right = np.linalg.svd(matrix, full_matrices=False)
        nearest = left @ right
        is_zero = (matrix == 0) & (np.abs(nearest) < _ORTHOGONALITY_ULPS * np.finfo(float).eps)
        matrix = np.where(is_zero, 0, nearest)
    if "rotation" in parameter.modifiers and np.linalg.det(matrix) < 0:
        matrix = np.column_stack([matrix[:, :-1], -matrix[:, -1]])
    return matrix
