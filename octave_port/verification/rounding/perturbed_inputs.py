"""Copies of a case whose floating-point numbers are moved slightly, within their ranges."""

from functools import lru_cache

import numpy as np

from octave_port.execution.seeds import attach_seed, get_seed
from octave_port.generation.structures.perturbed_leaves import list_float_leaves, replace_leaves
from octave_port.spec.model import InputSpec, Sample
from octave_port.values.arguments import Case
from octave_port.values.model import Array

MAX_DIRECTION_COUNT = 7
# The ulp of a single over that of a double.
SINGLE_ULP_RATIO = 2.0**29
# 64 ulps of a single: past a rounding error, and far below the change that counts as a jump.
MAX_SINGLE_STEP = 2.0**-17
# The multiple of its move by which a number at the end of its range moves inward instead.
_INWARD_FACTOR = -0.7


def perturb_inputs(
    sample: Sample,
    input_spec: InputSpec | None,
    step: float,
    direction_count: int,
    *,
    includes_integers: bool = False,
    is_normwise: bool = False,
) -> list[Case]:
    """Return a copy of the case along each direction, and then one along each opposite direction.

    A number moves by about `step` of itself, or with `is_normwise` of the largest in its array. An
    array of integers may hold indices or labels, so it moves only with `includes_integers`. If
    nothing moves there are no copies.
    """
    leaves = list_float_leaves(sample, input_spec)
    leaves = [leaf for leaf in leaves if includes_integers or not leaf.is_integer]
    if not leaves:
        return []
    sizes = [leaf.numbers.size for leaf in leaves]
    spans = [slice(end - size, end) for size, end in zip(sizes, np.cumsum(sizes), strict=True)]
    point, low, high, lengths = np.empty((4, sum(sizes)))
    single_step = max(step, min(step * SINGLE_ULP_RATIO, MAX_SINGLE_STEP))
    for leaf, span in zip(leaves, spans, strict=True):
        point[span], low[span], high[span] = leaf.numbers, leaf.low, leaf.high
        magnitudes = np.where(np.isfinite(point[span]), np.abs(point[span]), 0)
        scale = magnitudes.max(initial=0) if is_normwise else magnitudes
        lengths[span] = scale * (single_step if leaf.is_single else step)
    moves = _draw_directions(point.size)[:direction_count] * lengths
    moves = np.concatenate([moves, -moves])
    is_outside = (point + moves < low) | (point + moves > high)
    points = (point + np.where(is_outside, _INWARD_FACTOR * moves, moves)).clip(low, high)
    copies = {
        leaf: leaf.create_copies(points[:, span]) for leaf, span in zip(leaves, spans, strict=True)
    }
    seed = get_seed(sample.case)
    return [attach_seed(case, seed) for case in replace_leaves(sample.case, copies, len(points))]


@lru_cache(maxsize=64)
def _draw_directions(length: int) -> Array:
    """Return the same directions for each `length`, so that a case is always judged alike."""
    rng, shape = np.random.default_rng(length), (MAX_DIRECTION_COUNT, length)
    directions: Array = rng.uniform(0.4, 1, shape) * rng.choice([-1, 1], shape)
    return directions
