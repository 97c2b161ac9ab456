"""Draw orthogonal matrices and rotations, with the special ones that code branches on."""

import math

import numpy as np

from octave_port.spec.model import Parameter
from octave_port.values.model import Array

# Half are uniformly distributed, and the others are singular points of common parametrisations.
_FORMS = (
    *["uniform"] * 6,
    "identity",
    "permutation",
    "permutation",
    "involution",
    "small",
    "plane",
)
# The exponents of a small angle, on both sides of the usual near-zero tolerance of 1e-6.
_SMALL_ANGLE_EXPONENTS = (-9, -1)


def generate_orthogonal_matrix(
    parameter: Parameter, shape: tuple[int, ...], rng: np.random.Generator
) -> Array:
    """Return a square or tall matrix with orthonormal columns. A determinant may have any sign."""
    size, column_count = shape
    form = _FORMS[rng.integers(len(_FORMS))]
    if "sparse" in parameter.modifiers and form == "uniform":
        form = "plane"
    is_complex = parameter.kind == "complex"
    if form == "identity":
        return np.eye(size, column_count)
    if form == "permutation":
        matrix = np.zeros((size, column_count))
        signs = rng.choice([-1, 1], column_count)
        matrix[rng.permutation(size)[:column_count], np.arange(column_count)] = signs
    elif form == "uniform" or size != column_count or size == 1:
        matrix = _generate_uniform_matrix((size, column_count), is_complex, rng)
    elif form == "plane":  # about a coordinate axis, half of the time by quarter turns
        angle = rng.choice([rng.uniform(-math.pi, math.pi), rng.integers(1, 4) * math.pi / 2])
        matrix = _rotate_in_plane(np.eye(size)[:, rng.permutation(size)[:2]], angle)
    elif form == "small":
        angle = 10.0 ** rng.uniform(*_SMALL_ANGLE_EXPONENTS)
        matrix = _rotate_in_plane(_generate_uniform_matrix((size, 2), is_complex, rng), angle)
    else:  # a half turn negates two directions, and a reflection one
        direction_count = 2 if "rotation" in parameter.modifiers else int(rng.integers(1, 3))
        basis = _generate_uniform_matrix((size, direction_count), is_complex, rng)
        matrix = np.eye(size) - 2 * basis @ basis.conj().T
    return matrix


def _generate_uniform_matrix(
    shape: tuple[int, int], is_complex: bool, rng: np.random.Generator
) -> Array:
    """Return orthonormal columns from the Haar distribution."""
    normal = rng.normal(size=shape) + (1j * rng.normal(size=shape) if is_complex else 0)
    basis, triangle = np.linalg.qr(normal)
    return np.asarray(basis * np.sign(triangle.diagonal().real))


def _rotate_in_plane(basis: Array, angle: float) -> Array:
    """Return the rotation by `angle` in the plane of the two orthonormal columns of `basis`."""
    cosine, sine = math.cos(angle), math.sin(angle)
    change = np.array([[cosine - 1, -sine], [sine, cosine - 1]])
    return np.asarray(np.eye(len(basis)) + basis @ change @ basis.conj().T)
