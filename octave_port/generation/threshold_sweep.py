"""Put each threshold in each argument in turn, since random cases can miss one."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import TypeAlias

import numpy as np

from octave_port.generation.argument_values import StructureError, generate_arguments
from octave_port.generation.distributions import (
    Distribution,
    generate_halves,
    generate_positive_integers,
    generate_twos,
    generate_zeros,
)
from octave_port.generation.kinds.classes import clamp_values, convert_to_doubles, create_argument
from octave_port.generation.kinds.samples import SampleBuilder
from octave_port.generation.structures.groups import ORTHOGONAL_STRUCTURES, STRUCTURES
from octave_port.generation.structures.validation import has_structure, restore_structure
from octave_port.spec.model import InputSpec, Parameter, Sample, Sizes
from octave_port.values.arguments import Argument

# The distribution of the other elements, and the thresholds.
SweepPass: TypeAlias = tuple[Distribution, list[float]]

# Zero, and ties for rounding to 0, 1, 2 and 3 decimals.
_ROUNDING_TIES = (0.0, 0.5, 2.5, 0.25, 0.125, 0.0625)
# Relative distances from a literal. They expose a threshold that is wrong in about its fourth and
# its ninth digit, and are powers of two so that they add no rounding.
COARSE_OFFSET, _FINE_OFFSET = 2**-12, 2**-30


def sweep_thresholds(
    spec: InputSpec,
    size_pool: Sequence[Sizes],
    seed: int,
    passes: Sequence[SweepPass],
    builder: SampleBuilder,
) -> Iterator[Sample]:
    """Yield cases in which the last element of one variable is at or near a threshold.

    Their sizes come from the smaller half of `size_pool`.
    """
    rng = np.random.default_rng(seed)
    for background, thresholds in passes:
        for threshold, (index, target) in product(thresholds, enumerate(spec.all_parameters)):
            sizes = size_pool[int(rng.integers(len(size_pool) // 2 + 1)) % len(size_pool)]
            if not _accepts_threshold(target, sizes, threshold):
                continue
            try:
                values = [
                    generate_arguments(parameter, sizes, background, rng)[0]
                    for parameter in spec.all_parameters
                ]
            except StructureError:
                return  # the random cases try other sizes, and report a structure that none allow
            if (argument := _insert_threshold(target, sizes, values[index], threshold)) is not None:
                values[index] = argument
                if spec.allows_case(sizes, tuple(values)):
                    yield builder.build_sample(sizes, values, index)


def _accepts_threshold(parameter: Parameter, sizes: Sizes, threshold: float) -> bool:
    """Return whether one entry of `parameter` can be set to `threshold`."""
    kinds = ("real", "complex", "int") if threshold.is_integer() else ("real", "complex")
    if parameter.kind not in kinds or parameter.modifiers & ORTHOGONAL_STRUCTURES:
        return False
    low, high = parameter.evaluate_bounds(sizes)
    return low <= threshold <= high


def _insert_threshold(
    parameter: Parameter, sizes: Sizes, argument: Argument, threshold: float
) -> Argument | None:
    """Return `argument` with `threshold` as an entry, or None if that breaks its structure."""
    values = convert_to_doubles(argument).copy()
    if not values.size or ("ones" in parameter.modifiers and values.shape[1] == 1):
        return argument
    bounds = parameter.evaluate_bounds(sizes)
    values.flat[-1] = threshold
    if parameter.kind == "complex":
        values.imag.flat[-1] = np.clip(0, *bounds)
    if parameter.modifiers & STRUCTURES:
        values = restore_structure(parameter, clamp_values(parameter, values, *bounds))
        if not has_structure(parameter, values):
            return None
    return create_argument(parameter, values)


def list_sweep_passes(literals: tuple[float, ...]) -> list[SweepPass]:
    """Return the passes for the numbers in the reference, by priority."""
    thresholds = list(dict.fromkeys([*literals, *_ROUNDING_TIES]))
    multiples = [literal * factor for literal in literals for factor in (2, 4)]

    def list_neighbours(offset: float) -> list[float]:
        return [literal * (1 + sign * offset) for literal in literals for sign in (1, -1)]

    return [
        (generate_zeros, thresholds),  # among zeros, a sum equals the threshold too
        (generate_zeros, list_neighbours(COARSE_OFFSET)),
        (generate_twos, [n for n in multiples if n not in thresholds]),  # a quotient equals it
        (generate_positive_integers, thresholds),
        (generate_zeros, list_neighbours(_FINE_OFFSET)),
        (generate_halves, [-threshold for threshold in thresholds]),
    ]
