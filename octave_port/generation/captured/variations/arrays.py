"""Propose a random array that resembles a given one."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from numpy.random import Generator

from octave_port.generation.captured.variations.properties import (
    MAX_FACTORED_LENGTH,
    ORDER_PROPERTIES,
    Property,
    has_properties,
    is_square,
)
from octave_port.values.model import Array

# The relative size of a change: within the same regime, noticeable, and as large as the value.
_SPREADS = (0.03, 0.3, 1.0, 2.0)
# A proposal that loses a property is drawn again, each time with half the spread.
_MAX_ATTEMPTS = 6
# The share of proposals that are rounded to halves, which gives ties and repeated values.
_ROUNDED_SHARE = 0.15
# The share that have one of the reference's own numbers, where its thresholds are.
_THRESHOLD_SHARE = 0.15
_THRESHOLD_FACTORS = (1.0, 1.0, 0.875, 1.25)
# A number further than this factor from the value belongs to another quantity.
_MAX_THRESHOLD_RATIO, _MAX_INTEGER_THRESHOLD_RATIO = 100, 4
# A small count may grow by this much. A larger one stays from 1/4 to 3/2 of itself.
_MAX_SMALL_INCREASE = 6


class LengthRole(Enum):
    """What the code of the reference shows about the lengths of an array."""

    UNKNOWN = auto()
    # A vector that may hold several matrices, so that its length follows from theirs.
    PACKED = auto()
    # It has a literal subscript past 1, as coordinates do.
    SUBSCRIPTED = auto()
    # A vector whose length the code reads, so that any length is valid.
    READ = auto()


@dataclass(frozen=True)
class Domain:
    """What every variation of one array keeps."""

    is_integer: bool
    properties: frozenset[Property]
    length_role: LengthRole = LengthRole.UNKNOWN
    # The integers and the strings that select a branch. They need not have the `properties`.
    options: tuple[float, ...] = ()
    texts: tuple[str, ...] = ()


def vary_array(array: Array, domain: Domain, thresholds: Sequence[float], rng: Generator) -> Array:
    """Return a variation of the finite doubles `array` within `domain`, or else `array`."""
    spread = rng.choice(_SPREADS)
    for attempt in range(_MAX_ATTEMPTS):
        if domain.is_integer:
            proposal = _propose_integers(array, domain.properties, rng)
        else:
            proposal = _propose_reals(array, domain.properties, spread / 2**attempt, rng)
        if not attempt and rng.random() < _THRESHOLD_SHARE:
            proposal = _insert_threshold(proposal, domain.is_integer, thresholds, rng)
        proposal = _restore_structure(proposal, array, domain.properties)
        is_integer = not domain.is_integer or np.array_equal(proposal, proposal.round())
        if is_integer and has_properties(proposal, domain.properties):
            return proposal
    return array


def _propose_integers(array: Array, properties: frozenset[Property], rng: Generator) -> Array:
    if not array.ndim:
        magnitude = abs(array.item())
        upper_bound = magnitude + max(_MAX_SMALL_INCREASE, magnitude // 2)
        is_near = rng.random() < 0.5
        number = (
            magnitude + rng.integers(-3, 4)
            if is_near
            else rng.uniform(magnitude // 4, upper_bound + 1)
        )
        return np.array(np.floor(number) * (np.sign(array) or 1) + 0.0)
    if Property.EVENLY_SPACED in properties:
        return array
    if Property.CONSECUTIVE in properties or rng.random() < 0.3:
        if is_square(array):
            order = rng.permutation(len(array))
            return array[np.ix_(order, order)]
        return rng.permutation(array.ravel()).reshape(array.shape)
    replacements = np.floor(rng.uniform(array.real.min(), array.real.max() + 1, array.shape))
    return np.where(rng.random(array.shape) < rng.random(), replacements, array)


def _propose_reals(
    array: Array, properties: frozenset[Property], spread: float, rng: Generator
) -> Array:
    def draw_noise(shape: tuple[int, ...] = array.shape) -> Array:
        noise = rng.standard_normal(shape)
        return spread * (noise + 1j * rng.standard_normal(shape) if is_complex else noise)

    is_complex = np.iscomplexobj(array)
    if Property.RIGID in properties:
        motion = np.eye(len(array))
        motion[:-1, :-1] = _draw_rotation(len(array) - 1, spread, rng)
        motion[:-1, -1] = spread * rng.standard_normal(len(array) - 1)
        return motion @ array
    if Property.ORTHOGONAL in properties:
        return _draw_rotation(len(array), spread, rng) @ array
    if Property.SYMMETRIC in properties and (
        Property.SEMIDEFINITE in properties or len(array) > MAX_FACTORED_LENGTH
    ):
        scales = np.exp(draw_noise((len(array), 1)).real / 2)  # a congruence keeps definiteness
        return np.asarray(scales * array * scales.T)
    if Property.EVENLY_SPACED in properties:
        shift = draw_noise(()) * np.ptp(array) * rng.integers(2)
        return np.asarray(array * np.exp(draw_noise(()).real) + shift)
    keeps_sign = not properties.isdisjoint({Property.NONNEGATIVE, Property.NONPOSITIVE})
    if not array.any():
        proposal = np.abs(draw_noise()) if keeps_sign else draw_noise()
    elif keeps_sign:
        proposal = array * np.exp(draw_noise() / 2)
    else:
        # The columns of a data matrix may have different units.
        axis = 0 if array.ndim == 2 and len(array) > 1 else None
        proposal = array + draw_noise() * np.abs(array).mean(axis)
    if rng.random() < _ROUNDED_SHARE and np.abs(array).max() >= 1:
        proposal = np.round(2 * proposal) / 2 + 0.0
    return np.asarray(proposal)


def _draw_rotation(length: int, spread: float, rng: Generator) -> Array:
    """Return the Cayley transform of a random skew-symmetric matrix."""
    noise = spread * rng.standard_normal((length, length))
    skew, identity = noise - noise.T, np.eye(length)
    return np.linalg.solve(identity - skew, identity + skew)


def _insert_threshold(
    array: Array, is_integer: bool, thresholds: Sequence[float], rng: Generator
) -> Array:
    """Return `array` with one entry replaced by one of `thresholds` that is of its magnitude."""
    magnitude = float(np.abs(array).max())
    max_ratio = _MAX_INTEGER_THRESHOLD_RATIO if is_integer else _MAX_THRESHOLD_RATIO
    numbers = [
        number
        for number in thresholds
        if magnitude <= max_ratio * (abs(number) or magnitude)
        and abs(number) <= max_ratio * magnitude
    ]
    if not numbers or (is_integer and array.ndim):  # labels and indices stay within their range
        return array
    copy = array.copy()
    # A threshold belongs to only one of its two branches.
    number = rng.choice(numbers) * rng.choice(_THRESHOLD_FACTORS)
    copy.flat[rng.integers(array.size)] = np.round(number) if is_integer else number
    return copy


def _restore_structure(array: Array, original: Array, properties: frozenset[Property]) -> Array:
    """Return `array` with the `properties`, bandwidths and constant columns of `original`."""
    if not array.ndim or not properties.isdisjoint({Property.ORTHOGONAL, Property.RIGID}):
        return array
    if not properties.isdisjoint(ORDER_PROPERTIES - {Property.EVENLY_SPACED}):
        entries = np.sort(array.ravel())
        array = entries[:: 1 if Property.INCREASING in properties else -1].reshape(array.shape)
    if array.ndim == 2 and min(array.shape) > 1 and np.ptp(original):
        array = np.where(_find_fixed_entries(original), original, array)
    if Property.SYMMETRIC in properties:
        array = np.triu(array, 1) + np.triu(array, 1).conj().T + np.diag(np.diag(array).real)
    if Property.SKEW_SYMMETRIC in properties:
        array = np.triu(array, 1) - np.triu(array, 1).T
    for axis, name in enumerate((Property.UNIT_COLUMN_SUMS, Property.UNIT_ROW_SUMS)):
        if name in properties:
            array = array / array.sum(axis, keepdims=True)
    if Property.UNIT_NORM in properties:
        array = array / np.linalg.norm(array)
    return array


def _find_fixed_entries(matrix: Array) -> Array:
    """Return a mask of the columns and rows of ones, and of the diagonals outside the band."""
    is_one = matrix == 1
    is_fixed = is_one.all(0, keepdims=True) | is_one.all(1, keepdims=True)
    if is_square(matrix):
        offsets = np.subtract.outer(np.arange(len(matrix)), np.arange(len(matrix)))
        band = offsets[matrix != 0]
        is_fixed |= (offsets < band.min()) | (offsets > band.max())
        diagonal = np.diag(matrix)
        if not diagonal.any() or (diagonal == 1).all():
            is_fixed |= offsets == 0
    return np.asarray(is_fixed)
