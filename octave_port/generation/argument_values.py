"""Draw the values of one parameter from a distribution, with its declared kind and options."""

from collections.abc import Sequence

import numpy as np

from octave_port.generation.distributions import EXACT_DISTRIBUTIONS, Distribution, DrawContext
from octave_port.generation.kinds.classes import create_argument
from octave_port.generation.kinds.numbers import generate_numbers
from octave_port.generation.structures.construction import construct_array
from octave_port.generation.structures.groups import STRUCTURES
from octave_port.spec.model import Parameter, Sizes
from octave_port.values.arguments import Argument
from octave_port.values.model import Array

# The fractions of elements that become NaN or Inf: from none to enough for an entire column.
_NONFINITE_DENSITIES = (0, 0.1, 0.3, 0.8)


class StructureError(Exception):
    """No array with the structure, range and class of `parameter` was found for these sizes."""

    def __init__(self, parameter: Parameter) -> None:
        super().__init__(parameter.name)
        self.parameter = parameter


def generate_arguments(
    parameter: Parameter,
    sizes: Sizes,
    distribution: Distribution,
    rng: np.random.Generator,
    case_count: int = 1,
    literals: tuple[float, ...] = (),
) -> Sequence[Argument]:
    """Return the value of `parameter` in each of `case_count` cases that share `sizes`.

    A text or an expression gets 0, which `SampleBuilder` replaces. Raises StructureError.
    """
    if parameter.kind == "size":
        return [sizes[parameter.name]] * case_count
    if parameter.kind in ("text", "expression"):
        return [0] * case_count
    context = DrawContext(
        rng,
        (case_count, *parameter.evaluate_shape(sizes)),
        *parameter.evaluate_bounds(sizes),
        literals,
    )
    values = generate_numbers(parameter, context, distribution)
    # Among exact numbers only: elsewhere a NaN in the output could be attributed to overflow.
    if parameter.modifiers & {"nan", "inf"} and distribution in EXACT_DISTRIBUTIONS:
        _insert_nonfinite_values(values, parameter.modifiers, rng)
    if "ones" in parameter.modifiers:
        values[:, :, :1] = 1
    if not parameter.modifiers & STRUCTURES:
        return [create_argument(parameter, value) for value in values]
    arguments = []
    for value in values:
        if (array := construct_array(parameter, value, context)) is None:
            raise StructureError(parameter)
        arguments.append(create_argument(parameter, array))
    return arguments


def _insert_nonfinite_values(
    values: Array, options: frozenset[str], rng: np.random.Generator
) -> None:
    """Overwrite random elements of `values` with NaN or Inf, as `options` allows."""
    choices = []
    if "nan" in options:
        choices += [np.nan, np.nan]  # as likely as the two infinities together
    if "inf" in options:
        choices += [np.inf, -np.inf]
    is_chosen = rng.random(values.shape) < rng.choice(_NONFINITE_DENSITIES)
    values[is_chosen] = rng.choice(choices, int(is_chosen.sum()))
