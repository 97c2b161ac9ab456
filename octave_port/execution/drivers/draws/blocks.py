"""The values of the shared streams. `octave_port_generate_block.m` computes the same bits.

Octave's `rand('state', key)` and NumPy's `RandomState(key)` are the same Mersenne Twister, and
NumPy guarantees that stream. Each block has its own key, so any position is reached at once.
"""

from functools import cache

import numpy as np
from numpy.random.mtrand import RandomState

from ....values.model import Array

# Blocks double in size between these, so that neither one draw nor millions of them waste work.
MIN_BLOCK_SIZE = 256
MAX_BLOCK_SIZE = 65536
_LOGARITHM_OF_2 = 0.6931471805599453

# Seeding a generator takes a tenth of the time of creating one.
_get_twister = cache(RandomState)


def generate_block(
    seed: int, stream_index: int, is_normal: bool, position: int
) -> tuple[Array, int]:
    """Return the block that holds `position`, and the position of its first value."""
    count = min(max((1 << position.bit_length()) // 2, MIN_BLOCK_SIZE), MAX_BLOCK_SIZE)
    start = position - position % count
    key = [seed, stream_index, start // MIN_BLOCK_SIZE]
    if not is_normal:
        return _generate_uniform(key, count), start
    # Marsaglia's polar method. The accepted points exceed `count` / 2 by 11 standard deviations.
    points = 2 * _generate_uniform(key, 3 * count // 2 + 128).reshape(-1, 2) - 1
    squares = points * points
    norms = squares[:, 0] + squares[:, 1]
    accepted = np.flatnonzero(norms < 1)[: count // 2]
    norms = norms[accepted]
    factors = np.sqrt(-2 * _compute_logarithm(norms) / norms)
    return (points[accepted] * factors[:, None]).ravel(), start


def generate_permutation(key: list[int], size: int, count: int) -> Array:
    """Return Octave's `randperm(size, count) - 1` in the state `key`: a Fisher-Yates shuffle."""
    indices = np.arange(count)
    targets = indices + (_generate_uniform(key, count) * (size - indices)).astype(np.int64)
    moved: dict[int, int] = {}
    result = []
    for index, target in enumerate(targets.tolist()):
        result.append(moved.get(target, target))
        moved[target] = moved.pop(index, index)
    return np.array(result, np.int64)


def _generate_uniform(key: list[int], count: int) -> Array:
    twister = _get_twister()
    twister.seed(key)
    return twister.random_sample(count)


def _compute_logarithm(values: Array) -> Array:
    """Return the logarithm to 1e-13, by operations that IEEE 754 rounds alike on every machine."""
    fractions, exponents = np.frexp(values)
    is_small = fractions < 0.75
    fractions += fractions * is_small
    ratios = (fractions - 1) / (fractions + 1)
    squares = ratios * ratios
    series = np.zeros(1)
    for denominator in range(17, 0, -2):
        series = series * squares + 2 / denominator
    result: Array = (exponents - is_small) * _LOGARITHM_OF_2 + ratios * series
    return result
