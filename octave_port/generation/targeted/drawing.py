"""Draw single samples for sizes that the caller chooses."""

from collections.abc import Mapping, Sequence

import numpy as np

from octave_port.generation.argument_values import StructureError, generate_arguments
from octave_port.generation.distributions import (
    Distribution,
    generate_default_values,
    generate_positive_integers,
)
from octave_port.generation.kinds.samples import SampleBuilder
from octave_port.spec.model import InputSpec, Parameter, Sample, Sizes
from octave_port.values.arguments import Argument

# Enough for scalar constraints that one draw in ten meets.
_MAX_ATTEMPTS = 40


class SampleDrawer:
    def __init__(self, spec: InputSpec, seed: int, string_literals: Sequence[str]) -> None:
        self.spec, self.seed = spec, seed
        self.rng = np.random.default_rng([seed, len(spec.all_parameters)])
        self.builder = SampleBuilder(spec, seed, string_literals)

    def draw_sample(
        self,
        sizes: Sizes,
        distribution: Distribution = generate_default_values,
        overrides: Mapping[int, Argument] | None = None,
        count_seed: int | None = None,
    ) -> Sample | None:
        """Return a sample with every argument, or None if none is found for `sizes`.

        `overrides` has values by index in `all_parameters`. Samples with the same `count_seed`
        have the same integer scalars where they can, so their work depends only on `sizes`.
        """
        overrides = overrides or {}
        count_rng = (
            self.rng if count_seed is None else np.random.default_rng([self.seed, count_seed])
        )
        for _ in range(_MAX_ATTEMPTS):
            try:
                values = [
                    overrides[index]
                    if index in overrides
                    else self._draw_value(parameter, sizes, distribution, count_rng)
                    for index, parameter in enumerate(self.spec.all_parameters)
                ]
            except StructureError:
                return None
            if self.spec.allows_case(sizes, values):
                return self.builder.build_sample(sizes, values, len(self.spec.parameters) - 1)
        return None

    def _draw_value(
        self,
        parameter: Parameter,
        sizes: Sizes,
        distribution: Distribution,
        count_rng: np.random.Generator,
    ) -> Argument:
        if parameter.kind == "int" and not parameter.dimensions:
            return generate_arguments(parameter, sizes, generate_positive_integers, count_rng)[0]
        return generate_arguments(parameter, sizes, distribution, self.rng)[0]
