"""Generate data that vary little about a large mean, where a sum of squares loses its digits."""

from collections.abc import Iterator, Sequence

import numpy as np

from octave_port.generation.distributions import DrawContext, generate_default_values
from octave_port.generation.targeted.drawing import SampleDrawer
from octave_port.spec.model import Sample, Sizes
from octave_port.values.model import Array

# As large as the random cases get. With this spread, a difference keeps 8 digits and a difference
# of squares none.
OFFSET, SPREAD = 1e6, 1e-2
_SAMPLE_COUNT = 3


def generate_offset_samples(drawer: SampleDrawer, size_pool: Sequence[Sizes]) -> Iterator[Sample]:
    """Yield samples of middling sizes, if the range of any real array includes OFFSET."""
    for index in range(_SAMPLE_COUNT):
        sizes = size_pool[len(size_pool) * (index + 2) // (_SAMPLE_COUNT + 3)]
        has_offset = any(
            parameter.kind == "real"
            and parameter.dimensions
            and _allows_offset(*parameter.evaluate_bounds(sizes))
            for parameter in drawer.spec.all_parameters
        )
        if has_offset and (sample := drawer.draw_sample(sizes, _generate_offset_values)):
            yield sample


def _allows_offset(low: float, high: float) -> bool:
    return low <= OFFSET - SPREAD and high >= OFFSET + SPREAD


def _generate_offset_values(context: DrawContext) -> Array:
    values = generate_default_values(context)
    if values.size > 1 and _allows_offset(context.low, context.high):
        return np.asarray(OFFSET + SPREAD * context.rng.uniform(-1, 1, values.shape))
    return values
